//! The settings that switch each kind of adaptation off.

use serde_json::{Value, json};
use sightline_files::Source;
use sightline_tick::InputFrame;

use crate::bench::{Bench, try_plan};

/// Of the first decision for a slow cook who dislikes speech: whether it replans, speech is off, and the plan
/// allows for their pace.
fn adapted(mut settings: Value) -> Result<[bool; 3], String> {
    let timing =
        json!({ "step": "a", "step_type": "a", "family": "a", "modalities": [], "nominal_s": 10, "seconds": 60 });
    let switch = json!({ "step_type": "a", "family": "a", "modality": "speech", "on": false });
    let model = json!({ "format": "user-model/1", "timings": vec![timing; 20], "switches": vec![switch; 20] });
    settings["menu"] = json!("tomato-salad");
    let plan = try_plan(Source::new("study.toml", ""), settings).map_err(|problems| problems.to_string())?;
    let mut bench = Bench::new(&*plan, json!({ "format": "cooking-memory/1", "before": null, "model": model }), true);
    bench.step(&InputFrame::default());
    let decision = bench.all("decision").next().unwrap();
    Ok([
        decision["reason"].as_str().unwrap().contains("best plan found"),
        !decision["modalities"].as_array().unwrap().contains(&json!("speech")),
        decision["plan"][0]["end_s"].as_f64().unwrap() > 20.0,
    ])
}

#[test]
fn each_switch_takes_away_one_kind_of_adaptation_and_no_other() {
    for bits in 0..8 {
        let on @ [progress, preference, capability] = [1, 2, 4].map(|bit| bits & bit != 0);
        let settings = json!({ "guidance": "adaptive", "adapt_progress": progress, "adapt_preference": preference, "adapt_capability": capability });
        assert_eq!(adapted(settings), Ok(on));
    }
    assert_eq!(adapted(json!({ "guidance": "adaptive" })), Ok([true; 3]));
    assert_eq!(adapted(json!({ "guidance": "overlapping" })), Ok([true, false, false]));
    assert_eq!(adapted(json!({ "guidance": "overlapping", "adapt_capability": "TRUE" })), Ok([true, false, true]));
}

#[test]
fn a_switch_that_could_do_nothing_is_refused() {
    assert!(adapted(json!({ "guidance": "static", "adapt_progress": false })).is_ok());
    assert!(adapted(json!({ "guidance": "static", "adapt_progress": true })).unwrap_err().contains("does not adapt"));
    assert!(
        adapted(json!({ "guidance": "adaptive", "adapt_progress": "no" })).unwrap_err().contains("`true` or `false`")
    );
}
