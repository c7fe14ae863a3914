//! The materials of a researcher's glTF files and pictures.

use std::collections::HashMap;

use bevy::{
    asset::{RenderAssetUsages, load_internal_asset, uuid_handle},
    image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor},
    mesh::UvChannel,
    prelude::*,
    render::render_resource::{AsBindGroup, Extent3d, Face, TextureDimension, TextureFormat},
    shader::ShaderRef,
};
use image::imageops;
use sightline_scene::{Alpha, Imported, Map, Wrap};

const FLAT_SHADER: Handle<Shader> = uuid_handle!("0b6f3c52-7d1e-4a8b-9c30-5e2f1a7d4c05");
/// What every graphics card can take.
const LONGEST_SIDE: u32 = 8192;

pub(crate) fn plugin(app: &mut App) {
    load_internal_asset!(app, FLAT_SHADER, "../../../../shaders/flat.wgsl", Shader::from_wgsl);
    app.add_plugins(MaterialPlugin::<Flat>::default());
}

/// A stimulus must have the colours of its file, which light and tone mapping would change.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(crate) struct Flat {
    #[uniform(0)]
    colour: Vec4,
    #[texture(1)]
    #[sampler(2)]
    picture: Option<Handle<Image>>,
}

impl Material for Flat {
    fn fragment_shader() -> ShaderRef {
        FLAT_SHADER.into()
    }

    fn enable_prepass() -> bool {
        false
    }
}

/// Decodes each picture once.
#[derive(Default)]
pub(crate) struct Textures {
    known: HashMap<(*const u8, bool, [Wrap; 2]), Option<Handle<Image>>>,
    pub is_anisotropic: bool,
}

impl Textures {
    pub fn flat(&mut self, look: &sightline_scene::Material, images: &mut Assets<Image>) -> Flat {
        let picture = look.imported.as_ref().and_then(|imported| self.get(&imported.colour, true, images));
        Flat { colour: look.colour.extend(1.0), picture }
    }

    pub fn lit(
        &mut self,
        look: &sightline_scene::Material,
        own: &Imported,
        images: &mut Assets<Image>,
    ) -> StandardMaterial {
        let channel = |map: &Option<Map>| match map {
            Some(Map { has_second_coordinates: true, .. }) => UvChannel::Uv1,
            _ => UvChannel::Uv0,
        };
        let (alpha_mode, alpha) = match own.alpha {
            Alpha::Opaque => (AlphaMode::Opaque, 1.0),
            Alpha::Mask(cutoff) => (AlphaMode::Mask(cutoff), 1.0),
            Alpha::Blend(alpha) => (AlphaMode::Blend, alpha),
        };
        StandardMaterial {
            base_color: LinearRgba::from_vec4(look.colour.extend(alpha)).into(),
            base_color_texture: self.get(&own.colour, true, images),
            base_color_channel: channel(&own.colour),
            metallic: look.metal,
            perceptual_roughness: look.roughness,
            metallic_roughness_texture: self.get(&own.metal_and_roughness, false, images),
            metallic_roughness_channel: channel(&own.metal_and_roughness),
            emissive: LinearRgba::from_vec3(own.emitted),
            emissive_texture: self.get(&own.emission, true, images),
            emissive_channel: channel(&own.emission),
            normal_map_texture: self.get(&own.normals, false, images),
            normal_map_channel: channel(&own.normals),
            occlusion_texture: self.get(&own.occlusion, false, images),
            occlusion_channel: channel(&own.occlusion),
            alpha_mode,
            double_sided: own.is_double_sided,
            cull_mode: (!own.is_double_sided).then_some(Face::Back),
            unlit: own.is_unlit,
            uv_transform: own.map_from_uv,
            ..default()
        }
    }

    fn get(&mut self, map: &Option<Map>, is_srgb: bool, images: &mut Assets<Image>) -> Option<Handle<Image>> {
        let (map, is_anisotropic) = (map.as_ref()?, self.is_anisotropic);
        let new = || Some(images.add(texture(map, is_srgb, is_anisotropic)?));
        self.known.entry((map.file.0.as_ptr(), is_srgb, map.wrap)).or_insert_with(new).clone()
    }
}

/// With its smaller copies, without which it shimmers from afar.
fn texture(map: &Map, is_srgb: bool, is_anisotropic: bool) -> Option<Image> {
    let whole = image::load_from_memory(&map.file.0).ok()?;
    let is_large = whole.width().max(whole.height()) > LONGEST_SIDE;
    let whole = if is_large { whole.thumbnail(LONGEST_SIDE, LONGEST_SIDE) } else { whole }.into_rgba8();
    let size = Extent3d { width: whole.width(), height: whole.height(), depth_or_array_layers: 1 };
    let levels = Vec::from_iter(std::iter::successors(Some(whole), |level| {
        (level.width().min(level.height()) >= 16)
            .then(|| imageops::thumbnail(level, level.width() / 2, level.height() / 2))
    }));
    let format = if is_srgb { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm };
    let mut texture = Image::new_uninit(size, TextureDimension::D2, format, RenderAssetUsages::RENDER_WORLD);
    let [address_mode_u, address_mode_v] = map.wrap.map(|wrap| match wrap {
        Wrap::Clamp => ImageAddressMode::ClampToEdge,
        Wrap::Mirror => ImageAddressMode::MirrorRepeat,
        Wrap::Repeat => ImageAddressMode::Repeat,
    });
    texture.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: if map.is_pixelated { ImageFilterMode::Nearest } else { ImageFilterMode::Linear },
        anisotropy_clamp: if is_anisotropic && !map.is_pixelated { 8 } else { 1 },
        ..ImageSamplerDescriptor::linear()
    });
    texture.texture_descriptor.mip_level_count = levels.len() as u32;
    texture.data = Some(Vec::from_iter(levels.into_iter().map(|level| level.into_raw())).concat());
    Some(texture)
}
