//! Materials and lights, checked and ready for a renderer.

use std::sync::Arc;

use bevy_math::{Affine2, Vec2, Vec3};
use serde::Deserialize;
use sightline_tick::Picture;

use crate::Pattern;

/// How a surface looks. Colours are linear red, green and blue from 0 to 1.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// At shade 0.
    pub colour: Vec3,
    /// At shades 1 and 2, such as done and burnt.
    pub shades: Option<[Vec3; 2]>,
    /// From 0, a mirror, to 1.
    pub roughness: f32,
    /// From 0 to 1.
    pub metal: f32,
    /// Light given off, as a multiple of its colour. From 1, it takes none from the room.
    pub glow: f32,
    /// From 0 to 1.
    pub opacity: f32,
    /// Whether it casts shadows.
    pub shadows: bool,
    /// A pattern over the colour.
    pub texture: Option<Texture>,
    /// An animation, drawn unlit in place of a surface.
    pub effect: Option<Effect>,
    /// Whether it reaches the screen in exactly its colour, whatever the light.
    pub is_flat: bool,
    /// The rest of it, if it comes from a glTF file or a picture.
    pub imported: Option<Arc<Imported>>,
}

impl Material {
    /// Opaque, and neither shiny nor matt.
    pub(crate) fn plain(colour: Vec3) -> Self {
        let (shades, texture, effect, imported) = Default::default();
        let (roughness, metal, glow, opacity) = (0.6, 0.0, 0.0, 1.0);
        Self {
            colour,
            shades,
            roughness,
            metal,
            glow,
            opacity,
            shadows: true,
            texture,
            effect,
            is_flat: false,
            imported,
        }
    }

    /// Whether the gaze stops at it.
    pub fn is_opaque(&self) -> bool {
        self.effect.is_none() && self.opacity >= 1.0
    }
}

/// What only a material from a researcher's file has.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Imported {
    /// In sRGB.
    pub colour: Option<Map>,
    /// In its blue and its green.
    pub metal_and_roughness: Option<Map>,
    /// In sRGB.
    pub emission: Option<Map>,
    /// In tangent space.
    pub normals: Option<Map>,
    /// In its red.
    pub occlusion: Option<Map>,
    /// The light that it gives off, where 1 is the screen's white.
    pub emitted: Vec3,
    /// How it is seen through.
    pub alpha: Alpha,
    /// Whether its back shows too.
    pub is_double_sided: bool,
    /// Whether it takes no light from the room.
    pub is_unlit: bool,
    /// For all its maps.
    pub map_from_uv: Affine2,
}

impl Imported {
    /// Those that it has.
    pub fn maps(&self) -> impl Iterator<Item = &Map> {
        [&self.colour, &self.metal_and_roughness, &self.emission, &self.normals, &self.occlusion].into_iter().flatten()
    }
}

/// How an imported material is seen through.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Alpha {
    /// Not at all.
    #[default]
    Opaque,
    /// Wholly, where its colour's alpha is under this.
    Mask(f32),
    /// By its colour's alpha, times this.
    Blend(f32),
}

/// A picture on a material.
#[derive(Debug, Clone, PartialEq)]
pub struct Map {
    /// Maps of one image share it.
    pub file: Picture,
    /// Whether it lies by a vertex's `anchor`, and not by its `uv`.
    pub has_second_coordinates: bool,
    /// Across and down.
    pub wrap: [Wrap; 2],
    /// Whether it is enlarged without smoothing.
    pub is_pixelated: bool,
}

/// What lies beyond the edge of a [`Map`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// Its edge.
    Clamp,
    /// Its mirror image.
    Mirror,
    /// Itself.
    Repeat,
}

/// A pattern laid over a material.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Texture {
    /// Which.
    pub pattern: Pattern,
    /// Of the grain, grout or specks.
    pub colour: Vec3,
    /// Metres after which it repeats, along and across.
    pub size: Vec2,
    /// Within the surface.
    pub turn_rad: f32,
    /// The depth of its bumps in metres.
    pub relief: f32,
}

/// An animation. Each part moves about its own origin.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Effect {
    /// Flickers, and is palest at its root.
    Flame,
    /// Rises 0.3 m, swelling and fading.
    Wisp,
    /// Swells and bursts.
    Bubble,
    /// Ripples downwards.
    Stream,
    /// Adds its colour to what is behind it, slowly throbbing.
    Glow,
    /// Shows in front of everything, later parts over earlier ones.
    Overlay,
}

/// A source of light.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// Where it comes from.
    pub beam: Beam,
    /// Linear.
    pub colour: Vec3,
    /// On a surface that faces it; for a point or a spot, at one metre.
    pub lux: f32,
    /// Whether things cast shadows in it.
    pub shadows: bool,
}

/// Where light comes from. Directions are unit vectors, and ranges metres.
#[derive(Debug, Clone, Copy, PartialEq)]
#[expect(missing_docs, reason = "the fields are described above")]
pub enum Beam {
    /// From all round, as off a room's walls. Metals mirror it.
    Ambient,
    /// Parallel rays.
    Sun { direction: Vec3 },
    /// A bare lamp.
    Point { at: Vec3, range: f32 },
    /// A lamp with a cone of this full angle.
    Spot { at: Vec3, direction: Vec3, range: f32, cone_rad: f32 },
}

/// A screen about a model's origin, facing `+z`, with a live picture of what lies along `-z`.
#[derive(Debug, Clone, Copy, PartialEq, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Viewfinder {
    /// Width and height in metres.
    pub size: bevy_math::Vec2,
    /// The camera's field of view, from the bottom of the picture to its top.
    pub fov_deg: f32,
}
