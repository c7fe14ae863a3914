//! How a turn ends, and what is kept of it.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use serde_json::json;
use sightline_tick::{Caption, Mark, Measure, Message, Outcome, Role, Signal, Speak};
use sightline_trial::{Clock, Finished, Signals, emit};
use sightline_trial_models::Ask;

use super::turn::{Crops, DELAYS, Miss, Phase, Question, Response, Turn};
use crate::rules::Rules;

/// A caption stays this long after its last sound, and one that is not spoken so much longer for each word.
const LINGER_US: [u64; 2] = [5_000_000, 400_000];
/// What the replay calls each of the [`DELAYS`].
const STAGES: [&str; DELAYS.len()] = ["crops", "transcription", "model", "voice", "in all"];

const fn measure(name: &'static str, unit: &'static str, meaning: &'static str) -> Measure {
    Measure { name, unit, meaning }
}

pub(crate) const MEASURES: [Measure; 10] = [
    measure("questions", "", "Questions that were spoken or typed to their end."),
    measure("answers", "", "Those that the model answered in full."),
    measure("failed_questions", "", "Those with no answer because the camera or the model failed."),
    measure("interruptions", "", "Presses that cut short an answer, or the wait for one."),
    measure("empty_presses", "", "Presses that came to no question: nothing said or pointed at, or given up."),
    measure(DELAYS[0], "s", "The mean time from the press to the encoded crops."),
    measure(DELAYS[1], "s", "The mean time from the release to the question's words."),
    measure(DELAYS[2], "s", "The mean time from asking the model to its first words."),
    measure(DELAYS[3], "s", "The mean time from those to the first sound, the rest of the first sentence included."),
    measure(DELAYS[4], "s", "The mean time from the release, or Enter, to the answer's first sound."),
];

/// The trial's measures so far.
#[derive(Component, Default)]
pub(crate) struct Tally {
    counts: BTreeMap<&'static str, u32>,
    /// Of each delay, over the questions that were asked.
    delays_s: [Vec<f64>; DELAYS.len()],
}

/// The last questions and answers, in turn, of which the model is reminded.
#[derive(Component, Default)]
pub(super) struct History(pub Vec<Message>);

/// The turn, if there is one, is to fall silent and lose its caption.
#[derive(Event)]
pub(super) struct Dropped;

/// The turn is over, with its answer or for that reason.
#[derive(Event)]
pub(super) struct Ended(pub Option<Miss>);

/// All that is measured of the turn is known.
#[derive(Event)]
pub(super) struct Measured;

impl Tally {
    pub fn questions(&self) -> u32 {
        self.of("questions")
    }

    /// With those that came to no question.
    pub fn presses(&self) -> u32 {
        self.questions() + self.of("empty_presses")
    }

    pub(super) fn count(&mut self, name: &'static str, happened: bool) {
        *self.counts.entry(name).or_default() += u32::from(happened);
    }

    fn of(&self, name: &str) -> u32 {
        self.counts.get(name).copied().unwrap_or(0)
    }
}

pub(super) fn close_with_trial(finished: Res<Finished>, mut commands: Commands) {
    if finished.0 {
        commands.trigger(Dropped);
    }
}

pub(super) fn drop_turn(_: On<Dropped>, turn: Single<(Entity, &Turn, &Response)>, mut commands: Commands) {
    let (entity, turn, response) = *turn;
    if !turn.is_over() {
        commands.entity(entity).remove::<Ask>();
        commands.queue(emit(Signal::Speak(Speak::Stop)));
        commands.trigger(Ended((!response.is_whole).then_some(Miss::DROPPED)));
    }
    commands.entity(entity).despawn();
}

pub(super) fn end_turn(
    ended: On<Ended>,
    turn: Single<(&mut Turn, &Response)>,
    mut tally: Single<&mut Tally>,
    clock: Res<Clock>,
    mut signals: ResMut<Signals>,
    mut commands: Commands,
) {
    let ((mut turn, response), miss) = (turn.into_inner(), ended.0);
    let has_failed = matches!(miss, Some(Miss::FAILED | Miss::NO_PICTURE));
    tally.count("empty_presses", turn.is_open());
    tally.count("failed_questions", has_failed);
    signals.extend(has_failed.then_some(Signal::Speak(Speak::Stop)));
    let unspoken = if turn.times.first_sound_us.is_none() { response.text.split_whitespace().count() } else { 0 };
    let stays_us =
        if miss.is_some_and(|miss| miss.1.is_empty()) { 0 } else { LINGER_US[0] + LINGER_US[1] * unspoken as u64 };
    (turn.phase, turn.miss) = (Phase::Over(clock.now_us() + stays_us), miss);
    commands.trigger(Measured);
}

pub(super) fn remember_turn(
    _: On<Ended>,
    turn: Single<(&Question, &Crops, &Response)>,
    mut history: Single<&mut History>,
    rules: Res<Rules>,
) {
    let ((question, crops, response), earlier) = (*turn, &mut history.0);
    if !response.text.trim().is_empty() {
        // One crop is enough to know what "that one" was, and each costs time and money again.
        let crops = crops.taken().unwrap_or_default();
        let pictures = Vec::from_iter(crops.get(crops.len().saturating_sub(1) / 2).map(|crop| crop.picture().clone()));
        earlier.push(Message { pictures, ..Message::new(Role::User, &question.text) });
        earlier.push(Message::new(Role::Assistant, response.text.trim()));
        earlier.drain(..earlier.len().saturating_sub(2 * rules.context_turns));
    }
}

/// Puts the turn on the record, once.
pub(super) fn record_turn(
    _: On<Measured>,
    turn: Single<(&mut Turn, &Question, &Response)>,
    mut tally: Single<&mut Tally>,
    mut signals: ResMut<Signals>,
) {
    let (mut turn, question, response) = turn.into_inner();
    if std::mem::replace(&mut turn.is_recorded, true) {
        return;
    }
    let delays_s = turn.times.delays_s(question.is_typed);
    if turn.times.sent_us.is_some() {
        tally.delays_s.iter_mut().zip(delays_s).for_each(|(all, delay_s)| all.extend(delay_s));
    }
    let outcome = turn.miss.map_or("answered", |miss| miss.0);
    let mut data = json!({ "question": question.words(), "text": response.text.trim(), "outcome": outcome });
    DELAYS.into_iter().zip(delays_s).for_each(|(name, delay_s)| data[name] = json!(delay_s));
    signals.event("answer", data);
    let text = match response.text.trim() {
        "" => format!("({})", outcome.replace('_', " ")),
        words => words.into(),
    };
    let delays_s = STAGES.into_iter().zip(delays_s).filter_map(|(name, delay_s)| Some((name.into(), delay_s?)));
    signals.mark(Mark::Caption(Caption::Answer { text, delays_s: delays_s.collect() }));
}

pub(super) fn outcome(InMut(outcome): InMut<Outcome>, tally: Single<&Tally>) {
    let mean = |all: &Vec<f64>| (all.iter().sum::<f64>() / all.len() as f64 * 1e4).round() / 1e4;
    let counts = MEASURES[..MEASURES.len() - DELAYS.len()].iter().map(|it| (it.name, f64::from(tally.of(it.name))));
    let delays = DELAYS.iter().zip(&tally.delays_s).filter(|(_, all)| !all.is_empty());
    let all = counts.chain(delays.map(|(name, all)| (*name, mean(all))));
    outcome.measures.extend(all.map(|(name, value)| (name.into(), value)));
}
