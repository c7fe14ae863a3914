//! From names and paths to a participant who is ready to start: what the commands and the launcher share.

use std::{
    collections::BTreeMap,
    path::Path,
    sync::{Arc, OnceLock},
};

use sightline_asking::{Asking, Identification, WithAsking};
use sightline_conversation::Conversation;
use sightline_files::{Library, Problem, Problems, Shelf, Source};
use sightline_kitchen::Cooking;
use sightline_notes::Notes;
use sightline_selection::Selection;
use sightline_session::{Frozen, PendingSession, Protocol, frozen};
use sightline_tick::Task;

/// The version and commit of this program.
pub const BUILD: &str = env!("SIGHTLINE_BUILD");

/// The activity of free play when none is named.
pub const DEFAULT_ACTIVITY: &str = "menu-fish";

/// The guidance of free play when none is named.
pub const DEFAULT_GUIDANCE: &str = "adaptive";

const COOKING_AND_ASKING: &str = "cooking-and-asking";

const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/built_in.rs"));

const FREE_PLAY: &str = "Cook with the assistant, or just look around.\n\n\
    Switches 1, 2 and 3 turn the heads-up display, highlights and speech on and off: use the number keys, or the \
    panel on the wall left of the hob.\n\n\
    To serve a dish, put its plate on a mat on the island behind you. End each step of an imported recipe \
    with its Done button, or key 4.";

const ASKING_TOO: &str = "\n\nTo ask about what you are looking at, hold a trigger or a pinch close to your face while you \
    speak. At a desk, hold the space bar, or press Enter and type.";
const TYPING_TOO: &str = "\n\nTo ask about something, look at it, press Enter and type.";

/// How a cook asks about what they look at.
pub enum Questions {
    Spoken,
    Typed,
}

/// Those of a program that extends Sightline.
static ADDED_TASKS: OnceLock<Vec<Arc<dyn Task>>> = OnceLock::new();

/// The built-in files. Take a new one for each study: all that it opens goes into that study's recordings.
pub fn library() -> Library {
    Library::new(BUILT_IN.iter().copied())
}

/// Every task that a study can name.
pub fn tasks() -> Vec<Arc<dyn Task>> {
    let added = ADDED_TASKS.get().into_iter().flatten().cloned();
    let built_in: [Arc<dyn Task>; _] = [
        Arc::new(Cooking),
        Arc::new(Selection),
        Arc::new(Notes),
        Arc::new(Asking),
        Arc::new(Identification),
        Arc::new(Conversation),
        Arc::new(WithAsking(COOKING_AND_ASKING, Cooking)),
    ];
    added.chain(built_in).collect()
}

/// Makes more tasks known, once.
pub fn add_tasks(tasks: impl IntoIterator<Item = Arc<dyn Task>>) {
    ADDED_TASKS.get_or_init(|| tasks.into_iter().collect());
}

/// Loads and checks a study, by path or built-in name.
pub fn study(name: &str) -> Result<Arc<Protocol>, Problems> {
    let library = library();
    let source = library.open(Shelf::Studies, name)?;
    protocol(&source, library).map(Arc::new)
}

