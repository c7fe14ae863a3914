//! Where in the room a participant's gaze landed, for the heat maps.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError},
};

use bevy_math::Vec3;
use sightline_replay::{Replay, ReplayError, STAGE_TICKS};
use sightline_scene::{Naming, Object, Scene, Stimulus};
use sightline_tick::{Ray, Stage};

use crate::{Remarks, folder::Recording, participant::Participant, samples::Moment};

/// About so many of a participant's samples are kept, evenly over their analysed trials. More would not show.
const KEPT_SAMPLES: u64 = 4000;

/// Each scene met so far, by its digest. Preparing one takes a moment, and most recordings share it.
#[derive(Default)]
pub(super) struct Scenes(Mutex<BTreeMap<u64, Arc<Scene>>>);

/// The gaze of one attempt.
#[derive(Clone)]
pub(crate) struct Landed {
    pub scene: Arc<Scene>,
    /// At the start of the sitting's first analysed attempt, or of this one if it has a stimulus.
    pub stage: Arc<Stage>,
    /// The room, picture or panorama that it showed throughout, if any.
    pub stimulus: Option<String>,
    /// How many samples with a gaze were kept.
    pub samples: usize,
    /// From where to where, for those that met the room or something in it. A heads-up display is not in the room.
    pub looks: Vec<[Vec3; 2]>,
}

/// The rays of one sitting, thinned.
pub(super) struct Rays {
    /// In ticks.
    stride: u64,
    /// Each with its attempt and its tick.
    kept: Vec<(usize, u64, Ray)>,
}

impl Rays {
    pub fn new(participant: &Participant) -> Self {
        let ticks: u64 = participant.attempts.iter().filter(|it| it.analysed).map(|it| it.ticks).sum();
        Self { stride: (ticks / KEPT_SAMPLES).max(1).next_multiple_of(STAGE_TICKS), kept: Vec::new() }
    }

    /// Takes a sample of an analysed attempt.
    pub fn add(&mut self, attempt: usize, moment: &Moment) {
        // A display that is slower than the tick leaves some ticks without a sample.
        let is_due = self.kept.last().is_none_or(|(_, last, _)| moment.tick / self.stride > last / self.stride);
        self.kept.extend(moment.sample.body.gaze.filter(|_| is_due).map(|gaze| (attempt, moment.tick, gaze.ray)));
    }

    /// By attempt. A sitting whose scene cannot be had gives nothing.
    pub fn land(self, sitting: &Recording, scenes: &Scenes, remarks: &mut Remarks) -> Vec<(usize, Landed)> {
        match self.cast(sitting, scenes) {
            Ok(landed) => landed,
            Err(ReplayError::NoScene) => Vec::new(),
            Err(error) => {
                remarks.notes.push(format!("{}: {error}\n    So its gaze is in no heat map.", sitting.path.display()));
                Vec::new()
            }
        }
    }

    fn cast(&self, sitting: &Recording, scenes: &Scenes) -> Result<Vec<(usize, Landed)>, ReplayError> {
        let Some(&(_, first, _)) = self.kept.first() else { return Ok(Vec::new()) };
        let mut replay = Replay::open(&sitting.path)?;
        let scene = scenes.of(&mut replay)?;
        let mut stage = replay.stage(first + STAGE_TICKS)?.clone();
        stage.things.retain(|thing| scene.stimulus(Naming::of(thing).model).is_none());
        let stage = Arc::new(stage);
        let mut all = Vec::new();
        for rays in self.kept.chunk_by(|a, b| a.0 == b.0) {
            let (mut looks, mut shown) = (Vec::new(), BTreeMap::<String, (usize, u64)>::new());
            for (_, tick, ray) in rays {
                let stage = replay.stage(*tick)?;
                for model in stage.things.iter().map(|thing| Naming::of(thing).model) {
                    if scene.stimulus(model).is_some_and(|stimulus| stimulus != Stimulus::Model) {
                        shown.entry(model.into()).or_insert((0, *tick)).0 += 1;
                    }
                }
                let met = scene.surfaces().meet(stage, ray);
                let in_room = met.filter(|(_, object)| !matches!(object, Object::Panel(panel) if panel.overlay));
                looks.extend(in_room.map(|(point, _)| [ray.origin, point]));
            }
            // Gaze on one picture must not be drawn over another.
            let (stimulus, stage) = match shown
                .pop_first()
                .filter(|(_, (count, _))| 10 * count >= 9 * rays.len().saturating_sub(1))
            {
                Some((model, (_, tick))) if shown.is_empty() => (Some(model), Arc::new(replay.stage(tick)?.clone())),
                _ => (None, stage.clone()),
            };
            all.push((rays[0].0, Landed { scene: scene.clone(), stage, stimulus, samples: rays.len(), looks }));
        }
        Ok(all)
    }
}

impl Scenes {
    fn of(&self, replay: &mut Replay) -> Result<Arc<Scene>, ReplayError> {
        let (digest, mut known) = (replay.scene_digest(), self.0.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some(scene) = known.get(&digest) {
            return Ok(scene.clone());
        }
        Ok(known.entry(digest).or_insert(Arc::new(replay.scene()?)).clone())
    }
}
