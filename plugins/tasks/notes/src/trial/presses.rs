//! From clicks and taps to actions.
//!
//! An action runs as one-shot systems. Commands apply depth first, so each press sees all that the one before it did.

use std::{collections::BTreeMap, ops::Range};

use bevy_ecs::prelude::*;
use sightline_tick::{Button, DOUBLE_US, PhoneAct, PhoneInput, TAKES_DOUBLE};
use sightline_trial::{Clock, Frame, Participant};
use sightline_trial_gaze::Selections;

use super::{
    Cells, Notepad, Phase, Screen,
    composing::{compose, enter, type_in},
    procedure::{TalkProgress, end_review, end_talk, turn_phase},
    reviewing::{pin, review},
};
use crate::{
    note::{Keyword, Note, Offer, RATINGS, nth},
    ring::{Press, Ring},
};

/// It says what was on the button, so that a press does what the participant saw, however late it arrives.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Action {
    Start,
    /// A context keyword or a derived one.
    Word(Keyword),
    Own(Keyword),
    /// The keyword that the circle is derived from.
    Root(Keyword),
    Selected(Keyword),
    /// By the notepad's serial and its place.
    Sentence(u32, usize),
    /// Whether to later ones.
    TurnRow(bool),
    TurnCircle(usize),
    CloseCircle,
    List(usize),
    TurnList(usize),
    Close,
    Open(usize),
    Refine(usize, Offer),
    TurnCandidates(usize),
    Edit(usize),
    Pin(usize),
    Unpin(usize),
    EndTalk,
    EndReview,
    /// The note, the question and the answer.
    Rate(usize, usize, u8),
    TurnRating(usize),
}

/// A number for each action that has been on a button.
#[derive(Default)]
pub(crate) struct Ids {
    numbers: BTreeMap<Action, u32>,
    actions: Vec<Action>,
}

/// What it takes to tell whether a press was meant, and made in time.
#[derive(Component, Default)]
pub(super) struct PressFilter {
    /// Presses in this time are not meant for what is now on show.
    deaf_us: Range<u64>,
    last: Option<Press>,
    /// The time of the last input from the phone.
    phone_us: u64,
    /// When the time for notes ran out. A phone that had lost its connection may not have known.
    pub closed_us: Option<u64>,
}

impl Ids {
    pub fn of(&mut self, action: Action) -> u32 {
        let takes_double = matches!(action, Action::Word(_) | Action::Selected(_) | Action::Sentence(..));
        let number = *self.numbers.entry(action).or_insert_with_key(|action| {
            self.actions.push(action.clone());
            self.actions.len() as u32 - 1
        });
        number | if takes_double { TAKES_DOUBLE } else { 0 }
    }

    pub fn action(&self, id: u32) -> Option<&Action> {
        self.actions.get((id & !TAKES_DOUBLE) as usize)
    }

    pub fn word(&self, id: u32) -> Option<&Keyword> {
        if let Action::Word(keyword) = self.action(id)? { Some(keyword) } else { None }
    }
}

impl PressFilter {
    pub fn deafen(&mut self, time_us: u64) {
        self.deaf_us = time_us..time_us + DOUBLE_US;
    }

    pub fn is_too_late(&self, time_us: u64) -> bool {
        self.closed_us.is_some_and(|closed_us| time_us > closed_us)
    }
}

pub(super) fn take_taps(frame: Res<Frame>, mut filter: Single<&mut PressFilter>, mut commands: Commands) {
    for PhoneInput { time_us, act } in frame.phone.iter().cloned() {
        // What was done in a pause is dated back across it.
        filter.phone_us = filter.phone_us.max(time_us);
        let (time_us, is_double) = (filter.phone_us, matches!(act, PhoneAct::DoubleTap(_)));
        match act {
            PhoneAct::Tap(id) | PhoneAct::DoubleTap(id) => {
                commands.run_system_cached_with(act_on, Press { id, time_us, is_double });
            }
            PhoneAct::Typed(text) => commands.run_system_cached_with(type_in, (text, time_us)),
            PhoneAct::Entered(text) => commands.run_system_cached_with(enter, (text, time_us)),
            _ => {}
        }
    }
}

pub(super) fn take_clicks(
    (clock, frame, body): (Res<Clock>, Res<Frame>, Res<Participant>),
    mut selected: Selections<Notepad>,
    input: Single<(&mut Ring, &PressFilter)>,
    notepad: Single<&Notepad>,
    mut commands: Commands,
) {
    let (mut ring, filter) = input.into_inner();
    let presses = ring.tick(&frame, selected.read().map(|choice| choice.id), clock.now_us());
    let click = frame.edges.iter().find(|edge| edge.pressed && edge.button == Button::Select);
    match (notepad.screen, click.zip(body.gaze)) {
        (Screen::Pinning(at), Some((click, gaze)))
            if presses.is_empty() && !filter.deaf_us.contains(&click.time_us) =>
        {
            commands.run_system_cached_with(pin, (at, gaze.ray));
        }
        _ => presses.into_iter().for_each(|press| commands.run_system_cached_with(act_on, press)),
    }
}

fn act_on(
    In(press @ Press { id, time_us, .. }): In<Press>,
    (phase, clock, cells): (Res<Phase>, Res<Clock>, Single<&Cells>),
    (mut filter, mut talk, mut notes): (Single<&mut PressFilter>, Single<&mut TalkProgress>, Query<&mut Note>),
    mut commands: Commands,
) {
    let Some(action) = cells.ids.action(id).cloned() else { return };
    // A button with one meaning acts at the first of two clicks, and only an arrow at the second too.
    let last = filter.last.replace(press);
    let is_echo =
        id & TAKES_DOUBLE == 0 && last.is_some_and(|last| last.id == id && time_us <= last.time_us + DOUBLE_US);
    if filter.deaf_us.contains(&time_us) || is_echo && !matches!(action, Action::TurnRow(_)) {
        return;
    }
    match (action, *phase) {
        (Action::Start, Phase::Ready) => {
            talk.began_us = clock.now_us();
            commands.run_system_cached_with(turn_phase, Phase::Talk);
        }
        (Action::EndTalk, Phase::Talk) => {
            filter.deafen(clock.now_us());
            commands.run_system_cached(end_talk);
        }
        (Action::EndReview, Phase::Review(_) | Phase::TimeUp) => commands.run_system_cached(end_review),
        (Action::Rate(at, question, answer), Phase::Rating(_)) if let Some(mut note) = nth(&mut notes, at) => {
            note.ratings.insert(RATINGS[question].0.into(), answer);
        }
        (Action::TurnRating(next), Phase::Rating(at)) if let Some(note) = nth(&mut notes, at) => {
            note.store(&mut commands);
            commands.run_system_cached_with(turn_phase, Phase::Rating(next));
        }
        (action, Phase::Talk | Phase::Review(_) | Phase::TimeUp) if !filter.is_too_late(time_us) => {
            commands.run_system_cached_with(compose, (action.clone(), press));
            commands.run_system_cached_with(review, (action, time_us));
        }
        _ => {}
    }
}
