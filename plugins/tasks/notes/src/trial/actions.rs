//! What each button does.

use std::collections::BTreeMap;

use serde_json::json;
use sightline_tick::{DOUBLE_US, Pose, Priority, Ray, Signal, Sound, TAKES_DOUBLE, seconds};

use super::{Noting, Phase, Screen};
use crate::{
    candidates::Candidates,
    derivation::Derivation,
    note::{Author, Keyword, Kind, Note, Offer, Origin, RATINGS},
    phrases::MAX_SELECTED_WORDS,
    ring::Press,
    words,
};

/// Keywords that are kept sooner than this after the last selection are a quick note.
const QUICK_US: u64 = 2_000_000;
/// A click so soon after a sentence has appeared was not meant for it.
const UNREAD_US: u64 = 300_000;
/// A pin goes this far along the gaze at most, and stays this far off what it meets.
const PIN_M: [f32; 2] = [2.5, 0.3];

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
    /// By the trial's serial and its place.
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
}

impl Noting {
    pub(super) fn press(&mut self, press @ Press { id, time_us, is_double }: Press) {
        let Some(action) = self.ids.action(id).cloned() else { return };
        // A button with one meaning acts at the first of two clicks, and only an arrow at the second too.
        let last = self.last_press.replace(press);
        let is_echo =
            id & TAKES_DOUBLE == 0 && last.is_some_and(|last| last.id == id && time_us <= last.time_us + DOUBLE_US);
        if self.deaf_us.contains(&time_us) || is_echo && !matches!(action, Action::TurnRow(_)) {
            return;
        }
        match (action, self.phase) {
            (Action::Start, Phase::Ready) => {
                self.began_us = self.now_us();
                self.turn_phase(Phase::Talk);
            }
            (Action::EndTalk, Phase::Talk) => {
                self.end_talk();
                self.turn_phase(self.phase);
            }
            (Action::EndReview, Phase::Review(_) | Phase::TimeUp) => self.end_review(),
            (Action::Rate(note, question, answer), Phase::Rating(_)) => {
                self.notes[note].ratings.insert(RATINGS[question].0.into(), answer);
            }
            (Action::TurnRating(next), Phase::Rating(note)) => {
                self.notes[note].store(&mut self.asker.signals);
                self.rate(next);
            }
            (action, Phase::Talk | Phase::Review(_) | Phase::TimeUp) if time_us <= self.closed_us => {
                self.compose(&action, time_us, is_double);
                self.review(action, time_us);
            }
            _ => {}
        }
    }

    fn compose(&mut self, action: &Action, time_us: u64, is_double: bool) {
        match action {
            Action::Word(keyword) if is_double => self.derive(keyword, time_us),
            Action::Word(keyword) | Action::Own(keyword) => self.toggle(keyword, time_us),
            Action::Root(keyword) if !self.is_selected(keyword) => self.toggle(keyword, time_us),
            Action::Selected(_) | Action::Sentence(..) if is_double => self.keep(None, time_us),
            Action::Selected(keyword) if self.is_selected(keyword) => self.toggle(keyword, time_us),
            Action::Sentence(serial, place) if *serial == self.serial => {
                let candidates = self.draft.candidates.as_ref().filter(|it| time_us >= it.came_us + UNREAD_US);
                if let Some(offer) = candidates.and_then(|it| it.shown()?.get(*place)).cloned() {
                    self.keep(Some(offer), time_us);
                }
            }
            Action::TurnRow(later) => self.transcript.turn(*later),
            Action::TurnCircle(page) => {
                let shown = self.shown_words();
                let Some(circle) = &mut self.draft.circle else { return };
                circle.turn_to(*page, &shown, &self.transcript, &mut self.asker, time_us);
                self.step("turn", "", time_us);
            }
            Action::Root(_) | Action::CloseCircle => {
                self.close_circle();
                self.forget_if_empty();
            }
            _ => {}
        }
    }

