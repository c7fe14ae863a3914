//! A participant's own voice: taken from a microphone as Opus packets, and transcribed afterwards.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
    time::{Duration, Instant},
};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, unbounded};
use sightline_sound::{ENCODER_DELAY_US, PACKET_SAMPLES, VoiceEncoder, decode_voice};
use sightline_tick::{Heard, Sentence};

use crate::{
    Error, Microphone, Recogniser, SpeechModel,
    frames::{FRAME_SAMPLES, RATE_HZ, decibels, duration, power},
    microphone::Recording,
    transcriber::Transcriber,
};

const RETRY: Duration = Duration::from_secs(1);
/// A microphone that gives nothing but zeros for this long is muted.
const MUTED_AFTER: Duration = Duration::from_secs(20);
/// The sound's clock may run this much slower than ours. One that runs faster is followed at once.
const SLOWEST: f64 = 1.0005;

/// Records on a thread of its own until it is dropped. A microphone that fails is tried again every second.
pub struct VoiceRecorder {
    packets: Receiver<(Instant, Vec<Vec<u8>>)>,
    choices: Sender<Option<String>>,
    state: Arc<Mutex<VoiceState>>,
}

/// How a [`VoiceRecorder`] is doing.
#[derive(Debug, Clone, Default)]
pub struct VoiceState {
    /// The one that works, or else the cause and the remedy. `None` until it has been tried.
    pub microphone: Option<Result<Microphone, String>>,
    /// For a meter, in dB of full scale.
    pub level_db: f32,
}

struct Taker {
    packets: Sender<(Instant, Vec<Vec<u8>>)>,
    choices: Receiver<Option<String>>,
    state: Arc<Mutex<VoiceState>>,
}

fn lock(state: &Mutex<VoiceState>) -> MutexGuard<'_, VoiceState> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

impl VoiceRecorder {
    /// From the microphone that is named as in [`crate::Input::Microphone`].
    pub fn start(wanted: Option<String>) -> Self {
        let ((send, packets), (choices, chosen)) = (unbounded(), unbounded());
        let state = Arc::new(Mutex::new(VoiceState { microphone: None, level_db: decibels(0.0) }));
        let taker = Taker { packets: send, choices: chosen, state: state.clone() };
        thread::spawn(move || taker.run(wanted));
        Self { packets, choices, state }
    }

    /// Changes to another microphone.
    pub fn choose(&self, microphone: Option<String>) {
        drop(self.choices.send(microphone));
    }

    /// The next packets that have come, with the moment at which their sound began.
    pub fn poll(&self) -> Option<(Instant, Vec<Vec<u8>>)> {
        self.packets.try_recv().ok()
    }

    /// How it is doing now.
    pub fn state(&self) -> VoiceState {
        lock(&self.state).clone()
    }
}

impl Taker {
    fn run(self, mut wanted: Option<String>) {
        loop {
            if let Err(fault) = Recording::start(wanted.as_deref()).and_then(|recording| self.take(recording)) {
                *lock(&self.state) = VoiceState { microphone: Some(Err(fault.to_string())), level_db: decibels(0.0) };
            }
            match self.choices.recv_timeout(RETRY) {
                Ok(other) => wanted = other,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    /// Until it fails, another is chosen, or nobody listens.
    fn take(&self, mut recording: Recording) -> Result<(), Error> {
        let (mut encoder, mut sounded) = (VoiceEncoder::default(), None::<Instant>);
        // When the sound so far ended, and how much of it is in no packet yet.
        let (mut end, mut waiting) = (None::<Instant>, 0);
        while self.choices.is_empty() {
            let Some(frames) = recording.read()? else {
                (encoder, end, waiting) = Default::default();
                continue;
            };
            // Sound is never early, so the earliest that any of it came tells its time best.
            let (now, length) = (Instant::now(), duration(frames.len() as u64));
            let until = *end.insert(end.map_or(now, |end| now.min(end + length.mul_f64(SLOWEST))));
            waiting += frames.len() * FRAME_SAMPLES;
            let since = Duration::from_micros((waiting * 1_000_000 / RATE_HZ) as u64 + ENCODER_DELAY_US);
            let packets = encoder.push(frames.as_flattened());
            waiting -= packets.len() * PACKET_SAMPLES;
            if self.packets.send((until.checked_sub(since).unwrap_or(until), packets)).is_err() {
                break;
            }

            let loudest = frames.iter().map(power).fold(0.0, f32::max);
            sounded = sounded.filter(|_| loudest == 0.0).or(Some(now));
            let microphone = match sounded.is_some_and(|then| now - then > MUTED_AFTER) {
                true => Err(Error::Silence(recording.microphone.name.clone()).to_string()),
                false => Ok(recording.microphone.clone()),
            };
            let mut state = lock(&self.state);
            *state = VoiceState { microphone: Some(microphone), level_db: decibels(loudest).max(state.level_db - 2.0) };
        }
        Ok(())
    }
}

impl SpeechModel {
    /// The sentences in Opus packets that have their times. The sound is never written anywhere. `progress` hears the
    /// time that has been reached.
    pub fn transcribe_voice(
        &self,
        packets: impl Iterator<Item = (u64, Vec<u8>)>,
        progress: impl FnMut(u64),
    ) -> Result<Vec<Sentence>, Error> {
        transcribe(self.load()?, self.language(), packets, progress)
    }
}

fn transcribe(
    recogniser: impl Recogniser,
    language: &'static str,
    packets: impl Iterator<Item = (u64, Vec<u8>)>,
    mut progress: impl FnMut(u64),
) -> Result<Vec<Sentence>, Error> {
    let mut sentences = Vec::new();
    let mut transcriber = Transcriber::new(recogniser, language, |heard| {
        if let Heard::Sentence(sentence) = heard {
            sentences.push(sentence);
        }
    });
    // The samples from the start of the frame `number` on.
    let (mut number, mut waiting) = (0, Vec::new());
    for (place, sound) in decode_voice(packets) {
        let (frame, within) = (place / FRAME_SAMPLES as u64, place as usize % FRAME_SAMPLES);
        if frame > number + 1 {
            (number, waiting) = (frame, vec![0.0; within]);
        } else if frame + 1 < number {
            // The microphone's clock has run ahead of ours.
            continue;
        }
        waiting.extend(sound);
        for frame in waiting.as_chunks().0 {
            transcriber.push(number, *frame);
            number += 1;
        }
        waiting.drain(..waiting.len() / FRAME_SAMPLES * FRAME_SAMPLES);
        while transcriber.has_work() {
            transcriber.work()?;
            progress(transcriber.done_us());
        }
    }
    transcriber.break_off();
    while transcriber.has_work() {
        transcriber.work()?;
    }
    drop(transcriber);
    Ok(sentences)
}
