//! A simulated cook's body: it carries out acts, walking to them and opening doors on the way.

use std::collections::VecDeque;

use bevy_math::{Quat, Vec2, Vec3, Vec3Swizzles, ops};
use sightline_tick::{Body, Gaze, GazeSource, Pose, Ray, Side, TICK_S};
use sightline_trial_grasp::{Arm, route};

use super::{person::Person, worktop::worktop_near};
use crate::{
    motion::{Gesture, Motions},
    simulation::{Kitchen, Part},
};

/// The time constant with which the head follows the eyes.
const HEAD_TURNS_S: f32 = 0.25;
/// A stroke that has done nothing after this many tries is given up, and the guidance read again.
const MAX_BEATS: u32 = 40;
/// The same for a stream of an ingredient, whose beats are short.
const MAX_POURING_BEATS: u32 = 200;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Act {
    Pause(f32),
    Go(Part),
    Take(Part),
    /// Onto a part, or else away: a tool to its place and anything else on the nearest worktop.
    Put(Option<Part>),
    Work(Part, Until),
    Turn {
        fixture: usize,
        level: usize,
    },
    /// Stands by a running tap, and then shuts it.
    Watch {
        pot: u32,
        sink: usize,
        litres: f32,
    },
    Shut(usize),
    /// Lets go after walking a little way towards a part.
    Fumble(Part),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Until {
    Beats(u32),
    Oil(u32, f32),
    /// The vessel with that id has so much of what the hand pours.
    Added(u32, f32),
    Dry,
    /// The cue of that number is over.
    CueEnds(usize),
}

impl Act {
    /// Whether it is seen through even when the guidance has moved on.
    pub fn is_tidying(&self) -> bool {
        matches!(self, Self::Shut(_) | Self::Watch { .. })
    }
}

pub struct Limbs {
    pub acts: VecDeque<Act>,
    pub slowness: f32,
    walking_speed: f32,
    head: Pose,
    looks_at: Vec3,
    /// The hand that carries and works. The other turns knobs and swings doors.
    pub side: Side,
    working: Arm,
    helping: Arm,
    /// The corners still to pass, the last first.
    route: Vec<Vec2>,
    /// Whether the walk for the first act has been made.
    has_walked: bool,
    work: Option<(Gesture, Until, u32)>,
}

impl Limbs {
    pub fn new(start: Pose, person: &Person) -> Self {
        let head = Pose { position: start.position + Vec3::Y * person.eye_height, ..start };
        let [side, other] = if person.is_left_handed { [Side::Left, Side::Right] } else { [Side::Right, Side::Left] };
        Self {
            acts: VecDeque::new(),
            slowness: 1.0,
            walking_speed: person.walking_speed,
            head,
            looks_at: head.point(Vec3::new(0.0, -0.4, -1.0)),
            side,
            working: Arm::new(side),
            helping: Arm::new(other),
            route: Vec::new(),
            has_walked: false,
            work: None,
        }
    }

    /// Whether the hands are between motions.
    pub fn can_stop(&self) -> bool {
        self.helping.is_idle() && self.working.is_idle() && self.work.is_none()
    }

    /// Drops what was planned, but for tidying that is due next.
    pub fn stop(&mut self) {
        let due = self.acts.iter().take_while(|act| act.is_tidying()).count();
        self.acts.truncate(due);
        (self.route, self.has_walked) = (Vec::new(), false);
    }

    /// Moves on by a tick. `cue` is the number of the cue being given.
    pub fn step(&mut self, kitchen: &Kitchen, cue: usize) -> Body {
        if let Some(&corner) = self.route.last() {
            let at = self.head.position.xz().move_towards(corner, self.walking_speed * TICK_S);
            self.head.position = Vec3::new(at.x, self.head.position.y, at.y);
            self.route.pop_if(|corner| *corner == at);
        } else if self.helping.is_idle() && self.working.is_idle() {
            if self.work.is_some() { self.go_on_working(kitchen, cue) } else { self.next(kitchen) }
        }
        let ray = Ray::through(self.head.position, self.looks_at);
        // The eyes take some of a downward look, so the head tilts less than they do.
        let (yaw, pitch) =
            (ops::atan2(-ray.direction.x, -ray.direction.z), 0.8 * ops::asin(ray.direction.y.clamp(-1.0, 1.0)));
        let facing = Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch);
        self.head.rotation = self.head.rotation.slerp(facing, TICK_S / HEAD_TURNS_S).normalize();
        let mut hands = [&mut self.helping, &mut self.working].map(|arm| Some(arm.step(&self.head, self.slowness)));
        if self.side == Side::Left {
            hands.reverse();
        }
        Body {
            head: Some(self.head),
            gaze: Some(Gaze { ray, source: GazeSource::Simulated }),
            hands,
            ..Body::default()
        }
    }

    fn place_of(&self, kitchen: &Kitchen, act: Act) -> Option<Vec3> {
        let motions = Motions { kitchen, head: self.head.position, side: self.side };
        match act {
            Act::Go(part) | Act::Take(part) | Act::Work(part, _) | Act::Fumble(part) => kitchen.position(part),
            Act::Put(Some(part)) => motions.landing(part),
            Act::Put(None) => {
                let (item, _) = kitchen.held(self.side)?;
                let home = item.utensil().map(|utensil| utensil.spec.home.position);
                let worktop = || worktop_near(kitchen, self.head.position.xz(), &item);
                home.filter(|_| !item.is_vessel()).or_else(worktop).or(home)
            }
            Act::Turn { fixture, .. } | Act::Watch { sink: fixture, .. } => kitchen.position(Part::Knob(fixture)),
            Act::Shut(door) => Some(kitchen.layout.doors[door].closes.centre()),
            Act::Pause(_) => Some(self.looks_at),
        }
    }

    fn next(&mut self, kitchen: &Kitchen) {
        let Some(&act) = self.acts.front() else { return };
        let Some(place) = self.place_of(kitchen, act) else {
            self.acts.pop_front();
            return;
        };
        self.looks_at = place;
        if !matches!(act, Act::Pause(_)) && !std::mem::replace(&mut self.has_walked, true) {
            self.route = route(&kitchen.layout.room, self.head.position.xz(), place);
            if let (Act::Fumble(_), Some(&corner)) = (act, self.route.last()) {
                self.route = vec![self.head.position.xz().move_towards(corner, 0.7)];
            }
            return;
        }
        let motions = Motions { kitchen, head: self.head.position, side: self.side };
        let inside = place + Vec3::Y * 0.02;
        let reaches_in = matches!(act, Act::Take(_) | Act::Put(_) | Act::Work(..));
        if let Some(door) = kitchen.shut_in(inside).filter(|_| reaches_in) {
            return self.helping.play(motions.swing(door, true));
        }
        self.acts.pop_front();
        self.has_walked = false;
        let door = kitchen.layout.doors.iter().position(|door| reaches_in && door.closes.contains(inside));
        door.into_iter().for_each(|door| self.acts.push_front(Act::Shut(door)));
        match act {
            Act::Pause(seconds) if seconds > TICK_S => self.acts.push_front(Act::Pause(seconds - TICK_S)),
            Act::Pause(_) | Act::Go(_) => {}
            Act::Take(part) => self.working.play(motions.take(part)),
            Act::Put(_) => self.working.play(motions.put(place)),
            Act::Fumble(_) => self.working.open(),
            Act::Shut(door) => self.helping.play(motions.swing(door, false)),
            Act::Work(part, until) => {
                self.work = motions.gesture(part).map(|gesture| (gesture, until, 0));
                self.working.play(self.work.iter().flat_map(|(gesture, ..)| gesture.enter.iter().copied()));
            }
            Act::Turn { fixture, level } => {
                let by = level as i32 - kitchen.level(fixture) as i32;
                self.helping.play(motions.take_knob(fixture));
                self.helping.play(
                    [(true, 0.12 + 0.12 * by.abs() as f32), (false, 0.1)]
                        .into_iter()
                        .filter_map(|(grip, seconds)| motions.on_knob(fixture, by, grip, seconds)),
                );
            }
            Act::Watch { pot, sink, litres } => {
                let is_filling =
                    kitchen.being_measured().any(|(item, _)| item.id == pot && item.water_litres() < litres);
                self.has_walked = true;
                self.acts.push_front(if is_filling { act } else { Act::Turn { fixture: sink, level: 0 } });
                if !is_filling {
                    self.next(kitchen);
                }
            }
        }
    }

    fn go_on_working(&mut self, kitchen: &Kitchen, cue: usize) {
        let Some((gesture, until, beats)) = &mut self.work else { return };
        let goes_on = match *until {
            Until::Beats(count) => *beats < count,
            Until::Oil(id, millilitres) => kitchen.item(id).is_some_and(|item| item.oil_ml < millilitres),
            Until::Added(id, amount) => {
                let portion = kitchen.held(self.side).and_then(|(source, _)| source.portion(0.0));
                portion.is_some_and(|portion| kitchen.amount_in(id, &portion.name) < amount)
            }
            Until::Dry => kitchen.held(self.side).is_some_and(|(pot, _)| pot.water_litres() > 0.0),
            Until::CueEnds(number) => number == cue,
        };
        if goes_on && *beats < if matches!(until, Until::Added(..)) { MAX_POURING_BEATS } else { MAX_BEATS } {
            *beats += 1;
            self.working.play(gesture.beat.iter().copied());
        } else {
            self.working.play(gesture.leave.iter().copied());
            self.work = None;
        }
    }
}
