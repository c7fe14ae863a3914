//! A participant in a headset, from readings made by hand.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

use bevy_math::{Quat, Rect, Vec2, Vec3, Vec3Swizzles};
use sightline_headset::{
    Controller, EyeSample, EyeWatch, Eyes, Fit, HeadsetInput, Joints, Moment, SpaceChange, Tracking,
};
use sightline_tick::{AskButton, Body, Button, GazeSource, Panel, Pose, Report, Room, Solid, Tone, Widget, WidgetKind};

const START: Vec3 = Vec3::new(1.0, 0.0, 1.0);
const EYES: Vec3 = Vec3::new(1.0, 1.7, 1.0);

struct Lab {
    wearer: HeadsetInput,
    now: Tracking,
    panels: Vec<Panel>,
    paused: bool,
}

fn room() -> Room {
    let solid = |min: [f32; 3], max: [f32; 3]| Solid { min: min.into(), max: max.into() };
    let counter = solid([-3.0, 0.0, -3.0], [3.0, 0.9, -1.0]);
    Room { inside: solid([-3.0, 0.0, -3.0], [3.0, 2.6, 3.0]), solids: vec![counter], start: Pose::upright(START, 0.0) }
}

impl Lab {
    /// Standing at the origin of the headset's space, with both controllers pointing ahead.
    fn new(fit: Fit) -> Self {
        let controllers = [-0.2, 0.2].map(|x| {
            let pose = Some(Pose::upright(Vec3::new(x, 1.3, -0.3), 0.0));
            Controller { kind: "Touch", grip: pose, aim: pose, ..Controller::default() }
        });
        let head = Some(Pose::upright(Vec3::Y * 1.7, 0.0));
        let now = Tracking { passed_s: 1.0 / 90.0, worn: true, head, controllers, ..Tracking::default() };
        Self { wearer: HeadsetInput::new(room(), fit), now, panels: Vec::new(), paused: false }
    }

    /// The last moment, with all clicks and reports on the way.
    fn wait(&mut self, seconds: f32) -> Moment {
        (0..(seconds * 90.0).max(1.0) as u32).fold(Moment::default(), |before, _| {
            let moment = self.wearer.read(&self.now, &self.panels, self.paused);
            let (clicks, reports) = ([before.clicks, moment.clicks], [before.reports, moment.reports]);
            Moment { clicks: clicks.concat(), reports: reports.concat(), ..moment }
        })
    }

    fn body(&mut self) -> Body {
        self.wait(0.0).body
    }

    fn head(&mut self) -> Pose {
        self.body().head.unwrap()
    }

    fn grips(&mut self) -> bool {
        self.body().hands[1].unwrap().grip
    }

    fn flick(&mut self, x: f32, y: f32) -> Moment {
        self.now.controllers[1].stick = Vec2::new(x, y);
        let aiming = self.wait(0.5);
        self.now.controllers[1].stick = Vec2::ZERO;
        self.wait(0.0);
        aiming
    }

    /// One large button, a metre ahead.
    fn show_button(&mut self, hovered: bool) {
        let kind = WidgetKind::Button { id: 0, label: String::new(), em: 0.03, selected: false, hovered };
        let widgets = vec![Widget { rect: Rect::new(0.0, 0.0, 1.0, 1.0), tone: Tone::Normal, kind }];
        let pose = Pose::upright(Vec3::new(1.0, 1.5, 0.0), 0.0);
        self.panels = vec![Panel { id: "page".into(), pose, size: Vec2::ONE, overlay: true, widgets }];
    }
}

/// A hand with the given gap between thumb and index finger, and the other tips that far from the palm.
fn joints(at: Vec3, gap: f32, reach: f32) -> Option<Joints> {
    let mut joints = [Pose::upright(at, 0.0); 26];
    for (joint, offset) in
        [(5, [-gap, 0.0, -0.08]), (10, [0.0, 0.0, -0.08]), (15, [0.0, 0.0, -reach]), (20, [0.0, 0.0, -reach])]
    {
        joints[joint].position += Vec3::from(offset);
    }
    Some(joints)
}

fn told(moment: &Moment, what: &str, value: &str) -> bool {
    moment.reports.contains(&Report::Device { what: what.into(), value: value.into() })
}

