//! Chooses targets by looking at them, and confirming with a button or by dwelling.

use sightline_tick::{Button, GazeSource, InputFrame, Ray, Sample};

use crate::{Steady, Target};

/// Eyes must leave a target by this much to let go of it, and by twice the tracker's noise more.
const HYSTERESIS_DEG: f32 = 0.5;
const MOST_HYSTERESIS_DEG: f32 = 2.0;
/// A blink leaves a dwell where it was. A longer loss starts it again.
const BLINK_US: u64 = 400_000;
/// A tracker that has been silent for this long has lost the gaze.
const SILENCE_US: u64 = 250_000;

/// A target that was chosen.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// The target's.
    pub id: u32,
    /// When the button went down, or the dwell was complete.
    pub time_us: u64,
    /// The steadied ray, as it last rested on the target.
    pub ray: Ray,
    /// By dwelling, or else by [`Button::Select`].
    pub by_dwell: bool,
}

/// Follows [`Body::pointing`](sightline_tick::Body::pointing) over some targets. A hand's ray is taken as it comes,
/// and chooses by the button alone.
#[derive(Debug, Clone, Default)]
pub struct Selector {
    dwell_us: Option<u64>,
    steady: Steady,
    /// `None` while lost.
    aim: Option<Aim>,
    /// When the latest ray was measured, and when its sample came.
    seen_us: u64,
    heard_us: u64,
    visit: Option<Visit>,
    /// The last one that was long enough to have been meant.
    left: Option<Visit>,
}

#[derive(Debug, Clone, Copy)]
struct Aim {
    ray: Ray,
    by: Pointer,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Pointer {
    /// They run ahead of the finger.
    Eyes,
    /// The head or a mouse, standing for the eyes.
    StandIn,
    Hand,
}

#[derive(Debug, Clone, Copy)]
struct Visit {
    id: u32,
    ray: Ray,
    /// When it was last looked at, and for how long in all.
    until_us: u64,
    looked_us: u64,
    /// It was chosen, and dwelling on it does nothing more.
    is_spent: bool,
}

impl Selector {
    /// Nobody decides on a target and presses within this long of reaching it.
    pub const REST_US: u64 = 100_000;
    /// A press still chooses a target that the eyes left this long ago.
    pub const GRACE_US: u64 = 200_000;

    /// One that also chooses a target that is looked at for `dwell_s`, once for each look.
    pub fn with_dwell(dwell_s: f32) -> Self {
        Self { dwell_us: Some((dwell_s * 1e6) as u64), ..Self::default() }
    }

    /// Takes in a tick's samples and presses in the order of their times, and gives the first choice that they make.
    /// `targets` are as the participant last saw them.
    pub fn tick(&mut self, frame: &InputFrame, targets: &[Target]) -> Option<Choice> {
        let is_there = |visit: &Visit| targets.iter().any(|target| target.id == visit.id);
        (self.visit, self.left) = (self.visit.filter(is_there), self.left.filter(is_there));
        // Targets move and appear under a ray that has not changed.
        self.look(self.seen_us, targets);
        let (mut samples, mut choice) = (frame.samples.iter().peekable(), None);
        for edge in frame.edges.iter().filter(|edge| edge.pressed && edge.button == Button::Select) {
            while let Some(sample) = samples.next_if(|sample| sample.time_us <= edge.time_us) {
                choice = choice.or(self.sense(sample, targets));
            }
            choice = choice.or(self.press(edge.time_us));
        }
        samples.fold(choice, |choice, sample| choice.or(self.sense(sample, targets)))
    }

    /// The target that is looked at. There is none while the gaze is lost.
    pub fn hovered(&self) -> Option<u32> {
        self.aim.and(self.visit).map(|visit| visit.id)
    }

    /// The steadied ray, unless it is lost.
    pub fn ray(&self) -> Option<Ray> {
        self.aim.map(|aim| aim.ray)
    }

    /// How much of the dwell on [`Selector::hovered`] has passed, from 0 to 1, while one is under way.
    pub fn dwelt(&self) -> Option<f32> {
        let visit = self.aim.filter(|aim| aim.by != Pointer::Hand).and(self.visit).filter(|visit| !visit.is_spent)?;
        Some((visit.looked_us as f32 / self.dwell_us?.max(1) as f32).min(1.0))
    }

