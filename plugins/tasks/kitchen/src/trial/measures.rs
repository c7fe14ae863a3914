//! What a meal measures, and what the kitchen puts on the record.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use serde_json::json;
use sightline_guidance::Step;
use sightline_tick::{Measure, Outcome, seconds};
use sightline_trial::Signals;
use sightline_trial_guidance::{ActivityClock, Guidance, MEASURES as GUIDED, Observed, Tally, Terms};

use super::signs::Watching;
use crate::simulation::{Deed, Sensed};

const fn measure(name: &'static str, unit: &'static str, meaning: &'static str) -> Measure {
    Measure { name, unit, meaning }
}

pub const MEASURES: [Measure; 10] = [
    measure(
        "completion_time_s",
        "s",
        "From the first cue to the last dish served. Empty unless the meal was finished.",
    ),
    measure(
        "dish_quality",
        "",
        "The mean over the dishes served, from 0 to 1. Overcooking and excess or wrong seasoning lower it.",
    ),
    measure("dishes_served", "", "How many dishes were finished."),
    measure(
        "mistakes",
        "",
        "Wrong ingredients, amounts, methods and orders, and undercooked, overcooked, burnt or dropped food.",
    ),
    GUIDED[0],
    GUIDED[1],
    GUIDED[2],
    GUIDED[3],
    measure("items_wasted", "", "Pieces of food and mixtures that were spoiled, spilled or put in the bin."),
    measure(
        "first_attempt_quality",
        "",
        "As dish_quality, but a dish counts as 0 if some of it was wasted and had to be made again.",
    ),
];

pub const TERMS: Terms = Terms { task: "dish", finished: "dish_served", occupation };

/// By thing: the tick at which the participant last did something to it.
#[derive(Resource, Default)]
pub struct Touched(BTreeMap<u32, u64>);

fn occupation(step: &Step) -> &'static str {
    match step.action.as_str() {
        _ if step.wait.is_some() => "waiting",
        "cut" | "flip" | "stir" => "cutting and turning",
        "season" | "pour" => "seasoning",
        "add" | "whisk" | "mix" => "adding and mixing",
        "fill" | "drain" => "filling and draining",
        "turn" => "setting heat",
        "confirm" => "confirmed steps",
        _ => "carrying",
    }
}

/// Puts what the kitchen sensed on the record, and tells the assistant.
pub fn record_actions(
    mut sensed: MessageReader<Sensed>,
    clock: ActivityClock,
    watching: Single<&Watching>,
    mut touched: ResMut<Touched>,
    mut observed: MessageWriter<Observed>,
    mut signals: ResMut<Signals>,
) {
    for sensed in sensed.read() {
        let seen = match sensed {
            Sensed::Felt(signal) => {
                signals.push(signal.clone());
                continue;
            }
            Sensed::UsedUp(thing) => {
                observed.write(Observed::Gone(*thing));
                continue;
            }
            Sensed::Done(Deed::Wasted(thing)) if !watching.has_borrowed(*thing) => {
                observed.write(Observed::Wasted(*thing));
                continue;
            }
            Sensed::Done(_) => continue,
            Sensed::Seen(seen) => seen,
        };
        match seen {
            Observed::Gone(thing) => signals.event("action", json!({ "action": "discard", "thing": thing })),
            // Heat is not an act of the participant's, and is reported four times a second.
            Observed::Did { action, thing, .. } if !matches!(*action, "cook" | "heat") => {
                touched.0.insert(*thing, clock.ticks());
                signals.event("action", json!(seen.action()));
            }
            _ => {}
        }
        if !matches!(seen, Observed::Did { thing, .. } if watching.has_borrowed(*thing)) {
            observed.write(seen.clone());
        }
    }
}

/// The first tick gave the first cue.
pub fn outcome(
    InMut(outcome): InMut<Outcome>,
    tally: Res<Tally>,
    touched: Res<Touched>,
    clock: ActivityClock,
    guidance: Guidance,
) {
    let tracker = guidance.tracker();
    // The oven may be turned off after the last plate is down; the meal was served before that.
    let served = touched.0.iter().filter(|(thing, _)| tracker.is_retired(**thing)).map(|(_, &tick)| tick).max();
    let end = served.max(tally.confirmed).unwrap_or(clock.ticks().saturating_sub(1));
    let quality = |counts_remade: bool| {
        let judged = tally.finished.iter().filter_map(|&(quality, is_remade)| Some((quality?, is_remade)));
        let sum: f64 =
            judged.clone().filter(|(_, is_remade)| counts_remade || !is_remade).fold(0.0, |sum, it| sum + it.0);
        Some(judged.count()).filter(|count| *count > 0).map(|count| sum / count as f64)
    };
    let values = [
        ("completion_time_s", tracker.is_finished().then(|| seconds(end))),
        ("dish_quality", quality(true)),
        ("dishes_served", Some(tally.finished.len() as f64)),
        ("items_wasted", Some(tracker.wasted() as f64)),
        ("first_attempt_quality", quality(false)),
    ];
    Tally::fill(outcome, values);
}
