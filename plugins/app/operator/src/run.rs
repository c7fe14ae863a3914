//! The run: one session, fed from the desk, from the headset or by the simulated participant.

use std::{
    collections::VecDeque,
    time::{Duration, Instant, SystemTime},
};

use bevy::prelude::*;
use sightline_audio::{AudioQueue, Output, SoundDevice};
use sightline_desktop::DesktopInput;
use sightline_dispatch::Dispatcher;
use sightline_headset::{Carrying, Eyes};
use sightline_render::{HeadCamera, Shown};
use sightline_session::{Driver, Need, Phase, Session};
use sightline_tick::{Command, InputFrame, PHONE_PANEL, Report, Room, Signal};
use sightline_xr::Headset;

use crate::{
    Launcher, OperatorPlugin,
    alerts::Alerts,
    clock::Clock,
    display::Display,
    ending::Ending,
    hearing::Hearing,
    microphones::Microphones,
    phone::{self, Handset},
    watch::{BY_OPERATOR, Faults, SOUND_MOVED, SoundWatch, TAKEN_OFF},
    wearing::Wearing,
};

/// A simulation that cannot keep its pace gives way to drawing after this long.
const SIMULATION_BUDGET: Duration = Duration::from_millis(250);

/// What the record calls the sound device.
pub(crate) const SOUND: &str = "sound";

#[derive(Resource)]
pub(crate) struct Run {
    pub(crate) session: Session,
    pub(crate) dispatcher: Dispatcher,
    /// If the study listens to a person.
    pub(crate) hearing: Option<Hearing>,
    /// If a person uses a phone in the study.
    pub(crate) handset: Option<Handset>,
    /// The trial is done on the phone, and so with the headset off.
    pub(crate) is_on_phone: bool,
    /// The operator's, one for each coming tick.
    pub(crate) commands: VecDeque<Command>,
    /// Whether lines are spoken aloud.
    pub(crate) audible: bool,
    /// The operator is typing, so the keys are not the participant's.
    pub(crate) keys_taken: bool,
    pub(crate) faults: Faults,
    /// What the operator was told at the start, for the console.
    pub(crate) remarks: Vec<String>,
    pub(crate) alerts: Alerts,
    /// For the participant's voice.
    pub(crate) microphones: Microphones,
    /// The scene's. A trial may have another.
    room: Room,
    sound: SoundWatch,
    /// For the next tick.
    reports: Vec<Report>,
    carrying: Carrying,
    source: Source,
    clock: Clock,
    /// When an onset reached the display, until a tick has been told.
    displayed_us: Option<u64>,
    settings: OperatorPlugin,
    ended: bool,
}

enum Source {
    Desk,
    /// With the readings that wait for a tick.
    Headset(Box<InputFrame>),
    Simulated(Box<Driver>),
}

impl Run {
    pub(crate) fn new(
        session: Session,
        dispatcher: Dispatcher,
        room: Room,
        hearing: Option<Hearing>,
        handset: Option<Handset>,
        worn: bool,
        audible: bool,
        settings: OperatorPlugin,
    ) -> Self {
        let source = match () {
            () if session.participant().simulated => Source::Simulated(default()),
            () if worn => Source::Headset(default()),
            () => Source::Desk,
        };
        Self {
            session,
            dispatcher,
            room,
            hearing,
            handset,
            is_on_phone: false,
            commands: default(),
            audible,
            keys_taken: false,
            faults: default(),
            remarks: Vec::new(),
            alerts: default(),
            microphones: default(),
            sound: default(),
            reports: Vec::new(),
            carrying: default(),
            source,
            clock: Clock::new(Instant::now(), SystemTime::now()),
            displayed_us: None,
            settings,
            ended: false,
        }
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.session.progress().paused.is_some()
    }

    /// Whether the participant is in the headset.
    pub(crate) fn is_worn(&self) -> bool {
        matches!(self.source, Source::Headset(_))
    }

    /// Whether the participant sits at this window, and so sees all that it shows.
    pub(crate) fn is_at_desk(&self) -> bool {
        matches!(self.source, Source::Desk)
    }

