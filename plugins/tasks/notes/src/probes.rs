//! Requests like those of a talk, for trying a model beforehand.

use std::collections::BTreeSet;

use serde_json::json;
use sightline_tick::Probe;

use crate::{
    asking::{Given, Purpose, request},
    candidates::{PER_PAGE, question},
    task::Rules,
    words::{Brief, as_keyword, lemma},
};

const TALK: [&str; 6] = [
    "Most lighthouses now run without a keeper.",
    "A heavy lens gathers the light into a narrow beam.",
    "Each tower flashes in its own rhythm, so that sailors can tell them apart.",
    "Satellites have made many of the towers unnecessary.",
    "Yet fishermen still trust them in a storm.",
    "Some villages have turned theirs into museums.",
];
const SELECTIONS: [&str; 6] = ["light", "towers rhythm", "why keeper", "fishermen storm", "? satellites", "museums"];
const KEYWORDS: [&str; 3] = ["beam", "sailors", "storm"];
/// Of derived words, from one request.
const SHARE: usize = 2;

pub(crate) fn probes(rules: &Rules) -> Vec<Probe> {
    let words = KEYWORDS.into_iter().filter_map(|word| {
        let values = json!({ "word": word, "context": TALK, "avoid": [word], "count": SHARE + 2 });
        let count = move |text: &str| {
            let given = Given::items(text, true, "words");
            let lemmas = given.iter().filter_map(|it| as_keyword(it)).map(|it| lemma(&it));
            BTreeSet::from_iter(lemmas.filter(|it| *it != lemma(word))).len()
        };
        Some(Probe { request: request(rules, Purpose::Derivation, &values)?, wanted: SHARE, count: Box::new(count) })
    });
    let sentences = SELECTIONS.into_iter().filter_map(|selection| {
        let words = Vec::from_iter(selection.split(' ').map(String::from));
        let request = request(rules, Purpose::Sentences, &question(&words, &TALK, &[]))?;
        let count = move |text: &str| {
            let (brief, given) = (Brief::of(&words), Given::items(text, true, "sentences"));
            BTreeSet::from_iter(given.iter().filter_map(|it| brief.mend(it)).map(|it| it.to_lowercase())).len()
        };
        Some(Probe { request, wanted: PER_PAGE, count: Box::new(count) })
    });
    words.chain(sentences).collect()
}
