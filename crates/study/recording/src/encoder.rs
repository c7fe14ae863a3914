//! Turns records into the bytes of an MCAP file, in memory, where no write can fail.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::{self, Write},
    ops::Range,
    sync::{Arc, Mutex, PoisonError},
};

use mcap::{Compression, McapResult, WriteOptions, Writer, records::MessageHeader, write::NoSeek};
use sightline_tick::{Clip, InputFrame, Stage, Still};

use crate::{
    Record, Samples, StoredPicture, StoredSamples, StreamInfo, Voice,
    grid::ns_of_tick,
    input::Batcher,
    pictures, schema,
    spare::{SPARE, SPARE_PLACE, Spare},
    stage::Differ,
};

/// A chunk is closed once it holds this much.
const CHUNK_BYTES: usize = 1 << 20;

/// What the frame thread hands over. Packing it is left to the writer's thread.
pub(crate) enum Item {
    Frame(InputFrame),
    Stage(Stage),
    Voice(String, Clip),
    Samples(Arc<StreamInfo>, Samples),
    Record(Box<Record>),
}

#[derive(Clone, Default)]
struct Spool(Arc<Mutex<Vec<u8>>>);

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) struct Encoder {
    writer: Writer<NoSeek<Spool>>,
    spool: Spool,
    channels: BTreeMap<&'static str, u16>,
    /// Counts messages across all topics, so that a reader notices any that are missing.
    sequence: u32,
    json: Vec<u8>,
    batcher: Batcher,
    differ: Differ,
    /// The ids of those that are stored.
    pictures: BTreeSet<u64>,
    /// Each as it was last described, with the tick of that.
    streams: BTreeMap<String, (Arc<StreamInfo>, u64)>,
    /// Of the open chunk.
    spare: Spare,
    chunk_bytes: usize,
    in_trial: bool,
    /// The furthest that any message has reached.
    tick: u64,
}

impl Encoder {
    pub fn new() -> McapResult<Self> {
        let spool = Spool::default();
        let options = WriteOptions::new().compression(Some(Compression::Zstd)).compression_threads(0);
        let mut writer = options.chunk_size(None).disable_seeking(true).create(NoSeek::new(spool.clone()))?;
        let (mut channels, mut schemas) = (BTreeMap::new(), Record::schemas());
        schemas.insert(SPARE_PLACE, (SPARE, "Spare", schema::of::<Spare>()));
        for (topic, name, schema) in schemas {
            let schema = schema.as_value().to_string();
            let schema = writer.add_schema(&format!("sightline.{name}"), "jsonschema", schema.as_bytes())?;
            channels.insert(topic, writer.add_channel(schema, topic, "json", &BTreeMap::new())?);
        }
        let (sequence, json, batcher, differ, pictures, spare, chunk_bytes, in_trial, tick) = Default::default();
        Ok(Self {
            writer,
            spool,
            channels,
            sequence,
            json,
            batcher,
            differ,
            pictures,
            streams: BTreeMap::new(),
            spare,
            chunk_bytes,
            in_trial,
            tick,
        })
    }

    pub fn add(&mut self, tick: u64, item: Item) -> McapResult<()> {
        if matches!(&item, Item::Record(record) if matches!(**record, Record::End(_))) {
            self.write_inputs()?;
        }
        let record = match item {
            Item::Frame(mut frame) => {
                pictures::in_frame(&mut frame).try_for_each(|still| self.keep(tick, still))?;
                self.batcher.push(tick, &frame).map(Record::Inputs)
            }
            Item::Stage(mut stage) => {
                pictures::on_stage(&mut stage).try_for_each(|still| self.keep(tick, still))?;
                self.differ.change(tick, stage).map(Record::Stage)
            }
            Item::Voice(line, clip) => Some(Record::Voice(Voice::pack(line, &clip))),
            Item::Samples(info, samples) => {
                self.describe(tick, &info)?;
                Some(Record::Samples(StoredSamples::pack(&info, samples)))
            }
            Item::Record(record) => Some(*record),
        };
        record.map_or(Ok(()), |record| self.write(tick, &record))
    }

    /// Closes the chunk, and with `last` the file, and appends all new bytes to `out`.
    pub fn drain(&mut self, last: bool, out: &mut Vec<u8>) -> McapResult<()> {
        self.write_inputs()?;
        self.close_chunk()?;
        if last {
            self.writer.finish()?;
        }
        out.append(&mut self.spool.0.lock().unwrap_or_else(PoisonError::into_inner));
        Ok(())
    }

    fn keep(&mut self, tick: u64, still: &Still) -> McapResult<()> {
        let is_new = self.pictures.insert(still.id());
        if is_new { self.write(tick, &Record::Picture(StoredPicture::pack(still))) } else { Ok(()) }
    }

    /// Again every minute, so that damage to one description costs no more than that.
    fn describe(&mut self, tick: u64, info: &Arc<StreamInfo>) -> McapResult<()> {
        let is_told = |(told, at): &(Arc<StreamInfo>, u64)| told == info && tick < at + 60 * sightline_tick::TICK_HZ;
        if self.streams.get(&info.stream).is_some_and(is_told) {
            return Ok(());
        }
        self.streams.insert(info.stream.clone(), (info.clone(), tick));
        self.write(tick, &Record::Stream(StreamInfo::clone(info)))
    }

    fn write_inputs(&mut self) -> McapResult<()> {
        self.batcher.take().map_or(Ok(()), |inputs| self.write(0, &Record::Inputs(inputs)))
    }

    fn write(&mut self, tick: u64, record: &Record) -> McapResult<()> {
        let span = if let Record::Inputs(inputs) = record { inputs.span() } else { tick..tick };
        self.json.clear();
        record.encode(&mut self.json).map_err(io::Error::from)?;
        self.in_trial =
            matches!(record, Record::TrialStart(_)) || self.in_trial && !matches!(record, Record::TrialEnd(_));
        if Spare::holds(record, self.in_trial) && self.json.len() < CHUNK_BYTES {
            self.spare.keep(self.sequence, tick, record.topic(), &self.json);
        }
        self.write_json(record.topic(), span)?;
        if self.chunk_bytes >= CHUNK_BYTES { self.close_chunk() } else { Ok(()) }
    }

    fn write_json(&mut self, topic: &str, span: Range<u64>) -> McapResult<()> {
        let header = MessageHeader {
            channel_id: self.channels[topic],
            sequence: self.sequence,
            log_time: ns_of_tick(span.start),
            publish_time: ns_of_tick(span.end),
        };
        self.sequence = self.sequence.wrapping_add(1);
        (self.chunk_bytes, self.tick) = (self.chunk_bytes + self.json.len(), self.tick.max(span.end));
        self.writer.write_to_known_channel(&header, &self.json)
    }

    /// A chunk with results is followed at once by one with their spare copies, so that both reach the disk together.
    fn close_chunk(&mut self) -> McapResult<()> {
        self.writer.flush()?;
        if !self.spare.messages.is_empty() {
            self.json.clear();
            serde_json::to_writer(&mut self.json, &self.spare).map_err(io::Error::from)?;
            self.write_json(SPARE, self.tick..self.tick)?;
            self.writer.flush()?;
        }
        (self.spare, self.chunk_bytes) = (Spare::new(self.sequence), 0);
        Ok(())
    }
}
