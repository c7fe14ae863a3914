//! The eyes' cameras: where they stand, how they draw, and what shows behind the picture.

use bevy::{
    camera::{primitives::Frustum, visibility::VisibilitySystems},
    light::SimulationLightSystems,
    math::primitives::{HalfSpace, ViewFrustum},
    prelude::*,
    render::{Extract, Render, RenderApp, RenderSystems},
};
use bevy_mod_openxr::{
    environment_blend_mode::OxrEnvironmentBlendModes, features::fb_passthrough::insert_passthrough,
    resources::OxrSessionConfig, session::OxrSession,
};
use bevy_mod_xr::{
    camera::{XrCamera, XrProjection},
    session::XrTrackingRoot,
};
use openxr::EnvironmentBlendMode as Blend;
use sightline_render::camera_look;
use wgpu::TextureFormat;

use crate::Headset;

/// Things are held close to the face.
const NEAR_M: f32 = 0.04;
/// Lamps further ahead than this light nothing.
const FAR_M: f32 = 1000.0;

pub(crate) fn plugin(app: &mut App) {
    let config = OxrSessionConfig {
        blend_mode_preference: vec![Blend::OPAQUE, Blend::ALPHA_BLEND, Blend::ADDITIVE],
        formats: Some(vec![TextureFormat::Bgra8UnormSrgb, TextureFormat::Rgba8UnormSrgb]),
        resolutions: None,
    };
    app.insert_resource(config)
        .add_systems(PreUpdate, dress_eyes)
        .add_systems(PostUpdate, (place_origin.before(TransformSystems::Propagate), blend))
        .add_systems(
            PostUpdate,
            see_far.after(VisibilitySystems::UpdateFrusta).before(SimulationLightSystems::AssignLightsToClusters),
        );
    let needs_layer = resource_exists::<NeedsLayer>.and_then(resource_exists::<OxrSession>);
    app.sub_app_mut(RenderApp).add_systems(ExtractSchedule, ask_for_layer).add_systems(
        Render,
        insert_passthrough.run_if(needs_layer.and_then(run_once)).in_set(RenderSystems::PrepareAssets),
    );
}

fn dress_eyes(eyes: Query<Entity, Added<XrCamera>>, mut commands: Commands) {
    for eye in &eyes {
        commands.entity(eye).insert((camera_look(), Projection::custom(XrProjection { near: NEAR_M, ..default() })));
    }
}

/// The eyes' projection has no far plane, and names its near one instead. Bevy would then drop each lamp that is further
/// ahead than its own range, so that it went out as one turned to it.
fn see_far(mut eyes: Query<(&GlobalTransform, &mut Frustum), With<XrCamera>>) {
    for (eye, mut frustum) in &mut eyes {
        let (back, far) = (*eye.back(), eye.translation() + eye.forward() * FAR_M);
        frustum.0.half_spaces[ViewFrustum::FAR_PLANE_IDX] = HalfSpace::new(back.extend(-back.dot(far)));
    }
}

fn place_origin(headset: Res<Headset>, mut root: Single<&mut Transform, With<XrTrackingRoot>>) {
    root.set_if_neq(Transform::from_translation(headset.origin.position).with_rotation(headset.origin.rotation));
}

fn blend(
    headset: Res<Headset>,
    mut modes: If<ResMut<OxrEnvironmentBlendModes>>,
    mut eyes: Query<&mut Camera, With<XrCamera>>,
) {
    let wanted: &[Blend] = if headset.passthrough { &[Blend::ALPHA_BLEND, Blend::ADDITIVE] } else { &[Blend::OPAQUE] };
    _ = wanted.iter().any(|&mode| modes.set_blend_mode(mode));
    for mut camera in &mut eyes {
        camera.clear_color = if headset.passthrough { Color::NONE } else { Color::BLACK }.into();
    }
}

/// Meta's runtime blends nothing, and shows its cameras as a layer of their own.
#[derive(Resource)]
struct NeedsLayer;

fn ask_for_layer(
    headset: Extract<Res<Headset>>,
    modes: Extract<Option<Res<OxrEnvironmentBlendModes>>>,
    mut commands: Commands,
) {
    if headset.passthrough && modes.as_ref().is_some_and(|modes| modes.blend_mode() == Blend::OPAQUE) {
        commands.insert_resource(NeedsLayer);
    }
}

#[cfg(test)]
mod tests {
    use bevy::{
        camera::{CameraProjection, primitives::Sphere},
        ecs::system::RunSystemOnce,
    };

    use super::*;

    #[test]
    fn a_lamp_further_ahead_than_its_range_is_in_an_eyes_view() {
        let projection_matrix = Mat4::perspective_infinite_reverse_rh(1.7, 1.0, NEAR_M);
        let eye = GlobalTransform::from(Transform::from_xyz(1.0, 1.6, 2.0).looking_to(Vec3::X, Vec3::Y));
        let mut world = World::new();
        let frustum = XrProjection { near: NEAR_M, projection_matrix }.compute_frustum(&eye);
        let camera = world.spawn((XrCamera(0), eye, frustum)).id();
        let sees = |world: &World, ahead_m: f32| {
            let lamp = Sphere { center: (eye.translation() + Vec3::X * ahead_m).into(), radius: 1.2 };
            world.get::<Frustum>(camera).unwrap().intersects_sphere(&lamp, true)
        };
        assert!(!sees(&world, 1.73), "the projection is mended, so `see_far` can go");
        world.run_system_once(see_far).unwrap();
        assert!(sees(&world, 1.73) && sees(&world, 30.0) && !sees(&world, -2.0));
    }
}
