//! A simulated participant: eyes that jump, and a head, a trunk and an arm that move smoothly and stop short.
//!
//! Its numbers are made up. They were not fitted to people.

use std::ops::Range;

use bevy_math::{Quat, Vec2, Vec3, ops};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use sightline_gaze::{FlawedTracker, Flaws};
use sightline_tick::{Actor, Body, Button, Gaze, GazeSource, Hand, InputFrame, Pose, Ray, Sample, TICK_S, Trial};
use sightline_trial::read;
use sightline_trial_gaze::pointing::{self, CHEST_M, Mode, NECK_M, TRUNK_M};

use crate::trial::{CAPTURED_TICKS, Phase, Pointing};

/// From the hips: the hands at the sides, and the phone there.
const HAND_M: Vec3 = Vec3::new(0.24, -0.08, -0.08);
/// From the eyes, while it is aimed.
const PHONE_M: Vec3 = Vec3::new(0.04, -0.12, -0.35);
/// All is back at rest before the next trial starts.
const RETURN_S: f32 = CAPTURED_TICKS as f32 * TICK_S - 0.15;

/// What stays the same in all of a participant's trials.
struct Person {
    eye_m: f32,
    reaction_s: f32,
    /// Multiplies the length of each movement.
    slowness: f32,
    /// The share of the way that each goes, sideways and up, when it is to point.
    head_gain: Vec2,
    trunk_gain: Vec2,
    /// How often a wait is too long for them.
    impatience: f64,
}

/// A part of the body that goes to each of its goals in turn, in degrees to the right and up.
#[derive(Default)]
struct Part(Vec<(Range<f32>, Vec2)>);

impl Part {
    /// Gives the time at which it arrives.
    fn go(&mut self, start_s: f32, length_s: f32, goal: Vec2) -> f32 {
        self.0.push((start_s..start_s + length_s, goal));
        start_s + length_s
    }

    /// With the least jerk.
    fn at(&self, time_s: f32) -> Vec2 {
        self.0.iter().fold(Vec2::ZERO, |from, (span, goal)| {
            let t = ((time_s - span.start) / (span.end - span.start)).clamp(0.0, 1.0);
            from.lerp(*goal, t * t * t * (10.0 - t * (15.0 - 6.0 * t)))
        })
    }
}

pub(crate) struct Participant {
    person: Person,
    luck: ChaCha8Rng,
    tracker: FlawedTracker,
    /// Each in the room, not on the part that carries it.
    eyes: Part,
    head: Part,
    trunk: Part,
    phone: Part,
    /// In `x`, from 0 at the side to 1.
    lift: Part,
    seen: Option<std::mem::Discriminant<Phase>>,
    press_s: Option<f32>,
}

impl Participant {
    pub fn new(seed: u64, trial_seed: u64) -> Self {
        let mut draw = ChaCha8Rng::seed_from_u64(seed);
        let person = Person {
            eye_m: draw.random_range(1.45..1.8),
            reaction_s: draw.random_range(0.18..0.28),
            slowness: draw.random_range(0.8..1.3),
            head_gain: Vec2::new(draw.random_range(0.65..1.0), draw.random_range(0.55..0.95)),
            trunk_gain: Vec2::new(draw.random_range(0.6..1.05), draw.random_range(0.35..0.8)),
            impatience: draw.random_range(0.0..0.04),
        };
        let flaws = Flaws {
            offset_deg: draw.random_range(0.5..1.5),
            jitter_deg: draw.random_range(0.05..0.2),
            delay_ms: 20.0,
            dropouts_percent: 1.0,
        };
        let (eyes, head, trunk, phone, lift) = Default::default();
        let (luck, tracker) = (ChaCha8Rng::seed_from_u64(trial_seed), FlawedTracker::new(flaws, trial_seed));
        Self { person, luck, tracker, eyes, head, trunk, phone, lift, seen: None, press_s: None }
    }

    fn scatter(&mut self, deg: f32) -> Vec2 {
        Vec2::new(self.luck.sample(StandardNormal), self.luck.sample(StandardNormal)) * deg
    }

    fn about(&mut self, usual_s: f32) -> f32 {
        usual_s * ops::exp(0.15 * self.luck.sample::<f32, _>(StandardNormal))
    }

    /// A saccade that falls short, and a small one to make up for it. Gives the time at which the eyes are there.
    fn look(&mut self, start_s: f32, from: Vec2, goal: Vec2) -> f32 {
        let length_s = |deg: f32| 0.021 + 0.0022 * deg;
        let (first, last) = (from.lerp(goal, 0.93), goal + self.scatter(0.25));
        let landed_s = self.eyes.go(start_s, length_s(from.distance(first)), first);
        self.eyes.go(landed_s + 0.14, length_s(first.distance(last)), last)
    }

