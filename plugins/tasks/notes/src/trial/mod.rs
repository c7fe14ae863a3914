//! One talk, from its start through the review to the ratings.

mod actions;
mod drawing;
mod head_start;
mod screens;

use serde_json::{Value, json};
use sightline_gaze::Target;
use sightline_tick::{
    Body, Button, Command, DOUBLE_US, Heard, InputFrame, Outcome, Panel, PhoneAct, PhoneInput, Pose, Priority,
    Sentence, Setup, Signal, Stage, TICK_HZ, Trial,
};

pub(crate) use self::{
    actions::{Action, Ids},
    drawing::{SPEAKER, round},
};
use crate::{
    asking::{Asker, Purpose, Ticket},
    automatic::{Memory, Writing, unnoted},
    candidates::Candidates,
    derivation::Derivation,
    measures::{Tally, measure},
    note::{Keyword, Kind, Note, Offer, VERSION},
    ring::{Press, Ring},
    task::{Method, Rules},
    transcript::Transcript,
};

/// The context keywords stay as they are for this long after the gaze has left them, which outlasts a blink.
const HOLD_US: u64 = 400_000;
/// A talk's last sentence may take this long to be transcribed.
const LATE_US: u64 = 3_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Phase {
    /// Waits for the participant to have the phone in their hand.
    Ready,
    Talk,
    /// Until this time, unless the trial is open-ended.
    Review(u64),
    /// Waits for a press. On a phone, all that was done in time has then arrived.
    TimeUp,
    /// Waits for the automatic notes or the summary.
    Writing,
    Rating(usize),
    Over,
}

/// What is shown during the talk and the review.
pub(crate) enum Screen {
    Composing,
    /// This page of the notes.
    List(usize),
    /// One note. A typed one has no candidates.
    Note(usize, Option<Candidates>),
    /// The next click pins this note.
    Pinning(usize),
}

/// The note that is being taken.
#[derive(Default)]
pub(crate) struct Draft {
    pub selection: Vec<Keyword>,
    pub candidates: Option<Candidates>,
    pub circle: Option<Derivation>,
    pub typed: String,
    /// The note that the typed text is to replace.
    editing: Option<usize>,
    pub started_us: Option<u64>,
    selected_us: u64,
    steps: u32,
    deriving_ticks: u64,
}

pub(crate) struct Noting {
    pub rules: Rules,
    pub phase: Phase,
    pub screen: Screen,
    pub draft: Draft,
    pub notes: Vec<Note>,
    pub transcript: Transcript,
    pub ids: Ids,
    /// As the participant sees them.
    pub panels: Vec<Panel>,
    memory: Value,
    has_speech: bool,
    title: String,
    ticks: u64,
    /// When the talk began, and how many of its cues have been said.
    began_us: u64,
    cued: usize,
    ended_us: Option<u64>,
    /// When each sentence of the transcript came, and when the last note was kept.
    heard_us: Vec<u64>,
    kept_us: Option<u64>,
    asker: Asker,
    /// The requests for a sentence's keywords.
    refining: Vec<(usize, Ticket)>,
    writing: Option<Writing>,
    summary: Vec<Offer>,
    ahead: head_start::Ahead,
    ring: Ring,
    touched: bool,
    /// The notes were opened with no touch to hold them.
    stays_open: bool,
    head: Pose,
    anchor: Pose,
    held_until_us: u64,
    /// Presses in this time are not meant for what is now on show.
    deaf_us: std::ops::Range<u64>,
    last_press: Option<Press>,
    /// The time of the last input from the phone.
    phone_us: u64,
    /// When the time for notes ran out. A phone that had lost its connection may not have known.
    closed_us: u64,
    /// Rises with each selection and each new field, so that a late tap cannot reach their successors.
    serial: u32,
    tally: Tally,
}

