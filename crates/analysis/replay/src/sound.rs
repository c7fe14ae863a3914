//! What could be heard at any time. Sound is looked up by the picture's time, so the two cannot drift apart.

use std::{
    collections::BTreeMap,
    ops::{Range, RangeInclusive},
};

use bevy_math::Vec3;
use sightline_recording::Record;
use sightline_sound::RATE_HZ;
use sightline_tick::{Clip, Signal, Sound, seconds};

use crate::{Playhead, Replay, ReplayError};

/// The silence after each line, as when it was spoken.
const BREATH_S: f64 = 0.125;
/// How long a word is shown whose sound was not stored.
const WORD_S: f64 = 0.42;
/// Within this distance a sound has its full level.
const NEAR_M: f32 = 0.9;

/// The speech and the short sounds of a recording. Looping sounds are on the stage.
#[derive(Debug, Default)]
pub struct Soundtrack {
    voice: BTreeMap<String, Clip>,
    speech: Vec<Speech>,
    sounds: Vec<(u64, Sound, Vec3)>,
    paused: bool,
}

/// Lasts until the next.
#[derive(Debug, Clone)]
struct Speech {
    tick: u64,
    lines: Vec<String>,
    /// How much of the lines had been said before a pause.
    said_s: f64,
    held: bool,
}

impl Soundtrack {
    /// Outside these speeds, playing is silent.
    pub const SPEEDS: RangeInclusive<f64> = 0.5..=2.0;

    /// Changes whenever speech starts, stops, or is held by a pause.
    pub fn utterance(&self, tick: u64) -> usize {
        self.speech.partition_point(|speech| speech.tick <= tick)
    }

    /// The line being said at a time.
    pub fn caption(&self, time_s: f64) -> Option<&str> {
        self.lines_from(time_s).next().map(|(line, _)| line)
    }

    /// All that is left to say at a time, if nothing cuts it short.
    pub fn speech_from(&self, time_s: f64) -> Option<Clip> {
        let mut rest: Option<Clip> = None;
        for (line, into_s) in self.lines_from(time_s) {
            let Some(Clip { rate_hz, samples }) = self.voice.get(line) else { continue };
            let count = |length_s: f64| (length_s * f64::from(*rate_hz)).round() as usize;
            let whole = samples.iter().copied().chain(std::iter::repeat_n(0, count(BREATH_S)));
            let rest = rest.get_or_insert(Clip { rate_hz: *rate_hz, samples: Vec::new() });
            rest.samples.extend(whole.skip(count(into_s)));
        }
        rest
    }

    /// The short sounds that start in some ticks.
    pub fn sounds(&self, ticks: Range<u64>) -> impl Iterator<Item = Signal> {
        self.starting(ticks).iter().map(|&(_, sound, place)| Signal::Play(sound, place))
    }

    fn starting(&self, ticks: Range<u64>) -> &[(u64, Sound, Vec3)] {
        let rest = &self.sounds[self.sounds.partition_point(|sound| sound.0 < ticks.start)..];
        &rest[..rest.partition_point(|sound| sound.0 < ticks.end)]
    }

    /// The lines that are not over at a time, each with how far into it that is.
    fn lines_from(&self, time_s: f64) -> impl Iterator<Item = (&str, f64)> {
        let speech = self.speech[..self.utterance(Playhead::tick_at(time_s))].last().filter(|speech| !speech.held);
        let mut into_s = speech.map_or(0.0, |speech| speech.said_s + time_s - seconds(speech.tick));
        speech.into_iter().flat_map(|speech| &speech.lines).filter_map(move |line| {
            let spoken_s = self.voice.get(line).map(|clip| clip.samples.len() as f64 / f64::from(clip.rate_hz));
            let begun_s = into_s;
            into_s -= spoken_s.unwrap_or(WORD_S * line.split_whitespace().count() as f64) + BREATH_S;
            (into_s < 0.0).then_some((line.as_str(), begun_s))
        })
    }

