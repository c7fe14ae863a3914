//! Where the heads-up display is. In a headset it hangs still in the room, and glides after a head that has turned or
//! walked away from it. At a desk it keeps inside the window.

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3, ops};
use sightline_tick::{Body, Pose, Ray, Room, Solid, TICK_S, ticks};
use sightline_trial::Participant;
use sightline_trial_grasp::{leap, turn_rad, wrapped};

use crate::Device;

pub const HUD_WIDTH_DEG: f32 = 42.0;

/// The top edge over the line of sight. At a desk that is the top of a window 60 degrees high, less the slack. In a
/// headset it is within a glance, and above the work, to which the eyes look down.
const DESK_TOP_DEG: f32 = 24.0;
const HEADSET_TOP_DEG: f32 = 15.0;

/// How far the head turns, at a desk, before the display follows. It never lags by more.
const DESK_SLACK_DEG: f32 = 5.0;
/// The same in a headset: sideways, down and up. There is most room upwards, where the head goes to read it.
const SLACK_DEG: f32 = 20.0;
const SLACK_DOWN_DEG: f32 = 12.0;
const SLACK_UP_DEG: f32 = 22.0;
const SLACK_METRES: f32 = 0.1;
/// A look elsewhere that is over this soon leaves it where it is.
const GLANCE: u64 = ticks(0.35);

/// The time constants of two lags in a row, which together start and end a glide gently.
const DESK_LAGS_S: [f32; 2] = [0.08, 0.08];
const HEADSET_LAGS_S: [f32; 2] = [0.15, 0.25];
/// It keeps up with a walker this many times more closely than with a turn, or it would end up in their face.
const KEEPING_UP: f32 = 3.0;

/// It is drawn over everything, so in a headset it takes the furthest of these distances that is before the furniture.
const DISTANCES: [f32; 4] = [0.85, 0.75, 0.65, 0.55];

/// What the display keeps in front of.
#[derive(Resource)]
pub struct Walls {
    pub(crate) room: Room,
    /// The spaces behind doors that are shut now.
    pub doors: Vec<Solid>,
}

#[derive(Component, Debug, Clone, Default)]
pub struct Follower {
    pub head: Pose,
    /// The head, without roll, as the first lag and then the second have caught up with it.
    lagging: Option<[Pose; 2]>,
    is_following: bool,
    away_ticks: u64,
    /// Its place among [`DISTANCES`].
    depth: usize,
}

pub fn follow_head(participant: Res<Participant>, walls: Res<Walls>, display: Single<(&mut Follower, &Device)>) {
    let (mut follower, device) = display.into_inner();
    follower.follow(&participant, device.is_headset(), &|ray| {
        let doors = walls.doors.iter().filter_map(|door| door.crossing(ray));
        doors.fold(walls.room.cast(ray), |room, (enter, _)| room.min(enter))
    });
}

impl Follower {
    /// `room_m` tells how far a ray goes.
    fn follow(&mut self, body: &Body, in_headset: bool, room_m: &dyn Fn(&Ray) -> f32) {
        let Some(head) = body.head else { return };
        let before = std::mem::replace(&mut self.head, head);
        let level = Pose::new(head.position, turned(head.yaw_rad(), pitch_rad(&head)));
        // It goes along with a teleport or a snap turn. To glide after one would make the room swim.
        let leap = leap(&before, &head, 1).filter(|_| in_headset);
        let is_placed_anew = leap.is_some() || self.lagging.is_none();
        let lagging = self.lagging.map(|poses| poses.map(|pose| leap.map_or(pose, |leap| leap * pose)));
        let [mut goal, mut anchor] = lagging.unwrap_or([level; 2]);

        let has_walked = goal.position.distance(level.position) > SLACK_METRES;
        self.away_ticks = if has_turned_from(&goal, &level, in_headset) { self.away_ticks + 1 } else { 0 };
        self.is_following |= has_walked || self.away_ticks > if in_headset { GLANCE } else { 0 };
        let lags_s = if in_headset { HEADSET_LAGS_S } else { DESK_LAGS_S };
        if self.is_following {
            goal = lag(&goal, &level, lags_s[0]);
            // Once the head has settled the goal is fixed, so that looking up at the display does not chase it away.
            if is_within(&goal, &level, 2.0, 0.02) {
                (goal, self.is_following) = (level, false);
            }
        }
        anchor = if is_within(&anchor, &goal, 0.1, 0.001) { goal } else { lag(&anchor, &goal, lags_s[1]) };
        if !in_headset {
            let excess = 1.0 - DESK_SLACK_DEG / turn_rad(&anchor, &level).to_degrees().max(DESK_SLACK_DEG);
            let rotation = if excess > 0.0 { anchor.rotation.slerp(level.rotation, excess) } else { anchor.rotation };
            (goal.position, anchor) = (level.position, Pose::new(level.position, rotation));
            self.depth = 0;
        } else if is_placed_anew || anchor != goal {
            self.choose_depth(&goal, room_m);
        }
        self.lagging = Some([goal, anchor]);
    }

