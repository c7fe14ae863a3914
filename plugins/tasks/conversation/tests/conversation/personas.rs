//! Learning, editing and erasing, and the file itself.

use std::fs;

use serde_json::json;
use sightline_conversation::{
    Change, Erased, Meeting, Memory, Origin,
    Party::{Partner, Wearer},
};

use crate::{adviser, echo, query, source, turn, with};

fn facts(memory: &Memory, name: &str) -> Vec<String> {
    memory.personas(Some(name)).unwrap().remove(0).facts.into_iter().map(|fact| fact.text).collect()
}

#[test]
fn similar_facts_merge_contradictions_replace_and_inventions_are_dropped() {
    let (mut adviser, asked) = adviser(Memory::transient().unwrap(), |purpose, text| match purpose {
        "social-reconcile" if text.contains("Oslo") => Ok(json!({ "relation": "contradiction", "text": "" })),
        "social-reconcile" => Ok(json!({ "relation": "similar", "text": "I own a famous zoo." })),
        "social-extract" => echo(purpose, &format!("{text} I repair clocks.")),
        _ => echo(purpose, text),
    });
    let first = [turn(Partner, "I live in Oslo. I have a dog. Do you ski?"), turn(Wearer, "I teach maths.")];
    adviser.learn(&with("P1"), &first).unwrap();
    assert_eq!(facts(adviser.memory(), "P1"), ["I live in Oslo.", "I have a dog."]);
    assert_eq!(facts(adviser.memory(), "me"), ["I teach maths."]);
    source(&mut adviser, &with("P1"), &query("Guess what."));

    let second = [turn(Partner, "I have a brown dog. I no longer live in Oslo."), turn(Wearer, "I teach maths.")];
    let changes = Vec::from_iter(adviser.learn(&with("p1"), &second).unwrap().into_iter().map(|it| it.change));
    let merged = |old: &str| Change::Merged(old.into());
    assert_eq!(
        changes,
        [merged("I teach maths."), merged("I have a dog."), Change::Replaced("I live in Oslo.".into())]
    );
    assert_eq!(facts(adviser.memory(), "P1"), ["I have a brown dog.", "I no longer live in Oslo."]);
    assert_eq!(asked.all("social-reconcile").len(), 2);
    // What was cached came from a fact that no longer holds.
    assert_eq!(source(&mut adviser, &with("P1"), &query("Guess what.")), Origin::Model);
}

#[test]
fn a_merge_keeps_the_negation_of_the_newer_fact() {
    let (mut adviser, _) = adviser(Memory::transient().unwrap(), |purpose, text| match purpose {
        "social-reconcile" => Ok(json!({ "relation": "similar", "text": "I can swim." })),
        _ => echo(purpose, text),
    });
    for said in ["I can swim.", "I can't swim.", "I can swim."] {
        adviser.learn(&with("P1"), &[turn(Partner, said)]).unwrap();
        assert_eq!(facts(adviser.memory(), "P1"), [said]);
    }
}

#[test]
fn erasing_the_cache_takes_the_partners_words_and_leaves_personas_and_warmed_entries() {
    let (mut adviser, _) = adviser(Memory::transient().unwrap(), echo);
    adviser.memory().add_fact("me", "I row.").unwrap();
    let suggestion = sightline_conversation::Suggestion::new(&["Agree"], "Yes.");
    adviser.preset(Default::default(), &Default::default(), "Nice day.", &suggestion).unwrap();
    source(&mut adviser, &with("P2"), &query("I breed axolotls."));
    assert_eq!(adviser.memory().erase_cache().unwrap(), Erased { facts: 0, cache_entries: 1 });
    let found = ["Nice day.", "I breed axolotls."].map(|it| source(&mut adviser, &with("P2"), &query(it)));
    assert_eq!(found, [Origin::Cache, Origin::Model]);
}

#[test]
fn neither_an_unnamed_partners_words_nor_the_telling_of_an_erased_fact_stay_in_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let (mut adviser, _) = adviser(Memory::open(folder.path()).unwrap(), echo);
    source(&mut adviser, &Meeting::default(), &query("I collect theremins."));
    for utterance in ["Well, I breed axolotls at home.", "The train was late."] {
        source(&mut adviser, &with("P2"), &query(utterance));
    }
    let fact = adviser.memory().add_fact("P2", "I breed axolotls.").unwrap();
    assert_eq!(adviser.memory().erase_fact(fact).unwrap(), Erased { facts: 1, cache_entries: 1 });
    let bytes = String::from_utf8_lossy(&fs::read(folder.path().join("social.sqlite")).unwrap()).to_lowercase();
    assert!(bytes.contains("the train") && !bytes.contains("theremin") && !bytes.contains("axolotl"));
}

#[test]
fn editing_and_erasing_take_the_cached_suggestions_along_and_leave_no_trace() {
    let folder = tempfile::tempdir().unwrap();
    let (memory, name) = (Memory::open(folder.path()).unwrap(), "O'Neill\"; --");
    let [fact, other] =
        [(name, "I breed axolotls."), ("P2", "I sail.")].map(|(name, text)| memory.add_fact(name, text).unwrap());
    let (mut adviser, asked) = adviser(Memory::open(folder.path()).unwrap(), echo);
    let mut ask = |name| source(&mut adviser, &with(name), &query("Tell me more."));
    assert_eq!([ask(name), ask("P2"), ask(name)], [Origin::Model, Origin::Model, Origin::Cache]);

    assert_eq!(memory.edit_fact(fact, "I breed newts.").unwrap(), Erased { facts: 0, cache_entries: 1 });
    assert!(ask(name) == Origin::Model && asked.last().contains("newts"));
    assert_eq!(memory.erase_person(&name.to_uppercase()).unwrap(), Erased { facts: 1, cache_entries: 1 });
    let bytes = String::from_utf8_lossy(&fs::read(folder.path().join("social.sqlite")).unwrap()).to_lowercase();
    assert!(bytes.contains("i sail") && !["axolotl", "newts", "neill"].iter().any(|word| bytes.contains(word)));

    assert_eq!(ask("P2"), Origin::Cache);
    assert_eq!(memory.erase_fact(other).unwrap(), Erased { facts: 1, cache_entries: 1 });
    assert!(memory.erase_fact(other).is_err() && memory.add_fact("P2", " ").is_err());
    assert!(memory.erase_person("P22").unwrap_err().to_string().contains("Did you mean `P2`?"));
}

#[test]
fn a_file_of_version_1_is_read_and_others_are_refused_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut bytes) = (folder.path().join("social.sqlite"), include_bytes!("fixtures/social-1.sqlite").to_vec());
    fs::write(&path, &bytes).unwrap();
    let (mut adviser, _) = adviser(Memory::open(folder.path()).unwrap(), echo);
    assert_eq!(facts(adviser.memory(), "P1"), ["I keep bees."]);
    assert_eq!(source(&mut adviser, &with("P1"), &query("How was your weekend?")), Origin::Cache);
    drop(adviser);

    // The last byte of SQLite's `user_version`.
    bytes[63] = 2;
    for (bytes, cause) in [(bytes, "version 2"), (b"My notes, which are no database".to_vec(), "not a database")] {
        fs::write(&path, &bytes).unwrap();
        assert!(Memory::open(folder.path()).is_err_and(|error| error.to_string().contains(cause)));
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }
}
