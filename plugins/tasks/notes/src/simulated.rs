//! A simulated listener, who takes notes of every kind by looking or tapping, or types them.
//!
//! Its habits and ratings are made up, and the same in every condition. They were not fitted to people.

use std::collections::VecDeque;

use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_math::Vec3;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use sightline_gaze::{FlawedTracker, Flaws};
use sightline_tick::{
    Actor, Body, Button, Edge, Gaze, GazeSource, Heard, InputFrame, PhoneAct, PhoneInput, Pose, Ray, Sample, Sentence,
    TICK_S, Tone, Trial, WidgetKind,
};

use crate::{
    note::{Note, Origin, RATINGS},
    task::{Method, Rules},
    transcript::Transcript,
    trial::{Action, Cells, NoteDraft, Notepad, Panels, Phase, Screen, round},
};

const TRACKER: Flaws = Flaws { offset_deg: 0.5, jitter_deg: 0.08, delay_ms: 0.0, dropouts_percent: 0.0 };
const EYES_M: f32 = 1.6;
/// How long a button is looked at before it is pressed, between the two clicks of a double one, and after a press.
const LOOK_US: u64 = 600_000;
const SECOND_CLICK_US: u64 = 180_000;
const REST_US: u64 = 650_000;
/// A gesture that cannot be made for this long is given up.
const PATIENCE_US: u64 = 90_000_000;
/// How far behind the speaker it walks.
const BEHIND_S: f32 = 3.0;
/// What it makes believe that a microphone hears, in turn.
const LIVE: [&str; 3] = [
    "The simulated meeting begins with the budget for the garden.",
    "Volunteers will plant apple trees along the northern fence.",
    "Watering remains the biggest problem in summer.",
];
const LIVE_EVERY_US: u64 = 5_000_000;

/// What is to be seen and heard of a trial.
#[derive(SystemParam)]
pub(crate) struct Seen<'w, 's> {
    rules: Res<'w, Rules>,
    phase: Res<'w, Phase>,
    notepad: Single<'w, 's, (&'static Notepad, &'static Cells, &'static Panels)>,
    transcript: Single<'w, 's, &'static Transcript>,
    draft: Single<'w, 's, &'static NoteDraft>,
    notes: Query<'w, 's, &'static Note>,
}

enum Gesture {
    Wait(u64),
    Touch(bool),
    /// A button of which this holds, once or twice.
    Press(Box<dyn Fn(&Action) -> bool + Send + Sync>, bool),
    Type(PhoneAct),
}

pub(crate) struct Listener {
    luck: ChaCha8Rng,
    tracker: FlawedTracker,
    /// The seconds between notes, and the rating that it leans to.
    pause_s: f64,
    leaning: f64,
    gestures: VecDeque<Gesture>,
    /// When the first of them began, and the phase that they were planned in.
    since_us: u64,
    phase: Option<Phase>,
    /// The button that is looked at, since when, and whether it has had its first click.
    aim: Option<(u32, u64, bool)>,
    is_touching: bool,
    walked_s: f32,
    heard: usize,
}

impl Listener {
    pub fn new(seed: u64, trial_seed: u64) -> Self {
        let mut person = ChaCha8Rng::seed_from_u64(seed);
        Self {
            luck: ChaCha8Rng::seed_from_u64(trial_seed),
            tracker: FlawedTracker::new(TRACKER, seed),
            pause_s: person.random_range(8.0..20.0),
            leaning: person.random_range(3.0..5.5),
            gestures: VecDeque::new(),
            since_us: 0,
            phase: None,
            aim: None,
            is_touching: false,
            walked_s: -BEHIND_S,
            heard: 0,
        }
    }

