//! The figures that a task adds by emitting events of three kinds. Nothing here knows a task.

use std::collections::BTreeMap;

use serde::Deserialize;
use sightline_recording::Analysis;
use sightline_stats::{Factor, Observation, Sample, Summary};
use sightline_tick::seconds;

use super::{
    Part, distinct,
    fitted::Fitted,
    measures::{self, Outcome, Shown},
    page::{Block, Entry},
    timeline::{Lane, Scheme},
};

const SPAN: &str = "timeline_span";
const MARK: &str = "timeline_mark";
const PREDICTION: &str = "prediction";
pub(super) const KINDS: [&str; 3] = [SPAN, MARK, PREDICTION];
/// So many fit on a printed page.
const LANES: usize = 32;

#[derive(Deserialize)]
struct Prediction {
    quantity: String,
    #[serde(default)]
    unit: String,
    actual: f64,
    predicted: Vec<(String, Option<f64>)>,
}

pub(super) fn entries(part: &Part) -> Vec<Entry> {
    timelines(part).into_iter().collect()
}

/// For each quantity, each participant's mean absolute error under each model.
pub(super) fn predictions(part: &Part) -> Vec<Outcome> {
    let mut quantities = BTreeMap::<_, Vec<_>>::new();
    for member in &part.members {
        let counts = |at: usize| member.outcomes.iter().any(|&(own, attempt)| own == at && attempt.analysed);
        for event in member.participant.events.iter().filter(|it| it.kind == PREDICTION) {
            let (Some(at), Ok(it)) = (event.attempt.filter(|&at| counts(at)), Prediction::deserialize(&event.data))
            else {
                continue;
            };
            let errors =
                it.predicted.into_iter().filter_map(|(model, value)| Some((model, (value? - it.actual).abs())));
            let errors = errors.map(|(model, error)| (member.id(), at, model, error));
            quantities.entry((it.quantity, it.unit)).or_default().extend(errors);
        }
    }
    let entry = |((quantity, unit), errors): ((String, String), Vec<(&str, usize, String, f64)>)| {
        let levels = distinct(errors.iter().map(|(_, _, model, _)| model.clone()));
        let mut trials = BTreeMap::<_, Vec<f64>>::new();
        for (id, attempt, model, error) in errors {
            let level = levels.iter().position(|level| *level == model).unwrap_or_default();
            trials.entry((id, attempt, level)).or_default().push(error);
        }
        let observations = trials.into_iter().map(|((id, _, level), errors)| Observation {
            participant: id.into(),
            levels: vec![level],
            value: Summary::of(&errors).map(|summary| summary.mean),
            order: None,
        });
        let sample = Sample::new(vec![Factor { name: "model".into(), between: false, levels }], observations).ok()?;
        let shown = Shown {
            title: &format!("Prediction error: {quantity}"),
            label: "Mean absolute error",
            unit: &unit,
            meaning: &format!(
                "How far each model’s prediction of {quantity} was from what happened, in analysed trials."
            ),
            analysis: &Analysis { name: "error".into(), ..Analysis::default() },
            sample: &sample,
            fitted: Some(Fitted::of(&sample, part.plan)),
            places: (0..sample.cells().len()).map(Some).collect(),
            notes: Vec::new(),
        };
        Some(shown.outcome(part))
    };
    quantities.into_iter().filter_map(entry).collect()
}

fn timelines(part: &Part) -> Option<Entry> {
    let mut lanes = Vec::new();
    let is_one_block = part.blocks().len() == 1;
    for member in &part.members {
        for &(at, attempt) in &member.outcomes {
            let labelled = |kind: &str| {
                let own = member.participant.events.iter().filter(|it| it.attempt == Some(at) && it.kind == kind);
                Vec::from_iter(own.map(|it| (seconds(attempt.clock(it.tick)), it.data["label"].as_str().unwrap_or(""))))
            };
            let condition = Some(attempt.start.condition.clone()).filter(|name| is_one_block && !name.is_empty());
            let name = condition.unwrap_or_else(|| attempt.place());
            let marks = [(!attempt.analysed, " *"), (attempt.timed_out(), " †"), (attempt.repeated, " ‡")];
            let trial = name + &String::from_iter(marks.into_iter().filter(|it| it.0).map(|it| it.1));
            let (participant, length_s) = (member.id(), attempt.duration_s());
            let lane = Lane { participant, trial, length_s, spans: labelled(SPAN), marks: labelled(MARK) };
            lanes.extend(Some(lane).filter(|lane| !lane.spans.is_empty() || !lane.marks.is_empty()));
        }
    }
    let scheme = Scheme::of(&lanes);
    let figures = lanes.chunks(LANES).enumerate().map(|(at, lanes)| {
        let marks = [(" *", "does not count"), (" †", "ran out of time"), (" ‡", "was repeated")];
        let used = marks.into_iter().filter(|(mark, _)| lanes.iter().any(|lane| lane.trial.contains(mark)));
        let marks = String::from_iter(used.map(|(mark, meaning)| format!("{mark} marks one that {meaning}.")));
        let caption = format!("Each participant’s trials in the order done, without practice and pauses.{marks}");
        let name = measures::file_name(part, &format!("timeline {}", at + 1));
        Block::figure(scheme.draw(lanes, part.header.simulated), &name, caption)
    });
    (!lanes.is_empty()).then(|| Entry::new("Timelines", figures))
}
