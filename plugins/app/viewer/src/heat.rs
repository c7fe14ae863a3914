//! Lays the gaze heat map over the scene, through `shaders/heat.wgsl`.

use bevy::{
    asset::{RenderAssetUsages, load_internal_asset, uuid_handle},
    camera::visibility::NoFrustumCulling,
    image::ImageSampler,
    light::NotShadowCaster,
    prelude::*,
    render::render_resource::{AsBindGroup, Extent3d, ShaderType, TextureDimension, TextureFormat},
    shader::ShaderRef,
};
use sightline_render::Scenery;
use sightline_replay::{Heat, Replay};

use crate::{View, seen::Seen};

const SHADER: Handle<Shader> = uuid_handle!("0b6f3c52-7d1e-4a8b-9c30-5e2f1a7d4c21");

/// From no dwell to the longest, in even steps of its square root. It grows lighter all the way, so it reads in
/// grey and without red and green. The last number is the opacity.
pub(crate) const RAMP: [[u8; 4]; 5] =
    [[70, 20, 160, 0], [126, 20, 170, 175], [214, 60, 110, 215], [250, 140, 30, 235], [252, 244, 70, 245]];

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(crate) struct HeatMap {
    #[uniform(0)]
    grid: Grid,
    #[texture(1, dimension = "3d")]
    #[sampler(2)]
    cells: Handle<Image>,
}

#[derive(ShaderType, Clone)]
struct Grid {
    origin: Vec3,
    size: Vec3,
    ramp: [Vec4; 5],
}

impl Material for HeatMap {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }

    /// Sorts it before all else that is see-through, so that panels and highlights stay clear.
    fn depth_bias(&self) -> f32 {
        -10_000.0
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }
}

#[derive(Resource)]
pub(crate) struct HeatOverlay {
    heat: Heat,
    /// How many rays a frame may cast. After a long jump the map takes some frames to catch up.
    pub budget: usize,
    pub is_behind: bool,
    /// The dwell time of the hottest place.
    pub peak_s: f64,
    cells: Handle<Image>,
    drawn: (u64, usize),
}

pub(crate) fn plugin(app: &mut App) {
    load_internal_asset!(app, SHADER, "../../../../shaders/heat.wgsl", Shader::from_wgsl);
    app.add_plugins(MaterialPlugin::<HeatMap>::default());
    let world = app.world_mut();
    let heat = Heat::new(&world.resource::<Scenery>().0.room().inside);
    let size = Extent3d { width: heat.counts().x, height: heat.counts().y, depth_or_array_layers: heat.counts().z };
    let cold = Image::new_fill(size, TextureDimension::D3, &[0], TextureFormat::R8Unorm, RenderAssetUsages::default());
    let cells = world.add_asset(Image { sampler: ImageSampler::linear(), ..cold });
    let ramp = RAMP.map(|[red, green, blue, alpha]| Color::srgba_u8(red, green, blue, alpha).to_linear().to_vec4());
    let grid = Grid { origin: heat.bounds().min, size: heat.bounds().max - heat.bounds().min, ramp };
    let material = world.add_asset(HeatMap { grid, cells: cells.clone() });
    let cover = Triangle3d::new(Vec3::new(-1.0, -1.0, 0.0), Vec3::new(3.0, -1.0, 0.0), Vec3::new(-1.0, 3.0, 0.0));
    let mesh = world.add_asset::<Mesh>(cover);
    world.spawn((Mesh3d(mesh), MeshMaterial3d::<HeatMap>(material), NoFrustumCulling, NotShadowCaster));
    app.insert_resource(HeatOverlay { drawn: heat.version(), heat, budget: 900, is_behind: false, peak_s: 0.0, cells });
}

pub(crate) fn follow(
    mut replay: NonSendMut<Replay>,
    view: Res<View>,
    scenery: Res<sightline_render::Scenery>,
    mut seen: ResMut<Seen>,
    mut heat_overlay: ResMut<HeatOverlay>,
    cover: Single<(&mut Visibility, &MeshMaterial3d<HeatMap>)>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<HeatMap>>,
) {
    let ((mut visibility, material), heat_overlay) = (cover.into_inner(), &mut *heat_overlay);
    visibility.set_if_neq(if view.heat { Visibility::Visible } else { Visibility::Hidden });
    heat_overlay.is_behind = false;
    if !view.heat {
        return;
    }
    match heat_overlay.heat.follow(&mut replay, scenery.0.surfaces(), seen.tick, heat_overlay.budget) {
        Ok(is_there) => heat_overlay.is_behind = !is_there,
        Err(error) => seen.failure = Some(format!("{}: {error}", replay.path().display())),
    }
    if std::mem::replace(&mut heat_overlay.drawn, heat_overlay.heat.version()) != heat_overlay.heat.version()
        && let (Some(mut image), Some(mut material)) =
            (images.get_mut(&heat_overlay.cells), materials.get_mut(material))
    {
        let (peak_s, cells) = heat_overlay.heat.cells();
        (heat_overlay.peak_s, image.data) = (peak_s, Some(cells));
        // The image may get a new texture, which the material must take up.
        material.cells = heat_overlay.cells.clone();
    }
}
