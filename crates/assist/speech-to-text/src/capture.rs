//! The thread that reads the input, and hands its frames over in time.

use std::{
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};

use crate::{
    Error, Event,
    file::{AudioFile, Part},
    frames::{FRAME_US, Frame, decibels, duration, power},
    listener::Shared,
    microphone::Recording,
};

/// A microphone that has failed is tried again this often.
const RETRY: Duration = Duration::from_secs(1);

/// How far the meter falls in a frame: 30 dB a second.
const FALL_DB: f32 = 0.5;

/// What the transcribing thread is given. A jump in the frames' numbers is sound that is missing.
pub(crate) enum Piece {
    Frame(u64, Box<Frame>),
    /// The sound stops here for now.
    Break,
    /// A break that was asked for under this number.
    Settle(u64),
    /// The input is over, at this frame.
    End(u64, Result<(), Error>),
}

pub(crate) struct Capture {
    pub(crate) shared: Arc<Shared>,
    pub(crate) pieces: Sender<Piece>,
    pub(crate) events: Sender<Event>,
    /// The time of frame 0, unless the input waits for the transcription.
    pub(crate) began: Option<Instant>,
    /// The number of the next frame.
    pub(crate) next: u64,
}

impl Capture {
    pub(crate) fn play(mut self, path: &std::path::Path) {
        let result = AudioFile::open(path).and_then(|file| self.read(file));
        drop(self.pieces.send(Piece::End(self.next, result)));
    }

    fn read(&mut self, mut file: AudioFile) -> Result<(), Error> {
        self.shared.status().length = file.length();
        while !self.shared.is_stopped() {
            let parts = file.read()?;
            if parts.is_empty() {
                file.shortfall().into_iter().for_each(|warning| drop(self.events.send(Event::Warning(warning))));
                break;
            }
            for part in parts {
                match part {
                    Part::Damage(length) => self.next += (length.as_micros() as u64 + FRAME_US / 2) / FRAME_US,
                    Part::Sound(frames) => frames.into_iter().for_each(|frame| {
                        if let Some(began) = self.began {
                            thread::sleep(duration(self.next + 1).saturating_sub(began.elapsed()));
                        }
                        self.send(frame);
                    }),
                }
            }
        }
        Ok(())
    }

    /// Records until the listener is dropped, from whichever microphone was `chosen` last.
    pub(crate) fn record(mut self, mut wanted: Option<String>, chosen: &Receiver<Option<String>>) {
        while !self.shared.is_stopped() {
            let recorded = Recording::start(wanted.as_deref()).and_then(|recording| self.keep(recording, chosen));
            drop(self.pieces.try_send(Piece::Break));
            if let Err(fault) = recorded {
                self.tell(Err(fault.to_string()));
            }
            match chosen.recv_timeout(RETRY) {
                Ok(other) => wanted = other,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
    }

    /// Until it fails, or another is chosen.
    fn keep(&mut self, mut recording: Recording, chosen: &Receiver<Option<String>>) -> Result<(), Error> {
        let mut after_gap = true;
        while chosen.is_empty() && !self.shared.is_stopped() {
            let Some(frames) = recording.read()? else {
                after_gap = true;
                continue;
            };
            if !frames.is_empty() && std::mem::take(&mut after_gap) {
                self.tell(Ok(recording.microphone.clone()));
                let now = self.began.map_or(0, |began| began.elapsed().as_micros() as u64 / FRAME_US);
                self.next = now.saturating_sub(frames.len() as u64).max(self.next + 1);
            }
            frames.into_iter().for_each(|frame| self.send(frame));
        }
        Ok(())
    }

    fn tell(&self, state: Result<crate::Microphone, String>) {
        let mut status = self.shared.status();
        if status.microphone.as_ref() != Some(&state) {
            (status.microphone, status.level_db) = (Some(state.clone()), decibels(0.0));
            drop(self.events.send(Event::Microphone(state)));
        }
    }

    fn send(&mut self, frame: Frame) {
        let mut status = self.shared.status();
        status.level_db = decibels(power(&frame)).max(status.level_db - FALL_DB);
        status.captured = Some((duration(self.next + 1), Instant::now()));
        drop(status);
        let piece = Piece::Frame(self.next, Box::new(frame));
        self.next += 1;
        // Live sound cannot wait. The frame after those that did not fit shows the gap.
        if self.began.is_some() { drop(self.pieces.try_send(piece)) } else { drop(self.pieces.send(piece)) }
    }
}
