//! How selection plugs into a study: its settings, checked.

use std::{ops::RangeInclusive, sync::Arc};

use bevy_math::{Vec2, Vec3};
use serde_json::Value;
use sightline_files::{Library, Problem, Problems, Source};
use sightline_language::Language;
use sightline_scene::Scene;
use sightline_tick::{Actor, Measure, Plan, Puppet, Ray, Settings, Setup, Task, Trial};
use sightline_trial::WorldTrial;
use sightline_trial_gaze::pointing::{MODES, Mode};

use crate::{
    desktop::Mouse,
    layout::Layout,
    measures::MEASURES,
    simulated::Participant,
    trial::{MODELS, SelectionPlugin},
};

/// Each with its range and, unless it must be given, its default.
const NUMBERS: [(&str, RangeInclusive<f64>, Option<f64>); 10] = [
    ("column", 1.0..=25.0, None),
    ("row", 1.0..=25.0, None),
    ("columns", 1.0..=25.0, Some(5.0)),
    ("rows", 1.0..=25.0, Some(5.0)),
    ("spacing_deg", 0.1..=80.0, Some(11.0)),
    ("cross_deg", 0.1..=10.0, Some(1.06)),
    ("tv_inches", 10.0..=200.0, Some(75.0)),
    ("distance_m", 0.3..=20.0, Some(1.0)),
    ("return_deg", 1.0..=180.0, Some(15.0)),
    ("time_limit_s", 1.0..=3600.0, Some(20.0)),
];
/// So many of [`NUMBERS`], from the first, are counts.
const WHOLE: usize = 4;
const WAITS_S: [f64; 3] = [2.0, 3.0, 4.0];
const LONGEST_WAIT_S: f64 = 60.0;

/// Pointing at a cross on a TV: the task `selection`.
#[derive(Debug, Clone, Copy, Default)]
pub struct Selection;

/// One trial's settings.
#[derive(Debug, Clone)]
pub(crate) struct Rules {
    pub mode: Mode,
    pub layout: Layout,
    /// To the right and up.
    pub target_deg: Vec2,
    pub waits_s: Vec<f64>,
    pub return_deg: f32,
    pub time_limit_s: f64,
    pub language: Language,
}

impl Task for Selection {
    fn name(&self) -> &'static str {
        "selection"
    }

    fn measures(&self) -> Vec<Measure> {
        MEASURES.into()
    }

    fn plan(&self, settings: &Settings, scene: &Source, library: &Library) -> Result<Arc<dyn Plan>, Problems> {
        let mut problems = Problems::default();
        problems.take(settings.only(&Vec::from_iter(NUMBERS.iter().map(|it| it.0).chain(["mode", "waits_s"]))));
        let (mode, waits_s) = (problems.take(mode(settings)), problems.take(waits_s(settings)));
        let numbers: [_; NUMBERS.len()] = std::array::from_fn(|at| problems.take(number(settings, at)).unwrap_or(0.0));
        let scene = problems.take(furnished(scene, library));
        let (Some(mode), Some(waits_s), Some(scene), true) = (mode, waits_s, scene, problems.is_empty()) else {
            return Err(problems);
        };
        let [column, row, columns, rows, spacing_deg, cross_deg, tv_inches, distance_m, return_deg, limit_s] = numbers;
        let layout = Layout { spot: scene.room().start, distance_m, tv_inches, cross_deg };
        let corner = (Vec2::new(columns, rows) - 1.0) / 2.0;
        let target_deg = Vec2::new(column - 1.0 - corner.x, corner.y - (row - 1.0)) * spacing_deg;

        let mut refuse = |key, message: String, remedy: String| problems.push(settings.problem(key, message, remedy));
        for (key, place, count) in [("column", column, columns), ("row", row, rows)] {
            if place > count {
                let remedy = format!("Give 1 to {count}, or raise `{key}s`.");
                refuse(key, format!("`{key}` is {place}, but the grid has {count} {key}s"), remedy);
            }
        }
        if !layout.fits(corner * spacing_deg) {
            let Vec2 { x, y } = corner * spacing_deg;
            let message = format!("a target {x}° aside and {y}° up is off a {tv_inches}-inch TV at {distance_m} m");
            refuse("spacing_deg", message, "Lower `spacing_deg`, `rows` or `distance_m`, or raise `tv_inches`.".into());
        }
        let room_m =
            scene.room().cast(&Ray { origin: layout.spot.point(Vec3::Y * 1.5), direction: layout.spot.forward() });
        if room_m <= distance_m {
            let message = format!("the TV is {distance_m} m away, but the scene has {room_m:.1} m of room ahead");
            refuse("distance_m", message, "Lower `distance_m`, or make the scene larger.".into());
        }
        let language = Language::for_parts(library, &["selection"]);
        problems.or(Arc::new(Rules {
            language,
            mode,
            layout,
            target_deg,
            waits_s,
            return_deg,
            time_limit_s: limit_s.into(),
        }))
    }

    fn actor(&self, seed: u64, trial_seed: u64) -> Box<dyn Actor> {
        Box::new(Participant::new(seed, trial_seed))
    }

    fn puppet(&self) -> Box<dyn Puppet> {
        Box::new(Mouse::default())
    }

    fn uses_clicker(&self) -> bool {
        true
    }
}

