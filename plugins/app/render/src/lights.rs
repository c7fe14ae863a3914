//! A scene's lights, and the camera settings they are balanced for.

use std::f32::consts::PI;

use bevy::{
    asset::uuid_handle,
    camera::Exposure,
    core_pipeline::{prepass::DepthPrepass, tonemapping::Tonemapping},
    light::{CascadeShadowConfigBuilder, ShadowFilteringMethod, cluster::ClusterConfig},
    prelude::*,
};
use sightline_scene::{Beam, Light, Scene};
use sightline_settings::Quality;
use sightline_tick::Solid;

use crate::{AIDS, Drawing, Scenery, catalogue::Surround, images};

const AMBIENCE: Handle<Image> = uuid_handle!("0b6f3c52-7d1e-4a8b-9c30-5e2f1a7d4c11");
const REFLECTIONS: Handle<Image> = uuid_handle!("0b6f3c52-7d1e-4a8b-9c30-5e2f1a7d4c12");
/// For a scene that declares no ambient light.
const DEFAULT_AMBIENT_LUX: f32 = 500.0;

/// What a `Camera3d` needs to show a scene as it was lit: exposure, tone mapping, surroundings and layers.
pub fn camera_look() -> impl Bundle {
    (
        // White under 1000 lux is just about the screen's white.
        Exposure { ev100: 8.0 },
        // It keeps hue and saturation, by which a cook tells raw from done.
        Tonemapping::KhronosPbrNeutral,
        AIDS.with(0),
        AmbientLight { brightness: 0.0, ..default() },
        EnvironmentMapLight { diffuse_map: AMBIENCE, specular_map: REFLECTIONS, intensity: 0.0, ..default() },
    )
}

#[derive(Component)]
pub(crate) struct Lamp;

pub(crate) fn ambient_lux(scene: &Scene) -> Vec3 {
    let ambient = scene.lights().iter().filter(|light| light.beam == Beam::Ambient);
    ambient.map(|light| light.colour * light.lux).reduce(|a, b| a + b).unwrap_or(Vec3::splat(DEFAULT_AMBIENT_LUX))
}

/// The light that brightens most of the room, as a sun. A strong, narrow beam must not win, so eight places vote.
fn main_light(lights: &[Light], inside: Solid) -> Option<Light> {
    let corner = |at: u8| Vec3::select(BVec3::new(at & 1 > 0, at & 2 > 0, at & 4 > 0), inside.max, inside.min);
    let total = |light: Light| -> f32 {
        (0..8).filter_map(|at| as_sun(light, corner(at).midpoint(inside.centre()))).map(|sun| sun.lux).sum()
    };
    let suns = lights.iter().filter_map(|&light| Some((total(light), as_sun(light, inside.centre())?)));
    suns.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, sun)| sun)
}

/// Parallel rays that match a light at one point, if it reaches there.
fn as_sun(mut light: Light, point: Vec3) -> Option<Light> {
    let at = match light.beam {
        Beam::Sun { .. } => return Some(light),
        Beam::Point { at, range } if at.distance(point) < range => at,
        Beam::Spot { at, direction, range, cone_rad }
            if at.distance(point) < range && direction.angle_between(point - at) < cone_rad / 2.0 =>
        {
            at
        }
        _ => return None,
    };
    light.lux /= at.distance_squared(point).max(1.0);
    light.beam = Beam::Sun { direction: (point - at).normalize_or(Vec3::NEG_Y) };
    Some(light)
}

pub(crate) fn replace_surroundings(scenery: If<Res<Scenery>>, mut images: ResMut<Assets<Image>>) -> Result {
    let ambient = ambient_lux(&scenery.0.0);
    let tint = ambient / ambient.max_element().max(1.0);
    images.insert(&AMBIENCE, images::ambience(tint))?;
    Ok(images.insert(&REFLECTIONS, images::reflections(tint))?)
}

