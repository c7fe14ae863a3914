//! Runs a recording's inputs again, and compares what comes of them with what was recorded.

use std::{collections::BTreeSet, io, path::Path, sync::Arc};

use sightline_files::{Library, Source};
use sightline_recording::{Album, Ending, Hashes, Header, ReadError, Reader, Record, SourceFile};
use sightline_tick::{Task, TrialPlugin};

use crate::{Participant, Protocol, Session, SessionError, course::Course, opening::Opening};

/// What running a recording again showed.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verification {
    /// How many ticks were run.
    pub ticks: u64,
    /// How the file ends. Only what comes before a cut or damage is compared.
    pub ending: Ending,
    /// The first tick that came out differently, with the parts that did.
    pub difference: Option<(u64, Vec<String>)>,
}

/// Why a recording cannot be run again. Each message follows the file's name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum VerifyError {
    /// The file itself.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The study in it does not load, or does not start.
    #[error("its study cannot be run again: {0}")]
    Study(String),
    /// The name of a plugin that its trials had, and that this program does not add.
    #[error(
        "was recorded with the plugin {0}\n    Verify it with a Sightline that has this plugin. You can replay and \
         export it without the plugin."
    )]
    Plugin(String),
    /// There is nowhere to keep the second run.
    #[error("cannot be verified: {0}\n    Make room in the system's temporary folder.")]
    Scratch(#[from] io::Error),
}

/// Verifies one recording, with no study folder and no earlier sitting. It runs through the same session and recorder
/// as the first time, into a temporary file. Only the build that recorded it is bound to agree.
pub fn verify(path: &Path, tasks: &[Arc<dyn Task>]) -> Result<Verification, VerifyError> {
    verify_with_plugins(path, tasks, &[])
}

/// As [`verify`], with those of `plugins` that the recording names.
pub fn verify_with_plugins(
    path: &Path,
    tasks: &[Arc<dyn Task>],
    plugins: &[Arc<dyn TrialPlugin>],
) -> Result<Verification, VerifyError> {
    let folder = tempfile::tempdir()?;
    verify_into(path, tasks, plugins, &folder.path().join("again.mcap"), |_| {})
}

/// As [`verify`], but keeps the second run in the file `again`, and lets its header be changed.
#[doc(hidden)]
pub fn verify_into(
    path: &Path,
    tasks: &[Arc<dyn Task>],
    plugins: &[Arc<dyn TrialPlugin>],
    again: &Path,
    change: impl FnOnce(&mut Header),
) -> Result<Verification, VerifyError> {
    let mut reader = Reader::open(path)?;
    let mut header = reader.header().clone();
    change(&mut header);
    let named = |name: &String| {
        let found = plugins.iter().find(|it| it.name() == name && it.task().eq_ignore_ascii_case(&header.task));
        found.cloned().ok_or_else(|| VerifyError::Plugin(name.clone()))
    };
    let plugins = header.plugins.iter().map(named).collect::<Result<Vec<_>, _>>()?;
    let mut records = reader.by_ref().map(|(_, record)| record).peekable();
    let mut files = Vec::new();
    while let Some(Record::Source(file)) = records.next_if(|record| matches!(record, Record::Source(_))) {
        files.push(file);
    }
    if matches!(records.peek(), Some(Record::Lost(_))) {
        return Ok(Verification { ticks: 0, ending: reader.ending(), difference: None });
    }
    let mut session = start(&header, &files, tasks, &plugins, again)?;
    let (mut closed, mut gap, mut album) = (false, None, Album::default());
    for record in records {
        match record {
            Record::Inputs(inputs) => {
                for (tick, mut frame) in inputs.frames() {
                    album.fill_frame(&mut frame);
                    gap = gap.or((tick != session.flow.tick).then_some(session.flow.tick));
                    session.tick(frame);
                }
            }
            Record::Picture(picture) => album.add(&picture),
            Record::End(_) => closed = true,
            Record::Lost(_) => break,
            _ => {}
        }
        if let Some(failure) = &session.write_failure {
            return Err(io::Error::other(failure.clone()).into());
        }
    }
    let ticks = session.flow.tick;
    session.close()?;

    let pair = Pair { paths: [path, again], cut_at: (!closed).then_some(ticks) };
    let gap = gap.map(|tick| (tick, vec!["input".to_owned()]));
    let found = [gap, pair.first_difference(hashes, compare_hashes)?, pair.first_difference(result, compare_results)?];
    let difference = found.into_iter().flatten().min_by_key(|(tick, _)| *tick);
    Ok(Verification { ticks, ending: reader.ending(), difference })
}

