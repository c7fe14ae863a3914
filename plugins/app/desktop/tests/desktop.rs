//! Whole frames of window events against the ticks that follow them.
#![allow(clippy::unwrap_used, reason = "a test's helpers may panic too")]

use std::sync::mpsc::{Sender, channel};

use bevy::{
    input::{
        ButtonState,
        keyboard::{Key, KeyboardFocusLost, KeyboardInput},
        mouse::{MouseButtonInput, MouseScrollUnit, MouseWheel},
        touch::TouchPhase,
    },
    prelude::*,
    window::WindowEvent,
};
use sightline_desktop::{Desk, DesktopInput};
use sightline_tick::{
    AskButton, Body, Button, Controls, Hand, Hint, InputFrame, Outcome, Panel, Pose, Puppet, Room, Signal, Solid,
    Stage, Tone, Trial, Widget, WidgetKind,
};

const WINDOW: Entity = Entity::PLACEHOLDER;
const CENTRE: (f32, f32) = (640.0, 360.0);

struct Idle;

impl Trial for Idle {
    fn tick(&mut self, _: &InputFrame, _: &Body, _: &mut Vec<Signal>) {}
    fn stage(&self, _: &mut Stage) {}
    fn is_finished(&self) -> bool {
        false
    }
    fn outcome(&self) -> Outcome {
        Outcome::default()
    }
}

struct Spy(Sender<Controls>);

impl Puppet for Spy {
    fn hands(&mut self, _: &dyn Trial, _: &Body, controls: Controls) -> [Option<Hand>; 2] {
        self.0.send(controls).unwrap();
        [None; 2]
    }
    fn hints(&self, _: &dyn Trial, _: &Body) -> Vec<Hint> {
        Vec::new()
    }
    fn legend(&self) -> Vec<Hint> {
        Vec::new()
    }
}

fn desktop() -> DesktopInput {
    let inside = Solid { min: Vec3::new(-3.0, 0.0, -2.0), max: Vec3::splat(3.0) };
    DesktopInput::new(Room { inside, solids: Vec::new(), start: Pose::default() })
}

/// One frame of a second: all its events, then all its ticks.
fn frame(desktop: &mut DesktopInput, events: &[Vec<WindowEvent>], panels: &[Panel]) -> Vec<(Desk, Controls)> {
    let (sender, heard) = channel();
    desktop.set_puppet(Some(Box::new(Spy(sender))));
    events.iter().flatten().for_each(|event| desktop.read(event, Vec2::new(1280.0, 720.0)));
    (0..90).map(|tick| (desktop.tick(tick, panels, Some(&Idle)), heard.recv().unwrap())).collect()
}

fn point((x, y): (f32, f32)) -> Vec<WindowEvent> {
    vec![CursorMoved { window: WINDOW, position: Vec2::new(x, y), delta: None }.into()]
}

fn press(button: MouseButton) -> Vec<WindowEvent> {
    vec![MouseButtonInput { button, state: ButtonState::Pressed, window: WINDOW }.into()]
}

fn tap(key_code: KeyCode) -> Vec<WindowEvent> {
    let input =
        |state| KeyboardInput { key_code, logical_key: Key::Space, state, text: None, repeat: false, window: WINDOW };
    vec![input(ButtonState::Pressed).into(), input(ButtonState::Released).into()]
}

fn hold(key_code: KeyCode) -> Vec<WindowEvent> {
    tap(key_code)[..1].into()
}

fn body(desk: &Desk) -> Body {
    desk.frame.samples[0].body
}

#[test]
fn each_press_of_a_slow_frame_gets_one_tick_in_order_with_its_own_pointer() {
    let click = || press(MouseButton::Left);
    let (left, right) = (point((100.0, 360.0)), point((1200.0, 360.0)));
    let events =
        [left, click(), tap(KeyCode::KeyF), right, click(), tap(KeyCode::Digit3), tap(KeyCode::KeyG), point(CENTRE)];
    let ticks = frame(&mut desktop(), &events, &[]);
    let seen = ticks.iter().filter_map(|(desk, controls)| match controls {
        Controls { click: true, .. } if body(desk).gaze.unwrap().ray.direction.x < -0.5 => Some("left"),
        Controls { click: true, .. } if body(desk).gaze.unwrap().ray.direction.x > 0.5 => Some("right"),
        Controls { use_pressed: true, use_held: true, .. } => Some("use"),
        Controls { drop: true, .. } => Some("drop"),
        _ => desk.frame.presses().eq([Button::Switch(2)]).then_some("switch"),
    });
    assert_eq!(seen.collect::<Vec<_>>(), ["left", "use", "right", "switch", "drop"]);
    assert!(!ticks[89].1.use_held);
}

#[test]
fn a_tap_moves_a_little_a_held_key_walks_and_walls_stop_it() {
    let mut desktop = desktop();
    frame(&mut desktop, &[tap(KeyCode::KeyD)], &[]);
    assert!((0.05..0.15).contains(&desktop.head().position.x));
    frame(&mut desktop, &[hold(KeyCode::KeyW)], &[]);
    assert!((desktop.head().position.z + 1.4).abs() < 0.01);
    frame(&mut desktop, &[], &[]);
    assert!((desktop.head().position.z + 2.0 - Room::WALKER_RADIUS).abs() < 0.02);
}

