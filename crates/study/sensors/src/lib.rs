//! The lab's other instruments: streams of the Lab Streaming Layer, in and out, and the participant's voice.
//!
//! Threads do all the waiting. A tick only takes what they have left, before and after [`Session::tick`].

mod clock;
mod drift;
mod finding;
mod gaze;
mod inflow;
mod outlets;
mod receiver;
mod simulated;
mod voice;

use std::{
    thread,
    time::{Duration, Instant},
};

use bevy_math::Vec2;
use sightline_design::{GazeForm, WantedStream};
use sightline_session::{PendingSession, Session};
use sightline_speech_to_text::VoiceRecorder;
use sightline_tick::{Command, InputFrame, Report};

use crate::{
    clock::Clock, gaze::StreamGaze, inflow::Inflow, outlets::Outlets, simulated::SimulatedStream, voice::Voice,
};
pub use crate::{drift::Drift, finding::on_the_network};

/// At the end of a session, samples that are on their way are awaited for this long.
const LAST_WAIT: Duration = Duration::from_millis(300);

/// Those of one sitting. For a study that asks for none, it does nothing and opens no port.
#[derive(Default)]
pub struct Sensors {
    clock: Clock,
    inflows: Vec<Inflow>,
    simulated: Vec<SimulatedStream>,
    /// With the place of its stream among the inflows.
    gaze: Option<(usize, StreamGaze)>,
    outlets: Outlets,
    voice: Option<Voice>,
    /// What the record was last told of each of [`Sensors::states`].
    told: Vec<Told>,
    ticks: u64,
    is_finished: bool,
}

/// How a stream or the microphone is doing.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct State {
    /// What the record calls it: `stream_NAME`, or `think_aloud`.
    pub what: String,
    /// Whether nobody starts without it, and its loss pauses a trial.
    pub is_required: bool,
    /// What is arriving, or else the cause and the remedy.
    pub found: Result<String, String>,
    /// It has not had the time to be found yet.
    pub is_awaited: bool,
}

#[derive(Default)]
struct Told {
    value: String,
    /// The present fault has paused this attempt at a trial, and from then on the operator decides.
    has_paused: bool,
}

impl Sensors {
    /// Looks for the study's streams and offers its own. A person's `microphone` is named as in the settings.
    pub fn connect(sitting: &PendingSession, microphone: Option<String>) -> Result<Self, String> {
        let (study, is_person) = (sitting.protocol().study(), !sitting.participant().simulated);
        let form = |(at, wanted): (usize, &WantedStream)| Some((at, StreamGaze::new(wanted.gaze.clone()?)));
        let voice = || if is_person { Voice::of_microphone(microphone) } else { Voice::simulated(&study.language) };
        Ok(Self {
            inflows: study.lsl.streams.iter().cloned().map(Inflow::start).collect(),
            // A simulated participant acts on their own gaze.
            gaze: study.lsl.streams.iter().enumerate().find_map(form).filter(|_| is_person),
            outlets: Outlets::open(&study.lsl, sitting.identity())?,
            voice: study.think_aloud.then(voice),
            ..Self::default()
        })
    }

    /// Signals and a voice that are made up, on the session's own clock. They use no network.
    pub fn simulated(session: &Session) -> Self {
        let study = session.protocol().study();
        Self {
            simulated: study.lsl.streams.iter().map(|it| SimulatedStream::new(it, session.participant())).collect(),
            voice: study.think_aloud.then(|| Voice::simulated(&study.language)),
            ..Self::default()
        }
    }

    /// Tells what the session's clock showed at an instant.
    pub fn set_clock(&mut self, instant: Instant, time_us: u64) {
        self.clock.set(instant, time_us);
    }

    /// Whether the gaze comes as a place on the screen, which the window must then fill.
    pub fn needs_screen(&self) -> bool {
        self.gaze.as_ref().is_some_and(|(_, gaze)| gaze.form() == GazeForm::Screen)
    }

    /// Tells half the width and height of the window's view, a metre ahead.
    pub fn set_screen(&mut self, half_size: Vec2) {
        self.gaze.iter_mut().for_each(|(_, gaze)| gaze.screen = half_size);
    }

