//! The streams of sensors, on disk.

use base64::{Engine, engine::general_purpose::STANDARD};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A stream that is recorded. It stands before the stream's first samples, and is repeated every minute.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StreamInfo {
    /// The study's name for it.
    pub stream: String,
    /// The name that its sender gives it.
    pub name: String,
    /// Its type, such as `EEG`.
    pub kind: String,
    /// What tells its device from others.
    pub source_id: String,
    /// The computer that sent it.
    pub hostname: String,
    /// As its sender states it; 0 if it is irregular.
    pub rate_hz: f64,
    /// Whether its values are text, or else numbers.
    pub is_text: bool,
    /// Whether its numbers need 64 bits. Otherwise 32 hold them exactly.
    pub is_double: bool,
    /// In the order of a sample's values.
    pub channels: Vec<Channel>,
    /// Its sender's timestamps were not on the sender's own LSL clock, so they were set by when the samples arrived.
    pub is_timed_by_arrival: bool,
}

/// One channel of a stream.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Channel {
    /// Unique in its stream.
    pub label: String,
    /// May be empty.
    pub unit: String,
}

/// A measure that is made of a stream afterwards.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StreamMeasure {
    /// Among the header's measures.
    pub name: String,
    /// The study's name for the stream.
    pub stream: String,
    /// The label of the channel whose mean it is. Null for the longest time without a sample.
    pub channel: Option<String>,
}

/// Consecutive samples of one stream.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Samples {
    /// When each was measured.
    pub times_us: Vec<i64>,
    /// The values of one sample after another, unless they are text.
    pub numbers: Vec<f64>,
    /// The same, if they are.
    pub texts: Vec<String>,
}

/// About a tenth of a second of one stream.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StoredSamples {
    /// The study's name for it.
    pub stream: String,
    /// When each sample was measured, on the recording's clock: the first whole, and the others as differences.
    times_us: Vec<i64>,
    /// Base64 of the values of one sample after another, as little-endian floats of 32 bits, or of 64 if `is_double`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    numbers: String,
    /// As the stream's.
    is_double: bool,
    /// The values, if they are text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    texts: Vec<String>,
}

impl StreamInfo {
    /// The place of a channel, by its label in any letter case.
    pub fn channel(&self, label: &str) -> Option<usize> {
        self.channels.iter().position(|channel| channel.label.to_lowercase() == label.to_lowercase())
    }
}

impl std::fmt::Display for StreamInfo {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (count, rate) = (self.channels.len(), self.rate_hz);
        let rate = if rate > 0.0 { format!("at {rate} Hz") } else { "at no fixed rate".into() };
        write!(f, "{}, {count} channel{} {rate}", self.name, if count == 1 { "" } else { "s" })
    }
}

impl Samples {
    /// Leaves out those before a time.
    pub fn drop_before(&mut self, time_us: i64) {
        let (early, count) = (self.times_us.iter().take_while(|it| **it < time_us).count(), self.times_us.len().max(1));
        self.times_us.drain(..early);
        self.numbers.drain(..self.numbers.len() / count * early);
        self.texts.drain(..self.texts.len() / count * early);
    }
}

impl StoredSamples {
    pub(crate) fn pack(info: &StreamInfo, Samples { times_us, numbers, texts }: Samples) -> Self {
        let bytes = match info.is_double {
            true => Vec::from_iter(numbers.iter().flat_map(|number| number.to_le_bytes())),
            false => Vec::from_iter(numbers.iter().flat_map(|&number| (number as f32).to_le_bytes())),
        };
        let steps = times_us.iter().scan(0, |last, &time| Some(time.wrapping_sub(std::mem::replace(last, time))));
        let (stream, is_double) = (info.stream.clone(), info.is_double);
        Self { stream, times_us: steps.collect(), numbers: STANDARD.encode(bytes), is_double, texts }
    }

    /// `None` unless they have the channels of `info`.
    pub fn unpack(self, info: &StreamInfo) -> Option<Samples> {
        let bytes = STANDARD.decode(self.numbers).ok()?;
        let numbers = match self.is_double {
            true => Vec::from_iter(bytes.as_chunks().0.iter().map(|&it| f64::from_le_bytes(it))),
            false => Vec::from_iter(bytes.as_chunks().0.iter().map(|&it| f64::from(f32::from_le_bytes(it)))),
        };
        let times_us = Vec::from_iter(self.times_us.into_iter().scan(0_i64, |time, step| {
            *time = time.wrapping_add(step);
            Some(*time)
        }));
        let count = if info.is_text { self.texts.len() } else { numbers.len() };
        (count > 0 && count == times_us.len() * info.channels.len()).then_some(Samples {
            times_us,
            numbers,
            texts: self.texts,
        })
    }
}
