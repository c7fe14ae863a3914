//! The participant's own voice, which is kept as packets and decoded a stretch at a time.

use sightline_recording::{Aloud, Utterance};
use sightline_sound::{VOICE_RATE_HZ, decode_voice};
use sightline_tick::Clip;

/// The decoder needs this much before the first sample that is wanted.
const RUN_UP_US: u64 = 200_000;

/// What the participant said.
#[derive(Debug, Default)]
pub struct ThinkAloud {
    packets: Vec<(u64, Vec<u8>)>,
    pub(crate) sentences: Vec<Utterance>,
    /// The stretch that was last mixed, with its start.
    decoded: Option<(f64, Clip)>,
}

impl ThinkAloud {
    /// The length of a [stretch](ThinkAloud::stretch).
    pub const STRETCH_S: f64 = 20.0;

    pub(crate) fn add(&mut self, aloud: &Aloud) {
        self.packets.extend(aloud.packets());
    }

    /// The sentence being said at a time, if there is a transcript.
    pub fn caption(&self, time_s: f64) -> Option<&str> {
        self.sentences.iter().find(|it| (it.start_s..it.end_s).contains(&time_s)).map(|it| it.text.as_str())
    }

    /// The sound from a time on, with a second to spare. `None` where none was recorded.
    pub fn stretch(&self, from_s: f64) -> Option<Clip> {
        let (from_us, length_s) = ((from_s * 1e6) as u64, Self::STRETCH_S + 1.0);
        let rest = &self.packets[self.packets.partition_point(|it| it.0 + RUN_UP_US < from_us)..];
        let own = &rest[..rest.partition_point(|it| it.0 < from_us + (length_s * 1e6) as u64)];
        own.first()?;
        let count = |time_s: f64| (time_s * f64::from(VOICE_RATE_HZ)).round() as u64;
        let (first, mut samples) = (count(from_s), vec![0; count(length_s) as usize]);
        for (place, sound) in decode_voice(own.iter().map(|(time_us, packet)| (*time_us, packet))) {
            let kept = samples.iter_mut().skip(place.saturating_sub(first) as usize);
            kept.zip(sound.iter().skip(first.saturating_sub(place) as usize))
                .for_each(|(to, from)| *to = (from * 32767.0) as i16);
        }
        Some(Clip { rate_hz: VOICE_RATE_HZ, samples })
    }

    /// Makes [`ThinkAloud::sample`] ready for the second after a time.
    pub(crate) fn prepare(&mut self, time_s: f64) {
        if self.decoded.as_ref().is_none_or(|(from_s, _)| !(0.0..Self::STRETCH_S).contains(&(time_s - from_s))) {
            self.decoded = self.stretch(time_s).map(|clip| (time_s, clip));
        }
    }

    pub(crate) fn sample(&self, time_s: f64) -> Option<f32> {
        self.decoded.as_ref().map(|(from_s, clip)| crate::sound::sample_of(clip, time_s - from_s))
    }
}
