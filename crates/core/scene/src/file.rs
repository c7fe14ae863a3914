//! The `scene/1` format, as it is written. `docs/reference/scenes.md` describes each key.

use std::collections::BTreeMap;

use bevy_math::{Vec2, Vec3};
use serde::{Deserialize, de::IgnoredAny};
use sightline_files::Spanned;
use sightline_tick::Solid;

use crate::{Effect, Pattern};

type Named<T> = BTreeMap<Spanned<String>, T>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    pub task: Option<IgnoredAny>,
    #[serde(default)]
    pub include: Vec<Spanned<String>>,
    pub room: Option<Room>,
    #[serde(default)]
    pub materials: Named<Material>,
    #[serde(default)]
    pub models: Named<Model>,
    #[serde(default)]
    pub props: Named<Model>,
    #[serde(default)]
    pub lights: Named<Light>,
    #[serde(default)]
    pub areas: Named<Vec<Spanned<String>>>,
    #[serde(default)]
    pub graspable: Vec<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Room {
    pub gltf: Option<Spanned<String>>,
    pub inside: Option<Spanned<Solid>>,
    pub start: Option<Spanned<Start>>,
    #[serde(default)]
    pub solids: Vec<Spanned<Solid>>,
    #[serde(default)]
    pub graspable: Vec<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Start {
    pub at: Vec3,
    #[serde(default)]
    pub yaw_deg: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Material {
    #[serde(alias = "color")]
    pub colour: Spanned<String>,
    pub shades: Option<[Spanned<String>; 2]>,
    pub roughness: Option<Spanned<f32>>,
    pub metal: Option<Spanned<f32>>,
    pub glow: Option<Spanned<f32>>,
    pub opacity: Option<Spanned<f32>>,
    pub shadows: Option<bool>,
    pub texture: Option<Spanned<Texture>>,
    pub effect: Option<Effect>,
    #[serde(default)]
    pub flat: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Texture {
    pub pattern: Pattern,
    #[serde(alias = "color")]
    pub colour: Spanned<String>,
    pub size: Vec2,
    #[serde(default)]
    pub turn_deg: f32,
    #[serde(default)]
    pub relief: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Light {
    pub kind: LightKind,
    #[serde(alias = "color")]
    pub colour: Option<Spanned<String>>,
    pub lux: Spanned<f32>,
    pub at: Option<Vec3>,
    pub towards: Option<Vec3>,
    pub range: Option<Spanned<f32>>,
    pub cone_deg: Option<Spanned<f32>>,
    #[serde(default)]
    pub shadows: bool,
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
pub(crate) enum LightKind {
    Ambient,
    Sun,
    Point,
    Spot,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Model {
    pub material: Option<Spanned<String>>,
    #[serde(default)]
    pub parts: Vec<Spanned<Part>>,
    pub gltf: Option<Spanned<String>>,
    pub room: Option<Spanned<String>>,
    pub picture: Option<Spanned<String>>,
    pub panorama: Option<Spanned<String>>,
    #[serde(default)]
    pub areas: Named<Area>,
    pub scale: Option<Spanned<f32>>,
    pub viewfinder: Option<Spanned<crate::Viewfinder>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Part {
    #[serde(rename = "box")]
    pub cuboid: Option<Vec3>,
    pub span: Option<[Vec3; 2]>,
    pub cylinder: Option<Vec2>,
    pub ball: Option<Vec3>,
    pub lathe: Option<Vec<Vec2>>,
    pub outline: Option<Vec<Vec2>>,
    pub tube: Option<Vec<Vec3>>,
    pub text: Option<String>,
    pub model: Option<Spanned<String>>,

    pub height: Option<f32>,
    pub radius: Option<Numbers>,
    #[serde(default)]
    pub round: f32,
    pub sides: Option<i64>,
    pub smooth: Option<i64>,
    pub lumps: Option<Vec2>,
    pub wrap: Option<f32>,

    pub material: Option<Spanned<String>>,
    pub tint: Option<Spanned<String>>,
    #[serde(default)]
    pub at: Vec3,
    #[serde(default)]
    pub turn_deg: Vec3,
    pub scale: Option<Numbers>,
    pub repeat: Option<Repeat>,
    pub scatter: Option<Scatter>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected [left, top, right, bottom] in a picture, or a list of names in a room")]
pub(crate) enum Area {
    Rectangle([f32; 4]),
    Objects(Vec<String>),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number or a list of numbers")]
pub(crate) enum Numbers {
    One(f32),
    Many(Vec<f32>),
}

impl Numbers {
    pub fn all(&self) -> &[f32] {
        match self {
            Self::One(number) => std::slice::from_ref(number),
            Self::Many(numbers) => numbers,
        }
    }
}

#[derive(Debug, Deserialize, Clone, Copy)]
#[serde(deny_unknown_fields)]
pub(crate) struct Repeat {
    pub count: i64,
    #[serde(default)]
    pub step: Vec3,
    #[serde(default)]
    pub turn_deg: f32,
}

#[derive(Debug, Deserialize, Clone, Copy)]
#[serde(deny_unknown_fields)]
pub(crate) struct Scatter {
    pub count: i64,
    pub radius: f32,
    #[serde(default)]
    pub dome: f32,
    #[serde(default)]
    pub tilt_deg: f32,
    #[serde(default)]
    pub vary: f32,
    #[serde(default)]
    pub seed: u32,
}
