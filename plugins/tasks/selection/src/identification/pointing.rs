//! A selection trial whose target is a picture among eighty others. It asks no model, and so waits for none.

use std::sync::Arc;

use bevy_app::{App, Plugin};
use bevy_ecs::prelude::*;
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sightline_tick::{Outcome, Plan, Pose, Setup, Shot, Sight, Signal, Subject, Trial};
use sightline_trial::{Frame, Signals, Staged, Tick, TickSystems, TrialApp, WorldTrial};

use super::{Grid, GridPlace, Stimuli, scoring::View, stimuli::Stimulus, task::ON_TARGET};
use crate::trial::{Aimed, Phase, SelectionSystems, Target, Tv};

pub(super) const WHITE_TV: &str = "tv-white";

pub(super) struct PointingPlan {
    pub selection: Arc<dyn Plan>,
    pub stimuli: Arc<Stimuli>,
    /// The places of all among the pictures, and which of them this trial has, from 0.
    pub targets: Vec<usize>,
    pub target: usize,
    pub mode: String,
    /// Of a picture, and between rows.
    pub sizes_deg: [f32; 2],
    pub fields_deg: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "format")]
enum Memory {
    /// `seed` deals this participant's targets to the places.
    #[serde(rename = "identification-memory/1")]
    One { seed: u64, selection: Value },
}

/// Puts a grid of pictures in place of a selection trial's cross, and photographs what is selected.
struct IdentificationPlugin(Grid, Stimulus, Snapshot, Deal);

/// The crops that are taken at the selection.
#[derive(Component, Clone)]
struct Snapshot {
    number: u64,
    fields_deg: Vec<f32>,
    is_on_target: Option<bool>,
}

/// The participant's seed, which is handed on from trial to trial.
#[derive(Resource, Clone, Copy)]
struct Deal(u64);

impl Plan for PointingPlan {
    fn tests_gaze(&self) -> bool {
        self.selection.tests_gaze()
    }

    fn start(&self, setup: &Setup) -> Result<Box<dyn Trial>, String> {
        let memory: Option<Memory> = serde_json::from_value(setup.memory.clone()).map_err(|error| {
            format!("the stored order of targets cannot be read, and may be a newer Sightline's: {error}")
        })?;
        let (seed, memory) =
            memory.map_or((setup.seed >> 32, Value::Null), |Memory::One { seed, selection }| (seed, selection));
        // Each mode has every target once, and at places of its own.
        let mut dealt = self.targets.clone();
        dealt.shuffle(&mut ChaCha8Rng::seed_from_u64(
            self.mode.bytes().fold(seed, |seed, byte| seed.rotate_left(8) ^ u64::from(byte)),
        ));
        let plugin = IdentificationPlugin(
            Grid::new(&self.stimuli, dealt[self.target], self.sizes_deg, !setup.seed),
            Stimulus { among: self.stimuli.clone(), index: dealt[self.target] },
            Snapshot { number: setup.seed >> 32, fields_deg: self.fields_deg.clone(), is_on_target: None },
            Deal(seed),
        );
        Ok(Box::new(WorldTrial::extend(self.selection.start(&Setup { memory, ..setup.clone() })?, plugin)?))
    }
}

impl Plugin for IdentificationPlugin {
    fn build(&self, app: &mut App) {
        let Self(grid, stimulus, snapshot, deal) = self;
        app.world_mut().spawn((grid.clone(), stimulus.clone(), snapshot.clone()));
        let simulate = (record_crops, photograph_selection).chain().after(SelectionSystems::Simulate);
        app.insert_resource(*deal)
            .add_systems(Tick, simulate.in_set(TickSystems::Simulate))
            .add_systems(Tick, draw_grid.after(SelectionSystems::Present).in_set(TickSystems::Present))
            .add_outcome(outcome);
    }
}

fn record_crops(frame: Res<Frame>, snapshot: Single<&Snapshot>, mut signals: ResMut<Signals>) {
    for sight in &frame.sights {
        if let Sight::Crops(number, crops) = sight
            && *number == snapshot.number
        {
            signals.extend(sightline_camera::captured(crops, &snapshot.fields_deg));
        }
    }
}

fn photograph_selection(
    mut aimed: MessageReader<Aimed>,
    tv: Single<&Tv>,
    target: Single<&Target>,
    grid: Single<(&Grid, &Stimulus, &mut Snapshot)>,
    mut signals: ResMut<Signals>,
) {
    let Some(&Aimed { ray, .. }) = aimed.read().next() else { return };
    let ((grid, stimulus, mut snapshot), place) = (grid.into_inner(), place(&tv, &target));
    let Some(tile) = grid.target(&place) else { return };
    let (panel, camera) = (grid.panel(&place), Pose::facing(ray.origin, ray.direction));
    snapshot.is_on_target = Some(panel.hit(&ray).is_some_and(|(at, _)| tile.contains(at)));
    let aimed = Some(Pose::facing(ray.origin, panel.point(tile.center()) - ray.origin));
    signals.push(stimulus.to_score(View::Pointed { camera, fields_deg: snapshot.fields_deg.clone(), aimed }));
    let shot = Shot { subject: Subject::Pictures(camera, panel), fields_deg: snapshot.fields_deg.clone() };
    signals.push(Signal::Capture(snapshot.number, Box::new(shot)));
}

fn draw_grid(tv: Single<&Tv>, target: Single<&Target>, grid: Single<&Grid>, mut stage: ResMut<Staged>) {
    let place = place(&tv, &target);
    // The TV comes first, and the rest are the cross and its markers.
    stage.things.truncate(if place.target_m.is_some() { 1 } else { usize::MAX });
    stage.things.first_mut().into_iter().for_each(|thing| thing.model = WHITE_TV.into());
    stage.panels.push(grid.panel(&place));
}

fn place(tv: &Tv, target: &Target) -> GridPlace {
    let is_shown = matches!(target.phase, Phase::Target(_) | Phase::Selected | Phase::Captured);
    GridPlace {
        screen: tv.screen().0,
        size_m: tv.layout.size_m(),
        distance_m: tv.layout.distance_m,
        target_m: is_shown.then(|| target.place(tv)),
        is_marked: matches!(target.phase, Phase::Target(_)),
    }
}

fn outcome(InMut(outcome): InMut<Outcome>, snapshot: Single<&Snapshot>, deal: Res<Deal>) {
    outcome.measures.extend(snapshot.is_on_target.map(|is_on| (ON_TARGET.into(), f64::from(is_on))));
    outcome.memory = json!(Memory::One { seed: deal.0, selection: outcome.memory.take() });
}
