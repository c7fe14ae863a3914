//! The messages of an MCAP file in the order written, checked but not parsed, from its start or from a bookmark.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufReader, Read, Seek, SeekFrom},
    path::Path,
};

use mcap::{
    McapError,
    records::{self, op},
    sans_io::{LinearReadEvent, LinearReader, LinearReaderOptions},
};

use crate::{Ending, Record, grid::tick_of_ns};

/// Above the largest chunk that is written, which is a glTF prop of 64 MiB in base64.
const MAX_RECORD_BYTES: usize = 128 << 20;
/// A chunk record up to its data: opcode, length, two times, size, checksum, `zstd`, and the data's length.
const CHUNK_HEAD_BYTES: usize = 53;
/// No record that is written ends in more zeros than this.
const MOST_ZEROS: u64 = 64;

/// A place between two chunks, with the number of the message after it.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Bookmark {
    offset: u64,
    sequence: u32,
}

pub(crate) struct Message<'a> {
    pub tick: u64,
    pub topic: &'a str,
    pub json: &'a [u8],
    pub sequence: u32,
    /// Reading from here comes to this message.
    pub bookmark: Bookmark,
}

impl Message<'_> {
    /// `None` for a topic that a later Sightline added.
    pub fn record(&self) -> Result<Option<(u64, Record)>, Ending> {
        match Record::decode(self.topic, self.json) {
            Ok(record) => Ok(record.map(|record| (self.tick, record))),
            Err(error) => Err(Ending::Damaged(format!("a message on {}: {error}", self.topic))),
        }
    }
}

pub(crate) struct Stream {
    file: BufReader<File>,
    offset: u64,
    /// Its length when it was opened: what is written after that is not read.
    length: u64,
    /// Where the zeros at its end begin. A power cut can leave them where the last write should be.
    written: u64,
    /// It ends in the magic bytes that close a file. If it runs out all the same, some length in it is wrong.
    closed: bool,
    mcap: LinearReader,
    topics: BTreeMap<u16, String>,
    sequence: u32,
    bookmark: Bookmark,
    ticks: u64,
    ending: Option<Ending>,
}

fn options() -> LinearReaderOptions {
    LinearReaderOptions::default().with_prevalidate_chunk_crcs(true).with_record_length_limit(MAX_RECORD_BYTES)
}

fn damaged(error: impl ToString) -> Ending {
    Ending::Damaged(error.to_string())
}

