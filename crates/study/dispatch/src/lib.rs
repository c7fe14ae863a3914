//! Stands between a session and the models, the voice, the camera, sensors and scripts. It carries out the trials' signals, and
//! brings the news back as inputs.

mod scripts;

use std::{
    collections::BTreeMap,
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;
use sightline_camera::{Camera, SceneShot};
use sightline_files::Problem;
use sightline_llm::{Jobs, Settings, Speaker, Voicing};
use sightline_sensors::Sensors;
use sightline_session::{Protocol, Session, SessionError};
use sightline_tick::{Aide, Clip, Command, InputFrame, Needs, Reply, Report, Sight, Signal, Spoken, Stage, TICK_S};

use crate::scripts::Scripts;

/// This machine's settings as they hold for a study, whose own language and voice come first.
pub fn settings_for(protocol: &Protocol) -> Result<Settings, Problem> {
    let (study, machine) = (protocol.study(), sightline_llm::settings_for(protocol.needs())?);
    let language = study.names_language.then(|| study.language.code().into()).or(machine.language.clone());
    Ok(Settings { language, piper_voice: study.voice.clone(), ..machine })
}

/// Ticks a session in place of [`Session::tick`]. It starts no thread for a study that uses neither model nor voice.
pub struct Dispatcher {
    settings: Settings,
    voicing: Voicing,
    jobs: Option<Jobs>,
    speaker: Option<Speaker>,
    /// Only where there is a window, with what it has left for the renderer.
    camera: Option<Camera>,
    shots: Vec<SceneShot>,
    /// The task's own, from the first order for it.
    aide: Option<Box<dyn Aide>>,
    /// From the first tick.
    scripts: Option<Scripts>,
    /// Unless it is given some, a simulated participant has simulated ones from the first tick.
    sensors: Option<Sensors>,
    /// As they were last recorded, by role.
    adaptations: BTreeMap<&'static str, String>,
    tally: Tally,
    /// Failures that the operator has yet to be told.
    notices: Vec<String>,
    /// When the last tick was due, while [`Dispatcher::keep_pace`] is holding ticks back.
    paced: Option<Instant>,
}

/// How the models have done in a sitting, for the operator.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Requests that are unanswered now.
    pub pending: usize,
    /// Requests that were answered.
    pub answered: u64,
    /// Requests that failed.
    pub failed: u64,
    /// Sentences that could not be spoken.
    pub unspoken: u64,
    /// Of the last answer.
    pub latency: Option<Duration>,
    /// The last failure of either kind, with its remedy on a second line.
    pub failure: Option<String>,
}

impl Dispatcher {
    /// Makes ready what `needs` names.
    pub fn new(settings: Settings, needs: Needs, voicing: Voicing) -> Self {
        let jobs = (needs.chat || needs.vision).then(|| Jobs::new(&settings));
        let speaker = needs.voice.then(|| Speaker::new(&settings, voicing));
        Self {
            settings,
            voicing,
            jobs,
            speaker,
            camera: None,
            shots: Vec::new(),
            aide: None,
            scripts: None,
            sensors: None,
            adaptations: BTreeMap::new(),
            tally: Tally::default(),
            notices: Vec::new(),
            paced: None,
        }
    }

    /// Lets trials have pictures. Without a camera they are told that none are taken.
    pub fn with_camera(self, camera: Camera) -> Self {
        Self { camera: Some(camera), ..self }
    }

    /// Records and publishes through the lab's own instruments.
    pub fn with_sensors(self, sensors: Option<Sensors>) -> Self {
        Self { sensors, ..self }
    }

    /// Those that it was given, or has simulated.
    pub fn sensors(&mut self) -> Option<&mut Sensors> {
        self.sensors.as_mut()
    }

    /// Puts live footage on a stage that is about to be drawn, and gives the crops that only a renderer can take.
    pub fn show(&mut self, stage: &mut Stage) -> Vec<SceneShot> {
        self.camera.iter_mut().for_each(|camera| camera.show(stage));
        std::mem::take(&mut self.shots)
    }

