//! The stage and the body at any tick. Only an index is kept in memory; the rest is read when it is wanted.

use std::{collections::VecDeque, path::Path};

use sightline_tick::{Body, Stage};

use crate::{
    Ending, Header, ReadError, Reader, Record, StageChange,
    stream::{Bookmark, Message, Stream},
};

/// So many messages of samples are read at a time: four to eight seconds.
const MESSAGES_IN_PAGE: usize = 8;
/// Enough for a view that looks a little back and a little ahead.
const PAGES_KEPT: usize = 4;

/// A recording that is open for reading in any order. What it gives for a tick never depends on earlier calls.
pub struct Seeker {
    reader: Reader,
    ending: Ending,
    ticks: u64,
    stages: Track<StageChange>,
    bodies: Track<Body>,
    stage: Stage,
    /// The page that `stage` comes from, and how many of its changes have been applied.
    applied: Option<(usize, usize)>,
}

/// One topic, in pages that can each be read alone.
struct Track<T> {
    topic: &'static str,
    unpack: fn(u64, Record, &mut Vec<(u64, T)>),
    pages: Vec<Page>,
    /// How many more bytes of messages the pages may hold.
    room: usize,
    /// The last that were used, with their numbers.
    kept: VecDeque<(usize, Vec<(u64, T)>)>,
}

struct Page {
    tick: u64,
    bookmark: Bookmark,
    /// The numbers of its first and last message.
    first: u32,
    last: u32,
    messages: usize,
    /// The tick and the JSON of each message, as far as there was room.
    held: Vec<(u64, Box<[u8]>)>,
}

impl Seeker {
    /// Reads a recording through once, giving `each` every record but inputs, the stage and hashes.
    pub fn open(path: &Path, each: impl FnMut(u64, Record)) -> Result<Self, ReadError> {
        Self::open_holding(path, 0, each)
    }

    /// As [`Seeker::open`], but holds up to so many bytes of the stage's messages, which then need not be read again.
    pub fn open_holding(path: &Path, bytes: usize, mut each: impl FnMut(u64, Record)) -> Result<Self, ReadError> {
        let mut reader = Reader::open(path)?;
        let mut stages = Track::new("/stage", |tick, record, changes| {
            if let Record::Stage(change) = record {
                changes.push((tick, change));
            }
        });
        stages.room = bytes;
        let mut bodies = Track::new("/input", |_, record, bodies| {
            if let Record::Inputs(inputs) = record {
                let frames = inputs.frames().into_iter();
                bodies.extend(frames.filter_map(|(tick, frame)| Some((tick, frame.samples.last()?.body))));
            }
        });
        let read = reader.stream.next(|message| {
            // Parsing these would take most of the time, and their first bytes tell all that the index needs.
            let begins_with = |json: &[u8]| message.json.windows(json.len()).take(64).any(|bytes| bytes == json);
            match message.topic {
                "/stage" => stages.index(&message, |_| message.json.starts_with(br#"{"key""#)),
                "/input" if begins_with(br#""samples":[]"#) => {}
                "/input" => bodies.index(&message, |page| page.messages == MESSAGES_IN_PAGE),
                "/hash" => {}
                _ => message.record()?.into_iter().for_each(|(tick, record)| each(tick, record)),
            }
            Ok(None::<()>)
        });
        let (ending, ticks) = (read.err().unwrap_or(Ending::Cut), reader.ticks());
        Ok(Self { reader, ending, ticks, stages, bodies, stage: Stage::default(), applied: None })
    }

    /// The header.
    pub fn header(&self) -> &Header {
        self.reader.header()
    }

    /// The length in ticks of what could be read.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// How the file ended when it was opened.
    pub fn ending(&self) -> &Ending {
        &self.ending
    }

    /// The stage as it was last stored at or before a tick. Fails only if the file can no longer be read.
    pub fn stage(&mut self, tick: u64) -> Result<&Stage, ReadError> {
        let Some(page) = self.stages.page_at(tick) else {
            (self.stage, self.applied) = Default::default();
            return Ok(&self.stage);
        };
        let changes = self.stages.read(page, &mut self.reader.stream)?;
        let wanted = changes.partition_point(|(at, _)| *at <= tick);
        let done = self.applied.filter(|&(before, done)| before == page && done <= wanted).map_or(0, |(_, done)| done);
        changes[done..wanted].iter().for_each(|(_, change)| change.apply(&mut self.stage));
        self.applied = Some((page, wanted));
        Ok(&self.stage)
    }

    /// The latest sample at or before a tick, as the session saw it. Fails as [`Seeker::stage`] does.
    pub fn body(&mut self, tick: u64) -> Result<Body, ReadError> {
        for page in (0..self.bodies.page_at(tick).map_or(0, |page| page + 1)).rev() {
            let bodies = self.bodies.read(page, &mut self.reader.stream)?;
            if let Some((_, body)) = bodies[..bodies.partition_point(|(at, _)| *at <= tick)].last() {
                return Ok(*body);
            }
        }
        Ok(Body::default())
    }
}

impl<T> Track<T> {
    fn new(topic: &'static str, unpack: fn(u64, Record, &mut Vec<(u64, T)>)) -> Self {
        Self { topic, unpack, pages: Vec::new(), room: 0, kept: VecDeque::new() }
    }

    fn index(&mut self, message: &Message, is_over: impl Fn(&Page) -> bool) {
        let Message { tick, bookmark, sequence, .. } = *message;
        match self.pages.last_mut().filter(|page| !is_over(page)) {
            Some(page) => (page.last, page.messages) = (sequence, page.messages + 1),
            None => {
                self.pages.push(Page { tick, bookmark, first: sequence, last: sequence, messages: 1, held: Vec::new() })
            }
        }
        if let Some((page, room)) = self.pages.last_mut().zip(self.room.checked_sub(message.json.len())) {
            page.held.push((tick, message.json.into()));
            self.room = room;
        }
    }

    fn page_at(&self, tick: u64) -> Option<usize> {
        self.pages.partition_point(|page| page.tick <= tick).checked_sub(1)
    }

    fn read(&mut self, number: usize, stream: &mut Stream) -> Result<&[(u64, T)], ReadError> {
        let kept = self.kept.iter().position(|(kept, _)| *kept == number).and_then(|place| self.kept.remove(place));
        let page = kept.map_or_else(|| self.load(&self.pages[number], stream), |(_, page)| Ok(page))?;
        self.kept.truncate(PAGES_KEPT - 1);
        self.kept.push_front((number, page));
        Ok(&self.kept[0].1)
    }

    fn load(&self, page: &Page, stream: &mut Stream) -> Result<Vec<(u64, T)>, ReadError> {
        let mut items = Vec::new();
        let held = page.held.iter().map_while(|(tick, json)| Some((*tick, Record::decode(self.topic, json).ok()??)));
        if held.map(|(tick, record)| (self.unpack)(tick, record, &mut items)).count() == page.messages {
            return Ok(items);
        }
        items.clear();
        stream.approach(page.bookmark, page.first);
        let read = stream.next(|message| {
            if message.topic == self.topic
                && message.sequence >= page.first
                && let Some((tick, record)) = message.record()?
            {
                (self.unpack)(tick, record, &mut items);
            }
            Ok((message.sequence == page.last).then_some(()))
        });
        match read {
            Ok(()) => Ok(items),
            Err(Ending::Damaged(cause)) => Err(ReadError::Io(std::io::Error::other(cause))),
            Err(_) => Err(ReadError::Io(std::io::Error::other("it has become shorter since it was opened"))),
        }
    }
}
