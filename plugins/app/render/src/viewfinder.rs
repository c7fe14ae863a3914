//! The live picture on a thing whose model has a viewfinder: one camera and one screen, which rest while none shows.

use bevy::{
    asset::{load_internal_asset, uuid_handle},
    camera::RenderTarget,
    light::NotShadowCaster,
    prelude::*,
    render::render_resource::{AsBindGroup, TextureFormat},
    shader::ShaderRef,
};

use crate::{Scenery, Shown, camera_look};

const SHADER: Handle<Shader> = uuid_handle!("0b6f3c52-7d1e-4a8b-9c30-5e2f1a7d4c04");
/// The picture's longer side: about the pixels that a phone at arm's length has in a headset.
const PIXELS: f32 = 640.0;
/// Beyond the phone and the fingers that hold it.
const NEAR_M: f32 = 0.12;

pub(crate) fn plugin(app: &mut App) {
    load_internal_asset!(app, SHADER, "../../../../shaders/viewfinder.wgsl", Shader::from_wgsl);
    app.add_plugins(MaterialPlugin::<Screen>::default());
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(crate) struct Screen {
    #[texture(0)]
    #[sampler(1)]
    picture: Handle<Image>,
}

impl Material for Screen {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }
}

/// The screen and the camera of the model of this name.
#[derive(Component)]
pub(crate) struct Finder(String);

pub(crate) fn replace_finders(
    scenery: Option<Res<Scenery>>,
    old: Query<Entity, With<Finder>>,
    mut images: ResMut<Assets<Image>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut screens: ResMut<Assets<Screen>>,
    mut commands: Commands,
) {
    old.iter().for_each(|finder| commands.entity(finder).despawn());
    let Some(Scenery(scene)) = scenery.as_deref() else { return };
    for (name, finder) in scene.model_names().filter_map(|name| Some((name, scene.viewfinder(name)?))) {
        let UVec2 { x, y } = (finder.size * PIXELS / finder.size.max_element()).ceil().as_uvec2();
        let picture = images.add(Image::new_target_texture(x, y, TextureFormat::Rgba8UnormSrgb, None));
        let lens = PerspectiveProjection { fov: finder.fov_deg.to_radians(), near: NEAR_M, ..default() };
        commands.spawn((
            Finder(name.into()),
            Camera3d::default(),
            // Before every camera that may see the screen.
            Camera { order: -100, is_active: false, clear_color: Color::BLACK.into(), ..default() },
            RenderTarget::from(picture.clone()),
            Projection::from(lens),
            camera_look(),
        ));
        commands.spawn((
            Finder(name.into()),
            Mesh3d(meshes.add(Rectangle::from_size(finder.size))),
            MeshMaterial3d(screens.add(Screen { picture })),
            NotShadowCaster,
            Visibility::Hidden,
        ));
    }
}

pub(crate) fn follow_things(
    shown: Res<Shown>,
    mut finders: Query<(&Finder, &mut Transform, &mut Visibility, Option<&mut Camera>)>,
) {
    for (Finder(model), mut transform, mut visibility, camera) in &mut finders {
        let thing = shown.stage.things.iter().find(|thing| *thing.model == **model);
        if let Some(thing) = thing {
            let scale = if camera.is_some() { Vec3::ONE } else { thing.scale.max(Vec3::splat(1e-4)) };
            transform.set_if_neq(Transform { translation: thing.pose.position, rotation: thing.pose.rotation, scale });
        }
        match camera {
            Some(camera) => _ = camera.map_unchanged(|camera| &mut camera.is_active).set_if_neq(thing.is_some()),
            None => _ = visibility.set_if_neq(if thing.is_some() { Visibility::Inherited } else { Visibility::Hidden }),
        }
    }
}
