//! The parts of a sentence that can stand alone. The rules know English only; elsewhere they find whole sentences.
//!
//! A clause is only ever shortened at its end, so that it keeps its subject.

use std::cmp::Reverse;

use crate::words::{AUXILIARIES, bare};

const SUBJECTS: &str = "i you he she it we they there nobody everyone everybody someone";
const DETERMINERS: &str =
    "the a an this these those each every no some many most few less more all one its their our his her";
/// A clause follows these.
const CONJUNCTIONS: &str = "because although though whereas while when whenever";
/// A clause may follow these, but so may a noun or a verb by itself.
const JOINERS: &str = "and but so yet or then that before after since until as once";
/// What follows these cannot be left out without making the rest untrue, and is not itself asserted.
const CONDITIONS: &str = "if unless except only whether";
/// These open a sentence and add nothing to it.
const OPENERS: &str = "and but so yet also instead however therefore then now well finally";
/// These begin a phrase that a clause can do without. "Of", "to", "on" and the like are too often needed.
const PREPOSITIONS: &str = "in at for with by from during without within across through beneath under between among \
    against near towards around throughout which who where";

/// A shorter sentence is whole, but a shorter part of one is seldom more than its subject.
const LEAST_WORDS: usize = 4;

fn is(word: &str, list: &str) -> bool {
    let word = bare(word);
    list.split_whitespace().any(|known| known == word || word.split_once('\'').is_some_and(|(stem, _)| stem == known))
}

/// Every clause and run of clauses in `sentence`: first the whole ones and then the shortened, each the longest first.
pub(crate) fn clauses(sentence: &str) -> Vec<String> {
    let words = Vec::from_iter(sentence.split_whitespace());
    let has_condition = words.iter().any(|word| is(word, CONDITIONS));
    let mut found = Vec::new();
    let has_opener = words.len() > 1 && is(words[0], OPENERS) && begins_clause(&words, 1);
    let first = usize::from(has_opener);
    for start in (first..words.len()).filter(|at| *at == first || !has_condition && begins_clause(&words, *at)) {
        let is_phrase = |word| [PREPOSITIONS, CONJUNCTIONS, "on to after before"].iter().any(|list| is(word, list));
        // What only leads up to a clause does not end one.
        let comma = words[start..].iter().position(|word| word.ends_with(','));
        let main = comma.filter(|_| is_phrase(words[start])).map_or(start, |comma| start + comma + 1);
        for end in start + 1..=words.len() {
            let is_whole = match words.get(end) {
                None => true,
                Some(_) if has_condition || end < main + LEAST_WORDS => continue,
                Some(_) if ends_clause(&words, end) => true,
                Some(next) if is(next, PREPOSITIONS) && ends_in_object(&words[main..end]) => false,
                Some(_) => continue,
            };
            let text = words[start..end].join(" ");
            let text = text.trim_end_matches([',', ';', ':', '.', '—', '–', ' ']);
            found.push((!is_whole, Reverse(end - start), sightline_files::capitalised(text)));
        }
    }
    found.sort_by_key(|(is_shortened, length, _)| (*is_shortened, *length));
    found.into_iter().map(|(.., text)| text).collect()
}

fn begins_clause(words: &[&str], at: usize) -> bool {
    let (before, word) = (words[at - 1], words[at]);
    let has_comma = |at: usize| words[at].ends_with(',');
    let is_subject = is(word, SUBJECTS) || is(word, DETERMINERS);
    let rest = words[at..].split_inclusive(|word| word.ends_with(',')).next().unwrap_or_default();
    let leads_up = [PREPOSITIONS, CONJUNCTIONS, OPENERS, "on after before"].iter().any(|list| is(words[0], list));
    match () {
        () if rest.len() < LEAST_WORDS - 1 || is(word, OPENERS) => false,
        () if before.ends_with(';') || at == 1 && is(before, OPENERS) && (is_subject || has_comma(0)) => true,
        () if has_comma(at - 1) => leads_up && is_subject && !(0..at - 1).any(has_comma),
        () if is(before, CONJUNCTIONS) => is_subject && at > 1 && !is(before, "when whenever"),
        () if is(words[0], PREPOSITIONS) && is(word, "i he she we they") => !(0..at).any(has_comma) && may_end(before),
        () if is(before, "and but so yet") && at > 1 && has_comma(at - 2) => {
            // After an earlier comma, it may be the last of a list.
            is(word, SUBJECTS) || is_subject && (!is(before, "and") || !(0..at - 2).any(has_comma))
        }
        // "Before it rains" does not say that it does.
        () => is(before, "and but so since") && is(word, SUBJECTS) && !is(word, "it you there"),
    }
}

/// Whether one ends before the word at `at`.
fn ends_clause(words: &[&str], at: usize) -> bool {
    let (last, next) = (words[at - 1], words[at]);
    let goes_on = [JOINERS, CONJUNCTIONS, PREPOSITIONS].iter().any(|list| is(next, list));
    let is_list = words[..at - 1].iter().rev().take(3).any(|word| word.ends_with(','));
    last.ends_with(';')
        || last.ends_with(',') && goes_on && !is_list
        || may_end(last) && is(next, CONJUNCTIONS) && !is(next, "when whenever")
        || is(next, "and but so") && at + 1 < words.len() && begins_clause(words, at + 1)
}

/// "The boats leave the harbour" can do without what follows, but "A good plan starts" cannot.
fn ends_in_object(clause: &[&str]) -> bool {
    let mut before_last = clause[2..clause.len() - 1].iter().rev().take(2);
    may_end(clause[clause.len() - 1]) && before_last.any(|word| is(word, DETERMINERS) || is(word, "of"))
}

fn may_end(word: &str) -> bool {
    let is_content = !sightline_speech_to_text::content_words(word, "en").is_empty();
    is_content && !is(word, AUXILIARIES) && !word.ends_with(',')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clause_keeps_its_subject_and_its_condition() {
        for (sentence, expected) in [
            (
                "A better site earns a longer performance, and so recruits more visitors.",
                "A better site earns a longer performance, and so recruits more visitors|\
                 A better site earns a longer performance",
            ),
            (
                "Its canopy shades the pavement, so less energy is stored.",
                "Its canopy shades the pavement, so less energy is stored|Its canopy shades the pavement|\
                 Less energy is stored",
            ),
            (
                "When the tide turns, the boats leave the harbour in a line.",
                "When the tide turns, the boats leave the harbour in a line|The boats leave the harbour in a line|\
                 When the tide turns, the boats leave the harbour|The boats leave the harbour",
            ),
            ("The pump stops at night, unless the tank is low.", "The pump stops at night, unless the tank is low"),
            (
                "We sell bread, warm milk, and the best cheese here.",
                "We sell bread, warm milk, and the best cheese here",
            ),
            ("Asphalt and concrete soak up sunshine.", "Asphalt and concrete soak up sunshine"),
            ("So a good planting campaign starts with a map.", "A good planting campaign starts with a map"),
            ("Within a week they must find a home.", "Within a week they must find a home|They must find a home"),
            ("Is it safe?", "Is it safe?"),
        ] {
            assert_eq!(clauses(sentence).join("|"), expected);
        }
        assert_eq!(clauses(" "), [""; 0]);
    }
}
