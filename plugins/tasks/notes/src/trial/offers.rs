//! From the model's answers to what is on offer.
//!
//! A [`Derivation`] or [`Candidates`] is an entity, marked with what it is for. Despawning it cancels its requests.

use bevy_ecs::{component::Mutable, prelude::*};
use serde_json::json;
use sightline_tick::{Priority, Signal};
use sightline_trial::{Clock, Signals, emit};
use sightline_trial_models::{Answered, Ask};

use super::{NoteDraft, reading_ahead::Server};
use crate::{
    asking::{Answering, Given, Purpose, ask, text},
    automatic::Writing,
    candidates::Candidates,
    derivation::Derivation,
    measures::Tally,
    note::{Keyword, Kind, Note, Offer},
    pages::Pages,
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

/// Offers words as they come. It avoids the row as that was before this tick's keywords.
pub(super) fn offer_words(
    circle: Single<(Entity, &mut Derivation, &Children), With<Drafted>>,
    (answers, server): (Query<Answering>, Single<&Server>),
    (rules, clock, mut tally, mut signals): (Res<Rules>, Res<Clock>, ResMut<Tally>, ResMut<Signals>),
    (draft, transcript): (Single<&NoteDraft>, Single<&Transcript>),
    mut commands: Commands,
) {
    let (entity, mut circle, requests) = circle.into_inner();
    let given = Vec::from_iter(answers.iter_many(requests).map(|answer| Given::of(answer, "words")));
    let shown = draft.shown_words(&transcript, &rules);
    if let Some(offered) = circle.take(&given, (&shown, &transcript), &mut tally, clock.now_us()) {
        signals.push(offered);
        commands.entity(entity).despawn_related::<Children>();
    } else if server.has_room == Some(false) {
        // The next request waits behind the words to spare.
        requests.iter().take(circle.answers_taken()).for_each(|request| _ = commands.entity(request).remove::<Ask>());
    }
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
    candidates: Single<(Entity, &mut Candidates, Answering), With<For>>,
    (rules, clock, mut tally, mut signals): (Res<Rules>, Res<Clock>, ResMut<Tally>, ResMut<Signals>),
    (transcript, server): (Single<&Transcript>, Single<&Server>),
    mut commands: Commands,
) {
    let (entity, mut candidates, answer) = candidates.into_inner();
    if !candidates.is_asked_for() {
        return;
    }
    let given = Given::of(answer, "sentences");
    if let Some(offered) = candidates.take(&given, (&transcript, &rules.language), &mut tally, clock.now_us()) {
        signals.push(offered);
        // A server with room may finish, so that its count of tokens is recorded.
        if server.has_room != Some(true) {
            commands.entity(entity).remove::<Ask>();
        }
    }
}

/// Counts the offers of a page that is left before it is complete.
pub(super) fn leave_page<Kind: Component<Mutability = Mutable> + AsMut<Pages>>(
    left: On<Despawn, Kind>,
    mut offers: Query<&mut Kind>,
    (clock, mut tally, mut signals): (Res<Clock>, ResMut<Tally>, ResMut<Signals>),
) {
    let pages = offers.get_mut(left.entity).map(|offers| offers.into_inner().as_mut());
    if let Some(pages) = pages.ok().filter(|pages| !pages.coming().is_empty()) {
        signals.push(pages.complete(None, &mut tally, clock.now_us()));
    }
}

impl AsMut<Pages> for Derivation {
    fn as_mut(&mut self) -> &mut Pages {
        &mut self.pages
    }
}

impl AsMut<Pages> for Candidates {
    fn as_mut(&mut self) -> &mut Pages {
        &mut self.pages
    }
}

/// Takes the automatic notes, or the summary.
pub(super) fn take_lines(
    writing: Single<(Entity, &Writing, &Answered)>,
    (rules, clock, mut tally): (Res<Rules>, Res<Clock>, ResMut<Tally>),
    mut summary: Single<&mut Summary>,
    mut commands: Commands,
) {
    let (entity, writing, answered) = *writing;
    let lines = writing.lines(Given::of((None, Some(answered)), "notes").items);
    commands.entity(entity).despawn();
    if rules.method == Method::Automatic {
        commands.queue(emit(tally.account("notes", &lines, None, [clock.now_us(); 2])));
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
    let Ok((mut derivation, is_asked_for)) = derivations.get_mut(entity) else { return };
    derivation.pages.turn_to(page);
    if derivation.pages.is_awaited() && !is_asked_for {
        derivation.pages.wanted_us = time_us;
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