impl Stream {
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let length = file.metadata()?.len();
        let (mut start, mut tail) = (length, Vec::new());
        while start > 0 && tail.is_empty() {
            let end = start;
            start = end.saturating_sub(4096);
            file.seek(SeekFrom::Start(start))?;
            (&file).take(end - start).read_to_end(&mut tail)?;
            tail.truncate(tail.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1));
        }
        file.rewind()?;
        let written = start + tail.len() as u64;
        let whole_file = options().with_validate_data_section_crc(true).with_validate_summary_section_crc(true);
        Ok(Self {
            file: BufReader::with_capacity(1 << 16, file),
            offset: 0,
            length: length.min(written + MOST_ZEROS),
            written,
            closed: written > mcap::MAGIC.len() as u64 && tail.ends_with(mcap::MAGIC),
            mcap: LinearReader::new_with_options(whole_file),
            topics: BTreeMap::new(),
            sequence: 0,
            bookmark: Bookmark::default(),
            ticks: 0,
            ending: None,
        })
    }

    /// The length in ticks of what has been read.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// `None` until reading has stopped.
    pub fn ending(&self) -> Option<Ending> {
        self.ending.clone()
    }

    pub fn go_to(&mut self, bookmark: Bookmark) {
        self.ending = self.file.seek(SeekFrom::Start(bookmark.offset)).err().map(damaged);
        self.mcap = LinearReader::new_with_options(options().with_skip_start_magic(bookmark.offset > 0));
        (self.offset, self.sequence, self.bookmark) = (bookmark.offset, bookmark.sequence, bookmark);
    }

    /// Offers each message to `take`, until that makes something of one.
    pub fn next<T>(&mut self, take: impl FnMut(Message) -> Result<Option<T>, Ending>) -> Result<T, Ending> {
        if let Some(ending) = &self.ending {
            return Err(ending.clone());
        }
        self.search(take).inspect_err(|ending| self.ending = Some(ending.clone()))
    }

    fn search<T>(&mut self, mut take: impl FnMut(Message) -> Result<Option<T>, Ending>) -> Result<T, Ending> {
        loop {
            let (opcode, data) = match self.mcap.next_event() {
                None => return Err(Ending::Complete),
                Some(Err(error)) => return Err(self.judge(&error)),
                Some(Ok(LinearReadEvent::ReadRequest(wanted))) => {
                    let mut rest = (&mut self.file).take(self.length - self.offset);
                    let read = rest.read(self.mcap.insert(wanted.min(1 << 20))).map_err(damaged)?;
                    self.mcap.notify_read(read);
                    self.offset += read as u64;
                    continue;
                }
                Some(Ok(LinearReadEvent::Record { opcode, data })) => (opcode, data),
            };
            // These stand between chunks, and the reader asks for no byte beyond the record that it gives.
            if opcode == op::HEADER || opcode == op::MESSAGE_INDEX {
                self.bookmark = Bookmark { offset: self.offset, sequence: self.sequence };
            }
            if opcode != op::CHANNEL && opcode != op::MESSAGE {
                continue;
            }
            match mcap::parse_record(opcode, data) {
                Ok(records::Record::Channel(channel)) => drop(self.topics.entry(channel.id).or_insert(channel.topic)),
                Ok(records::Record::Message { header, data }) => {
                    let topic = self.topics.get(&header.channel_id).filter(|_| header.sequence == self.sequence);
                    let topic = topic.ok_or_else(|| damaged("messages are missing"))?;
                    self.sequence = self.sequence.wrapping_add(1);
                    self.ticks = self.ticks.max(tick_of_ns(header.publish_time));
                    let (tick, sequence, bookmark) = (tick_of_ns(header.log_time), header.sequence, self.bookmark);
                    if let Some(taken) = take(Message { tick, topic, json: &data, sequence, bookmark })? {
                        return Ok(taken);
                    }
                }
                Ok(_) => {}
                Err(error) => return Err(self.judge(&error)),
            }
        }
    }

    /// Tells a cut from damage.
    fn judge(&mut self, error: &McapError) -> Ending {
        let ran_out = matches!(error, McapError::UnexpectedEof) || self.offset > self.written;
        if !ran_out || self.closed {
            damaged(error)
        } else if self.has_wrong_length().unwrap_or(false) {
            damaged("a record's length is wrong")
        } else {
            Ending::Cut
        }
    }

    /// A changed length can swallow the rest of a file, which would pass for a cut. But a chunk and an index each
    /// give their length twice.
    fn has_wrong_length(&mut self) -> io::Result<bool> {
        let mut start = self.bookmark.offset.max(mcap::MAGIC.len() as u64);
        while start.saturating_add(CHUNK_HEAD_BYTES as u64) <= self.written {
            let mut head = [0; CHUNK_HEAD_BYTES];
            self.file.seek(SeekFrom::Start(start))?;
            self.file.read_exact(&mut head)?;
            let number = |at: std::ops::Range<usize>| head[at].iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte));
            let again = match head[0] {
                op::CHUNK if &head[41..45] == b"zstd" => number(45..53).saturating_add(44),
                op::MESSAGE_INDEX => number(11..15) + 6,
                _ => number(1..9),
            };
            if again != number(1..9) {
                return Ok(true);
            }
            start = start.saturating_add(again).saturating_add(9);
        }
        Ok(false)
    }
}
