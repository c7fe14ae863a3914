//! A running session: the flow, and its recording.

use std::{collections::BTreeMap, fs::File, path::PathBuf, sync::Arc};

use sightline_recording::{End, Header, ONSET, Record, Recorder, marker, quantise};
use sightline_tick::{Body, Clip, Command, InputFrame, Plan, Report, Signal, Stage, TICK_HZ, Trial};

use crate::{
    Equipment, Participant, PendingSession, Protocol, SessionError,
    course::Course,
    digest::Digester,
    enrolling::Enrolment,
    exchange,
    flow::{Flow, Screen},
    opening::Opening,
    trial::{shift, time_us},
    watch::Watch,
};

/// The stage is recorded at 30 Hz.
const STAGE_EVERY_TICKS: u64 = 3;

/// One participant going through a study. The same frames always give the same session.
pub struct Session {
    participant: Participant,
    pub(crate) flow: Flow,
    pub(crate) path: PathBuf,
    /// Until the participant has agreed to take part.
    opening: Option<Opening>,
    pub(crate) recorder: Option<Recorder>,
    pub(crate) is_recorded: bool,
    /// With the participant's lock, until it is finished. A recording that is run again has none.
    pub(crate) enrolment: Option<(Enrolment, File)>,
    /// How long the session had run before the recording's tick 0.
    pub(crate) origin_us: u64,
    /// Of the last tick.
    pub(crate) markers: Vec<(u64, String)>,
    /// The equipment tells of each state once, so the latest are carried into a recording that begins later.
    devices: BTreeMap<String, String>,
    /// What the sitting was started with, less the voice.
    pub(crate) equipment: Equipment,
    watch: Watch,
    pub(crate) write_failure: Option<String>,
    /// Why a recording could not be begun.
    failure: Option<SessionError>,
    digester: Digester,
    /// The sound of each line that has not been said yet.
    pub(crate) voice: BTreeMap<String, Clip>,
    pub(crate) measures: BTreeMap<String, f64>,
}

impl Session {
    /// Begins the recording at once, unless `awaits_consent`.
    pub(crate) fn new(
        participant: Participant,
        course: Course,
        opening: Opening,
        awaits_consent: bool,
        path: PathBuf,
        is_attended: bool,
    ) -> Result<Self, SessionError> {
        let (write_failure, digester, measures, voice) = Default::default();
        let mut session = Self {
            participant,
            flow: Flow::new(course, &opening.header).map_err(SessionError::Trial)?,
            watch: Watch::new(&opening.header, is_attended),
            path,
            opening: None,
            recorder: None,
            is_recorded: false,
            enrolment: None,
            origin_us: 0,
            markers: Vec::new(),
            devices: BTreeMap::new(),
            equipment: Equipment::default(),
            write_failure,
            failure: None,
            digester,
            voice,
            measures,
        };
        match awaits_consent {
            true => session.opening = Some(opening),
            false => session.begin(opening).map_err(SessionError::io(&session.path))?,
        }
        Ok(session)
    }

    fn begin(&mut self, opening: Opening) -> std::io::Result<()> {
        (self.recorder, self.is_recorded) = (Some(opening.begin(&self.path)?), true);
        Ok(())
    }

    /// Starts afresh at tick 0, so that the recording holds nothing of what came before and can still be run again.
    fn begin_at_consent(&mut self, mut opening: Opening) {
        opening.header = Header { begins_at_consent: true, ..opening.header };
        match Flow::new(self.flow.course.clone(), &opening.header) {
            Ok(flow) => (self.origin_us, self.flow) = (self.time_us(), flow),
            Err(fault) => return self.flow.step = Screen::Stopped(Some(fault)),
        }
        if let Err(error) = self.begin(opening) {
            (self.failure, self.flow.step) = (Some(SessionError::io(&self.path)(error)), Screen::Stopped(None));
        }
    }