impl Noting {
    pub fn new(rules: Rules, setup: &Setup) -> Result<Self, String> {
        let head = rules.room.start * Pose::upright(bevy_math::Vec3::Y * 1.6, 0.0);
        let mut trial = Self {
            phase: if rules.layout.is_phone() { Phase::Ready } else { Phase::Talk },
            screen: Screen::Composing,
            draft: Draft::default(),
            notes: Vec::new(),
            transcript: Transcript::default(),
            ids: Ids::default(),
            panels: Vec::new(),
            memory: setup.memory.clone(),
            has_speech: setup.speech,
            title: rules.script().map_or("Live talk", |script| &script.title).into(),
            ticks: 0,
            began_us: 0,
            cued: 0,
            ended_us: None,
            heard_us: Vec::new(),
            kept_us: None,
            asker: Asker::new(rules.prompts.clone()),
            refining: Vec::new(),
            writing: None,
            summary: Vec::new(),
            ahead: Default::default(),
            ring: Ring::default(),
            touched: false,
            stays_open: false,
            head,
            anchor: head,
            held_until_us: 0,
            deaf_us: 0..0,
            last_press: None,
            phone_us: 0,
            closed_us: u64::MAX,
            serial: 0,
            tally: Tally::default(),
            rules,
        };
        if trial.rules.method == Method::Automatic {
            trial.phase = Phase::Writing;
            if let Some(Memory { title, transcript, notes, .. }) = Memory::read(&setup.memory)? {
                trial.writing = (notes > 0).then(|| Writing::start(transcript, notes, &mut trial.asker));
                trial.title = title;
            }
        }
        Ok(trial)
    }

    pub fn now_us(&self) -> u64 {
        self.ticks * 1_000_000 / TICK_HZ
    }

    fn event(&mut self, kind: &'static str, data: Value) {
        self.asker.signals.push(Signal::Event { kind, data });
    }

    /// Whether the layout or a page is on show, and not just the Notes button.
    fn is_showing(&self) -> bool {
        self.touched || self.stays_open || self.rules.layout.is_phone() || !self.takes_notes()
    }

    fn takes_notes(&self) -> bool {
        matches!(self.phase, Phase::Talk | Phase::Review(_))
    }

    fn is_page(&self) -> bool {
        !self.takes_notes() || matches!(self.screen, Screen::List(_) | Screen::Note(..))
    }

    /// Takes the ring's touches, and keeps the layout where it belongs.
    fn follow_ring(&mut self, frame: &InputFrame, body: &Body) {
        self.head = body.head.map_or(self.head, |head| Pose::facing(head.position, head.forward()));
        let is_free = !self.is_showing() || self.ticks == 0;
        self.touched &= !frame.commands.contains(&Command::Resume);
        let mut is_new = false;
        for edge in frame.edges.iter().filter(|edge| edge.button == Button::Touch && self.rules.method == Method::Gaze)
        {
            (self.touched, is_new) = (edge.pressed, is_new || edge.pressed);
            self.asker.signals.push(Signal::Event { kind: "ring_touch", data: json!({ "touched": edge.pressed }) });
        }
        if is_new && is_free {
            self.transcript.follow();
        }
        // A page that needs no touch stays put for one, or a click would move it away from the gaze.
        let is_lost = self.head.forward().dot(self.anchor.forward()) < 0.5
            || self.head.position.distance(self.anchor.position) > 1.0;
        if is_free || is_new && !self.is_page() || is_lost && self.is_page() && !self.touched {
            self.anchor = self.head;
        }
    }

    fn take_presses(&mut self, frame: &InputFrame, body: &Body) {
        if self.rules.layout.is_phone() {
            for PhoneInput { time_us, act } in frame.phone.iter().cloned() {
                // What was done in a pause is dated back across it.
                self.phone_us = self.phone_us.max(time_us);
                let time_us = self.phone_us;
                match act {
                    PhoneAct::Tap(id) => self.press(Press { id, time_us, is_double: false }),
                    PhoneAct::DoubleTap(id) => self.press(Press { id, time_us, is_double: true }),
                    PhoneAct::Typed(text) => self.type_in(text, time_us),
                    PhoneAct::Entered(text) => self.enter(text, time_us),
                    _ => {}
                }
            }
            return;
        }
        let targets = Vec::from_iter(self.panels.iter().flat_map(Target::buttons));
        let presses = self.ring.tick(frame, &targets, self.now_us());
        let click = frame.edges.iter().find(|edge| edge.pressed && edge.button == Button::Select);
        match (&self.screen, click.zip(body.gaze)) {
            (Screen::Pinning(note), Some((click, gaze)))
                if presses.is_empty() && !self.deaf_us.contains(&click.time_us) =>
            {
                self.pin(*note, &gaze.ray);
            }
            _ => presses.into_iter().for_each(|press| self.press(press)),
        }
        if self.is_showing() && body.gaze.is_some_and(|gaze| self.is_near_row(&gaze.ray)) || self.ring.waiting.is_some()
        {
            self.held_until_us = self.now_us() + HOLD_US;
        }
    }

