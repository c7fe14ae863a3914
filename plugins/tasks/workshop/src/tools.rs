//! The glue and the screwdriver, and glue setting.

use std::f32::consts::TAU;

use bevy_math::{Quat, Vec3, ops};
use sightline_guidance::Value;
use sightline_tick::{Sound, TICK_S, ticks};
use sightline_trial_grasp::{SIDES, Workplace, wrapped};

use crate::{
    bench::{Bench, BenchMut, Item, Joint, Support},
    layout::Use,
};

/// Glue runs from a nozzle that points below the level and is this near to a joint, and fills it in this time.
const GLUE_REACH: f32 = 0.07;
const GLUING_S: f32 = 1.5;
/// How often setting is reported.
const REPORT_TICKS: u64 = ticks(0.25);

/// A screwdriver bites this near to a screw's head, and has slipped off this far from it.
const BITES: f32 = 0.04;
const SLIPS: f32 = 0.08;
/// It keeps its way of turning for so long after it has slipped.
const REMEMBERS: u64 = ticks(1.0);
/// A screw is tight after this much turning.
const TIGHT_RAD: f32 = 1.25 * TAU;
/// The first twist of this size sets the way that the ratchet turns.
const CHOOSES_RAD: f32 = 0.45;
/// Its play, or a trembling hand would drive a screw.
const PLAY_RAD: f32 = 0.12;

/// A screwdriver on a screw. A wrist turns to and fro, and only one way counts.
#[derive(Debug, Clone, Copy)]
pub struct Ratchet {
    screw: u32,
    /// The tick at which it was last on it.
    seen: u64,
    /// The tool's, at the last tick.
    pub rotation: Option<Quat>,
    /// 1 drives the screw in, and -1 out.
    way: Option<f32>,
    /// How far it has been twisted with no effect.
    wound_rad: f32,
}

impl Bench<'_, '_> {
    pub fn tip(&self, tool: &Item) -> Vec3 {
        tool.pose.point(self.kind(tool).tip)
    }

    pub fn head_of(&self, screw: &Item) -> Vec3 {
        screw.pose.point(Vec3::Y * self.kind(screw).size.y / 2.0)
    }

    pub fn takes_glue(&self, joint: &Joint) -> bool {
        joint.is_glued && joint.glue < 1.0 && self.is_open(joint)
    }

    pub fn can_be_driven(&self, item: &Item) -> bool {
        self.kind(item).usage == Use::Screw && matches!(item.support, Support::Fitted(_))
    }

