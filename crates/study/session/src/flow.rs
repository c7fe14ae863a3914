//! The order of things in a session. It touches no disk: what is to be recorded, it hands back.

use serde_json::{Value, json};
use sightline_language::Language;
use sightline_recording::{CONSENT, Event, Header, Record, TrialStart};
use sightline_tick::{Body, Button, InputFrame, Report, Setup, Signal, Sound, Stage, TICK_HZ, Thing, Trial, Widget};

use crate::{
    course::{Course, Due},
    digest,
    exchange::Exchange,
    form::{Form, Pressed},
    form_pages,
    pages::{self, AGREE, BACK, DECLINE, NEXT},
    placement::Placement,
    pointing::Pointing,
    think_aloud::Sign,
    trial::{Cause, Running, gaze_source},
    validation::{Check, Checks},
};

/// A new page ignores presses for this long, so that a double click cannot answer it unread.
const SETTLE_TICKS: u64 = TICK_HZ / 4;

const READY: &str = "Choose Start when you are ready.";

pub(crate) enum Screen {
    /// `page` goes two past `pages`: see [`pages::consent`].
    Consent {
        pages: Vec<String>,
        page: usize,
    },
    /// Each page has its heading.
    Instructions {
        pages: Vec<(String, String)>,
        page: usize,
        place: String,
    },
    /// The ticks left until a trial starts by itself.
    Gap(u64),
    Validation(Check),
    Trial(Running),
    Questions(Form),
    /// In ticks.
    Break {
        until: u64,
        length: u64,
    },
    /// This recording is over, and the next will have the order that the answers call for.
    Assignment,
    Thanks,
    Declined,
    /// Ended early: by the operator, or by this fault.
    Stopped(Option<String>),
}

pub(crate) struct Flow {
    pub course: Course,
    pub step: Screen,
    /// The trial that the step belongs to.
    pub trial: u32,
    /// That trial before it starts. It is made early, to furnish the room.
    pub coming: Option<Box<dyn Trial>>,
    /// The next tick.
    pub tick: u64,
    pub paused: Option<String>,
    pub body: Body,
    pub stage: Stage,
    pub signals: Vec<Signal>,
    /// What the last tick left for the recording, besides its signals, each with its tick.
    pub records: Vec<(u64, Record)>,
    /// The first trial of the turn whose instructions were read in this sitting.
    pub briefed: Option<u32>,
    /// The rest that is owed before the next trial.
    pub break_due_s: Option<f64>,
    /// What the operator has been alerted to in this sitting.
    pub alerts: Vec<String>,
    pub exchange: Exchange,
    pub checks: Checks,
    pub placement: Placement,
    pub pointing: Pointing,
    pub sign: Sign,
    speech: bool,
    /// The consent that was given just before tick 0 has yet to be put on the record.
    tells_consent: bool,
    shuffles_rankings: bool,
    /// A recording of version 1 is being run again. That did not tell why a dish lost quality.
    is_version_1: bool,
    /// False while a recording that has no marks is being run again.
    has_marks: bool,
    furniture: Vec<Thing>,
    deaf_until: u64,
}

impl Flow {
    /// As it stands at tick 0 of the recording that has this header.
    pub fn new(mut course: Course, header: &Header) -> Result<Self, String> {
        course.history.done.consented |= header.begins_at_consent;
        course.history.done.consented_to_voice |= header.begins_at_consent && header.think_aloud;
        let mut flow = Self {
            shuffles_rankings: !header.has_first_procedure(),
            is_version_1: header.format_version == 1,
            has_marks: header.has_marks,
            tells_consent: header.begins_at_consent,
            pointing: Pointing::new(course.protocol.study()),
            checks: Checks::new(!header.has_first_procedure()),
            course,
            step: Screen::Thanks,
            trial: 1,
            coming: None,
            tick: 0,
            paused: None,
            body: Body::default(),
            stage: Stage::default(),
            signals: Vec::new(),
            records: Vec::new(),
            briefed: None,
            break_due_s: None,
            alerts: Vec::new(),
            exchange: Exchange::default(),
            speech: header.speech,
            furniture: Vec::new(),
            placement: Placement::default(),
            sign: Sign::default(),
            deaf_until: 0,
        };
        flow.go_on()?;
        flow.show();
        Ok(flow)
    }

    pub fn is_over(&self) -> bool {
        matches!(self.step, Screen::Assignment | Screen::Thanks | Screen::Declined | Screen::Stopped(_))
    }

    pub fn language(&self) -> &Language {
        &self.course.protocol.study().language
    }