    /// A recording's header has the order, so the one that the participant's answers call for takes a new recording.
    fn go_on_in_assigned_order(&mut self) {
        let Some(data) = self.enrolment.as_ref().and_then(|(it, _)| Some(it.ledger.as_ref()?.parent()?.to_owned()))
        else {
            return;
        };
        let equipment = Equipment { voice: std::mem::take(&mut self.voice), ..self.equipment.clone() };
        let next =
            self.finish().and_then(|()| PendingSession::open(self.protocol().clone(), &data, self.participant.clone()));
        match next.and_then(|sitting| sitting.start(equipment)) {
            Ok(mut next) => {
                (next.origin_us, next.devices) = (self.time_us(), std::mem::take(&mut self.devices));
                (next.flow.alerts, next.flow.stage) = (self.flow.alerts.clone(), self.flow.stage.clone());
                *self = next;
            }
            Err(error) => (self.failure, self.flow.step) = (Some(error), Screen::Stopped(None)),
        }
    }

    /// Advances one tick. After [`Session::finish`] it only keeps the last panel in view.
    pub fn tick(&mut self, mut frame: InputFrame) {
        if let Some(opening) = self.opening.take_if(|_| self.flow.course.history.done.consented) {
            self.begin_at_consent(opening);
        }
        let carried = self.devices.iter().filter(|_| self.flow.tick == 0);
        frame
            .reports
            .splice(..0, carried.map(|(what, value)| Report::Device { what: what.clone(), value: value.clone() }));
        for report in &frame.reports {
            if let Report::Device { what, value } = report {
                self.devices.insert(what.clone(), value.clone());
            }
        }
        self.advance(frame);
        if matches!(self.flow.step, Screen::Assignment) {
            self.go_on_in_assigned_order();
        }
    }

    fn advance(&mut self, mut frame: InputFrame) {
        let has_markers = self.protocol().study().lsl.publishes_markers;
        self.markers =
            Vec::from_iter(frame.displayed_us.filter(|_| has_markers).map(|time_us| (time_us, ONSET.into())));
        shift(&mut frame, |time| time.saturating_sub(self.origin_us));
        quantise(&mut frame);
        // What is said between trials or in a pause is nobody's business, and is not even recorded.
        let running = self.trial().is_some() && self.flow.paused.is_none();
        frame.heard.retain_mut(|heard| self.flow.exchange.admits(heard, running));
        let Some(recorder) = &self.recorder else { return self.flow.tick(&frame) };
        let now = if let Screen::Trial(trial) = &self.flow.step { trial.ticks } else { 0 };
        if running {
            let body = frame.samples.last().map_or(&self.flow.body, |sample| &sample.body);
            self.watch.tick(now, body, self.flow.course.tests_gaze(self.flow.trial));
        }
        // What the phone has handed over counts as delivered, and so must reach the trial first.
        frame.commands.extend(self.watch.pause.take_if(|_| frame.phone.is_empty()).map(Command::Pause));
        // The pause enters as an input like any other, so that the recording replays.
        self.write_failure = recorder.failure();
        if let Some(failure) = &self.write_failure {
            frame.commands.retain(|command| *command != Command::Resume);
            if self.flow.paused.is_none() && !self.flow.is_over() {
                frame.commands.insert(0, Command::Pause(format!("The recording cannot be written: {failure}")));
            }
        }
        let tick = self.flow.tick;
        self.flow.tick(&frame);

        recorder.input(tick, frame);
        // Keep the file in order of time: a trial's last signals come before its end, and its start after the click.
        let (first, next): (Vec<_>, Vec<_>) = self.flow.records.drain(..).partition(|(at, _)| *at == tick);
        let signals = self.flow.signals.iter().filter_map(exchange::record).map(|record| (tick, record));
        for (at, mut record) in first.into_iter().chain(signals).chain(next) {
            self.watch.follow(now, &mut record);
            match &record {
                Record::TrialStart(_) => self.measures.clear(),
                Record::TrialEnd(end) => self.measures.clone_from(&end.measures),
                Record::Said(said) => {
                    let new = said.lines.iter().filter_map(|line| self.voice.remove_entry(line));
                    new.for_each(|(line, clip)| recorder.voice(at, line, clip));
                }
                _ => {}
            }
            self.markers.extend(has_markers.then(|| Some((self.origin_us + time_us(at), marker(&record)?))).flatten());
            recorder.record(at, record);
        }
        if self.flow.signals.contains(&Signal::Save) {
            recorder.hurry();
        }
        self.digester.add(&self.flow.body, &self.flow.stage, &self.flow.signals);
        if tick.is_multiple_of(STAGE_EVERY_TICKS) || self.flow.is_over() {
            recorder.stage(tick, &self.flow.stage);
        }
        if (tick + 1).is_multiple_of(TICK_HZ) {
            let outcome = self.trial().map(Trial::outcome);
            if let Some(hashes) = self.digester.take(outcome.as_ref()) {
                recorder.record(tick, Record::Hashes(hashes));
            }
            if let Some(outcome) = outcome {
                self.measures = outcome.measures;
            }
        }
    }

