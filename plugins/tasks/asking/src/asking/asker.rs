//! From a press to a spoken answer, a turn at a time, inside any trial.

use std::{collections::BTreeMap, sync::Arc};

use serde_json::{Value, json};
use sightline_tick::{
    Answer, Body, Button, Command, Edge, Fault, InputFrame, Measure, Message, Ray, Reply, Role, Sample, Setup, Shot,
    Sight, Signal, Speak, Spoken, Stage, Still, Subject, TICK_HZ,
};
use sightline_trial_gaze::Mode;

use super::{
    aim::Aim,
    caption,
    rules::{self, MODES, Rules},
    turn::{DELAYS, Miss, Phase, Turn},
};

/// A thumb lets go during the last syllable, and a sound card holds some sound back.
const TAIL_US: u64 = 100_000;
/// For the transcription, and for the crops.
const PATIENCE_US: u64 = 30_000_000;
/// A caption stays this long after its last sound, and one that is not spoken so much longer for each word.
const LINGER_US: [u64; 2] = [5_000_000, 400_000];

const fn measure(name: &'static str, unit: &'static str, meaning: &'static str) -> Measure {
    Measure { name, unit, meaning }
}

pub(super) const MEASURES: [Measure; 10] = [
    measure("questions", "", "Questions that were spoken or typed to their end."),
    measure("answers", "", "Those that the model answered in full."),
    measure("failed_questions", "", "Those with no answer because the camera or the model failed."),
    measure("interruptions", "", "Presses that cut short an answer, or the wait for one."),
    measure("empty_presses", "", "Presses that came to no question: nothing said or pointed at, or given up."),
    measure(DELAYS[0], "s", "The mean time from the press to the encoded crops."),
    measure(DELAYS[1], "s", "The mean time from the release to the question's words."),
    measure(DELAYS[2], "s", "The mean time from asking the model to its first words."),
    measure(DELAYS[3], "s", "The mean time from those to the first sound, the rest of the first sentence included."),
    measure(DELAYS[4], "s", "The mean time from the release, or Enter, to the answer's first sound."),
];

/// What the trial around an asker tells it at each tick.
pub(super) struct Surroundings<'a> {
    /// What a camera along a ray would show.
    pub subject: &'a dyn Fn(Ray) -> Result<Subject, Miss>,
    pub situation: &'a dyn Fn() -> Option<String>,
}

pub(super) struct Asker {
    rules: Arc<Rules>,
    pub mode: Mode,
    pub aim: Aim,
    pub turn: Option<Turn>,
    has_voice: bool,
    ticks: u64,
    next_number: u64,
    /// The last questions and answers, in turn.
    earlier: Vec<Message>,
    counts: BTreeMap<&'static str, u32>,
    /// Of each delay, over the questions that were asked.
    delays_s: [Vec<f64>; DELAYS.len()],
    signals: Vec<Signal>,
}

impl Asker {
    pub fn new(rules: Arc<Rules>, setup: &Setup) -> Self {
        Self {
            mode: rules.mode.unwrap_or(Mode::Gaze),
            rules,
            aim: Aim::default(),
            turn: None,
            has_voice: setup.speech,
            ticks: 0,
            next_number: setup.seed >> 32,
            earlier: Vec::new(),
            counts: MEASURES[..MEASURES.len() - DELAYS.len()].iter().map(|measure| (measure.name, 0)).collect(),
            delays_s: Default::default(),
            signals: Vec::new(),
        }
    }

    pub fn now_us(&self) -> u64 {
        self.ticks * 1_000_000 / TICK_HZ
    }

    pub fn questions(&self) -> u32 {
        self.counts["questions"]
    }

    /// With those that came to no question.
    pub fn presses(&self) -> u32 {
        self.questions() + self.counts["empty_presses"]
    }

    /// Whether somebody is asking or being answered.
    pub fn is_busy(&self) -> bool {
        self.turn.as_ref().is_some_and(|turn| !turn.is_over())
    }

