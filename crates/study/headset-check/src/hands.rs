//! The steps for the hands: each button, and a grab.

use bevy_math::Vec3;
use serde_json::json;
use sightline_tick::{Body, Pose, Side, Signal};

use crate::{Finding, State};

pub(crate) const HANDS: [&str; 2] = ["left", "right"];

/// Where the thing to grab hangs, from the eyes.
const THING_M: Vec3 = Vec3::new(0.0, -0.35, -0.4);
const REACH_M: f32 = 0.13;
const CARRIED_M: f32 = 0.15;

/// Each hand's controls, and how far each has been tried.
#[derive(Default)]
pub(crate) struct Buttons([Vec<Control>; 2]);

struct Control {
    name: &'static str,
    was_down: bool,
    /// And was then let go, which one that is stuck never is.
    has_worked: bool,
}

impl Buttons {
    pub fn take_in(&mut self, side: usize, controls: &[(&'static str, bool)]) {
        let known = &mut self.0[side];
        if !controls.is_empty() && !known.iter().map(|it| it.name).eq(controls.iter().map(|it| it.0)) {
            *known = controls.iter().map(|&(name, _)| Control { name, was_down: false, has_worked: false }).collect();
        }
        for (control, &(_, is_down)) in known.iter_mut().zip(controls) {
            control.has_worked |= control.was_down && !is_down;
            control.was_down = is_down;
        }
    }

    /// A hand's controls, and whether each has worked.
    pub fn list(&self, side: usize) -> Vec<(&'static str, bool)> {
        self.0[side].iter().map(|control| (control.name, control.has_worked)).collect()
    }

    pub fn finding(&self) -> Finding {
        let fault = |side: usize| {
            let untried = Vec::from_iter(self.list(side).into_iter().filter(|it| !it.1).map(|it| it.0));
            match () {
                () if self.0[side].is_empty() => Some(format!("The {} hand is not tracked.", HANDS[side])),
                () if untried.is_empty() => None,
                () => Some(format!("In the {} hand, these did not work: {}.", HANDS[side], untried.join(", "))),
            }
        };
        let faults = Vec::from_iter((0..2).filter_map(fault));
        let remedy = "Charge and wake both controllers, and reset any bindings of your own in the runtime.";
        let figures = json!({ HANDS[0]: self.list(0), HANDS[1]: self.list(1) });
        let finding = match faults.is_empty() {
            true => Finding::ok("Every control of both hands works."),
            false => Finding::new(State::Failed, faults.join(" "), remedy),
        };
        Finding { figures, ..finding }
    }
}

/// A thing that hangs in the air until it is carried off.
pub(crate) struct Grab {
    pub position: Vec3,
    /// The hand that holds it, and where it was taken.
    held: Option<(usize, Vec3)>,
    was_open: [bool; 2],
}

impl Grab {
    pub fn new(head: Pose) -> Self {
        let position = Pose::upright(head.position, head.yaw_rad()).point(THING_M);
        Self { position, held: None, was_open: [false; 2] }
    }

    pub fn is_held(&self) -> bool {
        self.held.is_some()
    }

    /// Whether it has been carried far enough.
    pub fn take_in(&mut self, body: &Body, signals: &mut Vec<Signal>) -> bool {
        for (side, hand) in body.hands.iter().enumerate().filter_map(|(side, hand)| Some((side, (*hand)?))) {
            let (at, has_closed) = (hand.pose.position, hand.grip && self.was_open[side]);
            self.was_open[side] = !hand.grip;
            match self.held {
                None if has_closed && at.distance(self.position) < REACH_M => {
                    (self.held, self.position) = (Some((side, at)), at);
                    signals.push(Signal::Haptic([Side::Left, Side::Right][side]));
                }
                Some((holder, _)) if holder == side && hand.grip => self.position = at,
                Some((holder, _)) if holder == side => self.held = None,
                _ => {}
            }
        }
        self.held.is_some_and(|(_, taken)| taken.distance(self.position) > CARRIED_M)
    }
}