    fn review(&mut self, action: Action, time_us: u64) {
        match action {
            Action::List(page) | Action::TurnList(page) => self.turn_screen(Screen::List(page), time_us),
            Action::Close => self.turn_screen(Screen::Composing, time_us),
            Action::Open(at) => {
                let Note { keywords, candidates, .. } = self.notes[at].clone();
                let new = |keywords| Candidates::new(keywords, candidates, &self.transcript, &mut self.asker, time_us);
                let screen = Screen::Note(at, Some(keywords).filter(|it| !it.is_empty()).map(new));
                self.turn_screen(screen, time_us);
            }
            Action::TurnCandidates(page) => {
                if let Screen::Note(_, Some(candidates)) = &mut self.screen {
                    candidates.turn_to(page, &self.transcript, &mut self.asker, time_us);
                }
            }
            Action::Refine(at, offer) => self.refine(at, offer),
            Action::Edit(at) => {
                (self.draft.typed, self.draft.editing) = (self.notes[at].text.clone(), Some(at));
                self.serial += 1;
                self.turn_screen(Screen::Composing, time_us);
            }
            Action::Pin(at) => self.turn_screen(Screen::Pinning(at), time_us),
            Action::Unpin(at) => {
                self.notes[at].pin = None;
                self.notes[at].store(&mut self.asker.signals);
            }
            _ => {}
        }
    }

    pub(super) fn is_selected(&self, keyword: &Keyword) -> bool {
        self.draft.selection.iter().any(|selected| selected.word == keyword.word)
    }

    /// The selection with `keyword` put in or taken out. It stays as it is if there is no room. Another form of a
    /// selected word takes that word's place.
    pub(super) fn toggled(&self, keyword: &Keyword) -> Vec<Keyword> {
        let mut selection = self.draft.selection.clone();
        selection.retain(|selected| !words::is_same(&selected.word, &keyword.word));
        selection.extend((!self.is_selected(keyword)).then(|| keyword.clone()));
        let length = words::count(&Keyword::words(&selection).join(" "));
        let fits = selection.len() <= self.rules.layout.selection.len() && length <= MAX_SELECTED_WORDS;
        if fits { selection } else { self.draft.selection.clone() }
    }

    /// The keywords that no derived word may repeat.
    pub(super) fn shown_words(&self) -> Vec<String> {
        let keywords = self.transcript.row().iter().chain(&self.draft.selection).map(|keyword| &keyword.word);
        keywords.chain(&self.rules.own_keywords).filter(|word| *word != "?").cloned().collect()
    }

    fn toggle(&mut self, keyword: &Keyword, time_us: u64) {
        let selection = self.toggled(keyword);
        if selection == self.draft.selection {
            return;
        }
        self.step(if self.is_selected(keyword) { "deselect" } else { "select" }, &keyword.word, time_us);
        self.close_circle();
        let early = self.take_early_candidates(&selection);
        let new = || Candidates::new(selection.clone(), Vec::new(), &self.transcript, &mut self.asker, time_us);
        let candidates = (!selection.is_empty()).then(|| early.unwrap_or_else(new));
        if let Some(old) = std::mem::replace(&mut self.draft.candidates, candidates) {
            old.close(&mut self.asker);
        }
        (self.draft.selection, self.draft.selected_us) = (selection, time_us);
        self.serial += 1;
        self.forget_if_empty();
    }

    fn derive(&mut self, keyword: &Keyword, time_us: u64) {
        self.step("derive", &keyword.word, time_us);
        let (early, shown) = (self.take_early_derivation(keyword), self.shown_words());
        self.close_circle();
        let new = || Derivation::new(keyword.clone(), &shown, Priority::Urgent, &self.transcript, &mut self.asker);
        self.draft.circle.insert(early.unwrap_or_else(new)).wanted_us = time_us;
    }

    fn close_circle(&mut self) {
        self.draft.circle.take().into_iter().for_each(|circle| circle.close(&mut self.asker));
    }

    /// Counts a step towards a note. The first starts its clock.
    fn step(&mut self, what: &str, word: &str, time_us: u64) {
        self.draft.started_us.get_or_insert(time_us);
        self.draft.steps += 1;
        self.event("note_step", json!({ "step": what, "word": word, "time_s": time_us as f64 / 1e6 }));
        // On a phone, the list may have opened while the tap was on its way.
        if self.is_page() && self.takes_notes() {
            self.turn_screen(Screen::Composing, 0);
        }
    }

