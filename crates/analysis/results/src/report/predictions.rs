//! The errors of a task's predictions, beside that of taking what other participants did.
//!
//! A model that starts from bad guesses gets better with anyone's data. So only other people's times tell whether it
//! has learned anything of the person.

use std::collections::BTreeMap;

use serde::Deserialize;
use sightline_recording::Analysis;
use sightline_stats::{Factor, Observation, Sample, Summary, Tests, digits_for, fixed};

use super::{
    Member, Part, counted, distinct,
    fitted::{self, Fitted},
    measures::{Outcome, Shown},
    page::Block,
};
use crate::participant::Event;

const PREDICTION: &str = "prediction";
const TIMED: &str = "step_timed";
pub(super) const KINDS: [&str; 2] = [PREDICTION, TIMED];
const OTHERS: &str = "other participants";
/// The median of fewer is at the mercy of one slow attempt, and too easy to beat.
const FEWEST_OTHERS: usize = 3;

#[derive(Deserialize)]
struct Prediction {
    quantity: String,
    #[serde(default)]
    unit: String,
    actual: f64,
    predicted: Vec<(String, Option<f64>)>,
}

/// Something that was predicted, in a trial that counts.
#[derive(Clone)]
struct Case<'a> {
    participant: &'a str,
    attempt: usize,
    actual: f64,
    /// Each model's absolute error.
    errors: Vec<(String, f64)>,
    /// The step whose duration it is, if it is one's.
    step: Option<&'a str>,
}

/// By step and participant: their median time, so that whoever did a step often counts once.
type Times<'a> = BTreeMap<&'a str, BTreeMap<&'a str, f64>>;

/// For each quantity, each participant's mean absolute error under each model.
pub(super) fn outcomes(part: &Part) -> Vec<Outcome> {
    let (mut quantities, mut times) = (BTreeMap::<_, Vec<Case>>::new(), Times::new());
    for member in &part.members {
        let (mut own, mut last) = (BTreeMap::<_, Vec<f64>>::new(), None);
        for (attempt, event) in counting_events(member) {
            if event.kind == TIMED {
                let timed = event.data["step"].as_str().zip(event.data["duration_s"].as_f64());
                timed.into_iter().for_each(|(step, seconds)| own.entry(step).or_default().push(seconds));
                last = timed.map(|(step, seconds)| (step, (attempt, event.tick, seconds)));
            } else if let Ok(Prediction { quantity, unit, actual, predicted }) = Prediction::deserialize(&event.data) {
                let errors = predicted.into_iter().filter_map(|(model, value)| Some((model, (value? - actual).abs())));
                let step = last.filter(|(_, timed)| *timed == (attempt, event.tick, actual)).map(|(step, _)| step);
                let case = Case { participant: member.id(), attempt, actual, errors: errors.collect(), step };
                quantities.entry((quantity, unit)).or_default().push(case);
            }
        }
        for (step, seconds) in own {
            times.entry(step).or_default().extend(Summary::of(&seconds).map(|it| (member.id(), it.median)));
        }
    }
    quantities.iter().filter_map(|((quantity, unit), cases)| outcome(part, quantity, unit, cases, &times)).collect()
}

/// Those of [`KINDS`] in the trials that count, each with its attempt.
fn counting_events<'a>(member: &Member<'a>) -> impl Iterator<Item = (usize, &'a Event)> {
    let counts = |at: &usize| member.outcomes.iter().any(|(own, attempt)| own == at && attempt.analysed);
    let events = member.participant.events.iter().filter(|event| KINDS.contains(&event.kind.as_str()));
    events.filter_map(move |event| Some((event.attempt.filter(counts)?, event)))
}

fn outcome(part: &Part, quantity: &str, unit: &str, cases: &[Case], times: &Times) -> Option<Outcome> {
    let models = models(cases);
    let complete = cases.iter().filter(|case| case.errors.len() == models.len());
    let (compared, others): (Vec<Case>, Vec<usize>) = complete.filter_map(|case| with_others(case, times)).unzip();
    let is_compared = !compared.is_empty();
    let sample = sample(if is_compared { &compared } else { cases })?;
    let (first, last) = (models.first()?, models.last()?);
    let mut notes = Vec::new();
    if let (Some(fewest), Some(most)) = (others.iter().min(), others.iter().max()) {
        let count = if fewest == most { most.to_string() } else { format!("{fewest} to {most}") };
        notes.push(format!(
            "“{OTHERS}” predicts each step by the median of what {count} others took over that step. All errors here \
             are of the same {}.",
            counted(compared.len(), "step")
        ));
        notes.extend((compared.len() < cases.len()).then(|| {
            format!(
                "Left out, since fewer than {FEWEST_OTHERS} others did the step or a model has no prediction: {}.",
                counted(cases.len() - compared.len(), "step")
            )
        }));
    } else if cases.iter().any(|case| case.step.is_some()) {
        notes.push(format!(
            "There are too few participants to predict a step from the others’ times, which takes {FEWEST_OTHERS} \
             others who did the same step. Without that comparison, these errors do not show whether a model learned \
             anything about the person: correcting poor starting times lowers the error too."
        ));
    }
    let shown = Shown {
        title: &format!("Prediction error: {quantity}"),
        label: "Mean absolute error",
        unit,
        meaning: &format!("How far each model’s prediction of {quantity} was from what happened, in analysed trials."),
        analysis: &Analysis { name: "error".into(), ..Analysis::default() },
        sample: &sample,
        fitted: (!is_compared).then(|| Fitted::of(&sample, part.plan)),
        places: (0..sample.cells().len()).map(Some).collect(),
        notes,
    };
    let mut outcome = shown.outcome(part);
    if is_compared {
        compare(part, &sample, unit, [first, last], &mut outcome);
    } else if !shown.notes.is_empty() {
        outcome.row.result += "\nToo few participants to compare with the others’ times";
    }
    Some(outcome)
}

