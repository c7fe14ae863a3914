//! Taking a note: from keywords or letters to a [`Note`].

use bevy_ecs::prelude::*;
use serde_json::json;
use sightline_tick::{Priority, Signal, Sound, seconds};
use sightline_trial::{Clock, emit};

use super::{
    Action, Notepad, Phase, Screen,
    notepad::{WorldAnchor, turn_screen},
    offers::{Circle, Drafted, Early, Sentences, close, spawn_candidates, spawn_derivation, turn_derivation},
    presses::PressFilter,
    reviewing::refine,
};
use crate::{
    candidates::Candidates,
    derivation::Derivation,
    measures::Tally,
    note::{Author, Keyword, Kind, Note, Offer, Origin},
    phrases::MAX_SELECTED_WORDS,
    ring::Press,
    task::Rules,
    transcript::Transcript,
    words,
};

/// Keywords that are kept sooner than this after the last selection are a quick note.
const QUICK_US: u64 = 2_000_000;
/// A click so soon after a sentence has appeared was not meant for it.
const UNREAD_US: u64 = 300_000;

/// The note that is being taken.
#[derive(Component, Default)]
pub(crate) struct NoteDraft {
    pub selection: Vec<Keyword>,
    pub typed: String,
    /// The note that the typed text is to replace.
    pub editing: Option<usize>,
    pub started_us: Option<u64>,
    selected_us: u64,
    steps: u32,
    pub deriving_ticks: u64,
}

/// The sentences that were on a phone's screen for a selection that has changed since.
pub(crate) struct EarlierOffers {
    serial: u32,
    selection: Vec<Keyword>,
    offers: Vec<Offer>,
}

impl NoteDraft {
    pub(super) fn is_selected(&self, keyword: &Keyword) -> bool {
        self.selection.iter().any(|selected| selected.word == keyword.word)
    }

    /// The selection with `keyword` put in or taken out. It stays as it is if there is no room. Another form of a
    /// selected word takes that word's place.
    pub(super) fn toggled(&self, keyword: &Keyword, rules: &Rules) -> Vec<Keyword> {
        let mut selection = self.selection.clone();
        selection.retain(|selected| !words::is_same(&selected.word, &keyword.word));
        selection.extend((!self.is_selected(keyword)).then(|| keyword.clone()));
        let length = words::count(&Keyword::words(&selection).join(" "));
        let fits = selection.len() <= rules.layout.selection.len() && length <= MAX_SELECTED_WORDS;
        if fits { selection } else { self.selection.clone() }
    }

    /// The keywords that no derived word may repeat.
    pub(super) fn shown_words(&self, transcript: &Transcript, rules: &Rules) -> Vec<String> {
        let keywords = transcript.row().iter().chain(&self.selection).map(|keyword| &keyword.word);
        keywords.chain(&rules.own_keywords).filter(|word| *word != "?").cloned().collect()
    }
}

pub(super) fn compose(
    In((action, Press { time_us, is_double, .. })): In<(Action, Press)>,
    (notepad, draft, mut transcript): (Single<&Notepad>, Single<&NoteDraft>, Single<&mut Transcript>),
    circle: Option<Single<Entity, (With<Derivation>, With<Drafted>)>>,
    candidates: Option<Sentences<Drafted>>,
    mut commands: Commands,
) {
    match action {
        Action::Word(word) if is_double => commands.run_system_cached_with(derive, (word, time_us)),
        Action::Word(word) | Action::Own(word) => commands.run_system_cached_with(toggle, (word, time_us)),
        Action::Root(word) if !draft.is_selected(&word) => commands.run_system_cached_with(toggle, (word, time_us)),
        Action::Selected(_) | Action::Sentence(..) if is_double => {
            commands.run_system_cached_with(keep, (None, time_us))
        }
        Action::Selected(word) if draft.is_selected(&word) => commands.run_system_cached_with(toggle, (word, time_us)),
        Action::Sentence(serial, place) if serial == notepad.serial => {
            let candidates =
                candidates.filter(|it| it.pages.came_us(place).is_some_and(|us| time_us >= us + UNREAD_US));
            if let Some(offer) = candidates.and_then(|it| it.pages.shown().get(place).cloned()) {
                commands.run_system_cached_with(keep, (Some(offer), time_us));
            }
        }
        // A phone that is out of reach goes on showing them, and the tap means what it showed.
        Action::Sentence(serial, place) => {
            let earlier = notepad.earlier.iter().find(|it| it.serial == serial);
            if let Some((earlier, offer)) = earlier.and_then(|it| Some((it, it.offers.get(place)?))) {
                let mut note = Note::new(0, Kind::Sentence, offer.clone());
                (note.keywords, note.candidates) = (earlier.selection.clone(), earlier.offers.clone());
                commands.run_system_cached_with(add_note, (note, Keyword::sources(&earlier.selection), time_us));
            }
        }
        Action::TurnRow(later) => transcript.turn(later),
        Action::TurnCircle(page) => {
            let Some(circle) = circle else { return };
            commands.run_system_cached_with(turn_derivation, (*circle, page, Priority::Urgent, time_us));
            commands.run_system_cached_with(count_step, ("turn", String::new(), time_us));
        }
        Action::Root(_) | Action::CloseCircle => {
            commands.run_system_cached(close::<Derivation, Drafted>);
            commands.run_system_cached(forget_if_empty);
        }
        _ => {}
    }
}