    pub fn takes_keys(&self) -> bool {
        self.turn.as_ref().is_some_and(|turn| turn.phase == Phase::Typing)
    }

    pub fn tick(&mut self, frame: &InputFrame, body: &Body, around: &Surroundings, signals: &mut Vec<Signal>) {
        // What was said in a pause is gone, and no delay can be measured across one.
        if frame.commands.contains(&Command::Resume) && !self.takes_keys() {
            self.stop();
        }
        if frame.commands.contains(&Command::Resume) {
            self.aim.restand();
        }
        if self.ticks == 0 {
            self.aim.see(&Sample { time_us: 0, body: frame.samples.first().map_or(*body, |first| first.body) });
        }
        self.receive(frame);
        let mut samples = frame.samples.iter().peekable();
        for edge in &frame.edges {
            while let Some(sample) = samples.next_if(|sample| sample.time_us <= edge.time_us) {
                self.aim.see(sample);
            }
            self.obey(edge, around);
        }
        samples.for_each(|sample| self.aim.see(sample));
        self.advance();
        self.ticks += 1;
        signals.append(&mut self.signals);
    }

    /// Ends the turn in progress, as the trial does.
    pub fn close(&mut self, signals: &mut Vec<Signal>) {
        self.stop();
        signals.append(&mut self.signals);
    }

    pub fn stage(&self, stage: &mut Stage) {
        stage.panels.extend(self.turn.as_ref().map(|turn| caption::panel(turn, self.rules.show_crops)));
        stage.aim = self.aim.ray(self.mode, None).filter(|_| self.mode != Mode::Gaze);
    }

    pub fn measures(&self) -> impl Iterator<Item = (String, f64)> {
        let mean = |all: &Vec<f64>| (all.iter().sum::<f64>() / all.len() as f64 * 1e4).round() / 1e4;
        let delays = DELAYS.iter().zip(&self.delays_s).filter(|(_, all)| !all.is_empty());
        let counts = self.counts.iter().map(|(name, count)| (*name, f64::from(*count)));
        counts.chain(delays.map(move |(name, all)| (*name, mean(all)))).map(|(name, value)| (name.into(), value))
    }

    fn obey(&mut self, &Edge { time_us, button, pressed }: &Edge, around: &Surroundings) {
        let phase = self.turn.as_ref().map(|turn| turn.phase);
        match (button, pressed, phase, &mut self.turn) {
            (Button::Key('\n'), true, Some(Phase::Typing), Some(turn)) => {
                turn.times.released_us = Some(time_us);
                self.take_question();
            }
            (Button::Key(key), true, Some(Phase::Typing), Some(turn)) => turn.type_key(key),
            (Button::Key('\n'), true, ..) => self.press(time_us, true, around),
            (Button::Ask, true, ..) => self.press(time_us, !self.rules.microphone, around),
            (Button::Ask, false, Some(Phase::Held), Some(turn)) => {
                (turn.phase, turn.times.released_us) = (Phase::Released, Some(time_us));
            }
            _ => {}
        }
    }

    fn press(&mut self, time_us: u64, is_typed: bool, around: &Surroundings) {
        let interrupts = self.turn.as_ref().is_some_and(|turn| !turn.is_over() && !turn.is_open());
        self.count("interruptions", interrupts);
        self.stop();
        let (number, ray) = (self.next_number, self.aim.ray(self.mode, Some(time_us)));
        self.next_number += 2;
        let place = caption::place(self.aim.head, ray);
        self.turn = Some(Turn::new(number, time_us, is_typed, place, (around.situation)()));
        let mode = MODES.iter().find(|(_, mode)| *mode == self.mode).map(|(name, _)| name);
        self.event("ask_pressed", json!({ "mode": mode, "ray": ray, "typed": is_typed, "interrupts": interrupts }));
        self.signals.push(Signal::Say(Vec::new()));
        match ray.ok_or(Miss::NOT_TRACKED).and_then(around.subject) {
            Ok(subject) => {
                let shot = Shot { subject, fields_deg: self.rules.fields_deg.clone() };
                self.signals.push(Signal::Capture(number, Box::new(shot)));
                self.signals.extend((!is_typed).then_some(Signal::Settle(number)));
            }
            Err(miss) => {
                self.count("empty_presses", true);
                self.end(Some(miss));
            }
        }
    }

