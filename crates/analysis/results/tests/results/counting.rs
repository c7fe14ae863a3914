//! Which trials and answers count.

use super::*;

#[test]
fn a_time_out_counts_for_all_that_it_measured() {
    let lab = Lab::new();
    lab.sit(header("P1", 1), |it| {
        it.begin(start(1, 1, "a"))
            .wait(90)
            .end(Status::Aborted, 90, 7.0)
            .answer(When::Condition, &[("effort", json!(80))]);
        it.begin(start(2, 1, "b")).end(Status::Skipped, 0, 0.0).done();
    });
    lab.export(Format::Csv);
    let rows = lab.table("trials.csv", "status completed analysed excluded_because error score");
    assert_eq!(rows, ["aborted|0|true||7|80", "skipped||false|skipped by the operator|0|"]);
}

#[test]
fn a_conversation_counts_by_the_turns_that_got_a_suggestion_and_takes_its_answers_with_it() {
    let lab = Lab::new();
    // Each turn is asked about twice, as its sentence grows.
    let talk = |it: &mut Recording, trial, condition, answered: u64| {
        it.begin(start(trial, 1, condition));
        for turn in 0..5 {
            [0, 1]
                .into_iter()
                .for_each(|part| _ = it.event("query", json!({ "number": 2 * turn + part, "turn": turn })));
            let kind = if turn < answered { "suggestion" } else { "suggestion_dropped" };
            it.wait(90).event(kind, json!({ "number": 2 * turn + 1 })).wait(810);
        }
        it.end(Status::Completed, 4500, 1.0).answer(When::Condition, &[("effort", json!(10))]);
    };
    lab.sit(header("P1", 1), |it| {
        talk(it, 1, "a", 4);
        talk(it, 2, "b", 3);
    });
    lab.export(Format::Csv);
    let rows = lab.table("trials.csv", "model_requests model_unanswered excluded_because");
    assert_eq!(rows, ["5|1|", "5|2|the model left 2 of 5 requests unanswered"]);
    assert_eq!(lab.table("responses.csv", "analysed"), ["true", "false"]);
}

#[test]
fn a_request_that_stalls_is_unanswered_and_one_that_nobody_waits_for_is_not() {
    let asked = |request: u64, priority: &str| json!({ "request": request, "priority": priority });
    let mut delivery = Delivery::default();
    delivery.add(0, "model_asked", &asked(1, "background"));
    delivery.add(0, "model_asked", &asked(2, "urgent"));
    delivery.add(90, "model_cancelled", &asked(2, ""));
    assert_eq!((delivery.take_outage(9000), delivery.count(9000)), (None, (0, 0)));
    delivery.add(9000, "model_failed", &json!({ "request": 1, "fault": "deadline" }));
    delivery.add(9000, "model_asked", &asked(3, "normal"));
    assert_eq!((delivery.take_outage(9900), delivery.count(9900)), (None, (1, 1)));
    assert!(delivery.take_outage(9000 + 30 * 90).unwrap().contains("does not answer"));
}

#[test]
fn an_answer_that_had_begun_was_given_and_reading_ahead_hides_no_outage() {
    let mut delivery = Delivery::default();
    delivery.add(0, "model_asked", &json!({ "request": 1, "priority": "urgent" }));
    delivery.add(900, "model_interrupted", &json!({ "request": 1, "text": "It is" }));
    delivery.add(900, "model_cancelled", &json!({ "request": 1 }));
    assert_eq!(delivery.count(900), (1, 0));
    delivery.add(900, "model_asked", &json!({ "request": 2, "priority": "urgent" }));
    delivery.add(1000, "model_asked", &json!({ "request": 3, "priority": "background", "max_tokens": 0 }));
    delivery.add(1001, "model_answered", &json!({ "request": 3, "text": "" }));
    assert!(delivery.count(9000) == (2, 1) && delivery.take_outage(9000).is_some());
}

#[test]
fn a_participant_continued_from_two_copies_of_their_folder_has_each_trial_once() {
    let lab = Lab::new();
    lab.sit(header("P1", 1), |it| _ = it.complete(start(1, 1, "a"), 1.0));
    lab.sit(Header { started_unix_ms: 9, ..header("P1", 2) }, |it| it.complete(start(2, 1, "b"), 3.0).done());
    fs::rename(lab.path("data/study/P1/002.mcap"), lab.path("data/later.mcap")).unwrap();
    lab.sit(Header { started_unix_ms: 5, ..header("P1", 2) }, |it| it.complete(start(2, 1, "b"), 2.0).done());
    lab.export(Format::Csv);
    let rows = lab.table("trials.csv", "participant sitting attempt repeated error excluded_because");
    assert_eq!(rows, ["P1|1|1|false|1|", "P1|2|1|false|2|attempt 2 counts instead", "P1|3|2|true|3|"]);
}
