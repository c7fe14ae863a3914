//! Generated images: patterns, the room's clearance, and the surroundings that shiny things mirror.

use bevy::{
    asset::RenderAssetUsages,
    image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor},
    math::ops,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat, TextureViewDescriptor, TextureViewDimension},
};
use sightline_scene::{Clearance, Pattern};

/// The surroundings are stored this many times dimmer than they are, so that their windows fit in a byte.
pub(crate) const HEADROOM: f32 = 4.0;

fn image(size: UVec3, dimension: TextureDimension, format: TextureFormat, levels: u32, data: Vec<u8>) -> Image {
    let size = Extent3d { width: size.x, height: size.y, depth_or_array_layers: size.z };
    let mut image = Image::new_uninit(size, dimension, format, RenderAssetUsages::RENDER_WORLD);
    image.data = Some(data);
    image.texture_descriptor.mip_level_count = levels;
    image.sampler = ImageSampler::linear();
    image
}

/// `None` is a plain surface.
pub(crate) fn pattern(pattern: Option<Pattern>, anisotropic: bool) -> Image {
    let levels = pattern.map_or_else(|| vec![vec![[0, 128, 128, 128]]], Pattern::mipmaps);
    let side = levels[0].len().isqrt() as u32;
    let (size, data) = (UVec3::new(side, side, 1), levels.concat().into_flattened());
    let anisotropy_clamp = if anisotropic { 8 } else { 1 };
    let mut sampler = ImageSamplerDescriptor { anisotropy_clamp, ..ImageSamplerDescriptor::linear() };
    sampler.set_address_mode(ImageAddressMode::Repeat);
    Image {
        sampler: ImageSampler::Descriptor(sampler),
        ..image(size, TextureDimension::D2, TextureFormat::Rgba8Unorm, levels.len() as u32, data)
    }
}

pub(crate) fn clearance(grid: &Clearance) -> Image {
    image(grid.counts, TextureDimension::D3, TextureFormat::R8Unorm, 1, grid.distances.clone())
}

/// What mirrors see, blurred further at each level of the cube map.
pub(crate) fn reflections(tint: Vec3) -> Image {
    cube(64, 7, |direction, blur| tint * surroundings(direction, blur))
}

/// What matt surfaces are lit by.
pub(crate) fn ambience(tint: Vec3) -> Image {
    cube(8, 1, |direction, _| tint * surroundings(direction, 1.0))
}

fn cube(side: u32, levels: u32, radiance: impl Fn(Vec3, f32) -> Vec3) -> Image {
    let mut data = Vec::new();
    for face in 0..6 {
        for level in 0..levels {
            let side = side >> level;
            for texel in 0..side * side {
                let Vec2 { x: u, y: v } =
                    (UVec2::new(texel % side, texel / side).as_vec2() + 0.5) / side as f32 * 2.0 - 1.0;
                // Bevy looks cube maps up with z reversed.
                let faces = [[1.0, -v, u], [-1.0, -v, -u], [u, 1.0, -v], [u, -1.0, v], [u, -v, -1.0], [-u, -v, 1.0]];
                let colour = radiance(Vec3::from(faces[face]).normalize(), level as f32 / (levels - 1).max(1) as f32);
                data.extend(Srgba::from(LinearRgba::from_vec3(colour / HEADROOM)).to_u8_array());
            }
        }
    }
    let view = TextureViewDescriptor { dimension: Some(TextureViewDimension::Cube), ..default() };
    Image {
        texture_view_descriptor: Some(view),
        ..image(UVec3::new(side, side, 6), TextureDimension::D2, TextureFormat::Rgba8UnormSrgb, levels, data)
    }
}

/// A room in the abstract, averaging about 1: warm floor, pale ceiling, a few windows and dark doorways. Steel looks
/// like steel only when it has such contrasts to mirror. `blur` runs from 0, sharp, to 1.
fn surroundings(direction: Vec3, blur: f32) -> Vec3 {
    const PATCHES: [(Vec3, f32, Vec3); 6] = [
        (Vec3::new(0.5, 0.35, -0.8), 0.3, Vec3::new(2.2, 2.5, 2.9)),
        (Vec3::new(-0.45, 0.15, 0.88), 0.33, Vec3::new(1.7, 1.8, 2.0)),
        (Vec3::new(0.95, 0.1, 0.3), 0.25, Vec3::new(1.4, 1.4, 1.4)),
        (Vec3::new(-0.2, 0.97, -0.1), 0.22, Vec3::new(2.2, 2.0, 1.7)),
        (Vec3::new(-0.9, 0.0, -0.4), 0.4, Vec3::splat(-0.5)),
        (Vec3::new(0.35, -0.05, 0.93), 0.3, Vec3::splat(-0.5)),
    ];
    let horizon = (direction.y / (0.25 + 0.9 * blur) * 0.5 + 0.6).clamp(0.0, 1.0);
    let base = Vec3::new(0.62, 0.54, 0.45).lerp(Vec3::new(0.92, 0.92, 0.92), horizon);
    let patch = |(centre, radius, colour): &(Vec3, f32, Vec3)| {
        let spread = radius * radius + 1.2 * blur * blur * blur;
        let distance = direction.distance_squared(centre.normalize()) / spread;
        *colour * ops::exp(-distance * distance.lerp(1.0, blur)) * radius * radius / spread
    };
    (base + PATCHES.iter().map(patch).sum::<Vec3>()).max(Vec3::splat(0.03))
}
