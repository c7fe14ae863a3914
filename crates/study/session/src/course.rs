//! One participant's way through a study, and what is due next on it. Trials are counted from 1.

use std::sync::Arc;

use sightline_design::{Questionnaire, Run, Slot};
use sightline_recording::{Header, History, When};

use crate::{Protocol, digest};

#[derive(Clone)]
pub(crate) struct Course {
    pub protocol: Arc<Protocol>,
    pub group: usize,
    /// The participant's own.
    pub seed: u64,
    pub history: History,
    slots: Vec<Slot>,
}

/// Something that is still to do.
pub(crate) enum Due {
    Consent,
    /// Being given an order that suits their answers, which takes a new recording.
    Assignment,
    Trial(u32),
    /// With the trial that it follows, or 0.
    Questions(When, u32, Arc<Questionnaire>),
}

impl Course {
    /// `seed` is the one that was asked for.
    pub fn new(protocol: Arc<Protocol>, group: usize, id: &str, seed: u64, history: History) -> Self {
        let seed = digest::derive(seed, id);
        Self { slots: protocol.study().schedule(group, seed), protocol, group, seed, history }
    }

    /// As it stood when a recording began. `None` if no group of the study has the recorded trials.
    pub fn recorded(protocol: Arc<Protocol>, header: &Header) -> Option<Self> {
        let groups = if protocol.study().trials() == header.order.len() { protocol.study().groups() } else { 0 };
        let likely = (header.group as usize).checked_sub(1).filter(|&group| group < groups);
        let course = |group| Self::new(protocol.clone(), group, &header.participant, header.seed, History::default());
        let found = likely.into_iter().chain(0..groups).map(course).find(|course| course.order() == header.order)?;
        Some(found.after(History::before(header)))
    }

    /// As it stands once all that has been done.
    pub fn after(self, history: History) -> Self {
        Self { history, ..self }
    }

    pub fn trials(&self) -> u32 {
        self.slots.len() as u32
    }

    pub fn slot(&self, trial: u32) -> &Slot {
        &self.slots[trial as usize - 1]
    }

    pub fn run(&self, trial: u32) -> &Run {
        &self.protocol.study().runs[self.slot(trial).run]
    }

    /// Whether a trial is of a gaze condition, as the study or the task has it.
    pub fn tests_gaze(&self, trial: u32) -> bool {
        self.run(trial).validates_gaze || self.protocol.plan(self.slot(trial).run).tests_gaze()
    }

    /// The labels of the trials.
    pub fn order(&self) -> Vec<String> {
        (1..=self.trials()).map(|trial| self.run(trial).label.clone()).collect()
    }

    /// Which of how many turns a trial is in.
    pub fn part(&self, trial: u32) -> (usize, usize) {
        let turns = |up_to: u32| (1..=up_to).filter(|trial| self.slot(*trial).turn.start() == trial).count();
        (turns(trial), turns(self.trials()))
    }

    /// Whether their group is still to be decided by an answer.
    pub fn awaits_group(&self) -> bool {
        let done = &self.history.done;
        self.protocol.study().balance_by.is_some() && done.stratum.is_none() && done.attempts.is_empty()
    }

    /// The first thing not yet done.
    pub fn next(&self) -> Option<Due> {
        let (study, done) = (self.protocol.study(), &self.history.done);
        if !study.consent.is_empty() && !done.consented {
            return Some(Due::Consent);
        }
        let open = |when: When, trial: u32, asked: &[Arc<Questionnaire>]| {
            let found = asked.iter().find(|asked| !done.answered.contains(&(when, trial, asked.name.clone())));
            found.map(|asked| Due::Questions(when, trial, asked.clone()))
        };
        let at = |trial: u32| {
            if !done.over.contains(&trial) {
                return Some(Due::Trial(trial));
            }
            // Nobody is asked about a condition that they never met.
            let turn = &self.slot(trial).turn;
            let was_met = *turn.end() == trial && done.ran.range(turn.clone()).next().is_some();
            was_met.then(|| open(When::Condition, trial, &self.run(trial).questionnaires))?
        };
        open(When::Before, 0, &study.before)
            .or(self.awaits_group().then_some(Due::Assignment))
            .or_else(|| (1..=self.trials()).find_map(at))
            .or_else(|| open(When::After, 0, &study.after))
    }

    /// The trial that something belongs to, or is nearest.
    pub fn trial_of(&self, due: &Due) -> u32 {
        match due {
            Due::Consent | Due::Assignment | Due::Questions(When::Before, ..) => 1,
            Due::Trial(trial) | Due::Questions(When::Condition, trial, _) => *trial,
            Due::Questions(When::After, ..) => self.trials(),
        }
    }
}
