//! The real language model: `scripts/local-llm run cargo test --workspace --test conversation -- --ignored`.

use sightline_conversation::{MAX_WORDS, Memory, Origin, Party, Server};
use sightline_llm::Settings;

use crate::{adviser_with, query, source, turn, with};

#[test]
#[ignore = "needs scripts/local-llm"]
fn the_chat_model_learns_a_persona_and_suggests() {
    let mut adviser = adviser_with(Memory::transient().unwrap(), Server::new(&Settings::load().unwrap()));
    let learned = adviser.learn(&with("P1"), &[turn(Party::Partner, "Well, I work as a nurse. That is all.")]).unwrap();
    assert!(learned.iter().any(|fact| fact.text.contains("nurse")), "{learned:?}");
    let advice = adviser.advise(&with("P1"), &query("I had a long night."), &|| true).unwrap();
    let words = advice.basis.suggestion.text().split_whitespace().count();
    assert!(advice.source == Origin::Model && (3..=MAX_WORDS).contains(&words), "{advice:?}");
    assert_eq!(source(&mut adviser, &with("P1"), &query("I had a long night.")), Origin::Cache);
}
