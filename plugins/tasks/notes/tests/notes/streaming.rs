//! Offers show as the model writes them, and a local server reads the talk ahead.

use super::*;

fn text_of(request: &Request) -> String {
    request.messages.iter().map(|message| &*message.text).collect()
}

#[test]
fn a_sentence_can_be_kept_while_the_next_is_written_and_its_page_is_counted() {
    let mut bench = Bench::new(json!({}));
    bench.click("city");
    bench.write("notes-sentences", "Here are some notes:\nThe port is shut.\n1. The city is");
    assert!(bench.labels().ends_with("|…|…|…"), "{}", bench.labels());
    bench.wait(1.0);
    bench.write("notes-sentences", " angry.\nThe city");
    assert!(bench.labels().ends_with("|The city is angry.|…|…"), "{}", bench.labels());
    bench.wait(1.0);
    bench.write("notes-sentences", " rallies.\n");
    assert!(bench.events("offered").is_empty());
    bench.click("The city is angry.");
    assert!(bench.noted() == ["sentence: The city is angry."] && bench.open.is_empty());
    let [page] = &bench.events("offered")[..] else { panic!("one page") };
    let between_s = page["last_wait_s"].as_f64().unwrap() - page["wait_s"].as_f64().unwrap();
    assert!(page["offers"].as_array().unwrap().len() == 2 && (between_s - 1.01).abs() < 0.01, "{page}");
    assert_eq!(["sentence_wait_s", "fallback_share"].map(|name| bench.measure(name)), [Some(1.62), Some(0.0)]);
}

#[test]
fn a_full_page_frees_a_server_with_one_place_and_lets_any_other_finish() {
    for (is_local, open) in [(true, 0), (false, 1)] {
        let mut bench = Bench::at(json!({}), is_local);
        bench.click("city");
        bench.write("notes-sentences", "The city rallies.\nThe city is angry.\nThe city lost its port.\nThe");
        assert_eq!((bench.open.len(), &bench.events("offered")[0]["obeyed"]), (open, &json!(true)));
    }
}

#[test]
fn words_keep_their_places_whichever_answer_comes_first() {
    let mut bench = Bench::at(json!({}), true);
    bench.double("city");
    let alone = bench.asked("notes-derive")[1].0;
    bench.replies.push(Reply::Text(alone, "tower\nsub".into()));
    bench.write("notes-derive", "- mayor, cities, stre");
    assert!(bench.labels().contains("|city|mayor|…|…|…|"), "{}", bench.labels());
    bench.write("notes-derive", "ets\n");
    assert!(bench.labels().contains("|mayor|streets|tower|…|") && bench.open.len() == 1, "{}", bench.labels());
    bench.write("notes-derive", "way\n");
    assert!(bench.labels().contains("|mayor|streets|tower|subway|") && bench.open.is_empty());
}

#[test]
fn a_local_server_has_read_all_but_the_last_line_of_each_request_and_no_other_is_asked_to() {
    let mut bench = Bench::at(json!({}), true);
    for number in 0..12 {
        bench.hear(&format!("Remark {number} is short."), "city ships");
        bench.wait(0.1);
    }
    let read = text_of(bench.read.last().unwrap());
    let talk = &read[..read.rfind("\n\n").unwrap()];
    assert!(talk.ends_with("Remark 11 is short."), "{talk}");
    bench.click("city");
    bench.double("ships");
    let begins_alike = Vec::from_iter(bench.open.values().map(|request| text_of(request).starts_with(talk)));
    assert_eq!(begins_alike, [true, true, false], "sentences, words in the context, and words alone");

    let mut bench = Bench::new(json!({}));
    bench.wait(0.1);
    bench.hear("One more.", "");
    bench.wait(0.1);
    assert_eq!(bench.read.len(), 1);
}

#[test]
fn the_probes_count_only_what_keeps_the_rules() {
    let probes = plan(&json!({}), "".as_ref()).unwrap().probes();
    let count = |word: &str, purpose: &str, reply: &str| {
        let asks =
            |it: &&Probe| it.request.purpose == purpose && it.request.messages.last().unwrap().text.contains(word);
        (probes.iter().find(asks).unwrap().count)(reply)
    };
    assert_eq!(
        count(
            "\"light\"",
            "notes-sentences",
            "Light is gathered.\nlight is gathered.\nA lens is heavy.\nLights flash."
        ),
        2
    );
    assert_eq!(count("\"beam\"", "notes-derive", "beams\nthe\nray\ntwo words"), 1);
}
