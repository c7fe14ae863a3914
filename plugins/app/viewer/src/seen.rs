//! Reads the moment at the playhead, for everything else to draw.

use bevy::prelude::*;
use sightline_render::{Scenery, Shown};
use sightline_replay::{HEAD_MODEL, Moment, Replay, ReplayError};
use sightline_tick::{Body, Ray, TICK_HZ, Thing};

use crate::{CameraMode, Now, View};

const TRAIL_TICKS: u64 = 4 * TICK_HZ;
const TRAIL_STEP_TICKS: usize = 3;

/// What this frame shows.
#[derive(Resource, Default)]
pub(crate) struct Seen {
    pub tick: u64,
    /// Now, and then back through the last seconds.
    pub bodies: Vec<Body>,
    /// Where the gaze lands.
    pub hit: Option<Vec3>,
    /// The ray that the task measures with, from its start to where it lands.
    pub aim: Option<[Vec3; 2]>,
    /// Why the file can no longer be read.
    pub failure: Option<String>,
}

pub(crate) fn look(
    mut replay: NonSendMut<Replay>,
    now: Res<Now>,
    view: Res<View>,
    scenery: Res<Scenery>,
    mut seen: ResMut<Seen>,
    mut shown: ResMut<Shown>,
) {
    let tick = now.tick();
    let mut read = || {
        let past = (tick.saturating_sub(TRAIL_TICKS)..=tick).rev().step_by(TRAIL_STEP_TICKS);
        Ok::<_, ReplayError>((replay.moment(tick)?, past.map(|tick| replay.body(tick)).collect::<Result<_, _>>()?))
    };
    let (Moment { mut stage, body }, bodies) = match read() {
        Ok(read) => read,
        Err(error) => return seen.failure = Some(format!("{}: {error}", replay.path().display())),
    };
    let cast = |ray: &Ray| scenery.0.surfaces().meet(&stage, ray).map(|(point, _)| point);
    // From a little way out, so that a phone does not stop its own ray.
    let lands = |ray: Ray| cast(&Ray { origin: ray.at(0.15), ..ray }).unwrap_or(ray.at(20.0));
    let aim = stage.aim.map(|ray| [ray.origin, lands(ray)]);
    *seen = Seen { tick, bodies, aim, hit: body.gaze.and_then(|gaze| cast(&gaze.ray)), failure: None };
    if view.camera != CameraMode::FirstPerson {
        stage.things.extend(body.head.map(|head| Thing::new(u32::MAX, HEAD_MODEL.into(), head)));
        // From anywhere else, what is drawn over everything would hide the participant.
        stage.panels.iter_mut().for_each(|panel| panel.overlay = false);
        stage.beacon = None;
    }
    *shown = Shown { stage, body };
}