#[test]
fn wherever_the_headset_is_put_on_is_the_start_and_real_steps_outlast_a_new_trial() {
    let mut lab = Lab::new(Fit::default());
    (lab.now.worn, lab.now.head) = (false, Some(Pose::upright(Vec3::new(9.0, 0.7, 9.0), 1.0)));
    lab.wait(1.0);
    let real = Pose::upright(Vec3::new(-0.6, 1.7, 0.4), 2.0);
    (lab.now.worn, lab.now.head) = (true, Some(real));
    assert!(lab.head().position.abs_diff_eq(EYES, 1e-4) && lab.head().yaw_rad().abs() < 1e-4);

    lab.now.head = Some(real * Pose::upright(Vec3::NEG_Z * 0.5, 0.0));
    lab.flick(1.0, 0.0);
    lab.wearer.return_to_start();
    assert!(lab.head().position.abs_diff_eq(EYES - Vec3::Z * 0.5, 1e-4) && lab.head().yaw_rad().abs() < 1e-4);
    lab.now.controllers[0].buttons[1] = true;
    assert!(told(&lab.wait(1.0), "moved", "recentred") && lab.head().position.abs_diff_eq(EYES, 1e-4));
}

#[test]
fn a_held_stick_turns_once_about_the_head() {
    let mut lab = Lab::new(Fit::default());
    lab.wait(0.1);
    lab.now.head = Some(Pose::upright(Vec3::new(0.7, 1.7, 0.2), 0.0));
    let before = lab.head().position;
    lab.flick(1.0, 0.1);
    assert!((lab.head().yaw_rad().to_degrees() + 30.0).abs() < 0.01 && lab.head().position.abs_diff_eq(before, 1e-4));
}

#[test]
fn a_teleport_lands_on_its_mark_and_never_in_furniture_or_a_wall() {
    for (turn, tilt) in (0..12).flat_map(|turn| (-3..=5).map(move |tilt| (turn as f32 * 0.52, tilt as f32 * 0.3))) {
        let mut lab = Lab::new(Fit::default());
        lab.now.controllers[1].aim.as_mut().unwrap().rotation =
            Quat::from_rotation_y(turn) * Quat::from_rotation_x(tilt);
        let aiming = lab.flick(0.0, 1.0);
        assert_eq!(aiming.body.head.unwrap().position, EYES, "not before the stick is let go");
        let (mark, head) = (aiming.landing.unwrap().position, lab.head().position);
        assert!(head.abs_diff_eq(mark.with_y(1.7), 1e-4) && room().is_free(mark.xz()));
    }
    let mut lab = Lab::new(Fit::default());
    lab.flick(0.0, 1.0);
    assert!((-0.78..-0.6).contains(&lab.head().position.z), "aiming at a counter puts one in front of it");
}

#[test]
fn a_seated_participant_stands_and_can_crouch() {
    let mut lab = Lab::new(Fit { seated: true, ..Fit::default() });
    lab.now.head = Some(Pose::upright(Vec3::Y * 1.15, 0.0));
    assert!(told(&lab.wait(0.1), "lift_m", "0.47") && (lab.head().position.y - 1.62).abs() < 1e-4);
    lab.flick(0.0, -1.0);
    assert!((lab.head().position.y - 1.07).abs() < 1e-4);
    lab.wearer.fit.seated = false;
    assert!((lab.head().position.y - 1.15).abs() < 1e-4);
}

#[test]
fn controllers_held_as_for_a_handshake_give_palms_that_face_each_other() {
    let mut lab = Lab::new(Fit::default());
    for controller in &mut lab.now.controllers {
        controller.grip.as_mut().unwrap().rotation = Quat::from_rotation_x(50_f32.to_radians());
    }
    for (hand, inwards) in lab.body().hands.into_iter().zip([Vec3::X, Vec3::NEG_X]) {
        let pose = hand.unwrap().pose;
        assert!(
            pose.forward().abs_diff_eq(Vec3::NEG_Z, 1e-4) && (pose.rotation * Vec3::NEG_Y).abs_diff_eq(inwards, 1e-4)
        );
    }
}

#[test]
fn the_trigger_chooses_where_it_rests_on_a_button_and_otherwise_grabs() {
    let mut lab = Lab::new(Fit::default());
    lab.show_button(true);
    lab.wait(0.05);
    lab.now.controllers[1].trigger = 1.0;
    assert!(lab.wait(1.0).clicks.is_empty() && lab.grips(), "the ray was only passing");
    lab.now.controllers[1].trigger = 0.45;
    assert!(lab.grips(), "a finger that relaxes has not let go");
    lab.now.controllers[1].trigger = 0.0;
    assert!(!lab.grips());

    lab.now.controllers[0].trigger = 1.0;
    let moment = lab.wait(1.0);
    assert!(moment.clicks == [Button::Select] && !moment.body.hands[0].unwrap().grip);
    assert!(moment.body.pointer.unwrap().origin.x < START.x, "the ray goes to the hand that chose");
}