fn toggle(
    In((keyword, time_us)): In<(Keyword, u64)>,
    (rules, mut notepad, mut draft): (Res<Rules>, Single<&mut Notepad>, Single<&mut NoteDraft>),
    early: Option<Single<(Entity, &Candidates), With<Early>>>,
    shown: Option<Single<&Candidates, With<Drafted>>>,
    mut commands: Commands,
) {
    let selection = draft.toggled(&keyword, &rules);
    if selection == draft.selection {
        return;
    }
    if let Some(offers) = shown.as_ref().map(|it| it.pages.shown()).filter(|_| rules.layout.is_phone()) {
        let earlier =
            EarlierOffers { serial: notepad.serial, selection: draft.selection.clone(), offers: offers.into() };
        notepad.earlier.push(earlier);
    }
    let step = if draft.is_selected(&keyword) { "deselect" } else { "select" };
    commands.run_system_cached_with(count_step, (step, keyword.word, time_us));
    commands.run_system_cached(close::<Derivation, Drafted>);
    // This leaves the model to the sentences.
    commands.run_system_cached(close::<Derivation, Early>);
    let early = early.filter(|early| early.1.keywords == selection).map(|early| early.0);
    let new = || spawn_candidates(&mut commands, Candidates::new(selection.clone(), Vec::new()), time_us);
    let candidates = (!selection.is_empty()).then(|| early.unwrap_or_else(new));
    commands.run_system_cached(close::<Candidates, Drafted>);
    if let Some(candidates) = candidates {
        commands.entity(candidates).remove::<Early>().insert(Drafted);
    }
    (draft.selection, draft.selected_us) = (selection, time_us);
    notepad.serial += 1;
    commands.run_system_cached(forget_if_empty);
}

fn derive(
    In((keyword, time_us)): In<(Keyword, u64)>,
    early: Option<Single<(Entity, &mut Derivation), With<Early>>>,
    mut commands: Commands,
) {
    commands.run_system_cached_with(count_step, ("derive", keyword.word.clone(), time_us));
    let early = early.filter(|early| early.1.from == keyword).map(|mut early| {
        early.1.pages.wanted_us = time_us;
        commands.entity(early.0).remove::<Early>().id()
    });
    commands.run_system_cached(close::<Derivation, Early>);
    commands.run_system_cached(close::<Derivation, Drafted>);
    let circle = early.unwrap_or_else(|| spawn_derivation(&mut commands, keyword, Priority::Urgent, time_us));
    commands.entity(circle).insert(Drafted);
}

