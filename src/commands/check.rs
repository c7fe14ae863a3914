//! `sightline check`: every problem in the files that a researcher writes.

use anyhow::{Result, bail};
use sightline_design::Questionnaire;
use sightline_files::{Library, Problem, Problems, Shelf, Source, suggest};
use sightline_python::{Described, Kind};
use sightline_workshop as workshop;

use crate::{launch, print, tell};

const SHELVES: [Shelf; 9] = [
    Shelf::Studies,
    Shelf::Questionnaires,
    Shelf::Activities,
    Shelf::Scenes,
    Shelf::Prompts,
    Shelf::Layouts,
    Shelf::Talks,
    Shelf::Partners,
    Shelf::Languages,
];

#[derive(clap::Args)]
pub struct Args {
    /// Studies, questionnaires, activities, recipes, task graphs, scenes, prompts, layouts, talks, partners, languages and Python scripts: files or built-in names
    #[arg(value_name = "FILE", required = true)]
    files: Vec<String>,
    /// The scene that activities and recipes are checked against: a file or a built-in name [default: kitchen, or workshop for an assembly]
    #[arg(long, value_name = "FILE")]
    scene: Option<String>,
}

pub fn run(Args { files, scene }: Args) -> Result<()> {
    let scene = scene.map(|name| launch::library().open(Shelf::Scenes, &name)).transpose().map_err(Problems::from)?;
    let mut problems = Problems::default();
    for name in &files {
        for source in problems.take(find(name)).unwrap_or_default() {
            if let Some(what) = problems.take(check(&source, scene.as_ref())) {
                print(format_args!("{}: no problems in this {what}", source.name()))?;
            }
        }
    }
    if problems.is_empty() {
        return Ok(());
    }
    print(&problems)?;
    match problems.iter().count() {
        1 => bail!("1 problem found"),
        count => bail!("{count} problems found"),
    }
}

/// The file of that name, or else all that is built in under it.
fn find(name: &str) -> Result<Vec<Source>, Problem> {
    if let Some(path) = Library::file(name) {
        return Ok(vec![Source::open(&path)?]);
    }
    let library = launch::library();
    let found: Vec<_> = SHELVES.iter().filter_map(|&shelf| library.open(shelf, name).ok()).collect();
    if found.is_empty() {
        let known = SHELVES.iter().flat_map(|&shelf| library.names(shelf)).filter(|name| !name.contains('/'));
        return Err(Problem::of_file(name, "is neither a file nor a built-in name", Library::remedy(name, known)));
    }
    Ok(found)
}

/// Says what the file is, if nothing is wrong with it.
fn check(source: &Source, scene: Option<&Source>) -> Result<String, Problems> {
    let library = launch::library();
    if sightline_python::is_script(source.name()) {
        return Ok(match Described::read(source.name(), source.clone(), &library)?.description.kind {
            Kind::Task => "task; a study that names it is checked further".into(),
            Kind::Policy => "policy".into(),
        });
    }
    if sightline_files::has_ending(source.name(), &["ftl"]) {
        return Ok(format!("language (messages that it lacks: {})", sightline_language::Language::check_file(source)?));
    }
    if sightline_files::has_ending(source.name(), &["csv", "tsv", "xlsx"]) {
        let remedy = "If it is a list of trials, check the study that names it.";
        return Err(Problem::of_file(source.name(), "is a table, which cannot be checked alone", remedy).into());
    }
    if sightline_recipes::is_importable(source) {
        check_activity(source, scene, &library)?;
        let activity = sightline_recipes::load(std::slice::from_ref(source), &library, None)?;
        return Ok(format!("recipe or task graph (steps: {})", activity.steps().len()));
    }
    let format = source.format()?;
    match format.get_ref().0.as_str() {
        "study" => launch::protocol(source, library).and_then(|protocol| {
            protocol.study().check_wording()?;
            protocol.study().language.doubts().iter().for_each(|doubt| tell(format_args!("warning: {doubt}")));
            Ok(format!("study (trials: {}, groups: {})", protocol.study().trials(), protocol.study().groups()))
        }),
        "questionnaire" => Questionnaire::read(source).and_then(|it| match it.missing_wording {
            Some(problem) => Err(problem.into()),
            None => Ok(format!("questionnaire (questions: {})", it.questions.len())),
        }),
        "activity" => check_activity(source, scene, &library).map(|()| "activity".into()),
        "scene" if workshop::is_workshop(source, &library) => {
            workshop::check_scene(source, &library).map(|()| "scene".into())
        }
        "scene" => {
            sightline_kitchen::check_scene(source, &library)?;
            sightline_scene::Scene::load(source, &library)?.check_areas().map(|()| "scene".into())
        }
        "prompt" => sightline_llm::Prompt::read(source).map(|_| "prompt".into()),
        "layout" => sightline_notes::Layout::read(source).map(|_| "layout".into()),
        "talk" => Ok(sightline_notes::Script::read(source).map(|_| "talk".into())?),
        "partner" => Ok(sightline_conversation::PartnerScript::read(source).map(|_| "partner".into())?),
        other => {
            let remedy =
                suggest(other, ["study", "questionnaire", "activity", "scene", "prompt", "layout", "talk", "partner"]);
            Err(source.problem(format.span(), format!("unknown format `{other}`"), remedy).into())
        }
    }
}

/// In a scene, or else in the built-in one that it is written for.
fn check_activity(source: &Source, scene: Option<&Source>, library: &Library) -> Result<(), Problems> {
    let built_in =
        || library.open(Shelf::Scenes, if workshop::is_assembly(source, library) { "workshop" } else { "kitchen" });
    let scene = scene.cloned().map_or_else(built_in, Ok)?;
    match workshop::is_workshop(&scene, library) {
        true => workshop::check_activity_in(source, &scene, library),
        false => sightline_kitchen::check_activity_in(source, &scene, library),
    }
}