fn start(
    header: &Header,
    files: &[SourceFile],
    tasks: &[Arc<dyn Task>],
    plugins: &[Arc<dyn TrialPlugin>],
    path: &Path,
) -> Result<Session, VerifyError> {
    let fault = |cause: &str| VerifyError::Study(cause.into());
    let study = files.first().ok_or_else(|| fault("the recording ends before its copy of the study"))?;
    let library = Library::recorded(SourceFile::links(files));
    let protocol = Protocol::load_with_plugins(&Source::new(&study.name, &study.text), library, tasks, plugins)
        .map_err(|problems| fault(&problems.to_string()))?;
    let course = Course::recorded(Arc::new(protocol), header).ok_or_else(|| fault("it has no such group or order"))?;
    let id = header.participant.parse().map_err(|_| fault("the participant's id is not valid"))?;
    let participant = Participant { id, simulated: header.simulated, seed: header.seed };
    let opening = Opening::new(header.clone(), Vec::new(), None);
    Session::new(participant, course, opening, false, path.into(), false).map_err(|error| match error {
        SessionError::Io { cause, .. } => cause.into(),
        SessionError::Trial(cause) => VerifyError::Study(cause),
        other => VerifyError::Study(other.to_string()),
    })
}

type Difference = (u64, Vec<String>);

/// The recording and its second run.
struct Pair<'a> {
    paths: [&'a Path; 2],
    /// The tick at which the inputs of a recording that was not closed run out.
    cut_at: Option<u64>,
}

impl Pair<'_> {
    /// Among the records that `pick` takes. One side of a comparison is missing where that run has no more.
    fn first_difference<T: PartialEq>(
        &self,
        pick: fn(Record) -> Option<T>,
        compare: fn([Option<(u64, T)>; 2]) -> Option<Difference>,
    ) -> Result<Option<Difference>, ReadError> {
        let open = |path| {
            let sound = Reader::open(path)?.take_while(|(_, record)| !matches!(record, Record::Lost(_)));
            let picked = sound.filter_map(|(tick, record)| Some((tick, pick(record)?)));
            Ok::<_, ReadError>(picked.take_while(|(tick, _)| self.cut_at.is_none_or(|cut| *tick < cut)))
        };
        let (mut first, mut second) = (open(self.paths[0])?, open(self.paths[1])?);
        loop {
            match [first.next(), second.next()] {
                [None, other] if other.is_none() || self.cut_at.is_some() => return Ok(None),
                [recorded, again] if recorded == again => {}
                both => {
                    if let Some(difference) = compare(both) {
                        return Ok(Some(difference));
                    }
                }
            }
        }
    }
}

fn hashes(record: Record) -> Option<Hashes> {
    if let Record::Hashes(hashes) = record { Some(hashes) } else { None }
}

fn compare_hashes(both: [Option<(u64, Hashes)>; 2]) -> Option<Difference> {
    let [recorded, again] = both.each_ref().map(|side| {
        let parts = side.iter().flat_map(|(last, hashes)| hashes.parts.iter().map(move |part| (*last, part)));
        let digests = parts.flat_map(|(last, (part, hex))| {
            hex.as_bytes().rchunks(4).zip((0..=last).rev()).map(move |(digest, tick)| (tick, part, digest))
        });
        digests.collect::<BTreeSet<_>>()
    });
    let differing = || recorded.symmetric_difference(&again);
    let (first, ..) = *differing().next()?;
    let parts: BTreeSet<&String> = differing().take_while(|it| it.0 == first).map(|it| it.1).collect();
    Some((first, parts.into_iter().cloned().collect()))
}

/// What tables and the viewer read. An edit to these leaves every hash as it was.
fn result(record: Record) -> Option<Record> {
    Some(record)
        .filter(|it| !matches!(it, Record::Source(_) | Record::Inputs(_) | Record::Voice(_) | Record::Hashes(_)))
        .filter(|it| !matches!(it, Record::Stream(_) | Record::Samples(_) | Record::Aloud(_)))
}

fn compare_results(mut both: [Option<(u64, Record)>; 2]) -> Option<Difference> {
    // Older recordings have scores without their items.
    if let [Some((_, Record::Responses(recorded))), Some((_, Record::Responses(again)))] = &mut both
        && recorded.scores.iter().all(|score| score.items.is_empty())
    {
        again.scores.iter_mut().for_each(|score| score.items.clear());
    }
    if both[0] == both[1] {
        return None;
    }
    let (tick, record) = both.into_iter().flatten().min_by_key(|(tick, _)| *tick)?;
    Some((tick, vec![record.topic().into()]))
}
