//! The messages of an MCAP file in the order written, checked but not parsed, from its start or from a bookmark.
//! After damage it goes on at the next sound chunk.

use std::{
    collections::{BTreeMap, VecDeque},
    fs::File,
    io::{self, BufReader, Read, Seek, SeekFrom},
    path::Path,
};

use mcap::{
    McapError,
    records::{self, op},
    sans_io::{LinearReadEvent, LinearReader, LinearReaderOptions},
};

use crate::{
    Ending, Inputs, Lost, Record,
    grid::tick_of_ns,
    record::LOST,
    spare::{Kept, RESULTS, SPARE, SPARE_PLACE, Spare},
};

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
    /// It was found by searching, and so messages may be missing before it.
    is_after_damage: bool,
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
        if self.topic == "/input"
            && let Some(inputs) = Inputs::read_quickly(self.json)
        {
            return Ok(Some((self.tick, Record::Inputs(inputs))));
        }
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
    /// All before this offset has been read or given up. A search for a sound chunk starts here.
    settled: u64,
    is_after_damage: bool,
    /// A result has been read, and its spare copy has not.
    awaits_spare: bool,
    /// To be offered before anything more is read: what stands in for missing messages, and the one after them.
    waiting: VecDeque<Kept>,
    /// The first fault that was met.
    damage: Option<String>,
    messages: u64,
    /// Of the last message, and the furthest that any has reached.
    tick: u64,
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
            settled: 0,
            is_after_damage: false,
            awaits_spare: false,
            waiting: VecDeque::new(),
            damage: None,
            messages: 0,
            tick: 0,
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

    /// The first fault so far.
    pub fn damage(&self) -> Option<&str> {
        self.damage.as_deref()
    }

    /// How many sound messages have been read.
    pub fn messages(&self) -> u64 {
        self.messages
    }

    /// Goes to the bookmark of a message, unless reading on comes to that message in the chunk that is already unpacked.
    pub fn approach(&mut self, bookmark: Bookmark, sequence: u32) {
        let is_sound = self.damage.is_none() && self.ending.is_none();
        if !(is_sound && self.bookmark.offset == bookmark.offset && self.sequence <= sequence) {
            self.go_to(bookmark);
        }
    }

    pub fn go_to(&mut self, bookmark: Bookmark) {
        self.ending = self.file.seek(SeekFrom::Start(bookmark.offset)).err().map(damaged);
        self.mcap = LinearReader::new_with_options(options().with_skip_start_magic(bookmark.offset > 0));
        (self.offset, self.sequence, self.bookmark) = (bookmark.offset, bookmark.sequence, bookmark);
        (self.settled, self.is_after_damage) =
            (bookmark.offset + u64::from(bookmark.is_after_damage), bookmark.is_after_damage);
        self.waiting.clear();
    }

    /// Offers each message to `take`, until that makes something of one. One that it cannot parse is damage.
    pub fn next<T>(&mut self, mut take: impl FnMut(Message) -> Result<Option<T>, Ending>) -> Result<T, Ending> {
        loop {
            if let Some(ending) = &self.ending {
                return Err(ending.clone());
            }
            let ending = match self.search(&mut take) {
                Ok(taken) => return Ok(taken),
                Err(ending) => ending,
            };
            let sound = if ending == Ending::Complete { None } else { self.next_chunk().unwrap_or(None) };
            match (ending.clone(), sound) {
                (Ending::Damaged(cause), _) => drop(self.damage.get_or_insert(cause)),
                (_, Some(_)) => drop(self.damage.get_or_insert_with(|| "a record's length is wrong".into())),
                _ => {}
            }
            match sound {
                Some(offset) => self.go_to(Bookmark { offset, sequence: self.sequence, is_after_damage: true }),
                None => self.ending = Some(self.damage.clone().map_or(ending, Ending::Damaged)),
            }
        }
    }

    fn search<T>(&mut self, take: &mut impl FnMut(Message) -> Result<Option<T>, Ending>) -> Result<T, Ending> {
        let mut offer = |message: Message, damage: &mut Option<String>| match take(message) {
            Ok(taken) => taken,
            Err(Ending::Damaged(cause)) => {
                damage.get_or_insert(cause);
                None
            }
            Err(_) => None,
        };
        loop {
            if let Some(Kept { sequence, tick, topic, json }) = self.waiting.pop_front() {
                let message = Message { tick, topic: &topic, json: json.as_bytes(), sequence, bookmark: self.bookmark };
                match offer(message, &mut self.damage) {
                    Some(taken) => return Ok(taken),
                    None => continue,
                }
            }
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
                self.bookmark = Bookmark { offset: self.offset, sequence: self.sequence, is_after_damage: false };
            }
            if opcode != op::CHANNEL && opcode != op::MESSAGE {
                continue;
            }
            let (header, json) = match mcap::parse_record(opcode, data) {
                Ok(records::Record::Message { header, data }) => (header, data),
                Ok(records::Record::Channel(channel)) => {
                    self.topics.entry(channel.id).or_insert(channel.topic);
                    continue;
                }
                Ok(_) => continue,
                Err(error) => return Err(self.judge(&error)),
            };
            if self.is_after_damage && self.topics.is_empty() {
                // They were named in the first chunk, but are always numbered in this order.
                let mut topics = Record::TOPICS.to_vec();
                topics.insert(SPARE_PLACE, SPARE);
                self.topics = (1..).zip(topics.into_iter().map(String::from)).collect();
            }
            let is_in_place = header.sequence == self.sequence || self.is_after_damage;
            let topic = self.topics.get(&header.channel_id).filter(|_| is_in_place);
            let topic = topic.ok_or_else(|| damaged("messages are missing"))?;
            let (tick, sequence, missing) = (tick_of_ns(header.log_time), header.sequence, self.sequence);
            let since = std::mem::replace(&mut self.tick, tick_of_ns(header.publish_time));
            (self.sequence, self.settled, self.is_after_damage) = (sequence.wrapping_add(1), self.offset, false);
            (self.ticks, self.messages) = (self.ticks.max(self.tick), self.messages + 1);
            // A spare copy is missed by nobody.
            let is_spare_missing = || self.awaits_spare && self.topics.values().any(|topic| topic == SPARE);
            let is_gap = sequence > missing && !(sequence - missing == 1 && is_spare_missing());
            self.awaits_spare =
                RESULTS.contains(&topic.as_str()) || self.awaits_spare && topic != SPARE && sequence == missing;
            if is_gap {
                let own = Kept { sequence, tick, topic: topic.clone(), json: String::from_utf8_lossy(&json).into() };
                self.waiting = stand_ins(missing, since, own);
            } else if topic != SPARE {
                let message = Message { tick, topic, json: &json, sequence, bookmark: self.bookmark };
                if let Some(taken) = offer(message, &mut self.damage) {
                    return Ok(taken);
                }
            }
        }
    }

    /// Where the next bytes that look like the head of a chunk begin, if that chunk is in the file in full.
    fn next_chunk(&mut self) -> io::Result<Option<u64>> {
        const BLOCK: u64 = 1 << 20;
        for start in (self.settled..self.length).step_by(BLOCK as usize) {
            let mut bytes = Vec::new();
            self.file.seek(SeekFrom::Start(start))?;
            (&mut self.file).take(BLOCK + CHUNK_HEAD_BYTES as u64).read_to_end(&mut bytes)?;
            // A chunk is followed by its index, so one that ends among the zeros of a power cut was not written whole.
            let fits = |(head, offset): &(&[u8], u64)| {
                chunk_length(head).is_some_and(|length| length.saturating_add(*offset) <= self.written)
            };
            if let Some((_, offset)) = bytes.windows(CHUNK_HEAD_BYTES).zip(start..).find(fits) {
                return Ok(Some(offset));
            }
        }
        Ok(None)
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
            let number = |at: std::ops::Range<usize>| little_endian(&head[at]);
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

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte))
}

