//! Finds recordings and writes their tables.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

use serde_json::Value;
use sightline_recording::{Ending, Header, Reader, recordings_in};
use sightline_tick::seconds;

use crate::{
    codebook::{self, EVENTS, KEY, RESPONSES, TRIALS},
    sitting::Tables,
    table::Table,
    trials::Trials,
};

/// A data folder is two deep; this leaves room for a lab's own folders above it, and ends a loop of links.
const MAX_DEPTH: usize = 8;

/// Whose recordings are exported.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Include {
    /// Everyone's, told apart by the `simulated` column.
    All,
    /// Only simulated participants'.
    Simulated,
}

/// What an export found.
#[derive(Debug, Default)]
pub struct Export {
    /// Each recording that could not be read in full, and why. The tables hold all the rest.
    pub faults: Vec<String>,
    /// What else a reader of the tables should know.
    pub notes: Vec<String>,
    pub(crate) trials: Trials,
}

/// Why there are no new tables.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// There is nothing to export.
    #[error("{}: {cause}\n    Name the data folder, or a study's or participant's folder in it.", path.display())]
    Nothing {
        /// What was named.
        path: PathBuf,
        /// Why it gave nothing.
        cause: String,
    },
    /// The disk refused.
    #[error("{}: {cause}\n    Close it if a spreadsheet has it open, or name another folder.", path.display())]
    Write {
        /// What was being written.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

/// Writes `trials.csv`, `responses.csv`, `events.csv` and `codebook.csv` into `out`, from one recording or all those
/// under a folder. `progress` is told how many recordings are done, of how many.
pub fn export(
    data: &Path,
    out: &Path,
    include: Include,
    progress: &mut dyn FnMut(usize, usize),
) -> Result<Export, ExportError> {
    let (mut export, mut paths) = (Export::default(), Vec::new());
    let nothing = |cause: String| ExportError::Nothing { path: data.into(), cause };
    if data.is_file() {
        paths.push(data.into());
    } else {
        find(data, 0, &mut paths, &mut export.faults).map_err(|error| nothing(error.to_string()))?;
    }
    if paths.is_empty() {
        return Err(nothing("holds no recordings".into()));
    }
    fs::create_dir_all(out).map_err(|cause| ExportError::Write { path: out.into(), cause })?;
    let mut tables = Tables {
        trials: Trials::default(),
        responses: Table::create(out, "responses.csv", codebook::names(&RESPONSES))?,
        events: Table::create(out, "events.csv", codebook::names(&EVENTS))?,
        questions: BTreeMap::new(),
    };

    let (mut seen, mut first_row) = (Seen::new(), 0);
    for (done, path) in paths.iter().enumerate() {
        progress(done, paths.len());
        if done > 0 && paths[done - 1].parent() != path.parent() {
            first_row = tables.trials.rows.len();
        }
        let mut reader = match Reader::open(path) {
            Ok(reader) => reader.results_only(),
            Err(error) => {
                export.faults.push(format!("{}: {error}", path.display()));
                continue;
            }
        };
        let wanted = include == Include::All || reader.header().simulated;
        if !wanted || !is_new(reader.header(), path, &mut seen, &mut export.notes) {
            continue;
        }
        tables.add(&mut reader, first_row)?;
        let (ending, name, read_s) = (reader.ending(), path.display(), seconds(reader.ticks()));
        match ending {
            Ending::Complete => {}
            Ending::Cut => export.notes.push(format!("{name}: was not closed; all of its {read_s:.1} s are exported")),
            Ending::Damaged(cause) => export.faults.push(format!("{name}: is damaged after {read_s:.1} s ({cause})")),
        }
    }
    let has = |simulated: bool| tables.trials.rows.iter().any(|row| row.header.simulated == simulated);
    if has(true) && has(false) {
        export.notes.push("both real and simulated participants are here: keep them apart by `simulated`".into());
    }
    export.trials = finish(tables, out)?;
    Ok(export)
}

/// By study and participant: the sitting, start and path of each recording so far.
type Seen<'a> = BTreeMap<(String, String), Vec<(u32, u64, &'a Path)>>;

/// A backup beside the original must not count a participant twice, nor two people share an id unnoticed.
fn is_new<'a>(header: &Header, path: &'a Path, seen: &mut Seen<'a>, notes: &mut Vec<String>) -> bool {
    let earlier = seen.entry((header.study.clone(), header.participant.clone())).or_default();
    let mut same_sitting = earlier.iter().filter(|(sitting, ..)| *sitting == header.sitting);
    if let Some((.., first)) = same_sitting.clone().find(|(_, started, _)| *started == header.started_unix_ms) {
        notes.push(format!("{}: is a copy of {}, and is left out", path.display(), first.display()));
        return false;
    }
    if let Some((.., first)) = same_sitting.next() {
        let (id, both) = (&header.participant, format!("{} and {}", first.display(), path.display()));
        notes.push(format!("{both} are different runs with the same id `{id}`; both are exported"));
    }
    earlier.push((header.sitting, header.started_unix_ms, path));
    true
}

fn find(folder: &Path, depth: usize, paths: &mut Vec<PathBuf>, faults: &mut Vec<String>) -> io::Result<()> {
    if depth > MAX_DEPTH {
        return Err(io::Error::other(format!("is more than {MAX_DEPTH} folders deep")));
    }
    paths.extend(recordings_in(folder)?);
    let mut inner = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    inner.sort();
    for path in inner.iter().filter(|path| path.is_dir()) {
        if let Err(error) = find(path, depth + 1, paths, faults) {
            faults.push(format!("{}: {error}", path.display()));
        }
    }
    Ok(())
}

fn finish(Tables { trials, responses, events, questions }: Tables, out: &Path) -> Result<Trials, ExportError> {
    let extras = trials.extras.iter().map(|extra| extra.column.as_str());
    let mut table = Table::create(out, "trials.csv", codebook::names(&TRIALS).map(|name| name as &str).chain(extras))?;
    trials.rows.iter().try_for_each(|row| table.row(row.cells(&trials.extras)))?;

    let mut codebook = Table::create(out, "codebook.csv", ["table", "column", "unit", "meaning"])?;
    let mut describe = |cells: [&str; 4]| codebook.row(cells.map(Value::from));
    for (name, own) in [("trials.csv", &TRIALS[..]), ("events.csv", &EVENTS), ("responses.csv", &RESPONSES)] {
        KEY.iter().chain(own).try_for_each(|&(column, unit, meaning)| describe([name, column, unit, meaning]))?;
        for extra in trials.extras.iter().filter(|_| name == "trials.csv") {
            describe([name, &extra.column, &extra.unit, &extra.meaning])?;
        }
    }
    for ((questionnaire, question), meaning) in &questions {
        describe(["responses.csv", &format!("value of {questionnaire}/{question}"), "", meaning])?;
    }
    [table, responses, events, codebook].into_iter().try_for_each(Table::finish)?;
    Ok(trials)
}
