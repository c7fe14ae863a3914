//! A study with everything that it names loaded and checked.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
    sync::{Arc, OnceLock},
};

use sightline_design::Study;
use sightline_files::{Library, Problems, Source, suggest};
use sightline_tick::{Aide, Clip, Needs, Plan, Task};

/// A study that is ready to run. No file is read once a run has begun, so an edit cannot change it.
pub struct Protocol {
    pub(crate) source: Source,
    /// What the operator should be told of where its files come from.
    pub remark: Option<String>,
    /// As [`sightline_recording::Header::continues_version_1`].
    pub continues_version_1: bool,
    study: Study,
    task: Arc<dyn Task>,
    library: Library,
    /// One for each of the study's runs.
    plans: Vec<Arc<dyn Plan>>,
    fingerprints: OnceLock<BTreeMap<String, String>>,
}

impl Protocol {
    /// Reads a study and plans every trial of every group, reporting all problems at once. `library` is the one
    /// that `source` came from: all that it has opened goes into the recordings.
    pub fn load(source: &Source, library: Library, tasks: &[Arc<dyn Task>]) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        let Some(study) = Study::read(source, &library, &mut problems) else { return Err(problems) };
        let name = study.task.get_ref().trim();
        let Some(task) = tasks.iter().find(|task| task.name().eq_ignore_ascii_case(name)) else {
            let remedy = suggest(name, tasks.iter().map(|task| task.name()));
            problems.push(source.problem(study.task.span(), format!("unknown task `{name}`"), remedy));
            return Err(problems);
        };
        crate::design::check(&study, &**task, source, &mut problems);
        let (mut plans, mut known) = (Vec::new(), BTreeMap::<String, Arc<dyn Plan>>::new());
        for run in &study.runs {
            let values = Vec::from_iter(run.settings.values.iter().map(|(key, value)| (key, value.get_ref())));
            let key = format!("{values:?}");
            match known.get(&key).cloned().map_or_else(|| task.plan(&run.settings, &study.scene, &library), Ok) {
                Ok(plan) => plans.push(known.entry(key).or_insert(plan).clone()),
                Err(found) => found.iter().for_each(|problem| problems.push(run.locate(problem.clone()))),
            }
        }
        problems.or(Self {
            source: source.clone(),
            remark: None,
            continues_version_1: false,
            study,
            task: task.clone(),
            library,
            plans,
            fingerprints: OnceLock::new(),
        })
    }

    /// The study.
    pub fn study(&self) -> &Study {
        &self.study
    }

    /// Where the paths in it start from.
    pub fn folder(&self) -> &Path {
        self.source.path().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    /// Its task.
    pub fn task(&self) -> &Arc<dyn Task> {
        &self.task
    }

    /// Its scene file.
    pub fn scene(&self) -> &Source {
        &self.study.scene
    }

    /// Where the scene's includes are found. Files opened before [`crate::PendingSession::start`] are recorded.
    pub fn library(&self) -> &Library {
        &self.library
    }

    /// Every sentence that any trial may say, once each.
    pub fn lines(&self) -> Vec<String> {
        self.plans.iter().flat_map(|plan| plan.lines()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The lines that come with a sound of their own. It reads their files, so call it off the frame thread.
    pub fn clips(&self) -> Result<BTreeMap<String, Clip>, String> {
        let mut clips = BTreeMap::new();
        for plan in &self.plans {
            clips.extend(plan.clips()?);
        }
        Ok(clips)
    }

    /// Tries the equipment of each different trial. It blocks, so call it off the frame thread.
    pub fn check(&self) -> Result<(), String> {
        let mut tried = BTreeSet::new();
        self.plans.iter().filter(|plan| tried.insert(Arc::as_ptr(plan).cast::<()>())).try_for_each(|plan| plan.check())
    }

    /// The task's aide, if it has one, for the participant who has that folder.
    pub fn aide(&self, folder: &Path, simulated: bool) -> Option<Box<dyn Aide>> {
        self.plans.iter().find_map(|plan| plan.aide(folder, simulated))
    }

    /// All that any trial needs.
    pub fn needs(&self) -> Needs {
        self.plans.iter().fold(Needs::default(), |needs, plan| needs | plan.needs())
    }

    /// Of the files opened when it is first asked, which is after the scene's includes are.
    pub(crate) fn fingerprints(&self) -> &BTreeMap<String, String> {
        self.fingerprints.get_or_init(|| sightline_design::fingerprints(&self.library.opened()))
    }

    pub(crate) fn plan(&self, run: usize) -> &dyn Plan {
        &*self.plans[run]
    }
}
