//! How a script plugs into a study.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex, PoisonError},
};

use serde_json::{Map, Value};
use sightline_files::{Library, Problem, Problems, Source, Spanned, has_ending, suggest};
use sightline_language::Language;
use sightline_python::{Described, Kind, is_script};
use sightline_scene::{Scene, Stimulus};
use sightline_tick::{
    Actor, AskButton, Clip, Declared, Measure, Needs, Plan, Puppet, Script, Settings, Setup, TICK_HZ, Task, Thing,
    Trial,
};
use sightline_trial::WorldTrial;

use crate::{
    desktop::DesktopHand,
    parameters::{self, TESTS_GAZE, TIME_LIMIT},
    participant::SimulatedParticipant,
    sounds,
    trial::ScriptPlugin,
};

const DEFAULT_LIMIT_S: f64 = 3600.0;

pub const DELAY: Measure = Measure {
    name: "script_delay_s",
    unit: "s",
    meaning: "The longest that the script took from being woken to its next commands. One tick, 0.011 s, is the least.",
};

/// Makes a task of any `.py` file that a study names as its `task`.
#[derive(Debug, Clone, Copy, Default)]
pub struct Scripted;

/// The task of one script.
struct ScriptTask {
    name: &'static str,
    described: Described,
    measures: Vec<Measure>,
}

/// One trial's settings, with all that they and the script name.
#[derive(Clone)]
pub struct ScriptPlan {
    pub language: Language,
    pub script: Arc<Script>,
    pub scene: Arc<Scene>,
    pub arguments: Map<String, Value>,
    /// The names of the files that were opened for it, and the sounds among those.
    pub files: BTreeSet<String>,
    pub sounds: BTreeMap<String, Source>,
    pub limit_ticks: u64,
    needs: Needs,
    tests_gaze: bool,
}

/// Names are `'static` throughout the engine. Each different one is kept once.
pub fn interned(text: &str) -> &'static str {
    static KNOWN: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let kept = known.get(text).copied().unwrap_or_else(|| String::from(text).leak());
    known.insert(kept);
    kept
}

impl Task for Scripted {
    fn name(&self) -> &'static str {
        "FILE.py"
    }

    fn measures(&self) -> Vec<Measure> {
        Vec::new()
    }

    fn plan(&self, settings: &Settings, _: &Source, _: &Library) -> Result<Arc<dyn Plan>, Problems> {
        Err(settings.problem("", "no script is named", "Name one as the `task`.").into())
    }

    fn actor(&self, seed: u64, trial_seed: u64) -> Box<dyn Actor> {
        Box::new(SimulatedParticipant::new(seed, trial_seed))
    }

    fn in_file(
        &self,
        name: &Spanned<String>,
        study: &Source,
        library: &Library,
    ) -> Option<Result<Arc<dyn Task>, Problems>> {
        is_script(name.get_ref()).then(|| ScriptTask::open(name, study, library))
    }
}

impl ScriptTask {
    fn open(name: &Spanned<String>, study: &Source, library: &Library) -> Result<Arc<dyn Task>, Problems> {
        let described = Described::follow(Kind::Task, name, study, library)?;
        let mut measures = Vec::<Measure>::new();
        for own in &described.description.measures {
            if measures.iter().chain([&DELAY]).any(|known| known.name == own.name) {
                let problem =
                    described.source.problem(0..0, format!("there is a measure `{}` already", own.name), "Rename it.");
                return Err(Problem { line: described.description.line, ..problem }.into());
            }
            let meaning = if own.meaning.is_empty() { "Measured by the task's script." } else { &own.meaning };
            measures.push(Measure { name: interned(&own.name), unit: interned(&own.unit), meaning: interned(meaning) });
        }
        measures.push(DELAY);
        // Recordings and tables call the task this.
        let file = &described.script.files[0].0;
        Ok(Arc::new(Self { name: interned(&file[..file.len() - ".py".len()]), described, measures }))
    }
}

