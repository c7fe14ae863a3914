//! How the kitchen plugs into a study.

use std::sync::Arc;

use serde_json::Value;
use sightline_files::{Library, Problem, Problems, Shelf, Source, Spanned};
use sightline_guidance::{Activity, Policy, World, rehearse};
use sightline_tick::{Actor, FreePlay, Measure, Plan, Puppet, Settings, Setup, TICK_HZ, Task, Trial};
use sightline_trial::WorldTrial;

use crate::{
    cook::SimulatedCook,
    desktop::DesktopHands,
    guidance::{self, policy},
    layout::Layout,
    recipes::Recipes,
    signs,
    simulation::KitchenPlugin,
    trial::{MEASURES, MealPlugin, Memory, Menu},
};

const SETTINGS: [&str; 8] = [
    "menu",
    "guidance",
    "adapt_progress",
    "adapt_preference",
    "adapt_capability",
    "quality_weight",
    "time_limit_s",
    "skip_waits_over_s",
];
/// The default time limit is this, and so many times the seconds of any confirmed steps.
const DEFAULT_LIMIT_S: f64 = 3600.0;
const LIMIT_FACTOR: f64 = 3.0;
const DEFAULT_SKIP_S: f64 = 3600.0;

/// Cooking a menu under an assistant's guidance: the task `cooking`.
#[derive(Debug, Clone, Copy, Default)]
pub struct Cooking;

impl Task for Cooking {
    fn name(&self) -> &'static str {
        "cooking"
    }

    fn measures(&self) -> Vec<Measure> {
        MEASURES.into()
    }

    fn plan(&self, settings: &Settings, scene: &Source, library: &Library) -> Result<Arc<dyn Plan>, Problems> {
        let mut problems = Problems::default();
        problems.take(settings.only(&SETTINGS));
        let policy = problems.take(policy(settings));
        let quality_weight = problems.take(settings.number("quality_weight", 0.0..=1.0));
        let limit_s = problems.take(settings.number("time_limit_s", 1.0..=86_400.0));
        let skips_over_s = problems.take(settings.number("skip_waits_over_s", 0.0..=1e9)).flatten();
        let layout = problems.take(Layout::load(scene, library));
        let activity = problems.take(menu(settings, layout.as_ref(), library));
        let (Some(mut policy), Some(quality_weight), Some(limit_s), Some(mut layout), Some((activity, sources))) =
            (policy, quality_weight, limit_s, layout, activity)
        else {
            return Err(problems);
        };
        policy.quality_weight = quality_weight.map_or(policy.quality_weight, |weight| weight as f32);
        let activity = Arc::new(activity);
        // What is built in or recorded has been rehearsed before.
        if sources.iter().chain([scene]).any(|source| source.path().is_some()) {
            let name = settings.values.get("guidance").and_then(|value| value.get_ref().as_str()).unwrap_or_default();
            problems.take(rehearse(&activity, |kind| layout.count(kind), policy, name));
        }
        layout.stock(&activity);
        let signs = Arc::new(signs::of(&activity, &layout));
        let recipes = Recipes::of(&activity, &layout);
        let kitchen = KitchenPlugin { layout: Arc::new(layout), recipes };
        let confirmed = activity.steps().iter().filter(|step| step.confirmed.is_some());
        let default_s = DEFAULT_LIMIT_S + LIMIT_FACTOR * confirmed.map(|step| f64::from(step.seconds)).sum::<f64>();
        let menu = Menu {
            activity,
            signs,
            limit_ticks: (limit_s.unwrap_or(default_s) * TICK_HZ as f64) as u64,
            skips_over_s: skips_over_s.unwrap_or(DEFAULT_SKIP_S),
        };
        problems.or(Arc::new(MealPlan { menu, kitchen, policy }))
    }

    fn actor(&self, seed: u64, trial_seed: u64) -> Box<dyn Actor> {
        Box::new(SimulatedCook::new(seed, trial_seed))
    }

    fn puppet(&self) -> Box<dyn Puppet> {
        Box::new(DesktopHands::default())
    }

    fn free_play(&self, library: &Library) -> Option<FreePlay> {
        Some(crate::free_play::tab(library))
    }
}

