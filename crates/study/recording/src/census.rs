//! Who is who. A participant is their recordings, wherever those lie and whatever their folders are called.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use sha2::{Digest, Sha256};

use crate::{Ending, Header, ReadError, Reader, chain, recordings_in};

/// A data folder is two deep; this leaves room for a lab's own folders above it, and ends a loop of links.
const MAX_DEPTH: usize = 8;

/// Everyone who has a recording among some files.
#[derive(Debug, Default)]
pub struct Census {
    /// By study, people before simulated participants, then by id, and then in the order in which they began.
    pub people: Vec<Person>,
    /// The files that have no header that can be read.
    pub unreadable: Vec<(PathBuf, ReadError)>,
}

/// One enrolment in one study.
#[derive(Debug, Clone)]
pub struct Person {
    /// The recorded id, with `~2`, `~3` and so on after it if someone who began earlier has the same.
    pub id: String,
    /// Their recordings in the order made, without copies. At least one.
    pub sittings: Vec<RecordingFile>,
}

/// One recording, of which there may be several copies.
#[derive(Debug, Clone)]
pub struct RecordingFile {
    /// The copy with the most sound data.
    pub path: PathBuf,
    /// Its header.
    pub header: Arc<Header>,
    /// The other copies.
    pub copies: Vec<PathBuf>,
}

/// An identity that no other participant has, on this computer or any other.
pub fn new_enrolment() -> io::Result<String> {
    let mut bytes = [0; 12];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(hex(&bytes))
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The recordings in a folder and in those within it. An inner folder that cannot be read is added to `faults`.
pub fn files_under(folder: &Path, faults: &mut Vec<String>) -> io::Result<Vec<PathBuf>> {
    fn list(folder: &Path, depth: usize, paths: &mut Vec<PathBuf>, faults: &mut Vec<String>) -> io::Result<()> {
        if depth > MAX_DEPTH {
            return Err(io::Error::other(format!("is more than {MAX_DEPTH} folders deep")));
        }
        paths.extend(recordings_in(folder)?);
        let mut inner = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        inner.sort();
        for path in inner.iter().filter(|path| path.is_dir()) {
            if let Err(error) = list(path, depth + 1, paths, faults) {
                faults.push(format!("{}: {error}", path.display()));
            }
        }
        Ok(())
    }
    let mut paths = Vec::new();
    list(folder, 0, &mut paths, faults).map(|()| paths)
}

impl Census {
    /// Reads the header of each file, and more of it only to choose between copies or to chain version 1 recordings.
    pub fn take(paths: impl IntoIterator<Item = PathBuf>, is_wanted: impl Fn(&Header) -> bool) -> Self {
        let (mut census, mut by_id) = (Self::default(), BTreeMap::<_, BTreeMap<_, RecordingFile>>::new());
        for path in paths {
            let header = match Reader::open(&path) {
                Ok(reader) if is_wanted(reader.header()) => Arc::new(reader.header().clone()),
                Ok(_) => continue,
                Err(error) => {
                    census.unreadable.push((path, error));
                    continue;
                }
            };
            by_id
                .entry((header.study.clone(), header.simulated, header.participant.clone()))
                .or_default()
                .entry((header.sitting, header.started_unix_ms, header.enrolment.clone()))
                .and_modify(|first| first.copies.push(path.clone()))
                .or_insert(RecordingFile { path, header, copies: Vec::new() });
        }
        let mut taken = BTreeMap::<_, usize>::new();
        for ((study, _, id), files) in by_id {
            for sittings in chain::people(files.into_values().map(RecordingFile::best_first).collect()) {
                let count = *taken.entry((study.clone(), id.clone())).and_modify(|count| *count += 1).or_insert(1);
                census
                    .people
                    .push(Person { id: if count > 1 { format!("{id}~{count}") } else { id.clone() }, sittings });
            }
        }
        census
    }
}

impl RecordingFile {
    /// Every copy.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.path].into_iter().chain(&self.copies)
    }

    /// Its enrolment or, in version 1, what stands for one: a digest of what no other recording has.
    pub fn identity(&self) -> String {
        let Header { enrolment, study, participant, simulated, started_unix_ms, .. } = &*self.header;
        match enrolment.is_empty() {
            true => hex(&Sha256::digest(format!("{study}/{participant}/{simulated}/{started_unix_ms}"))[..12]),
            false => enrolment.clone(),
        }
    }

    /// Among equals, the original is taken to be the one in a folder that is named after the participant.
    fn best_first(mut self) -> Self {
        if self.copies.is_empty() {
            return self;
        }
        let mut paths = Vec::from_iter(self.paths().cloned());
        paths.sort_by_cached_key(|path| {
            let sound = Reader::open(path).ok().map(Reader::results_only).map(|mut reader| {
                let ending = reader.ending();
                (reader.messages(), ending == Ending::Complete, ending == Ending::Cut)
            });
            let is_home = path.parent().and_then(Path::file_name).is_some_and(|name| *name == *self.header.participant);
            (std::cmp::Reverse((sound, is_home)), path.components().count())
        });
        (self.path, self.copies) = (paths.remove(0), paths);
        self
    }
}

impl Person {
    /// Of the latest sitting.
    pub fn header(&self) -> &Header {
        &self.sittings[self.sittings.len() - 1].header
    }

    /// The identity that their next recording gets.
    pub fn enrolment(&self) -> String {
        let recorded = self.sittings.iter().find(|sitting| !sitting.header.enrolment.is_empty());
        recorded.unwrap_or(&self.sittings[0]).identity()
    }

    /// All that they are known by. Each version 1 recording has its own, so that any of them can be recognised alone.
    pub fn identities(&self) -> BTreeSet<String> {
        self.sittings.iter().map(RecordingFile::identity).collect()
    }

    /// Every copy of every recording.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.sittings.iter().flat_map(RecordingFile::paths)
    }

    /// Every folder that holds one of those.
    pub fn folders(&self) -> BTreeSet<&Path> {
        self.paths().filter_map(|path| path.parent()).collect()
    }

    /// The numbers of the recordings that were made and are not here, if there were at least `made` in all.
    pub fn missing(&self, made: u32) -> Vec<u32> {
        let has = |number: u32| self.sittings.iter().any(|sitting| sitting.header.sitting == number);
        // Version 1 gave a number to a file that was left empty.
        let held_nothing = |number: u32| {
            let next = self.sittings.iter().map(|sitting| &sitting.header).find(|header| header.sitting > number);
            next.is_some_and(|header| header.enrolment.is_empty() && header.done == Default::default())
        };
        let last = self.sittings.iter().map(|sitting| sitting.header.sitting).fold(made, u32::max);
        (1..=last.min(999)).filter(|&number| !has(number) && !held_nothing(number)).collect()
    }
}