impl Task for ScriptTask {
    fn name(&self) -> &'static str {
        self.name
    }

    fn measures(&self) -> Vec<Measure> {
        self.measures.clone()
    }

    fn declared(&self) -> Vec<Declared> {
        let declared = |it: &sightline_python::Parameter| Declared {
            name: it.name.clone(),
            is_text: (it.kind != "any").then_some(it.kind == "str"),
        };
        self.described.description.settings.iter().map(declared).collect()
    }

    fn plan(&self, settings: &Settings, scene: &Source, library: &Library) -> Result<Arc<dyn Plan>, Problems> {
        let (Described { source, script, description }, mut problems) = (&self.described, Problems::default());
        let arguments = parameters::arguments(settings, description, &mut problems);
        let limit_s = problems.take(settings.number(TIME_LIMIT, 0.1..=86_400.0)).flatten().unwrap_or(DEFAULT_LIMIT_S);
        let tests_gaze = problems.take(settings.switch(TESTS_GAZE)).flatten().unwrap_or(description.points_by_gaze);

        let in_script = description.files.iter().map(|file| (self.described.spanned(file), source));
        let in_settings = settings.values.values().flat_map(|value| {
            let all = value.get_ref().as_array().map_or(std::slice::from_ref(value.get_ref()), Vec::as_slice);
            all.iter().filter_map(|it| Some((Spanned::new(value.span(), it.as_str()?.to_owned()), &settings.source)))
        });
        let (mut files, mut sounds) = (BTreeSet::new(), BTreeMap::new());
        for (name, from) in in_script.chain(in_settings) {
            let opened = match name.get_ref() {
                file if has_ending(file, &["glb", "gltf"]) => Stimulus::Model.add(&name, from, library),
                file if has_ending(file, &["png", "jpg", "jpeg"]) => Stimulus::Picture.add(&name, from, library),
                file if has_ending(file, &["wav"]) => {
                    sounds::follow(&name, from, library).map(|sound| drop(sounds.insert(file.clone(), sound)))
                }
                file if has_ending(file, &["csv", "tsv", "txt", "json", "xlsx", "toml", "yaml", "yml", "npy"]) => {
                    Described::note_data(&name, from, library);
                    continue;
                }
                _ => continue,
            };
            files.extend(problems.take(opened).map(|()| name.into_inner()));
        }
        let Some(scene) = problems.take(Scene::shared(scene, library)) else { return Err(problems) };
        let is_unknown = |name: &String| scene.surfaces().bounds(name).is_none();
        for model in description.models.iter().filter(|model| is_unknown(&model.name)) {
            let (message, span) =
                (format!("the scene has no model `{}`", model.name), self.described.spanned(model).span());
            problems.push(source.problem(span, message, suggest(&model.name, scene.model_names())));
        }
        let needs = Needs { voice: description.speaks, chat: description.asks, ..Needs::default() };
        let (script, limit_ticks) = (script.clone(), (limit_s * TICK_HZ as f64).round() as u64);
        let language = Language::for_parts(library, &["script"]);
        problems.or(Arc::new(ScriptPlan {
            language,
            script,
            scene,
            arguments,
            files,
            sounds,
            limit_ticks,
            needs,
            tests_gaze,
        }))
    }

    fn actor(&self, seed: u64, trial_seed: u64) -> Box<dyn Actor> {
        Scripted.actor(seed, trial_seed)
    }

    fn puppet(&self) -> Box<dyn Puppet> {
        Box::new(DesktopHand::default())
    }

    /// That is the script's press.
    fn ask_button(&self) -> Option<AskButton> {
        Some(AskButton::WithGrip)
    }

    /// A stimulus must not be studied while the clock stands still.
    fn things_off_the_clock(&self) -> Option<Vec<Thing>> {
        Some(Vec::new())
    }

    fn objection_to_forgetting(&self) -> Option<Problem> {
        let span = self.described.spanned(self.described.description.memory.as_ref()?).span();
        let remedy = "Add `remember = true` to each block whose trials are to pass their memory on.";
        Some(self.described.source.problem(span, "`trial.memory` would be empty in every trial of this study", remedy))
    }
}

impl Plan for ScriptPlan {
    /// A sound file is played as a line that has a sound of its own, and so is recorded as speech is.
    fn lines(&self) -> Vec<String> {
        self.sounds.keys().cloned().collect()
    }

    fn clips(&self) -> Result<Vec<(String, Clip)>, String> {
        self.sounds.iter().map(|(name, file)| Ok((name.clone(), sounds::clip(file)?))).collect()
    }

    fn needs(&self) -> Needs {
        self.needs
    }

    fn tests_gaze(&self) -> bool {
        self.tests_gaze
    }

    fn script(&self) -> Option<Arc<Script>> {
        Some(self.script.clone())
    }

    fn start(&self, setup: &Setup) -> Result<Box<dyn Trial>, String> {
        Ok(Box::new(WorldTrial::new(ScriptPlugin { plan: self.clone(), setup: setup.clone() })?))
    }
}
