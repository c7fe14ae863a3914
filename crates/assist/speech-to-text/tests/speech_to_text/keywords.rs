//! Keywords with no model, and a model's refinement of them.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sightline_speech_to_text::{MAX_KEYWORDS, Refinement, keywords};
use sightline_tick::Sentence;

#[test]
fn keywords_are_the_weightiest_content_words_in_their_own_order_and_spelling() {
    for (language, sentence, expected) in [
        (
            "en",
            "Um, well, I think we should really ask Anna's team about the budget for Lisbon in 2031.",
            "Anna's budget Lisbon 2031",
        ),
        (
            "en",
            "It doesn’t fit: the \"lower-case\" letters—and each letter—cost $3.50!",
            "lower-case letters cost 3.50",
        ),
        ("en", "Oh, I'm so, that's it, isn't it?", ""),
        ("en", "I know.", "know"),
        ("de", "Wir haben gestern mit dem Zug die Alpen überquert.", "gestern Zug Alpen überquert"),
        ("fr", "Elle est à l'hôpital depuis aujourd'hui.", "hôpital"),
        ("ja", "明日は東京で会議があります。", "明日 東京 会議"),
    ] {
        assert_eq!(keywords(sentence, language).join(" "), expected, "{sentence}");
    }
}

#[test]
fn any_text_gives_at_most_four_different_words_that_are_in_it() {
    let pieces =
        ["the", "Oven", "oven", "İ", "ß", "'", "’s", "-", " ", " ", " ", ".", "7", "東", "は", "l'", "\n", "🙂", "wet"];
    let mut random = ChaCha8Rng::seed_from_u64(8);
    for language in ["en", "fr", "xx"].into_iter().cycle().take(1500) {
        let sentence = String::from_iter((0..30).map(|_| pieces[random.random_range(0..pieces.len())]));
        let found = keywords(&sentence, language);
        assert!(found.len() <= MAX_KEYWORDS);
        for (index, word) in found.iter().enumerate() {
            let is_word = word.contains(char::is_alphanumeric) && !word.contains(char::is_whitespace);
            assert!(is_word && sentence.contains(word) && !found[..index].contains(word), "{found:?} of {sentence:?}");
        }
    }
}

fn refinement() -> Refinement {
    let text = "Yesterday the committee finally postponed the tax on fuel and bread.".to_owned();
    let refinement = Refinement::new(&Sentence { keywords: keywords(&text, "en"), text, ..Sentence::default() }, "en");
    assert_eq!(refinement.shown(), ["Yesterday", "committee", "postponed", "bread"]);
    refinement
}

#[test]
fn a_refinement_waits_for_the_gaze_to_leave_and_moves_no_word_that_stays() {
    let mut refinement = refinement();
    refinement.answer(r#"{"keywords": ["bread", "TAX", "committee"]}"#);
    assert!(!refinement.advance(true));
    assert_eq!(refinement.shown(), ["Yesterday", "committee", "postponed", "bread"]);
    assert!(refinement.advance(false) && !refinement.advance(false));
    assert_eq!(refinement.shown(), ["tax", "committee", "postponed", "bread"]);
}

#[test]
fn a_model_cannot_add_a_word_that_was_not_said_nor_take_the_keywords_away() {
    for answer in [r#"{"keywords": ["economy", "the", "fue", "bread", "bread"]}"#, r#"{"keywords": []}"#, "[1]", "tax"]
    {
        let mut refinement = refinement();
        refinement.answer(answer);
        assert!(!refinement.advance(false), "{answer}");
    }
    let mut refinement = refinement();
    refinement.answer(&serde_json::json!({ "keywords": refinement.values().unwrap()["words"] }).to_string());
    refinement.advance(false);
    assert_eq!(refinement.shown(), ["Yesterday", "committee", "postponed", "finally"]);
}
