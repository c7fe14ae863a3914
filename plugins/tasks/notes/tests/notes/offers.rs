//! Derived words and candidate sentences, whatever the model says.

use super::*;

#[test]
fn two_words_come_from_the_talk_and_two_from_the_word_alone_and_none_repeats() {
    let mut bench = Bench::new(json!({}));
    (0..24).for_each(|number| bench.hear(&format!("Remark {number}."), "rallies"));
    bench.hear("Cities protest.", "ships Cities rallies");
    bench.double(">rallies");
    let asked = bench.asked("notes-derive");
    assert!(asked[0].1.contains("Remark 6.") && !asked[0].1.contains("Remark 5.") && !asked[1].1.contains("Remark"));
    bench.answer("notes-derive", json!({ "words": ["rally", "city", "signs", "police"] }));
    bench.answer("notes-derive", json!({ "words": ["Sign", "two words", "race", "cars"] }));
    assert!(bench.labels().ends_with("|rallies|signs|police|race|cars|‹|×|›"), "{}", bench.labels());

    bench.click(">›");
    bench.answer("notes-derive", json!({ "words": ["signs", "banner", "crowd"] }));
    bench.answer("notes-derive", json!({ "words": ["tennis", "the"] }));
    assert!(
        bench.labels().contains("|banner|crowd|tennis|“protest”|") && bench.says("from the transcript"),
        "{}",
        bench.labels()
    );
    bench.click(">‹");
    bench.double("cars");
    let [(_, alone)] = &bench.asked("notes-derive")[..] else { panic!("one request") };
    assert!(alone.contains("\"cars\"") && !alone.contains("Remark"));
    bench.answer("notes-derive", json!({ "words": ["engine", "wheel", "road", "fuel"] }));
    assert!(bench.labels().ends_with("|cars|engine|wheel|road|fuel|‹|×|›"));
    assert_eq!(
        Value::from_iter(bench.events("offered").iter().map(|it| it["obeyed"].clone())),
        json!([false, false, true])
    );
}

#[test]
fn a_resting_gaze_has_the_words_ready_at_the_click() {
    let mut bench = Bench::new(json!({ "head_start": true }));
    bench.look_at(bench.button("ships").1);
    bench.look_at(bench.button("city").1);
    assert!(bench.open.len() == 2 && bench.asked("notes-derive").iter().all(|(_, text)| text.contains("\"city\"")));
    bench.answer("notes-derive", json!({ "words": ["mayor", "streets"] }));
    bench.answer("notes-derive", json!({ "words": ["tower", "subway"] }));
    bench.double("city");
    assert!(bench.labels().contains("|mayor|streets|tower|subway|") && bench.open.is_empty());
    assert_eq!(bench.measure("derivation_wait_s"), Some(0.0));

    let mut bench = Bench::new(json!({}));
    bench.look_at(bench.button("city").1);
    assert!(bench.open.is_empty(), "by default, gaze has no advantage that the other methods lack");
}

#[test]
fn no_guess_can_stand_in_the_way_of_a_click() {
    let mut bench = Bench::at(json!({ "head_start": true }), true);
    bench.look_at(bench.button("ships").1);
    bench.press();
    bench.wait(0.2);
    assert!(bench.open.is_empty(), "this server has one place, and the click may yet be a double one");

    let mut bench = Bench::new(json!({ "head_start": true }));
    bench.click("city");
    bench.look_at(bench.button("ships").1);
    assert!(bench.asked("notes-derive").is_empty(), "sentences are awaited");
    bench.answer("notes-sentences", json!({ "sentences": ["The city is angry."] }));
    bench.wait(0.3);
    assert_eq!(bench.asked("notes-derive").len(), 2);
}

#[test]
fn without_a_model_the_offers_are_clauses_as_they_were_said() {
    let mut bench = Bench::with(no_model(), Value::Null);
    bench.hear("No guest simply trusts the menu.", "menu");
    bench.hear("A busier kitchen earns a larger budget, and so attracts more cooks.", "budget cooks");
    bench.touch(true);
    let mut offers = |word: &str| {
        bench.click(word);
        let page = bench.events("offered").pop().unwrap();
        Vec::from_iter(page["offers"].as_array().unwrap().iter().map(|it| it["text"].as_str().unwrap().to_owned()))
    };
    assert_eq!(offers("budget"), ["A busier kitchen earns a larger budget", "budget"]);
    let both =
        ["No guest simply trusts the menu (budget)", "A busier kitchen earns a larger budget (menu)", "budget, menu"];
    assert_eq!(offers("menu"), both);
    bench.wait(3.0);
    bench.click("“budget, menu”");
    assert_eq!(bench.noted(), ["keywords: budget, menu"]);
}

