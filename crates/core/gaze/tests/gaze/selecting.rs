use bevy_math::{Rect, Vec2, Vec3};
use sightline_gaze::{Choice, FlawedTracker, Flaws, Selector, Steady, Target, angle_deg};
use sightline_tick::{Button, Edge, GazeSource, Panel, Pose, Ray, Tone, Widget, WidgetKind};

use crate::{EYES, frame, ray, time_us};

/// Targets 1 and 2 are 4° across and touch at 2°; 3 is far off, at 20°.
struct Bench {
    selector: Selector,
    targets: Vec<Target>,
    source: GazeSource,
    tick: u64,
}

impl Bench {
    fn new(selector: Selector) -> Self {
        let places = [(1, 0.0, 0.5), (2, 4.0, 2.0), (3, 20.0, 30.0)];
        let targets = places.map(|(id, x_deg, far_m)| Target::round(id, ray(x_deg, 0.0).at(far_m), 4.0)).into();
        Self { selector, targets, source: GazeSource::Eye, tick: 0 }
    }

    fn step(&mut self, ray: Option<Ray>, presses: bool) -> Option<Choice> {
        self.tick += 1;
        let mut frame = frame(self.tick, ray, self.source);
        if presses {
            frame.click(time_us(self.tick), Button::Select);
        }
        self.selector.tick(&frame, &self.targets)
    }

    /// Looks so far to the right, or is lost, for some ticks. Gives what that chose.
    fn look(&mut self, x_deg: impl Into<Option<f32>>, ticks: u32) -> Vec<u32> {
        let ray = x_deg.into().map(|x_deg| ray(x_deg, 0.0));
        (0..ticks).filter_map(|_| Some(self.step(ray, false)?.id)).collect()
    }

    fn press(&mut self, x_deg: impl Into<Option<f32>>) -> Option<u32> {
        self.step(x_deg.into().map(|x_deg| ray(x_deg, 0.0)), true).map(|choice| choice.id)
    }
}

fn jittery(jitter_deg: f32) -> impl FnMut(u64, Ray) -> Ray {
    let mut tracker = FlawedTracker::new(Flaws { jitter_deg, ..Flaws::default() }, 1);
    move |tick, ray| tracker.measure(time_us(tick), Pose::default(), Some(ray)).unwrap().0
}

#[test]
fn the_filter_steadies_a_fixation_and_follows_a_saccade_at_its_first_sample() {
    for jitter_deg in [0.05, 0.2, 0.5] {
        let (mut steady, mut measure, mut errors) = (Steady::default(), jittery(jitter_deg), [0.0; 2]);
        for tick in 0..900 {
            let truth = ray(if tick / 90 % 2 == 0 { 0.0 } else { 5.0 }, 0.0);
            let measured = measure(tick, truth);
            let steadied = steady.push(time_us(tick), measured);
            assert!(tick % 90 != 0 || steadied == measured, "tick {tick}");
            if tick > 90 && tick % 90 > 20 {
                errors[0] += angle_deg(measured.direction, truth.direction);
                errors[1] += angle_deg(steadied.direction, truth.direction);
            }
        }
        assert!(errors[1] < errors[0] / 3.0, "{jitter_deg}: {errors:?}");
        assert!((steady.noise_deg() / jitter_deg - 1.0).abs() < 0.3);
    }
}

#[test]
fn a_target_is_as_large_in_degrees_at_any_distance() {
    for (id, centre_deg) in [(1, 0.0), (3, 20.0)] {
        for (off_deg, hovered) in [(-1.95, Some(id)), (-2.05, None)] {
            let mut bench = Bench::new(Selector::default());
            bench.look(centre_deg + off_deg, 1);
            assert_eq!(bench.selector.hovered(), hovered);
        }
    }
}

#[test]
fn a_noisy_gaze_on_a_border_does_not_flicker_and_a_mouse_is_exact() {
    let (mut bench, mut measure, mut changes) = (Bench::new(Selector::default()), jittery(0.3), 0);
    for tick in 0..990 {
        let before = bench.selector.hovered();
        bench.step(Some(measure(tick, ray(2.0, 0.0))), false);
        changes += u32::from(tick > 90 && bench.selector.hovered() != before);
    }
    assert_eq!(changes, 0);
    for (source, hovered) in [(GazeSource::Eye, 1), (GazeSource::Mouse, 2)] {
        let mut bench = Bench { source, ..Bench::new(Selector::default()) };
        bench.look(0.0, 30);
        bench.look(2.3, 30);
        assert_eq!(bench.selector.hovered(), Some(hovered));
        bench.look(2.7, 30);
        assert_eq!(bench.selector.hovered(), Some(2));
    }
}

#[test]
fn a_click_selects_what_the_eyes_have_just_left() {
    let after = |source, x_deg: f32, ticks| {
        let mut bench = Bench { source, ..Bench::new(Selector::default()) };
        bench.look(0.0, 30);
        // The saccade crosses target 2.
        bench.look(4.0, 1);
        bench.look(x_deg, ticks);
        bench.press(x_deg)
    };
    assert_eq!([3, 14, 20].map(|ticks| after(GazeSource::Eye, 12.0, ticks)), [Some(1), Some(1), None]);
    assert_eq!([3, 12].map(|ticks| after(GazeSource::Eye, 20.0, ticks)), [Some(1), Some(3)]);
    assert_eq!(after(GazeSource::Mouse, 20.0, 0), Some(3));
}