    /// Plays the talk, and takes in what has been said.
    fn listen(&mut self, frame: &InputFrame) {
        let talk_us = self.now_us() - self.began_us;
        let mut said = Vec::new();
        match self.rules.script() {
            Some(script) if self.phase == Phase::Talk => {
                if let Some((_, line)) = script.cues.get(self.cued).filter(|(at_us, _)| *at_us <= talk_us) {
                    self.asker.signals.push(Signal::Say(vec![line.clone()]));
                    self.cued += 1;
                }
                for sentence in &script.sentences[self.transcript.sentences.len()..script.heard(talk_us)] {
                    let Sentence { start_us, end_us, .. } = *sentence;
                    let sentence = Sentence {
                        start_us: start_us + self.began_us,
                        end_us: end_us + self.began_us,
                        ..sentence.clone()
                    };
                    self.asker.signals.push(sentence.event());
                    said.push(sentence);
                }
            }
            Some(_) => {}
            None => said.extend(frame.heard.iter().filter_map(|heard| match heard {
                Heard::Sentence(sentence) => Some(sentence.clone()),
                _ => None,
            })),
        }
        for sentence in said {
            self.heard_us.push(self.now_us());
            let (at, values) = (self.transcript.sentences.len(), self.transcript.add(&sentence).values());
            if let Some(values) = values.filter(|_| self.rules.prompts.contains_key(&Purpose::Keywords)) {
                self.refining.push((at, self.asker.ask(Purpose::Keywords, &values, Priority::Normal)));
            }
        }
    }

    /// Puts on show what the model has answered.
    fn take_answers(&mut self) {
        let (now_us, shown) = (self.now_us(), self.shown_words());
        let Self { transcript, asker, draft, tally, .. } = self;
        self.refining
            .retain(|(at, ticket)| asker.take(*ticket).map(|answer| transcript.refine(*at, &answer)).is_none());
        transcript.advance(now_us < self.held_until_us || draft.circle.is_some());
        tally
            .derivation_waits_us
            .extend(draft.circle.as_mut().and_then(|it| it.advance(&shown, transcript, asker, now_us)));
        tally.sentence_waits_us.extend(draft.candidates.as_mut().and_then(|it| it.advance(transcript, asker, now_us)));
        if let Screen::Note(_, Some(candidates)) = &mut self.screen {
            tally.sentence_waits_us.extend(candidates.advance(transcript, asker, now_us));
        }
        let Some(lines) = self.writing.as_ref().and_then(|writing| writing.take(asker)) else { return };
        self.writing = None;
        if self.rules.method == Method::Automatic {
            self.asker.account("notes", &lines, None, now_us);
            self.notes =
                lines.into_iter().zip(1..).map(|(line, number)| Note::new(number, Kind::Automatic, line)).collect();
            self.notes.iter().for_each(|note| note.store(&mut self.asker.signals));
        } else {
            self.event("summary", json!({ "lines": lines }));
            self.summary = lines;
        }
    }

    /// Moves on from a phase whose time has come.
    fn keep_time(&mut self) {
        let (now_us, length_us) = (self.now_us(), self.rules.script().map_or(self.rules.time_limit_us, |it| it.end_us));
        // A click that may yet be a double one was made in time.
        match self.phase {
            Phase::Talk if now_us - self.began_us >= length_us => self.end_talk(),
            Phase::Review(until_us) if now_us >= until_us && !self.rules.open_ended && self.ring.waiting.is_none() => {
                self.closed_us = now_us;
                self.turn_phase(Phase::TimeUp);
            }
            Phase::Writing if self.writing.is_none() => self.rate(0),
            _ => {}
        }
    }