    /// Keeps a sentence as a note, or else the selected keywords.
    fn keep(&mut self, sentence: Option<Offer>, time_us: u64) {
        if self.draft.selection.is_empty() {
            return;
        }
        let mut note =
            Note::new(0, Kind::Sentence, sentence.clone().unwrap_or_else(|| Keyword::joined(&self.draft.selection)));
        note.keywords.clone_from(&self.draft.selection);
        note.candidates = self.draft.candidates.as_ref().and_then(Candidates::shown).unwrap_or_default().into();
        if sentence.is_none() {
            let is_quick = !note.has(Origin::Derived) && time_us < self.draft.selected_us + QUICK_US;
            note.kind = if is_quick { Kind::Quick } else { Kind::Keywords };
        }
        let sources = Keyword::sources(&note.keywords);
        self.add(note, sources, time_us);
    }

    pub(super) fn type_in(&mut self, text: String, time_us: u64) {
        if text != self.draft.typed {
            self.draft.started_us.get_or_insert(time_us);
            // Whoever clears the field may have changed their mind, and the next note must not replace this one.
            self.draft.editing.take_if(|_| text.is_empty());
            (self.draft.typed, self.draft.steps) = (text, self.draft.steps + 1);
            self.forget_if_empty();
        }
    }

    pub(super) fn enter(&mut self, text: String, time_us: u64) {
        let offer = Offer { text: text.trim().into(), author: Author::Participant };
        match self.draft.editing {
            _ if offer.text.is_empty() => {}
            _ if time_us > self.closed_us => return self.event("note_too_late", json!({ "text": offer.text })),
            Some(at) => self.refine(at, offer),
            None => {
                let kind = if words::is_sentence(&offer.text) { Kind::Sentence } else { Kind::Keywords };
                let started_us = self.draft.started_us.unwrap_or(time_us);
                let heard = self.heard_us.partition_point(|heard_us| *heard_us <= started_us);
                self.add(Note::new(0, kind, offer), (heard.saturating_sub(2)..heard).collect(), time_us);
            }
        }
        self.clear_draft();
    }

    fn add(&mut self, note: Note, sources: Vec<usize>, time_us: u64) {
        let note = Note {
            number: self.notes.len() + 1,
            started_s: self.draft.started_us.unwrap_or(time_us) as f64 / 1e6,
            taken_s: time_us as f64 / 1e6,
            steps: self.draft.steps + 1,
            transcript: sources.into_iter().map(|at| (at, self.transcript.sentences[at].clone())).collect(),
            ..note
        };
        note.store(&mut self.asker.signals);
        self.tally.deriving_s += seconds(self.draft.deriving_ticks).min(note.taken_s - note.started_s);
        self.notes.push(note);
        self.kept_us = Some(self.now_us());
        if !self.rules.layout.is_phone() {
            self.asker.signals.push(Signal::Play(Sound::Click, self.head.position));
        }
        self.transcript.follow();
        self.clear_draft();
    }

    fn refine(&mut self, at: usize, offer: Offer) {
        if self.notes[at].text != offer.text {
            self.notes[at].refine(offer);
            self.notes[at].store(&mut self.asker.signals);
        }
    }

    pub(super) fn pin(&mut self, at: usize, gaze: &Ray) {
        let distance_m = (self.rules.room.cast(gaze) - PIN_M[1]).clamp(2.0 * PIN_M[1], PIN_M[0]);
        self.notes[at].pin = Some(Pose::facing(gaze.at(distance_m), gaze.direction));
        self.notes[at].store(&mut self.asker.signals);
        self.turn_screen(Screen::Composing, self.now_us());
    }

    /// A note that was undone again leaves no time or steps to the next.
    fn forget_if_empty(&mut self) {
        let draft = &self.draft;
        if draft.selection.is_empty() && draft.circle.is_none() && draft.typed.is_empty() && draft.editing.is_none() {
            self.clear_draft();
        }
    }

    pub(super) fn clear_draft(&mut self) {
        self.close_circle();
        std::mem::take(&mut self.draft).candidates.into_iter().for_each(|it| it.close(&mut self.asker));
    }
}
