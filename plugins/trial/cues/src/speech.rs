//! Speaks cues and mistakes, chimes for a cued step that is done, and keeps the last mistake on show.

use bevy_ecs::prelude::*;
use sightline_guidance::{Change, Event, Mistake};
use sightline_tick::{Signal, Sound, Speak, TICK_HZ};
use sightline_trial::{Clock, Signals};
use sightline_trial_guidance::{Assistance, Guidance, Guided};

use crate::{Follower, SPEECH, Switches, confirming::set_going};

/// How long a mistake is shown.
const NOTICE_TICKS: u64 = 8 * TICK_HZ;
/// A shorter wait is not announced.
const SHORTEST_SAID_S: f64 = 1.0;

/// What the participant has been told.
#[derive(Component, Debug, Default)]
pub struct Announced {
    /// The id of the step that was cued last.
    pub step: String,
    /// Whether its cue has been spoken.
    pub was_said: bool,
    /// The last mistake, and its tick.
    pub notice: Option<(Mistake, u64)>,
}

pub fn announce(
    mut guided: MessageReader<Guided>,
    guidance: Guidance,
    assistance: Res<Assistance>,
    clock: Res<Clock>,
    display: Single<(&Switches, &Follower, &mut Announced)>,
    mut signals: ResMut<Signals>,
) {
    let (switches, follower, mut announced) = display.into_inner();
    let speech = switches.find(SPEECH).filter(|switch| switch.is_available).map(|switch| switch.place);
    let (mut notice, mut say_cue, mut hush) = (None, false, false);
    for Guided(event) in guided.read() {
        match event {
            Event::Changed(Change::StepDone { step }) if *step == announced.step => {
                signals.push(Signal::Play(Sound::Chime, follower.ahead()));
            }
            Event::Changed(Change::Mistake(mistake)) => {
                (notice, announced.notice) = (Some(mistake.text.clone()), Some((mistake.clone(), clock.ticks())));
            }
            Event::Decided(decision) if decision.is_new => {
                // A wait that is all but over would be cut off in its first word.
                say_cue = decision.plan.iter().any(|slot| slot.step == decision.step && slot.end_s > SHORTEST_SAID_S)
                    || guidance.cue().is_some_and(|cue| cue.step.wait.is_none());
                (announced.step, announced.was_said, hush) = (decision.step.clone(), false, true);
            }
            Event::Switched(modality, _) if Some(*modality) == speech => (say_cue, hush) = (true, true),
            Event::Presented { is_reworded } => {
                announced.was_said &= !is_reworded && switches.is_on(SPEECH, &guidance);
                (say_cue, hush) = (!announced.was_said, !announced.was_said);
            }
            _ => {}
        }
    }
    announced.notice.take_if(|(_, since)| clock.ticks() > *since + NOTICE_TICKS);
    if (say_cue || notice.is_some()) && switches.is_on(SPEECH, &guidance) {
        // A mistake cuts into the cue, so the cue is said again after it.
        let cue = guidance.cue().map(|cue| cue.text.to_owned());
        let then = set_going(&guidance, &assistance).map(|wait| wait.text.clone());
        // A policy's own words have no sound yet.
        let is_new =
            assistance.needs().voice && cue.as_ref().is_some_and(|cue| !assistance.activity.lines().contains(cue));
        let lines = Vec::from_iter(notice.into_iter().chain(cue).chain(then));
        match is_new {
            true => signals.extend([
                Signal::Say(Vec::new()),
                Signal::Speak(Speak::Text(lines.join(" "))),
                Signal::Speak(Speak::End),
            ]),
            false => signals.push(Signal::Say(lines)),
        }
        announced.was_said = true;
    } else if hush && speech.is_some() {
        signals.push(Signal::Say(Vec::new()));
    }
}
