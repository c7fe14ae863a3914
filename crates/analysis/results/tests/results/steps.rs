//! The table of guided steps, and the codebook of events.

use super::*;

impl Recording {
    /// Cues a step, for which the plan has 2.5 s.
    fn cue(&mut self, step: &str, is_new: bool, modalities: &[&str]) -> &mut Self {
        let plan = json!([{ "step": "other", "start_s": 0, "end_s": 9 }, { "step": step, "start_s": 0.5, "end_s": 3 }]);
        let data = json!({ "step": step, "text": "Do it.", "is_new": is_new, "modalities": modalities, "plan": plan });
        self.event("decision", data)
    }

    fn finish_step(&mut self, step: &str) -> &mut Self {
        self.event("step_done", json!({ "step": step }))
    }
}

/// A meal with a pause and a step that is broken off, then one that a crash cuts short.
fn cooked(explains_losses: bool) -> Lab {
    let lab = Lab::new();
    lab.sit(header("P1", 1), |it| {
        it.wait(90).begin(start(1, 1, "a")).cue("fish.salt", true, &["hud", "speech"]).wait(90);
        it.pause(Some("Phone")).wait(900).pause(None).wait(90).finish_step("fish.salt");
        it.event(
            "step_timed",
            json!({ "step": "fish.salt", "step_type": "season", "predicted_before_s": 4.5, "predicted_after_s": 2.25 }),
        );
        it.cue("rice.rinse", true, &["hud"]).wait(45).event("switch", json!({ "modality": "speech", "on": true }));
        it.cue("rice.rinse", false, &["hud", "speech"]).finish_step("fish.fry").wait(45);
        it.cue("fish.off", true, &[]).wait(90).event("mistake", json!({ "kind": "dropped", "item": "lid" }));
        it.event("steps_reopened", json!({ "steps": ["rice.lid", "rice.boil"] })).finish_step("fish.off");
        it.cue("rice.rinse", true, &["hud"]).event("time_skipped", json!({ "skipped_s": 60.0 })).wait(270);
        it.finish_step("rice.rinse").event("dish_served", json!({ "dish": "fish", "quality": 0.6 }));
        for (step, lost) in [(json!("fish.salt"), 0.3), (Value::Null, 0.1)].into_iter().filter(|_| explains_losses) {
            let mut data = json!({ "task": "fish", "item": "fish", "cause": "too_much", "property": "salt" });
            (data["step"], data["lost"]) = (step, json!(lost));
            it.event("quality_lost", data);
        }
        it.end(Status::Completed, 630, 0.0);
        it.begin(start(2, 1, "b")).cue("fish.salt", true, &["hud"]).wait(180).event("own", json!({ "x": 1 }));
    });
    lab
}

#[test]
fn each_cue_has_its_times_modalities_prediction_mistakes_and_lost_quality() {
    let lab = cooked(true);
    lab.export(Format::Csv);
    let times = lab.table("steps.csv", "condition analysed step cue time_s start_s end_s duration_s outcome");
    let expected = [
        "a|true|fish.salt|1|1|0|2|2|done",
        "a|true|rice.rinse|1|13|2|3|1|broken_off",
        "a|true|fish.off|1|14|3|4|1|done",
        "a|true|rice.rinse|2|15|4|7|3|done",
    ];
    assert!(times[..4] == expected && times[4].starts_with("b|false|fish.salt|1|18|0|2"), "{times:?}");
    assert!(times.len() == 5 && times[4].ends_with("unfinished"));
    assert_eq!(
        lab.table("steps.csv", "modalities switches modalities_at_end timed predicted_s predicted_after_s")[..2],
        ["hud+speech|0|hud+speech|true|2.5|2.25", "hud|1|hud+speech|false|2.5|"]
    );
    assert_eq!(lab.table("steps.csv", "step_type")[..2], ["season", ""]);
    assert_eq!(
        lab.table("steps.csv", "mistakes mistake_kinds reopened also_done skipped_s quality_lost quality_lost_because")
            [..4],
        [
            "0||||0|0.3|fish: too much (salt)",
            "0|||fish.fry|0|0|",
            "1|dropped (lid)|rice.lid; rice.boil||0|0|",
            "0||||60|0.1|fish: too much (salt)"
        ]
    );

    lab.export(Format::Bids);
    assert_eq!(lab.table("sub-P1/beh/sub-P1_task-studysteps_beh.tsv", "duration_s")[..4], ["2", "1", "1", "3"]);
    let causes = lab.table("sub-P1/beh/sub-P1_task-studysteps_beh.tsv", "quality_lost_because");
    assert_eq!(causes[0], "fish: too much (salt)");
    lab.export(Format::Parquet);
    assert_eq!(
        lab.python("import pandas; print(pandas.read_parquet('out/steps.parquet').duration_s[3])").trim(),
        "3.0"
    );
}

#[test]
fn a_recording_with_no_causes_gives_the_loss_where_the_dish_was_served() {
    let lab = cooked(false);
    lab.export(Format::Csv);
    assert_eq!(
        lab.table("steps.csv", "quality_lost quality_lost_because")[..4],
        ["0|", "0|", "0|", "0.4|not recorded"]
    );
}

#[test]
fn a_step_whose_end_is_lost_to_damage_has_no_duration() {
    let lab = Lab::new();
    lab.sit(header("P1", 1), |it| {
        it.begin(start(1, 1, "a")).cue("first", true, &[]).wait(90).event("data_lost", json!({})).wait(900);
        it.cue("fifth", true, &[]).wait(90).finish_step("fifth").end(Status::Completed, 1080, 0.0).done();
    });
    lab.export(Format::Csv);
    assert_eq!(lab.table("steps.csv", "step duration_s outcome"), ["first||unknown", "fifth|1|done"]);
}

#[test]
fn the_codebook_has_each_kind_of_event_and_its_fields_and_owns_up_to_those_that_it_does_not_know() {
    let lab = cooked(true);
    lab.export(Format::Csv);
    let codebook = lab.table("codebook.csv", "table column unit meaning");
    assert!(codebook.contains(&"events.csv|data.skipped_s of time_skipped|s|How much time was skipped.".into()));
    let unknown = codebook.iter().filter(|row| row.contains("Not described")).filter_map(|row| row.split('|').nth(1));
    assert_eq!(Vec::from_iter(unknown), ["kind own", "data.x of own"]);

    lab.export(Format::Bids);
    let sidecar: Value = serde_json::from_slice(&fs::read(lab.path("out/task-study_events.json")).unwrap()).unwrap();
    assert_eq!(sidecar["Events"]["time_skipped"]["Fields"]["skipped_s"]["Units"], "s");
}