#[test]
fn a_button_that_the_task_does_not_offer_leaves_the_hand_free_to_grab() {
    let mut lab = Lab::new(Fit::default());
    lab.show_button(false);
    lab.wait(1.0);
    lab.now.controllers[1].trigger = 1.0;
    assert!(lab.wait(0.1).clicks.is_empty() && lab.grips());
}

#[test]
fn gaze_can_do_the_pointing() {
    let mut lab = Lab::new(Fit { point_with_gaze: true, ..Fit::default() });
    lab.show_button(true);
    lab.now.controllers[1].aim.as_mut().unwrap().rotation = Quat::from_rotation_y(2.0);
    lab.wait(0.5);
    lab.now.controllers[1].trigger = 1.0;
    let moment = lab.wait(0.1);
    assert!(moment.clicks == [Button::Select] && moment.body.pointer.is_none());

    let ahead = lab.now.head;
    for (left_s, clicks) in [(0.1, 1), (0.3, 0)] {
        (lab.now.head, lab.now.controllers[1].trigger) = (ahead, 0.0);
        lab.wait(0.5);
        lab.now.head.as_mut().unwrap().rotation = Quat::from_rotation_y(2.0);
        lab.wait(left_s);
        lab.now.controllers[1].trigger = 1.0;
        assert_eq!(lab.wait(0.1).clicks.len(), clicks, "{left_s} s after the gaze left");
    }
}

#[test]
fn buttons_switch_only_when_held_and_swap_sides_for_the_left_hand() {
    for (left_handed, switch) in [(false, 0), (true, 2)] {
        let mut lab = Lab::new(Fit { left_handed, ..Fit::default() });
        assert_eq!(lab.body().pointer.unwrap().origin.x < START.x, left_handed);
        lab.now.controllers[1].buttons[0] = true;
        assert_eq!((lab.wait(0.2).clicks, lab.wait(3.0).clicks), (vec![], vec![Button::Switch(switch)]));
    }
}

#[test]
fn a_bare_hand_holds_by_pinch_or_fist_and_through_a_dropout() {
    let (mut lab, at) = (Lab::new(Fit::default()), Vec3::new(0.2, 1.5, -0.4));
    lab.now.controllers[1] = Controller::default();
    let shapes =
        [(0.07, 0.09, false), (0.03, 0.09, false), (0.01, 0.09, true), (0.03, 0.09, true), (0.07, 0.09, false)];
    for (gap, reach, grips) in shapes.into_iter().chain([(0.07, 0.04, true)]) {
        lab.now.joints[1] = joints(at, gap, reach);
        assert_eq!(lab.grips(), grips, "{gap} {reach}");
    }
    let body = lab.body();
    let wrist = body.hands[1].unwrap().pose.point(body.fingers[1].unwrap()[0]);
    assert!(wrist.abs_diff_eq(START + at, 1e-4));
    lab.now.joints[1] = None;
    assert_eq!((lab.body().hands[1], lab.body().fingers[1]), (None, None));
    lab.now.joints[1] = joints(at, 0.07, 0.065);
    assert!(lab.grips());
}

#[test]
fn a_bare_hand_teleports_by_pinching_at_the_floor_but_not_while_it_carries() {
    let (mut lab, down) = (Lab::new(Fit { tracked_hands: true, ..Fit::default() }), Vec3::new(0.15, 1.15, -0.3));
    lab.now.joints[1] = joints(down.with_y(1.5), 0.01, 0.09);
    lab.wait(0.5);
    lab.now.joints[1] = joints(down, 0.01, 0.09);
    assert!(lab.wait(1.0).landing.is_none() && lab.grips());
    lab.now.joints[1] = joints(down, 0.07, 0.09);
    let mark = lab.wait(1.0).landing.unwrap().position;
    lab.now.joints[1] = joints(down, 0.01, 0.09);
    assert!(!lab.grips() && mark.z < 0.0 && lab.head().position.abs_diff_eq(mark.with_y(1.7), 0.01));
}

