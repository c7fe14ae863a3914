//! A study with everything that it names loaded and checked.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
    sync::{Arc, OnceLock},
};

use sightline_design::{Share, Study};
use sightline_files::{Library, Problems, Source, Spanned, suggest};
use sightline_tick::{Aide, Clip, Measure, Needs, Plan, Probe, Script, Setup, Task, Trial, TrialPlugin};

/// A study that is ready to run. No file is read once a run has begun, so an edit cannot change it.
pub struct Protocol {
    pub(crate) source: Source,
    /// What the operator should be told of where its files come from.
    pub remark: Option<String>,
    /// As [`sightline_recording::Header::continues_version_1`].
    pub continues_version_1: bool,
    /// As [`crate::Frozen::qualities`].
    pub qualities: BTreeMap<String, String>,
    /// As [`crate::Frozen::whisper`].
    pub whisper: Option<String>,
    /// The groups that this computer gives to new participants.
    pub share: Share,
    pub(crate) stream_measures: Vec<sightline_recording::StreamMeasure>,
    study: Study,
    task: Arc<dyn Task>,
    /// Those that the program adds to the task.
    plugins: Vec<Arc<dyn TrialPlugin>>,
    measures: Vec<Measure>,
    library: Library,
    /// One for each of the study's runs.
    plans: Vec<Arc<dyn Plan>>,
    fingerprints: OnceLock<BTreeMap<String, String>>,
}

impl Protocol {
    /// Reads a study and plans every trial of every group, reporting all problems at once. `library` is the one
    /// that `source` came from: all that it has opened goes into the recordings.
    pub fn load(source: &Source, library: Library, tasks: &[Arc<dyn Task>]) -> Result<Self, Problems> {
        Self::load_with_plugins(source, library, tasks, &[])
    }

