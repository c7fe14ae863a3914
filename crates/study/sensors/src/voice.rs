//! The participant's voice, on its way from a microphone to the session.

use std::collections::VecDeque;

use sightline_language::Language;
use sightline_recording::Aloud;
use sightline_session::Session;
use sightline_sound::{VOICE_RATE_HZ, VoiceEncoder};
use sightline_speech_to_text::VoiceRecorder;

use crate::{
    State,
    clock::{Clock, lsl_us},
};

/// Packets are recorded so many at a time.
const BATCH_US: u64 = 200_000;
/// A packet that begins further than this from the end of the last one begins a new stretch.
const SEAM_US: u64 = 2_000;
/// Between two of a simulated participant's remarks.
const SILENCE_S: usize = 15;

pub(crate) struct Voice {
    source: Source,
    /// Each with its start on the session's clock. The session judges a packet only when it is over.
    waiting: VecDeque<(u64, Vec<u8>)>,
    recorded_us: u64,
}

enum Source {
    Microphone(VoiceRecorder),
    /// The packets to repeat, how many have been, and when the next is due.
    Simulated(Vec<Vec<u8>>, usize, u64),
}

impl Voice {
    fn new(source: Source) -> Self {
        Self { source, waiting: VecDeque::new(), recorded_us: 0 }
    }

    pub fn of_microphone(wanted: Option<String>) -> Self {
        Self::new(Source::Microphone(VoiceRecorder::start(wanted)))
    }

    /// A sentence that says what it is. Without espeak-ng, only the silence after it.
    pub fn simulated(language: &Language) -> Self {
        let words = language.words("This is a simulated voice. I am thinking about what to do next.");
        let mut sound = Vec::new();
        if let Ok(clip) = sightline_text_to_speech::mechanical_speech(words, language.code()) {
            let step = f64::from(clip.rate_hz) / f64::from(VOICE_RATE_HZ);
            let pairs = (0..)
                .map(|at| f64::from(at) * step)
                .map_while(|place| Some((place, clip.samples.get(place as usize..)?.first_chunk()?)));
            sound.extend(pairs.map(|(place, &[a, b]): (f64, &[i16; 2])| {
                (f32::from(a) + (f32::from(b) - f32::from(a)) * place.fract() as f32) / 65_536.0
            }));
        }
        sound.resize(sound.len() + SILENCE_S * VOICE_RATE_HZ as usize, 0.0);
        Self::new(Source::Simulated(VoiceEncoder::default().push(&sound), 0, 0))
    }

    pub fn microphone(&self) -> Option<&VoiceRecorder> {
        if let Source::Microphone(recorder) = &self.source { Some(recorder) } else { None }
    }

    pub fn state(&self) -> Option<State> {
        let microphone = self.microphone()?.state().microphone;
        let is_awaited = microphone.is_none();
        let found = microphone.unwrap_or_else(|| Err("Opening the microphone.".into())).map(|it| it.name);
        Some(State { what: "think_aloud".into(), is_required: true, found, is_awaited })
    }

    pub fn discard(&mut self) {
        while self.microphone().and_then(VoiceRecorder::poll).is_some() {}
    }

    pub fn follow(&mut self, clock: &Clock, session: &Session) {
        if let Source::Simulated(packets, said, due_us) = &mut self.source {
            // Each trial, and each return from a pause, begins with the whole sentence.
            if !session.records_voice() {
                (*said, *due_us) = (0, session.time_us() + 2 * BATCH_US);
            }
            while *due_us < session.time_us() {
                self.waiting.push_back((*due_us, packets[*said % packets.len()].clone()));
                (*said, *due_us) = (*said + 1, *due_us + Aloud::PACKET_US);
            }
        }
        if session.time_us() >= self.recorded_us + BATCH_US {
            self.record(clock, session);
        }
    }

    pub fn record(&mut self, clock: &Clock, session: &Session) {
        while let Some((began, packets)) = self.microphone().and_then(VoiceRecorder::poll) {
            let starts_us = (clock.session_us(lsl_us(began))..).step_by(Aloud::PACKET_US as usize);
            self.waiting
                .extend(starts_us.zip(packets).filter_map(|(start_us, it)| Some((start_us.try_into().ok()?, it))));
        }
        self.recorded_us = session.time_us();
        let is_over = |(start_us, _): &mut (u64, Vec<u8>)| *start_us + Aloud::PACKET_US + SEAM_US <= session.time_us();
        while let Some((start_us, first)) = self.waiting.pop_front_if(is_over) {
            let mut packets = vec![first];
            let follows = |next: &mut (u64, Vec<u8>), count: usize| {
                is_over(next) && next.0.abs_diff(start_us + count as u64 * Aloud::PACKET_US) <= SEAM_US
            };
            while let Some((_, next)) = self.waiting.pop_front_if(|next| follows(next, packets.len())) {
                packets.push(next);
            }
            session.record_voice(start_us, &packets);
        }
    }
}
