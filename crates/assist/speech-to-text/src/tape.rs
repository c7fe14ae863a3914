//! The frames that may still be needed. A position counts the frames that came, and so passes over gaps in the sound.

use std::{collections::VecDeque, ops::Range};

use crate::{
    cues::Reading,
    frames::{FRAME_US, Frame},
};

struct Entry {
    /// Its time, in frames.
    number: u64,
    sound: Frame,
    reading: Reading,
}

#[derive(Default)]
pub(crate) struct Tape {
    entries: VecDeque<Entry>,
    start: u64,
}

impl Tape {
    pub(crate) fn push(&mut self, number: u64, sound: Frame, reading: Reading) {
        self.entries.push_back(Entry { number, sound, reading });
    }

    pub(crate) fn start(&self) -> u64 {
        self.start
    }

    pub(crate) fn end(&self) -> u64 {
        self.start + self.entries.len() as u64
    }

    pub(crate) fn forget_before(&mut self, position: u64) {
        let count = self.index(position);
        self.entries.drain(..count);
        self.start += count as u64;
    }

    pub(crate) fn sound(&self, span: Range<u64>) -> Vec<f32> {
        self.within(span).flat_map(|(_, entry)| entry.sound).collect()
    }

    /// The positions of the voiced frames.
    pub(crate) fn voiced(&self, span: Range<u64>) -> impl DoubleEndedIterator<Item = u64> {
        self.within(span).filter(|(_, entry)| entry.reading.voiced).map(|(position, _)| position)
    }

    /// The mean of the 80 ms around a position.
    pub(crate) fn level_db(&self, position: u64) -> f32 {
        let around = self.within(position.saturating_sub(2)..position + 3);
        let count = around.len().max(1) as f32;
        around.map(|(_, entry)| entry.reading.level_db).sum::<f32>() / count
    }

    /// When the frame at a position starts. Past the end, when the last one ends.
    pub(crate) fn time_us(&self, position: u64) -> u64 {
        let after_last = || self.entries.back().map_or(0, |last| last.number + 1);
        self.entries.get(self.index(position)).map_or_else(after_last, |entry| entry.number) * FRAME_US
    }

    fn index(&self, position: u64) -> usize {
        (position.clamp(self.start, self.end()) - self.start) as usize
    }

    fn within(&self, span: Range<u64>) -> impl DoubleEndedIterator<Item = (u64, &Entry)> + ExactSizeIterator {
        (self.index(span.start)..self.index(span.end)).map(|index| (self.start + index as u64, &self.entries[index]))
    }
}
