//! Asking before the participant does: for derived words while the gaze rests on a keyword, and for sentences while a
//! click may yet become a double one.

use bevy_ecs::prelude::*;
use sightline_tick::Priority;
use sightline_trial::Clock;
use sightline_trial_gaze::GazeSelector;

use super::{
    Cells, NoteDraft,
    offers::{Early, Sentences, close, spawn_candidates, spawn_derivation},
};
use crate::{candidates::Candidates, derivation::Derivation, measures::Tally, ring::Ring, task::Rules};

/// Longer than the eyes take to pass over a keyword.
const REST_US: u64 = 150_000;
/// A right guess saves half a second. A wrong one costs a server with one place a whole request, and the prompt that it
/// had read. So there is no guessing while pages take longer than this on average.
const SLOW_US: u64 = 4_000_000;

/// The button that the gaze is on, and when its derivation is due unless it has been started.
#[derive(Component, Default)]
pub(super) struct Rest(Option<(u32, Option<u64>)>);

pub(super) fn derive_ahead(
    (clock, tally, selector): (Res<Clock>, Res<Tally>, Res<GazeSelector>),
    cells: Single<&Cells>,
    early: Option<Single<&Derivation, With<Early>>>,
    mut rest: Single<&mut Rest>,
    mut commands: Commands,
) {
    let (now_us, hovered) = (clock.now_us(), selector.hovered().filter(|_| !is_model_slow(&tally)));
    if hovered != rest.0.map(|(id, _)| id) {
        rest.0 = hovered.map(|id| (id, Some(now_us + REST_US)));
    }
    let rested = rest.0.as_mut().and_then(|(id, due)| due.take_if(|due_us| *due_us <= now_us).and(cells.ids.word(*id)));
    if let Some(keyword) = rested.filter(|keyword| early.is_none_or(|early| early.from != **keyword)) {
        commands.run_system_cached(close::<Derivation, Early>);
        let new = spawn_derivation(&mut commands, keyword.clone(), Priority::Normal, now_us);
        commands.entity(new).insert(Early);
    }
}

pub(super) fn write_ahead(
    (rules, tally): (Res<Rules>, Res<Tally>),
    (ring, cells, draft): (Single<&Ring>, Single<&Cells>, Single<&NoteDraft>),
    early: Option<Sentences<Early>>,
    mut commands: Commands,
) {
    let click = ring.waiting.filter(|_| !is_model_slow(&tally));
    let wanted = click.and_then(|click| Some((draft.toggled(cells.ids.word(click.id)?, &rules), click.time_us)));
    match (wanted.filter(|(selection, _)| !selection.is_empty()), early) {
        (Some((selection, time_us)), early) if early.as_ref().is_none_or(|early| early.keywords != selection) => {
            let new = spawn_candidates(&mut commands, Candidates::new(selection, Vec::new()), time_us);
            commands.run_system_cached(close::<Candidates, Early>);
            commands.entity(new).insert(Early);
        }
        (None, Some(_)) => commands.run_system_cached(close::<Candidates, Early>),
        _ => {}
    }
}

fn is_model_slow(tally: &Tally) -> bool {
    let waits_us = tally.derivation_waits_us.iter().chain(&tally.sentence_waits_us);
    waits_us.clone().sum::<u64>() > SLOW_US * waits_us.count() as u64
}