#[test]
fn what_is_held_when_the_headset_comes_off_is_still_held_afterwards() {
    let mut lab = Lab::new(Fit::default());
    lab.now.controllers[1].squeeze = 1.0;
    assert!(lab.grips() && lab.wearer.is_present());
    (lab.now.worn, lab.now.controllers[1].squeeze) = (false, 0.0);
    assert!(told(&lab.wait(0.0), "worn", "false") && !lab.wearer.is_present());
    (lab.now.worn, lab.paused, lab.now.controllers[1].trigger) = (true, true, 1.0);
    assert!(lab.wait(0.0).triggered);
    lab.flick(0.0, 1.0);
    lab.paused = false;
    lab.wait(0.2);
    lab.now.controllers[1].trigger = 0.0;
    assert!(lab.wait(1.0).body.hands[1].unwrap().grip && lab.head().position == EYES);
    lab.now.controllers[1].squeeze = 1.0;
    assert!(lab.grips());
    lab.now.controllers[1].squeeze = 0.0;
    assert!(!lab.grips());
}

#[test]
fn what_is_lost_is_lost_and_the_head_never_stands_in_for_the_eyes() {
    let mut lab = Lab::new(Fit { eye_gaze: true, ..Fit::default() });
    let eye = EyeSample { pose: Pose::upright(Vec3::Y * 1.7, 0.3), measured_ns: -14_000_000, ..EyeSample::default() };
    lab.now.eye = Some(eye);
    let body = lab.body();
    assert!(body.gaze.is_some_and(|gaze| gaze.source == GazeSource::Eye && gaze.ray.direction.x < -0.29));
    assert_eq!(body.gaze_age_us, 14_000);
    for lost in [None, Some(EyeSample { measured_ns: -900_000_000, ..eye })] {
        lab.now.eye = lost;
        assert_eq!(lab.body().gaze, None);
    }
    lab.wearer.fit.eye_gaze = false;
    let moment = lab.wait(0.0);
    assert!(told(&moment, "gaze_source", "head") && moment.body.gaze.unwrap().source == GazeSource::Head);

    (lab.now.head, lab.now.controllers) = (None, Default::default());
    assert!(lab.wait(0.5).body == Body::default() && lab.wearer.is_present());
    lab.wait(0.6);
    assert!(!lab.wearer.is_present());
}

#[test]
fn a_silent_eye_tracker_is_caught_but_a_blink_or_a_headset_on_the_table_is_not() {
    let mut watch = EyeWatch::default();
    let mut after = |seconds: u32, worn, sends: bool| {
        let eye = sends.then_some(EyeSample::default());
        (0..seconds * 90)
            .for_each(|_| watch.watch(&Tracking { passed_s: 1.0 / 90.0, worn, eye, ..Tracking::default() }));
        watch.eyes()
    };
    assert_eq!([after(60, false, false), after(5, true, false)], [Eyes::Unknown, Eyes::Silent]);
    assert_eq!(
        [after(1, true, true), after(1, true, false), after(4, true, false)],
        [Eyes::Working, Eyes::Working, Eyes::Silent]
    );
}

#[test]
fn a_ring_is_a_thumb_on_the_button_or_near_the_finger_and_is_let_go_in_a_pause() {
    let mut lab = Lab::new(Fit::default());
    lab.now.controllers[1].touched = true;
    assert_eq!(edge(&lab.wait(0.0), Button::Touch), None);
    lab.wearer.profile.ring = true;
    assert_eq!([edge(&lab.wait(0.0), Button::Touch), edge(&lab.wait(0.0), Button::Touch)], [Some(true), None]);
    lab.now.controllers[1].buttons[0] = true;
    let moment = lab.wait(0.2);
    assert!(moment.clicks == [Button::Select] && moment.body.pointer.is_none());
    for paused in [true, false] {
        lab.paused = paused;
        assert_eq!(edge(&lab.wait(0.0), Button::Touch), Some(!paused));
    }

    lab.now.controllers[1] = Controller::default();
    for (gap, touch, clicks) in
        [(0.1, Some(false), 0), (0.05, Some(true), 0), (0.01, None, 1), (0.06, None, 0), (0.01, None, 1)]
    {
        lab.now.joints[1] = joints(Vec3::new(0.2, 1.5, -0.4), gap, 0.09);
        let moment = lab.wait(0.0);
        assert_eq!((edge(&moment, Button::Touch), moment.clicks.len()), (touch, clicks), "{gap}");
    }
}

