//! What is on show at each moment, as cells on the layout's plane.

use bevy_ecs::prelude::*;
use bevy_math::{Rect, Vec2};
use sightline_language::{Blank, Language};
use sightline_tick::{Align, Tone, Widget, WidgetKind};
use sightline_trial::Clock;

use super::{
    Action, NoteDraft, Notepad, Phase, Screen,
    offers::{Circle, Drafted, Reviewed, Sentences, Summary},
    presses::Ids,
};
use crate::{
    asking::ModelStatus,
    candidates::{Candidates, PER_PAGE},
    note::{Author, Keyword, Note, Offer, Origin, RATINGS, in_order},
    phrases::MAX_SELECTED_WORDS,
    task::{Method, Rules},
    transcript::Transcript,
    words,
};

/// The rows of the list of notes.
const ROWS: usize = 5;
/// How long a note is said to have been kept.
const KEPT_US: u64 = 1_500_000;
/// A wide letter, in ems.
const LETTER: f32 = 0.6;
/// The most of a transcript or a note that a cell shows.
const MAX_CHARS: usize = 320;
/// The bottom of a page, as shares of its height.
const BAR: [f32; 2] = [0.88, 1.0];

#[derive(Component)]
pub(crate) struct Cells {
    /// This tick's, until they are laid out on panels.
    pub(super) widgets: Vec<Widget>,
    pub ids: Ids,
    em: f32,
    page: Rect,
    language: Language,
}

/// A message, the list, one note or its ratings, in place of all other cells.
pub(super) fn fill_page(
    (rules, phase, clock, model): (Res<Rules>, Res<Phase>, Res<Clock>, Res<ModelStatus>),
    (draft, summary, notes): (Single<&NoteDraft>, Single<&Summary>, Query<&Note>),
    candidates: Option<Sentences<Reviewed>>,
    notepad: Single<(&Notepad, &mut Cells)>,
) {
    let (notepad, mut cells) = notepad.into_inner();
    if !notepad.shows_page(*phase) {
        return;
    }
    let (cells, notes, countdown) = (&mut *cells, in_order(notes), countdown(&rules, *phase, &clock));
    match (*phase, notepad.screen) {
        (Phase::Ready, _) => cells.message("The talk begins when you tap Start.", Some(("Start", Action::Start))),
        (Phase::TimeUp, _) => cells.message("The time is up.", Some(("Go on", Action::EndReview))),
        (Phase::Writing | Phase::Over, _) => cells.message("One moment, please.", None),
        (Phase::Rating(at), _) => rating(cells, &notes, at),
        (_, Screen::List(page)) => list(cells, &notes, &summary.0, page, &rules, *phase, countdown),
        (_, Screen::Note(at)) => {
            // A half-typed note must not be written over.
            let (candidates, may_edit) = (candidates.as_deref().copied(), draft.typed.is_empty());
            note(cells, &notes, at, candidates, &model, countdown, [may_edit, rules.pins]);
        }
        _ => {}
    }
}