/// The first step towards a note starts its clock.
fn count_step(
    In((step, word, time_us)): In<(&'static str, String, u64)>,
    (phase, notepad, mut draft): (Res<Phase>, Single<&Notepad>, Single<&mut NoteDraft>),
    mut commands: Commands,
) {
    draft.started_us.get_or_insert(time_us);
    draft.steps += 1;
    let data = json!({ "step": step, "word": word, "time_s": time_us as f64 / 1e6 });
    commands.queue(emit(Signal::Event { kind: "note_step", data }));
    // On a phone, the list may have opened while the tap was on its way.
    if notepad.is_page(*phase) && phase.takes_notes() {
        commands.run_system_cached_with(turn_screen, (Screen::Composing, 0));
    }
}

/// Keeps a sentence as a note, or else the selected keywords.
fn keep(
    In((sentence, time_us)): In<(Option<Offer>, u64)>,
    (draft, candidates): (Single<&NoteDraft>, Option<Sentences<Drafted>>),
    mut commands: Commands,
) {
    if draft.selection.is_empty() {
        return;
    }
    // The last of the transcript's offers is no more than the keywords.
    let joined = Keyword::joined(&draft.selection);
    let sentence = sentence.filter(|offer| offer.author == Author::Model || offer.text != joined.text);
    let mut note = Note::new(0, Kind::Sentence, sentence.clone().unwrap_or(joined));
    note.keywords.clone_from(&draft.selection);
    note.candidates = candidates.as_ref().map(|it| it.pages.shown()).unwrap_or_default().into();
    if sentence.is_none() {
        let is_quick = !note.has(Origin::Derived) && time_us < draft.selected_us + QUICK_US;
        note.kind = if is_quick { Kind::Quick } else { Kind::Keywords };
    }
    commands.run_system_cached_with(add_note, (note, Keyword::sources(&draft.selection), time_us));
}

pub(super) fn type_in(
    In((text, time_us)): In<(String, u64)>,
    mut draft: Single<&mut NoteDraft>,
    mut commands: Commands,
) {
    if text != draft.typed {
        draft.started_us.get_or_insert(time_us);
        // Whoever clears the field may have changed their mind, and the next note must not replace this one.
        draft.editing.take_if(|_| text.is_empty());
        (draft.typed, draft.steps) = (text, draft.steps + 1);
        commands.run_system_cached(forget_if_empty);
    }
}

pub(super) fn enter(
    In((text, time_us)): In<(String, u64)>,
    (draft, transcript, filter): (Single<&NoteDraft>, Single<&Transcript>, Single<&PressFilter>),
    mut commands: Commands,
) {
    let offer = Offer { text: text.trim().into(), author: Author::Participant };
    match draft.editing {
        _ if offer.text.is_empty() => {}
        _ if filter.is_too_late(time_us) => {
            return commands.queue(emit(Signal::Event { kind: "note_too_late", data: json!({ "text": offer.text }) }));
        }
        Some(at) => commands.run_system_cached_with(refine, (at, offer)),
        None => {
            let kind = if words::is_sentence(&offer.text) { Kind::Sentence } else { Kind::Keywords };
            let heard = transcript.heard_by(draft.started_us.unwrap_or(time_us));
            let sources = Vec::from_iter(heard.saturating_sub(2)..heard);
            commands.run_system_cached_with(add_note, (Note::new(0, kind, offer), sources, time_us));
        }
    }
    commands.run_system_cached(clear_draft);
}

fn add_note(
    In((note, sources, time_us)): In<(Note, Vec<usize>, u64)>,
    (rules, clock, mut tally): (Res<Rules>, Res<Clock>, ResMut<Tally>),
    (draft, notes, mut transcript): (Single<&NoteDraft>, Query<&Note>, Single<&mut Transcript>),
    mut notepad: Single<(&mut Notepad, &WorldAnchor)>,
    mut commands: Commands,
) {
    let note = Note {
        number: notes.count() + 1,
        started_s: draft.started_us.unwrap_or(time_us) as f64 / 1e6,
        taken_s: time_us as f64 / 1e6,
        steps: draft.steps + 1,
        transcript: sources.into_iter().map(|at| (at, transcript.sentences[at].clone())).collect(),
        ..note
    };
    note.store(&mut commands);
    tally.deriving_s += seconds(draft.deriving_ticks).min(note.taken_s - note.started_s);
    commands.spawn(note);
    notepad.0.kept_us = Some(clock.now_us());
    notepad.0.earlier.clear();
    if !rules.layout.is_phone() {
        commands.queue(emit(Signal::Play(Sound::Click, notepad.1.head.position)));
    }
    transcript.follow();
    commands.run_system_cached(clear_draft);
}

/// A note that was undone again leaves no time or steps to the next.
fn forget_if_empty(draft: Single<&NoteDraft>, circle: Option<Circle>, mut commands: Commands) {
    if draft.selection.is_empty() && circle.is_none() && draft.typed.is_empty() && draft.editing.is_none() {
        commands.run_system_cached(clear_draft);
    }
}

pub(super) fn clear_draft(mut draft: Single<&mut NoteDraft>, mut commands: Commands) {
    **draft = NoteDraft::default();
    commands.run_system_cached(close::<Derivation, Drafted>);
    commands.run_system_cached(close::<Candidates, Drafted>);
}
