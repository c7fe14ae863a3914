//! The plainest activity: steps, edges and resources in JSON. Faults that an activity file can have too, such as a
//! cycle, are left for its reader to find.

use std::collections::BTreeMap;

use sightline_files::{Problem, Problems, Source, suggest};
use sightline_guidance::WrittenId;

use super::json::Json;
use crate::draft::{Draft, DraftStep, Guessed};

const SHAPE: &str = r#"Write it as {"steps": [{"id": 1, "text": "…"}, …], "edges": [[1, 2], …]}."#;
const DEFAULT_SECONDS: f64 = 30.0;
const MAX_SECONDS: f64 = 366.0 * 86_400.0;
const MAX_STEPS: usize = 1000;

pub fn read(source: &Source) -> Result<Draft, Problems> {
    let whole = Json::of(source)?;
    let graph = whole.object().unwrap_or_default();
    let steps = graph.get("steps").and_then(|steps| steps.list()).filter(|steps| !steps.is_empty());
    let steps = steps.ok_or_else(|| whole.problem("this task graph has no list of `steps`", SHAPE))?;
    if let Some(excess) = steps.get(MAX_STEPS) {
        return Err(excess.problem(format!("there are more than {MAX_STEPS} steps"), "Split the task graph.").into());
    }
    let mut problems = Problems::default();
    misspelled(&graph, &["resources", "edges"], &mut problems);
    let mut draft = Draft::new(source, graph.get("name").and_then(|name| name.parse::<String>()).as_deref());
    draft.resources = graph.get("resources").map(|it| amounts(*it, "resources", &mut problems)).unwrap_or_default();
    draft.steps = steps.into_iter().filter_map(|json| step(json, &mut problems)).collect();
    let places: BTreeMap<String, usize> =
        draft.steps.iter().enumerate().map(|(place, step)| (step.id.to_string(), place)).collect();
    let edges = graph.get("edges").map(|edges| edges.list().ok_or_else(|| edges.problem("`edges` is no list", SHAPE)));
    // Edges to a step that could not be read would only repeat its problem.
    let edges = edges.and_then(|edges| problems.take(edges)).filter(|_| problems.is_empty());
    for json in edges.unwrap_or_default() {
        if let Some([before, after]) = problems.take(edge(json, &places)) {
            let id = draft.steps[before].id.clone();
            draft.steps[after].after.0.push(id);
        }
    }
    problems.or(draft)
}

fn step(json: Json, problems: &mut Problems) -> Option<DraftStep> {
    let step = json.object().unwrap_or_default();
    let id = step.get("id").and_then(|id| id.parse::<WrittenId>());
    let id = problems.take(id.ok_or_else(|| json.problem("a step has no `id` that is a number or text", SHAPE)))?;
    misspelled(&step, &["text", "duration_s", "uses"], problems);
    let is_timed = step.contains_key("duration_s");
    for (key, value) in &step {
        let remedy = match key.as_str() {
            "seconds" | "minutes" if !is_timed => "Give `duration_s`, in seconds.",
            "after" | "follows" => "Put the order in `edges`, as pairs of [before, after].",
            _ => continue,
        };
        problems.push(value.problem(format!("a task graph's step has no key `{key}`"), remedy));
    }
    let text = step.get("text").and_then(|text| text.parse::<String>()).filter(|text| !text.trim().is_empty());
    let seconds = step.get("duration_s").and_then(|given| {
        let seconds = given.parse().filter(|seconds| (0.0..=MAX_SECONDS).contains(seconds));
        let remedy = format!("Give a number from 0 to {MAX_SECONDS}, without quotes.");
        problems.take(seconds.ok_or_else(|| given.problem(format!("step `{id}`: `duration_s` is no duration"), remedy)))
    });
    let uses = step.get("uses").map(|uses| amounts(*uses, "uses", problems));
    Some(DraftStep {
        origin: json.span().start,
        text: text.map_or_else(|| Guessed::since(format!("Step {id}"), "it has no text"), Guessed::stated),
        seconds: seconds.map_or_else(|| Guessed::since(DEFAULT_SECONDS, "no duration is given"), Guessed::stated),
        uses: Guessed::stated(uses.map(|uses| uses.into_iter().map(|(name, amount, _)| (name, amount)).collect())),
        id,
        after: Guessed::default(),
        timer: None,
        grace_s: Guessed::default(),
        items: Guessed::default(),
        tools: Guessed::default(),
        signs: Guessed::default(),
    })
}

/// The places of an edge's two steps.
fn edge(json: Json, places: &BTreeMap<String, usize>) -> Result<[usize; 2], Problem> {
    let ends: Option<[WrittenId; 2]> = json.parse();
    let ends = ends.ok_or_else(|| json.problem("an edge is not a pair of ids", "Write it as [before, after]."))?;
    let [before, after] = ends.map(|end| {
        let unknown = || json.problem(format!("an edge names `{end}`, which is no step's id"), "Correct the edge.");
        places.get(&end.to_string()).copied().ok_or_else(unknown)
    });
    Ok([before?, after?])
}

/// Names, each with its whole number and its place in the file.
fn amounts(json: Json, key: &str, problems: &mut Problems) -> Vec<(String, u32, usize)> {
    let not_object = || json.problem(format!("`{key}` does not give amounts by name"), r#"Write it as {"oven": 1}."#);
    let members = problems.take(json.object().ok_or_else(not_object)).unwrap_or_default();
    let amount = |(name, given): (String, Json)| {
        let amount = given.parse::<f64>().filter(|amount| amount.fract() == 0.0 && (0.0..1e9).contains(amount));
        let message = format!("the amount of `{name}` in `{key}` is not a whole number");
        let fault = || given.problem(message, "Count it in a smaller unit, from 0 up and without quotes.");
        Some((name, problems.take(amount.ok_or_else(fault))? as u32, given.span().start))
    };
    members.into_iter().filter_map(amount).collect()
}

/// Other keys are the author's own business, unless one looks like an `optional` key that is missing.
fn misspelled(object: &BTreeMap<String, Json>, optional: &[&str], problems: &mut Problems) {
    for missing in optional.iter().filter(|key| !object.contains_key(**key)) {
        for (key, value) in object {
            let remedy = suggest(key, [*missing]);
            if remedy.starts_with("Did you mean") {
                problems.push(value.problem(format!("unknown key `{key}`"), remedy));
            }
        }
    }
}
