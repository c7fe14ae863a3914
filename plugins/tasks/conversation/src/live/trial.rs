//! One conversation: who says what, the partner's cues, and what is suggested.

use std::collections::{BTreeMap, VecDeque};

use serde::Deserialize;
use serde_json::{Value, json};
use sightline_gaze::{Selector, Target};
use sightline_tick::{
    Body, Button, Command, Heard, InputFrame, Outcome, Plan, Sentence, Signal, Stage, TICK_HZ, TICK_S, Trial,
};

use super::{
    display::{self, Anchor, END, GO_ON},
    listening::Ears,
    partner::{self, Line},
    task::{Rules, Voices},
    wire::{Beginning, News, Order},
};
use crate::{Cues, Origin, Pacer, Party, Step, Turn, speaker::Sensor};

/// The silence before a recording or a simulated partner begins.
const LEAD_US: u64 = 2_000_000;
/// A recording's sentence is known this long after its end, about as it is from a microphone.
const LAG_US: u64 = 1_000_000;
/// A simulated partner goes on when the wearer has been quiet for so long after speaking, or has said nothing for so long.
const ANSWERED_US: u64 = 2_000_000;
const UNANSWERED_US: u64 = 45_000_000;
/// Whose unfinished speech is, is judged over so much of it.
const RECENT_US: u64 = 2_000_000;
const SETTLE_US: u64 = 8_000_000;
const WALK_M_S: f32 = 0.6;

pub(super) const MEASURES: [(&str, &str, &str); 10] = [
    ("partner_words", "", "Words that were taken for the partner's."),
    ("wearer_words", "", "Words that were taken for the wearer's."),
    ("queries", "", "How often advice was asked for, on unfinished speech too."),
    ("suggestions_shown", "", "How often the display changed."),
    ("cached_suggestions", "", "Those changes that came from the cache."),
    ("dropped_suggestions", "", "Answers that came too late, or that newer ones overtook."),
    ("failed_queries", "", "Queries that the model or the memory failed at."),
    ("unanswered_queries", "", "Queries that the next one or the end overtook before the model had answered."),
    ("troubles", "", "Failures of a sensor, the memory, the weather or the news."),
    ("suggestion_delay_s", "s", "The mean time from a query to its suggestion on the display."),
];

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Phase {
    Talking,
    /// The facts, once they are stored.
    Learning(Option<Vec<(Party, String)>>),
    Over,
}

/// A step that waits for the wearer's last words to be transcribed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Wish {
    /// They seem to have answered the simulated partner, unless more words come.
    Quiet,
    GoOn,
    End,
}

pub(super) struct Talking {
    pub rules: Rules,
    pub phase: Phase,
    pub pacer: Pacer,
    pub ears: Ears,
    pub cues: Cues,
    pub anchor: Anchor,
    pub selector: Selector,
    pub is_held: bool,
    /// The last sentence of either party.
    pub last: Option<Turn>,
    /// When a recording or a simulated partner's present line began.
    pub since_us: Option<u64>,
    /// How many sentences of the recording, or lines of the simulated partner, are over.
    pub told: usize,
    /// When the wearer was last heard since the simulated partner's line.
    pub answered_us: Option<u64>,
    /// With its time, which is the number of its settling.
    pub wish: Option<(Wish, u64)>,
    line_ended_us: u64,
    /// What was said before this was only for the calibration.
    calibrated_us: u64,
    partner_m: f32,
    /// Those of a video that are not due yet, by their time in it.
    coming_cues: VecDeque<(u64, Cues)>,
    ticks: u64,
    asked_us: BTreeMap<u64, u64>,
    answers: usize,
    delays_us: Vec<u64>,
    counts: BTreeMap<&'static str, usize>,
    signals: Vec<Signal>,
}

impl Talking {
    pub fn new(rules: Rules) -> Self {
        let (pacer, cues, anchor, selector, is_held, last, since_us, told, answered_us) = Default::default();
        let (line_ended_us, calibrated_us, coming_cues, ticks, asked_us, delays_us, signals) = Default::default();
        Self {
            ears: Ears::new(&rules.sensors.floor),
            phase: Phase::Talking,
            wish: None,
            answers: 0,
            partner_m: partner::distance_m(Default::default()),
            counts: MEASURES.iter().filter(|it| it.1.is_empty()).map(|it| (it.0, 0)).collect(),
            rules,
            pacer,
            cues,
            anchor,
            selector,
            is_held,
            last,
            since_us,
            told,
            answered_us,
            line_ended_us,
            calibrated_us,
            coming_cues,
            ticks,
            asked_us,
            delays_us,
            signals,
        }
    }

