//! How asking plugs into a study, and how it is done at a desk.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy_ecs::resource::Resource;
use sightline_camera::{DEFAULT_CAMERA_DEG, check_footage};
use sightline_files::{Library, Problem, Problems, Source};
use sightline_scene::Scene;
use sightline_tick::{
    Actor, AskButton, Body, Footage, FreePlay, Hint, Measure, Needs, Plan, Puppet, Room, Settings, Setup, Task, Trial,
};
use sightline_trial::{WorldTrial, read};
use sightline_trial_gaze::{Mode, Steering};

use crate::{
    alone::{AlonePlugin, Surroundings},
    asker::{AskerPlugin, MEASURES},
    rules::{KEYS, Rules},
    simulated::Enquirer,
};

const OWN_KEYS: [&str; 6] = ["photo", "video", "webcam", "camera_deg", "least_questions", "time_limit_s"];

/// Free questions about the scene, a photo, a video or a webcam's picture: the task `asking`.
#[derive(Debug, Clone, Copy, Default)]
pub struct Asking;

/// One trial's settings.
#[derive(Resource, Clone)]
pub(crate) struct Setting {
    pub rules: Rules,
    /// With none, the scene is asked about.
    pub footage: Option<Footage>,
    pub camera_deg: f32,
    pub least_questions: u32,
    pub time_limit_us: u64,
    pub room: Room,
    /// The study's.
    pub folder: PathBuf,
}

impl Task for Asking {
    fn name(&self) -> &'static str {
        "asking"
    }

    fn measures(&self) -> Vec<Measure> {
        MEASURES.into()
    }

    fn plan(&self, settings: &Settings, scene: &Source, library: &Library) -> Result<Arc<dyn Plan>, Problems> {
        let mut problems = Problems::default();
        problems.take(settings.only(&[&KEYS[..], &OWN_KEYS].concat()));
        let footage = problems.take(footage(settings)).flatten();
        let mut number = |key, range, default| problems.take(settings.number(key, range)).flatten().unwrap_or(default);
        let camera_deg = number("camera_deg", 5.0..=170.0, DEFAULT_CAMERA_DEG.into()) as f32;
        let least_questions = number("least_questions", 0.0..=100.0, 0.0) as u32;
        let time_limit_us = (number("time_limit_s", 1.0..=14400.0, 1800.0) * 1e6) as u64;
        let (rules, scene) =
            (problems.take(Rules::read(settings, true, library)), problems.take(Scene::load(scene, library)));
        let (Some(rules), Some(scene)) = (rules, scene) else { return Err(problems) };
        let room = scene.room().clone();
        let folder = settings.source.path().and_then(Path::parent).unwrap_or(Path::new("")).into();
        problems.or(Arc::new(Setting { folder, rules, footage, camera_deg, least_questions, time_limit_us, room }))
    }

    fn actor(&self, seed: u64, trial_seed: u64) -> Box<dyn Actor> {
        Box::new(Enquirer::new(seed, trial_seed))
    }

    fn puppet(&self) -> Box<dyn Puppet> {
        Box::new(Mouse(Steering::default()))
    }

    fn ask_button(&self) -> Option<AskButton> {
        Some(AskButton::Main)
    }

    fn free_play(&self, _: &Library) -> Option<FreePlay> {
        Some(crate::free_play::tab())
    }
}

impl Plan for Setting {
    fn tests_gaze(&self) -> bool {
        self.rules.mode == Some(Mode::Gaze)
    }

    fn needs(&self) -> Needs {
        self.rules.needs()
    }

    fn probes(&self) -> Vec<sightline_tick::Probe> {
        self.rules.probes()
    }

    fn check(&self) -> Result<(), String> {
        self.footage.iter().try_for_each(|footage| check_footage(footage, &self.folder))
    }

    fn start(&self, setup: &Setup) -> Result<Box<dyn Trial>, String> {
        Ok(Box::new(WorldTrial::new((AskerPlugin::new(&self.rules, setup), AlonePlugin(self.clone())))?))
    }
}

fn footage(settings: &Settings) -> Result<Option<Footage>, Problem> {
    let kinds: [(&str, fn(String) -> Footage); 3] =
        [("photo", Footage::Photo), ("video", Footage::Video), ("webcam", Footage::Webcam)];
    let mut given = kinds.into_iter().filter(|(key, _)| settings.values.contains_key(*key));
    let Some((key, kind)) = given.next() else { return Ok(None) };
    if let Some((other, _)) = given.next() {
        return Err(settings.problem(other, format!("both `{key}` and `{other}` are set"), "Keep one of them."));
    }
    let name = settings.text(key, "")?.into_inner();
    // A study that comes out of a recording has no folder, and opens no footage.
    let folder = settings.source.path().and_then(Path::parent).filter(|_| key != "webcam");
    if folder.is_some_and(|folder| !folder.join(&name).is_file()) {
        let remedy = "Give its path, starting from this file's folder.";
        return Err(settings.problem(key, format!("there is no file `{name}`"), remedy));
    }
    Ok(Some(kind(name)))
}

struct Mouse(Steering);

impl Puppet for Mouse {
    fn steer(&mut self, trial: &dyn Trial, body: &mut Body) {
        read::<Surroundings, _>(trial, |now| self.0.steer(now.aim.mode, body, |ray| Some(ray.at(now.reach_m(ray)))));
    }

    fn hides_cursor(&self, trial: &dyn Trial) -> bool {
        read::<Surroundings, _>(trial, |now| now.aim.mode != Mode::Gaze).unwrap_or(false)
    }

    fn legend(&self) -> Vec<Hint> {
        legend("Hold click or Space").into()
    }
}

/// The controls of asking at a desk, where `hold` asks aloud.
pub(crate) fn legend(hold: &'static str) -> [Hint; 2] {
    [(hold, "ask aloud"), ("Enter", "type a question")].map(|(control, effect)| Hint { control, effect: effect.into() })
}