pub(crate) fn replace_lights(
    scenery: Option<Res<Scenery>>,
    surround: Res<Surround>,
    drawing: Res<Drawing>,
    lamps: Query<Entity, With<Lamp>>,
    mut commands: Commands,
) {
    lamps.iter().for_each(|lamp| commands.entity(lamp).despawn());
    let Some(Scenery(scene)) = scenery.as_deref() else { return };
    let (lights, inside) = match surround.0.as_deref().and_then(|model| Some((model, scene.room_of(model)?))) {
        Some((model, room)) => (scene.lights_of(model), room.inside),
        None => (scene.lights().to_vec(), scene.room().inside),
    };
    let lights = match drawing.quality {
        Quality::Full => lights,
        Quality::Reduced | Quality::Plain => main_light(&lights, inside).into_iter().collect(),
    };
    for light in lights {
        let (color, shadow_maps_enabled) = (LinearRgba::from_vec3(light.colour).into(), light.shadows);
        let intensity = 4.0 * PI * light.lux;
        let facing = |direction: Vec3| Transform::default().looking_to(direction, direction.any_orthonormal_vector());
        match light.beam {
            Beam::Ambient => {}
            Beam::Sun { direction } => {
                let maximum_distance = inside.min.distance(inside.max).max(1.0) * 0.8;
                let cascades = CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance, ..default() };
                let sun = DirectionalLight { color, illuminance: light.lux, shadow_maps_enabled, ..default() };
                commands.spawn((
                    Lamp,
                    DirectionalLight { shadow_depth_bias: 0.004, shadow_normal_bias: 1.0, ..sun },
                    cascades.build(),
                    facing(direction),
                ));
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
}

/// Every frame, because a headset's cameras come and go.
pub(crate) fn adjust_cameras(
    scenery: If<Res<Scenery>>,
    drawing: Res<Drawing>,
    mut cameras: Query<(Entity, &mut EnvironmentMapLight)>,
    mut commands: Commands,
) {
    let intensity = ambient_lux(&scenery.0.0).max_element() * images::HEADROOM / PI;
    for (camera, light) in cameras.iter_mut().filter(|(_, light)| light.diffuse_map == AMBIENCE) {
        if !light.map_unchanged(|light| &mut light.intensity).set_if_neq(intensity) && !drawing.is_changed() {
            continue;
        }
        let (mut camera, cheaply) =
            (commands.entity(camera), (ShadowFilteringMethod::Hardware2x2, ClusterConfig::Single));
        match drawing.quality {
            Quality::Full => camera.insert((ShadowFilteringMethod::default(), ClusterConfig::default())),
            Quality::Reduced | Quality::Plain => camera.insert(cheaply),
        };
        // In software, multisampling triples a frame's time, and shading each pixel only once shortens it.
        match drawing.quality {
            Quality::Full | Quality::Reduced => camera.insert(Msaa::default()).remove::<DepthPrepass>(),
            Quality::Plain => camera.insert((Msaa::Off, DepthPrepass)),
        };
    }
}

#[cfg(test)]
mod tests {
    use sightline_files::{Library, Source};

    use super::*;

    #[test]
    fn the_main_light_is_the_broad_one() {
        let text = "format = 'scene/1'
            room = { inside = { min = [-2, 0, -2], max = [2, 2, 2] }, start.at = [0, 0, 0] }
            lights.beam = { kind = 'spot', at = [4, 1, 0], towards = [0, 1, 0], cone_deg = 5, lux = 90000 }
            lights.broad = { kind = 'point', at = [0, 3, 0], lux = 2000 }";
        let scene = Scene::load(&Source::new("test", text), &Library::default()).unwrap();
        let light = main_light(scene.lights(), scene.room().inside).unwrap();
        assert_eq!((light.beam, light.lux), (Beam::Sun { direction: Vec3::NEG_Y }, 500.0));
    }
}