    pub(crate) fn waits_for_trigger(&self) -> bool {
        self.session.progress().paused == Some(TAKEN_OFF) && self.can_resume()
    }

    pub(crate) fn can_resume(&self) -> bool {
        !self.faults.absent && self.session.progress().write_failure.is_none()
    }

    pub(crate) fn requires(&self, need: Need) -> bool {
        self.session.protocol().study().requires.contains(&need)
    }

    /// `is_last` in its frame: the headset's reading was taken during that tick.
    fn tick(
        &mut self,
        is_last: bool,
        desktop: &mut DesktopInput,
        wearing: Option<&mut Wearing>,
        audio: &mut AudioQueue,
    ) {
        let command = self.commands.pop_front().filter(|command| *command != Command::Resume || !self.faults.absent);
        let running = match command {
            // The tick that resumes needs its hands, or the participant would drop what they hold.
            Some(Command::Resume) => true,
            Some(Command::Pause(_)) => false,
            _ => !self.is_paused(),
        };
        let (trial, at_desk) = (self.session.trial(), self.is_at_desk());
        let begins = self.session.progress().trial_begins;
        if begins {
            let room = self.session.plan().room().unwrap_or_else(|| self.room.clone());
            if let Some(wearing) = wearing {
                wearing.input.set_room(room.clone());
                wearing.input.return_to_start();
            }
            desktop.set_room(room);
            desktop.return_to_start();
        }
        if begins || trial.is_none() {
            desktop.set_puppet((begins && at_desk).then(|| self.session.protocol().task().puppet()));
        }
        desktop.set_profile(self.session.input_profile());
        desktop.set_locked(!running || !at_desk || self.keys_taken);
        desktop.set_typing(self.session.progress().typing);
        let desk = desktop.tick(self.session.time_us(), &self.session.stage().panels, trial.filter(|_| running));
        if desk.escape {
            self.commands.push_back(if running { Command::Pause(BY_OPERATOR.into()) } else { Command::Resume });
        }

        let mut frame = match &mut self.source {
            Source::Desk => desk.frame,
            Source::Headset(waiting) if is_last => std::mem::take(&mut **waiting),
            Source::Headset(_) => InputFrame::default(),
            Source::Simulated(driver) => driver.frame(&self.session),
        };
        // So that a trial with none has 0 in its table, and one with no headset has nothing.
        frame.reports.extend((begins && self.is_worn()).then_some(Report::DroppedFrames(0)));
        frame.reports.append(&mut self.reports);
        if command == Some(Command::Resume) && self.session.progress().paused == Some(SOUND_MOVED) {
            self.sound.agree();
        }
        frame.commands.extend(command);
        frame.displayed_us = frame.displayed_us.or(self.displayed_us.take());
        if let Some(hearing) = self.hearing.as_mut().filter(|_| is_last) {
            hearing.add_to(&mut frame, self.session.time_us());
        }
        if let Some(handset) = &mut self.handset {
            let reaches_trial = is_last && running && self.is_on_phone && frame.commands.is_empty();
            handset.add_to(&mut frame, self.session.time_us(), reaches_trial);
        }
        if let Some(sound) = self.dispatcher.tick(&mut self.session, frame) {
            audio.sentence = [sound].into();
        }
        for signal in self.session.signals() {
            self.hearing.iter().for_each(|hearing| hearing.obey(signal));
        }
        self.handset.iter_mut().for_each(|handset| handset.follow(&self.session));
        self.alerts.follow(&self.session);
        self.is_on_phone = phone::screen(&self.session).is_some() || self.is_on_phone && self.is_paused();
        self.dispatcher.notices().iter().for_each(|notice| crate::tell(notice));
        let signals = self.session.signals().iter().filter(|it| {
            !matches!(
                it,
                Signal::Event { .. } | Signal::Ask(..) | Signal::Capture(..) | Signal::Tell(_) | Signal::Mark(_)
            )
        });
        audio.signals.extend(signals.cloned());
    }