impl Plan for Rules {
    fn tests_gaze(&self) -> bool {
        self.mode == Mode::Gaze
    }

    fn start(&self, setup: &Setup) -> Result<Box<dyn Trial>, String> {
        Ok(Box::new(WorldTrial::new(SelectionPlugin::new(self.clone(), setup)?)?))
    }
}

fn number(settings: &Settings, index: usize) -> Result<f32, Problem> {
    let (key, range, default) = NUMBERS[index].clone();
    let remedy = "Give each of the block's `trials` a `column` and a `row`, from 1 at the top left.";
    let number = settings.number(key, range)?.or(default);
    match number.ok_or_else(|| settings.problem(key, format!("`{key}` is not set"), remedy))? {
        number if index < WHOLE && number.fract() != 0.0 => {
            Err(settings.problem(key, format!("`{key}` is {number}"), "Give a whole number."))
        }
        number => Ok(number as f32),
    }
}

fn mode(settings: &Settings) -> Result<Mode, Problem> {
    let missing =
        || settings.problem("mode", "`mode` is not set", "Add `mode = \"gaze\"`, or `head`, `body` or `phone`.");
    settings.values.get("mode").ok_or_else(missing).and_then(|_| settings.choice("mode", &MODES))
}

fn waits_s(settings: &Settings) -> Result<Vec<f64>, Problem> {
    let Some(value) = settings.values.get("waits_s").map(|value| value.get_ref()) else { return Ok(WAITS_S.into()) };
    let given = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let wait = |value: &Value| value.as_f64().filter(|wait_s| (0.0..=LONGEST_WAIT_S).contains(wait_s));
    let remedy = format!("Give a number of seconds from 0 to {LONGEST_WAIT_S}, or a list of them.");
    let waits = given.iter().map(wait).collect::<Option<Vec<_>>>().filter(|waits| !waits.is_empty());
    waits.ok_or_else(|| settings.problem("waits_s", format!("`waits_s` is {value}"), remedy))
}

/// The scene, if it has every model that a trial shows.
fn furnished(source: &Source, library: &Library) -> Result<Scene, Problems> {
    let scene = Scene::load(source, library)?;
    let missing = Vec::from_iter(MODELS.into_iter().filter(|model| scene.model_names().all(|name| name != *model)));
    if missing.is_empty() {
        return Ok(scene);
    }
    let message = format!("the selection task needs the models {}", missing.join(", "));
    Err(source.problem(0..0, message, "Use the scene `tv-room`, or add `include = [\"tv-room\"]` to yours.").into())
}
