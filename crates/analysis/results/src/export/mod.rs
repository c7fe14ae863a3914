//! Tables from recordings, one participant at a time.

mod anonymous;
mod bids;
mod codebook;
mod crew;
mod events;
mod labels;
mod looks;
mod objects;
mod parquet;
mod physio;
mod rows;
mod sampled;
mod script;
mod steps;
mod streams;
mod summary;
mod table;
mod tidy;
mod validations;
mod xdf;

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

pub(crate) use looks::{AREAS_SHOWN, Dwell, Looks};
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
    /// A file for each sitting, as LabRecorder writes them: markers, gaze, poses and the recorded streams.
    Xdf,
}

/// What is exported, and how.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ExportOptions {
    /// The tables' format.
    pub format: Format,
    /// Leaves people out. Otherwise the `simulated` column tells them apart.
    pub only_simulated: bool,
    /// Leaves out gaze, poses, streams, fixations, saccades and dwell, which are nearly all of an export's size and time.
    pub without_samples: bool,
    /// Gives new ids, and leaves out the names of files, speech and free text.
    pub anonymise: bool,
    /// Keeps speech, notes and models' replies in a BIDS dataset, which is otherwise fit for sharing.
    pub keep_words: bool,
    /// Further folders to read, such as those of other computers.
    pub more_data: Vec<PathBuf>,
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
        folder::find(data, &options.more_data, |header| header.simulated || !options.only_simulated)?;
    fs::create_dir_all(out).map_err(AnalysisError::write(out))?;
    if options.anonymise {
        participants.sort_by_cached_key(|it| (it.header().study.clone(), it.header().simulated, anonymous::id(it)));
    }
    let mut export = Export { remarks, participants: Vec::new(), options: options.clone() };
    progress(0, participants.len());
    let mut done = |done| progress(done, participants.len());
    match options.format {
        Format::Csv => export.tidy(&participants, out, "csv", &mut done),
        Format::Parquet => export.tidy(&participants, out, "parquet", &mut done),
        Format::Bids => export.bids(&participants, out, !options.without_samples, &mut done),
        Format::Xdf => export.xdf(&participants, out, &mut done),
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
        done: &mut dyn FnMut(usize),
    ) -> Result<(), AnalysisError> {
        let headers = || all.iter().flat_map(|it| &it.sittings).map(|sitting| &sitting.header);
        let mut tidy = tidy::Tidy::new(out, ending);
        let (mut streams, mut sampled) = tidy.streams(&self.options, headers().any(|header| header.think_aloud))?;
        let mut read = |add_samples: &mut dyn FnMut(&Participant) -> Result<(), AnalysisError>| {
            self.read(all, done, |participant, _| streams.add(participant).and_then(|()| add_samples(participant)))
        };
        let notes = match &mut sampled {
            Some(sampled) => sampled.fill(read)?,
            None => read(&mut |_| Ok(())).map(|()| Vec::new())?,
        };
        self.remarks.notes.extend(notes);
        let written = tidy.finish(streams, sampled, &self.participants)?;
        outputs::note(&[(written.clone(), all.iter().map(|it| &it.trace).collect())], &mut self.remarks);
        if ending == "csv" {
            script::write(out, &self.participants)?;
        }

        let notes = &mut self.remarks.notes;
        if headers().any(|header| header.simulated) && headers().any(|header| !header.simulated) {
            notes.push(
                "both real and simulated participants are here: keep them apart by the column `simulated`".into(),
            );
        }
        if BTreeSet::from_iter(headers().filter(|it| !it.simulated).map(|header| &header.device)).len() > 1 {
            notes.push("trials of several devices are here: keep them apart by the column `device`".into());
        }
        let is_table = |name: &str| {
            name == streams::TRANSCRIPT || name.starts_with(streams::PREFIX) || tidy::OF_SAMPLES.contains(&name)
        };
        self.tell_stale(out, ending, &written, is_table);
        Ok(())
    }

    /// Names the files of an earlier export that this one has not replaced. Beside an anonymous one, they are a fault.
    fn tell_stale(&mut self, out: &Path, ending: &str, written: &[PathBuf], is_ours: impl Fn(&str) -> bool) {
        let files = BTreeSet::from_iter(fs::read_dir(out).into_iter().flatten().flatten().map(|file| file.path()));
        let stale = files.iter().filter(|path| {
            let is_named = path.file_stem().is_some_and(|name| is_ours(&name.to_string_lossy()));
            is_named && path.extension().is_some_and(|own| own == ending) && !written.contains(path)
        });
        let told = if self.options.anonymise { &mut self.remarks.faults } else { &mut self.remarks.notes };
        told.extend(stale.map(|path| format!("{}: is from an earlier export, and was not replaced", path.display())));
    }

    fn xdf(&mut self, all: &[Recordings], out: &Path, done: &mut dyn FnMut(usize)) -> Result<(), AnalysisError> {
        let (options, mut written) = (self.options.clone(), Vec::<PathBuf>::new());
        self.read(all, done, |participant, remarks| {
            let first = written.len();
            for sitting in &participant.recordings.sittings {
                let path = xdf::path(out, participant, sitting, &written);
                xdf::write(&path, participant, sitting, &options).map_err(AnalysisError::write(&path))?;
                written.push(path);
            }
            outputs::note(&[(written[first..].into(), vec![&participant.recordings.trace])], remarks);
            Ok(())
        })?;
        self.tell_stale(out, "xdf", &written, |_| true);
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
            let mut dataset = bids::Dataset::new(root, &study, samples, self.options.keep_words, subjects);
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
