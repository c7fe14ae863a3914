//! Tables from recordings, one participant at a time.

mod bids;
mod codebook;
mod looks;
mod objects;
mod parquet;
mod rows;
mod summary;
mod table;
mod tidy;
mod validations;

use std::{collections::BTreeSet, fs, path::Path};

pub use summary::Condition;

use crate::{
    AnalysisError, Progress, Remarks,
    folder::{self, Found, Recordings},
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
}

/// What an export found.
#[derive(Debug)]
pub struct Export {
    /// What came up on the way.
    pub remarks: Remarks,
    participants: Vec<Participant>,
}

/// Writes tables into `out`, from one recording or all those under a folder. Those who withdrew are left out.
pub fn export(data: &Path, out: &Path, options: &ExportOptions, progress: Progress) -> Result<Export, AnalysisError> {
    let Found { participants, remarks, .. } = folder::find(data, |header| header.simulated || !options.only_simulated)?;
    fs::create_dir_all(out).map_err(AnalysisError::write(out))?;
    let mut export = Export { remarks, participants: Vec::new() };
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
            let participant = Participant::read(recordings.clone(), &mut self.remarks);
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
        tidy.finish(streams, &self.participants)?;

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
        notes.extend(stale.map(|path| format!("{}: is from an earlier export", path.display())));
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
                names.push(bids::unused(&name, &names));
                root.extend(names.last());
            }
            let mut dataset = bids::Dataset::new(root, &study, samples);
            self.read(members, done, |participant, _| dataset.add(participant))?;
            dataset.finish(&self.participants[first..], &mut self.remarks)?;
        }
        if !names.is_empty() {
            self.remarks.notes.push(format!("these folders are each a dataset of their own: {}", names.join(", ")));
        }
        Ok(())
    }
}