/// The Notes button, and the line that says what matters most.
pub(super) fn fill_notice(
    (rules, phase, clock, model): (Res<Rules>, Res<Phase>, Res<Clock>, Res<ModelStatus>),
    (draft, transcript, notes): (Single<&NoteDraft>, Single<&Transcript>, Query<&Note>),
    (circle, candidates): (Option<Circle>, Option<Sentences<Drafted>>),
    notepad: Single<(&Notepad, &mut Cells)>,
) {
    let ((notepad, mut cells), layout) = (notepad.into_inner(), &rules.layout);
    if notepad.shows_page(*phase) {
        return;
    }
    let (language, label) = (&rules.language, if notes.is_empty() { "Notes" } else { "Notes {count}" });
    let label = language.fill(label, &[("count", Blank::number(notes.count()))]);
    cells.button(layout.notes, &label, Tone::Alert, true, Some(Action::List(0)));

    let offers = candidates.iter().map(|it| it.pages.shown()).chain(circle.iter().map(|it| it.pages.shown()));
    let is_full = || {
        let selected = Keyword::words(&draft.selection);
        selected.len() == layout.selection.len() || words::count(&selected.join(" ")) == MAX_SELECTED_WORDS
    };
    let left =
        countdown(&rules, *phase, &clock).map(|left| language.fill("Review: {left}", &[("left", Blank::Text(&left))]));
    let (text, tone) = match notepad.screen {
        Screen::Pinning(_) => ("Look where the note should hang, and click.", Tone::Accent),
        _ if notepad.kept_us.is_some_and(|kept_us| clock.now_us() < kept_us + KEPT_US) => ("Noted.", Tone::Good),
        _ if draft.editing.is_some() => ("Return replaces the old note.", Tone::Accent),
        _ if let Some(left) = &left => (left.as_str(), Tone::Accent),
        _ if !notepad.is_showing(*phase) => return,
        _ if rules.method == Method::Typing => ("Return keeps the note.", Tone::Quiet),
        _ if is_full() => ("No more keywords fit into one note.", Tone::Quiet),
        _ if transcript.row().is_empty() => ("Listening…", Tone::Quiet),
        _ if let Some(source) = source_of(offers.flatten(), &model) => (source, Tone::Quiet),
        _ => return,
    };
    cells.text(layout.notice, language.words(text), tone, Align::Center, 0.85);
}

/// The keywords and sentences to choose from, or else the field to type in.
pub(super) fn fill_composer(
    (rules, phase): (Res<Rules>, Res<Phase>),
    (draft, transcript, notes): (Single<&NoteDraft>, Single<&Transcript>, Query<&Note>),
    (circle, candidates): (Option<Circle>, Option<Sentences<Drafted>>),
    notepad: Single<(&Notepad, &mut Cells)>,
) {
    let ((notepad, mut cells), layout) = (notepad.into_inner(), &rules.layout);
    if !phase.takes_notes() || notepad.screen != Screen::Composing || !notepad.is_showing(*phase) {
        return;
    }
    if rules.method == Method::Typing {
        return typing(&mut cells, &draft, &in_order(notes), notepad.serial);
    }
    for (keyword, place) in transcript.row().iter().zip(&layout.context) {
        cells.button(
            *place,
            &keyword.word,
            Tone::Normal,
            draft.is_selected(keyword),
            Some(Action::Word(keyword.clone())),
        );
        if transcript.is_newest(keyword) {
            cells.underline(
                *place,
                &keyword.word,
                if draft.is_selected(keyword) { Tone::Normal } else { Tone::Accent },
            );
        }
    }
    let [earlier, later] = transcript.beyond_row();
    let more = if later > 0 { format!("{later} ›") } else { "›".into() };
    cells.arrow(layout.context_arrows[0], "‹", (earlier > 0).then_some(Action::TurnRow(false)));
    cells.arrow(layout.context_arrows[1], &more, (later > 0).then_some(Action::TurnRow(true)));

    if let Some(circle) = circle {
        cells.button(layout.circle[0], &circle.from.word, Tone::Normal, false, Some(Action::Root(circle.from.clone())));
        for (at, place) in layout.circle[1..].iter().enumerate() {
            let offer = circle.pages.shown().get(at);
            let label = offer.map_or(if circle.pages.is_awaited() { "…" } else { "" }.into(), labelled);
            cells.button(*place, &label, Tone::Accent, false, offer.map(|offer| Action::Word(circle.keyword(offer))));
        }
        cells.arrow(layout.circle_controls[0], "‹", circle.pages.at.checked_sub(1).map(Action::TurnCircle));
        cells.arrow(layout.circle_controls[1], "×", Some(Action::CloseCircle));
        cells.arrow(layout.circle_controls[2], "›", circle.pages.next().map(Action::TurnCircle));
    }
    let Some(candidates) = candidates else { return };
    for (word, place) in rules.own_keywords.iter().zip(&layout.own) {
        let keyword = Keyword { word: word.clone(), origin: Origin::Own, sentence: None, quoted: false };
        cells.button(*place, word, Tone::Good, draft.is_selected(&keyword), Some(Action::Own(keyword)));
    }
    for (keyword, place) in draft.selection.iter().zip(&layout.selection) {
        cells.button(*place, &keyword.word, Tone::Accent, true, Some(Action::Selected(keyword.clone())));
    }
    for (at, place) in layout.sentences.iter().enumerate() {
        let label =
            candidates.pages.shown().get(at).map(labelled).or(candidates.pages.is_awaited().then(|| "…".into()));
        label
            .iter()
            .for_each(|it| cells.button(*place, it, Tone::Normal, false, Some(Action::Sentence(notepad.serial, at))));
    }
}

