//! What a script says of itself before any trial. That is recorded beside it, so a recording is read without Python.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use crossbeam_channel::RecvTimeoutError;
use serde::Deserialize;
use sha2::{Digest, Sha256};
use sightline_files::{Library, Problem, Problems, Shelf, Source, Spanned, has_ending};
use sightline_tick::Script;

use crate::process::Process;

/// For a script's imports and the lines outside its functions.
pub(crate) const LOADING: Duration = Duration::from_secs(60);

/// Whether a name in a study is that of a script.
pub fn is_script(name: &str) -> bool {
    has_ending(name.trim(), &["py"])
}

/// What a script is for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// It runs trials.
    #[default]
    Task,
    /// It chooses cues.
    Policy,
}

/// As `_describing.py` writes it.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Description {
    /// Which.
    pub kind: Kind,
    /// Of its function.
    pub line: Option<usize>,
    /// A task's columns.
    pub measures: Vec<Column>,
    /// A task's parameters.
    pub settings: Vec<Parameter>,
    /// Whether it takes others too.
    pub takes_any_setting: bool,
    /// The models, pictures and sounds that it names, from its own folder.
    pub files: Vec<Mention>,
    /// The other files that it reads from there.
    pub data: Vec<Mention>,
    /// Where it first uses the trial's memory, if it does.
    pub memory: Option<Mention>,
    /// What it shows by a name that is spelled out.
    pub models: Vec<Mention>,
    /// Whether it may use the voice.
    pub speaks: bool,
    /// Whether it may ask a language model.
    pub asks: bool,
    /// Whether it may select with the eyes.
    pub points_by_gaze: bool,
    patience_s: f64,
    imports: Vec<String>,
    problems: Vec<Fault>,
}

/// A measure.
#[derive(Debug, Clone, Deserialize)]
pub struct Column {
    pub name: String,
    pub unit: String,
    pub meaning: String,
}

/// A setting that a task takes.
#[derive(Debug, Clone, Deserialize)]
pub struct Parameter {
    /// In the study and in the script.
    pub name: String,
    /// `bool`, `int`, `float`, `number`, `str` or `any`.
    pub kind: String,
    /// All that it may be, if that is told.
    pub choices: Vec<String>,
    /// Whether it has no default.
    pub is_required: bool,
}

/// A name in a script.
#[derive(Debug, Clone, Deserialize)]
pub struct Mention {
    /// As it is written.
    pub name: String,
    line: Option<usize>,
}

#[derive(Debug, Clone, Deserialize)]
struct Fault {
    file: String,
    line: Option<usize>,
    message: String,
    remedy: String,
}

/// A script that has no problems of its own.
#[derive(Debug, Clone)]
pub struct Described {
    /// Its file.
    pub source: Source,
    /// What its process is started from.
    pub script: Arc<Script>,
    /// What it says of itself.
    pub description: Description,
}

impl Described {
    /// The script that `from` names, which must be of that kind.
    pub fn follow(kind: Kind, name: &Spanned<String>, from: &Source, library: &Library) -> Result<Self, Problems> {
        let name = Spanned::new(name.span(), name.get_ref().trim().to_owned());
        let described = Self::read(name.get_ref(), library.follow(Shelf::Scripts, &name, from)?, library)?;
        let (message, remedy) = match described.description.kind {
            found if found == kind => return Ok(described),
            Kind::Task => {
                ("is a task, and no policy", "Name it as the study's `task`, or mark a function with @policy.")
            }
            Kind::Policy => ("is a policy, and no task", "Name it as `guidance`, or mark a function with @task()."),
        };
        Err(from.problem(name.span(), format!("{name} {message}"), remedy).into())
    }

    /// This runs the lines of the script that are outside its functions, unless the library is a recording's.
    pub fn read(name: &str, source: Source, library: &Library) -> Result<Self, Problems> {
        let own = source.name().rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        let folder = source.path().and_then(|path| Some(std::path::absolute(path).ok()?.parent()?.to_owned()));
        let (files, folder) = (vec![(own, code(&source))], folder.unwrap_or_default());
        let mut script = Script { name: name.into(), files, folder, patience: LOADING };
        let text = library.derive("description", &source, || describe(&script, &source))?;
        let damaged = |error| Problem::of_file(text.name(), format!("cannot be read: {error}"), "Restore it.");
        let description: Description = serde_json::from_str(text.text()).map_err(damaged)?;
        for import in &description.imports {
            let file = library.follow(Shelf::Scripts, &Spanned::new(0..0, import.clone()), &source)?;
            script.files.push((import.clone(), code(&file)));
        }
        script.patience = Duration::try_from_secs_f64(description.patience_s).unwrap_or(LOADING);
        let described = Self { source, script: script.into(), description };
        for file in &described.description.data {
            Self::note_data(&described.spanned(file), &described.source, library);
        }
        Ok(described)
    }

    /// Notes the checksum of a file of data, if there is one of that name, so that a change to it changes the study.
    /// Its contents are not recorded, since they may be about other people.
    pub fn note_data(name: &Spanned<String>, from: &Source, library: &Library) {
        let digest = |path: &Path| {
            let mut hash = Sha256::new();
            let copied = File::open(path).and_then(|mut file| io::copy(&mut file, &mut hash));
            copied
                .map(|_| format!("{{\"sha256\":\"{:x}\"}}", hash.finalize()))
                .map_err(|error| (error.to_string(), String::new()))
        };
        drop(library.embed("data", name, from, digest));
    }

    /// A name with its place in the script's file.
    pub fn spanned(&self, mention: &Mention) -> Spanned<String> {
        let before = self.source.text().split_inclusive('\n').take(mention.line.unwrap_or(1).saturating_sub(1));
        let start = before.map(str::len).sum();
        Spanned::new(start..start, mention.name.clone())
    }
}

/// Notepad may start a file with a byte order mark.
fn code(source: &Source) -> String {
    source.text().trim_start_matches('\u{feff}').into()
}

fn describe(script: &Script, source: &Source) -> Result<String, Problems> {
    let fault = |(message, remedy): (String, String)| Problem::of_file(source.name(), message, remedy);
    let (process, deadline) = (Process::start(script, true).map_err(fault)?, Instant::now() + LOADING);
    let mut at = None;
    let answer = loop {
        match process.lines.recv_deadline(deadline) {
            Ok(line) if line.answer.is_some() => break line.answer.unwrap_or_default(),
            Ok(line) => at = line.at.or(at),
            Err(RecvTimeoutError::Timeout) => {
                let message =
                    format!("has not loaded in {} s, and is at {}", LOADING.as_secs(), at.unwrap_or_default());
                return Err(fault((message, "Move what takes long, or never ends, out of the script.".into())).into());
            }
            Err(RecvTimeoutError::Disconnected) => {
                let remedy = "See the terminal for what Python said.".into();
                return Err(fault(("ended Python while it was loaded".into(), remedy)).into());
            }
        }
    };
    let mut problems = Problems::default();
    for Fault { file, line, message, remedy } in Description::deserialize(&answer).unwrap_or_default().problems {
        let beside = source.path().map_or_else(|| PathBuf::from(&file), |own: &Path| own.with_file_name(&file));
        problems.push(Problem { line, ..Problem::of_file(beside.display(), message, remedy) });
    }
    problems.or(answer.to_string())
}
