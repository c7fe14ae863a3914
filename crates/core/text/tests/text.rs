//! Sentences and stop words.

use sightline_text::{Commonness, Splitter, commonness, is_stop};

fn split(splitter: Splitter, text: &str) -> Vec<&str> {
    splitter.sentences(text, |_, _| true).into_iter().map(|bytes| &text[bytes]).collect()
}

#[test]
fn a_sentence_ends_at_a_stop_that_is_no_abbreviations() {
    let all =
        ["Ask Dr. J. Roux (e.g. Monday).", "3 is 1.5 * 2!", "\"Why?\" he asked.", "یہ ہے۔", "So do I.", "No stop"];
    assert_eq!(split(Splitter::PLAIN, &format!(" {}\n", all.join(" \n"))), all);
    assert!(split(Splitter::PLAIN, " ").is_empty());
    assert!(".?!。？！؟।".chars().all(is_stop) && !",;:-)\n a".contains(is_stop));
}

#[test]
fn a_kind_of_text_has_its_own_abbreviations() {
    let text = "See Eq. 2 at 5 ms. Then stop.";
    assert_eq!(split(Splitter::PLAIN, text), ["See Eq.", "2 at 5 ms. Then stop."]);
    assert_eq!(split(Splitter { abbreviations: "eq", exceptions: "ms" }, text), ["See Eq. 2 at 5 ms.", "Then stop."]);
}

#[test]
fn a_word_is_common_in_its_own_language() {
    use Commonness::*;
    let found = ["the", "not", "um", "thing", "die"].map(|word| commonness(word, "en"));
    assert_eq!(found, [Some(Basic), Some(Function), Some(Spoken), Some(Weak), None]);
    assert_eq!(commonness("die", "de"), Some(Function));
}
