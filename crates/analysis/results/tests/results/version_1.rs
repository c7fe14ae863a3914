//! Recordings of version 1, whose headers name no enrolment and whose results have no spare copies.

use super::*;

/// Of someone who began at that minute, having brought those trials to an end.
fn old(sitting: u32, minute: u64, over: &[u32]) -> Header {
    let trials = || over.iter().copied();
    let done = Done {
        attempts: trials().map(|it| (it, 1)).collect(),
        over: trials().collect(),
        ran: trials().collect(),
        ..Done::default()
    };
    let order = ["meal/a", "meal/b", "meal/c"].map(String::from).into();
    Header {
        format_version: 1,
        enrolment: String::new(),
        started_unix_ms: minute * 60_000,
        done,
        order,
        ..header("A", sitting)
    }
}

fn rows(lab: &Lab, columns: &str) -> Vec<String> {
    lab.export(Format::Csv);
    lab.table("trials.csv", columns)
}

#[test]
fn a_sitting_is_joined_only_to_one_that_can_have_led_to_it() {
    // The first did trial 1 or trials 1 and 2, early or late; the second says that trial 1 alone was done.
    for (trials, minute, second) in [(1, 10, "A"), (2, 10, "A~2"), (1, 99, "A~2")] {
        let lab = Lab::new();
        lab.sit(old(1, minute, &[]), |it| (1..=trials).for_each(|trial| _ = it.complete(start(trial, 1, "a"), 1.0)));
        lab.sit(old(2, 50, &[1]), |it| _ = it.complete(start(2, 1, "b"), 2.0));
        let ids = BTreeMap::from_iter(
            rows(&lab, "sitting participant").iter().map(|row| (row[..1].to_owned(), row[2..].to_owned())),
        );
        assert_eq!(ids["1"] == ids["2"], second == "A", "{trials} {minute}");
    }
}

#[test]
fn a_new_recording_continues_old_ones_even_without_the_first() {
    let lab = Lab::new();
    lab.sit(old(2, 50, &[1]), |it| _ = it.complete(start(2, 1, "b"), 2.0));
    let follows = vec![10 * 60_000, 50 * 60_000];
    lab.sit(Header { format_version: 2, enrolment: "x".into(), follows, ..old(3, 90, &[1, 2]) }, |it| {
        it.complete(start(3, 1, "c"), 3.0).done()
    });
    assert_eq!(rows(&lab, "participant trial position"), ["A|2|2", "A|3|3"]);
    assert_eq!(
        lab.table("participants.csv", "complete gaps"),
        ["false|Recording 1 is missing. The result of trial 1 is missing."]
    );
}

#[test]
fn trials_that_were_done_again_at_the_end_have_the_places_that_they_really_had() {
    let lab = Lab::new();
    lab.sit(old(2, 50, &[1]), |it| it.complete(start(2, 1, "b"), 2.0).complete(start(3, 1, "c"), 3.0).done());
    lab.sit(old(3, 90, &[2, 3]), |it| it.complete(start(1, 1, "a"), 1.0).done());
    assert_eq!(rows(&lab, "participant trial position repeated"), ["A|2|2|false", "A|3|3|false", "A|1|4|true"]);
}

#[test]
fn a_withdrawal_that_was_left_beside_a_renamed_folder_holds() {
    let lab = Lab::new();
    lab.both(header("P2", 1), [1.0, 2.0]);
    lab.sit(old(1, 10, &[]), |it| _ = it.complete(start(1, 1, "a"), 1.0));
    fs::rename(lab.path("data/study/A"), lab.path("data/study/A01")).unwrap();
    lab.withdraw("A");
    assert_eq!(rows(&lab, "participant"), ["P2", "P2"]);
}

#[test]
fn nothing_from_before_consent_is_exported() {
    let lab = Lab::new();
    let study: SourceFile =
        serde_json::from_value(json!({ "name": "study.toml", "text": "consent = 'You may stop.'" })).unwrap();
    for (id, agrees) in [("A", true), ("B", false)] {
        lab.sit(Header { participant: id.into(), ..old(1, 10, &[]) }, |it| {
            it.record(Record::Source(study.clone()))
                .stand(90, Body::default())
                .event("note", json!({ "text": "Hesitates." }));
            if agrees {
                it.wait(1)
                    .event("consent", json!({ "given": true }))
                    .stand(9, Body::default())
                    .complete(start(1, 1, "a"), 1.0);
            }
        });
    }
    lab.export(Format::Csv);
    assert_eq!(
        (lab.table("participants.csv", "participant"), lab.table("gaze.csv", "time_s").len()),
        (vec!["A".to_owned()], 9)
    );
    assert_eq!(lab.table("events.csv", "kind"), ["consent", "trial_started", "trial_ended"]);
}

#[test]
fn an_end_after_damage_is_never_given_to_the_wrong_trial() {
    let lab = Lab::new();
    lab.sit(old(1, 10, &[]), |it| {
        it.begin(start(1, 1, "a")).wait(90).recorder.flush();
        it.end(Status::Completed, 90, 1.0).begin(start(2, 1, "b")).wait(90).recorder.flush();
        it.end(Status::Completed, 90, 2.0).complete(start(3, 1, "c"), 3.0).done();
    });
    // Spoils every chunk that has the end of the first trial or the start of the second, spare copies included.
    let path = lab.path("data/study/A/001.mcap");
    let mut bytes = fs::read(&path).unwrap();
    let summary = mcap::Summary::read(&bytes).unwrap().unwrap();
    let at_tick_90 = summary.chunk_indexes.iter().filter(|chunk| chunk.message_start_time == 1_000_000_000);
    at_tick_90.for_each(|chunk| bytes[(chunk.chunk_start_offset + chunk.chunk_length - 9) as usize] ^= 0x55);
    fs::write(path, bytes).unwrap();
    assert_eq!(rows(&lab, "trial error excluded_because"), ["1||its end was lost to damage in the recording", "3|3|"]);
    assert!(lab.table("participants.csv", "gaps")[0].ends_with("The results of trials 1 to 2 are missing."));
}

#[test]
fn an_old_pilot_without_a_model_keeps_its_trials_and_an_old_person_does_not() {
    let lab = Lab::new();
    for (participant, simulated) in [("A", false), ("sim", true)] {
        lab.sit(Header { participant: participant.into(), simulated, ..old(1, 10, &[]) }, |it| {
            it.begin(start(1, 1, "a")).event("model_asked", json!({ "request": 1 }));
            it.event("model_failed", json!({ "request": 1, "fault": "unconfigured" })).end(Status::Completed, 0, 1.0);
        });
    }
    assert_eq!(rows(&lab, "participant analysed"), ["A|false", "sim|true"]);
}
