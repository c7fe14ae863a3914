//! How free viewing plugs into a study.

use std::sync::Arc;

use sightline_files::{Library, Problem, Problems, Source, Spanned, has_ending, suggest};
use sightline_scene::{Scene, Stimulus};
use sightline_tick::{Actor, AskButton, Measure, Plan, Pose, Room, Settings, Setup, TICK_HZ, Task, Thing, Trial};
use sightline_trial::WorldTrial;

use crate::{
    trial::{MEASURES, Showing},
    viewer::SimulatedViewer,
};

/// The settings that name what is shown, of which a trial has at most one.
const STIMULI: [(&str, Stimulus); 3] =
    [("room", Stimulus::Room), ("picture", Stimulus::Picture), ("panorama", Stimulus::Panorama)];

/// Looking freely at something: the task `viewing`.
#[derive(Debug, Clone, Copy, Default)]
pub struct Viewing;

impl Task for Viewing {
    fn name(&self) -> &'static str {
        "viewing"
    }

    fn measures(&self) -> Vec<Measure> {
        MEASURES.into()
    }

    fn plan(&self, settings: &Settings, scene: &Source, library: &Library) -> Result<Arc<dyn Plan>, Problems> {
        let mut problems = Problems::default();
        problems.take(settings.only(&["duration_s", "room", "picture", "panorama", "size_deg", "distance_m"]));
        let numbers =
            [("duration_s", 0.1..=3600.0, 10.0), ("size_deg", 1.0..=120.0, 40.0), ("distance_m", 0.3..=20.0, 2.0)];
        let [duration_s, size_deg, distance_m] =
            numbers.map(|(key, range, usual)| problems.take(settings.number(key, range)).flatten().unwrap_or(usual));
        let named = problems.take(stimulus(settings, library)).flatten();
        let Some(scene) = problems.take(Scene::shared(scene, library)) else { return Err(problems) };
        if let Some((key, kind, name)) = &named
            && scene.stimulus(name) != Some(*kind)
        {
            let known = Vec::from_iter(scene.model_names().filter(|model| scene.stimulus(model) == Some(*kind)));
            let remedy = if known.is_empty() { "Name a file, with its ending.".into() } else { suggest(name, known) };
            problems.push(settings.problem(key, format!("the scene has no {key} `{name}`"), remedy));
        }
        let stimulus = named.map(|(_, _, name)| Arc::from(name));
        let ticks = (duration_s * TICK_HZ as f64).round() as u64;
        problems.or(Arc::new(Showing {
            scene,
            stimulus,
            ticks,
            size_deg: size_deg as f32,
            distance_m: distance_m as f32,
        }))
    }

    fn actor(&self, seed: u64, trial_seed: u64) -> Box<dyn Actor> {
        Box::new(SimulatedViewer::new(seed, trial_seed))
    }

    /// Nothing answers it. With it, a trial at a desk begins looking straight ahead, and not down at a worktop.
    fn ask_button(&self) -> Option<AskButton> {
        Some(AskButton::WithGrip)
    }

    /// What was seen before the clock started would have no first fixation.
    fn things_off_the_clock(&self) -> Option<Vec<Thing>> {
        Some(vec![Thing::new(0, Thing::BLANK.into(), Pose::default())])
    }
}

/// The setting that names it, its kind, and its model. An empty cell of a trial list names nothing.
fn stimulus(settings: &Settings, library: &Library) -> Result<Option<(&'static str, Stimulus, String)>, Problem> {
    let mut found: Option<(&str, Stimulus, Spanned<String>)> = None;
    for (key, kind) in STIMULI {
        let name = settings.text(key, "")?;
        if let Some((first, ..)) = (!name.get_ref().is_empty()).then(|| found.replace((key, kind, name))).flatten() {
            return Err(settings.problem(key, format!("this trial has both a `{first}` and a `{key}`"), "Keep one."));
        }
    }
    let Some((key, kind, name)) = found else { return Ok(None) };
    // The other endings get a message that says which are read.
    let files =
        ["glb", "gltf", "png", "jpg", "jpeg", "blend", "fbx", "obj", "bmp", "gif", "heic", "tif", "tiff", "webp"];
    if has_ending(name.get_ref(), &files) {
        kind.add(&name, &settings.source, library)?;
    }
    Ok(Some((key, kind, name.into_inner())))
}

impl Plan for Showing {
    fn tests_gaze(&self) -> bool {
        true
    }

    fn room(&self) -> Option<Room> {
        self.scene.room_of(self.stimulus.as_ref()?).cloned()
    }

    fn start(&self, _: &Setup) -> Result<Box<dyn Trial>, String> {
        Ok(Box::new(WorldTrial::new(self.clone())?))
    }
}
