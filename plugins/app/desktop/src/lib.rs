//! The desktop participant: mouse and keys become a head, a gaze and hands.
//!
//! The window's events wait in one queue, in order. Each [`DesktopInput::tick`] takes them up to the next press, so a press
//! reaches exactly one tick, with the pointer where it then was, however many ticks a frame holds.

mod events;
mod walker;

use std::collections::{BTreeMap, VecDeque};

use bevy::{math::ops, prelude::*, window::WindowEvent};
use sightline_gaze::{FlawedTracker, Flaws, Selector};
use sightline_tick::{
    Body, Button, Controls, Edge, Gaze, GazeSource, HeldButtons, Hint, InputFrame, InputProfile, Panel, Pose, Puppet,
    Ray, Report, Room, Sample, Trial, WidgetKind,
};

use crate::{
    events::{Act, Key},
    walker::Walker,
};

/// The window's vertical field of view.
pub const FIELD_OF_VIEW_RAD: f32 = 60_f32.to_radians();

/// What the record calls the flaws of [`DesktopInput::set_tracker`].
pub const MOUSE_TRACKER: &str = "mouse_tracker";

/// A key is down for at least this many ticks, so that a tap within one slow frame still does something.
const SHORTEST_HOLD: u8 = 5;

/// The desktop's own controls, to show beside the task's.
const LEGEND: [(&str, &str); 5] = [
    ("Pointer", "gaze"),
    ("W A S D", "walk"),
    ("Right-drag, arrows", "look around"),
    ("Q E", "turn"),
    ("Hold C", "crouch"),
];

/// Feeds the window's events to the [`DesktopInput`], while there is one.
pub struct DesktopPlugin;

impl Plugin for DesktopPlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(PreUpdate, gather);
    }
}

fn gather(mut events: MessageReader<WindowEvent>, window: Query<&Window>, desktop: Option<ResMut<DesktopInput>>) {
    match (desktop, window.single()) {
        (Some(mut desktop), Ok(window)) => events.read().for_each(|event| desktop.read(event, window.size())),
        _ => events.clear(),
    }
}

/// A participant at a desk.
#[derive(Resource)]
pub struct DesktopInput {
    /// The parts of the window that are the operator's, in logical pixels. Clicks there are dropped.
    pub covered: Vec<Rect>,
    reader: events::Reader,
    queue: VecDeque<Act>,
    /// The ticks for which each key has been down.
    held: BTreeMap<Key, u8>,
    /// From the window's centre, in half heights of it, `y` up.
    pointer: Option<Vec2>,
    locked: bool,
    profile: InputProfile,
    /// The thumb stays on the ring with no key held.
    is_latched: bool,
    buttons: HeldButtons,
    walker: Walker,
    puppet: Option<Box<dyn Puppet>>,
    tracker: Option<FlawedTracker>,
    /// For the next tick.
    reports: Vec<Report>,
    /// When the flawed gaze last rested on a button.
    hovered_us: Option<u64>,
}

/// What one tick takes from the desk.
#[derive(Debug)]
pub struct Desk {
    /// One sample, and the buttons.
    pub frame: InputFrame,
    /// Escape was pressed, which is the operator's key.
    pub escape: bool,
}

impl DesktopInput {
    /// Standing at the room's start, looking down at the height of a worktop.
    pub fn new(room: Room) -> Self {
        Self {
            covered: Vec::new(),
            reader: default(),
            queue: default(),
            held: default(),
            pointer: None,
            locked: false,
            profile: default(),
            is_latched: false,
            buttons: default(),
            walker: Walker::new(room),
            puppet: None,
            tracker: None,
            reports: Vec::new(),
            hovered_us: None,
        }
    }

    /// Goes back to the room's start, so that every trial begins from the same place.
    pub fn return_to_start(&mut self) {
        self.walker.return_to_start();
    }

    /// From now on it walks in this room. It stays where it is, if one can stand there.
    pub fn set_room(&mut self, room: Room) {
        self.walker.set_room(room);
    }

    /// Gives it a trial's hands, or takes them away.
    pub fn set_puppet(&mut self, puppet: Option<Box<dyn Puppet>>) {
        self.puppet = puppet;
    }

