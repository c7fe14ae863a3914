//! A model of someone in a headset. It shares nothing with the desktop's hands and the simulated cook, knows only
//! the stage, and trembles, misses and loses tracking.

use std::{f32::consts::TAU, ops::Range, sync::LazyLock};

use bevy_math::{Quat, Vec2, Vec3, Vec3Swizzles, ops};
use rand::{RngExt, SeedableRng, seq::IteratorRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;
use sightline_files::Shelf;
use sightline_scene::Scene;
use sightline_tick::{Body, Gaze, GazeSource, Hand, InputFrame, Plan, Pose, Ray, Room, Sample, Side, Thing};

use crate::bench::{Bench, library, plan};

pub static ROOM: LazyLock<Room> = LazyLock::new(|| {
    let library = library();
    Scene::load(&library.open(Shelf::Scenes, "kitchen").unwrap(), &library).unwrap().room().clone()
});
static PLAN: LazyLock<std::sync::Arc<dyn Plan>> = LazyLock::new(|| plan("menu-fish", "static"));

/// From a chair, leaning: how far the hand gets from the head across the floor, and how low.
const SEATED_REACH: f32 = 0.7;
const SEATED_LOWEST: f32 = 0.72;

/// Physiological tremor: 8 to 12 Hz, 1 to 3 mm and 0.5 to 2 degrees either way, each along an axis of its own.
#[derive(Clone, Copy)]
pub struct Tremor([(f32, f32, Vec3); 2]);

impl Tremor {
    pub fn draw(random: &mut ChaCha8Rng) -> Self {
        Self([0.001..0.003, 0.009..0.035].map(|size: Range<f32>| {
            (random.random_range(8.0..12.0), random.random(), direction(random) * random.random_range(size))
        }))
    }

    pub fn shake(&self, pose: Pose, seconds: f32) -> Pose {
        let [shift, turn] = self.0.map(|(hz, phase, size)| size * ops::sin(TAU * (hz * seconds + phase).fract()));
        Pose::new(pose.position + shift, Quat::from_scaled_axis(turn) * pose.rotation)
    }
}

fn direction(random: &mut ChaCha8Rng) -> Vec3 {
    Vec3::from_array(std::array::from_fn(|_| random.sample(rand_distr::StandardNormal))).normalize()
}

/// The course of a natural reach, from 0 to 1.
fn minimum_jerk(part: f32) -> f32 {
    part * part * part * (10.0 - 15.0 * part + 6.0 * part * part)
}

pub struct Human {
    pub bench: Bench,
    pub random: ChaCha8Rng,
    /// The hand in use.
    pub side: Side,
    pub is_seated: bool,
    /// Whether tracking drops out by chance.
    pub is_patchy: bool,
    /// The eyes' place and the body's heading.
    pub trunk: Pose,
    pub pitch_rad: f32,
    /// Where each hand is meant to be, and where it was last seen.
    pub hands: [Hand; 2],
    pub seen: [Pose; 2],
    pub pointer: Option<Ray>,
    pub lost_for_s: f32,
    lost_since_s: f32,
    /// How long until the hand in use closes or opens.
    grip_due: Option<(f32, bool)>,
    rate_hz: u64,
    samples: u64,
    pace: f32,
    tremors: [Tremor; 2],
    frame: InputFrame,
}

impl Human {
    /// The seed's low bits choose the hand, the headset's rate and the chair, so that all combinations come up.
    pub fn new(seed: u64) -> Self {
        Self::cooking(seed, &**PLAN)
    }

    pub fn cooking(seed: u64, plan: &dyn Plan) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let trunk = Pose::upright(ROOM.start.position + Vec3::Y * random.random_range(1.45..1.8), 0.0);
        let hands = [-0.22, 0.22].map(|x| Pose::upright(trunk.point(Vec3::new(x, -0.4, -0.25)), 0.0));
        let mut human = Self {
            bench: Bench::new(plan, Value::Null, true),
            side: [Side::Right, Side::Left][seed as usize % 2],
            rate_hz: [72, 90, 120][seed as usize / 2 % 3],
            is_seated: seed / 6 % 3 == 1,
            is_patchy: false,
            trunk,
            pitch_rad: 0.0,
            hands: hands.map(|pose| Hand { pose, grip: false }),
            seen: hands,
            pointer: None,
            lost_for_s: 0.0,
            lost_since_s: 0.0,
            grip_due: None,
            samples: 0,
            pace: random.random_range(0.8..1.6),
            tremors: [Tremor::draw(&mut random), Tremor::draw(&mut random)],
            frame: InputFrame::default(),
            random,
        };
        human.wait(0.1);
        human
    }

    pub fn within(&mut self, range: Range<f32>) -> f32 {
        self.random.random_range(range)
    }

    /// An error of aim: 2 to 4 cm, any way.
    pub fn miss(&mut self) -> Vec3 {
        direction(&mut self.random) * self.within(0.02..0.04)
    }

    /// An error of the wrist: 15 to 25 degrees, about any axis.
    pub fn slant(&mut self) -> Quat {
        Quat::from_axis_angle(direction(&mut self.random), self.within(15.0..25.0).to_radians())
    }

    pub fn hand(&self) -> Pose {
        self.hands[self.side as usize].pose
    }

    pub fn set_hand(&mut self, pose: Pose) {
        self.hands[self.side as usize].pose = pose;
    }

    pub fn grip_after(&mut self, seconds: f32, grip: bool) {
        self.grip_due = Some((seconds, grip));
    }

    /// 1 for the right hand and -1 for the left.
    pub fn mirror(&self) -> f32 {
        if self.side == Side::Right { 1.0 } else { -1.0 }
    }

    /// A wrist that points ahead, lowered by an angle, with the palm down at 0 and the thumb up at 90 degrees.
    pub fn wrist(&self, lowered_deg: f32, thumb_up_deg: f32) -> Quat {
        let roll = Quat::from_rotation_z(-self.mirror() * thumb_up_deg.to_radians());
        self.trunk.rotation * Quat::from_rotation_x(-lowered_deg.to_radians()) * roll
    }

    pub fn head(&self) -> Pose {
        Pose::new(self.trunk.position, self.trunk.rotation * Quat::from_rotation_x(self.pitch_rad))
    }

    /// Sends the headset's next sample, and lets the ticks before it pass.
    fn sample(&mut self) {
        let (time_us, period_s) = (self.samples * 1_000_000 / self.rate_hz, 1.0 / self.rate_hz as f32);
        while self.bench.time_us() < time_us {
            self.bench.step(&std::mem::take(&mut self.frame));
        }
        if self.is_patchy && self.lost_for_s <= 0.0 && self.random.random::<f32>() < period_s / 4.0 {
            // About every four seconds, from two frames to a second.
            self.lost_for_s = ops::exp(self.within(-3.6..0.0));
        }
        let hands = [0, 1].map(|side| {
            let Hand { mut pose, grip } = self.hands[side];
            if self.is_seated {
                let arm = (pose.position - self.trunk.position).with_y(0.0).clamp_length_max(SEATED_REACH);
                pose.position = (self.trunk.position + arm).with_y(pose.position.y.max(SEATED_LOWEST));
            }
            (side != self.side as usize || self.lost_for_s <= 0.0).then(|| {
                self.seen[side] = self.tremors[side].shake(pose, time_us as f32 / 1e6);
                Hand { pose: self.seen[side], grip }
            })
        });
        let head = self.head();
        let gaze = Gaze { ray: Ray { origin: head.position, direction: head.forward() }, source: GazeSource::Head };
        let body = Body { head: Some(head), gaze: Some(gaze), hands, pointer: self.pointer, ..Body::default() };
        self.frame.samples.push(Sample { time_us, body });
        self.lost_since_s = if self.lost_for_s > 0.0 { self.lost_since_s + period_s } else { 0.0 };
        self.lost_for_s -= period_s;
        self.samples += 1;
    }

    /// Moves for a time. `motion` is given how far through that it is, from 0 to 1, and says whether to go on.
    /// Someone whose hand has vanished stops, a moment later, until it is back.
    pub fn play_while(&mut self, seconds: f32, mut motion: impl FnMut(&mut Self, f32) -> bool) {
        let steps = (seconds * self.rate_hz as f32).ceil();
        for step in 1..=steps as u32 {
            if !motion(self, step as f32 / steps) {
                return;
            }
            self.grip_due = self.grip_due.map(|(due_s, grip)| (due_s - 1.0 / self.rate_hz as f32, grip));
            if let Some((_, grip)) = self.grip_due.take_if(|(due_s, _)| *due_s <= 0.0) {
                self.hands[self.side as usize].grip = grip;
            }
            self.sample();
            while self.is_patchy && self.lost_since_s > 0.2 {
                self.sample();
            }
        }
    }

    pub fn play(&mut self, seconds: f32, mut motion: impl FnMut(&mut Self, f32)) {
        self.play_while(seconds, |human, part| {
            motion(human, part);
            true
        });
    }

    pub fn wait(&mut self, seconds: f32) {
        self.play(seconds, |_, _| {});
    }

    /// How long this person takes for what takes a brisk one so many seconds.
    pub fn taking(&mut self, seconds: f32) -> f32 {
        seconds * self.pace * self.within(0.85..1.2)
    }

    pub fn reach_in(&mut self, seconds: f32, to: Pose) {
        let from = self.hand();
        self.play(seconds, |human, part| human.set_hand(from.towards(&to, minimum_jerk(part))));
    }

    pub fn reach(&mut self, to: Pose) {
        let seconds = self.taking(0.5 + 0.4 * self.hand().position.distance(to.position));
        self.reach_in(seconds, to);
    }

    /// Moves the head, and the hands with it.
    pub fn move_trunk(&mut self, to: Pose) {
        let moved = to * self.trunk.inverse();
        self.hands.iter_mut().for_each(|hand| hand.pose = moved * hand.pose);
        self.trunk = to;
    }

    pub fn snap_turn(&mut self, degrees: f32) {
        self.move_trunk(Pose::upright(self.trunk.position, self.trunk.yaw_rad() + degrees.to_radians()));
    }

    /// Goes to any side of a point from which it can be reached: on foot, bobbing, or by teleport and snap turns.
    pub fn go_to(&mut self, point: Vec3) {
        let ring =
            |radius: f32| (0..48).map(move |step| point.xz() + Vec2::from_angle(step as f32 * TAU / 48.0) * radius);
        let mut radii = [0.45, 0.55, 0.65, 0.75, 0.82].into_iter();
        let spot = radii.find_map(|radius| ring(radius).filter(|&spot| ROOM.is_free(spot)).choose(&mut self.random));
        let (spot, from) = (spot.unwrap(), self.trunk);
        let way = point.xz() - spot;
        let to = Pose::upright(Vec3::new(spot.x, from.position.y, spot.y), ops::atan2(-way.x, -way.y));
        if self.is_seated || self.random.random() {
            self.move_trunk(Pose { position: to.position, ..from });
            self.wait(0.2);
            while self.trunk.forward().dot(to.forward()) < 0.96 {
                self.snap_turn(30.0_f32.copysign(self.trunk.forward().cross(to.forward()).y));
                self.wait(0.2);
            }
        } else {
            let seconds = 1.0 + from.position.distance(to.position) / self.within(0.7..1.3);
            self.play(seconds, |human, part| {
                let mut trunk = from.towards(&to, minimum_jerk(part));
                trunk.position.y += 0.02 * ops::sin(TAU * (2.0 * seconds).round() * part);
                human.move_trunk(trunk);
            });
        }
    }

    pub fn things(&self, model: &str) -> Vec<Thing> {
        self.bench.stage().things.into_iter().filter(|thing| &*thing.model == model).collect()
    }

    pub fn thing(&self, id: u32) -> Option<Thing> {
        self.bench.stage().things.into_iter().find(|thing| thing.id == id)
    }

    /// The pose of a thing in the hand's space, once the hand is in sight.
    pub fn in_hand(&mut self, id: u32) -> Option<Pose> {
        let is_patchy = std::mem::take(&mut self.is_patchy);
        self.wait(self.lost_for_s.max(0.0) + 0.03);
        self.is_patchy = is_patchy;
        Some(self.bench.body.hands[self.side as usize]?.pose.inverse() * self.thing(id)?.pose)
    }
}