    /// Plans all that a new target leads to.
    fn point(&mut self, now_s: f32, mode: Mode, target: Vec2) {
        let start_s = now_s + self.about(self.person.reaction_s);
        let seen_s = self.look(start_s, Vec2::ZERO, target);
        let (far, Person { slowness, head_gain, trunk_gain, .. }) = (target.length(), &self.person);
        let (slowness, head_gain, trunk_gain) = (*slowness, *head_gain, *trunk_gain);
        let (head, trunk) = match mode {
            Mode::Gaze => (target * 0.3, target * 0.03),
            Mode::Head => (target * head_gain + self.scatter(1.0 + 0.1 * far), target * 0.1),
            Mode::Body => (target * 0.85, target * trunk_gain + self.scatter(1.5 + 0.12 * far)),
            Mode::Phone => (target * 0.7, target * 0.2),
        };
        let [head_s, trunk_s, lift_s, adjust_s] =
            [0.3 + 0.012 * far, 0.5 + 0.02 * far, 0.8, 0.4].map(|usual_s| self.about(usual_s * slowness));
        let faced_s = self.head.go(start_s + 0.04, head_s, head);
        let turned_s = self.trunk.go(start_s + 0.1, trunk_s, trunk);
        let ready_s = match mode {
            Mode::Gaze => seen_s,
            Mode::Head => faced_s.max(seen_s),
            Mode::Body => turned_s,
            Mode::Phone => {
                let raised_s = self.lift.go(start_s + 0.1, lift_s, Vec2::X);
                let aims = [5.0, 2.0, 1.0].map(|deg| target + self.scatter(deg));
                self.phone.go(start_s + 0.1, lift_s, aims[0]);
                aims[1..].iter().fold(raised_s, |from_s, &aim| self.phone.go(from_s + 0.1, adjust_s, aim))
            }
        };
        self.press_s = Some(ready_s + self.about(0.2));
    }

    fn react(&mut self, trial: &Pointing, now_s: f32, eye: Vec3) {
        self.press_s = None;
        match trial.target.phase {
            Phase::Ready(_) => self.press_s = Some(now_s + self.about(0.7)),
            Phase::Waiting if self.luck.random_bool(self.person.impatience) => self.press_s = Some(now_s + 1.9),
            Phase::Target(_) => {
                let way = trial.tv.layout.spot.rotation.inverse() * (trial.target.position(&trial.tv) - eye);
                let (yaw, pitch) = (ops::atan2(way.x, -way.z), ops::atan2(way.y, ops::hypot(way.x, way.z)));
                self.point(now_s, trial.pointer.mode, Vec2::new(yaw.to_degrees(), pitch.to_degrees()));
            }
            Phase::Captured => {
                self.look(now_s + 0.15, self.eyes.at(now_s), Vec2::ZERO);
                for part in [&mut self.head, &mut self.trunk, &mut self.phone, &mut self.lift] {
                    part.go(now_s + 0.15, RETURN_S, Vec2::ZERO);
                }
            }
            _ => {}
        }
    }

    fn body(&mut self, trial: &Pointing, time_us: u64, eye_at_rest: Vec3) -> Body {
        let (time_s, spot) = (time_us as f32 / 1e6, trial.tv.layout.spot);
        let turn = |part: &Part| {
            let Vec2 { x, y } = part.at(time_s);
            spot.rotation * Quat::from_rotation_y(-x.to_radians()) * Quat::from_rotation_x(y.to_radians())
        };
        // What the eyes and the phone point at, wherever they have been carried to.
        let meant = |part: &Part| {
            let ray = pointing::ahead(Pose::new(eye_at_rest, turn(part)));
            trial.tv.screen().hit(&ray).unwrap_or(ray.at(1.0))
        };
        let trunk = Pose::new(eye_at_rest + spot.rotation * NECK_M - Vec3::Y * TRUNK_M, turn(&self.trunk));
        let head = Pose::new(trunk.point(Vec3::Y * TRUNK_M), turn(&self.head)) * Pose::upright(-NECK_M, 0.0);
        let at_side =
            |x: f32| Pose::facing(trunk.point(HAND_M * Vec3::new(x, 1.0, 1.0)), trunk.forward() - Vec3::Y * 2.0);
        let mut held = [at_side(-1.0), at_side(1.0)];
        let raised = head.point(PHONE_M);
        held[1] = held[1].towards(&Pose::facing(raised, meant(&self.phone) - raised), self.lift.at(time_s).x);
        let hand = |side: usize| Some(Hand { pose: held[side] * pointing::phone_in_hand(side).inverse(), grip: true });
        let gaze = Ray::through(head.position, meant(&self.eyes));
        let measured = self.tracker.measure(time_us, head, Some(gaze));
        Body {
            head: Some(head),
            gaze: measured.map(|(ray, _)| Gaze { ray, source: GazeSource::Simulated }),
            gaze_age_us: measured.map_or(0, |(_, age_us)| age_us),
            hands: [hand(0), hand(1)],
            pointer: Some(pointing::ahead(held[1])),
            chest: Some(trunk * Pose::upright(CHEST_M, 0.0)),
            ..Body::default()
        }
    }

    fn take_part(&mut self, trial: &Pointing, time_us: u64, frame: &mut InputFrame) {
        let (now_s, eye) = (time_us as f32 / 1e6, trial.tv.layout.spot.point(Vec3::Y * self.person.eye_m));
        if self.seen.replace(std::mem::discriminant(&trial.target.phase))
            != Some(std::mem::discriminant(&trial.target.phase))
        {
            self.react(trial, now_s, eye);
        }
        frame.samples.push(Sample { time_us, body: self.body(trial, time_us, eye) });
        if self.press_s.take_if(|press_s| *press_s <= now_s).is_some() {
            frame.click(time_us, Button::Select);
            // They press again if nothing comes of it.
            self.press_s = (trial.target.phase != Phase::Waiting).then_some(now_s + 0.5);
        }
    }
}

impl Actor for Participant {
    fn act(&mut self, trial: &dyn Trial, time_us: u64, frame: &mut InputFrame) {
        read::<Pointing, _>(trial, |trial| self.take_part(&trial, time_us, frame));
    }
}