    /// Each stream in the study's order, and then the microphone.
    pub fn states(&self) -> Vec<State> {
        self.inflows.iter().map(Inflow::state).chain(self.voice.as_ref().and_then(Voice::state)).collect()
    }

    /// Why the study cannot start yet, with the remedy.
    pub fn obstacle(&self) -> Option<String> {
        self.states().into_iter().filter(|state| state.is_required).find_map(|state| state.found.err())
    }

    /// Waits until each has had the time to be found. Fails with the [obstacle](Sensors::obstacle).
    pub fn wait(&self) -> Result<(), String> {
        while self.states().iter().any(|state| state.is_awaited) {
            thread::sleep(Duration::from_millis(20));
        }
        self.obstacle().map_or(Ok(()), Err)
    }

    /// The one that records a person's voice.
    pub fn microphone(&self) -> Option<&VoiceRecorder> {
        self.voice.as_ref()?.microphone()
    }

    /// Throws away what has come, while there is no session to keep it.
    pub fn discard(&mut self) {
        self.inflows.iter().for_each(|inflow| inflow.blocks().for_each(drop));
        self.voice.iter_mut().for_each(Voice::discard);
    }

    /// Before a tick: adds the readings, the gaze, news of the instruments, and perhaps a pause.
    pub fn add_to(&mut self, frame: &mut InputFrame, session: &Session) {
        self.inflows.iter_mut().for_each(|inflow| inflow.pass_on(&self.clock, frame, session));
        self.simulated.iter_mut().for_each(|stream| stream.pass_on(frame, session));
        if let Some((at, gaze)) = &mut self.gaze {
            gaze.replace(frame, self.inflows[*at].latest(&self.clock), session.input_profile());
        }
        self.outlets.expect(&frame.samples);
        self.ticks += 1;
        // Ten times a second is often enough for the words that this takes.
        if self.ticks % 9 == 1 || session.progress().trial_begins {
            self.watch(frame, session);
        }
    }

    fn watch(&mut self, frame: &mut InputFrame, session: &Session) {
        let (states, progress) = (self.states(), session.progress());
        self.told.resize_with(states.len(), Told::default);
        for (State { what, is_required, found, is_awaited }, told) in states.into_iter().zip(&mut self.told) {
            let value = found.as_ref().unwrap_or_else(|fault| fault).lines().next().unwrap_or_default();
            if told.value != value && !is_awaited {
                told.value = value.into();
                frame.reports.push(Report::Device { what, value: value.into() });
            }
            told.has_paused &= found.is_err() && !progress.trial_begins;
            // What the phone has handed over counts as delivered, and so must reach the trial first.
            let is_free = progress.paused.is_none() && frame.commands.is_empty() && frame.phone.is_empty();
            if let Some(fault) = found.err().filter(|_| is_required && is_free && session.trial().is_some())
                && !std::mem::replace(&mut told.has_paused, true)
            {
                frame.commands.push(Command::Pause(fault));
            }
        }
    }

    /// After a tick: publishes it, and keeps what was said.
    pub fn follow(&mut self, session: &Session) {
        self.outlets.publish(&self.clock, session);
        self.voice.iter_mut().for_each(|voice| voice.follow(&self.clock, session));
        if session.is_finished() {
            self.finish(session);
        }
    }

    /// Hands the session what is still on its way. Call it before [`Session::finish`]; a second call does nothing.
    pub fn finish(&mut self, session: &Session) {
        if std::mem::replace(&mut self.is_finished, true) {
            return;
        }
        let end = Instant::now();
        // The last markers must have left before the program does.
        let is_heard = self.outlets.is_heard();
        while end.elapsed() < LAST_WAIT && (is_heard || self.inflows.iter().any(|inflow| inflow.is_behind(end))) {
            thread::sleep(Duration::from_millis(2));
        }
        self.inflows.iter_mut().for_each(|inflow| inflow.finish(&self.clock, session));
        self.simulated.iter_mut().for_each(|stream| stream.record(session));
        self.voice.iter_mut().for_each(|voice| voice.record(&self.clock, session));
    }
}