    /// From the eyes to the display.
    pub fn distance(&self) -> f32 {
        DISTANCES[self.depth]
    }

    /// A point before the face.
    pub fn ahead(&self) -> Vec3 {
        self.head.point(Vec3::NEG_Z * self.distance())
    }

    /// The pose of a display of a height in metres, once a head has been seen.
    pub fn place(&self, height: f32, in_headset: bool) -> Option<Pose> {
        let (anchor, distance) = (self.lagging?[1], self.distance());
        Some(if in_headset {
            let raised_rad = HEADSET_TOP_DEG.to_radians() - ops::atan(height / 2.0 / distance);
            anchor * Pose::new(Vec3::ZERO, turned(0.0, raised_rad)) * Pose::upright(Vec3::NEG_Z * distance, 0.0)
        } else {
            // Square to the window, where a panel that faced the eye would look skewed.
            let top = distance * ops::tan(DESK_TOP_DEG.to_radians());
            anchor * Pose::upright(Vec3::new(0.0, top - height / 2.0, -distance), 0.0)
        })
    }

    fn choose_depth(&mut self, goal: &Pose, room_m: &dyn Fn(&Ray) -> f32) {
        let rooms = [-0.5, 0.0, 0.5].map(|across| {
            let (yaw_rad, raised_rad) = (across * HUD_WIDTH_DEG.to_radians(), 0.7 * HEADSET_TOP_DEG.to_radians());
            let ray =
                Ray { origin: goal.position, direction: goal.rotation * turned(yaw_rad, raised_rad) * Vec3::NEG_Z };
            room_m(&ray) * ops::cos(yaw_rad)
        });
        let room = rooms.into_iter().fold(f32::INFINITY, f32::min);
        // It takes more room to go further than to stay, or it would flutter between two distances.
        let fits = |&depth: &usize| DISTANCES[depth] + if depth < self.depth { 0.05 } else { 0.0 } < room;
        self.depth = (0..DISTANCES.len()).find(fits).unwrap_or(DISTANCES.len() - 1);
    }
}

fn has_turned_from(goal: &Pose, level: &Pose, in_headset: bool) -> bool {
    if !in_headset {
        return turn_rad(goal, level).to_degrees() > DESK_SLACK_DEG;
    }
    let raised_deg = (pitch_rad(level) - pitch_rad(goal)).to_degrees();
    wrapped(level.yaw_rad() - goal.yaw_rad()).abs().to_degrees() > SLACK_DEG
        || !(-SLACK_DOWN_DEG..SLACK_UP_DEG).contains(&raised_deg)
}

fn turned(yaw_rad: f32, pitch_rad: f32) -> Quat {
    Quat::from_rotation_y(yaw_rad) * Quat::from_rotation_x(pitch_rad)
}

fn pitch_rad(pose: &Pose) -> f32 {
    ops::asin(pose.forward().y.clamp(-1.0, 1.0))
}

fn is_within(pose: &Pose, other: &Pose, degrees: f32, metres: f32) -> bool {
    turn_rad(pose, other).to_degrees() < degrees && pose.position.distance(other.position) < metres
}

/// A tick of one pose's way to another. Yaw and pitch go separately: the shortest turn would roll on the way.
fn lag(from: &Pose, to: &Pose, lag_s: f32) -> Pose {
    let part = TICK_S / lag_s;
    let yaw_rad = from.yaw_rad() + part * wrapped(to.yaw_rad() - from.yaw_rad());
    let pitch_rad = pitch_rad(from) + part * (pitch_rad(to) - pitch_rad(from));
    Pose::new(from.position.lerp(to.position, KEEPING_UP * part), turned(yaw_rad, pitch_rad))
}
