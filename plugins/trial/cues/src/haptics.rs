//! Leads a hand to where it should go, by pulses that quicken as it nears.

use bevy_ecs::prelude::*;
use sightline_tick::{Side, Signal, ticks};
use sightline_trial::{Clock, Participant, Signals};
use sightline_trial_grasp::{Grasp, SIDES};

use crate::{Cues, HAPTICS, Indicated};

/// The seconds between pulses: at the place, and from [`FAR`] metres on.
const PAUSES_S: [f32; 2] = [0.12, 1.0];
const FAR: f32 = 0.6;

pub fn buzz(
    cues: Cues,
    indicated: Res<Indicated>,
    body: Res<Participant>,
    grasps: Query<&Grasp>,
    clock: Res<Clock>,
    mut signals: ResMut<Signals>,
    mut last: Local<u64>,
) {
    let Some(next) = indicated.next.filter(|_| cues.is_on(HAPTICS)) else { return };
    let carries = |side: Side| {
        let item = grasps.iter().find(|grasp| grasp.side() == side).and_then(Grasp::item);
        item.is_some_and(|(id, _)| indicated.things.contains(&id))
    };
    let hands =
        SIDES.into_iter().zip(body.hands).filter_map(|(side, hand)| Some((side, hand?.pose.position.distance(next))));
    // The hand that has the step's thing, and else the nearer.
    let Some((side, distance)) = hands.min_by(|a, b| carries(b.0).cmp(&carries(a.0)).then(a.1.total_cmp(&b.1))) else {
        return;
    };
    if clock.ticks() >= *last + ticks(PAUSES_S[0] + (PAUSES_S[1] - PAUSES_S[0]) * (distance / FAR).min(1.0)) {
        *last = clock.ticks();
        signals.push(Signal::Haptic(side));
    }
}
