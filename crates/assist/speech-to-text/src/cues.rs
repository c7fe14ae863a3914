//! Voice detection: which frames are speech, and when it is worth transcribing.
//!
//! The detector's network alone takes a loud fan for a voice. So speech must also stand above the quietest of the last
//! seconds, and the level must fall again afterwards, which that of a fan just switched on does not.

use std::collections::VecDeque;

use crate::frames::{Frame, decibels, frames, power};

/// A gap that may be a fluent speaker's full stop, or only a consonant. The words that follow it tell which.
const GAP: u64 = frames(80);
const AFTER_GAP: u64 = frames(420);
/// Gaps are many, and count only this long after the last cue.
const SPACING: u64 = frames(1000);
const SHORT: u64 = frames(200);
const CLEAR: u64 = frames(500);
const LONG: u64 = frames(1000);
/// Speech with no gap is transcribed this often.
const PATIENCE: u64 = frames(3500);

/// The floor and the peak are those of this much of the past.
const MEMORY: u64 = frames(3000);
const ABOVE_FLOOR_DB: f32 = 5.0;
/// The network's score lingers after a word, so a gap is also known by being this far under the peak.
const BELOW_PEAK_DB: f32 = 35.0;
/// A syllable lasts at least this long, and then the level falls by this much.
const SYLLABLE: (usize, f32) = (frames(80) as usize, 9.0);
/// Of a first-order high-pass filter at 200 Hz. Two of them keep rumble out of the level.
const HIGH_PASS: f32 = 0.927;

/// What is known of one frame.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Reading {
    pub(crate) level_db: f32,
    pub(crate) voiced: bool,
}

/// How long the speaker has been silent.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pause {
    None,
    /// 0.2 s.
    Short,
    /// 0.5 s.
    Clear,
    /// Over a second, which ends a sentence whatever its punctuation.
    Long,
}

/// A moment at which to look at the open sentence.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Cue {
    pub(crate) pause: Pause,
    /// Something has been said since the last cue.
    pub(crate) is_news: bool,
}

pub(crate) struct Cuer {
    network: Box<earshot::Detector>,
    /// The last input and output of each filter.
    filters: [(f32, f32); 2],
    last_power: f32,
    levels_db: VecDeque<f32>,
    /// Since the last cue, from its first voiced frame on.
    stretch: Vec<Reading>,
    since_cue: u64,
    /// The value of `since_cue` at which the next cue is due, if no pause comes first.
    due: u64,
    /// Frames since the last voiced one.
    quiet: u64,
    /// Frames since the last that proved to be speech, while a sentence is open.
    since_speech: Option<u64>,
    /// The last cue fell within a word, whose end is news however short.
    mid_word: bool,
}

impl Cuer {
    pub(crate) fn new() -> Self {
        Self {
            network: earshot::Detector::default_boxed(),
            filters: Default::default(),
            last_power: 0.0,
            levels_db: VecDeque::from([decibels(0.0)]),
            stretch: Vec::new(),
            since_cue: 0,
            due: PATIENCE,
            quiet: LONG,
            since_speech: None,
            mid_word: false,
        }
    }

    /// Reads the next frame. A cue is for the moment at its end.
    pub(crate) fn push(&mut self, frame: &Frame) -> (Reading, Option<Cue>) {
        let reading = self.read(frame);
        self.since_cue = if self.quiet >= LONG { 0 } else { self.since_cue + 1 };
        if reading.voiced && (GAP..SHORT).contains(&self.quiet) && self.since_cue >= SPACING {
            self.due = self.due.min(self.since_cue + AFTER_GAP);
        }
        self.quiet = if reading.voiced { 0 } else { self.quiet + 1 };
        self.since_speech = self.since_speech.map(|since| since + 1);
        if reading.voiced || !self.stretch.is_empty() {
            self.stretch.push(reading);
        }
        let pause = match self.quiet {
            0 if self.since_cue >= self.due => Pause::None,
            SHORT => Pause::Short,
            CLEAR => Pause::Clear,
            _ if self.stretch.is_empty() && self.is_over() => Pause::Long,
            _ => return (reading, None),
        };
        (reading, Some(self.cue(pause)))
    }

    fn is_over(&self) -> bool {
        self.since_speech.is_some_and(|since| since > LONG)
    }

    /// The cue for sound that breaks off here.
    pub(crate) fn finish(&mut self) -> Cue {
        std::mem::replace(self, Self::new()).cue(Pause::Long)
    }

    fn cue(&mut self, pause: Pause) -> Cue {
        let (mut lowest_after_db, mut loud) = (f32::INFINITY, 0);
        for Reading { level_db, voiced } in self.stretch.iter().rev() {
            lowest_after_db = lowest_after_db.min(*level_db);
            loud += usize::from(*voiced && *level_db > lowest_after_db + SYLLABLE.1);
        }
        let is_speech = loud >= SYLLABLE.0;
        let is_news = is_speech || self.mid_word;
        if is_news {
            self.since_speech = Some(self.quiet);
        }
        if !self.stretch.is_empty() {
            (self.since_cue, self.due) = (0, PATIENCE);
        }
        self.mid_word = is_speech && pause == Pause::None;
        self.stretch.clear();
        // A noise that proves to be no speech does not keep a sentence open.
        let pause = if self.is_over() { Pause::Long } else { pause };
        self.since_speech.take_if(|_| pause == Pause::Long);
        Cue { pause, is_news }
    }

    fn read(&mut self, frame: &Frame) -> Reading {
        let filtered = frame.map(|sample| {
            self.filters.iter_mut().fold(sample, |input, last| {
                // The offset keeps a long silence from decaying into slow subnormal numbers.
                *last = (input, HIGH_PASS * (last.1 + input - last.0) + 1e-20);
                last.1
            })
        });
        let power = power(&filtered);
        let level_db = decibels((power + std::mem::replace(&mut self.last_power, power)) / 2.0);
        if self.levels_db.len() as u64 > MEMORY {
            self.levels_db.pop_front();
        }
        self.levels_db.push_back(level_db);
        let floor_db = self.levels_db.iter().copied().fold(f32::INFINITY, f32::min);
        let peak_db = self.levels_db.iter().copied().fold(f32::NEG_INFINITY, f32::max);
        let stands_out = level_db > floor_db + ABOVE_FLOOR_DB && level_db > peak_db - BELOW_PEAK_DB;
        Reading { level_db, voiced: self.network.predict_f32(frame) >= 0.5 && stands_out }
    }
}
