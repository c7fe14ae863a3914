//! How the kitchen plugs into a study.

use std::sync::Arc;

use sightline_files::{Library, Problem, Problems, Shelf, Source};
use sightline_guidance::{Activity, World};
use sightline_language::Language;
use sightline_tick::{Actor, FreePlay, Measure, Needs, Plan, Puppet, Script, Settings, Setup, Task, Trial};
use sightline_trial::WorldTrial;
use sightline_trial_cues::ModalityChoice;
use sightline_trial_guidance::{Assistance, Memory, rehearse_all};

use crate::{
    cook::SimulatedCook,
    desktop::DesktopHands,
    layout::Layout,
    recipes::Recipes,
    signs::{self, Signs},
    simulation::KitchenPlugin,
    trial::{MEASURES, MealPlugin},
};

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
        problems.take(settings.only(&[&["menu", ModalityChoice::SETTING][..], &Assistance::SETTINGS].concat()));
        Language::for_parts(library, &["guidance", "kitchen"]);
        let layout = problems.take(library.copy_of("kitchen", [scene], || Layout::load(scene, library)));
        let sources = Assistance::sources(settings, ("menu", "menu-fish"), library, &mut problems);
        let world = layout.as_ref().map(|layout| layout as &dyn World);
        let files = || sources.iter().chain([scene]);
        let load = || sightline_recipes::load(&sources, library, world);
        let mut activity = problems.take(library.copy_of("menu", files(), load));
        if problems.is_empty() && activity.as_ref().is_some_and(|it| it.steps().is_empty()) {
            let remedy = "Name a dish or a menu, or give a list of them.";
            problems.push(settings.problem("menu", "this menu has no dishes", remedy));
        }
        let modalities = problems.take(ModalityChoice::apply(settings, activity.as_mut()));
        let assistance = Assistance::read(settings, activity, library, &mut problems);
        let (Some(assistance), Some(modalities), Some(mut layout), true) =
            (assistance, modalities, layout, problems.is_empty())
        else {
            return Err(problems);
        };
        // What is built in or recorded has been rehearsed before.
        if files().any(|source| source.path().is_some()) {
            assistance.rehearse(settings, (files(), library), |kind| layout.count(kind))?;
        }
        layout.stock(&assistance.activity);
        let signs = Arc::new(signs::of(&assistance.activity, &layout));
        let recipes = Recipes::of(&assistance.activity, &layout);
        let kitchen = KitchenPlugin { layout: Arc::new(layout), recipes };
        Ok(Arc::new(MealPlan { assistance, modalities, signs, kitchen }))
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
    Ok(rehearse_all(&activity, |kind| layout.count(kind))?)
}

/// What the built-in kitchen has and can do. The activity loses the signs that cannot be seen in it.
pub fn built_in_kitchen(activity: &mut Activity, library: &Library) -> Result<impl World + use<>, Problems> {
    let mut layout = Layout::load(&library.open(Shelf::Scenes, "kitchen")?, library)?;
    layout.stock(activity);
    let signs = signs::of(activity, &layout);
    activity.keep_signs(|step| signs.contains_key(step));
    Ok(layout)
}

/// Reports all that is wrong with a scene, including the kitchen in its `[task]` table if it has one.
pub fn check_scene(source: &Source, library: &Library) -> Result<(), Problems> {
    Layout::of(&sightline_scene::Scene::load(source, library)?).map(drop)
}

struct MealPlan {
    assistance: Assistance,
    modalities: ModalityChoice,
    signs: Arc<Signs>,
    kitchen: KitchenPlugin,
}

impl Plan for MealPlan {
    fn lines(&self) -> Vec<String> {
        self.assistance.activity.lines()
    }

    fn needs(&self) -> Needs {
        self.assistance.needs()
    }

    fn script(&self) -> Option<Arc<Script>> {
        self.assistance.script.clone()
    }

    fn check_plugins(&self, start: &dyn Fn() -> Option<Box<dyn Trial>>) -> Result<(), Problems> {
        self.modalities.check_plugins(start)
    }

    fn objection_to_people(&self) -> Option<Problem> {
        self.assistance.objection_to_people.clone()
    }

    fn start(&self, setup: &Setup) -> Result<Box<dyn Trial>, String> {
        let (assistance, signs, kitchen) = (self.assistance.clone(), self.signs.clone(), self.kitchen.clone());
        let meal = MealPlugin {
            assistance,
            signs,
            kitchen,
            memory: Memory::of(setup)?,
            has_speech: setup.speech,
            seed: setup.seed,
        };
        Ok(Box::new(WorldTrial::new(meal)?))
    }
}
