//! The reading end: streams a recording, whole, cut short or damaged.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::Deserialize;
use sightline_tick::TICK_HZ;

use crate::{
    FORMAT_VERSION, Header, Record, Samples, SourceFile, StreamInfo,
    stream::{Message, Stream},
};

/// Most of a recording's bytes, and none of its results.
const BULK: [&str; 9] =
    ["/input", "/stage", "/voice", "/picture", "/hash", "/source", "/mark", "/stream/samples", "/aloud"];

/// Why a file cannot be read at all.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The disk refused.
    #[error("cannot be read: {0}")]
    Io(io::Error),
    /// The path is that of a folder.
    #[error("is a folder: name one recording, such as 001.mcap in a participant's folder")]
    Folder,
    /// It is some other kind of file, or its start is damaged.
    #[error("is not a Sightline recording, or its start is damaged ({0})")]
    Foreign(String),
    /// It was cut before its header.
    #[error("ends before its header, and so holds nothing")]
    Empty,
    /// A newer Sightline wrote it.
    #[error("has format version {0}, and this Sightline reads up to version {FORMAT_VERSION}: use a newer one")]
    Newer(u64),
}

/// How a recording ends.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ending {
    /// It was closed, and its checksums hold.
    Complete,
    /// It stops early, as after a crash or while it is being written. All before the cut is sound.
    Cut,
    /// Bytes in it were changed, as this tells of the first place. Every chunk whose checksum holds was read, and a
    /// [`Record::Lost`] stands wherever messages are missing.
    Damaged(String),
}

/// An iterator over a recording's records after the header, each with its tick.
pub struct Reader {
    header: Header,
    pub(crate) stream: Stream,
    wanted: Wanted,
}

enum Wanted {
    All,
    Results,
    InputsFrom(u64),
    Topics(&'static [&'static str]),
}

/// The `.mcap` files directly in a folder, by name.
pub fn recordings_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    // macOS leaves a `._` file beside each one that it copies to a memory stick.
    let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    paths.retain(|path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("mcap")) && !is_hidden(path));
    paths.sort();
    Ok(paths)
}

impl Reader {
    /// Opens a recording and reads its header.
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        #[derive(Deserialize)]
        struct Version {
            format_version: u64,
        }
        let mut stream =
            Stream::open(path).map_err(|cause| if path.is_dir() { ReadError::Folder } else { ReadError::Io(cause) })?;
        let json = match stream.next(|message| Ok(Some((message.topic == "/header", message.json.to_vec())))) {
            Ok((true, json)) => json,
            Ok(_) | Err(Ending::Complete) => {
                return Err(ReadError::Foreign(stream.damage().unwrap_or("it has no header").into()));
            }
            Err(Ending::Cut) => return Err(ReadError::Empty),
            Err(Ending::Damaged(cause)) => return Err(ReadError::Foreign(cause)),
        };
        let foreign = |error: serde_json::Error| ReadError::Foreign(error.to_string());
        let Version { format_version } = serde_json::from_slice(&json).map_err(foreign)?;
        if format_version > FORMAT_VERSION.into() {
            return Err(ReadError::Newer(format_version));
        }
        Ok(Self { header: serde_json::from_slice(&json).map_err(foreign)?, stream, wanted: Wanted::All })
    }

    /// Passes over inputs, the stage, sources, hashes, pictures and the sound of speech without parsing them.
    pub fn results_only(mut self) -> Self {
        self.wanted = Wanted::Results;
        self
    }

    /// Parses only inputs, and of those only the messages that can hold `tick` or a later one.
    pub fn inputs_from(mut self, tick: u64) -> Self {
        self.wanted = Wanted::InputsFrom(tick);
        self
    }

    /// The samples of the recorded streams, a few at a time, each with their stream as it then was.
    pub fn samples(mut self) -> impl Iterator<Item = (Arc<StreamInfo>, Samples)> {
        self.wanted = Wanted::Topics(&["/stream", "/stream/samples"]);
        let mut streams = BTreeMap::new();
        self.filter_map(move |(_, record)| match record {
            Record::Stream(info) => streams.insert(info.stream.clone(), Arc::new(info)).and(None),
            Record::Samples(stored) => {
                let info = streams.get(&stored.stream)?;
                Some((info.clone(), stored.unpack(info)?))
            }
            _ => None,
        })
    }

    /// The Opus packets of the participant's voice, each with its time.
    pub fn voice(mut self) -> impl Iterator<Item = (u64, Vec<u8>)> {
        self.wanted = Wanted::Topics(&["/aloud"]);
        self.flat_map(|(_, record)| if let Record::Aloud(it) = record { it.packets().collect() } else { Vec::new() })
    }

    /// The header.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The length in ticks of what has been read.
    pub fn ticks(&self) -> u64 {
        self.stream.ticks()
    }

    /// How many sound messages have been read.
    pub fn messages(&self) -> u64 {
        self.stream.messages()
    }

    /// The study and the files that it names. Ask before reading anything else.
    pub fn sources(mut self) -> Vec<SourceFile> {
        self.wanted = Wanted::All;
        let opening = self.map(|(_, record)| record).filter(|record| !matches!(record, Record::Lost(_)));
        opening.map_while(|record| if let Record::Source(file) = record { Some(file) } else { None }).collect()
    }

    /// Reads whatever is left, and tells how the file ends.
    pub fn ending(&mut self) -> Ending {
        self.for_each(drop);
        self.stream.ending().unwrap_or(Ending::Cut)
    }
}

impl Iterator for Reader {
    type Item = (u64, Record);

    fn next(&mut self) -> Option<Self::Item> {
        let is_wanted = |message: &Message| match self.wanted {
            Wanted::All => true,
            Wanted::Results => !BULK.contains(&message.topic),
            Wanted::Topics(topics) => topics.contains(&message.topic),
            Wanted::InputsFrom(tick) => message.topic == "/input" && message.tick + TICK_HZ > tick,
        };
        self.stream.next(|message| if is_wanted(&message) { message.record() } else { Ok(None) }).ok()
    }
}
