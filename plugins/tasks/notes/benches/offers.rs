//! From a click to the first derived word and the first sentence, with the language model of the settings, and how many
//! offers are that model's. See `docs/evaluation/models.md`. Arguments name other built-in talks.

use std::{
    collections::BTreeMap,
    error::Error,
    thread,
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use sightline_bench::{Target::*, figure, quantile};
use sightline_files::{Library, Shelf, Source, Spanned};
use sightline_llm::Jobs;
use sightline_notes::Notes;
use sightline_tick::{InputFrame, Settings, Setup, Signal, TICK_HZ, TICK_S, Task};

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Each simulated participant hears each talk once.
const PARTICIPANTS: u64 = 3;
const MAX_FIRST_OFFER_S: f64 = 3.0;
const LEAST_SHARE_PERCENT: f64 = 66.7;

fn main() -> Outcome<()> {
    let settings = sightline_llm::Settings::load().map_err(|problem| problem.to_string())?;
    let named = Vec::from_iter(std::env::args().skip(1).filter(|argument| !argument.starts_with('-')));
    let talks = if named.is_empty() { vec!["trees".into(), "containers".into()] } else { named };
    let mut offered = Vec::new();
    for (talk, seed) in talks.iter().flat_map(|talk| (0..PARTICIPANTS).map(move |seed| (talk, seed))) {
        offered.extend(listen(talk, seed, &settings)?);
    }
    // The simulated participant does not always wait for a page.
    let steps = offered.iter().filter(|event| event["step"].is_string()).count();
    println!("{steps} selections and derivations");
    for what in ["words", "sentences"] {
        let pages = Vec::from_iter(offered.iter().filter(|page| page["what"] == what));
        pages.iter().for_each(|page| println!("{page}"));
        let wait_s = |key: &str, share| quantile(pages.iter().filter_map(|page| page[key].as_f64()), share);
        let name = format!("From a click to the first of the {what}");
        figure(&format!("{name}, median of {}", pages.len()), wait_s("wait_s", 0.5), "s", Under(MAX_FIRST_OFFER_S));
        figure(&format!("{name}, 90th percentile"), wait_s("wait_s", 0.9), "s", Untargeted);
        let offers = Vec::from_iter(pages.iter().filter_map(|page| page["offers"].as_array()).flatten());
        let by_model = offers.iter().filter(|offer| offer["author"] == "model").count();
        let percent = 100.0 * by_model as f64 / offers.len() as f64;
        figure(
            &format!("The model's share of {} offered {what}", offers.len()),
            percent,
            "%",
            AtLeast(LEAST_SHARE_PERCENT),
        );
    }
    Ok(())
}

/// The events `offered` and `note_step` of one talk. It keeps to the clock whenever the model is at work.
fn listen(talk: &str, seed: u64, settings: &sightline_llm::Settings) -> Outcome<Vec<Value>> {
    let library = Library::from_checkout(concat!(env!("CARGO_MANIFEST_DIR"), "/../../.."))?;
    let values = [("talk", json!(talk)), ("summary", json!(false)), ("review_s", json!(0))];
    let values = BTreeMap::from(values.map(|(key, value)| (key.to_owned(), Spanned::new(0..0, value))));
    let scene = library.open(Shelf::Scenes, "lecture-room").map_err(|problem| problem.to_string())?;
    let plan = Notes.plan(&Settings { source: Source::new("bench", ""), span: 0..0, values }, &scene, &library)?;
    sightline_llm::check_study(settings, plan.needs(), plan.probes())?;
    let mut jobs = Jobs::new(settings);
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
                Signal::Event { kind: "offered" | "note_step", data } => offered.push(data),
                _ => {}
            }
        }
        due = if jobs.pending() > 0 { due + Duration::from_secs_f32(TICK_S) } else { Instant::now() };
        thread::sleep(due.saturating_duration_since(Instant::now()));
        tick += 1;
    }
    Ok(offered)
}
