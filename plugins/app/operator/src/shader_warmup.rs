//! Compiles shaders before a session, so that nothing appears late in a trial.

use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering::Relaxed},
};

use bevy::{
    prelude::*,
    render::{Render, RenderApp, RenderSystems, render_resource::PipelineCache},
};
use sightline_render::Shown;
use sightline_scene::Scene;
use sightline_tick::{Body, Panel, Pose, Stage, Thing};

/// A new mesh takes a few frames to reach the renderer and ask for its pipeline.
const QUIET_FRAMES: u32 = 6;

/// The frames drawn since a pipeline was last waiting to be compiled.
#[derive(Resource, Clone, Default)]
pub(crate) struct ShaderWarmup(Arc<AtomicU32>);

impl ShaderWarmup {
    pub(crate) fn reset(&self) {
        self.0.store(0, Relaxed);
    }

    pub(crate) fn is_warm(&self) -> bool {
        self.0.load(Relaxed) >= QUIET_FRAMES
    }
}

pub(crate) fn plugin(app: &mut App) {
    let warmup = ShaderWarmup::default();
    // With no renderer, as in a benchmark, there is nothing to wait for.
    if let Some(renderer) = app.get_sub_app_mut(RenderApp) {
        renderer.insert_resource(warmup.clone()).add_systems(Render, count.in_set(RenderSystems::Cleanup));
    } else {
        app.add_systems(Update, |warmup: Res<ShaderWarmup>| warmup.0.store(QUIET_FRAMES, Relaxed));
    }
    app.insert_resource(warmup);
}

fn count(pipelines: Res<PipelineCache>, warmup: Res<ShaderWarmup>) {
    if pipelines.waiting_pipelines().next().is_some() {
        warmup.reset();
    } else {
        warmup.0.fetch_add(1, Relaxed);
    }
}

/// One of everything that a trial can show, in view of `head`, and too small for a participant in the headset to see.
pub(crate) fn sampler(scene: &Scene, head: Pose) -> Shown {
    let pose = head * Pose::upright(Vec3::NEG_Z * 0.8, 0.0);
    let thing = |(model, index): (&str, u32)| Thing {
        scale: Vec3::splat(1e-4),
        highlighted: true,
        ..Thing::new(u32::MAX - index, model.into(), pose)
    };
    let panel =
        |overlay| Panel { id: format!("warm {overlay}"), pose, size: Vec2::splat(1e-3), overlay, widgets: Vec::new() };
    let ghost = [Thing::GHOST, "right-palm"].concat();
    let stage = Stage {
        things: scene
            .model_names()
            .filter(|model| !scene.surrounds(model))
            .chain([ghost.as_str()])
            .zip(0..)
            .map(thing)
            .collect(),
        panels: [false, true].map(panel).into(),
        ..default()
    };
    Shown { stage, body: Body { head: Some(head), ..Body::default() } }
}