fn models(cases: &[Case]) -> Vec<String> {
    distinct(cases.iter().flat_map(|case| &case.errors).map(|(model, _)| model)).into_iter().cloned().collect()
}

/// The case with the error of the others' median as well, and how many they are.
fn with_others<'a>(case: &Case<'a>, times: &Times) -> Option<(Case<'a>, usize)> {
    let others = times.get(case.step?)?.iter().filter(|(id, _)| **id != case.participant);
    let others =
        Summary::of(&Vec::from_iter(others.map(|(_, seconds)| *seconds))).filter(|it| it.n >= FEWEST_OTHERS)?;
    let mut case = case.clone();
    case.errors.push((OTHERS.into(), (others.median - case.actual).abs()));
    Some((case, others.n))
}

/// Each participant's mean of their trials' mean errors, by model.
fn sample(cases: &[Case]) -> Option<Sample> {
    let (levels, mut trials) = (models(cases), BTreeMap::<_, Vec<f64>>::new());
    for Case { participant, attempt, errors, .. } in cases {
        for (model, error) in errors {
            let level = levels.iter().position(|level| level == model)?;
            trials.entry((*participant, *attempt, level)).or_default().push(*error);
        }
    }
    let observations = trials.into_iter().map(|((id, _, level), errors)| Observation {
        participant: id.into(),
        levels: vec![level],
        value: Summary::of(&errors).map(|summary| summary.mean),
        order: None,
    });
    Sample::new(vec![Factor { name: "model".into(), between: false, levels }], observations).ok()
}

/// Adds the paired differences of the `last` model from the others' times and from the `first`, and what they mean.
fn compare(part: &Part, sample: &Sample, unit: &str, [first, last]: [&String; 2], outcome: &mut Outcome) {
    let names = sample.cell_names();
    let difference = |other: &str| {
        let [a, b] = [last, other].map(|model| names.iter().position(|name| name == model));
        let own = sample.people.iter().filter_map(|person| Some(person.values[a?]? - person.values[b?]?));
        Some((format!("{last} − {other}"), Summary::of(&Vec::from_iter(own))?))
    };
    let Some(learning) = difference(OTHERS) else { return };
    let pairs = Vec::from_iter([learning.clone()].into_iter().chain(difference(first).filter(|_| first != last)));
    let digits = digits_for(pairs.iter().map(|(_, it)| it.sd.unwrap_or(it.mean)));
    let number = |value: Option<f64>| value.map_or("–".into(), |value| fixed(value, digits));
    let interval = |it: &Summary| {
        it.ci.map_or("–".into(), |[low, high]| format!("[{}, {}]", number(Some(low)), number(Some(high))))
    };
    let row = |(name, it): &(String, Summary)| {
        vec![name.clone(), it.n.to_string(), number(Some(it.mean)), number(it.sd), interval(it)]
    };
    let verdict = match learning.1.ci {
        Some([_, high]) if high < 0.0 => "Here it is lower: the whole interval lies below zero.",
        Some([low, _]) if low > 0.0 => "Here it is higher, so these data do not show such learning.",
        Some(_) => "Here the interval includes zero, so these data do not show such learning.",
        None => "One participant is too few to tell.",
    };
    let mut reading = format!(
        "The model has shown that it learned about the person only if the error of “{last}” is lower than that of \
         “{OTHERS}”. {verdict}"
    );
    if first != last {
        reading += &format!(
            " A gain over “{first}” does not show it, since correcting poor starting times gives such a gain too."
        );
    }
    let sentences = sample.analyse().sentences(unit, Tests::Parametric, fitted::correction(part.plan));
    outcome.entry.blocks.extend([
        Block::table(["Paired difference", "n", "Mean", "SD", "95% CI"], pairs.iter().map(row).collect(), 1),
        Block::text(reading),
        Block::aside(
            "The others’ times are of the very same step, which the model may never have seen, and make no allowance \
             for how it was cued. They are easier to beat the fewer the others are. The intervals treat participants \
             as independent, although each one’s times help to predict the rest.",
        ),
        Block::Folded { title: "Classical tests", is_open: false, blocks: vec![Block::Sentences { sentences }] },
    ]);
    let (name, summary) = learning;
    let bounds = summary.ci.map(|_| format!(" {}", interval(&summary))).unwrap_or_default();
    outcome.row.result = format!("{name} = {}{bounds}, paired", number(Some(summary.mean)));
}