    /// From now on the gaze has these flaws, and the next tick says so.
    pub fn set_tracker(&mut self, flaws: Flaws, seed: u64) {
        self.tracker = Some(FlawedTracker::new(flaws, seed));
        self.reports.push(Report::Device { what: MOUSE_TRACKER.into(), value: flaws.to_string() });
    }

    /// While locked it stands still, and of all presses only Escape gets through.
    pub fn set_locked(&mut self, locked: bool) {
        self.locked = locked;
    }

    /// With a clicker it stays at the start, facing straight ahead. A trial with a ring, or one that is all about asking,
    /// begins looking straight ahead.
    pub fn set_profile(&mut self, profile: InputProfile) {
        let begins_level = |profile: InputProfile| profile.ring || profile.asks(false);
        if !begins_level(std::mem::replace(&mut self.profile, profile)) && begins_level(profile) {
            self.walker.stand_level();
        }
        self.is_latched &= profile.ring;
    }

    /// While a text is asked for, keys give their letters and nothing else.
    pub fn set_typing(&mut self, typing: bool) {
        self.reader.typing = typing;
    }

    /// Drops the presses that are waiting, Escape among them.
    pub fn forget_presses(&mut self) {
        self.queue.retain(|act| !act.is_participants() && !matches!(act, Act::Escape));
    }

    /// Queues an event of a window that is `size` logical pixels large.
    pub fn read(&mut self, event: &WindowEvent, size: Vec2) {
        // A click on the operator's Resume is dropped here, before the tick that unlocks can see it.
        let acts = self.reader.read(event, size, &self.covered);
        self.queue.extend(acts.into_iter().filter(|act| !(self.locked && act.is_participants())));
    }

    /// Advances one tick. `panels` are those on show, and `trial` is the one that is running, if any is.
    pub fn tick(&mut self, time_us: u64, panels: &[Panel], trial: Option<&dyn Trial>) -> Desk {
        let mut desk = Desk { frame: InputFrame::default(), escape: false };
        desk.frame.reports.append(&mut self.reports);
        let mut controls = Controls::default();
        match self.next_press() {
            Some(Act::Escape) => desk.escape = true,
            Some(Act::Click) => controls.click = true,
            Some(Act::Clicker | Act::Down(Key::Space)) => controls.click = self.profile.selects_anywhere(),
            Some(Act::Latch) => self.is_latched ^= self.profile.ring,
            Some(Act::Drop) => controls.drop = true,
            Some(Act::Down(Key::Use)) => controls.use_pressed = true,
            Some(Act::Wheel(notches)) => controls.wheel = notches,
            Some(Act::Switch(number)) => desk.frame.click(time_us, Button::Switch(number)),
            Some(Act::Type(letter)) => desk.frame.click(time_us, Button::Key(letter)),
            _ => {}
        }
        controls.use_held = self.held.contains_key(&Key::Use);
        // Not in the tick of a click, which must land on what was under the pointer.
        if self.profile.clicker {
            self.walker.stand_level();
        } else if !controls.click && !self.locked {
            self.walker.step(|key| self.held.contains_key(&key));
        }
        self.held.values_mut().for_each(|ticks| *ticks = ticks.saturating_add(1));

        let mut body = self.body();
        if let (Some(puppet), Some(trial)) = (&mut self.puppet, trial) {
            puppet.steer(trial, &mut body);
        }
        let was_on_button = self.spoil(time_us, &mut body, panels);
        let on_button = |gaze: Gaze| panels.iter().any(|panel| panel.button_at(&gaze.ray).is_some());
        let selects_anywhere = self.profile.selects_anywhere() && trial.is_some();
        if controls.click && (selects_anywhere || was_on_button || body.gaze.is_some_and(on_button)) {
            controls.click = false;
            desk.frame.click(time_us, Button::Select);
        } else if controls.click && self.profile.asks(false) {
            self.held.insert(Key::Mouse, 0);
        }
        let is_down = |key| trial.is_some() && self.held.contains_key(&key);
        let touches = is_down(Key::Touch) || trial.is_some() && self.is_latched;
        let changes = self.buttons.update(&self.profile, touches, is_down(Key::Mouse) || is_down(Key::Space));
        // The thumb is on the ring before it can click.
        desk.frame.edges.splice(..0, changes.into_iter().map(|(button, pressed)| Edge { time_us, button, pressed }));
        if let (Some(puppet), Some(trial)) = (&mut self.puppet, trial) {
            body.hands = puppet.hands(trial, &body, controls);
        }
        desk.frame.samples.push(Sample { time_us, body });
        desk
    }

