//! Opening, refining and pinning the notes that were taken.

use bevy_ecs::prelude::*;
use sightline_tick::{Pose, Ray};
use sightline_trial::Clock;

use super::{
    Action, NoteDraft, Notepad, Screen,
    notepad::turn_screen,
    offers::{Reviewed, spawn_candidates, turn_candidates},
};
use crate::{
    candidates::Candidates,
    note::{Note, Offer, nth},
    task::Rules,
};

/// A pin goes this far along the gaze at most, and stays this far off what it meets.
const PIN_M: [f32; 2] = [2.5, 0.3];

pub(super) fn review(
    In((action, time_us)): In<(Action, u64)>,
    (mut notepad, mut draft, mut notes): (Single<&mut Notepad>, Single<&mut NoteDraft>, Query<&mut Note>),
    candidates: Option<Single<Entity, With<Reviewed>>>,
    mut commands: Commands,
) {
    let turn = |commands: &mut Commands, screen| commands.run_system_cached_with(turn_screen, (screen, time_us));
    match action {
        Action::List(page) | Action::TurnList(page) => turn(&mut commands, Screen::List(page)),
        Action::Close => turn(&mut commands, Screen::Composing),
        Action::Open(at) if let Some(note) = nth(&mut notes, at) => {
            let known = Candidates::new(note.keywords.clone(), note.candidates.clone());
            let candidates = (!note.keywords.is_empty()).then(|| spawn_candidates(&mut commands, known, time_us));
            turn(&mut commands, Screen::Note(at));
            if let Some(candidates) = candidates {
                commands.entity(candidates).insert(Reviewed);
            }
        }
        Action::TurnCandidates(page) if let Some(candidates) = candidates => {
            commands.run_system_cached_with(turn_candidates, (*candidates, page, time_us));
        }
        Action::Refine(at, offer) => commands.run_system_cached_with(refine, (at, offer)),
        Action::Edit(at) if let Some(note) = nth(&mut notes, at) => {
            (draft.typed, draft.editing) = (note.text.clone(), Some(at));
            notepad.serial += 1;
            turn(&mut commands, Screen::Composing);
        }
        Action::Pin(at) => turn(&mut commands, Screen::Pinning(at)),
        Action::Unpin(at) if let Some(mut note) = nth(&mut notes, at) => {
            note.pin = None;
            note.store(&mut commands);
        }
        _ => {}
    }
}

pub(super) fn refine(In((at, offer)): In<(usize, Offer)>, mut notes: Query<&mut Note>, mut commands: Commands) {
    if let Some(mut note) = nth(&mut notes, at).filter(|note| note.text != offer.text) {
        note.refine(offer);
        note.store(&mut commands);
    }
}

pub(super) fn pin(
    In((at, gaze)): In<(usize, Ray)>,
    (rules, clock, mut notes): (Res<Rules>, Res<Clock>, Query<&mut Note>),
    mut commands: Commands,
) {
    let Some(mut note) = nth(&mut notes, at) else { return };
    let distance_m = (rules.room.cast(&gaze) - PIN_M[1]).clamp(2.0 * PIN_M[1], PIN_M[0]);
    note.pin = Some(Pose::facing(gaze.at(distance_m), gaze.direction));
    note.store(&mut commands);
    commands.run_system_cached_with(turn_screen, (Screen::Composing, clock.now_us()));
}
