//! The reading end: streams a recording, whole, cut short or damaged.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, BufReader, Read, Seek, SeekFrom, Take},
    path::{Path, PathBuf},
};

use mcap::{
    McapError,
    records::{self, op},
    sans_io::{LinearReadEvent, LinearReader, LinearReaderOptions},
};
use serde::Deserialize;

use crate::{FORMAT_VERSION, Header, Record, grid::tick_of_ns};

/// Far above the largest chunk that is written, which is a source file of 4 MiB with every character escaped.
const MAX_RECORD_BYTES: usize = 64 << 20;

/// Why a file cannot be read at all.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The disk refused.
    #[error("cannot be read: {0}")]
    Io(io::Error),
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
    /// Bytes in it were changed. Reading stopped there, for this reason.
    Damaged(String),
}

/// An iterator over a recording's records after the header, each with its tick.
pub struct Reader {
    header: Header,
    stream: Stream,
}

struct Stream {
    file: Take<BufReader<File>>,
    /// If it runs out all the same, some length in it is wrong.
    closed: bool,
    mcap: LinearReader,
    topics: BTreeMap<u16, String>,
    sequence: u32,
    ticks: u64,
    results_only: bool,
    ending: Option<Ending>,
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
        let options = LinearReaderOptions::default()
            .with_prevalidate_chunk_crcs(true)
            .with_validate_data_section_crc(true)
            .with_validate_summary_section_crc(true)
            .with_record_length_limit(MAX_RECORD_BYTES);
        let (file, closed) = File::open(path).and_then(written_part).map_err(ReadError::Io)?;
        let mut stream = Stream {
            file,
            closed,
            mcap: LinearReader::new_with_options(options),
            topics: BTreeMap::new(),
            sequence: 0,
            ticks: 0,
            results_only: false,
            ending: None,
        };
        let json = match stream.message() {
            Ok((_, topic, json)) if topic == "/header" => json,
            Ok(_) | Err(Ending::Complete) => return Err(ReadError::Foreign("it has no header".into())),
            Err(Ending::Cut) => return Err(ReadError::Empty),
            Err(Ending::Damaged(cause)) => return Err(ReadError::Foreign(cause)),
        };
        let foreign = |error: serde_json::Error| ReadError::Foreign(error.to_string());
        let Version { format_version } = serde_json::from_slice(&json).map_err(foreign)?;
        if format_version > FORMAT_VERSION.into() {
            return Err(ReadError::Newer(format_version));
        }
        Ok(Self { header: serde_json::from_slice(&json).map_err(foreign)?, stream })
    }

    /// Passes over inputs and the stage, which are most of a recording, without parsing them.
    pub fn results_only(mut self) -> Self {
        self.stream.results_only = true;
        self
    }

    /// The header.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The length in ticks of what has been read.
    pub fn ticks(&self) -> u64 {
        self.stream.ticks
    }

    /// Reads whatever is left, and tells how the file ends.
    pub fn ending(&mut self) -> Ending {
        self.for_each(drop);
        self.stream.ending.clone().unwrap_or(Ending::Cut)
    }
}

impl Iterator for Reader {
    type Item = (u64, Record);

    fn next(&mut self) -> Option<Self::Item> {
        let stream = &mut self.stream;
        while stream.ending.is_none() {
            match stream.message() {
                Ok((tick, topic, json)) => match Record::decode(&topic, &json) {
                    Ok(Some(record)) => return Some((tick, record)),
                    Ok(None) => {}
                    Err(error) => stream.ending = Some(Ending::Damaged(format!("a message on {topic}: {error}"))),
                },
                Err(ending) => stream.ending = Some(ending),
            }
        }
        None
    }
}

impl Stream {
    /// The next message's tick, topic and JSON.
    fn message(&mut self) -> Result<(u64, String, Vec<u8>), Ending> {
        let damaged = |error: &dyn std::error::Error| Ending::Damaged(error.to_string());
        loop {
            let (opcode, data) = match self.mcap.next_event() {
                None => return Err(Ending::Complete),
                Some(Err(McapError::UnexpectedEof)) if !self.closed => return Err(Ending::Cut),
                Some(Err(error)) => return Err(damaged(&error)),
                Some(Ok(LinearReadEvent::ReadRequest(wanted))) => {
                    let read = self.file.read(self.mcap.insert(wanted.min(1 << 20)));
                    self.mcap.notify_read(read.map_err(|error| damaged(&error))?);
                    continue;
                }
                Some(Ok(LinearReadEvent::Record { opcode, data })) => (opcode, data),
            };
            if opcode != op::CHANNEL && opcode != op::MESSAGE {
                continue;
            }
            match mcap::parse_record(opcode, data).map_err(|error| damaged(&error))? {
                records::Record::Channel(channel) => {
                    self.topics.entry(channel.id).or_insert(channel.topic);
                }
                records::Record::Message { header, data } => {
                    let topic = self.topics.get(&header.channel_id).filter(|_| header.sequence == self.sequence);
                    let topic = topic.ok_or_else(|| Ending::Damaged("messages are missing".into()))?;
                    self.sequence = self.sequence.wrapping_add(1);
                    self.ticks = self.ticks.max(tick_of_ns(header.publish_time));
                    if !(self.results_only && ["/input", "/stage"].contains(&topic.as_str())) {
                        return Ok((tick_of_ns(header.log_time), topic.clone(), data.into_owned()));
                    }
                }
                _ => {}
            }
        }
    }
}

/// The part of a file that was really written, and whether it ends in the magic bytes that close one. A power cut
/// can leave zeros where the last write should be; they count as the cut, not as damage.
fn written_part(mut file: File) -> io::Result<(Take<BufReader<File>>, bool)> {
    let (mut end, mut tail) = (file.metadata()?.len(), Vec::new());
    while end > 0 && tail.is_empty() {
        end = end.saturating_sub(4096);
        file.seek(SeekFrom::Start(end))?;
        (&file).take(4096).read_to_end(&mut tail)?;
        tail.truncate(tail.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1));
    }
    file.rewind()?;
    let length = end + tail.len() as u64;
    let closed = length > mcap::MAGIC.len() as u64 && tail.ends_with(mcap::MAGIC);
    Ok((BufReader::new(file).take(length), closed))
}
