//! Marks for recordings that have none. Before tasks sent their own, the replay told them from these events.
//!
//! This describes files that exist, so it does not change when a task does.

use serde::Deserialize;
use serde_json::Value;
use sightline_recording::Event;
use sightline_tick::{Caption, Lane, Mark, PlanMark};

use crate::story::in_words;

/// The stages of an answer, by their fields in the event.
const DELAYS: [(&str, &str); 5] = [
    ("capture_s", "crops"),
    ("transcription_s", "transcription"),
    ("first_text_s", "model"),
    ("voice_s", "voice"),
    ("answer_delay_s", "in all"),
];

/// The marks that would have followed an event of a recording that has none.
pub fn migrated_marks(event: &Event) -> impl Iterator<Item = Mark> + use<> {
    let plan = (event.kind == "decision").then(|| PlanMark::deserialize(&event.data).ok()).flatten();
    let label = label(event, plan.as_ref()).map(|(lane, text)| Mark::Label { lane, text });
    [label, plan.map(|plan| Mark::Plan(plan.into())), caption(event).map(Mark::Caption)].into_iter().flatten()
}

fn label(event: &Event, plan: Option<&PlanMark>) -> Option<(Lane, String)> {
    let field = |name: &str| event.data[name].as_str();
    Some(match (event.kind.as_str(), field("text")) {
        ("decision", _) if event.data["is_new"] == false => (Lane::Event, format!("planned again: {}", plan?.reason)),
        ("decision", _) => (Lane::Cue, plan?.text.clone()),
        ("step_done", _) => (Lane::Step, format!("Done: {}", field("step")?)),
        ("mistake", Some(text)) => {
            let sort = field("kind").map(|sort| format!(" ({})", sort.replace('_', " ")));
            (Lane::Mistake, format!("{text}{}", sort.unwrap_or_default()))
        }
        ("mistake", None) => (Lane::Mistake, in_words(event)),
        ("question", Some(text)) => (Lane::Step, format!("Asked: {text}")),
        ("noted", Some(text)) => (Lane::Step, format!("Noted: {text}")),
        ("utterance", Some(text)) => (Lane::Step, format!("{}: {text}", field("speaker").unwrap_or_default())),
        ("suggestion", _) => (Lane::Cue, format!("Suggested: {}", field("example").unwrap_or_default())),
        _ => return None,
    })
}

fn caption(Event { kind, data }: &Event) -> Option<Caption> {
    let text = |field: &str| data[field].as_str().filter(|text| !text.is_empty()).map(String::from);
    Some(match kind.as_str() {
        "ask_pressed" => Caption::Clear,
        "captured" => Caption::Pictures(data["crops"].as_array()?.iter().filter_map(Value::as_u64).collect()),
        "question" => Caption::Question(text("text")?),
        "answer" => Caption::Answer {
            text: text("text").or_else(|| Some(format!("({})", text("outcome")?.replace('_', " "))))?,
            delays_s: DELAYS.iter().filter_map(|&(field, name)| Some((name.into(), data[field].as_f64()?))).collect(),
        },
        "utterance" => Caption::Question(format!("{} ({}): {}", text("speaker")?, text("source")?, text("text")?)),
        "cues" => {
            let names =
                [&data["expression"]].into_iter().chain(data["gestures"].as_array()?).chain([&data["distance"]]);
            let known = Vec::from_iter(names.filter_map(Value::as_str).filter(|name| *name != "unknown"));
            let names = if known.is_empty() { "unknown".into() } else { known.join(", ").replace('_', " ") };
            Caption::Cues(format!("cues: {names}"))
        }
        "suggestion" => Caption::Answer {
            text: format!("from the {}: “{}”", text("source")?, text("example")?),
            delays_s: vec![("shown after".into(), data["delay_s"].as_f64()?)],
        },
        _ => return None,
    })
}