/// As [`study`], but with the built-in files that its people in `data` have met, so that an upgrade changes nothing for
/// them or for those who follow. Where those differ from each other, the participant `id` keeps their own.
pub fn study_under_way(name: &str, data: &Path, id: Option<&str>) -> Result<Arc<Protocol>, Problems> {
    let own_file = Library::file(name).and_then(|path| Some(path.file_stem()?.to_string_lossy().into_owned()));
    let Frozen { built_ins: recorded, has_first_procedure } =
        frozen(data, &own_file.unwrap_or_else(|| name.to_lowercase()), id);
    let current = BTreeMap::from_iter(BUILT_IN.iter().copied());
    let library =
        Library::new(current.clone().into_iter().chain(recorded.iter().map(|(path, text)| (&**path, &**text))));
    let mut protocol = protocol(&library.open(Shelf::Studies, name)?, library)?;
    let kept = protocol.library().opened().into_iter().filter_map(|source| {
        let path = source.name().strip_prefix("built-in ")?;
        let is_current = current.get(path).is_some_and(|text| text.lines().eq(source.text().lines()));
        (!is_current).then(|| path.rsplit('/').next().unwrap_or(path).to_owned())
    });
    protocol.remark = Some(Vec::from_iter(kept).join(", ")).filter(|kept| !kept.is_empty()).map(|kept| {
        format!(
            "This study is under way, so these built-in files come from its recordings, and not from this newer \
             Sightline: {kept}.\n    To start afresh with the new ones, name another data folder."
        )
    });
    protocol.continues_version_1 = has_first_procedure;
    Ok(Arc::new(protocol))
}

/// Refuses a person a study that lacks a questionnaire's wording or its model, before they are enrolled.
pub fn check_for_person(protocol: &Protocol) -> Result<(), String> {
    protocol.study().check_wording().map_err(|problems| problems.to_string())?;
    let settings = sightline_llm::settings_for(protocol.needs()).map_err(|problem| problem.to_string())?;
    let missing = sightline_llm::models_for(&settings, protocol.needs()).into_values().find_map(Result::err);
    missing.map_or(Ok(()), |cause| Err(format!("this study needs a language model, but {cause}")))
}

/// Loads and checks a study with its scene, which a task need not read itself.
pub fn protocol(source: &Source, library: Library) -> Result<Protocol, Problems> {
    let protocol = Protocol::load(source, library, &tasks())?;
    sightline_scene::Scene::load(protocol.scene(), protocol.library())?;
    Ok(protocol)
}

/// Opens free play in the kitchen, under a new id in `data/cook`. Activities are built-in names, or paths from the
/// working folder.
pub fn free_play(
    activities: &[String],
    guidance: &str,
    questions: Option<Questions>,
    data: &Path,
    simulated: bool,
    seed: u64,
) -> anyhow::Result<PendingSession> {
    let menu = if activities.is_empty() { vec![DEFAULT_ACTIVITY.to_owned()] } else { activities.to_vec() };
    // A person may skip any wait of a recipe's. A simulated cook would skip them all.
    let skip_s = if simulated { 3600 } else { 0 };
    let mut settings = toml::toml! {
        menu = menu
        guidance = guidance
        skip_waits_over_s = skip_s
    };
    let (task, more) = match questions {
        None => ("cooking", ""),
        Some(Questions::Spoken) => (COOKING_AND_ASKING, ASKING_TOO),
        Some(Questions::Typed) => {
            settings.insert("microphone".into(), false.into());
            (COOKING_AND_ASKING, TYPING_TOO)
        }
    };
    let instructions = [FREE_PLAY, more].concat();
    let file = toml::toml! {
        format = "study/1"
        title = "Free play"
        task = task
        scene = "kitchen"
        thanks = "The meal is over."

        [[blocks]]
        name = "cook"
        title = "Free play"
        practice = true
        instructions = instructions
        settings = settings
    };
    free_sitting("cook", &file, data, simulated, seed)
}

/// Opens a study that nobody wrote, under a new id in `data/<name>`.
pub fn free_sitting(
    name: &str,
    file: &toml::Table,
    data: &Path,
    simulated: bool,
    seed: u64,
) -> anyhow::Result<PendingSession> {
    let source = Source::in_folder(name, &file.to_string(), Path::new(""));
    let protocol = Protocol::load(&source, library(), &tasks()).map_err(|found| {
        // Its line numbers would mean nothing.
        let mut problems = Problems::default();
        for problem in found.iter() {
            problems.push(Problem { line: problem.line.filter(|_| problem.file != source.name()), ..problem.clone() });
        }
        problems
    })?;
    Ok(PendingSession::free(Arc::new(protocol), data, simulated, seed)?)
}
