//! The columns of a trial. The paper's definitions are in `docs/reference/notes-studies.md`.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use serde_json::json;
use sightline_tick::Signal;

use crate::{
    note::{Author, Kind, Note, Offer, Origin, RATINGS},
    task::Method,
    words,
};

/// The name, the unit and the meaning of each.
pub(crate) const MEASURES: [(&str, &str, &str); 29] = [
    ("notes", "", "How many notes were taken, or made automatically."),
    ("note_time_s", "s", "Mean time from a note's first selection or letter to its confirmation."),
    (
        "note_steps",
        "",
        "Mean number of selections, double clicks and turns of derived words in a note; if typed, of edits and Return.",
    ),
    ("keywords_per_note", "", "Mean number of keywords in the notes that are not sentences; if typed, of words."),
    ("keywords_selected", "", "Mean number of keywords selected for a note of any kind."),
    ("sentence_share", "", "Share of the notes that were taken as sentences."),
    ("quick_share", "", "Share of the notes that are keywords, none derived, kept within 2 s of the last selection."),
    ("quick_time_s", "s", "Mean time of the quick notes."),
    ("own_keyword_share", "", "Share of the notes with one of the participant's own keywords."),
    ("beyond_context_share", "", "Share of the notes with a keyword that the model derived."),
    ("display_s", "s", "How long the layout or the list of notes was on show during the talk."),
    ("display_share", "", "That, as a share of the talk."),
    ("derivation_share", "", "Share of the notes' time in which derived words were on show or awaited."),
    ("refined_notes", "", "How many notes were changed in review."),
    ("derivation_wait_s", "s", "Mean time from a double click or a turn of the page to its first derived word."),
    ("sentence_wait_s", "s", "Mean time from a selection or a turn of the page to its first sentence."),
    ("fallback_share", "", "Share of the offered words, sentences or automatic notes that no model made."),
    ("note_intention", "", "Mean rating of the single notes, 1 to 7: it says what I wanted to note."),
    ("note_reminding", "", "Likewise: it brings back what I was thinking."),
    ("note_quality", "", "Likewise: it is well written."),
    ("note_inspiration", "", "Likewise: it gives me new ideas."),
    ("within_intention", "", "Mean rating of intention, over the notes within the context."),
    ("within_reminding", "", "Mean rating of reminding, over the notes within the context."),
    ("within_quality", "", "Mean rating of quality, over the notes within the context."),
    ("within_inspiration", "", "Mean rating of inspiration, over the notes within the context."),
    ("beyond_intention", "", "Mean rating of intention, over the notes beyond the context."),
    ("beyond_reminding", "", "Mean rating of reminding, over the notes beyond the context."),
    ("beyond_quality", "", "Mean rating of quality, over the notes beyond the context."),
    ("beyond_inspiration", "", "Mean rating of inspiration, over the notes beyond the context."),
];

/// What is counted as a trial goes, beside its notes.
#[derive(Resource, Debug, Default)]
pub(crate) struct Tally {
    pub talk_ticks: u64,
    pub display_ticks: u64,
    /// Of the notes that were taken.
    pub deriving_s: f64,
    pub derivation_waits_us: Vec<u64>,
    pub sentence_waits_us: Vec<u64>,
    /// How many words and sentences were offered, and how many of them no model made.
    offered: usize,
    fallbacks: usize,
}

impl Tally {
    /// Counts what was on offer, and gives its event. `obeyed` says whether the model's own reply met the rules, if it
    /// gave one. The waits are for the first offer and for the last.
    pub fn account(&mut self, what: &str, offers: &[Offer], obeyed: Option<bool>, waits_us: [u64; 2]) -> Signal {
        self.offered += offers.len();
        self.fallbacks += offers.iter().filter(|offer| offer.author != Author::Model).count();
        let [first, last] = waits_us.map(|wait_us| wait_us as f64 / 1e6);
        let data = json!({ "what": what, "offers": offers, "obeyed": obeyed, "wait_s": first, "last_wait_s": last });
        Signal::Event { kind: "offered", data }
    }
}

/// A mean of nothing is left out.
pub(crate) fn measure(method: Method, notes: &[&Note], tally: &Tally) -> BTreeMap<String, f64> {
    let each = |value: &dyn Fn(&Note) -> Option<f64>| mean(notes.iter().copied().filter_map(value));
    let share = |is: &dyn Fn(&Note) -> bool| each(&|note| Some(u8::from(is(note)).into()));
    let time_s = |note: &Note| note.taken_s - note.started_s;
    let wait_s = |waits_us: &[u64]| mean(waits_us.iter().map(|wait_us| *wait_us as f64 / 1e6));
    let keywords = |note: &Note| match method {
        Method::Typing => words::count(note.first_text.as_ref().unwrap_or(&note.text)),
        _ => note.keywords.len(),
    };
    let fallback_share = tally.fallbacks as f64 / tally.offered as f64;
    let mut found = vec![("notes", notes.len() as f64), ("fallback_share", fallback_share)];
    if method != Method::Automatic {
        found.extend([
            ("note_time_s", each(&|note| Some(time_s(note)))),
            ("note_steps", each(&|note| Some(note.steps.into()))),
            ("keywords_per_note", each(&|note| (note.kind != Kind::Sentence).then(|| keywords(note) as f64))),
            ("sentence_share", share(&|note| note.kind == Kind::Sentence)),
            ("refined_notes", notes.iter().filter(|note| note.first_text.is_some()).count() as f64),
        ]);
    }
    let selects = matches!(method, Method::Gaze | Method::Phone);
    if selects {
        found.extend([
            ("quick_share", share(&|note| note.kind == Kind::Quick)),
            ("quick_time_s", each(&|note| (note.kind == Kind::Quick).then(|| time_s(note)))),
            ("keywords_selected", each(&|note| Some(note.keywords.len() as f64))),
            ("own_keyword_share", share(&|note| note.has(Origin::Own))),
            ("beyond_context_share", share(&Note::is_beyond_context)),
            ("derivation_share", tally.deriving_s / notes.iter().copied().map(time_s).sum::<f64>()),
            ("derivation_wait_s", wait_s(&tally.derivation_waits_us)),
            ("sentence_wait_s", wait_s(&tally.sentence_waits_us)),
        ]);
    }
    if method == Method::Gaze {
        let display_share = tally.display_ticks as f64 / tally.talk_ticks as f64;
        found.extend([("display_s", sightline_tick::seconds(tally.display_ticks)), ("display_share", display_share)]);
    }
    let groups: [(&str, &dyn Fn(&Note) -> bool); 3] = [
        ("note", &|_| true),
        ("within", &|note| selects && !note.is_beyond_context()),
        ("beyond", &Note::is_beyond_context),
    ];
    let rated = groups.into_iter().flat_map(|(group, has)| {
        RATINGS.map(|(name, _)| {
            (format!("{group}_{name}"), each(&|note| Some((*note.ratings.get(name).filter(|_| has(note))?).into())))
        })
    });
    let all = found.into_iter().map(|(name, value)| (name.into(), value)).chain(rated);
    all.filter(|(_, value)| value.is_finite()).collect()
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}
