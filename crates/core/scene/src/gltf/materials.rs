//! A glTF material and its textures.

use std::{collections::BTreeMap, sync::Arc};

use bevy_math::{Affine2, Vec3, Vec4};
use gltf::{
    image::Source,
    material::AlphaMode,
    texture::{MagFilter, Texture, WrappingMode},
};
use sightline_tick::Picture;

use crate::{Alpha, Imported, Map, Material, Wrap};

/// The gaze passes through what is less opaque.
const SEEN_THROUGH: f32 = 0.9;
/// What is left to see of clear glass, which is drawn as if it were thin.
const GLASS: f32 = 0.2;

/// The file's images, each copied once however many materials use it.
pub(super) struct Pictures<'a> {
    buffers: &'a [Vec<u8>],
    images: &'a [Vec<u8>],
    known: BTreeMap<usize, Picture>,
}

impl<'a> Pictures<'a> {
    pub fn new(buffers: &'a [Vec<u8>], images: &'a [Vec<u8>]) -> Self {
        Self { buffers, images, known: BTreeMap::new() }
    }

    fn map(&mut self, texture: Texture, coordinates: u32) -> Map {
        let (image, sampler) = (texture.source(), texture.sampler());
        let file = || match image.source() {
            Source::View { view, .. } => self.buffers[view.buffer().index()].get(view.offset()..)?.get(..view.length()),
            Source::Uri { .. } => self.images.get(image.index()).map(Vec::as_slice),
        };
        let wrap = |mode| match mode {
            WrappingMode::ClampToEdge => Wrap::Clamp,
            WrappingMode::MirroredRepeat => Wrap::Mirror,
            WrappingMode::Repeat => Wrap::Repeat,
        };
        Map {
            file: self.known.entry(image.index()).or_insert_with(|| Picture(file().unwrap_or_default().into())).clone(),
            has_second_coordinates: coordinates == 1,
            wrap: [sampler.wrap_s(), sampler.wrap_t()].map(wrap),
            is_pixelated: sampler.mag_filter() == Some(MagFilter::Nearest),
        }
    }
}

pub(super) fn read(material: &gltf::Material, pictures: &mut Pictures) -> Material {
    let pbr = material.pbr_metallic_roughness();
    let colour = Vec4::from(pbr.base_color_factor());
    let clearness = material.transmission().map_or(0.0, |glass| glass.transmission_factor());
    let alpha = match material.alpha_mode() {
        _ if clearness > 0.0 => Alpha::Blend(colour.w * (1.0 - clearness * (1.0 - GLASS))),
        AlphaMode::Opaque => Alpha::Opaque,
        AlphaMode::Mask => Alpha::Mask(material.alpha_cutoff().unwrap_or(0.5)),
        AlphaMode::Blend => Alpha::Blend(colour.w),
    };
    let shift = pbr.base_color_texture().and_then(|info| info.texture_transform());
    let mut map = |info: Option<gltf::texture::Info>| info.map(|it| pictures.map(it.texture(), it.tex_coord()));
    let imported = Imported {
        colour: map(pbr.base_color_texture()),
        metal_and_roughness: map(pbr.metallic_roughness_texture()),
        emission: map(material.emissive_texture()),
        normals: material.normal_texture().map(|it| pictures.map(it.texture(), it.tex_coord())),
        occlusion: material.occlusion_texture().map(|it| pictures.map(it.texture(), it.tex_coord())),
        emitted: Vec3::from(material.emissive_factor()) * material.emissive_strength().unwrap_or(1.0),
        alpha,
        is_double_sided: material.double_sided(),
        is_unlit: material.unlit(),
        map_from_uv: shift.map_or(Affine2::IDENTITY, |it| {
            Affine2::from_scale_angle_translation(it.scale().into(), -it.rotation(), it.offset().into())
        }),
    };
    let opacity = match alpha {
        Alpha::Blend(opacity) if opacity < SEEN_THROUGH => opacity,
        _ => 1.0,
    };
    Material {
        // A primitive with no material is matt, as in Blender, and not glTF's black metal.
        metal: material.index().map_or(0.0, |_| pbr.metallic_factor()),
        roughness: pbr.roughness_factor(),
        opacity,
        shadows: opacity == 1.0,
        imported: Some(Arc::new(imported)),
        ..Material::plain(colour.truncate())
    }
}
