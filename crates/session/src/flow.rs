//! The order of things in a session. It touches no disk: what is to be recorded, it hands back.

use std::sync::Arc;

use serde_json::json;
use sightline_recording::{Answer, Pause, Record, Responses, Score, TrialStart};
use sightline_study::{Questionnaire, Run};
use sightline_tick::{
    Body, Button, Command, InputFrame, Report, Setup, Signal, Sound, Stage, TICK_HZ, Thing, Tone, Trial, WidgetKind,
};

use crate::{
    Protocol, digest,
    history::History,
    pages::{self, BACK, NEXT},
    placement::Placement,
    trial::{Running, gaze_source},
};

/// A new page ignores presses for this long, so that a double click cannot answer it unread.
const SETTLE_TICKS: u64 = TICK_HZ / 4;

/// One participant's way through a study. Trials are counted from 1.
pub(crate) struct Course {
    pub protocol: Arc<Protocol>,
    pub group: usize,
    /// The participant's own.
    pub seed: u64,
    pub history: History,
}

impl Course {
    pub fn trials(&self) -> u32 {
        self.protocol.study().groups[self.group].len() as u32
    }

    pub fn run(&self, trial: u32) -> &Run {
        &self.protocol.study().runs[self.run_index(trial)]
    }

    /// The first thing not yet done: a trial, or a questionnaire after it.
    pub fn next(&self) -> Option<(u32, Option<Arc<Questionnaire>>)> {
        (1..=self.trials()).find_map(|trial| {
            if !self.history.over.contains(&trial) {
                return Some((trial, None));
            }
            let is_open = |asked: &&Arc<Questionnaire>| !self.history.answered.contains(&(trial, asked.name.clone()));
            self.run(trial).questionnaires.iter().find(is_open).map(|asked| (trial, Some(asked.clone())))
        })
    }

    fn run_index(&self, trial: u32) -> usize {
        self.protocol.study().groups[self.group][trial as usize - 1]
    }
}

pub(crate) enum Step {
    /// The coming trial is made already, to furnish the room.
    Instructions {
        pages: Vec<String>,
        page: usize,
        coming: Box<dyn Trial>,
    },
    Trial(Running),
    Questions {
        questionnaire: Arc<Questionnaire>,
        at: usize,
        chosen: Vec<Option<usize>>,
    },
    Thanks,
    /// Ended early: by the operator, or by this fault.
    Stopped(Option<String>),
}

pub(crate) struct Flow {
    pub course: Course,
    pub step: Step,
    /// The trial that the step belongs to.
    pub trial: u32,
    /// The next tick.
    pub tick: u64,
    pub paused: Option<String>,
    pub body: Body,
    pub stage: Stage,
    pub signals: Vec<Signal>,
    /// What the last tick left for the recording, besides its signals, each with its tick.
    pub records: Vec<(u64, Record)>,
    speech: bool,
    furniture: Vec<Thing>,
    placement: Placement,
    deaf_until: u64,
}

impl Flow {
    pub fn new(course: Course, speech: bool) -> Result<Self, String> {
        let mut flow = Self {
            course,
            step: Step::Thanks,
            trial: 1,
            tick: 0,
            paused: None,
            body: Body::default(),
            stage: Stage::default(),
            signals: Vec::new(),
            records: Vec::new(),
            speech,
            furniture: Vec::new(),
            placement: Placement::default(),
            deaf_until: 0,
        };
        flow.go_on()?;
        flow.show();
        Ok(flow)
    }

    pub fn is_over(&self) -> bool {
        matches!(self.step, Step::Thanks | Step::Stopped(_))
    }

    pub fn setup(&self) -> Setup {
        let seed = digest::derive(self.course.seed, &format!("trial {}", self.trial));
        Setup { seed, memory: self.course.history.memory_before(self.trial), speech: self.speech }
    }