    fn receive(&mut self, frame: &InputFrame) {
        let now_us = self.now_us();
        let Some(turn) = self.turn.as_mut().filter(|turn| !turn.is_over()) else { return };
        let number = turn.number;
        for sight in &frame.sights {
            if let Sight::Crops(shot, crops) = sight
                && *shot == number
            {
                (turn.crops, turn.times.captured_us) = (Some(crops.clone()), crops.is_ok().then_some(now_us));
                self.signals.push(crate::optics::captured(crops, &self.rules.fields_deg));
            }
        }
        if frame.heard.iter().filter(|heard| turn.hear(heard)).count() > 0 {
            self.take_question();
        }
        frame.replies.iter().filter(|reply| reply.id() == number).for_each(|reply| self.take_reply(reply));
        frame.spoken.iter().for_each(|spoken| self.follow_voice(spoken));
    }

    fn take_question(&mut self) {
        let now_us = self.now_us();
        let Some(turn) = &mut self.turn else { return };
        (turn.question, turn.phase, turn.times.transcribed_us) = (turn.words(), Phase::Cropping, Some(now_us));
        turn.partial.clear();
        let (text, typed) = (turn.question.clone(), turn.is_typed);
        if text.contains(char::is_alphanumeric) {
            self.count("questions", true);
            self.event("question", json!({ "text": text, "typed": typed }));
        } else {
            self.count("empty_presses", true);
            self.end(Some(if typed { Miss(Miss::NO_WORDS.0, "") } else { Miss::NO_WORDS }));
        }
    }

    fn take_reply(&mut self, reply: &Reply) {
        let now_us = self.now_us();
        let Some(turn) = self.turn.as_mut().filter(|turn| turn.phase == Phase::Answering) else { return };
        let (piece, is_last) = match reply {
            Reply::Text(_, piece) => (piece.as_str(), false),
            Reply::Done(_, Answer { result, cost }) => match result {
                Ok(whole) => (whole.strip_prefix(&turn.answer).unwrap_or_default(), true),
                // An answer that is longer than the prompt allows is still an answer. One that broke off has no count.
                Err(failure)
                    if failure.fault == Fault::Cut && cost.reply_tokens.is_some() && !turn.answer.trim().is_empty() =>
                {
                    ("", true)
                }
                Err(_) => return self.fail(Miss::FAILED),
            },
            _ => return,
        };
        turn.answer += piece;
        turn.times.first_text_us = turn.times.first_text_us.or((!piece.is_empty()).then_some(now_us));
        (turn.is_whole, turn.is_voiced) = (is_last, turn.is_voiced || !self.has_voice);
        if self.has_voice {
            let orders = [(!piece.is_empty()).then(|| Speak::Text(piece.into())), is_last.then_some(Speak::End)];
            self.signals.extend(orders.into_iter().flatten().map(Signal::Speak));
        }
        self.count("answers", is_last);
        if is_last && !self.has_voice {
            self.end(None);
        }
    }

    fn follow_voice(&mut self, spoken: &Spoken) {
        let now_us = self.now_us();
        let Some(turn) = self.turn.as_mut().filter(|turn| turn.phase == Phase::Answering) else { return };
        turn.is_voiced = true;
        match spoken {
            Spoken::Began(sentence) => {
                turn.times.first_sound_us.get_or_insert(now_us);
                turn.saying += turn.answer[turn.saying..].find(sentence).unwrap_or(0);
            }
            Spoken::Finished if turn.is_whole => self.end(None),
            _ => {}
        }
    }