    fn plan(&mut self, trial: &Seen) -> Vec<Gesture> {
        let is_over = trial.rules.open_ended && trial.rules.script().is_none() && trial.notes.count() >= 4;
        match (*trial.phase, trial.notepad.0.screen) {
            (Phase::Ready, _) => vec![click(|it| *it == Action::Start)],
            (Phase::TimeUp, _) => vec![Gesture::Touch(false), click(|it| *it == Action::EndReview)],
            (Phase::Rating(at), _) => {
                let is_given = |name| trial.notes.iter().any(|it| it.number == at + 1 && it.ratings.contains_key(name));
                let Some(question) = RATINGS.iter().position(|(name, _)| !is_given(*name)) else {
                    return vec![click(move |it| *it == Action::TurnRating(at + 1))];
                };
                let answer = (self.leaning + self.luck.random_range(-1.5..1.5)).round() as u8;
                vec![click(move |it| *it == Action::Rate(at, question, answer))]
            }
            (Phase::Talk, Screen::List(_)) if is_over => vec![click(|it| *it == Action::EndTalk)],
            (Phase::Talk, _) if is_over => vec![Gesture::Touch(true), click(|it| matches!(it, Action::List(_)))],
            (Phase::Talk, _) if !trial.transcript.row().is_empty() => {
                let pause = Gesture::Wait((self.pause_s * self.luck.random_range(0.6..1.4) * 1e6) as u64);
                let gestures =
                    if trial.rules.method == Method::Typing { self.typed_note(trial) } else { self.note(trial) };
                gestures.into_iter().chain([pause]).collect()
            }
            (Phase::Review(_), Screen::Composing) => {
                vec![Gesture::Touch(true), click(|it| matches!(it, Action::List(_)))]
            }
            (Phase::Review(_), Screen::List(_)) if trial.rules.open_ended => vec![click(|it| *it == Action::EndReview)],
            (Phase::Review(_), Screen::List(_)) if !trial.notes.is_empty() => {
                let refines = trial.rules.method != Method::Typing && self.luck.random_bool(0.3);
                let refine = refines.then(|| click(|it| matches!(it, Action::Refine(..))));
                let back =
                    [Gesture::Wait(3_000_000), click(|it| matches!(it, Action::List(_))), Gesture::Wait(PATIENCE_US)];
                [click(|it| matches!(it, Action::Open(_)))].into_iter().chain(refine).chain(back).collect()
            }
            _ => Vec::new(),
        }
    }

    fn note(&mut self, trial: &Seen) -> Vec<Gesture> {
        let context = |it: &Action| matches!(it, Action::Word(keyword) if keyword.origin == Origin::Context);
        let mut gestures = vec![Gesture::Touch(true), click(context)];
        let style = (trial.notes.count() + self.luck.random_range(0..2)) % 5;
        if style == 1 {
            let derived = |it: &Action| matches!(it, Action::Word(keyword) if keyword.origin == Origin::Derived);
            gestures.extend([Gesture::Press(Box::new(context), true), click(derived)]);
        } else if self.luck.random_bool(0.5) {
            gestures.push(click(context));
        }
        gestures.extend(
            (style == 4 && !trial.rules.own_keywords.is_empty()).then(|| click(|it| matches!(it, Action::Own(_)))),
        );
        gestures.extend((style != 2).then(|| Gesture::Wait(self.luck.random_range(1_500_000..3_000_000))));
        gestures.push(match style {
            2 | 3 => Gesture::Press(Box::new(|it| matches!(it, Action::Selected(_))), true),
            _ => click(|it| matches!(it, Action::Sentence(..))),
        });
        gestures.push(Gesture::Touch(false));
        gestures
    }

    fn typed_note(&mut self, trial: &Seen) -> Vec<Gesture> {
        let said = trial.transcript.sentences.last().filter(|_| self.luck.random_bool(0.4));
        let words = match said {
            Some(said) => Vec::from_iter(said.split_whitespace().take(6)),
            None => {
                trial.transcript.row().iter().rev().take(self.luck.random_range(1..4)).map(|it| &*it.word).collect()
            }
        };
        let text = words.join(" ");
        let letters = text.char_indices().map(|(at, letter)| PhoneAct::Typed(text[..at + letter.len_utf8()].into()));
        letters
            .chain([PhoneAct::Entered(text.clone())])
            .flat_map(|act| [Gesture::Type(act), Gesture::Wait(280_000)])
            .collect()
    }

