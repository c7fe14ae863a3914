//! From names and paths to a participant who is ready to start: what the commands and the launcher share.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use sightline_files::{Library, Problem, Problems, Shelf, Source};
use sightline_session::{Frozen, PendingSession, Protocol, frozen};

use crate::builder::program;

/// The version and commit of this program.
pub const BUILD: &str = env!("SIGHTLINE_BUILD");

const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/built_in.rs"));

/// The built-in files. Take a new one for each study: all that it opens goes into that study's recordings.
pub fn library() -> Library {
    Library::new(BUILT_IN.iter().copied())
}

/// Loads and checks a study, by path or built-in name.
pub fn study(name: &str) -> Result<Arc<Protocol>, Problems> {
    let library = library();
    let source = library.open(Shelf::Studies, name)?;
    protocol(&source, library).map(Arc::new)
}

/// As [`study`], but with the built-in files that its people in `data` have met, so that an upgrade changes nothing for
/// them or for those who follow. Where those differ from each other, the participant `id` keeps their own.
pub fn study_under_way(name: &str, data: &Path, id: Option<&str>) -> Result<Protocol, Problems> {
    let own_file = Library::file(name).and_then(|path| Some(path.file_stem()?.to_string_lossy().into_owned()));
    let Frozen { built_ins: recorded, has_first_procedure, qualities, whisper } =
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
    (protocol.continues_version_1, protocol.qualities, protocol.whisper) = (has_first_procedure, qualities, whisper);
    Ok(protocol)
}

/// As [`study_under_way`], for people on this computer, which may be one of several stations.
pub fn study_at_station(name: &str, data: &Path, id: Option<&str>) -> Result<Protocol, Problems> {
    let mut protocol = study_under_way(name, data, id)?;
    protocol.share.station = sightline_settings::Settings::load()?.station;
    Ok(protocol)
}

/// Refuses a person a study that lacks a questionnaire's wording or its model, before they are enrolled.
pub fn check_for_person(protocol: &Protocol) -> Result<(), String> {
    protocol.study().check_wording().map_err(|problems| problems.to_string())?;
    let settings = sightline_dispatch::settings_for(protocol).map_err(|problem| problem.to_string())?;
    let missing = sightline_llm::models_for(&settings, protocol.needs()).into_values().find_map(Result::err);
    missing.map_or(Ok(()), |cause| Err(format!("this study needs a language model, but {cause}")))
}

/// Loads and checks a study with its scene, which a task need not read itself.
pub fn protocol(source: &Source, library: Library) -> Result<Protocol, Problems> {
    let protocol = load(source, library)?;
    sightline_scene::Scene::load(protocol.scene(), protocol.library())?.check_areas()?;
    protocol.study().language.problems()?;
    Ok(protocol)
}

fn load(source: &Source, library: Library) -> Result<Protocol, Problems> {
    Protocol::load_with_plugins(source, library, &program().tasks, &program().trial_plugins)
}

/// Opens free play, which is the text of a study that nobody wrote, under a new id in `data/<name>`.
pub fn free_play(name: &str, file: &str, data: &Path, simulated: bool, seed: u64) -> anyhow::Result<PendingSession> {
    let source = Source::in_folder(name, file, Path::new(""));
    let protocol = load(&source, library()).map_err(|found| {
        // Its line numbers would mean nothing.
        let mut problems = Problems::default();
        for problem in found.iter() {
            problems.push(Problem { line: problem.line.filter(|_| problem.file != source.name()), ..problem.clone() });
        }
        problems
    })?;
    Ok(PendingSession::free(Arc::new(protocol), data, simulated, seed)?)
}