    fn speech_sample(&self, time_s: f64) -> Option<f32> {
        let (line, into_s) = self.lines_from(time_s).next()?;
        Some(sample_of(self.voice.get(line)?, into_s))
    }

    pub(crate) fn add(&mut self, tick: u64, record: &Record) {
        match record {
            Record::Voice(voice) => self.voice.extend(voice.clip().map(|clip| (voice.line.clone(), clip))),
            Record::Said(said) => {
                self.speech.push(Speech { tick, lines: said.lines.clone(), said_s: 0.0, held: self.paused });
            }
            Record::Pause(pause) => {
                self.paused = pause.reason.is_some();
                if let Some(last) = self.speech.last() {
                    let said_s = last.said_s + if last.held { 0.0 } else { seconds(tick.saturating_sub(last.tick)) };
                    self.speech.push(Speech { tick, lines: last.lines.clone(), said_s, held: self.paused });
                }
            }
            Record::Played(played) => {
                if let Some(Signal::Play(sound, place)) = played.signal() {
                    self.sounds.push((tick, sound, place));
                }
            }
            _ => {}
        }
    }
}

pub(crate) fn sample_of(clip: &Clip, into_s: f64) -> f32 {
    let place = into_s.max(0.0) * f64::from(clip.rate_hz);
    let [before, after] = [0, 1].map(|step| f32::from(*clip.samples.get(place as usize + step).unwrap_or(&0)));
    (before + (after - before) * place.fract() as f32) / 32768.0
}

/// Makes the sound of a video: both voices, short sounds and hums, as loud as they were at the head, in mono.
pub struct Mixer {
    sounds: BTreeMap<Sound, Vec<f32>>,
    longest_s: f64,
}

impl Default for Mixer {
    fn default() -> Self {
        let sounds = BTreeMap::from(sightline_sound::ALL.map(|sound| (sound, sightline_sound::synthesise(sound))));
        Self { longest_s: sounds.values().map(Vec::len).max().unwrap_or(0) as f64 / f64::from(RATE_HZ), sounds }
    }
}

impl Mixer {
    /// Samples in a second.
    pub const RATE_HZ: u32 = RATE_HZ;

    /// The samples with these numbers, of playing from `from_s` at `speed`. Ask for about a tick's worth at a time:
    /// loudness is that of the first.
    pub fn mix(
        &self,
        replay: &mut Replay,
        (from_s, speed): (f64, f64),
        samples: Range<u64>,
    ) -> Result<Vec<f32>, ReplayError> {
        let time_of = |sample: u64| from_s + speed * sample as f64 / f64::from(RATE_HZ);
        let (start_s, end_s) = (time_of(samples.start), time_of(samples.end));
        let head = replay.body(Playhead::tick_at(start_s))?.head;
        let level = |place: Vec3| NEAR_M / head.map_or(NEAR_M, |head| head.position.distance(place).max(NEAR_M));
        let hums = replay.seeker.stage(Playhead::tick_at(start_s))?.hums.clone();
        replay.think_aloud.prepare(start_s);
        let (track, aloud) = (replay.soundtrack(), replay.think_aloud());
        let short = track.starting(Playhead::tick_at(start_s - self.longest_s)..Playhead::tick_at(end_s) + 1);
        let sample = |time_s: f64| {
            let count = |since_s: f64| ((time_s - since_s) * f64::from(RATE_HZ)).round() as usize;
            // Two pans must not play the same loop in step.
            let looped = hums.iter().map(|hum| {
                let sound = &self.sounds[&hum.sound];
                sound[count(-0.37 * f64::from(hum.id % 9)) % sound.len()] * hum.gain * level(hum.position)
            });
            let played = short.iter().filter(|sound| seconds(sound.0) <= time_s).filter_map(|(tick, sound, place)| {
                Some(self.sounds[sound].get(count(seconds(*tick)))? * level(*place))
            });
            looped
                .chain(played)
                .chain(track.speech_sample(time_s))
                .chain(aloud.sample(time_s))
                .sum::<f32>()
                .clamp(-1.0, 1.0)
        };
        Ok(samples.map(time_of).map(sample).collect())
    }
}
