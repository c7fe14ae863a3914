//! Asking before the participant does: for derived words while the gaze rests on a keyword, and for sentences while a
//! click may yet become a double one.
//!
//! A guess must never stand in a click's way. So there is none unless the server works on several requests at once, and
//! none while the participant waits for a page.

use bevy_ecs::prelude::*;
use sightline_tick::Priority;
use sightline_trial::Clock;
use sightline_trial_gaze::GazeSelector;

use super::{
    Cells, NoteDraft,
    offers::{Early, Sentences, close, spawn_candidates, spawn_derivation},
    reading_ahead::Server,
};
use crate::{candidates::Candidates, derivation::Derivation, ring::Ring, task::Rules};

/// Longer than the eyes take to pass over a keyword.
const REST_US: u64 = 150_000;

/// The button that the gaze is on, and when its derivation is due unless it has been started.
#[derive(Component, Default)]
pub(super) struct Rest(Option<(u32, Option<u64>)>);

pub(super) fn derive_ahead(
    (clock, selector, server): (Res<Clock>, Res<GazeSelector>, Single<&Server>),
    (circles, sentences): (Query<&Derivation, Without<Early>>, Query<&Candidates>),
    cells: Single<&Cells>,
    early: Option<Single<&Derivation, With<Early>>>,
    mut rest: Single<&mut Rest>,
    mut commands: Commands,
) {
    let is_waiting = circles.iter().any(|it| it.pages.is_awaited()) || sentences.iter().any(Candidates::is_asked_for);
    let (now_us, hovered) = (clock.now_us(), selector.hovered().filter(|_| server.has_room == Some(true)));
    if hovered != rest.0.map(|(id, _)| id) {
        rest.0 = hovered.map(|id| (id, Some(now_us + REST_US)));
    }
    let rested = rest
        .0
        .as_mut()
        .and_then(|(id, due)| due.take_if(|due_us| *due_us <= now_us && !is_waiting).and(cells.ids.word(*id)));
    if let Some(keyword) = rested.filter(|keyword| early.is_none_or(|early| early.from != **keyword)) {
        commands.run_system_cached(close::<Derivation, Early>);
        let new = spawn_derivation(&mut commands, keyword.clone(), Priority::Normal, now_us);
        commands.entity(new).insert(Early);
    }
}

pub(super) fn write_ahead(
    (rules, server): (Res<Rules>, Single<&Server>),
    (ring, cells, draft): (Single<&Ring>, Single<&Cells>, Single<&NoteDraft>),
    early: Option<Sentences<Early>>,
    mut commands: Commands,
) {
    let click = ring.waiting.filter(|_| server.has_room == Some(true));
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