/// The length of the whole record, if these are the first bytes of a chunk: it gives its length twice.
fn chunk_length(head: &[u8]) -> Option<u64> {
    let name = Some(head).filter(|head| head[0] == op::CHUNK).map(|head| little_endian(&head[37..41]))?;
    let data = head.get(41 + name as usize..49 + name as usize).map(little_endian)?;
    let length = little_endian(&head[1..9]);
    (data.checked_add(40 + name) == Some(length)).then(|| length.saturating_add(9))
}

/// What to offer in place of the messages from the number `missing` and the tick `since` up to `next`, and then that.
fn stand_ins(missing: u32, since: u64, next: Kept) -> VecDeque<Kept> {
    let spare = (next.topic == SPARE).then(|| serde_json::from_str::<Spare>(&next.json).ok()).flatten();
    let lost =
        Lost { until: next.tick.max(since), results_restored: spare.as_ref().is_some_and(|it| it.first <= missing) };
    let lost = Kept { sequence: missing, tick: since, topic: LOST.into(), json: serde_json::json!(lost).to_string() };
    let mut copies = spare.map_or(VecDeque::from([next]), |spare| spare.messages.into());
    copies.retain(|copy| copy.sequence >= missing);
    // A reader needs the header before anything else.
    copies.insert(usize::from(copies.front().is_some_and(|first| first.topic == "/header")), lost);
    copies
}
