//! From the model's answers to what is on offer.
//!
//! A [`Derivation`] or [`Candidates`] is an entity, marked with what it is for. Despawning it cancels its requests.

use bevy_ecs::prelude::*;
use serde_json::json;
use sightline_tick::{Priority, Signal};
use sightline_trial::{Clock, Signals, emit};
use sightline_trial_models::{Answered, Ask};

use super::NoteDraft;
use crate::{
    asking::{Purpose, ask, list, text},
    automatic::Writing,
    candidates::Candidates,
    derivation::Derivation,
    measures::Tally,
    note::{Keyword, Kind, Note, Offer},
    task::{Method, Rules},
    transcript::Transcript,
};

/// For the note that is being taken.
#[derive(Component)]
pub(super) struct Drafted;

/// For the note that is open in the review.
#[derive(Component)]
pub(super) struct Reviewed;

/// Asked for before the participant did. Its answers wait until it is [`Drafted`].
#[derive(Component)]
pub(super) struct Early;

/// A request for the keywords of this sentence.
#[derive(Component)]
pub(super) struct Refining(pub usize);

/// Lines about what was not noted.
#[derive(Component, Default)]
pub(super) struct Summary(pub Vec<Offer>);

pub(super) type Circle<'w, 's> = Single<'w, 's, &'static Derivation, With<Drafted>>;
pub(super) type Sentences<'w, 's, For> = Single<'w, 's, &'static Candidates, With<For>>;

/// Makes a page once all its answers have come. It avoids the row as that was before this tick's keywords.
pub(super) fn offer_words(
    circle: Single<(Entity, &mut Derivation, &Children), With<Drafted>>,
    answers: Query<&Answered>,
    (rules, clock, mut tally, mut signals): (Res<Rules>, Res<Clock>, ResMut<Tally>, ResMut<Signals>),
    (draft, transcript): (Single<&NoteDraft>, Single<&Transcript>),
    mut commands: Commands,
) {
    let (entity, mut circle, requests) = circle.into_inner();
    let lists = requests.iter().map(|request| Some(list(answers.get(request).ok()?, "words")));
    let Some(lists) = lists.collect::<Option<Vec<_>>>() else { return };
    let shown = draft.shown_words(&transcript, &rules);
    signals.push(circle.add_page(&lists, &shown, &transcript, &mut tally, clock.now_us()));
    commands.entity(entity).despawn_related::<Children>();
}

/// Takes the model's choices of keywords, and brings the row up to date.
pub(super) fn advance_row(
    clock: Res<Clock>,
    refined: Query<(Entity, &Refining, &Answered)>,
    circle: Option<Circle>,
    mut transcript: Single<&mut Transcript>,
    mut commands: Commands,
) {
    // Each is of another sentence, so their order does not matter.
    for (entity, Refining(at), answered) in refined {
        transcript.refine(*at, text(answered));
        commands.entity(entity).despawn();
    }
    let is_held = clock.now_us() < transcript.held_until_us || circle.is_some();
    transcript.advance(is_held);
}

pub(super) fn offer_sentences<For: Component>(
    candidates: Single<(Entity, &mut Candidates, &Answered), With<For>>,
    (rules, clock, mut tally, mut signals): (Res<Rules>, Res<Clock>, ResMut<Tally>, ResMut<Signals>),
    transcript: Single<&Transcript>,
    mut commands: Commands,
) {
    let (entity, mut candidates, answered) = candidates.into_inner();
    signals.extend(candidates.add_page(
        &list(answered, "sentences"),
        &transcript,
        &rules.language,
        &mut tally,
        clock.now_us(),
    ));
    commands.entity(entity).remove::<(Ask, Answered)>();
}

/// Takes the automatic notes, or the summary.
pub(super) fn take_lines(
    writing: Single<(Entity, &Writing, &Answered)>,
    (rules, clock, mut tally): (Res<Rules>, Res<Clock>, ResMut<Tally>),
    mut summary: Single<&mut Summary>,
    mut commands: Commands,
) {
    let (entity, writing, answered) = *writing;
    let lines = writing.lines(list(answered, "notes"));
    commands.entity(entity).despawn();
    if rules.method == Method::Automatic {
        commands.queue(emit(tally.account("notes", &lines, None, clock.now_us())));
        for note in lines.into_iter().zip(1..).map(|(line, number)| Note::new(number, Kind::Automatic, line)) {
            note.store(&mut commands);
            commands.spawn(note);
        }
    } else {
        commands.queue(emit(Signal::Event { kind: "summary", data: json!({ "lines": lines }) }));
        summary.0 = lines;
    }
}

pub(super) fn spawn_derivation(commands: &mut Commands, from: Keyword, priority: Priority, time_us: u64) -> Entity {
    let entity = commands.spawn(Derivation::new(from)).id();
    commands.run_system_cached_with(turn_derivation, (entity, 0, priority, time_us));
    entity
}

pub(super) fn spawn_candidates(commands: &mut Commands, candidates: Candidates, time_us: u64) -> Entity {
    let entity = commands.spawn(candidates).id();
    commands.run_system_cached_with(turn_candidates, (entity, 0, time_us));
    entity
}

/// Turns to a page, and asks for it if it is new. A page may take two requests, so each is a child.
pub(super) fn turn_derivation(
    In((entity, page, priority, time_us)): In<(Entity, usize, Priority, u64)>,
    mut derivations: Query<(&mut Derivation, Has<Children>)>,
    (rules, draft, transcript): (Res<Rules>, Single<&NoteDraft>, Single<&Transcript>),
    mut commands: Commands,
) {
    let Ok((mut derivation, is_awaited)) = derivations.get_mut(entity) else { return };
    derivation.turn_to(page);
    if derivation.shown().is_none() && !is_awaited {
        derivation.wanted_us = time_us;
        for values in derivation.questions(&draft.shown_words(&transcript, &rules), &transcript) {
            commands.spawn(ChildOf(entity)).queue(ask(Purpose::Derivation, values, priority));
        }
    }
}

/// Turns to a page, and asks for it if it is new.
pub(super) fn turn_candidates(
    In((entity, page, time_us)): In<(Entity, usize, u64)>,
    mut candidates: Query<&mut Candidates>,
    transcript: Single<&Transcript>,
    mut commands: Commands,
) {
    if let Some(values) = candidates.get_mut(entity).ok().and_then(|mut it| it.turn_to(page, &transcript, time_us)) {
        commands.entity(entity).queue(ask(Purpose::Sentences, values, Priority::Urgent));
    }
}

/// Gives up the offers of one kind and purpose, if there are any.
pub(super) fn close<Kind: Component, For: Component>(
    open: Option<Single<Entity, (With<Kind>, With<For>)>>,
    mut commands: Commands,
) {
    open.into_iter().for_each(|open| commands.entity(*open).despawn());
}