    /// Someone who agreed to take part before the study asked for their voice has not agreed to that.
    pub fn records_voice(&self) -> bool {
        self.course.protocol.study().think_aloud && self.course.history.done.consented_to_voice
    }

    fn tell_consent(&mut self) {
        let has_voice = self.course.protocol.study().think_aloud;
        self.event(CONSENT, if has_voice { json!({ "given": true, "voice": true }) } else { json!({ "given": true }) });
    }

    pub fn setup(&self) -> Setup {
        let seed = digest::derive(self.course.seed, &format!("trial {}", self.trial));
        Setup { seed, memory: self.course.history.memory_before(self.trial), speech: self.speech }
    }

    pub fn tick(&mut self, frame: &InputFrame) {
        self.signals.clear();
        self.records.clear();
        self.body = frame.samples.last().map_or(self.body, |sample| sample.body);
        if std::mem::take(&mut self.tells_consent) {
            self.tell_consent();
        }
        frame.commands.iter().for_each(|command| self.obey(command));
        for report in &frame.reports {
            self.checks.hear(report);
            self.keep_late(report);
            if let Report::Device { what, value } = report {
                self.signals.push(Signal::Event { kind: "device", data: json!({ "what": what, "value": value }) });
            }
        }
        if matches!(self.step, Screen::Trial(_)) {
            self.exchange.receive(frame, &mut self.signals);
        }
        match (&mut self.step, &self.paused) {
            (Screen::Trial(running), Some(_)) => running.paused_ticks += 1,
            (Screen::Trial(running), None) => {
                running.tick(self.tick, frame, &self.body, &mut self.exchange, &mut self.signals);
                self.signals.retain(|signal| match signal {
                    Signal::Event { kind: "quality_lost", .. } => !self.is_version_1,
                    Signal::Mark(_) => self.has_marks,
                    _ => true,
                });
                if running.trial.is_finished() {
                    self.end_trial(Cause::Itself);
                    self.validate_again_or_go_on();
                }
            }
            (_, Some(_)) => {}
            (Screen::Validation(Check::Measuring(_)), None) => self.measure(frame),
            (Screen::Gap(0 | 1), None) => self.start_or_validate(),
            (Screen::Gap(left), None) => *left -= 1,
            (_, None) => self.take_presses(frame),
        }
        // With no gap, not even one tick shows an empty room.
        if matches!(self.step, Screen::Gap(0)) && self.paused.is_none() {
            self.start_or_validate();
        }
        self.show();
        self.tick += 1;
    }

    /// Hands a record back, and goes by it from now on just as a later sitting will.
    pub fn record(&mut self, tick: u64, record: Record) {
        self.course.history.add(&record);
        self.records.push((tick, record));
    }

    pub fn event(&mut self, kind: &str, data: Value) {
        // It must not be written ahead of a trial's end that it follows.
        let tick = self.records.last().map_or(self.tick, |&(tick, _)| tick);
        self.record(tick, Record::Event(Event { kind: kind.into(), data }));
    }

    fn take_presses(&mut self, frame: &InputFrame) {
        for button in frame.presses() {
            if let (Button::Key(key), Screen::Questions(form)) = (button, &mut self.step) {
                form.type_key(key);
            }
        }
        let panel = self.stage.panels.first();
        let chosen = self.pointing.chosen(frame, panel).filter(|_| self.tick >= self.deaf_until);
        if let Some((button, place)) = chosen.zip(panel.map(|panel| panel.pose.position)) {
            self.select(button, Signal::Play(Sound::Click, place));
        }
    }

    pub fn turn_to(&mut self, step: Screen) {
        (self.step, self.deaf_until) = (step, self.tick + SETTLE_TICKS);
    }

    fn select(&mut self, button: u32, click: Signal) {
        let mut turned = true;
        match (&mut self.step, button) {
            (Screen::Consent { page, .. } | Screen::Instructions { page, .. }, BACK) => *page = page.saturating_sub(1),
            (Screen::Consent { pages, page }, NEXT | DECLINE) if *page <= pages.len() => *page += 1,
            (Screen::Consent { .. }, AGREE) => {
                self.tell_consent();
                self.go_on_or_stop();
            }
            (Screen::Consent { .. }, DECLINE) => self.step = Screen::Declined,
            (Screen::Instructions { pages, page, .. }, NEXT) if *page + 1 < pages.len() => *page += 1,
            (Screen::Instructions { .. }, NEXT) => {
                self.briefed = Some(*self.course.slot(self.trial).turn.start());
                self.start_or_validate();
            }
            (Screen::Validation(Check::Explaining { .. }), NEXT) => self.start_measuring(),
            (Screen::Validation(Check::Over), NEXT) => self.start_or_validate(),
            (Screen::Break { until, .. }, NEXT) if self.tick >= *until => {
                self.event("break_ended", json!({}));
                self.go_on_or_stop();
            }
            (Screen::Questions(form), _) => match form.press(button) {
                Pressed::Nothing => return,
                Pressed::Typed => turned = false,
                Pressed::Chose(data) => {
                    turned = false;
                    self.signals.push(Signal::Event { kind: "answer_chosen", data });
                }
                Pressed::Turned => self.raise_alerts(),
                Pressed::HandedIn => {
                    let responses = form.responses();
                    self.raise_alerts();
                    self.record(self.tick, Record::Responses(responses));
                    self.go_on_or_stop();
                }
            },
            _ => return,
        }
        self.signals.push(click);
        if turned {
            self.deaf_until = self.tick + SETTLE_TICKS;
        }
    }