#[test]
fn a_trigger_asks_while_it_is_held_anywhere_or_else_only_at_the_face() {
    for (button, hand, asks) in [
        (AskButton::Main, Vec3::new(0.2, 1.0, -0.4), true),
        (AskButton::AtFace, Vec3::new(0.2, 1.0, -0.4), false),
        (AskButton::AtFace, Vec3::new(0.05, 1.5, -0.1), true),
        (AskButton::WithGrip, Vec3::new(0.2, 1.0, -0.4), true),
    ] {
        let mut lab = Lab::new(Fit::default());
        lab.wearer.profile.ask_button = Some(button);
        lab.now.controllers[1].grip = Some(Pose::upright(hand, 0.0));
        lab.now.controllers[1].trigger = 1.0;
        let moment = lab.wait(0.0);
        let grips = !asks || button == AskButton::WithGrip;
        assert_eq!((edge(&moment, Button::Ask), moment.body.hands[1].unwrap().grip), (asks.then_some(true), grips));
        assert_eq!(edge(&lab.wait(0.0), Button::Ask), None);
        lab.now.controllers[1].trigger = 0.0;
        assert_eq!(edge(&lab.wait(0.0), Button::Ask), asks.then_some(false));
    }
}

/// Whether a held button has just gone down or up.
fn edge(moment: &Moment, button: Button) -> Option<bool> {
    moment.held.iter().find(|held| held.0 == button).map(|held| held.1)
}

#[test]
fn a_held_index_controller_is_open_and_a_fist_that_holds_nothing_chooses() {
    let mut lab = Lab::new(Fit::default());
    (lab.now.controllers[1].kind, lab.now.controllers[1].squeeze) = (Controller::INDEX, 0.05);
    assert!(!lab.grips());
    for (force, grips) in [(0.45, true), (0.15, true), (0.05, false)] {
        lab.now.controllers[1].squeeze = force;
        assert_eq!(lab.grips(), grips, "{force}");
    }
    // A task marks no button for a hand that holds something.
    for (is_marked, clicks) in [(true, 1), (false, 0)] {
        lab.show_button(is_marked);
        (lab.now.controllers[1].squeeze, lab.now.controllers[1].trigger) = (1.0, 0.0);
        lab.wait(0.5);
        lab.now.controllers[1].trigger = 1.0;
        assert_eq!(lab.wait(0.1).clicks.len(), clicks);
    }
}

#[test]
fn a_change_of_the_runtimes_spaces_waits_for_its_time_and_moves_nobody_in_a_trial() {
    let shift = Pose::upright(Vec3::new(0.8, 0.0, -0.3), 0.7);
    let floor = |in_previous| vec![(true, in_previous)];
    // What is announced, whether poses then jump, whether a trial runs, and whether the participant is recentred.
    let cases = [
        (floor(None), false, true, false),
        (floor(Some(Pose::default())), false, false, false),
        (floor(Some(shift)), true, true, false),
        (floor(None), true, true, false),
        (vec![(false, None), (true, Some(shift))], true, true, false),
        (vec![(false, None), (true, Some(shift))], true, false, true),
    ];
    for (hz, (announced, jumps, in_trial, recentres)) in
        [72, 90, 120].iter().flat_map(|hz| cases.iter().map(move |it| (hz, it)))
    {
        let mut lab = Lab::new(Fit::default());
        lab.wearer.profile.in_trial = *in_trial;
        lab.wait(0.1);
        let real = Pose::upright(Vec3::new(0.5, 1.7, 0.2), 0.4);
        lab.now.head = Some(real);
        let (before, period_ns) = (lab.head(), 1_000_000_000 / hz);
        let change = |&(is_floor, in_previous)| SpaceChange { from_ns: 4 * period_ns, is_floor, in_previous };
        lab.now.space_changes = announced.iter().map(change).collect();
        for frame in 0..8 {
            lab.now.display_ns = frame * period_ns;
            lab.now.head = Some(if *jumps && frame >= 4 { shift.inverse() * real } else { real });
            let (head, expected) =
                (lab.head(), if *recentres && frame >= 4 { Pose::upright(EYES, 0.0) } else { before });
            lab.now.space_changes.clear();
            let is_there =
                head.position.distance(expected.position) < 1e-4 && head.forward().distance(expected.forward()) < 1e-4;
            assert!(is_there, "{announced:?} at {hz} Hz, frame {frame}: {head:?}");
        }
    }
}