fn countdown(rules: &Rules, phase: Phase, clock: &Clock) -> Option<String> {
    let Phase::Review(until_us) = phase else { return None };
    let left_s = until_us.saturating_sub(clock.now_us()).div_ceil(1_000_000);
    (!rules.open_ended).then(|| rules.language.fill("{seconds} s left", &[("seconds", Blank::number(left_s))]))
}

/// What to say of offers that are not all a model's.
fn source_of<'a>(mut offers: impl Iterator<Item = &'a Offer>, model: &ModelStatus) -> Option<&'static str> {
    offers.any(|offer| offer.author == Author::Transcript).then_some(match model.is_down {
        true => "No language model: “quotes” are from the transcript.",
        false => "Offers in “quotes” are from the transcript.",
    })
}

fn typing(cells: &mut Cells, draft: &NoteDraft, notes: &[&Note], serial: u32) {
    let kind = WidgetKind::Field { id: serial, text: draft.typed.clone(), em: cells.em };
    cells.widgets.push(Widget { rect: cells.part([0.09, 0.3], 0, 1), tone: Tone::Normal, kind });
    for (note, row) in notes.iter().rev().zip(0..ROWS) {
        let top = 0.33 + 0.13 * row as f32;
        cells.text(cells.part([top, top + 0.12], 0, 1), &note.text, Tone::Normal, Align::Left, 1.0);
    }
}

fn list(
    cells: &mut Cells,
    notes: &[&Note],
    summary: &[Offer],
    page: usize,
    rules: &Rules,
    phase: Phase,
    countdown: Option<String>,
) {
    let heading = rules.language.words(if notes.is_empty() { "No notes yet" } else { "Your notes" });
    cells.text(cells.part([0.0, 0.09], 0, 2), heading, Tone::Normal, Align::Left, 1.2);
    cells.text(cells.part([0.0, 0.09], 1, 2), &countdown.unwrap_or_default(), Tone::Accent, Align::Right, 1.0);
    let count = notes.len() + summary.len();
    for (row, at) in (page * ROWS..count).take(ROWS).enumerate() {
        let place = cells.part([0.1 + 0.155 * row as f32, 0.245 + 0.155 * row as f32], 0, 1);
        match notes.len().checked_sub(at + 1) {
            Some(at) => cells.button(place, &notes[at].text, Tone::Normal, false, Some(Action::Open(at))),
            None => {
                let line = rules
                    .language
                    .fill("Not noted: {text}", &[("text", Blank::Text(&labelled(&summary[at - notes.len()])))]);
                cells.text(place, &line, Tone::Quiet, Align::Left, 0.9);
            }
        }
    }
    let end = if phase == Phase::Talk { ("End talk", Action::EndTalk) } else { ("Finish", Action::EndReview) };
    let arrows = [
        ("‹", page.checked_sub(1).map(Action::TurnList)),
        ("›", ((page + 1) * ROWS < count).then_some(Action::TurnList(page + 1))),
    ];
    let may_end = rules.open_ended || rules.may_end_talk && phase == Phase::Talk;
    let end = may_end.then_some((end.0, Some(end.1)));
    cells.bar(arrows.into_iter().chain(end).chain([("Close", Some(Action::Close))]).collect());
}

