//! Other people's formats as activities: Cooklang, schema.org recipes and task graphs.
//!
//! Each is turned into the text of an activity file, which `import` gives to be edited and [`load`] reads at once.
//! So a recipe and its imported file behave alike.

mod derive;
mod draft;
mod read;
mod recipe;

use read::Format;
use sightline_files::{Library, Problem, Problems, Shelf, Source};
use sightline_guidance::{Activity, World};

/// Loads files and built-in names, in any format, as one activity.
pub fn open(names: &[String], library: &Library) -> Result<Activity, Problems> {
    let mut problems = Problems::default();
    let sources: Vec<Source> =
        names.iter().filter_map(|name| problems.take(library.open(Shelf::Activities, name))).collect();
    match problems.take(load(&sources, library, None)) {
        Some(activity) => problems.or(activity),
        None => Err(problems),
    }
}

/// As [`Activity::load`], for files in any format. Problems have their lines in those files.
pub fn load(sources: &[Source], library: &Library, world: Option<&dyn World>) -> Result<Activity, Problems> {
    Activity::load_translated(sources, library, world, translate).map_err(|found| {
        let mut found: Vec<Problem> = found.iter().cloned().collect();
        let included = library.opened().into_iter().filter(|source| !sources.contains(source));
        for source in included.chain(sources.iter().cloned()).filter(is_importable) {
            let Ok(draft) = read::draft(&source) else { continue };
            let written = draft.write();
            for problem in found.iter_mut().filter(|problem| problem.file == source.name()) {
                let at = written.origin(problem.line.unwrap_or(1));
                problem.line = source.problem(at..at, "", "").line;
            }
        }
        found.into_iter().fold(Problems::default(), |mut problems, problem| {
            problems.push(problem);
            problems
        })
    })
}

/// Whether a file is a recipe or a task graph, as opposed to one of Sightline's own.
pub fn is_importable(source: &Source) -> bool {
    Format::of(source).is_some()
}

/// The text of the activity file that a recipe or task graph stands for, with each guess marked by a comment.
pub fn import(source: &Source) -> Result<String, Problems> {
    let text = read::draft(source)?.write().text;
    load(std::slice::from_ref(source), &Library::default(), None).map(|_| text)
}

fn translate(source: &Source) -> Result<Source, Problems> {
    if !is_importable(source) {
        return Ok(source.clone());
    }
    Ok(Source::new(source.name(), &read::draft(source)?.write().text))
}
