//! Questions in the middle of another task, which knows nothing of them.

use std::{path::Path, sync::Arc};

use bevy_app::App;
use bevy_ecs::prelude::*;
use sightline_files::{Library, Problems, Source};
use sightline_tick::{
    Actor, Aide, AskButton, Body, Clip, Controls, Hand, Hint, Measure, Needs, Plan, Puppet, Settings, Setup, Signal,
    Task, Trial,
};
use sightline_trial::{Frame, Signals, Tick, TickSystems, WorldTrial};

use crate::{
    asker::{Aim, AskerPlugin, AskerSystems, MEASURES, Turn},
    rules::{KEYS, Rules},
    task::legend,
};

/// A task, under another name, in which one can also ask about the scene. The model is told its
/// [situation](Trial::situation).
///
/// The task's trials must be [`WorldTrial`]s that give no signal before [`TickSystems::Gaze`]. It must use neither a
/// clicker, a ring nor a language model itself.
pub struct WithAsking<T>(pub &'static str, pub T);

struct Both {
    inner: Arc<dyn Plan>,
    rules: Rules,
}

/// What the task wanted to say during a question or its answer.
#[derive(Component, Default)]
struct HeldSpeech {
    unsaid: Vec<Signal>,
    /// So many of this tick's signals, from the first, are the asker's own.
    own_signals: usize,
}

/// The task's puppet, with the controls of asking in its legend.
struct WithLegend(Box<dyn Puppet>);

impl<T: Task> Task for WithAsking<T> {
    fn name(&self) -> &'static str {
        self.0
    }

    fn measures(&self) -> Vec<Measure> {
        [self.1.measures(), MEASURES.into()].concat()
    }

    fn plan(&self, settings: &Settings, scene: &Source, library: &Library) -> Result<Arc<dyn Plan>, Problems> {
        let mut problems = Problems::default();
        let mut rest = settings.clone();
        rest.values.retain(|key, _| !KEYS.contains(&key.as_str()));
        let inner = problems.take(self.1.plan(&rest, scene, library));
        match (inner, problems.take(Rules::read(settings, false, library))) {
            (Some(inner), Some(rules)) => Ok(Arc::new(Both { inner, rules })),
            _ => Err(problems),
        }
    }

    fn actor(&self, seed: u64, trial_seed: u64) -> Box<dyn Actor> {
        self.1.actor(seed, trial_seed)
    }

    fn puppet(&self) -> Box<dyn Puppet> {
        Box::new(WithLegend(self.1.puppet()))
    }

    fn ask_button(&self) -> Option<AskButton> {
        Some(AskButton::AtFace)
    }
}

impl Plan for Both {
    fn lines(&self) -> Vec<String> {
        self.inner.lines()
    }

    fn clips(&self) -> Result<Vec<(String, Clip)>, String> {
        self.inner.clips()
    }

    fn needs(&self) -> Needs {
        self.inner.needs() | self.rules.needs()
    }

    fn probes(&self) -> Vec<sightline_tick::Probe> {
        self.inner.probes().into_iter().chain(self.rules.probes()).collect()
    }

    fn check(&self) -> Result<(), String> {
        self.inner.check()
    }

    fn check_plugins(&self, start: &dyn Fn() -> Option<Box<dyn Trial>>) -> Result<(), Problems> {
        self.inner.check_plugins(start)
    }

    fn objection_to_people(&self) -> Option<sightline_files::Problem> {
        self.inner.objection_to_people()
    }

    fn script(&self) -> Option<Arc<sightline_tick::Script>> {
        self.inner.script()
    }

    fn aide(&self, folder: &Path, simulated: bool) -> Option<Box<dyn Aide>> {
        self.inner.aide(folder, simulated)
    }

    fn start(&self, setup: &Setup) -> Result<Box<dyn Trial>, String> {
        let plugins = (AskerPlugin::new(&self.rules, setup), plugin);
        Ok(Box::new(WorldTrial::extend(self.inner.start(setup)?, plugins)?))
    }
}

fn plugin(app: &mut App) {
    app.world_mut().spawn(HeldSpeech::default());
    let input = (follow_steps.before(AskerSystems::Ask), count_own_signals.after(AskerSystems::Ask));
    app.add_systems(Tick, input.in_set(TickSystems::Input))
        .add_systems(Tick, hold_back_speech.after(AskerSystems::Close).in_set(TickSystems::FollowUp));
}

/// Another task's participant may walk about.
fn follow_steps(frame: Res<Frame>, mut aim: Single<&mut Aim>) {
    if !frame.samples.is_empty() {
        aim.restand();
    }
}

fn count_own_signals(signals: Res<Signals>, mut held: Single<&mut HeldSpeech>) {
    held.own_signals = signals.len();
}

/// The task's words would cut the answer short, or be taken for the question.
fn hold_back_speech(mut held: Single<&mut HeldSpeech>, turn: Option<Single<&Turn>>, mut signals: ResMut<Signals>) {
    let is_speech = |signal: &mut Signal| matches!(signal, Signal::Say(_) | Signal::Speak(_));
    for signal in signals.extract_if(held.own_signals.., is_speech) {
        // Each `Say` cuts short all that came before it.
        if matches!(signal, Signal::Say(_)) {
            held.unsaid.clear();
        }
        held.unsaid.push(signal);
    }
    if turn.is_none_or(|turn| turn.is_over()) {
        signals.append(&mut held.unsaid);
    }
}

impl Puppet for WithLegend {
    fn steer(&mut self, trial: &dyn Trial, body: &mut Body) {
        self.0.steer(trial, body);
    }

    fn hides_cursor(&self, trial: &dyn Trial) -> bool {
        self.0.hides_cursor(trial)
    }

    fn hands(&mut self, trial: &dyn Trial, body: &Body, controls: Controls) -> [Option<Hand>; 2] {
        self.0.hands(trial, body, controls)
    }

    fn hints(&self, trial: &dyn Trial, body: &Body) -> Vec<Hint> {
        self.0.hints(trial, body)
    }

    fn legend(&self) -> Vec<Hint> {
        self.0.legend().into_iter().chain(legend("Hold Space")).collect()
    }
}