fn note(
    cells: &mut Cells,
    notes: &[&Note],
    at: usize,
    candidates: Option<&Candidates>,
    model: &ModelStatus,
    countdown: Option<String>,
    [may_edit, may_pin]: [bool; 2],
) {
    let Note { text, keywords, transcript, pin, .. } = notes[at];
    let (said, joined) = (Vec::from_iter(transcript.values().cloned()).join(" "), Keyword::joined(keywords));
    cells.text(cells.part([0.0, 0.13], 0, 1), text, Tone::Accent, Align::Left, 1.15);
    let said = cells.language.fill("Said: {text}", &[("text", Blank::Text(&said))]);
    cells.text(cells.part([0.13, 0.36], 0, 1), &said, Tone::Quiet, Align::Left, 0.9);
    let mut bar = Vec::new();
    if let Some(candidates) = candidates {
        let (offers, is_awaited) = (candidates.pages.shown(), candidates.pages.is_awaited());
        let row = |cells: &Cells, row: usize| cells.part([0.42 + 0.113 * row as f32, 0.525 + 0.113 * row as f32], 0, 1);
        let note = source_of(offers.iter(), model).map(|it| cells.language.words(it).into()).or(countdown);
        cells.text(cells.part([0.36, 0.415], 0, 1), &note.unwrap_or_default(), Tone::Quiet, Align::Center, 0.85);
        cells.button(
            row(cells, 0),
            &joined.text.clone(),
            Tone::Normal,
            joined.text == *text,
            Some(Action::Refine(at, joined)),
        );
        for place in 0..if is_awaited { PER_PAGE } else { offers.len() } {
            let offer = offers.get(place);
            let (label, is_chosen) = (offer.map_or("…".into(), labelled), offer.is_some_and(|it| it.text == *text));
            cells.button(
                row(cells, place + 1),
                &label,
                Tone::Normal,
                is_chosen,
                offer.map(|it| Action::Refine(at, it.clone())),
            );
        }
        bar.push(("‹", candidates.pages.at.checked_sub(1).map(Action::TurnCandidates)));
        bar.push(("›", candidates.pages.next().map(Action::TurnCandidates)));
    } else {
        bar.push(("Edit", may_edit.then_some(Action::Edit(at))));
    }
    let pin = if pin.is_some() { ("Unpin", Some(Action::Unpin(at))) } else { ("Pin", Some(Action::Pin(at))) };
    bar.extend(may_pin.then_some(pin));
    bar.push(("Back", Some(Action::List((notes.len() - 1 - at) / ROWS))));
    cells.bar(bar);
}

fn rating(cells: &mut Cells, notes: &[&Note], at: usize) {
    let note = notes[at];
    let (language, blanks) =
        (cells.language.clone(), [("note", Blank::number(at + 1)), ("notes", Blank::number(notes.len()))]);
    let heading = language.fill("Note {note} of {notes}  ·  from 1 (not at all) to 7 (fully)", &blanks);
    cells.text(cells.part([0.0, 0.06], 0, 1), &heading, Tone::Quiet, Align::Left, 0.85);
    cells.text(cells.part([0.06, 0.2], 0, 1), &note.text, Tone::Accent, Align::Left, 1.1);
    for (question, (name, statement)) in RATINGS.iter().enumerate() {
        let top = 0.2 + 0.167 * question as f32;
        cells.text(cells.part([top, top + 0.06], 0, 1), language.words(statement), Tone::Normal, Align::Left, 0.95);
        for answer in 1..=7 {
            let (place, is_given) = (
                cells.part([top + 0.06, top + 0.155], usize::from(answer - 1), 7),
                note.ratings.get(*name) == Some(&answer),
            );
            cells.button(place, &answer.to_string(), Tone::Normal, is_given, Some(Action::Rate(at, question, answer)));
        }
    }
    let next = (note.ratings.len() == RATINGS.len()).then_some(Action::TurnRating(at + 1));
    let last = if at + 1 == notes.len() { "Done" } else { "Next" };
    cells.bar(vec![("Back", at.checked_sub(1).map(Action::TurnRating)), (last, next)]);
}

