//! A selection trial whose target is a picture among eighty others. It asks no model, and so waits for none.

use std::sync::Arc;

use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sightline_selection::Tv;
use sightline_tick::{Body, InputFrame, Outcome, Plan, Pose, Setup, Shot, Sight, Signal, Stage, Subject, Trial};

use super::{
    Grid, Stimuli,
    scoring::{Case, View},
    task::ON_TARGET,
};
use crate::{inside::Outer, optics};

pub(super) const WHITE_TV: &str = "tv-white";

#[derive(Clone)]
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

pub(super) struct Pointed {
    plan: PointingPlan,
    selection: Box<dyn Trial>,
    /// The participant's, and the number of this trial's shot.
    seed: u64,
    shot: u64,
    label: String,
    grid: Grid,
    is_on_target: Option<bool>,
}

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
        let target = dealt[self.target];
        Ok(Box::new(Pointed {
            selection: self.selection.start(&Setup { memory, ..setup.clone() })?,
            seed,
            shot: setup.seed >> 32,
            label: self.stimuli.pictures[target].0.clone(),
            grid: Grid::new(&self.stimuli, target, self.sizes_deg, !setup.seed),
            is_on_target: None,
            plan: self.clone(),
        }))
    }
}

impl Outer for Pointed {
    fn inner(&self) -> &dyn Trial {
        &*self.selection
    }
}

impl Trial for Pointed {
    fn tick(&mut self, frame: &InputFrame, body: &Body, signals: &mut Vec<Signal>) {
        self.selection.tick(frame, body, signals);
        let fields_deg = &self.plan.fields_deg;
        signals.extend(frame.sights.iter().filter_map(|sight| match sight {
            Sight::Crops(shot, crops) if *shot == self.shot => Some(optics::captured(crops, fields_deg)),
            _ => None,
        }));
        let Some(tv) = Tv::of(&*self.selection).filter(|_| self.is_on_target.is_none()) else { return };
        let Some((ray, target)) = tv.selected.zip(self.grid.target(&tv)) else { return };
        let (panel, camera) = (self.grid.panel(&tv), Pose::facing(ray.origin, ray.direction));
        self.is_on_target = Some(panel.hit(&ray).is_some_and(|(at, _)| target.contains(at)));
        let aimed = Some(Pose::facing(ray.origin, panel.point(target.center()) - ray.origin));
        let view = View::Pointed { camera, fields_deg: fields_deg.clone(), aimed };
        signals.push(Case::new(&self.label, &self.plan.stimuli, view).event());
        let shot = Shot { subject: Subject::Pictures(camera, panel), fields_deg: fields_deg.clone() };
        signals.push(Signal::Capture(self.shot, Box::new(shot)));
    }

    fn stage(&self, stage: &mut Stage) {
        self.selection.stage(stage);
        let Some(tv) = Tv::of(&*self.selection) else { return };
        // The TV comes first, and the rest are the cross and its markers.
        stage.things.truncate(if tv.target_m.is_some() { 1 } else { usize::MAX });
        stage.things.first_mut().into_iter().for_each(|thing| thing.model = WHITE_TV.into());
        stage.panels.push(self.grid.panel(&tv));
    }

    fn is_finished(&self) -> bool {
        self.selection.is_finished()
    }

    fn outcome(&self) -> Outcome {
        let mut outcome = self.selection.outcome();
        outcome.measures.extend(self.is_on_target.map(|is_on| (ON_TARGET.into(), f64::from(is_on))));
        Outcome { memory: json!(Memory::One { seed: self.seed, selection: outcome.memory }), ..outcome }
    }
}
