//! How the workshop plugs into a study.

use std::{slice, sync::Arc};

use serde::{Deserialize, de::IgnoredAny};
use sightline_files::{Library, Problem, Problems, Source};
use sightline_guidance::{Activity, World};
use sightline_language::Language;
use sightline_scene::Scene;
use sightline_tick::{Actor, Measure, Needs, Plan, Puppet, Script, Settings, Setup, Task, Trial};
use sightline_trial::WorldTrial;
use sightline_trial_cues::ModalityChoice;
use sightline_trial_guidance::{Assistance, Memory, rehearse_all};

use crate::{
    assembler::SimulatedAssembler,
    desktop::DesktopHands,
    layout::Layout,
    trial::{MEASURES, WorkshopPlugin},
};

/// Assembling a piece under an assistant's guidance: the task `assembly`.
#[derive(Debug, Clone, Copy, Default)]
pub struct Assembly;

impl Task for Assembly {
    fn name(&self) -> &'static str {
        "assembly"
    }

    fn measures(&self) -> Vec<Measure> {
        MEASURES.into()
    }

    fn plan(&self, settings: &Settings, scene: &Source, library: &Library) -> Result<Arc<dyn Plan>, Problems> {
        let mut problems = Problems::default();
        Language::for_parts(library, &["guidance", "workshop"]);
        problems.take(settings.only(&[&["piece", ModalityChoice::SETTING][..], &Assistance::SETTINGS].concat()));
        let layout = problems.take(library.copy_of("workshop", [scene], || layout(scene, library)));
        let sources = Assistance::sources(settings, ("piece", "stool"), library, &mut problems);
        let files = || sources.iter().chain([scene]);
        let load = |layout| library.copy_of("piece", files(), || activity(&sources, layout, library));
        let mut activity = layout.as_ref().and_then(|layout| problems.take(load(layout)));
        if problems.is_empty() && activity.as_ref().is_some_and(|it| it.steps().is_empty()) {
            problems.push(settings.problem("piece", "this piece has no steps", "Name an activity that has a task."));
        }
        let modalities = problems.take(ModalityChoice::apply(settings, activity.as_mut()));
        let assistance = Assistance::read(settings, activity, library, &mut problems);
        let (Some(assistance), Some(modalities), Some(layout), true) =
            (assistance, modalities, layout, problems.is_empty())
        else {
            return Err(problems);
        };
        assistance.rehearse(settings, (files(), library), |kind| layout.count(kind))?;
        Ok(Arc::new(PiecePlan { layout: Arc::new(layout), assistance, modalities }))
    }

    fn actor(&self, seed: u64, trial_seed: u64) -> Box<dyn Actor> {
        Box::new(SimulatedAssembler::new(seed, trial_seed))
    }

    fn puppet(&self) -> Box<dyn Puppet> {
        Box::new(DesktopHands::default())
    }
}

struct PiecePlan {
    layout: Arc<Layout>,
    assistance: Assistance,
    modalities: ModalityChoice,
}

impl Plan for PiecePlan {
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
        let (layout, assistance, memory) = (self.layout.clone(), self.assistance.clone(), Memory::of(setup)?);
        Ok(Box::new(WorldTrial::new(WorkshopPlugin {
            layout,
            assistance,
            memory,
            has_speech: setup.speech,
            seed: setup.seed,
        })?))
    }
}

fn layout(scene: &Source, library: &Library) -> Result<Layout, Problems> {
    Layout::of(&Scene::load(scene, library)?, scene)
}

fn activity(sources: &[Source], layout: &Layout, library: &Library) -> Result<Activity, Problems> {
    let activity = Activity::load(sources, library, Some(layout))?;
    layout.check_order(&activity).map(|()| activity)
}

/// Whether a scene's `[task]` is a workshop's.
pub fn is_workshop(scene: &Source, library: &Library) -> bool {
    #[derive(Deserialize)]
    struct File {
        task: Table,
    }
    #[derive(Deserialize)]
    struct Table {
        parts: Option<IgnoredAny>,
        joints: Option<IgnoredAny>,
    }
    let has_parts =
        |file: &Source| file.parse("scene", 1).is_ok_and(|File { task }| task.parts.or(task.joints).is_some());
    Scene::load(scene, library).is_ok_and(|scene| scene.task_files().iter().any(has_parts))
}

/// Whether an activity is written for a workshop: it includes the built-in vocabulary, directly or not.
pub fn is_assembly(source: &Source, library: &Library) -> bool {
    Activity::declares_action(slice::from_ref(source), library, "fit")
}

/// Reports all that is wrong with a workshop's scene.
pub fn check_scene(scene: &Source, library: &Library) -> Result<(), Problems> {
    layout(scene, library).map(drop)
}

/// Reports all that is wrong with an activity in a workshop, and rehearses it under each kind of guidance.
pub fn check_activity_in(source: &Source, scene: &Source, library: &Library) -> Result<(), Problems> {
    let layout = layout(scene, library)?;
    let activity = Arc::new(activity(slice::from_ref(source), &layout, library)?);
    Ok(rehearse_all(&activity, |kind| layout.count(kind))?)
}
