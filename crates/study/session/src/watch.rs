//! Watches that a trial gets its treatment: that the assistant answers, and in a gaze condition that the tracker works.
//!
//! It stands outside the flow. A pause that it asks for enters as an input, like the operator's.

use bevy_math::Vec3;
use sightline_recording::{Delivery, Header, Record, Status, USUAL_MAX_UNDELIVERED};
use sightline_tick::{Body, GazeSource, TICK_HZ};

/// A shorter spell without gaze may be a blink, or one with the same gaze a very steady look.
const LOST_AFTER_TICKS: u64 = TICK_HZ;
const PAUSE_AFTER_TICKS: u64 = 3 * TICK_HZ;
/// About 0.02°: above the rounding of recorded poses, and far below any eye's tremor and any tracker's noise.
const SAME_DIRECTION: f32 = 3e-4;

const NO_GAZE: &str = "The eye tracker is silent or frozen, and this condition depends on the gaze.\n    \
    Put that right, and then resume or redo the trial.";

pub(crate) struct Watch {
    limit: f64,
    /// Whether it asks for a pause when the assistant is gone, and whether for anything else.
    stops_for_model: bool,
    is_strict: bool,
    /// Version 1 did not measure the gaze's loss, and so must not when it is run again.
    measures_gaze: bool,
    /// A controller that stands in for the eyes may well lie still.
    may_freeze: bool,
    delivery: Delivery,
    is_practice: bool,
    /// In a gaze condition, the trial's ticks so far, and those of them without gaze.
    gaze_ticks: Option<(u64, u64)>,
    /// The gaze's direction in the world and in the head when it last moved, and the ticks since.
    resting: ([Vec3; 2], u64),
    has_told_of_gaze: bool,
    /// Why the next tick should pause.
    pub pause: Option<String>,
}

impl Watch {
    /// `is_attended` if somebody could put a fault right, and the trials are meant to count.
    pub fn new(header: &Header, is_attended: bool) -> Self {
        Self {
            limit: header.max_undelivered.unwrap_or(USUAL_MAX_UNDELIVERED),
            stops_for_model: is_attended && header.lacks.is_empty(),
            is_strict: is_attended && !header.simulated,
            measures_gaze: header.format_version > 1,
            may_freeze: !header.devices.contains_key("gaze_stand_in"),
            delivery: Delivery::default(),
            is_practice: false,
            gaze_ticks: None,
            resting: ([Vec3::ZERO; 2], 0),
            has_told_of_gaze: false,
            pause: None,
        }
    }

    /// Takes in a tick for which a trial runs, at `now` on its own clock.
    pub fn tick(&mut self, now: u64, body: &Body, tests_gaze: bool) {
        if let Some(cause) = self.delivery.take_outage(now).filter(|_| self.stops_for_model) {
            let remedy = if cause.contains('\n') { "" } else { "\n    Start or check the model's server." };
            self.pause = Some(format!("The assistant is gone: {cause}{remedy}"));
        }
        if !(tests_gaze && self.measures_gaze) {
            return self.resting.1 = 0;
        }
        let (ticks, lost) = self.gaze_ticks.get_or_insert_default();
        *ticks += 1;
        let (before, spell) = &mut self.resting;
        *spell += 1;
        if let Some(gaze) = body.gaze {
            let world = gaze.ray.direction;
            let now = [world, body.gaze_in_head().unwrap_or(world)];
            let is_same = now.iter().zip(&*before).any(|(now, before)| now.distance(*before) < SAME_DIRECTION);
            if !(is_same && self.may_freeze && gaze.source == GazeSource::Eye) {
                (*before, *spell, self.has_told_of_gaze) = (now, 0, false);
            }
        }
        *lost += match *spell {
            LOST_AFTER_TICKS => LOST_AFTER_TICKS.min(*ticks),
            spell => u64::from(spell > LOST_AFTER_TICKS),
        };
        if *spell >= PAUSE_AFTER_TICKS && self.is_strict && !std::mem::replace(&mut self.has_told_of_gaze, true) {
            self.pause = Some(NO_GAZE.into());
        }
    }

    /// Takes in a record that is about to be written, and completes a trial's end.
    pub fn follow(&mut self, now: u64, record: &mut Record) {
        match record {
            Record::TrialStart(start) => {
                (self.delivery, self.gaze_ticks, self.has_told_of_gaze) = Default::default();
                self.is_practice = start.practice;
            }
            Record::Event(event) => self.delivery.add(now, &event.kind, &event.data),
            Record::TrialEnd(end) => {
                end.gaze_lost_ticks = self.gaze_ticks.take().map(|(_, lost)| lost.min(end.ticks));
                let requests = std::mem::take(&mut self.delivery).count(end.ticks);
                let would_count = !self.is_practice && !end.interrupted && end.status != Status::Skipped;
                let is_gone = self.stops_for_model && requests.0 > 0 && requests.0 == requests.1;
                let gaze = (end.gaze_lost_ticks.unwrap_or(0), end.ticks);
                let fault = sightline_recording::undelivered(requests, gaze, self.limit);
                self.pause = fault.filter(|_| would_count && (self.is_strict || is_gone)).map(|fault| {
                    format!(
                        "Trial {} does not count: {fault}.\n    Put that right, and then redo it or go on.",
                        end.trial
                    )
                });
            }
            _ => {}
        }
    }
}
