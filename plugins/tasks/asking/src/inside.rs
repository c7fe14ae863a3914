//! A task inside another: its settings, and its desktop hands and simulated participant, which know only its trials.

use std::{any::Any, marker::PhantomData};

use sightline_tick::{Actor, Body, Controls, Hand, Hint, InputFrame, Puppet, Settings, Trial};

/// A trial with another's inside.
pub(crate) trait Outer: Trial {
    /// Its controls besides those of the one inside.
    const LEGEND: &[(&str, &str)] = &[];

    fn inner(&self) -> &dyn Trial;
}

/// A puppet or an actor of the trial that is inside an `O`.
pub(crate) struct Inside<O, T>(T, PhantomData<O>);

impl<O: Outer, T> Inside<O, T> {
    pub fn new(part: T) -> Self {
        Self(part, PhantomData)
    }

    fn unwrap(trial: &dyn Trial) -> &dyn Trial {
        of::<O>(trial).map_or(trial, O::inner)
    }
}

pub(crate) fn of<T: Trial>(trial: &dyn Trial) -> Option<&T> {
    (trial as &dyn Any).downcast_ref()
}

pub(crate) fn hints(controls: &[(&'static str, &str)]) -> Vec<Hint> {
    controls.iter().map(|&(control, effect)| Hint { control, effect: effect.into() }).collect()
}

/// All settings but those with the outer task's own `keys`.
pub(crate) fn without(settings: &Settings, keys: &[&str]) -> Settings {
    let mut rest = settings.clone();
    rest.values.retain(|key, _| !keys.contains(&key.as_str()));
    rest
}

impl<O: Outer> Actor for Inside<O, Box<dyn Actor>> {
    fn act(&mut self, trial: &dyn Trial, time_us: u64, frame: &mut InputFrame) {
        self.0.act(Self::unwrap(trial), time_us, frame);
    }
}

impl<O: Outer> Puppet for Inside<O, Box<dyn Puppet>> {
    fn steer(&mut self, trial: &dyn Trial, body: &mut Body) {
        self.0.steer(Self::unwrap(trial), body);
    }

    fn hides_cursor(&self, trial: &dyn Trial) -> bool {
        self.0.hides_cursor(Self::unwrap(trial))
    }

    fn hands(&mut self, trial: &dyn Trial, body: &Body, controls: Controls) -> [Option<Hand>; 2] {
        self.0.hands(Self::unwrap(trial), body, controls)
    }

    fn hints(&self, trial: &dyn Trial, body: &Body) -> Vec<Hint> {
        self.0.hints(Self::unwrap(trial), body)
    }

    fn legend(&self) -> Vec<Hint> {
        [self.0.legend(), hints(O::LEGEND)].concat()
    }
}