    pub fn start_trial(&mut self, tick: u64) {
        let Some(coming) = self.coming.take() else { return };
        (self.step, self.pointing) = (Screen::Trial(Running::new(coming)), Pointing::new(self.course.protocol.study()));
        let attempt = self.course.history.done.attempts.get(&self.trial).map_or(1, |before| before.saturating_add(1));
        let (run, repeat) = (self.course.run(self.trial), self.course.slot(self.trial).repeat);
        let Setup { seed, memory, speech } = self.setup();
        let start = TrialStart {
            trial: self.trial,
            attempt,
            block: run.block.clone(),
            condition: run.condition.clone(),
            levels: run.levels.clone(),
            repeat,
            item: run.item,
            practice: run.practice || repeat == 0,
            remember: run.remember,
            settings: run.settings.values.iter().map(|(key, value)| (key.clone(), value.get_ref().clone())).collect(),
            seed,
            memory,
            speech,
            gaze_source: gaze_source(&self.body).unwrap_or_default().into(),
        };
        self.record(tick, Record::TrialStart(start));
    }

    pub fn end_trial(&mut self, cause: Cause) {
        let Screen::Trial(running) = &self.step else { return };
        let end = running.end(self.trial, cause);
        self.furniture = furniture(&*running.trial);
        self.exchange.close(&mut self.signals);
        self.break_due_s = self.course.slot(self.trial).break_s.filter(|_| cause != Cause::Interrupted);
        self.record(self.tick + u64::from(cause == Cause::Itself), Record::TrialEnd(end));
    }

    pub fn go_on_or_stop(&mut self) {
        if let Err(fault) = self.go_on() {
            self.step = Screen::Stopped(Some(fault));
        }
    }

    /// Moves to the first thing not yet done.
    fn go_on(&mut self) -> Result<(), String> {
        self.deaf_until = self.tick + SETTLE_TICKS;
        let Some(due) = self.course.next() else {
            self.step = Screen::Thanks;
            return Ok(());
        };
        self.trial = self.course.trial_of(&due);
        if self.tick == 0 || matches!(due, Due::Trial(_)) {
            let coming = self.course.protocol.start(self.course.slot(self.trial).run, &self.setup())?;
            self.furniture = furniture(&*coming);
            self.coming = Some(coming);
        }
        self.step = match due {
            Due::Consent => Screen::Consent { pages: pages::paginate(&self.course.protocol.study().consent), page: 0 },
            Due::Assignment => Screen::Assignment,
            Due::Questions(when, trial, questionnaire) => {
                let seed = digest::derive(self.course.seed, &format!("questions {trial}"));
                Screen::Questions(Form::new(questionnaire, when, trial, seed, self.shuffles_rankings))
            }
            Due::Trial(_) => match self.break_due_s.take() {
                Some(length_s) => {
                    self.event("break_started", json!({ "least_s": length_s }));
                    Screen::Break { until: self.tick + ticks(length_s), length: ticks(length_s) }
                }
                None => self.lead_in(),
            },
        };
        Ok(())
    }