    pub fn tick(&mut self, frame: &InputFrame) {
        self.signals.clear();
        self.records.clear();
        self.body = frame.samples.last().map_or(self.body, |sample| sample.body);
        frame.commands.iter().for_each(|command| self.obey(command));
        for report in &frame.reports {
            if let Report::Device { what, value } = report {
                self.signals.push(Signal::Event { kind: "device", data: json!({ "what": what, "value": value }) });
            }
        }
        let pressed = frame.presses().any(|button| button == Button::Select);
        match (&mut self.step, &self.paused) {
            (Step::Trial(running), Some(_)) => running.paused_ticks += 1,
            (Step::Trial(running), None) => {
                running.tick(self.tick, frame, &self.body, &mut self.signals);
                if running.trial.is_finished() {
                    self.end_trial(false);
                    self.go_on_or_stop();
                }
            }
            (_, None) if pressed && self.tick >= self.deaf_until => self.select(),
            _ => {}
        }
        self.show();
        self.tick += 1;
    }

    fn obey(&mut self, command: &Command) {
        match command {
            Command::Note(text) => self.signals.push(Signal::Event { kind: "note", data: json!({ "text": text }) }),
            _ if self.is_over() => {}
            Command::Pause(reason) if self.paused.is_none() => self.set_pause(Some(reason.clone())),
            Command::Resume if self.paused.is_some() => self.set_pause(None),
            Command::Abort => {
                self.end_trial(true);
                self.signals.push(Signal::Say(Vec::new()));
                (self.step, self.paused) = (Step::Stopped(None), None);
            }
            _ => {}
        }
    }

    fn set_pause(&mut self, reason: Option<String>) {
        self.records.push((self.tick, Record::Pause(Pause { reason: reason.clone() })));
        self.paused = reason;
    }

    /// Acts on the button that is pointed at, in the panel as the participant last saw it.
    fn select(&mut self) {
        let (Some(panel), Some(ray)) = (self.stage.panels.first(), self.body.pointing()) else { return };
        let Some(button) = panel.button_at(&ray) else { return };
        let click = Signal::Play(Sound::Click, panel.pose.position);
        match (&mut self.step, button) {
            (Step::Instructions { page, .. }, BACK) | (Step::Questions { at: page, .. }, BACK) => {
                *page = page.saturating_sub(1);
            }
            (Step::Instructions { pages, page, .. }, NEXT) if *page + 1 < pages.len() => *page += 1,
            (Step::Instructions { .. }, NEXT) => self.start_trial(),
            (Step::Questions { at, chosen, .. }, NEXT) if chosen[*at].is_none() => return,
            (Step::Questions { at, chosen, .. }, NEXT) if *at + 1 < chosen.len() => *at += 1,
            (Step::Questions { .. }, NEXT) => self.hand_in(),
            (Step::Questions { questionnaire, at, chosen }, point) => {
                let asked = &questionnaire.questions[*at];
                let Some(value) = asked.points.get(point as usize) else { return };
                chosen[*at] = Some(point as usize);
                let data = json!({ "questionnaire": questionnaire.name, "question": asked.name, "value": value });
                self.signals.push(Signal::Event { kind: "answer_chosen", data });
            }
            _ => return,
        }
        self.signals.push(click);
        if button >= NEXT {
            self.deaf_until = self.tick + SETTLE_TICKS;
        }
    }

    fn start_trial(&mut self) {
        let Step::Instructions { coming, .. } = std::mem::replace(&mut self.step, Step::Thanks) else { return };
        self.step = Step::Trial(Running::new(coming));
        let attempt = self.course.history.attempts.get(&self.trial).map_or(1, |before| before.saturating_add(1));
        let (run, Setup { seed, memory, speech }) = (self.course.run(self.trial), self.setup());
        let start = TrialStart {
            levels: Default::default(),
            trial: self.trial,
            attempt,
            block: run.block.clone(),
            condition: run.condition.clone(),
            practice: run.practice,
            remember: run.remember,
            settings: run.settings.values.iter().map(|(key, value)| (key.clone(), value.get_ref().clone())).collect(),
            seed,
            memory,
            speech,
            gaze_source: gaze_source(&self.body).unwrap_or_default().into(),
        };
        self.records.push((self.tick + 1, Record::TrialStart(start)));
    }

    fn end_trial(&mut self, interrupted: bool) {
        let Step::Trial(running) = &self.step else { return };
        let end = running.end(self.trial, interrupted);
        self.furniture = furniture(&*running.trial);
        if !interrupted {
            self.course.history.over.insert(self.trial);
            if self.course.run(self.trial).remember {
                self.course.history.memories.insert(self.trial, end.memory.clone());
            }
        }
        self.records.push((self.tick + u64::from(!interrupted), Record::TrialEnd(end)));
    }

