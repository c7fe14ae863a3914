//! From one phase of a trial to the next.

use bevy_ecs::{prelude::*, system::SystemParam};
use serde_json::json;
use sightline_tick::{Button, Command, Sample, Signal, TICK_HZ, seconds};
use sightline_trial::{Finished, Frame, Participant, Signals};
use sightline_trial_gaze::{Mode, Mount};

use super::{
    Phase, Pointer, Target, Tv,
    measuring::{Aimed, Measures, rounded},
};

/// How long the cross is yellow, and then green.
const SELECTED_TICKS: u64 = TICK_HZ / 3;
pub(crate) const CAPTURED_TICKS: u64 = TICK_HZ * 4 / 5;
/// The TV is moved again only for a change of height that is more than a change of posture.
const NEW_HEIGHT_M: f32 = 0.1;
/// After this many refusals a press starts the trial anyway, so that a tracker that has slipped traps nobody.
const MOST_REFUSALS: u8 = 2;

/// Counts the tick, notes when the target reached the display, and starts again after a pause.
pub(super) fn keep_time(
    frame: Res<Frame>,
    target: Single<(&mut Target, &mut Measures)>,
    mut pointer: Single<&mut Pointer>,
) {
    let (mut target, mut measures) = target.into_inner();
    target.ticks += 1;
    // No time can be measured across a pause.
    if frame.commands.contains(&Command::Resume) && matches!(target.phase, Phase::Waiting | Phase::Target(_)) {
        if target.phase != Phase::Waiting {
            measures.count("restarts");
        }
        pointer.mount = None;
        target.enter(Phase::Ready(0));
    }
    if target.phase == Phase::Target(None) {
        target.phase = Phase::Target(frame.displayed_us);
    }
}

/// Takes samples and presses in the order of their times, so that a press has the ray of its own moment.
pub(super) fn point_and_press(frame: Res<Frame>, participant: Res<Participant>, mut presses: Presses) {
    let mut samples = frame.samples.iter().peekable();
    if presses.target.0.ticks == 1 && samples.peek().is_none() {
        presses.see(&Sample { time_us: 0, body: **participant });
    }
    for edge in frame.edges.iter().filter(|edge| edge.pressed && edge.button == Button::Select) {
        while let Some(sample) = samples.next_if(|sample| sample.time_us <= edge.time_us) {
            presses.see(sample);
        }
        presses.take(edge.time_us);
    }
    samples.for_each(|sample| presses.see(sample));
}

#[derive(SystemParam)]
pub(super) struct Presses<'w, 's> {
    tv: Single<'w, 's, &'static mut Tv>,
    target: Single<'w, 's, (&'static mut Target, &'static mut Measures)>,
    pointer: Single<'w, 's, &'static mut Pointer>,
    signals: ResMut<'w, Signals>,
    aimed: MessageWriter<'w, Aimed>,
}

impl Presses<'_, '_> {
    fn see(&mut self, sample: &Sample) {
        self.pointer.see(sample, !matches!(self.target.0.phase, Phase::Ready(_)));
        if !self.tv.is_fitted {
            self.tv.eye_m = self.pointer.height_m(&self.tv);
        }
    }

    fn take(&mut self, time_us: u64) {
        let ((target, measures), tv, pointer) = (&mut *self.target, &mut **self.tv, &**self.pointer);
        match target.phase {
            Phase::Ready(refusals) if refusals < MOST_REFUSALS && !pointer.has_returned(tv) => {
                target.phase = Phase::Ready(refusals + 1);
            }
            Phase::Ready(_) => {
                let height_m = pointer.height_m(tv);
                if !std::mem::replace(&mut tv.is_fitted, true) || (height_m - tv.eye_m).abs() > NEW_HEIGHT_M {
                    tv.eye_m = height_m;
                    self.signals.event("tv_fitted", json!({ "height_m": rounded(height_m) }));
                }
                self.signals.event("started", json!({ "returned": pointer.has_returned(tv) }));
                target.enter(Phase::Waiting);
            }
            Phase::Target(Some(displayed_us)) if time_us >= displayed_us => match pointer.ray_at(displayed_us, time_us)
            {
                Some(ray) => {
                    let chest_from = pointer.mount.map(|mount| mount.source(&pointer.body));
                    self.aimed.write(Aimed { eye: pointer.eye, ray, took_us: time_us - displayed_us, chest_from });
                    target.enter(Phase::Selected);
                }
                None => {
                    measures.count("lost_presses");
                    self.signals.event("lost_press", json!({}));
                }
            },
            Phase::Waiting | Phase::Target(_) => {
                measures.count("early_presses");
                self.signals.event("early_press", json!({}));
            }
            Phase::Selected | Phase::Captured | Phase::Over => {}
        }
    }
}

/// Ends the phases that last a set time, the first of them with the target's onset.
pub(super) fn advance(
    tv: Single<&Tv>,
    target: Single<(&mut Target, &mut Measures)>,
    mut pointer: Single<&mut Pointer>,
    mut signals: ResMut<Signals>,
    mut finished: ResMut<Finished>,
) {
    let (mut target, mut measures) = target.into_inner();
    match target.phase {
        Phase::Waiting => {
            if pointer.mode == Mode::Body {
                pointer.mount = Mount::towards(&pointer.body, tv.screen().centre()).or(pointer.mount);
            }
            if seconds(target.ticks) >= target.wait_s {
                measures.set("start_offset_deg", pointer.off_centre_deg(&tv).map(rounded));
                target.enter(Phase::Target(None));
                signals.push(Signal::Onset);
            }
        }
        Phase::Target(_) if seconds(target.ticks) >= target.time_limit_s => target.enter(Phase::Over),
        Phase::Selected if target.ticks >= SELECTED_TICKS => target.enter(Phase::Captured),
        Phase::Captured if target.ticks >= CAPTURED_TICKS => target.enter(Phase::Over),
        _ => {}
    }
    finished.0 = target.phase == Phase::Over;
}
