//! Knobs and doors, which a hand moves but does not carry.

use std::f32::consts::FRAC_PI_4;

use bevy_ecs::prelude::*;
use bevy_math::{Vec3, Vec3Swizzles, ops};
use sightline_guidance::Value;
use sightline_tick::{Pose, Signal, Sound, TICK_S};
use sightline_trial_grasp::wrapped;

use super::{
    Door, Identity, Part, Sensed,
    access::{Furnishing, KitchenMut},
};

/// A knob's turn from one level to the next.
pub const LEVEL_RAD: f32 = FRAC_PI_4;
/// A knob clicks on when it is this many levels from its last, so that a hand trembling half way does not rattle it.
const DETENT: f32 = 0.65;

/// A hand this far from a knob or a door has lost its hold.
const SLIPS: f32 = 0.45;
/// A door let go after this much of its swing goes the rest of the way, at so many swings a second.
const PUSH: f32 = 0.12;
const SWINGS_A_SECOND: f32 = 2.0;

impl KitchenMut<'_, '_> {
    /// Turns a knob with a hand. Says whether the hand is still on it.
    pub(super) fn twist(&mut self, side: usize, fixture: usize, before: &Pose, hand: &Pose) -> bool {
        let spec = &self.layout.fixtures[fixture];
        let Some(knob) = spec.knob.as_ref().filter(|knob| knob.at.distance(hand.position) < SLIPS) else {
            return false;
        };
        // People twist about the knob's axis or about their forearm's, however those lie. Both count in full.
        let forearm = -hand.forward();
        let alignment = forearm.dot(knob.axis);
        let about = if alignment > -0.2 { (knob.axis + forearm) / (1.0 + alignment) } else { knob.axis };
        let turn = hand.rotation * before.rotation.inverse();
        let twist_rad = wrapped(2.0 * ops::atan2(turn.xyz().dot(about), turn.w));
        let (at, most_rad) = (knob.at, (spec.kind.levels().len() - 1) as f32 * LEVEL_RAD);
        let Some(mut knob) = self.knob(fixture) else { return false };
        knob.angle_rad = (knob.angle_rad - twist_rad).clamp(0.0, most_rad);
        let turned = knob.angle_rad / LEVEL_RAD;
        if (turned - knob.level as f32).abs() > DETENT {
            knob.level = turned.round() as usize;
            self.play(Sound::Click, at);
            self.confirm(side);
        }
        true
    }

    /// A level counts once the hand has left, so that passing through one is not choosing it.
    pub(super) fn leave_knob(&mut self, fixture: usize, level_before: usize) {
        let Some(mut knob) = self.knob(fixture) else { return };
        let level = knob.level;
        knob.angle_rad = level as f32 * LEVEL_RAD;
        if level != level_before {
            let (id, kind) = (Part::Fixture(fixture).id(), self.layout.fixtures[fixture].kind.name().into());
            self.sensed.write(Sensed::set("turn", &Identity { id, kind }, "level", Value::Amount(level as f32)));
        }
    }

    /// Swings a door with a hand. Says whether the hand is still on it.
    pub(super) fn swing(&mut self, index: usize, before: Vec3, hand: Vec3) -> bool {
        let door = &self.layout.doors[index];
        let [from, to] = [before, hand].map(|at| (at - door.hinge).xz());
        // At the hinge itself, the least motion would be a whole swing.
        if to.length() > 0.1 {
            let swung = -ops::atan2(from.perp_dot(to), from.dot(to)) / door.open_deg.to_radians();
            self.door(index).into_iter().for_each(|mut door| door.open = (door.open + swung).clamp(0.0, 1.0));
        }
        self.view().off_door(index, hand) < SLIPS
    }

    /// An arm pulls straight, and a short way, so the door finishes the swing that was begun.
    pub(super) fn leave_door(&mut self, index: usize, open_before: f32) {
        let Some(mut door) = self.door(index) else { return };
        let swung = door.open - open_before;
        let opens = if swung.abs() > PUSH { swung > 0.0 } else { door.open > 0.5 };
        door.swing = Some(f32::from(opens));
    }
}

pub(super) fn finish_swings(mut doors: Query<&mut Door>, layout: Res<Furnishing>, mut sensed: MessageWriter<Sensed>) {
    let mut shut = Vec::new();
    for mut door in &mut doors {
        let Some(end) = door.swing else { continue };
        let (left, step) = (end - door.open, SWINGS_A_SECOND * TICK_S);
        door.open += left.clamp(-step, step);
        if left.abs() <= step {
            (door.open, door.swing) = (end, None);
            shut.extend((end == 0.0).then_some(door.index));
        }
    }
    shut.sort_unstable();
    for index in shut {
        sensed.write(Sensed::Felt(Signal::Play(Sound::Thud, layout.doors[index].hinge)));
    }
}