    /// Records the ticks of a stall with no input, and pauses a trial first so that none of them counts.
    fn sit_out(&mut self, stall: Duration, ticks: u64, desktop: &mut DesktopInput) {
        let mut commands = Vec::new();
        if self.session.trial().is_some() {
            let reason = format!("The computer stood still for {} s, which is left out of the trial.", stall.as_secs());
            commands.push(Command::Pause(reason));
            desktop.forget_presses();
        }
        // After a sleep no tick may be due, but the pause must not wait.
        for _ in 0..ticks.max(1) {
            self.session.tick(InputFrame { commands: std::mem::take(&mut commands), ..default() });
            self.dispatcher.sensors().into_iter().for_each(|sensors| sensors.follow(&self.session));
        }
    }

    /// Pauses a trial when its equipment fails, and lets a participant who is back in the headset go on.
    fn watch(&mut self, output: Output, device: &SoundDevice, wearing: Option<&Wearing>) {
        self.reports.extend(self.sound.update(device.name()).map(|value| Report::Device { what: SOUND.into(), value }));
        let in_trial = self.session.trial().is_some();
        let wearing = wearing.filter(|_| in_trial && self.is_worn() && !self.is_on_phone);
        let faults = Faults {
            absent: wearing.is_some_and(|wearing| !wearing.input.is_present()),
            no_sound: in_trial && self.audible && output != Output::Working,
            sound_moved: in_trial && self.audible && self.sound.has_moved(),
            no_hearing: in_trial && self.hearing.as_ref().is_some_and(|hearing| hearing.fault().is_some()),
            no_eyes: wearing.is_some_and(|wearing| wearing.eyes() == Eyes::Silent) && self.requires(Need::EyeTracker),
        };
        let is_pausing = self.is_paused() || matches!(self.commands.front(), Some(Command::Pause(_)));
        match self.faults.update(faults) {
            Some(reason) if !is_pausing => self.commands.push_front(Command::Pause(reason.into())),
            _ if self.waits_for_trigger() && wearing.is_some_and(|wearing| wearing.moment.triggered) => {
                self.commands.push_back(Command::Resume);
            }
            _ => {}
        }
    }

    /// Closes the recording, and tells where it is.
    fn end(&mut self) -> Result<String, String> {
        self.ended = true;
        let unsent = self.handset.as_mut().and_then(|handset| handset.close(&mut self.session));
        let finished = self.dispatcher.finish(&mut self.session);
        let (progress, participant) = (self.session.progress(), self.session.participant());
        let path = std::path::absolute(progress.recording).unwrap_or_else(|_| progress.recording.into());
        let who =
            format!("{}{}", if participant.simulated { "The simulated participant " } else { "" }, participant.id);
        let recorded = format!("Recorded to {}", path.display());
        let told = finished.map(|()| match progress.phase {
            Phase::Finished => format!("{who} has finished. {recorded}"),
            Phase::Declined => format!("{who} declined to take part, and nothing of this sitting was kept."),
            _ if !progress.is_recorded => format!("{who} was stopped before giving consent, and nothing was kept."),
            _ => format!("{who} was stopped at trial {} of {}. {recorded}", progress.trial, progress.trials),
        });
        // The console goes with the run, and the last questionnaire may have raised one.
        let alerts =
            String::from_iter(self.alerts.open(&self.session).iter().chain(&unsent).map(|it| format!("\n{it}")));
        let told = told.map(|told| told + &alerts).map_err(|error| format!("{error}{alerts}"));
        (self.settings.report)(told.clone());
        told
    }

    /// Puts on the record why the run is about to be dropped.
    pub(crate) fn lose_headset(&mut self, why: &str) {
        let reports = vec![Report::Device { what: "lost".into(), value: why.into() }];
        self.session.tick(InputFrame { reports, commands: vec![Command::Abort], ..default() });
    }
}

/// Closing the window, Ctrl+C and losing the headset all end here.
impl Drop for Run {
    fn drop(&mut self) {
        if !self.ended && !std::thread::panicking() {
            drop(self.end());
        }
    }
}