    /// The joint that a bottle's glue runs into.
    pub fn being_glued(&self, bottle: &Item) -> Option<&Joint> {
        let tip = self.tip(bottle);
        let distance = |joint: &Joint| {
            let local = self.layout.joints[joint.index()].pose.inverse().point(tip);
            let half = self.taken_by(joint).size.with_y(0.0) / 2.0;
            local.distance(local.clamp(-half, half))
        };
        let joints = self.joints().filter(|joint| tip.y < bottle.pose.position.y && self.takes_glue(joint));
        joints.filter(|joint| distance(joint) < GLUE_REACH).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

/// Whether an amount from 0 to 1 has passed a tenth, or left 0. Only then is it reported.
fn is_news(before: f32, now: f32) -> bool {
    (before * 10.0).floor() != (now * 10.0).floor() || (before == 0.0) != (now == 0.0)
}

pub fn use_tools(mut bench: BenchMut) {
    for side in 0..SIDES.len() {
        let tick = bench.tick();
        let Some(id) = bench.grasp(side).wielded(tick) else { continue };
        let view = bench.view();
        match view.item(id).map(|tool| view.kind(tool).usage) {
            Some(Use::Glue) => _ = bench.glue(side, id),
            Some(Use::Screwdriver) => _ = bench.drive(side, id),
            _ => {}
        }
    }
}

impl BenchMut<'_, '_> {
    fn glue(&mut self, side: usize, bottle: u32) -> Option<()> {
        let bench = self.view();
        let id = bench.being_glued(bench.item(bottle)?)?.id;
        let joint = self.joint(id)?;
        let (before, now) = (joint.glue, (joint.glue + TICK_S / GLUING_S).min(1.0));
        joint.glue = now;
        is_news(before, now).then(|| self.report("glue", id, "glue", Value::Amount(now)));
        (now == 1.0).then(|| self.confirm(side))
    }

    fn drive(&mut self, side: usize, id: u32) -> Option<()> {
        let (bench, tick) = (self.view(), self.tick());
        let tool = bench.item(id)?;
        let before = tool.ratchet.filter(|ratchet| tick <= ratchet.seen + REMEMBERS);
        let off = |screw: &Item| {
            let is_engaged = before.is_some_and(|ratchet| ratchet.screw == screw.id);
            bench.head_of(screw).distance(bench.tip(tool)) / if is_engaged { SLIPS } else { BITES }
        };
        let screws = bench.items().filter(|item| bench.can_be_driven(item) && off(item) < 1.0);
        let screw = screws.min_by(|a, b| off(a).total_cmp(&off(b)))?;
        let fresh = Ratchet { screw: screw.id, seen: tick, rotation: None, way: None, wound_rad: 0.0 };
        let mut ratchet = before.filter(|ratchet| ratchet.screw == screw.id).unwrap_or(fresh);
        let last = ratchet.rotation.filter(|_| ratchet.seen + 1 == tick).unwrap_or(tool.pose.rotation);
        // Clockwise, as the hand sees it.
        let turn = last.inverse() * tool.pose.rotation;
        let twist_rad = wrapped(2.0 * ops::atan2(turn.xyz().dot(bench.kind(tool).tip.normalize()), turn.w));
        let tight = (screw.tight + ratchet.twist(twist_rad, screw.tight) / TIGHT_RAD).clamp(0.0, 1.0);
        (ratchet.rotation, ratchet.seen) = (Some(tool.pose.rotation), tick);
        let Support::Fitted(hole) = screw.support else { return None };
        let (pose, was) = (bench.seated(bench.kind(screw), bench.joint(hole)?, 0, tight), screw.tight);
        self.item(id)?.ratchet = Some(ratchet);
        let screw = self.item(ratchet.screw)?;
        (screw.pose, screw.tight) = (pose, tight);
        is_news(was, tight).then(|| {
            self.report(if tight > was { "screw" } else { "unscrew" }, ratchet.screw, "tight", Value::Amount(tight));
            self.play(Sound::Click, pose.position);
            self.confirm(side);
        })
    }
}

impl Ratchet {
    /// Takes in a twist of the handle, and gives that of a screw which is so tight.
    fn twist(&mut self, twist_rad: f32, tight: f32) -> f32 {
        let Some(way) = self.way else {
            // A wrist winds up first, which must not choose a way that the screw cannot go.
            let (least, most) = (if tight > 0.0 { -1.0 } else { 0.0 }, if tight < 1.0 { 1.0 } else { 0.0 });
            self.wound_rad = (self.wound_rad + twist_rad).clamp(least, most);
            if self.wound_rad.abs() >= CHOOSES_RAD {
                (self.way, self.wound_rad) = (Some(self.wound_rad.signum()), PLAY_RAD);
            }
            return 0.0;
        };
        let wound_rad = self.wound_rad + way * twist_rad;
        self.wound_rad = wound_rad.clamp(0.0, PLAY_RAD);
        way * (wound_rad - PLAY_RAD).max(0.0)
    }
}

/// Glue sets once there is enough of it, and a part is in it.
pub fn set_glue(mut bench: BenchMut) {
    let view = bench.view();
    let setting = view.joints().filter(|joint| joint.glue >= 1.0 && joint.set < 1.0 && view.occupant(joint).is_some());
    for id in Vec::from_iter(setting.map(|joint| joint.id)) {
        let Some(joint) = bench.joint(id) else { continue };
        joint.set = (joint.set + TICK_S / joint.sets_in_s).min(1.0);
        let set = joint.set;
        if set == 1.0 || bench.tick().is_multiple_of(REPORT_TICKS) {
            bench.report("set", id, "set", Value::Amount(set));
        }
    }
}
