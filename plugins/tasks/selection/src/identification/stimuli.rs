//! The pictures of a study and their labels: built in, or a folder with a labels file.

use std::{
    collections::BTreeSet,
    path::Path,
    sync::{Arc, Mutex, PoisonError},
};

use base64::{Engine, engine::general_purpose::STANDARD};
use bevy_ecs::prelude::*;
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use sightline_camera::{Photo, SIDE};
use sightline_files::{Library, Problem, Problems, Source, Spanned, Table, flag, has_ending};
use sightline_tick::Still;

use super::shapes;

pub(super) const BUILT_IN: &str = "shapes";
const MAX_PICTURES: usize = 216;
const MAX_LABEL_CHARS: usize = 40;

/// In the order of their labels.
#[derive(Debug)]
pub struct Stimuli {
    /// Each a white square with the picture in its middle.
    pub pictures: Vec<(String, Still)>,
    /// The places of those that the labels file marks as targets, or else of all, in an order drawn once for all.
    tested: Vec<usize>,
    is_marked: bool,
}

/// The picture that a trial is about.
#[derive(Component, Debug, Clone)]
pub(super) struct Stimulus {
    pub among: Arc<Stimuli>,
    pub index: usize,
}

impl Stimulus {
    pub fn label(&self) -> &str {
        &self.among.pictures[self.index].0
    }

    pub fn still(&self) -> &Still {
        &self.among.pictures[self.index].1
    }
}

/// As a recording holds them, among the study's files.
#[derive(Serialize, Deserialize)]
#[serde(tag = "format")]
enum Stored {
    #[serde(rename = "stimuli/1")]
    One { pictures: Vec<Entry> },
}

#[derive(Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    label: String,
    /// Base64.
    jpeg: String,
    test: Option<bool>,
}

impl Stimuli {
    /// What the file `from` names: `shapes`, a folder with `labels.csv` in it, or such a file.
    pub fn open(name: &Spanned<String>, from: &Source, library: &Library) -> Result<Arc<Self>, Problem> {
        /// A study has a hundred trials of the same megabytes.
        static LAST: Mutex<Option<(Option<Source>, Arc<Stimuli>)>> = Mutex::new(None);
        let fault =
            |message: String| from.problem(name.span(), message, "Name a folder of pictures with a labels file.");
        let file = match name.get_ref().trim_end_matches(['/', '\\']) {
            name if name.eq_ignore_ascii_case(BUILT_IN) => None,
            file if has_ending(file, &["csv", "tsv", "txt", "xlsx", "xls", "ods"]) => Some(file.to_owned()),
            folder => Some(format!("{folder}/labels.csv")),
        };
        let embed = |file| library.embed("labels", &Spanned::new(name.span(), file), from, gather);
        let source = file.map(embed).transpose()?;
        let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, known)) = last.as_ref().filter(|(known, _)| *known == source) {
            return Ok(known.clone());
        }
        let entries = match &source {
            Some(source) => serde_json::from_str(source.text())
                .map(|Stored::One { pictures }| pictures)
                .map_err(|it| it.to_string()),
            None => shapes::all().map(|(label, photo)| Entry::new(label, &photo, None)).collect(),
        };
        Ok(last.insert((source, Arc::new(Self::of(entries.map_err(fault)?)))).1.clone())
    }

    fn of(mut entries: Vec<Entry>) -> Self {
        // Sorting the labels file another way changes nothing.
        entries.sort_by(|a, b| a.label.to_lowercase().cmp(&b.label.to_lowercase()).then(a.cmp(b)));
        let mut tested = Vec::from_iter((0..entries.len()).filter(|&at| entries[at].test != Some(false)));
        tested.shuffle(&mut ChaCha8Rng::seed_from_u64(0));
        let is_marked = entries.iter().any(|entry| entry.test.is_some());
        let still = |entry: &Entry| Still::new(STANDARD.decode(&entry.jpeg).unwrap_or_default());
        Self { pictures: entries.iter().map(|entry| (entry.label.clone(), still(entry))).collect(), tested, is_marked }
    }

    /// The places of so many targets, the same for every mode and the quiz. Too few are repeated. Fails with their
    /// number if more are marked.
    pub fn targets(&self, count: usize) -> Result<Vec<usize>, usize> {
        let fit = !self.is_marked || self.tested.len() <= count;
        fit.then(|| self.tested.iter().copied().cycle().take(count).collect()).ok_or(self.tested.len())
    }

    /// Once each, in alphabetical order.
    pub fn labels(&self) -> Vec<&str> {
        let mut labels = Vec::from_iter(self.pictures.iter().map(|(label, _)| label.as_str()));
        labels.dedup();
        labels
    }
}

impl Entry {
    fn new(label: String, photo: &Photo, test: Option<bool>) -> Result<Self, String> {
        Ok(Self { label, jpeg: STANDARD.encode(&photo.still()?.picture().0), test })
    }
}

/// A labels file and all of its pictures, as one text.
fn gather(path: &Path) -> Result<String, (String, String)> {
    let stored = read(path).map_err(|problems| {
        (
            format!("the stimuli cannot be used:\n{problems}"),
            "See docs/reference/asking-studies.md for their form.".to_owned(),
        )
    })?;
    serde_json::to_string(&stored).map_err(|error| (error.to_string(), String::new()))
}

fn read(path: &Path) -> Result<Stored, Problems> {
    let (table, mut problems) = (Table::open(path, &["file", "label"])?, Problems::default());
    if let Some(over) = table.rows().get(MAX_PICTURES) {
        let message = format!("it lists {} pictures", table.rows().len());
        return Err(table.problem(over.line, message, format!("List at most {MAX_PICTURES}.")).into());
    }
    let mut pictures = Vec::<Entry>::new();
    for row in table.rows() {
        let cell = |name| Some(row.cells.get(table.column(name)?)?.trim());
        let label = Vec::from_iter(cell("label").unwrap_or_default().split_whitespace()).join(" ");
        // Two spellings of one label would make right answers wrong.
        let known =
            pictures.iter().map(|entry| &entry.label).find(|known| known.to_lowercase() == label.to_lowercase());
        let label = known.cloned().unwrap_or(label);
        let entry = || {
            if !(1..=MAX_LABEL_CHARS).contains(&label.chars().count()) {
                return Err(format!("the label is `{label:.80}`\n    Give one of 1 to {MAX_LABEL_CHARS} characters."));
            }
            let test = cell("test").map(|word| match word.to_lowercase().as_str() {
                "x" => Ok(true),
                "" => Ok(false),
                _ => flag(word).ok_or_else(|| format!("`test` is `{word}`\n    Write yes or no.")),
            });
            let photo = Photo::open(&path.with_file_name(cell("file").unwrap_or_default().replace('\\', "/")))?;
            Entry::new(label, &photo.squared(SIDE), test.transpose()?)
        };
        pictures.extend(problems.take(entry().map_err(|fault| {
            let (message, remedy) = fault.split_once('\n').unwrap_or((&fault, ""));
            table.problem(row.line, message, remedy.trim())
        })));
    }
    let of_file = |message, remedy| Problem::of_file(path.display().to_string(), message, remedy);
    if problems.is_empty() && BTreeSet::from_iter(pictures.iter().map(|entry| &entry.label)).len() < 2 {
        problems.push(of_file("it has fewer than two labels", "List a picture of each of at least two."));
    } else if problems.is_empty() && pictures.iter().all(|entry| entry.test == Some(false)) {
        problems.push(of_file("no picture is marked under `test`", "Mark the targets with yes, or remove the column."));
    }
    problems.or(Stored::One { pictures })
}