    /// Works on the first gesture. Gives whether it is done, and the point that is looked at for it.
    fn work(&mut self, trial: &Seen, time_us: u64, frame: &mut InputFrame) -> (bool, Option<Vec3>) {
        let is_phone = trial.rules.layout.is_phone();
        let (is_wanted, is_double) = match self.gestures.front() {
            None => return (false, None),
            Some(Gesture::Wait(length_us)) => return (time_us >= self.since_us + length_us, None),
            Some(Gesture::Touch(pressed)) => {
                let changes = !is_phone && std::mem::replace(&mut self.is_touching, *pressed) != *pressed;
                frame.edges.extend(changes.then_some(Edge { time_us, button: Button::Touch, pressed: *pressed }));
                return (true, None);
            }
            Some(Gesture::Type(act)) => {
                frame.phone.push(PhoneInput { time_us, act: act.clone() });
                return (true, None);
            }
            Some(Gesture::Press(is_wanted, is_double)) => (is_wanted, *is_double),
        };
        let (_, cells, Panels(panels)) = *trial.notepad;
        let widgets = panels.iter().flat_map(|panel| panel.widgets.iter().map(move |widget| (panel, widget)));
        let buttons = Vec::from_iter(widgets.filter_map(|(panel, widget)| {
            let WidgetKind::Button { id, label, .. } = &widget.kind else { return None };
            let action = cells.ids.action(*id).filter(|_| widget.tone != Tone::Quiet && label != "…")?;
            let is_taken = matches!(action, Action::Word(keyword) if trial.draft.selection.contains(keyword));
            (is_wanted(action) && !is_taken).then(|| (*id, panel.point(widget.rect.center())))
        }));
        self.aim = self.aim.filter(|(aimed, ..)| buttons.iter().any(|(id, _)| id == aimed));
        self.aim = self.aim.or_else(|| Some((buttons.choose(&mut self.luck)?.0, time_us, false)));
        let Some((id, since_us, has_clicked)) = &mut self.aim else {
            return (time_us > self.since_us + PATIENCE_US, None);
        };
        let point = buttons.iter().find(|button| button.0 == *id).map(|button| button.1);
        if time_us < *since_us + LOOK_US + if *has_clicked { SECOND_CLICK_US } else { 0 } {
            return (false, point);
        }
        if is_phone {
            frame.phone.push(PhoneInput {
                time_us,
                act: if is_double { PhoneAct::DoubleTap(*id) } else { PhoneAct::Tap(*id) },
            });
        } else {
            frame.click(time_us, Button::Select);
        }
        let is_done = is_phone || !is_double || std::mem::replace(has_clicked, true);
        if is_done {
            self.gestures.insert(1, Gesture::Wait(REST_US));
        }
        (is_done, point)
    }

    /// It stands still to take a note, and then catches up.
    fn head(&mut self, trial: &Seen, time_us: u64) -> Pose {
        let walks = *trial.phase == Phase::Talk && !self.is_touching;
        let catching_up = self.walked_s < time_us as f32 / 1e6 - BEHIND_S;
        self.walked_s += if walks && catching_up { 1.5 * TICK_S } else { 0.0 };
        let feet = if trial.rules.walking { round(&trial.rules.room, self.walked_s) } else { trial.rules.room.start };
        feet * Pose::upright(Vec3::Y * EYES_M, 0.0)
    }

    /// No microphone is opened for a simulated participant.
    fn hear(&mut self, time_us: u64, frame: &mut InputFrame) {
        if time_us >= (self.heard as u64 + 1) * LIVE_EVERY_US {
            let (text, start_us) = (LIVE[self.heard % LIVE.len()], time_us - LIVE_EVERY_US * 4 / 5);
            let keywords = sightline_speech_to_text::keywords(text, "en");
            frame.heard.push(Heard::Sentence(Sentence { text: text.into(), start_us, end_us: time_us, keywords }));
            self.heard += 1;
        }
    }

    fn take_part(&mut self, trial: &Seen, time_us: u64, frame: &mut InputFrame) {
        // The end of the talk lets a note be finished. Any other new phase ends what was planned.
        let is_noting =
            matches!(*trial.phase, Phase::Review(_)) && self.gestures.len() > 1 && trial.draft.started_us.is_some();
        if self.phase.replace(*trial.phase) != Some(*trial.phase) && !is_noting {
            self.gestures.clear();
        }
        if self.gestures.is_empty() {
            (self.gestures, self.since_us, self.aim) = (self.plan(trial).into(), time_us, None);
        }
        let (is_done, point) = self.work(trial, time_us, frame);
        if is_done {
            self.gestures.pop_front();
            (self.since_us, self.aim) = (time_us, None);
        }
        if *trial.phase == Phase::Talk && trial.rules.script().is_none() {
            self.hear(time_us, frame);
        }
        let head = self.head(trial, time_us);
        let ray = Ray::through(head.position, point.unwrap_or(head.point(Vec3::NEG_Z)));
        let gaze =
            self.tracker.measure(time_us, head, Some(ray)).map(|(ray, _)| Gaze { ray, source: GazeSource::Simulated });
        frame.samples.push(Sample { time_us, body: Body { head: Some(head), gaze, ..Body::default() } });
    }
}

impl Actor for Listener {
    fn act(&mut self, trial: &dyn Trial, time_us: u64, frame: &mut InputFrame) {
        sightline_trial::read::<Seen, _>(trial, |seen| self.take_part(&seen, time_us, frame));
    }
}

fn click(is_wanted: impl Fn(&Action) -> bool + Send + Sync + 'static) -> Gesture {
    Gesture::Press(Box::new(is_wanted), false)
}
