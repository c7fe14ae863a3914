//! One trial: the central cross, a wait, the target, and the press.

mod drawing;
mod measuring;
mod pointer;
mod procedure;

use bevy_app::{App, Plugin};
use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_math::{Vec2, Vec3};
use rand::{SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use sightline_tick::Setup;
use sightline_trial::{Tick, TickSystems, TrialApp};

pub(crate) use self::{drawing::MODELS, measuring::Aimed, pointer::Pointer, procedure::CAPTURED_TICKS};
use crate::{
    layout::{Layout, Screen},
    task::Rules,
};

/// Until a head has been tracked.
const USUAL_EYE_M: f32 = 1.62;

/// The TV, the cross on it and what points at it.
pub(crate) struct SelectionPlugin {
    rules: Rules,
    wait_s: f64,
    /// The height at which the TV was left, if this participant has met it.
    eye_m: Option<f32>,
}

/// What a plugin that builds on this one runs after, within the sets of the same names.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum SelectionSystems {
    Simulate,
    Present,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "format")]
enum Memory {
    #[serde(rename = "selection-memory/1")]
    One { eye_m: f32 },
}

#[derive(Component, Debug, Clone, Copy)]
pub(crate) struct Tv {
    pub layout: Layout,
    /// The height of its middle, and whether that has been set to this participant's eyes.
    eye_m: f32,
    is_fitted: bool,
}

/// The cross, which is in the middle of the TV until its wait is over.
#[derive(Component, Debug, Clone, Copy)]
pub(crate) struct Target {
    /// To the right and up.
    deg: Vec2,
    wait_s: f64,
    time_limit_s: f64,
    pub phase: Phase,
    /// Spent in this phase.
    ticks: u64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Phase {
    /// With the presses that were refused because the participant had not returned.
    Ready(u8),
    Waiting,
    /// With the time at which the target was displayed, once that is known.
    Target(Option<u64>),
    Selected,
    Captured,
    Over,
}

/// What is to be seen of a trial.
#[derive(SystemParam)]
pub(crate) struct Pointing<'w, 's> {
    pub tv: Single<'w, 's, &'static Tv>,
    pub target: Single<'w, 's, &'static Target>,
    pub pointer: Single<'w, 's, &'static Pointer>,
}

impl SelectionPlugin {
    pub fn new(rules: Rules, setup: &Setup) -> Result<Self, String> {
        let memory: Option<Memory> = serde_json::from_value(setup.memory.clone()).map_err(|error| {
            format!("the TV's stored height cannot be read, and may be a newer Sightline's: {error}")
        })?;
        let wait_s = rules.waits_s.choose(&mut ChaCha8Rng::seed_from_u64(setup.seed)).copied().unwrap_or_default();
        Ok(Self { rules, wait_s, eye_m: memory.map(|Memory::One { eye_m }| eye_m) })
    }
}

impl Plugin for SelectionPlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(drawing::Prompting(self.rules.language.clone()));
        let Rules { mode, layout, target_deg, return_deg, time_limit_s, .. } = self.rules;
        let tv = Tv { layout, eye_m: self.eye_m.unwrap_or(USUAL_EYE_M), is_fitted: self.eye_m.is_some() };
        let (wait_s, phase) = (self.wait_s, Phase::Ready(0));
        let target = Target { deg: target_deg, wait_s, time_limit_s, phase, ticks: 0 };
        app.world_mut().spawn(tv);
        app.world_mut().spawn((target, measuring::Measures::of(&target)));
        app.world_mut().spawn(Pointer::new(mode, return_deg, layout.spot.point(Vec3::Y * tv.eye_m)));
        let simulate = (measuring::measure_selection, procedure::advance).chain().in_set(SelectionSystems::Simulate);
        app.add_message::<Aimed>()
            .add_systems(
                Tick,
                (
                    procedure::keep_time.in_set(TickSystems::Input),
                    procedure::point_and_press.in_set(TickSystems::Gaze),
                    simulate.in_set(TickSystems::Simulate),
                    drawing::draw.in_set(SelectionSystems::Present).in_set(TickSystems::Present),
                ),
            )
            .add_outcome(measuring::outcome)
            .add_view::<Pointing>();
    }
}

impl Tv {
    pub fn screen(&self) -> Screen {
        self.layout.screen(self.eye_m)
    }
}

impl Target {
    /// Where on the screen it is now.
    pub fn place(&self, tv: &Tv) -> Vec2 {
        tv.layout.place(if matches!(self.phase, Phase::Ready(_) | Phase::Waiting) { Vec2::ZERO } else { self.deg })
    }

    pub fn position(&self, tv: &Tv) -> Vec3 {
        tv.screen().pose_at(self.place(tv)).position
    }

    fn enter(&mut self, phase: Phase) {
        (self.phase, self.ticks) = (phase, 0);
    }
}