    pub fn now_us(&self) -> u64 {
        self.ticks * 1_000_000 / TICK_HZ
    }

    pub fn may_end(&self) -> bool {
        self.now_us() >= self.rules.least_us
    }

    /// The simulated partner's line, while it is being said.
    pub fn line(&self) -> Option<&Line> {
        let Voices::Simulated(partner) = &self.rules.voices else { return None };
        partner.lines.get_ref().get(self.told).filter(|_| self.since_us.is_some())
    }

    /// Whether a simulated partner waits for the wearer.
    pub fn awaits_answer(&self) -> bool {
        matches!(self.rules.voices, Voices::Simulated(_)) && self.told > 0 && self.since_us.is_none()
    }

    pub fn is_recording_over(&self) -> bool {
        matches!(self.rules.voices, Voices::Recorded { length_us, .. } if self.since_us.is_some_and(|since_us| self.now_us() > since_us + length_us + LAG_US))
    }

    fn take_news(&mut self, news: News) {
        let now_us = self.now_us();
        match news {
            News::Advice(advice) if self.asked_us.contains_key(&advice.number) => {
                self.answers += 1;
                self.pacer.receive(advice);
            }
            News::Advice(_) => {}
            News::Unanswered(message) => {
                self.note("failed_queries", "suggestion_failed", json!({ "message": message }))
            }
            News::Trouble(message) => self.note("troubles", "trouble", json!({ "message": message })),
            News::Cues(Some(at_us), cues) => self.coming_cues.push_back((at_us, cues)),
            News::Cues(None, cues) => self.see(cues),
            News::Floor { until_us, length_us, party } => {
                self.ears.note(until_us.map_or(now_us, |until_us| LEAD_US + until_us), length_us, party);
            }
            News::Vibration { length_us, energy } => self.ears.feel(now_us, length_us, energy),
            News::Learned(facts) if self.phase == Phase::Learning(None) => {
                self.event("learned", json!({ "facts": facts }));
                self.phase = Phase::Learning(Some(facts));
            }
            News::Learned(_) => {}
        }
    }

    fn see(&mut self, cues: Cues) {
        if cues != self.cues {
            self.event("cues", json!(cues));
            self.pacer.see(cues.clone());
            self.cues = cues;
        }
    }

    fn say(&mut self, (speaker, source): (Party, &str), text: &str) {
        self.pacer.hear(self.now_us(), speaker, text);
        *self.counts.entry(if speaker == Party::Wearer { "wearer_words" } else { "partner_words" }).or_default() +=
            text.split_whitespace().count();
        self.event("utterance", json!({ "speaker": speaker, "source": source, "text": text }));
        let turn = self.last.insert(Turn { speaker, text: text.into() }).clone();
        if self.rules.learn {
            self.order(&Order::Said(turn));
        }
    }

    fn hear(&mut self, heard: &Heard) {
        let now_us = self.now_us();
        let is_simulated = matches!(self.rules.voices, Voices::Simulated(_));
        match heard {
            Heard::Sentence(sentence) if sentence.end_us < self.calibrated_us => {}
            // A loudspeaker brings the partner's own line back.
            Heard::Sentence(Sentence { text, end_us, .. }) if is_simulated => {
                let is_answer = self.awaits_answer() && *end_us > self.line_ended_us + LAG_US / 2;
                if is_answer {
                    self.answered_us = Some(now_us);
                    self.wish.take_if(|(wish, _)| *wish == Wish::Quiet);
                    self.say((Party::Wearer, "script"), text);
                }
            }
            Heard::Partial(words) if is_simulated => {
                self.answered_us = self.answered_us.map(|then_us| if words.is_empty() { then_us } else { now_us })
            }
            Heard::Sentence(Sentence { text, start_us, end_us, .. }) => {
                self.say(self.ears.who(*start_us, *end_us), text)
            }
            Heard::Partial(words) => {
                self.pacer.hear_partial(now_us, self.ears.who(now_us.saturating_sub(RECENT_US), now_us).0, words)
            }
            _ => {}
        }
    }

    /// Gives what has been said so far of words that are known beforehand.
    fn overhear(&mut self, text: &str, [start_us, end_us]: [u64; 2], speaker: Party) {
        let (now_us, words) = (self.now_us(), Vec::from_iter(text.split_whitespace()));
        let said = words.len() as u64 * now_us.saturating_sub(start_us) / (end_us - start_us).max(1);
        self.pacer.hear_partial(now_us, speaker, &words[..words.len().min(said as usize)].join(" "));
    }