    /// Gives the sound of a sentence that the voice is about to begin, to be stored when it does.
    pub fn add_voice(&mut self, sentence: String, clip: Clip) {
        self.voice.insert(sentence, clip);
    }

    /// What there is to see and hear. The session's own panel appears once a head has been tracked.
    pub fn stage(&self) -> &Stage {
        &self.flow.stage
    }

    /// What happened in the last tick.
    pub fn signals(&self) -> &[Signal] {
        &self.flow.signals
    }

    /// The latest sample.
    pub fn body(&self) -> &Body {
        &self.flow.body
    }

    /// The trial, while one is running or paused.
    pub fn trial(&self) -> Option<&dyn Trial> {
        if let Screen::Trial(running) = &self.flow.step { Some(&*running.trial) } else { None }
    }

    /// The plan of the trial that is coming, running or being asked about.
    pub fn plan(&self) -> &dyn Plan {
        self.protocol().plan(self.flow.course.slot(self.flow.trial).run)
    }

    /// What the participant's buttons mean now.
    pub fn input_profile(&self) -> sightline_tick::InputProfile {
        sightline_tick::InputProfile::of(&**self.protocol().task(), self.trial().is_some())
    }

    /// The trial that is coming, running or being asked about, from 1. Things' ids hold only while this does.
    pub fn trial_number(&self) -> u32 {
        self.flow.trial
    }

    /// The study, with its task, scene and lines.
    pub fn protocol(&self) -> &Arc<Protocol> {
        &self.flow.course.protocol
    }

    /// Who takes part.
    pub fn participant(&self) -> &Participant {
        &self.participant
    }

    /// The time of the next tick, to stamp its samples and edges with.
    pub fn time_us(&self) -> u64 {
        self.origin_us + time_us(self.flow.tick)
    }

    /// Whether it has reached the thank-you panel or was stopped. It is then time for [`Session::finish`].
    pub fn is_finished(&self) -> bool {
        self.flow.is_over()
    }

    /// Goes on with no recording, for measuring what recording costs.
    #[doc(hidden)]
    pub fn stop_recording(&mut self) {
        (self.opening, self.recorder) = (None, None);
    }

    /// Closes the recording and lets go of the participant. A trial in progress is kept and marked aborted.
    /// Dropping the session does the same, but cannot report. A second call does nothing.
    pub fn finish(&mut self) -> Result<(), SessionError> {
        let Some((enrolment, lock)) = self.enrolment.take() else { return self.failure.take().map_or(Ok(()), Err) };
        let written = self.close();
        self.write_failure = written.as_ref().err().map(ToString::to_string);
        drop(lock);
        let entered = enrolment.close(self.is_recorded, matches!(self.flow.step, Screen::Declined));
        written.map_err(SessionError::io(&self.path)).and(entered)?;
        self.failure.take().map_or(Ok(()), Err)?;
        if let Screen::Stopped(Some(fault)) = &self.flow.step {
            Err(SessionError::Trial(fault.clone()))
        } else {
            Ok(())
        }
    }

    /// Ends the recording and nothing else.
    pub(crate) fn close(&mut self) -> std::io::Result<()> {
        if !self.is_finished() {
            self.tick(InputFrame { commands: vec![Command::Abort], ..InputFrame::default() });
        }
        self.opening = None;
        let Some(recorder) = self.recorder.take() else { return Ok(()) };
        if let Some(hashes) = self.digester.take(None) {
            recorder.record(self.flow.tick - 1, Record::Hashes(hashes));
        }
        recorder.record(self.flow.tick, Record::End(End { finished: matches!(self.flow.step, Screen::Thanks) }));
        recorder.finish()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // After a panic the trial cannot be trusted to tick or report; the recorder still closes the file.
        if !std::thread::panicking() {
            drop(self.finish());
        }
    }
}
