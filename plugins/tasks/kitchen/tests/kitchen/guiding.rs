//! The three modalities, and their switches.

use bevy_math::{Quat, Vec3};
use serde_json::Value;
use sightline_tick::{Button, InputFrame};

use crate::{
    bench::{Bench, plan},
    mouse::{CLICK, Mouse},
};

fn press(mouse: &mut Mouse, button: Button) {
    let mut frame = InputFrame::default();
    frame.click(mouse.bench.time_us(), button);
    mouse.bench.step(&frame);
}

fn highlighted(mouse: &Mouse) -> Vec<String> {
    mouse.bench.stage().things.iter().filter(|thing| thing.highlighted).map(|thing| thing.model.to_string()).collect()
}

#[test]
fn each_modality_carries_the_cue_and_can_be_switched() {
    let mouse = &mut Mouse::new(Bench::of("steak", "static"));
    let cue = "Bring the steak from the fridge to the board.";
    assert_eq!(mouse.read("heads-up"), format!("Steak | {cue}"));
    assert_eq!(highlighted(mouse), ["board", "steak-supply"]);
    assert!(mouse.bench.stage().beacon.unwrap().distance(mouse.things("steak-supply")[0].pose.position) < 0.1);
    assert_eq!(mouse.bench.said, [cue]);

    (0..3).for_each(|switch| press(mouse, Button::Switch(switch)));
    assert_eq!((mouse.read("heads-up"), highlighted(mouse), mouse.bench.stage().beacon), (String::new(), vec![], None));

    let panel = mouse.bench.stage().panels.into_iter().find(|panel| panel.id == "switches").unwrap();
    press(mouse.at(panel.point(panel.widgets[3].rect.center())), Button::Select);
    assert_eq!(mouse.read("switches"), "Guidance | Display\noff | Highlights\noff | Speech\non");
    assert_eq!(mouse.bench.said, [cue, cue]);
    assert_eq!(mouse.bench.trial.outcome().measures["manual_switches"], 4.0);
}

#[test]
fn with_highlights_alone_a_mistake_is_told_at_its_thing_and_the_cue_is_not() {
    let mouse = &mut Mouse::new(Bench::of("steak", "static"));
    [0, 2].into_iter().for_each(|switch| press(mouse, Button::Switch(switch)));
    let (knob, cued) = (mouse.things("knob")[1].pose.position, mouse.bench.stage().beacon);
    mouse.at(knob + Vec3::Y * 0.02).press(CLICK);
    while mouse.bench.all("mistake").count() == 0 {
        assert!(mouse.read("notice").is_empty() && mouse.wait(0.1).bench.tick < 900);
    }
    let (stage, sentence) = (mouse.bench.stage(), "That is the wrong knob. Turn it off again.");
    let notice = stage.panels.iter().find(|panel| panel.id == "notice").unwrap();
    assert_eq!([mouse.read("notice"), mouse.read("heads-up")], [sentence, ""]);
    assert!(notice.pose.position.distance(knob) < 0.3 && stage.beacon.unwrap().distance(knob) < 0.05);
    assert!(crate::reading::smallest_deg(notice, mouse.body().head.unwrap().position) >= 1.2);
    assert_eq!(highlighted(mouse), ["board", "steak-supply"]);
    assert_eq!(mouse.wait(3.0).bench.stage().beacon, cued);

    // It is not told twice over, nor to someone who has turned everything off.
    for switch in 0..3 {
        press(mouse, Button::Switch(switch));
        assert_eq!(mouse.read("notice"), "");
        press(mouse, Button::Switch(switch));
        assert_eq!(mouse.read("notice"), sentence);
    }
    assert_eq!(mouse.wait(5.0).read("notice"), "");
}

#[test]
fn without_speech_its_switch_says_so_and_the_meal_is_finished_in_silence() {
    let mouse = &mut Mouse::new(Bench::new(&*plan("steak", "rotating"), Value::Null, false));
    press(mouse, Button::Switch(2));
    assert!(mouse.read("switches").ends_with("Speech\nunavailable"));
    assert_eq!(mouse.bench.trial.outcome().measures["manual_switches"], 0.0);
    mouse.bench.finish(1);
    assert!(mouse.bench.said.is_empty());
}

#[test]
fn the_heads_up_display_stays_put_for_a_glance_and_follows_a_turn() {
    let mouse = &mut Mouse::new(Bench::of("steak", "static"));
    let mut after_turning = |degrees: f32| {
        let mut body = mouse.body();
        body.head.as_mut().unwrap().rotation *= Quat::from_rotation_y(degrees.to_radians());
        (0..180).for_each(|_| mouse.bench.step_as(body));
        mouse
            .bench
            .stage()
            .panels
            .iter()
            .find(|panel| panel.id == "heads-up")
            .unwrap()
            .pose
            .yaw_rad()
            .to_degrees()
            .round()
    };
    assert_eq!([0.0, 3.0, 40.0].map(&mut after_turning), [0.0, 0.0, 40.0]);
}

#[test]
fn the_kitchen_has_a_ghost_for_a_study_that_chooses_it() {
    let settings =
        serde_json::json!({ "menu": ["steak", "roast-squash"], "guidance": "static", "modalities": ["hud", "ghost"] });
    let plan = crate::bench::try_plan(sightline_files::Source::new("test", ""), settings).unwrap();
    let (mut bench, mut ghosts) = (Bench::new(&*plan, serde_json::Value::Null, true), Vec::new());
    let mut cook = sightline_tick::Task::actor(&sightline_kitchen::Cooking, 1, 1);
    while !bench.trial.is_finished() {
        bench.step_by(&mut *cook);
        let before = ghosts.len();
        ghosts.extend(bench.stage().things.iter().filter_map(|it| Some(it.model.strip_prefix("ghost:")?.to_owned())));
        let is_taking_out = bench.events.iter().rfind(|it| it.1 == "decision").unwrap().2["step"] == "roast-squash.out";
        assert!(!is_taking_out || ghosts.len() == before, "a ghost in the oven would say the opposite");
    }
    assert!(["steak", "salt", "pan", "plate"].iter().all(|it| ghosts.contains(&it.to_string())), "{ghosts:?}");
    assert!(bench.trial.outcome().completed && bench.said.is_empty());
}