    /// Takes a new wish, and gives the standing one once all that was said before it has been heard.
    fn grant(&mut self, new: Option<Wish>, heard: &[Heard]) -> Option<Wish> {
        let (now_us, listens) = (self.now_us(), self.rules.needs().listening);
        if let Some(new) = new.filter(|new| self.wish.is_none_or(|(old, _)| old < *new)) {
            self.wish = Some((new, now_us));
            self.signals.extend(listens.then_some(Signal::Settle(now_us)));
        }
        let is_settled =
            |since_us: u64| !listens || heard.contains(&Heard::Settled(since_us)) || now_us >= since_us + SETTLE_US;
        self.wish.take_if(|(_, since_us)| is_settled(*since_us)).map(|(wish, _)| wish)
    }

    fn follow_voices(&mut self, goes_on: bool) {
        let now_us = self.now_us();
        match self.rules.voices.clone() {
            _ if now_us < LEAD_US => {}
            Voices::Microphone => {}
            Voices::Recorded { sentences, line, .. } => {
                if self.since_us.replace(LEAD_US).is_none() {
                    self.signals.push(Signal::Say(vec![line]));
                }
                let Some(Sentence { text, start_us, end_us, .. }) = sentences.get(self.told) else { return };
                let [start_us, end_us] = [LEAD_US + start_us, LEAD_US + end_us];
                let speaker = self.ears.who(start_us, end_us.min(now_us));
                if now_us >= end_us + LAG_US {
                    self.told += 1;
                    self.say(speaker, text);
                } else if now_us >= start_us + LAG_US {
                    self.overhear(text, [start_us + LAG_US, end_us + LAG_US], speaker.0);
                }
            }
            Voices::Simulated(partner) => match (partner.lines.get_ref().get(self.told), self.since_us) {
                (Some(line), Some(since_us)) if now_us < since_us + line.length_us() => {
                    self.overhear(line.text.get_ref(), [since_us, since_us + line.length_us()], Party::Partner);
                }
                (Some(line), Some(_)) => {
                    (self.told, self.since_us, self.answered_us, self.line_ended_us) =
                        (self.told + 1, None, None, now_us);
                    self.say((Party::Partner, "script"), line.text.get_ref());
                }
                _ if self.told > 0 && !goes_on => {}
                (Some(line), None) => {
                    self.since_us = Some(now_us);
                    // The new cues come before the new words, and say nothing of the old ones.
                    self.pacer.end_turn();
                    self.see(line.cues());
                    self.signals.push(Signal::Say(vec![line.text.get_ref().clone()]));
                }
                (None, _) => self.end(),
            },
        }
    }

    fn pace(&mut self) {
        let now_us = self.now_us();
        let is_wanted = self.rules.meeting.is_some();
        for step in self.pacer.advance(now_us).into_iter().filter(|_| is_wanted) {
            match step {
                Step::Ask(query) => {
                    self.asked_us.insert(query.number, now_us);
                    let data = json!({ "number": query.number, "turn": query.turn, "utterance": query.utterance, "is_partial": query.is_partial });
                    self.note("queries", "query", data);
                    self.order(&Order::Ask(Box::new(query)));
                }
                Step::Show(advice) => {
                    let (delay_us, suggestion) = (now_us - self.asked_us[&advice.number], &advice.basis.suggestion);
                    self.delays_us.push(delay_us);
                    *self.counts.entry("cached_suggestions").or_default() +=
                        usize::from(advice.source == Origin::Cache);
                    let data = json!({
                        "number": advice.number, "source": advice.source, "bullets": suggestion.bullets(),
                        "example": suggestion.example(), "delay_s": delay_us as f64 / 1e6,
                    });
                    self.note("suggestions_shown", "suggestion", data);
                }
                Step::Keep(advice) => self.event("suggestion_kept", json!({ "number": advice.number })),
                Step::Drop(advice) => {
                    self.note("dropped_suggestions", "suggestion_dropped", json!({ "number": advice.number }))
                }
            }
        }
    }

    fn end(&mut self) {
        self.order(&Order::End);
        self.signals.push(Signal::Say(Vec::new()));
        self.phase =
            if self.rules.show_learned && self.rules.meeting.is_some() { Phase::Learning(None) } else { Phase::Over };
    }

    fn order(&mut self, order: &Order) {
        self.signals.push(Signal::Tell(json!(order)));
    }

    fn event(&mut self, kind: &'static str, data: Value) {
        self.signals.push(Signal::Event { kind, data });
    }