    /// What comes just before a trial: its turn's instructions if they have not been read, and otherwise little.
    fn lead_in(&self) -> Screen {
        let (course, trial, language) = (&self.course, self.trial, self.language());
        let (run, slot) = (course.run(trial), course.slot(trial));
        let (first, last) = (*slot.turn.start(), *slot.turn.end());
        let is_briefed = self.briefed == Some(first);
        let ends_practice = trial > first && slot.repeat > 0 && course.slot(trial - 1).repeat == 0;
        if let Some(gap_s) = run.auto_start_s.filter(|_| is_briefed && !ends_practice) {
            return Screen::Gap(ticks(gap_s));
        }
        let mut texts = Vec::new();
        if !is_briefed {
            texts.push(&*run.instructions);
            texts.extend(
                (slot.repeat == 0).then_some(language.words("You begin with some practice, which does not count.")),
            );
        }
        texts.extend(ends_practice.then_some(language.words("The practice is over. From here on, the trials count.")));
        texts.retain(|text| !text.is_empty());
        let own = if texts.is_empty() { language.words(READY).into() } else { texts.join("\n\n") };
        let welcome = Some(&course.protocol.study().instructions);
        let welcome = welcome.filter(|text| !text.is_empty() && !is_briefed && course.history.done.ran.is_empty());
        let sections =
            welcome.map(|text| (language.words("Welcome"), text)).into_iter().chain([(run.title.as_str(), &own)]);
        let pages =
            sections.flat_map(|(title, text)| pages::paginate(text).into_iter().map(move |page| (title.into(), page)));
        let place = match course.part(trial) {
            _ if trial > first => {
                pages::counted(language, "Trial {trial} of {trials}", trial - first + 1, last - first + 1)
            }
            (part, parts @ 2..) => pages::counted(language, "Part {part} of {parts}", part, parts),
            _ => String::new(),
        };
        Screen::Instructions { pages: pages.collect(), page: 0, place }
    }

    fn show(&mut self) {
        let (records_voice, stage) = (self.records_voice(), &mut self.stage);
        stage.clear();
        if let (Screen::Trial(running), None) = (&self.step, &self.paused) {
            self.placement = Placement::default();
            running.trial.stage(stage);
            let language = &self.course.protocol.study().language;
            return stage
                .panels
                .extend(records_voice.then(|| self.sign.show(self.tick, self.body.head, language)).flatten());
        }
        stage.things.extend(self.course.protocol.task().things_off_the_clock().unwrap_or_else(|| match &self.step {
            Screen::Trial(running) => furniture(&*running.trial),
            // The coming trial starts unannounced, so nothing of it may be seen early.
            Screen::Gap(_) => Vec::new(),
            _ => self.furniture.clone(),
        }));
        // At a desk a clicker's task may turn the head, which faces ahead again only in the tick after its trial.
        let has_just_ended = || self.records.iter().any(|(_, record)| matches!(record, Record::TrialEnd(_)));
        if !(self.course.protocol.task().uses_clicker() && has_just_ended()) {
            self.placement.follow(self.body.head);
        }
        let Some(pose) = self.placement.pose() else { return };
        let mut panel = match (&self.step, self.widgets()) {
            (_, Some(widgets)) => pages::panel(pose, widgets),
            (Screen::Validation(check), None) => {
                check.panel(pose, self.course.protocol.study().validation.spread_deg, self.language())
            }
            (_, None) => return,
        };
        self.pointing.mark(&mut panel);
        self.stage.panels.push(panel);
    }

    fn widgets(&self) -> Option<Vec<Widget>> {
        let (study, language) = (self.course.protocol.study(), self.language());
        let notice = |title, body| pages::notice(language.words(title), language.words(body));
        Some(match &self.step {
            Screen::Thanks => pages::notice(language.words("Thank you"), &study.thanks),
            Screen::Declined => notice("Thank you", "You are not taking part, and this session is not kept."),
            Screen::Stopped(_) => notice("Stopped", "The session has been stopped."),
            _ if self.paused.is_some() => {
                notice("Paused", "The clock is stopped. Everything will go on from where it was.")
            }
            Screen::Consent { pages, page } => pages::consent(language, pages, *page, study.think_aloud),
            Screen::Instructions { pages, page, place } => {
                let ((title, body), next) = (&pages[*page], if page + 1 == pages.len() { "Start" } else { "Next" });
                pages::reading(language, title, body, place, (*page, pages.len()), next)
            }
            Screen::Questions(form) => form_pages::page(form, language),
            Screen::Break { until, length } => {
                pages::rest(language, until.saturating_sub(self.tick).div_ceil(TICK_HZ), length.div_ceil(TICK_HZ))
            }
            Screen::Assignment | Screen::Gap(_) | Screen::Validation(_) | Screen::Trial(_) => return None,
        })
    }
}

fn ticks(seconds: f64) -> u64 {
    (seconds * TICK_HZ as f64).round() as u64
}

/// A trial's things without any of its guidance, which would give a condition away or help off the clock.
fn furniture(trial: &dyn Trial) -> Vec<Thing> {
    let mut stage = Stage::default();
    trial.stage(&mut stage);
    stage.things.iter_mut().for_each(|thing| thing.highlighted = false);
    stage.things
}
