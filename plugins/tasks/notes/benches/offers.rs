//! From a click to derived words and to sentences with the language model of the settings, with and without the head
//! start, and how often its first reply obeys the rules. See `docs/evaluation/models.md`. Arguments name other
//! built-in talks.

use std::{
    collections::BTreeMap,
    error::Error,
    thread,
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use sightline_bench::{Target::Untargeted, figure, quantile};
use sightline_files::{Library, Shelf, Source, Spanned};
use sightline_llm::Jobs;
use sightline_notes::Notes;
use sightline_tick::{InputFrame, Settings, Setup, Signal, TICK_HZ, TICK_S, Task};

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Each simulated participant hears each talk once with the head start and once without.
const PARTICIPANTS: u64 = 2;

fn main() -> Outcome<()> {
    let settings = sightline_llm::Settings::load().map_err(|problem| problem.to_string())?;
    sightline_llm::check_model(&settings, false)?;
    let named = Vec::from_iter(std::env::args().skip(1).filter(|argument| !argument.starts_with('-')));
    let talks = if named.is_empty() { vec!["trees".into(), "containers".into()] } else { named };
    for head_start in [false, true] {
        let mut offered = Vec::new();
        for (talk, seed) in talks.iter().flat_map(|talk| (0..PARTICIPANTS).map(move |seed| (talk, seed))) {
            offered.extend(listen(talk, head_start, seed, &mut Jobs::new(&settings))?);
        }
        for what in ["words", "sentences"] {
            let pages = Vec::from_iter(offered.iter().filter(|page| page["what"] == what));
            let name = format!("{what}, {} the head start", if head_start { "with" } else { "without" });
            let median_s = quantile(pages.iter().filter_map(|page| page["wait_s"].as_f64()), 0.5);
            figure(&format!("From a click to {name}, median of {}", pages.len()), median_s, "s", Untargeted);
            let obeyed = pages.iter().filter(|page| page["obeyed"] == true).count();
            let offers = Vec::from_iter(pages.iter().filter_map(|page| page["offers"].as_array()).flatten());
            let by_model = offers.iter().filter(|offer| offer["author"] == "model").count();
            println!("{name}: {obeyed} first replies obeyed; {by_model} of {} offers are the model's", offers.len());
        }
    }
    Ok(())
}

/// The events `offered` of one talk. It keeps to the clock whenever the model is at work.
fn listen(talk: &str, head_start: bool, seed: u64, jobs: &mut Jobs) -> Outcome<Vec<Value>> {
    let library = Library::from_checkout(concat!(env!("CARGO_MANIFEST_DIR"), "/../../.."))?;
    let values =
        [("talk", json!(talk)), ("head_start", json!(head_start)), ("summary", json!(false)), ("review_s", json!(0))];
    let values = BTreeMap::from(values.map(|(key, value)| (key.to_owned(), Spanned::new(0..0, value))));
    let scene = library.open(Shelf::Scenes, "lecture-room").map_err(|problem| problem.to_string())?;
    let plan = Notes.plan(&Settings { source: Source::new("bench", ""), span: 0..0, values }, &scene, &library)?;
    let (mut trial, mut actor) =
        (plan.start(&Setup { seed, memory: Value::Null, speech: true })?, Notes.actor(seed, seed));
    let (mut offered, mut due, mut tick) = (Vec::new(), Instant::now(), 0);
    while !trial.is_finished() {
        let (mut frame, mut signals) = (InputFrame::default(), Vec::new());
        actor.act(&*trial, tick * 1_000_000 / TICK_HZ, &mut frame);
        frame.replies.extend(std::iter::from_fn(|| jobs.poll()));
        trial.tick(&frame, &frame.samples[0].body, &mut signals);
        for signal in signals {
            match signal {
                Signal::Ask(id, request) => jobs.ask(id, *request),
                Signal::Cancel(id) => jobs.cancel(id),
                Signal::Event { kind: "offered", data } => offered.push(data),
                _ => {}
            }
        }
        due = if jobs.pending() > 0 { due + Duration::from_secs_f32(TICK_S) } else { Instant::now() };
        thread::sleep(due.saturating_duration_since(Instant::now()));
        tick += 1;
    }
    Ok(offered)
}