impl Cells {
    pub(super) fn new(Rules { layout, language, .. }: &Rules) -> Self {
        let (em, page) = (layout.em, layout.page.inflate(-layout.em / 2.0));
        Self { widgets: Vec::new(), ids: Ids::default(), em, page, language: language.clone() }
    }

    /// With no action it is greyed out.
    fn button(&mut self, rect: Rect, label: &str, tone: Tone, selected: bool, action: Option<Action>) {
        let (id, tone) = action.map_or((u32::MAX >> 1, Tone::Quiet), |action| (self.ids.of(action), tone));
        let kind = WidgetKind::Button { id, label: cut(label), em: self.em_of(label, rect), selected, hovered: false };
        self.widgets.push(Widget { rect, tone, kind });
    }

    fn arrow(&mut self, rect: Rect, label: &str, action: Option<Action>) {
        self.button(rect, label, Tone::Normal, false, action);
    }

    fn text(&mut self, rect: Rect, text: &str, tone: Tone, align: Align, scale: f32) {
        let kind = WidgetKind::Text { text: cut(text), em: self.em * scale, align, bold: scale > 1.0 };
        self.widgets.push(Widget { rect, tone, kind });
    }

    fn underline(&mut self, button: Rect, label: &str, tone: Tone) {
        let em = self.em_of(label, button);
        let size = Vec2::new(label.chars().count() as f32 * LETTER * em * 0.9, self.em * 0.13);
        let rect = Rect::from_center_size(button.center() + Vec2::Y * self.em * 0.85, size);
        self.widgets.push(Widget { rect, tone, kind: WidgetKind::Bar { fraction: 1.0 } });
    }

    fn message(&mut self, text: &str, button: Option<(&str, Action)>) {
        self.text(self.part([0.2, 0.7], 0, 1), self.language.clone().words(text), Tone::Normal, Align::Center, 1.2);
        self.bar(Vec::from_iter(button.map(|(label, action)| (label, Some(action)))));
    }

    fn bar(&mut self, buttons: Vec<(&str, Option<Action>)>) {
        let (count, language) = (buttons.len(), self.language.clone());
        for (column, (label, action)) in buttons.into_iter().enumerate() {
            self.arrow(self.part(BAR, column, count), language.words(label), action);
        }
    }

    /// Of the page: between two shares of its height, one of so many equal columns.
    fn part(&self, [top, bottom]: [f32; 2], column: usize, columns: usize) -> Rect {
        let (gap, Rect { min, .. }, height) = (self.em * 0.3, self.page, self.page.height());
        let width = (self.page.width() + gap) / columns as f32;
        let left = min.x + width * column as f32;
        Rect::new(left, min.y + height * top, left + width - gap, min.y + height * bottom)
    }

    /// A word cannot be wrapped, so a long one is set smaller. A lone arrow is set larger.
    fn em_of(&self, label: &str, rect: Rect) -> f32 {
        let longest = label.split_whitespace().map(|word| word.chars().count()).max().unwrap_or(1);
        let wanted = if matches!(label, "‹" | "›" | "×") { self.em * 1.6 } else { self.em };
        wanted.min(rect.width() * 0.92 / (longest as f32 * LETTER))
    }
}

/// In quotation marks if it is the transcript's.
fn labelled(offer: &Offer) -> String {
    if offer.author == Author::Transcript { format!("“{}”", offer.text) } else { offer.text.clone() }
}

fn cut(text: &str) -> String {
    text.char_indices().nth(MAX_CHARS).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]))
}
