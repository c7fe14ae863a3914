//! Review, pins, ratings, the summary and the automatic notes.

use super::*;

fn with_a_note(settings: Value) -> Bench {
    let mut bench = Bench::new(settings);
    bench.click("city");
    bench.answer("notes-sentences", json!({ "sentences": ["A city.", "The city.", "No city."] }));
    bench.wait(0.5);
    bench.click("The city.");
    bench.look_away();
    bench
}

#[test]
fn a_note_shows_its_context_and_can_be_refined_and_pinned() {
    let mut bench = with_a_note(json!({}));
    bench.touch(false);
    bench.click("Notes 1");
    bench.click("The city.");
    assert!(bench.says("held rallies against") && bench.labels() == "city|A city.|The city.|No city.|‹|›|Pin|Back");
    bench.click("›");
    assert!(bench.asked("notes-sentences")[0].1.contains("A city. The city. No city."));
    bench.answer("notes-sentences", json!({ "sentences": ["A city.", "Our city.", "One city."] }));
    bench.click("Our city.");
    let note = bench.events("noted").pop().unwrap();
    assert_eq!(
        [&note["text"], &note["first_text"], &note["number"]],
        [&json!("Our city."), &json!("The city."), &json!(1)]
    );
    assert_eq!((bench.measure("notes"), bench.measure("refined_notes")), (Some(1.0), Some(1.0)));

    bench.click("Pin");
    bench.look_at(EYE + Vec3::NEG_X);
    bench.press();
    bench.body.head = Some(Pose::upright(EYE + Vec3::Z, 1.0));
    bench.wait(1.0);
    let pin = bench.panels().into_iter().find(|panel| panel.id == "pin 1").unwrap();
    assert!(pin.pose.position.distance(EYE + Vec3::NEG_X * 2.5) < 0.01 && bench.says("Our city."));
}

#[test]
fn thirty_seconds_of_review_lead_to_ratings_and_as_many_automatic_notes() {
    let mut bench = with_a_note(json!({ "time_limit_s": 10, "rate_notes": true }));
    bench.touch(false);
    bench.wait(10.5 - bench.ticks as f32 / 90.0);
    let summarised = &bench.asked("notes-automatic")[0].1;
    assert!(bench.says("30 s left") && summarised.contains("harbour") && !summarised.contains("rallies"));
    bench.answer("notes-automatic", json!({ "notes": ["The harbour shut."] }));
    assert!(bench.says("Not noted: The harbour shut."));
    bench.wait(29.3);
    assert!(bench.says("1 s left"));
    bench.hear("Is this the last talk?", "talk");
    bench.wait(1.0);
    bench.click("Go on");
    for (question, answer) in [7, 1, 4, 5].into_iter().enumerate() {
        bench.click("Done");
        assert!(!bench.trial.is_finished());
        bench.look_at(bench.buttons()[question * 7 + answer - 1].2);
        bench.press();
    }
    bench.click("Done");
    let outcome = bench.trial.outcome();
    assert!(outcome.completed && bench.events("noted").pop().unwrap()["ratings"]["quality"] == 4);
    assert_eq!(
        ["note_intention", "note_reminding", "note_inspiration"].map(|it| outcome.measures[it]),
        [7.0, 1.0, 5.0]
    );
    assert_eq!((bench.measure("within_quality"), bench.measure("beyond_quality")), (Some(4.0), None));

    let typing = Bench::with(json!({ "method": "typing" }), outcome.memory.clone());
    assert_eq!(typing.trial.outcome().memory, outcome.memory);
    for (answer, fallback_share) in
        [(json!({ "notes": ["Ships stay away.", "One too many."] }), 0.0), (Value::Null, 1.0)]
    {
        let mut automatic = Bench::with(json!({ "method": "automatic", "rate_notes": true }), outcome.memory.clone());
        let asked = automatic.asked("notes-automatic").remove(0).1;
        assert!(asked.contains("winter. People") && !asked.contains("last talk"));
        automatic.answer("notes-automatic", answer);
        assert!(automatic.says("Note 1 of 1") && automatic.noted()[0].starts_with("automatic: "));
        assert_eq!(
            (automatic.measure("notes"), automatic.measure("fallback_share")),
            (Some(1.0), Some(fallback_share))
        );
    }
    let skipped = Bench::with(json!({ "method": "automatic" }), Value::Null).trial;
    assert!(skipped.is_finished() && skipped.outcome() == Outcome::default());
}

#[test]
fn a_note_in_progress_outlasts_the_talk_and_is_on_the_record_if_it_is_never_kept() {
    let mut bench = Bench::new(json!({ "time_limit_s": 3, "review_s": 5, "language_model": false }));
    bench.click("city");
    bench.look_away();
    bench.wait(3.0);
    assert!(bench.says("Review:") && bench.labels().contains("|what|"));
    bench.wait(5.0);
    bench.click("Go on");
    assert!(bench.trial.is_finished() && bench.events("note_unfinished")[0]["keywords"][0]["word"] == "city");
    assert_eq!((bench.measure("notes"), bench.measure("note_time_s")), (Some(0.0), None));
}

#[test]
fn a_live_talk_that_is_ended_early_keeps_its_timed_review() {
    let mut bench = Bench::new(json!({ "may_end_talk": true, "summary": false }));
    bench.click("Notes");
    bench.click("End talk");
    assert!(bench.says("s left") && !bench.labels().contains("Finish"), "{}", bench.labels());
}

#[test]
fn a_memory_of_version_1_gives_automatic_notes() {
    let memory = serde_json::from_str(include_str!("../fixtures/memory-1.json")).unwrap();
    let bench = Bench::with(json!({ "method": "automatic", "language_model": false }), memory);
    assert_eq!(bench.noted(), ["automatic: Bees dance to tell each other where the flowers are."]);
}
