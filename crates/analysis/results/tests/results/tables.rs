//! What the tables hold.

use sightline_results::AnalysisError;
use sightline_tick::{Gaze, GazeSource, Hand, Pose, Ray};

use super::*;

/// The head is turned a quarter to the left, and the eyes 45° to its right.
pub fn looking(source: GazeSource) -> Body {
    let head = Pose::upright([1.0, 1.6, -2.0].into(), std::f32::consts::FRAC_PI_2);
    let ray = Ray::through(head.position, [0.0, 1.6, -3.0].into());
    let hands = [None, Some(Hand { pose: Pose::upright([0.25, 1.0, -0.0005].into(), 0.0), grip: true })];
    Body { head: Some(head), gaze: Some(Gaze { ray, source }), hands, ..Body::default() }
}

#[test]
fn a_crashed_attempt_is_kept_and_the_score_goes_to_the_one_that_ended() {
    let lab = Lab::new();
    let settings = BTreeMap::from([("menu".into(), json!(AWKWARD)), ("status".into(), json!(-1))]);
    let attempt = |number| TrialStart { settings: settings.clone(), ..start(1, number, "=A1") };
    lab.sit(header("P1", 1), |it| {
        it.wait(90).begin(attempt(1)).wait(90).pause(Some("door")).wait(270).pause(None);
        it.wait(45).event("burnt", json!({ "food": "fish" }));
    });
    lab.sit(header("P1", 2), |it| it.begin(attempt(2)).wait(900).end(Status::Completed, 900, -0.25).done());
    lab.sit(header("P1", 3), |it| {
        it.trial = 1;
        it.answer(When::Condition, &[("effort", json!(35))]);
    });

    assert!(lab.export(Format::Csv).remarks.faults.is_empty());
    assert_eq!(
        lab.table(
            "trials.csv",
            "condition attempt status interrupted analysed duration_s paused_s dropped_frames error score"
        ),
        ["'=A1|1|aborted|true|false|1.5|3|||", "'=A1|2|completed|false|true|10|0|3|-0.25|35"]
    );
    assert_eq!(lab.table("trials.csv", "menu setting_status")[0], format!("{AWKWARD}|-1"));
    assert_eq!(lab.table("responses.csv", "block trial attempt question value"), ["meal|1|2|effort|35"]);
    assert_eq!(lab.table("events.csv", "time_s trial_time_s kind data")[3], r#"5.5|1.5|burnt|{"food":"fish"}"#);
    assert_eq!(lab.table("participants.csv", "participant sittings trials_analysed complete"), ["P1|3|1|false"]);
    let codebook = lab.table("codebook.csv", "table column");
    let names =
        "trials participants responses events gaze poses fixations saccades dwell validations validation_points";
    for name in names.split(' ').map(|name| format!("{name}.csv")) {
        let mut reader = csv::Reader::from_path(lab.path("out").join(&name)).unwrap();
        assert!(reader.headers().unwrap().iter().all(|column| codebook.contains(&format!("{name}|{column}"))));
    }
    assert!(lab.table("codebook.csv", "table column unit").contains(&"trials.csv|error|s".into()));
}

#[test]
fn the_last_completed_attempt_and_the_last_answers_count() {
    let lab = Lab::new();
    lab.sit(header("P1", 1), |it| {
        it.answer(When::Before, &[("age", json!(31)), ("job", json!("cook"))]);
        it.complete(TrialStart { practice: true, ..start(1, 1, "a") }, 9.0).complete(start(2, 1, "a"), 1.0);
        it.complete(start(3, 1, "a"), 2.0).answer(When::Condition, &[("effort", json!(10))]);
        it.complete(start(3, 2, "a"), 3.0).answer(When::Condition, &[("effort", json!(20))]);
        it.complete(start(4, 1, "b"), 4.0).begin(start(4, 2, "b")).end(Status::Aborted, 0, 5.0);
        it.answer(When::Condition, &[("effort", json!(30))]).answer(When::Condition, &[]);
    });
    let means = Vec::from_iter(lab.export(Format::Csv).conditions().iter().map(|it| it.means[1]));
    assert_eq!(means, [Some((2.0, None)), Some((4.0, None))]);
    assert_eq!(
        lab.table("trials.csv", "error analysed score"),
        ["9|false|", "1|true|20", "2|false|10", "3|true|20", "4|true|30", "5|false|30"]
    );
    assert_eq!(
        lab.table("responses.csv", "when trial analysed value number"),
        [
            "before||true|31|31",
            "before||true|cook|",
            "condition|3|false|10|10",
            "condition|3|true|20|20",
            "condition|4|true|30|30"
        ]
    );
    assert_eq!(lab.table("participants.csv", "before_form_age before_form_job before_score"), ["31|cook|31"]);
}

#[test]
fn samples_carry_their_trial_and_its_clock() {
    let (lab, body) = (Lab::new(), looking(GazeSource::Eye));
    lab.sit(header("P1", 1), |it| {
        it.stand(90, body).begin(start(1, 1, "a")).stand(45, body).pause(Some("door")).stand(90, body).pause(None);
        it.stand(1, Body { gaze_age_us: 4000, chest: Some(Pose::upright([0.5, 1.25, 0.0].into(), 0.0)), ..body })
            .stand(44, Body::default());
        it.end(Status::Completed, 90, 0.0).stand(10, body);
    });
    lab.export(Format::Csv);
    let gaze = lab.table("gaze.csv", "trial time_s trial_time_s paused gaze_source origin_x_m");
    assert_eq!(gaze.len(), 280);
    assert_eq!(
        [89, 90, 135, 225, 234, 270].map(|row| gaze[row].as_str()),
        [
            "|0.988888||false|eye|1",
            "1|1|0|false|eye|1",
            "1|1.5||true|eye|1",
            "1|2.496|0.496|false|eye|1",
            "1|2.6|0.6|false||",
            "|3||false|eye|1"
        ]
    );
    let [x, y] = ["x_deg", "y_deg"].map(|column| lab.table("gaze.csv", column)[0].parse::<f64>().unwrap());
    assert!((x - 45.0).abs() < 0.01 && y.abs() < 0.01, "{x} {y}");
    let poses = lab.table("poses.csv", "time_s head_y_m head_qy left_x_m left_grip right_z_m right_qw right_grip");
    assert_eq!(poses[225], "2.5|1.6|0.70709|||-0.0005|1|true");
    assert_eq!(lab.table("poses.csv", "chest_x_m chest_y_m chest_qw")[224..226], ["||", "0.5|1.25|1"]);
}

#[test]
fn means_never_pool_people_with_simulations_or_devices() {
    let lab = Lab::new();
    for (participant, error) in [("P1", 100.0), ("sim1", 1.0), ("sim2", 3.0), ("sim3", 5.0)] {
        lab.sit(header(participant, 1), |it| it.complete(start(1, 1, "a"), error).done());
    }
    let devices = [("gaze_times".into(), "from the tracker".into())].into();
    lab.sit(Header { device: "headset".into(), devices, ..header("P2", 1) }, |it| {
        it.complete(start(1, 1, "a"), 50.0).done()
    });
    let all = lab.export(Format::Csv);
    let means =
        Vec::from_iter(all.conditions().iter().map(|condition| (condition.simulated, condition.means[1].unwrap())));
    assert_eq!(means, [(false, (100.0, None)), (false, (50.0, None)), (true, (3.0, Some(2.0)))]);
    assert!(
        matches!(&all.remarks.notes[..], [kinds, devices] if kinds.contains("simulated") && devices.contains("devices"))
    );
}

#[test]
fn unreadable_cut_and_copied_recordings_are_named() {
    let lab = Lab::new();
    let empty = sightline_results::export(lab.0.path(), &lab.path("out"), &ExportOptions::default(), &mut |_, _| {});
    assert!(matches!(empty, Err(AnalysisError::Nothing { .. })));
    lab.both(header("P1", 1), [1.0, 2.0]);
    lab.both(header("P2", 1), [3.0, 4.0]);
    let cut = |from: &str, to: &str| {
        let bytes = fs::read(lab.path(from)).unwrap();
        fs::write(lab.path(to), &bytes[..bytes.len() - 100]).unwrap();
    };
    cut("data/study/P1/001.mcap", "data/a-backup.mcap");
    cut("data/study/P2/001.mcap", "data/study/P2/001.mcap");
    fs::write(lab.path("data/study/P1/002.mcap"), "some other kind of file").unwrap();

    let remarks = lab.export(Format::Csv).remarks;
    assert_eq!(lab.table("trials.csv", "participant error"), ["P1|1", "P1|2", "P2|3", "P2|4"]);
    assert!(matches!(&remarks.faults[..], [fault] if fault.contains("002.mcap: is not a Sightline recording")));
    assert!(
        matches!(&remarks.notes[..], [copy, cut] if copy.contains("a-backup.mcap: is a copy") && cut.contains("not closed"))
    );
}

#[test]
fn two_people_with_one_id_stay_two() {
    let lab = Lab::new();
    lab.both(header("P1", 1), [1.0, 2.0]);
    fs::rename(lab.path("data/study"), lab.path("data/other-lab")).unwrap();
    lab.both(Header { started_unix_ms: 5, enrolment: "another".into(), ..header("P1", 1) }, [3.0, 4.0]);
    assert!(lab.export(Format::Csv).remarks.notes[0].contains("is called `P1~2`"));
    assert_eq!(
        lab.table("trials.csv", "participant error analysed"),
        ["P1|1|true", "P1|2|true", "P1~2|3|true", "P1~2|4|true"]
    );
}

#[test]
fn nothing_is_exported_of_someone_who_withdrew_even_from_a_backup() {
    let lab = Lab::new();
    lab.both(header("P1", 1), [1.0, 2.0]);
    lab.both(header("P2", 1), [3.0, 4.0]);
    fs::copy(lab.path("data/study/P2/001.mcap"), lab.path("data/backup.mcap")).unwrap();
    lab.withdraw("P2");
    lab.withdraw("P3");
    assert!(lab.export(Format::Csv).remarks.notes.contains(&"withdrawn, and left out: study/P2, study/P3".into()));
    for file in fs::read_dir(lab.path("out")).unwrap() {
        assert!(!fs::read_to_string(file.unwrap().path()).unwrap().contains("P2"));
    }
}

#[test]
fn gaze_times_that_are_not_the_trackers_are_named_and_poses_have_their_pictures_time() {
    let lab = Lab::new();
    let [ahead, turned] = [0.0, 0.5].map(|yaw_rad| Pose::upright([0.0, 1.5, 0.0].into(), yaw_rad));
    let ray = sightline_tick::Ray { origin: ahead.position, direction: ahead.forward() };
    let gaze = Some(sightline_tick::Gaze { ray, source: sightline_tick::GazeSource::Eye });
    let body = Body {
        head: Some(turned),
        gaze,
        head_at_gaze: Some(ahead),
        gaze_age_us: 5000,
        lead_us: 30_000,
        ..Body::default()
    };
    for (id, times) in [("P1", Some("from the tracker")), ("P2", Some("on arrival")), ("P3", None)] {
        let devices = times.map(|times| ("gaze_times".into(), times.into())).into_iter().collect();
        lab.sit(Header { device: "headset".into(), devices, ..header(id, 1) }, |it| it.wait(90).stand(1, body).done());
    }
    let notes = lab.export(Format::Csv).remarks.notes;
    assert_eq!(notes.len(), 2, "{notes:?}");
    assert!(notes[0].starts_with("study/P3: ") && notes[0].contains("cannot be corrected"), "{notes:?}");
    assert!(notes[1].starts_with("study/P2: ") && notes[1].contains("at which it arrived"), "{notes:?}");
    assert_eq!(lab.table("gaze.csv", "time_s x_deg")[0], "0.995|0");
    assert_eq!(lab.table("poses.csv", "time_s")[0], "1.03");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_stops_every_thread_names_the_table_and_leaves_no_draft() {
    let lab = Lab::new();
    // More samples than can wait for a writer.
    lab.sit(header("P1", 1), |it| it.begin(start(1, 1, "a")).stand(80_000, looking(GazeSource::Eye)).done());
    fs::create_dir(lab.path("out")).unwrap();
    std::os::unix::fs::symlink("/dev/full", lab.path("out/poses.csv.part")).unwrap();
    let result = sightline_results::export(&lab.path("data"), &lab.path("out"), &Default::default(), &mut |_, _| {});
    assert!(matches!(result, Err(AnalysisError::Write { path, .. }) if path.ends_with("poses.csv")));
    assert_eq!(fs::read_dir(lab.path("out")).unwrap().count(), 0);
}