    fn note(&mut self, count: &'static str, kind: &'static str, data: Value) {
        *self.counts.entry(count).or_default() += 1;
        self.event(kind, data);
    }

    fn talk(&mut self, frame: &InputFrame, chosen: Option<u32>) {
        let now_us = self.now_us();
        for edge in frame.edges.iter().filter(|edge| edge.button == Button::Ask) {
            self.is_held = edge.pressed;
            self.ears.press(edge.time_us, edge.pressed);
            // So that no sentence runs from one party's words into the other's.
            let parts = matches!(self.rules.voices, Voices::Microphone) && self.ears.sensor == Sensor::Button;
            self.signals.extend(parts.then_some(Signal::Settle(edge.time_us)));
        }
        if frame.commands.contains(&Command::Resume) && std::mem::take(&mut self.is_held) {
            self.ears.press(now_us, false);
        }
        self.ears.advance(now_us, &mut self.signals);
        if self.ears.instruction(now_us).is_some() {
            self.calibrated_us = now_us;
            return;
        }
        while let Some((_, cues)) = self.coming_cues.pop_front_if(|(at_us, _)| LEAD_US + *at_us <= now_us) {
            self.see(cues);
        }
        frame.heard.iter().for_each(|heard| self.hear(heard));
        let quiet_at_us = self.answered_us.map_or(self.line_ended_us + UNANSWERED_US, |then_us| then_us + ANSWERED_US);
        let wish = match chosen {
            _ if chosen == Some(END) || now_us >= self.rules.time_limit_us => Some(Wish::End),
            Some(GO_ON) => Some(Wish::GoOn),
            _ => (self.awaits_answer() && now_us >= quiet_at_us && !self.is_held).then_some(Wish::Quiet),
        };
        match self.grant(wish, &frame.heard) {
            Some(Wish::End) => self.end(),
            granted => {
                self.follow_voices(granted.is_some());
                self.pace();
            }
        }
    }
}

impl Trial for Talking {
    fn tick(&mut self, frame: &InputFrame, body: &Body, signals: &mut Vec<Signal>) {
        if self.ticks == 0 {
            let Rules { meeting, sensors, voices, home, .. } = self.rules.clone();
            let (is_scripted, stores) = (matches!(voices, Voices::Simulated(_)), home.stores.clone());
            self.order(&Order::Begin(Box::new(Beginning { meeting, sensors, is_scripted, stores })));
        }
        let step_m = WALK_M_S * TICK_S;
        self.partner_m += (partner::distance_m(self.cues.distance) - self.partner_m).clamp(-step_m, step_m);
        let is_simulated = matches!(self.rules.voices, Voices::Simulated(_));
        self.anchor.follow(body.head, is_simulated.then_some((self.rules.spot, self.partner_m)));
        frame.news.iter().filter_map(|news| News::deserialize(news).ok()).for_each(|news| self.take_news(news));
        let buttons = Vec::from_iter(display::bar(self).iter().flat_map(Target::buttons));
        let chosen = self.selector.tick(frame, &buttons).map(|choice| choice.id);
        match self.phase {
            Phase::Talking => self.talk(frame, chosen),
            _ if chosen.is_some() => self.phase = Phase::Over,
            _ => {}
        }
        self.ticks += 1;
        signals.append(&mut self.signals);
    }

    fn stage(&self, stage: &mut Stage) {
        if matches!(self.rules.voices, Voices::Simulated(_)) {
            let since_s = self.since_us.map_or(f32::MAX, |since_us| (self.now_us() - since_us) as f32 / 1e6);
            stage.things.extend(partner::figure(
                self.rules.spot,
                self.partner_m,
                &self.cues,
                since_s,
                self.line().is_some(),
            ));
        }
        stage.panels.extend(display::bar(self).into_iter().chain(display::card(self)));
    }

    fn is_finished(&self) -> bool {
        self.phase == Phase::Over
    }

    fn outcome(&self) -> Outcome {
        let mut measures =
            BTreeMap::from_iter(self.counts.iter().map(|(name, count)| ((*name).to_owned(), *count as f64)));
        let unanswered = self.counts["queries"].saturating_sub(self.answers + self.counts["failed_queries"]);
        measures.insert("unanswered_queries".into(), unanswered as f64);
        let mean_us = self.delays_us.iter().sum::<u64>().checked_div(self.delays_us.len() as u64);
        measures.extend(mean_us.map(|mean_us| ("suggestion_delay_s".into(), mean_us as f64 / 1e6)));
        Outcome { completed: self.phase != Phase::Talking, measures, ..Outcome::default() }
    }
}
