//! A scene's lights, and the camera settings they are balanced for.

use std::f32::consts::PI;

use bevy::{
    asset::uuid_handle,
    camera::Exposure,
    core_pipeline::tonemapping::Tonemapping,
    light::CascadeShadowConfigBuilder,
    prelude::*,
};
use sightline_scene::Beam;

use crate::{Scenery, images};

const AMBIENCE: Handle<Image> = uuid_handle!("0b6f3c52-7d1e-4a8b-9c30-5e2f1a7d4c11");
const REFLECTIONS: Handle<Image> = uuid_handle!("0b6f3c52-7d1e-4a8b-9c30-5e2f1a7d4c12");
/// For a scene that declares no ambient light.
const DEFAULT_AMBIENT_LUX: f32 = 500.0;

/// What a `Camera3d` needs to show a scene as it was lit: exposure, tone mapping and surroundings to mirror.
pub fn camera_look() -> impl Bundle {
    (
        // White under 1000 lux is just about the screen's white.
        Exposure { ev100: 8.0 },
        // It keeps hue and saturation, by which a cook tells raw from done.
        Tonemapping::KhronosPbrNeutral,
        AmbientLight { brightness: 0.0, ..default() },
        EnvironmentMapLight { diffuse_map: AMBIENCE, specular_map: REFLECTIONS, intensity: 0.0, ..default() },
    )
}

#[derive(Component)]
pub(crate) struct Lamp;

fn ambient_lux(scenery: &Scenery) -> Vec3 {
    let ambient = scenery.0.lights().iter().filter(|light| light.beam == Beam::Ambient);
    ambient.map(|light| light.colour * light.lux).reduce(|a, b| a + b).unwrap_or(Vec3::splat(DEFAULT_AMBIENT_LUX))
}

pub(crate) fn replace_lights(
    scenery: Option<Res<Scenery>>,
    lamps: Query<Entity, With<Lamp>>,
    mut images: ResMut<Assets<Image>>,
    mut commands: Commands,
) -> Result {
    lamps.iter().for_each(|lamp| commands.entity(lamp).despawn());
    let Some(scenery) = scenery else { return Ok(()) };
    let tint = ambient_lux(&scenery) / ambient_lux(&scenery).max_element().max(1.0);
    images.insert(&AMBIENCE, images::ambience(tint))?;
    images.insert(&REFLECTIONS, images::reflections(tint))?;

    let inside = scenery.0.room().inside;
    for light in scenery.0.lights() {
        let (color, shadow_maps_enabled) = (LinearRgba::from_vec3(light.colour).into(), light.shadows);
        let intensity = 4.0 * PI * light.lux;
        let facing = |direction: Vec3| Transform::default().looking_to(direction, direction.any_orthonormal_vector());
        match light.beam {
            Beam::Ambient => {}
            Beam::Sun { direction } => {
                let maximum_distance = inside.min.distance(inside.max).max(1.0) * 0.8;
                let cascades = CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance, ..default() };
                let sun = DirectionalLight { color, illuminance: light.lux, shadow_maps_enabled, ..default() };
                commands.spawn((Lamp, DirectionalLight { shadow_depth_bias: 0.004, ..sun }, cascades.build(), facing(direction)));
            }
            Beam::Point { at, range } => {
                let point = PointLight { color, intensity, range, radius: 0.05, shadow_maps_enabled, ..default() };
                commands.spawn((Lamp, point, Transform::from_translation(at)));
            }
            Beam::Spot { at, direction, range, cone_rad } => {
                let spot = SpotLight {
                    color,
                    intensity,
                    range,
                    radius: 0.1,
                    shadow_maps_enabled,
                    // Bevy's own bias would lose the shadow of anything as thin as a plate.
                    shadow_depth_bias: 0.003,
                    shadow_normal_bias: 1.2,
                    outer_angle: cone_rad / 2.0,
                    inner_angle: cone_rad / 3.0,
                    ..default()
                };
                commands.spawn((Lamp, spot, facing(direction).with_translation(at)));
            }
        }
    }
    Ok(())
}

/// Every frame, because a headset's cameras come and go.
pub(crate) fn set_ambient_light(scenery: If<Res<Scenery>>, mut cameras: Query<&mut EnvironmentMapLight>) {
    let intensity = ambient_lux(&scenery).max_element() * images::HEADROOM / PI;
    for camera in cameras.iter_mut().filter(|light| light.diffuse_map == AMBIENCE) {
        camera.map_unchanged(|light| &mut light.intensity).set_if_neq(intensity);
    }
}
