//! The run: one session, fed from the desk or by the simulated participant.

use std::{
    collections::VecDeque,
    time::{Duration, Instant, SystemTime},
};

use bevy::prelude::*;
use sightline_audio::{Output, Playback};
use sightline_rig::Rig;
use sightline_session::{Driver, Phase, Session};
use sightline_stage::Shown;
use sightline_tick::{Command, InputFrame, Signal};

use crate::{Launcher, RunnerPlugin, clock::Clock, ending::Ending};

/// The recorded reason for a pause by Escape.
pub(crate) const BY_OPERATOR: &str = "Paused by the operator.";

/// A simulation that cannot keep its pace gives way to drawing after this long.
const SIMULATION_BUDGET: Duration = Duration::from_millis(250);

#[derive(Resource)]
pub(crate) struct Run {
    pub(crate) session: Session,
    /// The operator's, one for each coming tick.
    pub(crate) commands: VecDeque<Command>,
    /// Whether lines are spoken aloud.
    pub(crate) audible: bool,
    driver: Option<Driver>,
    clock: Clock,
    /// The trial that the rig has a puppet for.
    handled: Option<u32>,
    sound_lost: bool,
    settings: RunnerPlugin,
    ended: bool,
}

impl Run {
    pub(crate) fn new(session: Session, audible: bool, settings: RunnerPlugin) -> Self {
        Self {
            driver: session.participant().simulated.then(Driver::default),
            session,
            commands: default(),
            audible,
            clock: Clock::new(Instant::now(), SystemTime::now()),
            handled: None,
            sound_lost: false,
            settings,
            ended: false,
        }
    }

    fn is_paused(&self) -> bool {
        self.session.progress().paused.is_some()
    }

    fn tick(&mut self, rig: &mut Rig, signals: &mut Vec<Signal>) {
        let command = self.commands.pop_front();
        // The tick that resumes needs its hands, or the participant would drop what they hold.
        let running = command.as_ref().map_or(!self.is_paused(), |command| *command == Command::Resume);
        let trial = self.session.trial().filter(|_| self.driver.is_none());
        let number = trial.map(|_| self.session.trial_number());
        if std::mem::replace(&mut self.handled, number) != number {
            rig.set_puppet(number.map(|_| self.session.protocol().task().puppet()));
            if number.is_some() {
                rig.return_to_start();
            }
        }
        rig.set_locked(!running || self.driver.is_some());
        let desk = rig.tick(self.session.time_us(), &self.session.stage().panels, trial.filter(|_| running));
        if desk.escape {
            self.commands.push_back(if running { Command::Pause(BY_OPERATOR.into()) } else { Command::Resume });
        }

        let mut frame = self.driver.as_mut().map_or(desk.frame, |driver| driver.frame(&self.session));
        frame.commands.extend(command);
        self.session.tick(frame);
        signals.extend(self.session.signals().iter().filter(|signal| !matches!(signal, Signal::Event { .. })).cloned());
    }

    /// Records the ticks of a stall with no input, and pauses a trial first so that none of them counts.
    fn sit_out(&mut self, stall: Duration, ticks: u64, rig: &mut Rig) {
        let mut commands = Vec::new();
        if self.session.trial().is_some() {
            let reason = format!("The computer stood still for {} s, which is left out of the trial.", stall.as_secs());
            commands.push(Command::Pause(reason));
            rig.forget_presses();
        }
        // After a sleep no tick may be due, but the pause must not wait.
        for _ in 0..ticks.max(1) {
            self.session.tick(InputFrame { commands: std::mem::take(&mut commands), ..default() });
        }
    }

    /// Pauses a trial once when its speech falls silent.
    fn watch_sound(&mut self, output: Output) {
        let lost = self.audible && self.session.trial().is_some() && output != Output::Working;
        if !std::mem::replace(&mut self.sound_lost, lost) && lost {
            self.commands.push_back(Command::Pause("The sound device has stopped, so speech cannot be heard.".into()));
        }
    }

    /// Closes the recording, and tells where it is.
    fn end(&mut self) -> Result<String, String> {
        self.ended = true;
        let finished = self.session.finish();
        let (progress, id) = (self.session.progress(), &self.session.participant().id);
        let path = std::path::absolute(progress.recording).unwrap_or_else(|_| progress.recording.into());
        let who = if self.driver.is_some() { format!("The simulated participant {id}") } else { id.to_string() };
        let how = match progress.phase {
            Phase::Finished => "has finished".into(),
            _ => format!("was stopped at trial {} of {}", progress.trial, progress.trials),
        };
        let told = finished.map(|()| format!("{who} {how}. Recorded to {}", path.display()));
        let told = told.map_err(|error| error.to_string());
        (self.settings.report)(told.clone());
        told
    }
}

/// Closing the window and Ctrl+C both end here.
impl Drop for Run {
    fn drop(&mut self) {
        if !self.ended && !std::thread::panicking() {
            drop(self.end());
        }
    }
}

pub(crate) fn advance(
    mut run: ResMut<Run>,
    mut rig: ResMut<Rig>,
    output: Res<Output>,
    launcher: Option<Res<Launcher>>,
    mut shown: ResMut<Shown>,
    mut playback: ResMut<Playback>,
    mut commands: Commands,
) {
    let (began, simulated) = (Instant::now(), run.driver.is_some());
    let speed = if simulated { run.settings.speed } else { 1.0 };
    // A paused simulation would only fill its recording faster.
    let speed = if run.is_paused() { 1.0 } else { speed };
    let (mut due, stall) = run.clock.advance(began, SystemTime::now(), speed);
    if !simulated {
        run.watch_sound(*output);
        if let Some(stall) = stall {
            // One tick is left for the desk, so that even the slowest machine can be used.
            run.sit_out(stall, due.saturating_sub(1), &mut rig);
            due = 1;
        }
    }
    for _ in 0..due {
        run.tick(&mut rig, &mut playback.signals);
        if run.session.is_finished() || simulated && began.elapsed() > SIMULATION_BUDGET {
            break;
        }
    }
    shown.stage.clone_from(run.session.stage());
    shown.body = *run.session.body();
    playback.paused = run.is_paused();
    if playback.paused {
        // The pause menu stands where the session's notice would.
        shown.stage.panels.clear();
    }

    if run.session.is_finished() {
        commands.insert_resource(Ending(run.end()));
        commands.remove_resource::<Run>();
        commands.remove_resource::<Rig>();
        // Nobody may be watching a simulation, and a script may be waiting for it.
        if simulated && launcher.is_none() {
            commands.write_message(AppExit::Success);
        }
    }
}