    fn hand_in(&mut self) {
        let Step::Questions { questionnaire, chosen, .. } = &self.step else { return };
        let given = questionnaire.questions.iter().zip(chosen.iter().flatten());
        let given: Vec<_> = given.map(|(asked, &point)| (asked, asked.points[point])).collect();
        let value = given.iter().map(|&(_, value)| f64::from(value)).sum::<f64>() / given.len() as f64;
        let answers = given.iter().map(|&(asked, value)| {
            let (min, max) = (asked.points[0], asked.points[asked.points.len() - 1]);
            let meaning = format!("{} From {min} ({}) to {max} ({}).", asked.text, asked.low, asked.high);
            Answer { question: asked.name.clone(), meaning, value: value.into() }
        });
        let responses = Responses {
            trial: self.trial,
            questionnaire: questionnaire.name.clone(),
            credit: questionnaire.credit.clone(),
            answers: answers.collect(),
            score: questionnaire.score.clone().map(|score| Score { name: score.name, meaning: score.meaning, value }),
        };
        self.course.history.answered.insert((self.trial, questionnaire.name.clone()));
        self.records.push((self.tick, Record::Responses(responses)));
        self.go_on_or_stop();
    }

    fn go_on_or_stop(&mut self) {
        if let Err(fault) = self.go_on() {
            self.step = Step::Stopped(Some(fault));
        }
    }

    /// Moves to the first thing not yet done.
    fn go_on(&mut self) -> Result<(), String> {
        self.deaf_until = self.tick + SETTLE_TICKS;
        let Some((trial, questionnaire)) = self.course.next() else {
            self.step = Step::Thanks;
            return Ok(());
        };
        self.trial = trial;
        let (protocol, run, setup) = (self.course.protocol.clone(), self.course.run_index(trial), self.setup());
        let start = || protocol.plan(run).start(&setup);
        self.step = match questionnaire {
            Some(questionnaire) => {
                if self.tick == 0 {
                    self.furniture = furniture(&*start()?);
                }
                Step::Questions { at: 0, chosen: vec![None; questionnaire.questions.len()], questionnaire }
            }
            None => {
                let coming = start()?;
                self.furniture = furniture(&*coming);
                Step::Instructions { pages: pages::paginate(&self.course.run(trial).instructions), page: 0, coming }
            }
        };
        Ok(())
    }

    fn show(&mut self) {
        let stage = &mut self.stage;
        stage.things.clear();
        stage.panels.clear();
        stage.hums.clear();
        stage.beacon = None;
        stage.things.extend(match &self.step {
            Step::Trial(running) if self.paused.is_none() => {
                self.placement = Placement::default();
                return running.trial.stage(stage);
            }
            Step::Trial(running) => furniture(&*running.trial),
            _ => self.furniture.clone(),
        });
        self.placement.follow(self.body.head);
        let Some(pose) = self.placement.pose() else { return };
        let widgets = match (&self.step, &self.paused) {
            (Step::Instructions { pages, page, .. }, None) => {
                let place = (self.trial, self.course.trials());
                pages::instructions(&self.course.run(self.trial).title, place, pages, *page)
            }
            (Step::Questions { questionnaire, at, chosen }, None) => {
                pages::question(&questionnaire.questions[*at], (*at, chosen.len()), chosen[*at])
            }
            (Step::Thanks, _) => pages::notice("Thank you", &self.course.protocol.study().thanks),
            (Step::Stopped(_), _) => pages::notice("Stopped", "The session has been stopped."),
            _ => pages::notice("Paused", "The clock is stopped. Everything will go on from where it was."),
        };
        let mut panel = pages::panel(pose, widgets);
        let looked_at = self.body.pointing().and_then(|ray| panel.button_at(&ray));
        for widget in &mut panel.widgets {
            if let WidgetKind::Button { id, hovered, .. } = &mut widget.kind {
                *hovered = looked_at == Some(*id) && widget.tone != Tone::Quiet;
            }
        }
        stage.panels.push(panel);
    }
}

/// A trial's things without any of its guidance, which would give a condition away or help off the clock.
fn furniture(trial: &dyn Trial) -> Vec<Thing> {
    let mut stage = Stage::default();
    trial.stage(&mut stage);
    stage.things.iter_mut().for_each(|thing| thing.highlighted = false);
    stage.things
}
