//! Tables from recordings, one participant at a time.

mod anonymous;
mod bids;
mod codebook;
mod events;
mod labels;
mod looks;
mod objects;
mod parquet;
mod rows;
mod script;
mod steps;
mod summary;
mod table;
mod tidy;
mod validations;

use std::{collections::BTreeSet, fs, path::Path};

pub(crate) use looks::{Dwell, Looks};
pub use summary::Condition;

use crate::{
    AnalysisError, Progress, Remarks,
    folder::{self, Found, Recordings},
    outputs,
    participant::Participant,
};

/// What the tables are written as.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A UTF-8 file for each table.
    #[default]
    Csv,
    /// The same tables with typed columns; the codebook stays CSV.
    Parquet,
    /// A BIDS dataset with eye tracking.
    Bids,
}

/// What is exported, and how.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ExportOptions {
    /// The tables' format.
    pub format: Format,
    /// Leaves people out. Otherwise the `simulated` column tells them apart.
    pub only_simulated: bool,
    /// Leaves out gaze, poses, fixations, saccades and dwell, which are nearly all of an export's size and time.
    pub without_samples: bool,
    /// Gives new ids, and leaves out the names of files, speech and free text.
    pub anonymise: bool,
    /// Keeps speech, notes and models' replies in a BIDS dataset, which is otherwise fit for sharing.
    pub keep_words: bool,
}

/// What an export found.
#[derive(Debug)]
pub struct Export {
    /// What came up on the way.
    pub remarks: Remarks,
    participants: Vec<Participant>,
    options: ExportOptions,
}

/// Writes tables into `out`, from one recording or all those under a folder. Those who withdrew are left out.
pub fn export(data: &Path, out: &Path, options: &ExportOptions, progress: Progress) -> Result<Export, AnalysisError> {
    let Found { mut participants, remarks, .. } =
        folder::find(data, |header| header.simulated || !options.only_simulated)?;
    fs::create_dir_all(out).map_err(AnalysisError::write(out))?;
    if options.anonymise {
        participants.sort_by_cached_key(|it| (it.header().study.clone(), it.header().simulated, anonymous::id(it)));
    }
    let mut export = Export { remarks, participants: Vec::new(), options: options.clone() };
    progress(0, participants.len());
    let mut done = |done| progress(done, participants.len());
    match options.format {
        Format::Csv => export.tidy(&participants, out, "csv", !options.without_samples, &mut done),
        Format::Parquet => export.tidy(&participants, out, "parquet", !options.without_samples, &mut done),
        Format::Bids => export.bids(&participants, out, !options.without_samples, &mut done),
    }?;
    Ok(export)
}

impl Export {
    /// Reads participants, and keeps all but their events once `write` has had them.
    fn read(
        &mut self,
        all: &[Recordings],
        done: &mut dyn FnMut(usize),
        mut write: impl FnMut(&Participant, &mut Remarks) -> Result<(), AnalysisError>,
    ) -> Result<(), AnalysisError> {
        for recordings in all {
            let mut participant = Participant::read(recordings.clone(), &mut self.remarks);
            if self.options.anonymise {
                anonymous::anonymise(&mut participant);
            } else if self.options.format == Format::Bids && !self.options.keep_words {
                anonymous::drop_words(&mut participant, true);
            }
            write(&participant, &mut self.remarks)?;
            self.participants.push(Participant { events: Vec::new(), ..participant });
            done(self.participants.len());
        }
        Ok(())
    }

    fn tidy(
        &mut self,
        all: &[Recordings],
        out: &Path,
        ending: &'static str,
        samples: bool,
        done: &mut dyn FnMut(usize),
    ) -> Result<(), AnalysisError> {
        let mut tidy = tidy::Tidy::new(out, ending);
        let mut streams = tidy.streams(samples)?;
        self.read(all, done, |participant, remarks| streams.add(participant, remarks))?;
        let written = tidy.finish(streams, &self.participants)?;
        outputs::note(&[(written, all.iter().map(|it| &it.trace).collect())], &mut self.remarks);
        if ending == "csv" {
            script::write(out, &self.participants)?;
        }

        let headers = || all.iter().flat_map(|it| &it.sittings).map(|sitting| &sitting.header);
        let notes = &mut self.remarks.notes;
        if headers().any(|header| header.simulated) && headers().any(|header| !header.simulated) {
            notes.push("both real and simulated participants are here: keep them apart by `simulated`".into());
        }
        if BTreeSet::from_iter(headers().filter(|it| !it.simulated).map(|header| &header.device)).len() > 1 {
            notes.push("trials of several devices are here: keep them apart by `device`".into());
        }
        let unwritten = tidy::OF_SAMPLES.map(|name| out.join(format!("{name}.{ending}")));
        let stale = unwritten.iter().filter(|path| !samples && path.exists());
        let told = if self.options.anonymise { &mut self.remarks.faults } else { notes };
        told.extend(stale.map(|path| format!("{}: is from an earlier export", path.display())));
        Ok(())
    }

    /// A dataset holds one study, and never both people and simulated participants.
    fn bids(
        &mut self,
        all: &[Recordings],
        out: &Path,
        samples: bool,
        done: &mut dyn FnMut(usize),
    ) -> Result<(), AnalysisError> {
        let kind = |recordings: &Recordings| (recordings.header().study.clone(), recordings.header().simulated);
        let mut names = Vec::new();
        for members in all.chunk_by(|a, b| kind(a) == kind(b)) {
            let ((study, simulated), first) = (kind(&members[0]), self.participants.len());
            let mut root = out.to_owned();
            if members.len() < all.len() {
                let name = bids::label(&study, "study") + if simulated { "-simulated" } else { "" };
                names.push(bids::unused(&name, |name| {
                    names.iter().any(|other: &String| other.eq_ignore_ascii_case(name))
                }));
                root.extend(names.last());
            }
            let subjects = match self.options.anonymise {
                true => members.iter().map(|it| format!("sub-{}", anonymous::id(it))).collect(),
                false => labels::subjects(members, &root, &mut self.remarks),
            };
            let mut dataset = bids::Dataset::new(root, &study, samples, subjects);
            let mut next = 0..;
            self.read(members, done, |participant, _| dataset.add(next.next().unwrap_or(0), participant))?;
            dataset.finish(&self.participants[first..], &mut self.remarks)?;
        }
        if !names.is_empty() {
            self.remarks.notes.push(format!("these folders are each a dataset of their own: {}", names.join(", ")));
        }
        Ok(())
    }
}