#[test]
fn a_click_counts_from_when_it_began_within_a_slow_frame() {
    let mut bench = Bench::new(Selector::default());
    bench.look(0.0, 30);
    let mut slow = frame(31, Some(ray(0.0, 0.0)), GazeSource::Eye);
    slow.samples.extend((32..70).flat_map(|tick| frame(tick, Some(ray(20.0, 0.0)), GazeSource::Eye).samples));
    slow.edges.extend([(31, true), (69, false)].map(|(at, pressed)| Edge {
        time_us: time_us(at),
        button: Button::Select,
        pressed,
    }));
    let choice = bench.selector.tick(&slow, &bench.targets).unwrap();
    assert_eq!((choice.id, choice.time_us, bench.selector.hovered()), (1, time_us(31), Some(3)));
    assert!(angle_deg(choice.ray.direction, Vec3::NEG_Z) < 0.01);
}

#[test]
fn blinks_and_silence_select_nothing() {
    let mut bench = Bench::new(Selector::with_dwell(0.5));
    assert_eq!((bench.look(0.0, 30), bench.press(None), bench.look(None, 200)), (vec![], None, vec![]));
    assert_eq!((bench.selector.hovered(), bench.selector.ray()), (None, None));
    bench.look(0.0, 20);
    let mut silent = sightline_tick::InputFrame::default();
    silent.click(time_us(bench.tick + 45), Button::Select);
    assert_eq!(bench.selector.tick(&silent, &bench.targets), None);
}

#[test]
fn a_dwell_chooses_once_for_each_look_and_waits_out_a_blink() {
    let mut bench = Bench::new(Selector::with_dwell(0.5));
    assert_eq!([bench.look(0.0, 45), bench.look(0.0, 2), bench.look(0.0, 200)], [vec![], vec![1], vec![]]);
    // A spike is not a new look.
    assert_eq!([bench.look(9.0, 1), bench.look(0.0, 90)], [[0_u32; 0]; 2]);
    assert_eq!([bench.look(20.0, 30), bench.look(None, 20), bench.look(20.0, 15)], [[0_u32; 0]; 3]);
    assert!((0.9..1.0).contains(&bench.selector.dwelt().unwrap()));
    assert_eq!(bench.look(20.0, 3), [3]);
    assert_eq!([bench.look(0.0, 40), bench.look(None, 60), bench.look(0.0, 40)], [[0_u32; 0]; 3]);
    assert_eq!(bench.look(0.0, 10), [1]);
}

#[test]
fn buttons_are_where_their_panel_says_and_a_hand_overrules_the_eyes() {
    let button = |id: u32, tone| Widget {
        rect: Rect::new(0.05 + 0.3 * id as f32, 0.05, 0.3 + 0.3 * id as f32, 0.2),
        tone,
        kind: WidgetKind::Button { id, label: String::new(), em: 0.03, selected: false, hovered: false },
    };
    let widgets = vec![button(0, Tone::Normal), button(1, Tone::Accent), button(2, Tone::Quiet)];
    let pose = Pose::upright(EYES + Vec3::new(-0.5, 0.1, -0.8), 0.6);
    let panel = Panel { id: "p".into(), pose, size: Vec2::new(1.0, 0.5), overlay: true, widgets };
    let (targets, mut selector, mut hits) = (Vec::from_iter(Target::buttons(&panel)), Selector::with_dwell(0.0), 0);
    for at in 0..4000 {
        let hand =
            Ray::through(EYES - Vec3::Y * 0.4, panel.point(Vec2::new((at % 80) as f32, (at / 80) as f32) * 0.0131));
        let mut frame = frame(at, Some(ray(0.0, 0.0)), GazeSource::Eye);
        frame.samples[0].body.pointer = Some(hand);
        assert_eq!(selector.tick(&frame, &targets), None);
        assert_eq!(selector.hovered(), panel.button_at(&hand).filter(|&id| id != 2));
        hits += u32::from(selector.hovered().is_some());
    }
    assert!(hits > 300);
}

#[test]
fn a_flawed_tracker_has_the_flaws_that_it_was_given() {
    let flaws: Flaws = "Offset_deg=2, delay_ms=100,dropouts_percent=10".parse().unwrap();
    assert_eq!(flaws.to_string().parse(), Ok(flaws));
    assert_eq!("delay_ms=0,typical".parse(), Ok(Flaws { delay_ms: 0.0, ..Flaws::TYPICAL }));
    for (text, cause) in [("jiter_deg=1", "`jitter_deg`?"), ("delay_ms=nan", "0 to 1000"), ("", "no flaw")] {
        assert!(text.parse::<Flaws>().unwrap_err().contains(cause));
    }
    let truth = |tick: u64| ray((tick % 50) as f32, 0.0);
    let run = |seed| {
        let mut tracker = FlawedTracker::new(flaws, seed);
        Vec::from_iter((0..27_000).map(|tick| tracker.measure(time_us(tick), Pose::default(), Some(truth(tick)))))
    };
    let measured = run(1);
    assert!(measured == run(1) && measured != run(2));
    assert!((2300..3100).contains(&measured.iter().filter(|it| it.is_none()).count()));
    for (tick, (ray, age_us)) in (0..).zip(measured).filter_map(|(tick, it)| Some((tick, it?))) {
        assert_eq!(age_us, 100_000);
        assert!((angle_deg(ray.direction, truth(tick - 9).direction) - 2.0).abs() < 0.001);
    }
}