    /// Where the head is.
    pub fn head(&self) -> Pose {
        self.walker.head()
    }

    /// What the task's controls would do now.
    pub fn hints(&self, trial: &dyn Trial, body: &Body) -> Vec<Hint> {
        self.puppet.iter().flat_map(|puppet| puppet.hints(trial, body)).collect()
    }

    /// Whether the participant must not see the mouse's arrow.
    pub fn hides_cursor(&self, trial: &dyn Trial) -> bool {
        self.puppet.as_ref().is_some_and(|puppet| puppet.hides_cursor(trial))
    }

    /// Every control: its own, then the task's.
    pub fn legend(&self) -> Vec<Hint> {
        let own = LEGEND.map(|(control, effect)| Hint { control, effect: effect.into() });
        let kept = if self.profile.clicker { usize::from(self.puppet.is_none()) } else { own.len() };
        own.into_iter().take(kept).chain(self.puppet.iter().flat_map(|puppet| puppet.legend())).collect()
    }

    /// Gives the gaze the tracker's flaws, if there are any. Answers whether a click may then still be meant for a
    /// button that the gaze is no longer on.
    fn spoil(&mut self, time_us: u64, body: &mut Body, panels: &[Panel]) -> bool {
        let (Some(tracker), Some(head)) = (&mut self.tracker, body.head) else { return false };
        let measured = tracker.measure(time_us, head, body.gaze.map(|gaze| gaze.ray));
        body.gaze = measured.map(|(ray, _)| Gaze { ray, source: GazeSource::Mouse });
        body.gaze_age_us = measured.map_or(0, |(_, age_us)| age_us);
        let mut widgets = panels.iter().flat_map(|panel| &panel.widgets);
        if widgets.any(|widget| matches!(widget.kind, WidgetKind::Button { hovered: true, .. })) {
            self.hovered_us = Some(time_us);
        }
        self.hovered_us.is_some_and(|then_us| time_us <= then_us + Selector::GRACE_US)
    }

    /// Works through the queue as far as the next press.
    fn next_press(&mut self) -> Option<Act> {
        while let Some(act) = self.queue.pop_front() {
            match act {
                _ if self.locked && act.is_participants() => {}
                Act::Point(pointer) => self.pointer = pointer,
                Act::Turn(by_rad) => self.walker.turn(by_rad),
                Act::ReleaseAll => self.held.clear(),
                // As a clicker it can be pressed again at once.
                Act::Up(Key::Space) if self.profile.ask_button.is_none() => drop(self.held.remove(&Key::Space)),
                Act::Up(key) if self.held.get(&key).is_some_and(|&ticks| ticks < SHORTEST_HOLD) => {
                    self.queue.push_front(act);
                    break;
                }
                // These releases are told in a tick of their own.
                Act::Up(key @ (Key::Touch | Key::Mouse | Key::Space)) if self.held.contains_key(&key) => {
                    self.held.remove(&key);
                    break;
                }
                Act::Up(key) => drop(self.held.remove(&key)),
                Act::Down(key) => {
                    self.held.insert(key, 0);
                    return Some(act);
                }
                _ => return Some(act),
            }
        }
        None
    }

    fn body(&self) -> Body {
        let head = self.head();
        let gaze = self.pointer.map(|pointer| {
            let ahead = (pointer * ops::tan(FIELD_OF_VIEW_RAD / 2.0)).extend(-1.0);
            Gaze { ray: Ray::through(head.position, head.point(ahead)), source: GazeSource::Mouse }
        });
        Body { head: Some(head), gaze, ..Body::default() }
    }
}
