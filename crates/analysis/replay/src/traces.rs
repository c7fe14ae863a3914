//! The recorded streams, thinned out to be drawn under a timeline.

use std::collections::BTreeMap;

use sightline_recording::{Record, StreamInfo, StreamMeasure};

use crate::{Mark, MarkKind, Playhead};

/// A trace keeps the least and the greatest value in each span of this many ticks.
const SPAN_TICKS: u64 = 9;
/// Of one stream, so many channels are kept.
const MAX_CHANNELS: usize = 3;

/// One channel.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Trace {
    /// The study's name for its stream.
    pub stream: String,
    /// The channel's label.
    pub label: String,
    /// May be empty.
    pub unit: String,
    /// Spans that are further apart than this have a silence between them.
    pub gap_ticks: u64,
    /// In order, each with its first tick, and its least and greatest value.
    pub spans: Vec<(u64, f32, f32)>,
}

#[derive(Default)]
pub(crate) struct Traces {
    /// Their channels are those that are kept first.
    pub measures: Vec<StreamMeasure>,
    pub all: Vec<Trace>,
    /// What the streams of text have sent.
    pub marks: Vec<Mark>,
    streams: BTreeMap<String, StreamInfo>,
}

impl Trace {
    /// The middle of the last span at a tick, unless the stream was silent then.
    pub fn value_at(&self, tick: u64) -> Option<f32> {
        let (since, least, most) = self.spans[..self.spans.partition_point(|span| span.0 <= tick)].last()?;
        (tick - since <= self.gap_ticks).then(|| least.midpoint(*most))
    }

    fn add(&mut self, tick: u64, value: f32) {
        match self.spans.last_mut().filter(|last| tick < last.0 + SPAN_TICKS) {
            _ if !value.is_finite() => {}
            Some((_, least, most)) => (*least, *most) = (least.min(value), most.max(value)),
            None => self.spans.push((tick - tick % SPAN_TICKS, value, value)),
        }
    }
}

impl Traces {
    pub fn add(&mut self, record: Record) {
        let stored = match record {
            Record::Stream(info) => return drop(self.streams.insert(info.stream.clone(), info)),
            Record::Samples(stored) => stored,
            _ => return,
        };
        let Some((samples, info)) = self.streams.get(&stored.stream).and_then(|it| Some((stored.unpack(it)?, it)))
        else {
            return;
        };
        let (ticks, width) =
            (samples.times_us.iter().map(|&time_us| Playhead::tick_at(time_us as f64 / 1e6)), info.channels.len());
        if info.is_text {
            let mark = |(tick, texts): (u64, &[String])| Mark {
                tick,
                kind: MarkKind::Stream,
                text: format!("{}: {}", info.stream, texts.join(", ")),
            };
            return self.marks.extend(ticks.zip(samples.texts.chunks(width)).map(mark));
        }
        let own = self.measures.iter().filter(|it| it.stream == info.stream);
        let measured = Vec::from_iter(own.filter_map(|it| info.channel(it.channel.as_ref()?)));
        for at in (0..width).filter(|at| measured.is_empty() || measured.contains(at)).take(MAX_CHANNELS) {
            let channel = &info.channels[at];
            let known = self.all.iter().position(|it| it.stream == info.stream && it.label == channel.label);
            let place = known.unwrap_or(self.all.len());
            self.all.extend(known.is_none().then(|| Trace {
                stream: info.stream.clone(),
                label: channel.label.clone(),
                unit: channel.unit.clone(),
                gap_ticks: Playhead::tick_at(if info.rate_hz > 0.0 { (3.0 / info.rate_hz).max(1.0) } else { 10.0 }),
                spans: Vec::new(),
            }));
            let values = samples.numbers[at..].iter().step_by(width);
            ticks.clone().zip(values).for_each(|(tick, &value)| self.all[place].add(tick, value as f32));
        }
    }
}