pub(crate) fn advance(
    mut run: ResMut<Run>,
    mut desktop: ResMut<DesktopInput>,
    mut wearing: Option<ResMut<Wearing>>,
    headset: Option<ResMut<Headset>>,
    (output, device): (Res<Output>, Res<SoundDevice>),
    launcher: Option<Res<Launcher>>,
    mut shown: ResMut<Shown>,
    mut head_camera: ResMut<HeadCamera>,
    mut display: ResMut<Display>,
    mut audio: ResMut<AudioQueue>,
    mut commands: Commands,
) {
    let (run, began) = (&mut *run, Instant::now());
    let simulated = run.session.participant().simulated;
    // A paused simulation would only fill its recording faster.
    let speed = if simulated && !run.is_paused() { run.settings.speed } else { 1.0 };
    let speed = if run.dispatcher.is_waiting() { speed.min(1.0) } else { speed };
    let (mut due, stall) = run.clock.advance(began, SystemTime::now(), speed);
    let now_us = run.clock.time_us(run.session.time_us(), due);
    run.dispatcher.sensors().into_iter().for_each(|sensors| sensors.set_clock(began, now_us));
    run.displayed_us = display.take_time().map(|lit| run.clock.time_of(lit, now_us)).or(run.displayed_us);
    if !simulated {
        run.watch(*output, &device, wearing.as_deref());
        if let Some(stall) = stall {
            // One tick is left for the participant, so that even the slowest machine can be used.
            run.sit_out(stall, due.saturating_sub(1), &mut desktop);
            due = 1;
        }
    }
    let counts = run.session.trial().is_some() && !run.is_paused();
    let mut worn = wearing.as_deref_mut().zip(headset).filter(|_| run.is_worn());
    if let (Source::Headset(waiting), Some((wearing, headset))) = (&mut run.source, &mut worn) {
        let dropped_frames = if counts { headset.tracking.dropped_frames } else { 0 };
        wearing.add_to(waiting, headset.read.map_or(now_us, |read| run.clock.time_of(read, now_us)), dropped_frames);
    }
    let told = audio.signals.len();
    for left in (0..due).rev() {
        run.tick(left == 0, &mut desktop, worn.as_mut().map(|(wearing, _)| &mut **wearing), &mut audio);
        let outruns_model = speed > 1.0 && run.dispatcher.is_waiting();
        if run.session.is_finished() || outruns_model || simulated && began.elapsed() > SIMULATION_BUDGET {
            break;
        }
    }
    if !simulated && audio.signals[told..].contains(&Signal::Onset) {
        display.time_picture(worn.as_ref().and_then(|(_, headset)| headset.lit));
    }
    shown.stage.clone_from(run.session.stage());
    shown.stage.panels.retain(|panel| simulated || panel.id != PHONE_PANEL);
    shown.body = *run.session.body();
    for shot in run.dispatcher.show(&mut shown.stage) {
        head_camera.shoot(shot.camera, shot.fields_deg.clone(), |pictures| shot.develop(pictures));
    }
    audio.paused = run.is_paused();
    if let Some((wearing, headset)) = &mut worn {
        shown.body = wearing.moment.body;
        if !run.is_paused() {
            run.carrying.follow(&mut shown.stage, run.session.body(), &wearing.moment.body);
        }
        headset.buzzes.extend(audio.signals.iter().filter_map(|signal| match signal {
            Signal::Haptic(side) => Some(*side),
            _ => None,
        }));
    } else if audio.paused && run.is_at_desk() {
        // The pause menu stands where the session's notice would.
        shown.stage.panels.clear();
    }

    if run.session.is_finished() {
        // They would hang in the air.
        (shown.body.hands, shown.body.fingers, shown.body.pointer) = default();
        commands.insert_resource(Ending(run.end()));
        commands.remove_resource::<Run>();
        commands.remove_resource::<DesktopInput>();
        // Nobody may be watching a simulation, and a script may be waiting for it.
        if simulated && launcher.is_none() {
            commands.write_message(AppExit::Success);
        }
    }
}