#[test]
fn losing_the_focus_lets_go_of_keys_and_leaving_loses_the_gaze() {
    let mut desktop = desktop();
    let ticks = frame(&mut desktop, &[point(CENTRE), hold(KeyCode::KeyC)], &[]);
    assert!(desktop.head().position.y < 1.1 && body(&ticks[89].0).gaze.is_some());
    let ticks = frame(&mut desktop, &[vec![KeyboardFocusLost.into(), CursorLeft { window: WINDOW }.into()]], &[]);
    assert!(desktop.head().position.y > 1.6 && body(&ticks[0].0).gaze.is_none());
}

#[test]
fn dragging_right_and_up_turns_right_and_up() {
    let mut desktop = desktop();
    frame(&mut desktop, &[point(CENTRE), press(MouseButton::Right), point((900.0, 100.0))], &[]);
    assert!(desktop.head().forward().x > 0.4 && desktop.head().forward().y > 0.2);
}

#[test]
fn a_click_goes_to_a_button_or_the_hands_but_not_through_the_operators_view() {
    let kind = WidgetKind::Button { id: 1, label: String::new(), em: 0.02, selected: false, hovered: false };
    let widgets = vec![Widget { rect: Rect::new(0.0, 0.0, 0.2, 0.2), tone: Tone::Normal, kind }];
    let mut desktop = desktop();
    let pose = desktop.head() * Pose::upright(Vec3::NEG_Z, 0.0);
    let panels = [Panel { id: "panel".into(), pose, size: Vec2::splat(0.2), overlay: false, widgets }];
    desktop.covered = vec![Rect::new(0.0, 0.0, 50.0, 50.0)];
    let selects_and_clicks = |desktop: &mut DesktopInput, at| {
        let ticks = frame(desktop, &[point(at), press(MouseButton::Left)], &panels);
        (ticks.iter().flat_map(|tick| tick.0.frame.presses()).count(), ticks.iter().filter(|tick| tick.1.click).count())
    };
    assert_eq!(selects_and_clicks(&mut desktop, CENTRE), (1, 0));
    assert_eq!(selects_and_clicks(&mut desktop, (900.0, 360.0)), (0, 1));
    assert_eq!(selects_and_clicks(&mut desktop, (20.0, 20.0)), (0, 0));
    desktop.set_locked(true);
    assert_eq!(selects_and_clicks(&mut desktop, CENTRE), (0, 0));
    assert!(frame(&mut desktop, &[tap(KeyCode::Escape)], &[])[0].0.escape);
}

#[test]
fn a_touchpads_pixels_add_up_to_notches() {
    let scroll = MouseWheel { unit: MouseScrollUnit::Pixel, x: 0.0, y: 12.5, window: WINDOW, phase: TouchPhase::Moved };
    let ticks = frame(&mut desktop(), &[vec![scroll.into(); 9]], &[]);
    assert_eq!(ticks.iter().map(|tick| tick.1.wheel).sum::<i32>(), 2);
}

#[test]
fn a_trackers_flaws_reach_the_gaze_and_the_record() {
    let mut desktop = desktop();
    desktop.set_tracker("offset_deg=3".parse().unwrap(), 1);
    let ticks = frame(&mut desktop, &[point(CENTRE)], &[]);
    let off_deg = body(&ticks[89].0).gaze.unwrap().ray.direction.angle_between(desktop.head().forward()).to_degrees();
    assert!((off_deg - 3.0).abs() < 0.01, "{off_deg}");
    let reports = Vec::from_iter(ticks.iter().flat_map(|(desk, _)| &desk.frame.reports));
    assert!(reports.len() == 1 && format!("{reports:?}").contains("offset_deg=3,jitter_deg=0"));
}

#[test]
fn a_ring_is_touched_by_shift_or_a_clickers_latch_and_clicks_anywhere() {
    let mut desktop = desktop();
    desktop.set_profile(sightline_tick::InputProfile { ring: true, ..default() });
    let events = [
        tap(KeyCode::ShiftLeft),
        tap(KeyCode::PageUp),
        tap(KeyCode::PageDown),
        press(MouseButton::Left),
        tap(KeyCode::KeyT),
    ];
    let edges = frame(&mut desktop, &events, &[]).into_iter().flat_map(|(desk, _)| desk.frame.edges);
    let told =
        edges.filter(|edge| edge.pressed || edge.button == Button::Touch).map(|edge| (edge.button, edge.pressed));
    let (touch, click) = (|pressed| (Button::Touch, pressed), (Button::Select, true));
    assert_eq!(Vec::from_iter(told), [touch(true), touch(false), touch(true), click, click, touch(false)]);
    assert!(desktop.head().forward().y.abs() < 1e-6);
}

#[test]
fn space_is_held_to_ask_and_so_is_the_mouse_where_the_task_has_no_use_for_it() {
    for (button, times) in [(AskButton::Main, 2), (AskButton::AtFace, 1)] {
        let mut desktop = desktop();
        desktop.set_profile(sightline_tick::InputProfile { ask_button: Some(button), ..default() });
        let release = MouseButtonInput { button: MouseButton::Left, state: ButtonState::Released, window: WINDOW };
        let events = [tap(KeyCode::Space), press(MouseButton::Left), vec![release.into()], tap(KeyCode::Enter)];
        let edges = frame(&mut desktop, &events, &[]).into_iter().flat_map(|(desk, _)| desk.frame.edges);
        let told = Vec::from_iter(edges.map(|edge| (edge.button, edge.pressed)));
        let hold = |button| [(button, true), (button, false)];
        assert_eq!(told, [hold(Button::Ask).repeat(times), hold(Button::Key('\n')).into()].concat());
    }
}