    fn sense(&mut self, &Sample { time_us, body }: &Sample, targets: &[Target]) -> Option<Choice> {
        let was_lost = self.aim.is_none();
        let age_us = if body.pointer.is_some() { 0 } else { i64::from(body.gaze_age_us) };
        let measured_us = time_us.saturating_add_signed(-age_us);
        self.heard_us = time_us;
        self.aim = body.pointer.map(|ray| Aim { ray, by: Pointer::Hand }).or_else(|| {
            let gaze = body.gaze?;
            let is_eyes = matches!(gaze.source, GazeSource::Eye | GazeSource::Simulated);
            let by = if is_eyes { Pointer::Eyes } else { Pointer::StandIn };
            Some(Aim { ray: self.steady.push(measured_us, gaze.ray), by })
        });
        self.aim?;
        let passed_us = measured_us.saturating_sub(std::mem::replace(&mut self.seen_us, measured_us));
        if let Some(visit) = &mut self.visit {
            match passed_us {
                BLINK_US.. => visit.looked_us = 0,
                SILENCE_US.. => {}
                _ if was_lost => {}
                _ => visit.looked_us += passed_us,
            }
        }
        self.look(measured_us, targets);
        self.dwelt().filter(|&dwelt| dwelt >= 1.0)?;
        self.visit.as_mut().map(|visit| visit.choose(time_us, true))
    }

    /// Decides which target the ray, measured at `time_us`, rests on.
    fn look(&mut self, time_us: u64, targets: &[Target]) {
        let Some(Aim { ray, by }) = self.aim else { return };
        let margin_deg = match by {
            Pointer::Eyes => HYSTERESIS_DEG + 2.0 * self.steady.noise_deg(),
            Pointer::StandIn => 2.0 * self.steady.noise_deg(),
            Pointer::Hand => 0.0,
        };
        // The first sample of a jump is not steadied yet, and may be mere noise.
        let margin_deg = margin_deg.min(MOST_HYSTERESIS_DEG) * if self.steady.fixated_s() == 0.0 { 2.0 } else { 1.0 };
        let misses = || targets.iter().filter_map(|target| Some((target.id, target.missed_deg(&ray)?)));
        let hit = misses().filter(|(_, [edge, _])| *edge == 0.0).min_by(|a, b| a.1[1].total_cmp(&b.1[1]));
        // Where targets overlap, the one that is held gives way to one whose middle is clearly nearer.
        let held = misses().find(|&(id, [edge, middle])| {
            let is_beaten = edge == 0.0 && hit.is_some_and(|(_, [_, other])| other + margin_deg < middle);
            self.visit.is_some_and(|it| it.id == id) && edge <= margin_deg && !is_beaten
        });
        if held.is_none() {
            self.left = self.visit.filter(|visit| visit.looked_us >= Self::REST_US).or(self.left);
            self.visit = hit.map(|(id, _)| Visit { id, ray, until_us: time_us, looked_us: 0, is_spent: false });
            // A spike of the tracker, or a flick aside, does not end a look.
            let is_back =
                |left: &mut Visit| hit.is_some_and(|it| it.0 == left.id) && time_us < left.until_us + Self::REST_US;
            self.visit = self.left.take_if(is_back).or(self.visit);
        }
        if let Some(visit) = &mut self.visit {
            (visit.ray, visit.until_us) = (ray, time_us);
        }
    }

    fn press(&mut self, time_us: u64) -> Option<Choice> {
        let by = self.aim?.by;
        if by == Pointer::Eyes && time_us.saturating_sub(self.heard_us) > SILENCE_US {
            return None;
        }
        let is_meant = self.visit.is_some_and(|visit| by != Pointer::Eyes || visit.looked_us >= Self::REST_US);
        let is_recent = |left: &&mut Visit| time_us.saturating_sub(left.until_us) <= Self::GRACE_US && !left.is_spent;
        let left = self.left.as_mut().filter(is_recent).filter(|_| !is_meant && by != Pointer::Hand);
        left.or(self.visit.as_mut()).map(|visit| visit.choose(time_us, false))
    }
}

impl Visit {
    fn choose(&mut self, time_us: u64, by_dwell: bool) -> Choice {
        self.is_spent = true;
        Choice { id: self.id, time_us, ray: self.ray, by_dwell }
    }
}