    fn end_talk(&mut self) {
        self.phase = Phase::Review(self.now_us() + self.rules.review_us);
        self.ended_us = Some(self.now_us());
        self.event("talk_ended", json!({}));
        if self.rules.script().is_some() {
            self.asker.signals.push(Signal::Say(Vec::new()));
        }
        let (rest, count) = unnoted(&self.transcript.sentences, &self.notes);
        self.writing = (self.rules.summary && count > 0).then(|| Writing::start(rest, count, &mut self.asker));
        let is_busy = self.draft.started_us.is_some() || self.now_us() < self.held_until_us;
        if matches!(self.screen, Screen::Composing) && !is_busy {
            self.turn_screen(Screen::List(0), self.now_us());
            self.stays_open = true;
        }
    }

    /// Ends the taking of notes. One that was not confirmed is put on the record, and does not count.
    fn end_review(&mut self) {
        if self.draft.started_us.is_some() {
            let data = json!({ "keywords": self.draft.selection, "typed": self.draft.typed });
            self.event("note_unfinished", data);
        }
        self.clear_draft();
        self.turn_screen(Screen::Composing, self.now_us());
        self.turn_phase(Phase::Writing);
    }

    fn rate(&mut self, note: usize) {
        self.turn_phase(if self.rules.rate_notes && note < self.notes.len() {
            Phase::Rating(note)
        } else {
            Phase::Over
        });
    }

    fn turn_phase(&mut self, phase: Phase) {
        (self.phase, self.deaf_us) = (phase, self.now_us()..self.now_us() + DOUBLE_US);
    }

    fn turn_screen(&mut self, screen: Screen, time_us: u64) {
        if let Screen::Note(_, Some(candidates)) = std::mem::replace(&mut self.screen, screen) {
            candidates.close(&mut self.asker);
        }
        self.stays_open = !matches!(self.screen, Screen::Composing) && (self.stays_open || !self.touched);
        self.deaf_us = time_us..time_us + DOUBLE_US;
    }
}

impl Trial for Noting {
    fn tick(&mut self, frame: &InputFrame, body: &Body, signals: &mut Vec<Signal>) {
        if self.ticks == 0 {
            signals.push(Signal::Event { kind: "talk", data: json!({ "title": self.title }) });
        }
        self.asker.receive(&frame.replies);
        self.follow_ring(frame, body);
        self.take_presses(frame, body);
        self.listen(frame);
        self.work_ahead();
        self.take_answers();
        self.keep_time();
        if self.phase == Phase::Talk {
            self.tally.talk_ticks += 1;
            self.tally.display_ticks += u64::from(self.is_showing());
        }
        self.draft.deriving_ticks += u64::from(self.draft.circle.is_some() && self.is_showing() && !self.is_page());
        let cells = self.cells();
        self.panels = self.lay_out(cells);
        signals.append(&mut self.asker.signals);
        self.ticks += 1;
    }

    fn stage(&self, stage: &mut Stage) {
        stage.panels.extend_from_slice(&self.panels);
        self.furnish(stage);
    }

    fn is_finished(&self) -> bool {
        self.phase == Phase::Over
    }

    fn outcome(&self) -> Outcome {
        let method = self.rules.method;
        // With no talk to make them of, there are no automatic notes, which is not the same as none being made.
        if method == Method::Automatic && self.memory.is_null() {
            return Outcome::default();
        }
        let own = || {
            // A microphone also hears what is said in the review and the ratings.
            let is_of_talk = |heard_us: &&u64| self.ended_us.is_none_or(|ended_us| **heard_us <= ended_us + LATE_US);
            let talk = &self.transcript.sentences[..self.heard_us.iter().take_while(is_of_talk).count()];
            let (title, transcript) = (self.title.clone(), talk.to_vec());
            json!(Memory { version: VERSION, title, transcript, notes: self.notes.len() })
        };
        Outcome {
            completed: self.is_finished(),
            measures: measure(method, &self.notes, &self.tally, self.asker.offered),
            memory: if method == Method::Gaze { own() } else { self.memory.clone() },
        }
    }
}
