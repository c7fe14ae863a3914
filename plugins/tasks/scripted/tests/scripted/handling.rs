//! Taking things and putting them down, with tracked hands and with the mouse.

use bevy_math::Vec3;
use sightline_tick::{Controls, Hand, Pose};

use crate::Bench;

const SORTING: &str = "cube = trial.show('box', (0, 1.2, -0.5), size=0.1, name='cube', graspable=True)
        trial.show('box', (0.5, 0.4, -0.5), size=(0.4, 0.8, 0.4), name='stand')
        taken = trial.wait_for(Grab(cube))
        put = trial.wait_for(Release())
        trial.event('put', hand=taken.hand, onto=put.onto, is_cube=put.target is cube)
        trial.wait(1)
        trial.measure(a=put.point.y, b=cube.position.distance((0.5, 0.85, -0.5)))";

#[track_caller]
fn assert_on_stand(mut bench: Bench, hand: &str) {
    let measures = bench.measures();
    assert_eq!(bench.events("task_put"), [&serde_json::json!({ "hand": hand, "onto": "stand", "is_cube": true })]);
    assert!((measures["a"] - 0.85).abs() < 1e-3 && measures["b"] < 0.02, "{measures:?}");
}

#[test]
fn a_hand_carries_a_thing_which_drops_onto_what_is_under_it() {
    let mut bench = Bench::new(SORTING);
    let (from, to) = (Vec3::new(0.0, 1.2, -0.5), Vec3::new(0.5, 1.2, -0.5));
    for tick in 0..150 {
        let at = from.lerp(to, ((tick - 30) as f32 / 60.0).clamp(0.0, 1.0));
        bench.body.hands[0] = Some(Hand { pose: Pose::upright(at, 0.0), grip: (10..110).contains(&tick) });
        bench.ticks(1);
    }
    assert_on_stand(bench, "left");
}

#[test]
fn two_clicks_do_the_same() {
    let mut bench = Bench::new(SORTING);
    let mut puppet = bench.session.protocol().task().puppet();
    for (place, hint) in
        [(Vec3::new(0.0, 1.2, -0.5), "pick up cube"), (Vec3::new(0.5, 0.8, -0.5), "put cube down here")]
    {
        bench.look(place);
        puppet.hands(bench.session.trial().unwrap(), &bench.body, Controls::default());
        assert_eq!(puppet.hints(bench.session.trial().unwrap(), &bench.body)[0].effect, hint);
        for tick in 0..100 {
            let controls = Controls { click: tick == 0, ..Controls::default() };
            bench.body.hands = puppet.hands(bench.session.trial().unwrap(), &bench.body, controls);
            bench.ticks(1);
        }
    }
    assert_on_stand(bench, "right");
}

#[test]
fn a_thing_that_the_script_moves_leaves_the_hand() {
    let mut bench = Bench::new(
        "cube = trial.show('box', (0, 1.2, -0.5), size=0.1, name='cube', graspable=True)
        trial.wait_for(Grab()); cube.move((1, 1, -1)); trial.wait_for(Release())",
    );
    for tick in 0..90 {
        bench.body.hands[1] =
            Some(Hand { pose: Pose::upright(Vec3::new(0.0, 1.2, -0.5), 0.0), grip: (10..50).contains(&tick) });
        bench.ticks(1);
    }
    assert_eq!((bench.place_of("cube"), bench.events("responded").len()), (Some(Vec3::new(1.0, 1.0, -1.0)), 1));
}