#[test]
fn sentences_that_break_a_rule_never_show_and_late_ones_are_dropped() {
    let mut bench = Bench::new(json!({}));
    bench.click("city");
    bench.click("why");
    assert_eq!(bench.asked("notes-sentences").len(), 1, "the request for the first selection is given up");
    let long = "Why did the people in the city hold so many rallies?";
    bench.answer("notes-sentences", json!({ "sentences": [long, "why do cities protest", "The city knows why."] }));
    let labels = bench.labels();
    let offers = Vec::from_iter(labels.rsplit('|').take(3));
    assert_eq!(offers[2], "why do cities protest?");
    for phrase in &offers[..2] {
        assert!(phrase.starts_with("“Why: ") && phrase.ends_with("?”") && phrase.contains("city"), "{phrase}");
        assert!(phrase.split(' ').count() <= 10 && bench.says("“quotes” are from the transcript"));
    }
    assert_eq!(bench.measure("fallback_share"), Some(0.67));
}

#[test]
fn a_click_on_a_sentence_that_has_only_just_appeared_keeps_nothing() {
    let mut bench = Bench::new(json!({}));
    bench.click("city");
    bench.look_at(bench.button("…").1);
    bench.answer("notes-sentences", json!({ "sentences": ["The city is angry."] }));
    bench.press();
    bench.wait(1.0);
    assert!(bench.noted().is_empty());
    bench.click("The city is angry.");
    assert_eq!(bench.noted(), ["sentence: The city is angry."]);
}

#[test]
fn without_a_model_every_selection_gets_phrases_that_meet_the_rules_and_it_is_said() {
    let words = ["city", "?", "ships", "how", "winter", "why"];
    for first in [0, 2, 4] {
        let (mut bench, mut selected) = (Bench::new(no_model()), Vec::new());
        for word in words.iter().cycle().skip(first).take(words.len()) {
            bench.click(word);
            selected.push(*word);
            let offered = bench.events("offered").pop().unwrap();
            assert!(offered["offers"][0].is_object() && bench.open.is_empty());
            for phrase in
                offered["offers"].as_array().unwrap().iter().map(|it| it["text"].as_str().unwrap().to_lowercase())
            {
                assert!(
                    phrase.split(' ').count() <= 10 && selected.iter().all(|word| phrase.contains(word)),
                    "{phrase}"
                );
            }
            assert!(bench.says("No language model") || selected.len() == words.len());
        }
    }
    let mut bench = Bench::new(json!({}));
    bench.click("winter");
    bench.answer("notes-sentences", Value::Null);
    assert!(bench.says("No language model") && bench.labels().contains("large ships last winter”"));
}

#[test]
fn the_model_may_choose_the_keywords_but_not_under_the_gaze() {
    let mut bench = Bench::new(json!({ "model_keywords": true }));
    bench.answer("keywords", Value::Null);
    bench.look_at(bench.button("city").1);
    bench.answer("keywords", json!({ "keywords": ["closure", "rallies"] }));
    assert!(bench.labels().contains("|city|rallies|"));
    bench.look_away();
    bench.wait(0.3);
    assert!(bench.labels().contains("|closure|rallies|"), "{}", bench.labels());
}

#[test]
fn a_word_that_the_transcript_lent_the_circle_is_not_beyond_the_context() {
    let mut bench = Bench::with(no_model(), Value::Null);
    bench.hear("Ferries carry timber and salt to the islands.", "ferries timber salt islands");
    bench.hear("People in the city held rallies against the harbour fees.", "city rallies harbour fees");
    bench.touch(true);
    bench.double("rallies");
    bench.click("“timber”");
    bench.double(">timber");
    assert_eq!(bench.noted(), ["keywords: timber"]);
    assert_eq!(bench.measure("beyond_context_share"), Some(0.0));
}
