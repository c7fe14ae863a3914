//! Simulated assemblers, under each kind of guidance.

use serde_json::json;

use crate::sitting::Sitting;

#[test]
fn every_assembler_finishes_and_mends_every_slip() {
    let mut removed = 0.0;
    for (guidance, seed) in ["adaptive", "overlapping", "static", "rotating"].into_iter().cycle().zip(0..24) {
        let measures = Sitting::new(json!({ "guidance": guidance })).finish(seed);
        assert_eq!(measures["parts_removed"], measures["mistakes"], "{guidance} {seed}");
        assert!(measures["steps_timed"] >= 10.0, "{guidance} {seed}: {measures:?}");
        removed += measures["parts_removed"];
    }
    assert!(removed >= 3.0, "{removed}");
}

#[test]
fn a_planner_fills_the_wait_for_the_glue_and_the_written_order_does_not() {
    let waits = |guidance: &str| {
        let mut sitting = Sitting::new(json!({ "guidance": guidance }));
        sitting.finish(1);
        let cues = sitting.cues();
        let place = |step: &str| cues.iter().position(|cue| cue == step).unwrap();
        place("tighten-batten-left") < place("rail")
    };
    assert_eq!([waits("adaptive"), waits("static")], [true, false]);
}
