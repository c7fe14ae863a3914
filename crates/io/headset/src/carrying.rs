//! Keeps held things in the hand on a display that is faster than the tick.
//!
//! At 120 Hz every fourth picture has fresh hands and no tick. The stage does not say what is held, so that is told
//! from what has moved as one with a hand.

use std::collections::BTreeMap;

use sightline_tick::{Body, Pose, Stage};

/// A thing that is fixed to a hand strays no more than this from where that would put it, in metres.
const SLACK_M: f32 = 0.0003;

/// What is drawn, and only that: nothing here is recorded.
#[derive(Debug, Default)]
pub struct Carrying {
    hands: [Option<Pose>; 2],
    /// By a thing's id or a panel's: its pose at the last tick, and the side of the hand that it moves with.
    seen: BTreeMap<(u32, String), (Pose, Option<usize>)>,
}

impl Carrying {
    /// `stage` and `ticked` are the last tick's. Moves what the hands carry to where they are in the `fresh` reading.
    pub fn follow(&mut self, stage: &mut Stage, ticked: &Body, fresh: &Body) {
        let [hands, fresh] = [ticked, fresh].map(|body| body.hands.map(|hand| hand.map(|hand| hand.pose)));
        let (before, seen) = (std::mem::replace(&mut self.hands, hands), std::mem::take(&mut self.seen));
        let carried = |from: &[Option<Pose>; 2], to: &[Option<Pose>; 2], side: usize, pose: Pose| {
            Some(to[side]? * (from[side]?.inverse() * pose))
        };
        let things = stage.things.iter_mut().map(|thing| ((thing.id, String::new()), &mut thing.pose));
        for (key, pose) in things.chain(stage.panels.iter_mut().map(|panel| ((0, panel.id.clone()), &mut panel.pose))) {
            let side = seen.get(&key).and_then(|&(was, side)| {
                let stray_m = |side| Some(carried(&before, &hands, side, was)?.position.distance(pose.position));
                let moved_m = was.position.distance(pose.position);
                // Nothing tells a still thing in a still hand from one on the worktop, so that stays as it was.
                let goes_along = |&it: &usize| match stray_m(it) {
                    Some(stray_m) if moved_m == 0.0 => side == Some(it) && (before[it] == hands[it] || stray_m == 0.0),
                    stray_m => stray_m.is_some_and(|stray_m| stray_m < SLACK_M.min(moved_m / 4.0)),
                };
                (0..2).find(goes_along)
            });
            self.seen.insert(key, (*pose, side));
            *pose = side.and_then(|side| carried(&hands, &fresh, side, *pose)).unwrap_or(*pose);
        }
    }
}