    /// Does what is due by the clock, or now that all its parts are there.
    fn advance(&mut self) {
        let now_us = self.now_us();
        let Some(turn) = &mut self.turn else { return };
        let waited_us = turn.times.released_us.map_or(0, |released_us| now_us.saturating_sub(released_us));
        match (turn.phase, turn.crops.clone()) {
            (Phase::Released, _) if waited_us >= TAIL_US => {
                turn.phase = Phase::Transcribing;
                self.signals.push(Signal::Settle(turn.number + 1));
            }
            (Phase::Transcribing, _) if waited_us >= PATIENCE_US => self.take_question(),
            (Phase::Cropping, Some(Ok(crops))) => {
                match rules::request(
                    &self.rules.prompt,
                    &turn.question,
                    turn.situation.as_deref(),
                    &crops,
                    &self.earlier,
                ) {
                    Ok(request) => {
                        (turn.phase, turn.times.sent_us) = (Phase::Answering, Some(now_us));
                        self.signals.push(Signal::Ask(turn.number, Box::new(request)));
                    }
                    Err(_) => self.fail(Miss::FAILED),
                }
            }
            (Phase::Cropping, crops) if crops.is_some() || waited_us >= 2 * PATIENCE_US => self.fail(Miss::NO_PICTURE),
            (Phase::Answering, _) if turn.is_whole && turn.is_voiced => self.tell(),
            (Phase::Over(until_us), _) if now_us >= until_us => self.turn = None,
            _ => {}
        }
    }

    fn fail(&mut self, miss: Miss) {
        self.count("failed_questions", true);
        self.signals.push(Signal::Speak(Speak::Stop));
        self.end(Some(miss));
    }

    /// Silences the turn in progress, and takes its caption away.
    fn stop(&mut self) {
        if let Some(turn) = self.turn.as_ref().filter(|turn| !turn.is_over()) {
            self.signals.extend([Signal::Cancel(turn.number), Signal::Speak(Speak::Stop)]);
            let (was_open, miss) = (turn.is_open(), (!turn.is_whole).then_some(Miss::DROPPED));
            self.count("empty_presses", was_open);
            self.end(miss);
        }
        self.turn = None;
    }

    fn end(&mut self, miss: Option<Miss>) {
        let now_us = self.now_us();
        let Some(turn) = &mut self.turn else { return };
        let unspoken = if turn.times.first_sound_us.is_none() { turn.answer.split_whitespace().count() } else { 0 };
        let stays_us =
            if miss.is_some_and(|miss| miss.1.is_empty()) { 0 } else { LINGER_US[0] + LINGER_US[1] * unspoken as u64 };
        (turn.phase, turn.miss) = (Phase::Over(now_us + stays_us), miss);
        if !turn.answer.trim().is_empty() {
            // One crop is enough to know what "that one" was, and each costs time and money again.
            let crops: &[Still] = turn.crops.as_ref().and_then(|crops| crops.as_deref().ok()).unwrap_or_default();
            let pictures =
                Vec::from_iter(crops.get(crops.len().saturating_sub(1) / 2).map(|crop| crop.picture().clone()));
            self.earlier.push(Message { pictures, ..Message::new(Role::User, &turn.question) });
            self.earlier.push(Message::new(Role::Assistant, turn.answer.trim()));
            self.earlier.drain(..self.earlier.len().saturating_sub(2 * self.rules.context_turns));
        }
        self.tell();
    }

    /// Puts the turn on the record, once.
    fn tell(&mut self) {
        let Some(turn) = self.turn.as_mut().filter(|turn| !turn.is_told) else { return };
        turn.is_told = true;
        if turn.times.sent_us.is_some() {
            self.delays_s.iter_mut().zip(turn.delays_s()).for_each(|(all, delay_s)| all.extend(delay_s));
        }
        let data = turn.account();
        self.event("answer", data);
    }

    fn count(&mut self, name: &'static str, happened: bool) {
        *self.counts.entry(name).or_default() += u32::from(happened);
    }

    fn event(&mut self, kind: &'static str, data: Value) {
        self.signals.push(Signal::Event { kind, data });
    }
}
