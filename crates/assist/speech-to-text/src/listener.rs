//! The handle of a running transcription, and the thread that transcribes.

use std::{
    panic::{self, AssertUnwindSafe},
    path::PathBuf,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};
use sightline_tick::Heard;

use crate::{
    Error, Microphone, Recogniser, SpeechModel,
    capture::{Capture, Piece},
    file::AudioFile,
    frames::{decibels, duration, frames},
    transcriber::Transcriber,
};

/// Live sound that has waited longer is given up, and told as [`Heard::Lost`].
pub const MAX_BACKLOG: Duration = Duration::from_secs(30);

/// A longer backlog than this is more than one transcription takes.
const BEHIND: Duration = Duration::from_secs(5);

/// What to listen to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Input {
    /// By its id or a part of its name, or else the system's default.
    Microphone(Option<String>),
    /// A file at its own pace, as if it were a microphone.
    Playing(PathBuf),
    /// A file as fast as it is transcribed. The words do not depend on how fast that is.
    File(PathBuf),
}

impl Input {
    /// Fails at once for a file that cannot be listened to, which a [`Listener`] tells only once its model is loaded.
    pub fn check(&self) -> Result<(), Error> {
        match self {
            // Looking into a pipe would use up its start.
            Self::Playing(path) | Self::File(path) if path.is_file() || path.is_dir() || !path.exists() => {
                AudioFile::open(path).map(drop)
            }
            _ => Ok(()),
        }
    }
}

/// News from a [`Listener`].
#[derive(Debug)]
pub enum Event {
    /// Its times are from the start of the sound.
    Heard(Heard),
    /// This microphone now works, or else the cause and the remedy. A failed one is tried again every second.
    Microphone(Result<Microphone, String>),
    /// Something is amiss with the file, but not enough to stop.
    Warning(String),
    /// The last event: the file is over, or it or the model has failed.
    Ended(Result<(), Error>),
}

/// How a [`Listener`] is doing.
#[derive(Debug, Clone, PartialEq)]
pub struct Status {
    /// For a meter: from -100 to 0 dB of full scale. It rises at once and falls slowly.
    pub level_db: f32,
    /// Live sound that is waiting to be transcribed.
    pub backlog: Duration,
    /// How much of the sound has been transcribed.
    pub transcribed: Duration,
    /// A file's length, if it tells.
    pub length: Option<Duration>,
    /// The model is loaded.
    pub is_ready: bool,
    /// As in the last [`Event::Microphone`].
    pub microphone: Option<Result<Microphone, String>>,
    /// How much sound has come, and when the last of it did.
    pub(crate) captured: Option<(Duration, Instant)>,
}

impl Status {
    /// Whether the backlog is long enough to tell the operator.
    pub fn is_behind(&self) -> bool {
        self.backlog > BEHIND
    }
}

pub(crate) struct Shared {
    status: Mutex<Status>,
    stopped: AtomicBool,
}

impl Shared {
    pub(crate) fn status(&self) -> MutexGuard<'_, Status> {
        self.status.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }
}

/// Listens on threads of its own. Only [`Listener::wait`] blocks, and dropping it, which lets the model finish its
/// call: whisper.cpp must not be running when the process exits.
pub struct Listener {
    shared: Arc<Shared>,
    events: Receiver<Event>,
    choices: Sender<Option<String>>,
    /// The way that the sound takes, so that an order keeps its place in it.
    pieces: Sender<Piece>,
    is_live: bool,
    transcribing: Option<JoinHandle<()>>,
}

impl Listener {
    /// The sound starts at once, and waits while the model loads. Call [`SpeechModel::fetch`] first.
    pub fn start(input: Input, model: SpeechModel) -> Self {
        Self::with(input, model.language(), move || model.load())
    }

