//! Times, presses, selections, dwells and panels.

use bevy_math::Vec3;
use serde_json::json;
use sightline_tick::{Button, Command, Gaze, GazeSource, Hand, Pose, Ray, TICK_HZ};

use crate::{Bench, EYES, IMPORTS, folder};

const TICK_S: f64 = 1.0 / TICK_HZ as f64;
const TWO: &str = "left = trial.show('ball', (-0.5, 1.6, -2), size=0.2, name='left')
        right = trial.show('disc', (0.5, 1.6, -2), size=0.2, name='right')\n";
const LEFT: Vec3 = Vec3::new(-0.5, 1.6, -2.0);
const RIGHT: Vec3 = Vec3::new(0.5, 1.6, -2.0);

#[track_caller]
fn assert_ticks(seconds: f64, ticks: u32) {
    assert!((seconds - f64::from(ticks) * TICK_S).abs() < 2e-4, "{seconds} s are not {ticks} ticks");
}

#[test]
fn what_is_shown_around_a_wait_is_on_the_stage_for_exactly_that_long() {
    for (seconds, ticks) in [(0.0, 1), (0.022, 2), (0.1, 9), (0.5, 45)] {
        let lines =
            format!("trial.wait(0.05)\nball = trial.show('ball')\ntrial.wait({seconds})\nball.hide()\ntrial.wait(2)");
        let mut bench = Bench::new(&lines);
        let shown = (0..90).filter(|_| {
            bench.ticks(1);
            bench.place_of("ball").is_some()
        });
        assert_eq!(shown.count(), ticks, "{seconds} s");
    }
}

#[test]
fn a_reaction_time_runs_from_the_display_and_a_press_before_that_is_none() {
    let mut bench = Bench::new("trial.wait(0.1)\ntrial.show('ball')\ntrial.measure(a=trial.wait_for(Press()).rt)");
    bench.display_ticks = 4;
    while bench.place_of("ball").is_none() {
        bench.press(Button::Ask);
    }
    bench.press(Button::Ask);
    bench.ticks(4 + 29);
    bench.press(Button::Ask);
    let measures = bench.measures();
    assert_ticks(measures["a"], 30);
    assert_ticks(measures["script_delay_s"], 1);
}

#[test]
fn a_pause_hides_the_stimulus_is_left_out_of_the_time_and_is_told() {
    let mut bench =
        Bench::new("trial.show('ball')\nit = trial.wait_for(Press())\ntrial.measure(a=it.rt, b=it.was_paused)");
    bench.ticks(10);
    bench.order(Command::Pause("test".into()));
    assert_eq!(bench.place_of("ball"), None);
    bench.ticks(200);
    bench.order(Command::Resume);
    bench.press(Button::Ask);
    let measures = bench.measures();
    assert_ticks(measures["a"], 11);
    assert_eq!(measures["b"], 1.0);
}

#[test]
fn a_loop_that_animates_and_polls_loses_no_press_and_a_timed_wait_keeps_none() {
    for after in 0..4 {
        let mut bench = Bench::new(
            "ball = trial.show('ball')
        trial.wait(0.1)
        while not (it := trial.wait_for(Press(), timeout=0)):
            ball.move((trial.time, 1, -2))
        trial.measure(a=it.time)",
        );
        (0..8).for_each(|_| bench.press(Button::Ask));
        bench.ticks(10 + after);
        bench.press(Button::Ask);
        assert_ticks(bench.measures()["a"], 21 + after);
    }
}

#[test]
fn a_press_has_the_hand_that_closed_and_at_a_desk_the_key() {
    let lines =
        "for _ in range(3):\n    trial.event('hand', it=trial.wait_for(Press()).hand)\ntrial.wait_for(Press('left'))";
    let mut bench = Bench::new(lines);
    let press = |bench: &mut Bench, grips: [bool; 2], button| {
        bench.ticks(20);
        bench.body.hands = grips.map(|grip| Some(Hand { pose: Pose::default(), grip }));
        bench.press(button);
    };
    press(&mut bench, [true, false], Button::Ask);
    press(&mut bench, [true, false], Button::Switch(0));
    press(&mut bench, [true, true], Button::Ask);
    bench.body.gaze = bench.body.gaze.map(|gaze| Gaze { source: GazeSource::Mouse, ..gaze });
    press(&mut bench, [false; 2], Button::Switch(0));
    press(&mut bench, [false; 2], Button::Ask);
    assert_eq!(Vec::from_iter(bench.events("task_hand").iter().map(|it| &it["it"])), ["left", "right", "left"]);
    assert_eq!(bench.events("responded").len(), 3);
}

#[test]
fn a_selection_is_of_the_nearest_surface_and_a_miss_counts_only_if_it_is_wanted() {
    let mut bench = Bench::new(&format!(
        "{TWO}trial.show('box', (0.25, 1.6, -1), size=0.2, name='screen')
        for misses in (False, True):
            it = trial.wait_for(Select([left, 'right'], misses=misses))
            trial.event('it', target=it.target, name=it.name, z=round(it.point.z, 2))"
    ));
    for place in [RIGHT, EYES - Vec3::Z, LEFT, RIGHT] {
        bench.look(place);
        bench.ticks(5);
        bench.press(Button::Ask);
    }
    bench.measures();
    let [hit, miss] = [
        json!({ "target": "left", "name": "left", "z": -1.9 }),
        json!({ "target": null, "name": "screen", "z": -0.9 }),
    ];
    assert_eq!(bench.events("task_it"), [&hit, &miss]);
}