    /// As [`Protocol::load`]. Each of its trials gets those `plugins` that are for its task.
    pub fn load_with_plugins(
        source: &Source,
        library: Library,
        tasks: &[Arc<dyn Task>],
        plugins: &[Arc<dyn TrialPlugin>],
    ) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        let task_of = |named: &Spanned<String>| find_task(named, tasks, source, &library);
        let declared = |named: &Spanned<String>| task_of(named).map(|task| task.declared()).unwrap_or_default();
        let Some(study) = Study::read(source, &library, &declared, &mut problems) else { return Err(problems) };
        let name = study.task.get_ref().trim();
        let Some(task) = problems.take(task_of(&study.task)) else { return Err(problems) };
        if study.runs.iter().all(|run| !run.remember) {
            task.objection_to_forgetting().into_iter().for_each(|problem| problems.push(problem));
        }
        let (mut plans, mut known) = (Vec::new(), BTreeMap::<String, Arc<dyn Plan>>::new());
        for run in &study.runs {
            let values = Vec::from_iter(run.settings.values.iter().map(|(key, value)| (key, value.get_ref())));
            let key = format!("{values:?}");
            match known.get(&key).cloned().map_or_else(|| task.plan(&run.settings, &study.scene, &library), Ok) {
                Ok(plan) => plans.push(known.entry(key).or_insert(plan).clone()),
                Err(found) => found.iter().for_each(|problem| problems.push(run.locate(problem.clone()))),
            }
        }
        let plugins = Vec::from_iter(plugins.iter().filter(|it| it.task().eq_ignore_ascii_case(name)).cloned());
        let mut measures = task.measures();
        // A plugin tells its measures as it is built, and only a real trial has all that it may need for that.
        let tried = plans.first().filter(|_| !plugins.is_empty());
        if let Some(Err(cause)) = tried.map(|plan| start(&**plan, &Setup::default(), &plugins, &mut measures)) {
            let (message, remedy) = cause.rsplit_once("\n    ").unwrap_or((&cause, "Mend the plugin."));
            problems.push(source.problem(study.task.span(), message, remedy));
        }
        for plan in known.values() {
            problems.take(plan.check_plugins(&|| start(&**plan, &Setup::default(), &plugins, &mut Vec::new()).ok()));
        }
        let (stream_measures, described): (Vec<_>, Vec<_>) = crate::sensors::measures(&study).into_iter().unzip();
        for measure in described {
            if measures.iter().any(|known| known.name == measure.name) {
                let message = format!("a stream adds a second measure `{}`", measure.name);
                problems.push(source.problem(
                    study.task.span(),
                    message,
                    "Rename the stream, or name each channel once.",
                ));
            }
            measures.push(measure);
        }
        crate::language::check(&study, known.values().map(|plan| &**plan), source, &mut problems);
        crate::design::check(&study, &measures, source, &mut problems);
        problems.or(Self {
            source: source.clone(),
            remark: None,
            continues_version_1: false,
            qualities: BTreeMap::new(),
            whisper: None,
            share: Share::default(),
            stream_measures,
            study,
            task,
            plugins,
            measures,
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

    /// One for each of the study's runs.
    pub fn plans(&self) -> &[Arc<dyn Plan>] {
        &self.plans
    }

    /// Those of its task, and then those of its plugins.
    pub fn measures(&self) -> &[Measure] {
        &self.measures
    }

    pub(crate) fn plugin_names(&self) -> Vec<String> {
        self.plugins.iter().map(|plugin| plugin.name().into()).collect()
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

    /// Those that its trials consult, once each.
    pub fn scripts(&self) -> Vec<Arc<Script>> {
        let scripts = self.plans.iter().filter_map(|plan| plan.script()).map(|script| (script.name.clone(), script));
        BTreeMap::from_iter(scripts).into_values().collect()
    }

    /// Those of all its trials, once each.
    pub fn probes(&self) -> Vec<Probe> {
        let mut probes: Vec<Probe> = Vec::new();
        for probe in self.plans.iter().flat_map(|plan| plan.probes()) {
            probes.extend(probes.iter().all(|known| known.request != probe.request).then_some(probe));
        }
        probes
    }

    /// All that any trial needs.
    pub fn needs(&self) -> Needs {
        self.plans.iter().fold(Needs::default(), |needs, plan| needs | plan.needs())
    }

    /// Of the files opened when it is first asked, which is after the scene's includes are. A plugin changes the
    /// study as a file does, so it has an entry too.
    pub(crate) fn fingerprints(&self) -> &BTreeMap<String, String> {
        self.fingerprints.get_or_init(|| {
            let plugins = self.plugins.iter().map(|plugin| (format!("the plugin {}", plugin.name()), String::new()));
            sightline_design::fingerprints(&self.library.opened()).into_iter().chain(plugins).collect()
        })
    }

    pub(crate) fn plan(&self, run: usize) -> &dyn Plan {
        &*self.plans[run]
    }

    pub(crate) fn start(&self, run: usize, setup: &Setup) -> Result<Box<dyn Trial>, String> {
        start(self.plan(run), setup, &self.plugins, &mut Vec::new())
    }
}

/// The one of `tasks` that the study names, or the one in the file that it names.
fn find_task(
    named: &Spanned<String>,
    tasks: &[Arc<dyn Task>],
    study: &Source,
    library: &Library,
) -> Result<Arc<dyn Task>, Problems> {
    let name = named.get_ref().trim();
    tasks.iter().find_map(|task| task.in_file(named, study, library)).unwrap_or_else(|| {
        let remedy = || suggest(name, tasks.iter().map(|task| task.name()));
        let found = tasks.iter().find(|task| task.name().eq_ignore_ascii_case(name)).cloned();
        found.ok_or_else(|| study.problem(named.span(), format!("unknown task `{name}`"), remedy()).into())
    })
}

/// Starts a trial with its plugins, and adds their measures to `measures`.
fn start(
    plan: &dyn Plan,
    setup: &Setup,
    plugins: &[Arc<dyn TrialPlugin>],
    measures: &mut Vec<Measure>,
) -> Result<Box<dyn Trial>, String> {
    plugins.iter().try_fold(plan.start(setup)?, |trial, plugin| {
        let (trial, added) = plugin.extend(trial)?;
        for measure @ Measure { name, .. } in added {
            if measures.iter().any(|known| known.name == name) {
                let plugin = plugin.name();
                return Err(format!("the plugin {plugin} adds a second measure `{name}`\n    Give it another name."));
            }
            measures.push(measure);
        }
        Ok(trial)
    })
}