    /// The same with any recogniser, which `load` makes on the transcribing thread.
    pub fn with<R: Recogniser>(
        input: Input,
        language: &'static str,
        load: impl FnOnce() -> Result<R, Error> + Send + 'static,
    ) -> Self {
        let status = Status {
            level_db: decibels(0.0),
            backlog: Duration::ZERO,
            transcribed: Duration::ZERO,
            length: None,
            is_ready: false,
            microphone: None,
            captured: None,
        };
        let shared = Arc::new(Shared { status: Mutex::new(status), stopped: AtomicBool::new(false) });
        let is_live = !matches!(input, Input::File(_));
        let room = if is_live { 2 * MAX_BACKLOG.as_millis() as u64 } else { 1000 };
        let ((pieces, arriving), (tell, events)) = (bounded(frames(room) as usize), unbounded());
        let (choices, chosen) = unbounded();

        let began = is_live.then(Instant::now);
        let capture = Capture { shared: shared.clone(), pieces: pieces.clone(), events: tell.clone(), began, next: 0 };
        let capturing = thread::spawn(move || match input {
            Input::Microphone(wanted) => capture.record(wanted, &chosen),
            Input::Playing(path) | Input::File(path) => capture.play(&path),
        });
        let state = shared.clone();
        let transcribing = thread::spawn(move || {
            let listen = || {
                let recogniser = load()?;
                state.status().is_ready = true;
                let tell = |heard| drop(tell.send(Event::Heard(heard)));
                transcribe(Transcriber::new(recogniser, language, tell), &arriving, &capturing, &state, is_live)
            };
            // Even a bug must end in an event, or a trial would go on deaf.
            let result = panic::catch_unwind(AssertUnwindSafe(listen));
            let result = result.unwrap_or_else(|_| Err(Error::Transcription("it crashed".into())));
            state.stopped.store(true, Ordering::Relaxed);
            drop(tell.send(Event::Ended(result)));
        });
        Self { shared, events, choices, pieces, is_live, transcribing: Some(transcribing) }
    }

    /// The next event, if one has come.
    pub fn poll(&self) -> Option<Event> {
        self.events.try_recv().ok()
    }

    /// The next event, if one comes in time.
    pub fn wait(&self, patience: Duration) -> Option<Event> {
        self.events.recv_timeout(patience).ok()
    }

    /// How it is doing now.
    pub fn status(&self) -> Status {
        let status = self.shared.status().clone();
        let captured = status.captured.filter(|_| self.is_live).map_or(Duration::ZERO, |(captured, _)| captured);
        Status { backlog: captured.saturating_sub(status.transcribed), ..status }
    }

    /// Ends the sentence where the sound is now. [`Heard::Settled`] follows it, unless a minute of sound is waiting.
    pub fn settle(&self, number: u64) {
        drop(self.pieces.try_send(Piece::Settle(number)));
    }

    /// Changes to another microphone, named as in [`Input::Microphone`]. A file goes on playing.
    pub fn choose(&self, microphone: Option<String>) {
        drop(self.choices.send(microphone));
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.shared.stopped.store(true, Ordering::Relaxed);
        drop(self.transcribing.take().map(JoinHandle::join));
    }
}

fn transcribe(
    mut transcriber: Transcriber<impl Recogniser, impl FnMut(Heard)>,
    arriving: &Receiver<Piece>,
    capturing: &JoinHandle<()>,
    shared: &Shared,
    is_live: bool,
) -> Result<(), Error> {
    let mut ended = None;
    while !shared.is_stopped() {
        if !transcriber.has_work() {
            if let Some(result) = ended {
                return result;
            }
            match arriving.recv_timeout(Duration::from_millis(100)) {
                Ok(piece) => ended = take(&mut transcriber, piece),
                Err(_) if capturing.is_finished() && arriving.is_empty() && !shared.is_stopped() => {
                    return Err(Error::Transcription("the input crashed".into()));
                }
                Err(_) => {}
            }
        }
        // Knowing all that has come meanwhile, the transcriber can pass over guesses that are stale already.
        while let Some(piece) = (is_live && ended.is_none()).then(|| arriving.try_recv().ok()).flatten() {
            ended = take(&mut transcriber, piece);
        }
        if duration(transcriber.backlog()) > MAX_BACKLOG {
            transcriber.give_up();
        }
        transcriber.work()?;
        shared.status().transcribed = Duration::from_micros(transcriber.done_us());
    }
    Ok(())
}

/// Gives the input's result at its end.
fn take(transcriber: &mut Transcriber<impl Recogniser, impl FnMut(Heard)>, piece: Piece) -> Option<Result<(), Error>> {
    match piece {
        Piece::Frame(number, frame) => transcriber.push(number, *frame),
        Piece::Break => transcriber.break_off(),
        Piece::Settle(number) => transcriber.break_off_for(number),
        Piece::End(number, result) => {
            transcriber.skip_to(number);
            transcriber.break_off();
            return Some(result);
        }
    }
    None
}
