//! Questions in the middle of another task, which knows nothing of them.

use std::{path::Path, sync::Arc};

use sightline_files::{Library, Problems, Source};
use sightline_tick::{
    Actor, Aide, AskButton, Body, Clip, InputFrame, Measure, Needs, Outcome, Plan, Pose, Puppet, Ray, Settings, Setup,
    Signal, Stage, Subject, Task, Trial,
};

use super::{
    asker::{Asker, MEASURES, Surroundings},
    rules::{KEYS, Rules},
};
use crate::inside::{self, Inside, Outer};

/// A task, under another name, in which one can also ask about the scene. The model is told its
/// [situation](Trial::situation). The task must use neither a clicker, a ring nor a language model itself.
pub struct WithAsking<T>(pub &'static str, pub T);

struct Both {
    inner: Arc<dyn Plan>,
    rules: Arc<Rules>,
}

struct Beside {
    inner: Box<dyn Trial>,
    asker: Asker,
    /// What the task wanted to say during a question or its answer.
    unsaid: Option<Signal>,
}

impl<T: Task> Task for WithAsking<T> {
    fn name(&self) -> &'static str {
        self.0
    }

    fn measures(&self) -> Vec<Measure> {
        [self.1.measures(), MEASURES.into()].concat()
    }

    fn plan(&self, settings: &Settings, scene: &Source, library: &Library) -> Result<Arc<dyn Plan>, Problems> {
        let mut problems = Problems::default();
        let inner = problems.take(self.1.plan(&inside::without(settings, &KEYS), scene, library));
        match (inner, problems.take(Rules::read(settings, false, library))) {
            (Some(inner), Some(rules)) => Ok(Arc::new(Both { inner, rules: Arc::new(rules) })),
            _ => Err(problems),
        }
    }

    fn actor(&self, seed: u64, trial_seed: u64) -> Box<dyn Actor> {
        Box::new(Inside::<Beside, _>::new(self.1.actor(seed, trial_seed)))
    }

    fn puppet(&self) -> Box<dyn Puppet> {
        Box::new(Inside::<Beside, _>::new(self.1.puppet()))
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

    fn check(&self) -> Result<(), String> {
        self.inner.check()
    }

    fn aide(&self, folder: &Path, simulated: bool) -> Option<Box<dyn Aide>> {
        self.inner.aide(folder, simulated)
    }

    fn start(&self, setup: &Setup) -> Result<Box<dyn Trial>, String> {
        Ok(Box::new(Beside {
            inner: self.inner.start(setup)?,
            asker: Asker::new(self.rules.clone(), setup),
            unsaid: None,
        }))
    }
}

impl Outer for Beside {
    const LEGEND: &[(&str, &str)] = &[("Hold Space", "ask aloud"), ("Enter", "type a question")];

    fn inner(&self) -> &dyn Trial {
        &*self.inner
    }
}

impl Trial for Beside {
    fn tick(&mut self, frame: &InputFrame, body: &Body, signals: &mut Vec<Signal>) {
        let subject = |ray: Ray| Ok(Subject::Scene(Pose::facing(ray.origin, ray.direction)));
        // Another task's participant may walk about.
        if !frame.samples.is_empty() {
            self.asker.aim.restand();
        }
        self.asker.tick(
            frame,
            body,
            &Surroundings { subject: &subject, situation: &|| self.inner.situation() },
            signals,
        );
        let first = signals.len();
        self.inner.tick(frame, body, signals);
        if self.inner.is_finished() {
            self.asker.close(signals);
        }
        // The task's words would cut the answer short, or be taken for the question.
        self.unsaid =
            signals.extract_if(first.., |signal| matches!(signal, Signal::Say(_))).last().or(self.unsaid.take());
        signals.extend(self.unsaid.take_if(|_| !self.asker.is_busy()));
    }

    fn stage(&self, stage: &mut Stage) {
        self.inner.stage(stage);
        self.asker.stage(stage);
    }

    fn takes_keys(&self) -> bool {
        self.asker.takes_keys() || self.inner.takes_keys()
    }

    fn is_finished(&self) -> bool {
        self.inner.is_finished()
    }

    fn outcome(&self) -> Outcome {
        let mut outcome = self.inner.outcome();
        outcome.measures.extend(self.asker.measures());
        outcome
    }
}