#[test]
fn the_hand_s_ray_is_drawn_and_the_gaze_never_stands_in_for_it() {
    let mut bench =
        Bench::new(&format!("{TWO}trial.measure(a=trial.wait_for(Select([left, right], by='hand')).target is right)"));
    bench.look(LEFT);
    bench.ticks(5);
    bench.press(Button::Ask);
    assert_eq!(bench.place_of("cursor"), None);
    bench.body.pointer = Some(Ray::through(Vec3::new(0.2, 1.2, 0.0), RIGHT));
    bench.ticks(2);
    assert!(bench.place_of("cursor").unwrap().distance(RIGHT) < 0.01);
    bench.press(Button::Ask);
    assert_eq!(bench.measures()["a"], 1.0);
}

#[test]
fn a_dwell_goes_on_through_a_blink_and_a_flick_and_starts_again_after_a_look_away() {
    let lost = |bench: &mut Bench| bench.body.gaze = None;
    let aside = |bench: &mut Bench| bench.look(RIGHT);
    // The ticks of the break, and those that it takes after it. 20 came before, of which the first only lands.
    let breaks: [(&dyn Fn(&mut Bench), u32, u32); 4] =
        [(&lost, 20, 27), (&lost, 40, 46), (&aside, 5, 27), (&aside, 15, 46)];
    for (leave, ticks, more) in breaks {
        let mut bench = Bench::new(&format!("{TWO}trial.wait_for(Dwell([left, right], 0.5))"));
        bench.look(LEFT);
        bench.ticks(20);
        leave(&mut bench);
        bench.ticks(ticks);
        bench.look(LEFT);
        bench.ticks(more - 1);
        assert!(bench.events("responded").is_empty(), "{ticks}");
        bench.ticks(1);
        assert_eq!(bench.events("responded")[0]["object"], "left", "{ticks}");
    }
}

#[test]
fn a_button_answers_with_its_label_and_a_timeout_is_false() {
    let mut bench = Bench::new(
        "late = trial.choose('Too late?', ['Yes'], timeout=0.2)
        trial.measure(a=bool(late), b=int(trial.choose('How sure?', range(1, 8)).target))",
    );
    bench.ticks(25);
    let [panel] = &bench.session.stage().panels[..] else { panic!("{:?}", bench.session.stage()) };
    assert!(
        panel
            .widgets
            .iter()
            .all(|widget| widget.rect.min.min_element() > 0.0 && widget.rect.max.cmplt(panel.size).all())
    );
    bench.look(panel.point(panel.widgets[5].rect.center()));
    bench.ticks(10);
    bench.press(Button::Select);
    let measures = bench.measures();
    assert_eq!([measures["a"], measures["b"]], [0.0, 5.0]);
}

#[test]
fn speech_is_waited_for_and_an_unanswered_question_gives_none() {
    let mut bench =
        Bench::new("trial.say('One two three.')\ntrial.measure(a=trial.time, b=trial.ask('Well?') is None)");
    while bench.events("model_failed").is_empty() {
        bench.ticks(1);
        bench.dispatcher.keep_pace();
    }
    let measures = bench.measures();
    assert!((1.3..1.5).contains(&measures["a"]) && measures["b"] == 1.0, "{measures:?}");
}

#[test]
fn memory_lasts_from_trial_to_trial_and_a_global_does_not() {
    let script = "import helper\nseen = []\n@task()\ndef run(trial):\n    seen.append(1); helper.seen.append(1)\n    \
                  trial.memory['n'] = trial.memory.get('n', 0) + 1\n    \
                  trial.event('count', it=[len(seen), len(helper.seen), trial.memory['n'], trial.number])";
    let folder = folder(&[IMPORTS, script].concat(), "remember = true");
    std::fs::write(folder.path().join("helper.py"), "seen = []").unwrap();
    let mut bench = Bench::of(folder);
    // The session has its own copy.
    std::fs::write(bench.folder.path().join("helper.py"), "raise ValueError").unwrap();
    bench.ticks(10);
    assert_eq!(bench.events("task_count"), [&json!({ "it": [1, 1, 1, 1] }), &json!({ "it": [1, 1, 2, 2] })]);
}

#[test]
fn memory_keeps_its_types_and_a_last_sentence_is_said_to_its_end() {
    let script = "KEPT = {1: (2, 3), '$set': {4}, (5, 6): [Vector(1, 2, 3)], 'a': {'b': None}}\n@task()\ndef run(trial):\n    \
                  trial.event('same', it=trial.memory == KEPT); trial.memory = KEPT; trial.say('Well done.', wait=False)";
    let mut bench = Bench::of(folder(&[IMPORTS, script].concat(), "remember = true"));
    bench.ticks(60);
    assert_eq!(bench.session.trial_number(), 1);
    bench.ticks(60);
    assert_eq!(bench.events("task_same"), [&json!({ "it": false }), &json!({ "it": true })]);
}

#[test]
fn an_animation_moves_in_every_tick_and_a_panel_appears_where_the_head_faces() {
    let mut bench = Bench::new(
        "ball = trial.show('ball')
        while not trial.wait_for(Press(), timeout=0):
            ball.move((trial.time, 1, -2))
        trial.choose('Well?', ['Yes'])",
    );
    bench.body.head = Some(Pose::upright(Vec3::new(2.0, 1.5, 1.0), std::f32::consts::FRAC_PI_2));
    let places = [(); 6].map(|()| {
        bench.ticks(1);
        f64::from(bench.place_of("ball").unwrap().x)
    });
    places.windows(2).for_each(|pair| assert_ticks(pair[1] - pair[0], 1));
    bench.press(Button::Ask);
    bench.ticks(1);
    assert!(bench.session.stage().panels[0].pose.position.abs_diff_eq(Vec3::new(0.9, 1.5, 1.0), 0.01));
}