/// As [`check_activity_in`] the built-in kitchen.
pub fn check_activity(source: &Source, library: &Library) -> Result<(), Problems> {
    check_activity_in(source, &library.open(Shelf::Scenes, "kitchen")?, library)
}

/// Reports all that is wrong with an activity. That includes what cannot be done in a scene, and going round in circles
/// under any kind of guidance.
pub fn check_activity_in(source: &Source, scene: &Source, library: &Library) -> Result<(), Problems> {
    let layout = Layout::load(scene, library)?;
    let activity = Arc::new(sightline_recipes::load(std::slice::from_ref(source), library, Some(&layout))?);
    Ok(guidance::all().try_for_each(|(name, policy)| rehearse(&activity, |kind| layout.count(kind), policy, name))?)
}

/// What the built-in kitchen has and can do.
pub fn built_in_kitchen(library: &Library) -> Result<impl World + use<>, Problems> {
    Layout::load(&library.open(Shelf::Scenes, "kitchen")?, library)
}

/// Reports all that is wrong with a scene, including the kitchen in its `[task]` table if it has one.
pub fn check_scene(source: &Source, library: &Library) -> Result<(), Problems> {
    Layout::of(&sightline_scene::Scene::load(source, library)?).map(drop)
}

struct MealPlan {
    menu: Menu,
    kitchen: KitchenPlugin,
    policy: Policy,
}

impl Plan for MealPlan {
    fn lines(&self) -> Vec<String> {
        self.menu.activity.lines()
    }

    fn start(&self, setup: &Setup) -> Result<Box<dyn Trial>, String> {
        let memory: Option<Memory> = serde_json::from_value(setup.memory.clone()).map_err(|error| {
            format!("the stored user model cannot be read, and may be a newer Sightline's: {error}")
        })?;
        let (menu, kitchen, memory) = (self.menu.clone(), self.kitchen.clone(), memory.unwrap_or_default());
        Ok(Box::new(WorldTrial::new(MealPlugin {
            menu,
            kitchen,
            policy: self.policy,
            memory,
            has_speech: setup.speech,
        })?))
    }
}

pub(crate) fn required<'a>(settings: &'a Settings, key: &str, example: &str) -> Result<&'a Spanned<Value>, Problem> {
    let missing = || {
        settings.source.problem(
            settings.span.clone(),
            format!("`{key}` is not set"),
            format!("Add `{key} = \"{example}\"`."),
        )
    };
    settings.values.get(key).ok_or_else(missing)
}

fn menu(settings: &Settings, layout: Option<&Layout>, library: &Library) -> Result<(Activity, Vec<Source>), Problems> {
    let value = required(settings, "menu", "menu-fish")?;
    let problem = |message: &str| {
        settings.source.problem(value.span(), message, "Name a dish or a menu, or give a list of them.")
    };
    let names = value.get_ref().as_array().map_or(std::slice::from_ref(value.get_ref()), Vec::as_slice);
    let mut problems = Problems::default();
    let open = |name: &Value| {
        let name = name.as_str().ok_or_else(|| problem("`menu` takes names"))?;
        library.follow(Shelf::Activities, &Spanned::new(value.span(), name.to_owned()), &settings.source)
    };
    let sources: Vec<Source> = names.iter().filter_map(|name| problems.take(open(name))).collect();
    let activity = problems.take(sightline_recipes::load(&sources, library, layout.map(|layout| layout as &dyn World)));
    match activity.filter(|_| problems.is_empty()) {
        Some(activity) if activity.steps().is_empty() => Err(problem("this menu has no dishes").into()),
        Some(activity) => Ok((activity, sources)),
        None => Err(problems),
    }
}