    /// Adds what has arrived to `frame`, ticks the session, and passes its orders on. It waits for nothing but the
    /// script of a simulated participant. Gives the sound of a sentence
    /// that is to be played when the session next says it.
    pub fn tick(&mut self, session: &mut Session, mut frame: InputFrame) -> Option<(String, Clip)> {
        frame.replies.extend(std::iter::from_fn(|| self.jobs.as_mut()?.poll()));
        let speaker = self.speaker.as_mut().filter(|_| session.progress().paused.is_none());
        let (spoken, clip) = speaker.and_then(Speaker::tick).unzip();
        let sound = match (&spoken, clip.flatten()) {
            (Some(Spoken::Began(sentence)), Some(clip)) => Some((sentence.clone(), clip)),
            _ => None,
        };
        frame.spoken.extend(spoken);
        if let Some(aide) = &mut self.aide {
            frame.news = aide.poll();
            aide.notices().into_iter().for_each(|notice| self.notice(notice));
        }
        let mut scripts = self.scripts.take().unwrap_or_else(|| Scripts::new(session));
        scripts.add_to(&mut frame, session);
        self.add_sights(session, &mut frame);
        let was_in_trial = session.trial().is_some();
        self.count(&frame);
        self.report_adaptations(&mut frame);
        if let Some((sentence, clip)) = sound.clone() {
            session.add_voice(sentence, clip);
        }
        if self.sensors.is_none() && session.participant().simulated {
            self.sensors = Some(Sensors::simulated(session));
        }
        self.sensors.iter_mut().for_each(|sensors| sensors.add_to(&mut frame, session));
        session.tick(frame);
        self.sensors.iter_mut().for_each(|sensors| sensors.follow(session));

        for signal in session.signals() {
            self.shots.extend(self.camera.as_mut().and_then(|camera| camera.obey(signal)));
            match signal {
                Signal::Ask(id, request) => {
                    self.jobs.get_or_insert_with(|| Jobs::new(&self.settings)).ask(*id, (**request).clone());
                }
                Signal::Cancel(id) => self.jobs.iter_mut().for_each(|jobs| jobs.cancel(*id)),
                Signal::Speak(order) => {
                    self.speaker.get_or_insert_with(|| Speaker::new(&self.settings, self.voicing)).obey(order);
                }
                Signal::Tell(order) if scripts.obey(order, session) => {}
                Signal::Tell(order) => {
                    let new = || {
                        session.protocol().aide(session.progress().recording.parent()?, session.participant().simulated)
                    };
                    self.aide = self.aide.take().or_else(new);
                    self.aide.iter_mut().for_each(|aide| aide.obey(order));
                }
                _ => {}
            }
        }
        if was_in_trial && (session.trial().is_none() || session.progress().trial_begins) {
            self.aide.iter_mut().for_each(|aide| aide.rest());
            scripts.rest();
        }
        self.scripts = Some(scripts);
        self.tally.pending = self.jobs.as_ref().map_or(0, Jobs::pending);
        sound
    }

    /// As [`Session::finish`], with the sensors' last samples. The end of a trial that this cuts short is published.
    pub fn finish(&mut self, session: &mut Session) -> Result<(), SessionError> {
        if !session.is_finished() {
            session.tick(InputFrame { commands: vec![Command::Abort], ..InputFrame::default() });
        }
        self.sensors.iter_mut().for_each(|sensors| sensors.follow(session));
        session.finish()
    }

    /// Whether the trial waits for something that takes real time. A simulation must then not outrun the clock, or
    /// a second's wait would count as minutes.
    pub fn is_waiting(&self) -> bool {
        self.tally.pending > 0
            || self.speaker.as_ref().is_some_and(Speaker::is_waiting)
            || self.aide.as_ref().is_some_and(|aide| aide.is_waiting())
    }

    /// For a loop with no clock of its own, after each tick: while the trial waits, sleeps out the tick's length.
    pub fn keep_pace(&mut self) {
        let due = || self.paced.unwrap_or_else(Instant::now) + Duration::from_secs_f32(TICK_S);
        self.paced = self.is_waiting().then(due);
        self.paced.inspect(|due| thread::sleep(due.saturating_duration_since(Instant::now())));
    }

    /// What the running trial last asked its wizard, as `Situation` in the guidance crate has it.
    pub fn question(&self) -> Option<&Value> {
        self.scripts.as_ref()?.question.as_ref()
    }

    /// Passes on the wizard's `Choice` with the next tick.
    pub fn choose(&mut self, choice: Value) {
        self.scripts.iter_mut().for_each(|scripts| scripts.choices.push(choice.clone()));
    }

    /// How the models have done.
    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    /// Takes the failures since the last call. One that repeats the failure before it is left out.
    pub fn notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }

    fn add_sights(&mut self, session: &Session, frame: &mut InputFrame) {
        let Some(camera) = &mut self.camera else {
            let refuse = |number| Sight::Crops(number, Err("a run with no window takes no pictures".into()));
            let asked =
                session.signals().iter().filter_map(|it| if let Signal::Capture(n, _) = it { Some(*n) } else { None });
            return frame.sights.extend(asked.map(refuse));
        };
        if session.trial().is_none() || session.progress().trial_begins {
            camera.close();
        }
        camera.add_to(frame);
    }

    /// Puts on the record how the requests differ from those that the prompts make.
    fn report_adaptations(&mut self, frame: &mut InputFrame) {
        if !frame.replies.iter().any(|reply| matches!(reply, Reply::Done(..))) {
            return;
        }
        for (role, value) in sightline_llm::adaptations(&self.settings) {
            if self.adaptations.insert(role, value.clone()).as_ref() != Some(&value) {
                frame.reports.push(Report::Device { what: format!("{role}_requests"), value });
            }
        }
    }

    fn count(&mut self, frame: &InputFrame) {
        for reply in &frame.replies {
            let Reply::Done(_, answer) = reply else { continue };
            match &answer.result {
                // The model has only read ahead.
                Ok(text) if text.is_empty() => {}
                Ok(_) => {
                    self.tally.answered += 1;
                    self.tally.latency = Some(Duration::from_micros(answer.cost.latency_us));
                }
                Err(failure) => {
                    self.tally.failed += 1;
                    self.notice(format!("A request failed: {failure}"));
                }
            }
        }
        for spoken in &frame.spoken {
            if let Spoken::Failed { message, .. } = spoken {
                self.tally.unspoken += 1;
                self.notice(format!("A sentence was not spoken, and the trial goes on: {message}"));
            }
        }
    }

    fn notice(&mut self, text: String) {
        if self.tally.failure.replace(text.clone()).as_ref() != Some(&text) {
            self.notices.push(text);
        }
    }
}
