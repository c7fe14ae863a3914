//! How the workbench looks at this tick.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use sightline_tick::{Pose, Thing};
use sightline_trial::Staged;
use sightline_trial_cues::{Cues, HIGHLIGHT, Indicated};

use crate::{
    bench::{Bench, Support},
    layout::{GLUE, MARK, MAX_EACH},
};

/// What a hand is about to take grows by this many metres.
const SWELL: f32 = 0.008;
/// A joint's mark is this much larger than its part, so that it shows round a screw.
const MARGIN: f32 = 0.012;
/// Added to a joint's id, for its mark while a part would go in, and for its glue.
const AIMED: u32 = 10 * MAX_EACH as u32;
const BEAD: u32 = 20 * MAX_EACH as u32;

pub fn show(bench: Bench, cues: Cues, indicated: Res<Indicated>, mut stage: ResMut<Staged>) {
    let mut aimed_at = Vec::new();
    for item in bench.items() {
        let thing = stage.things.push_mut(Thing::new(item.id, item.name.clone(), item.pose));
        // At a desk the hands go by themselves, and the hints say what a click would take.
        if cues.device().is_headset() && bench.hands.iter().any(|hand| hand.about_to_take() == Some(item.id)) {
            thing.scale = 1.0 + SWELL / bench.kind(item).size.max(Vec3::splat(0.03));
        }
        if item.support == Support::Held {
            aimed_at.extend(bench.fit_of(item).map(|fit| fit.joint));
        }
    }
    for joint in bench.joints() {
        let (pose, size) = (bench.layout.joints[joint.index()].pose, bench.taken_by(joint).size);
        // A highlight shows through the part that is held over it, so the mark then goes by another id.
        let is_highlighted = cues.is_on(HIGHLIGHT) && indicated.things.contains(&joint.id);
        let id = if aimed_at.contains(&joint.id) { Some(AIMED + joint.id) } else { is_highlighted.then_some(joint.id) };
        let scale = (size + MARGIN).with_y(1.0);
        stage.things.extend(id.map(|id| Thing { scale, ..Thing::new(id, MARK.into(), pose) }));
        if joint.glue > 0.0 {
            // It runs along the joint as it is squeezed out, bulges under a part, and darkens as it sets.
            let coarse = |value: f32| (value * 25.0).ceil() / 25.0;
            let along = if size.x > size.z { Vec3::X } else { Vec3::Z };
            let width = if bench.occupant(joint).is_some() { size + MARGIN } else { size * (0.6 + 0.35 * along) };
            let scale = (width * (1.0 - along * (1.0 - coarse(joint.glue)))).with_y(1.0);
            let start = pose * Pose::upright(along * (scale - width) / 2.0, 0.0);
            let bead = Thing::new(BEAD + joint.id, GLUE.into(), start);
            stage.things.push(Thing { scale, shade: [coarse(joint.set); 2], ..bead });
        }
    }
}
