//! Checks one file's numbers and colours while turning them into rooms, materials and lights.

use std::ops::{Range, RangeInclusive};

use bevy_math::{Vec3, Vec3Swizzles, ops};
use sightline_files::{Library, Problems, Source, Spanned};
use sightline_tick::{Pose, Room, Solid};

use crate::{
    Beam, Light, Material, Texture,
    file::{self, LightKind},
    furnishing, gltf,
    part::Design,
};

/// Any coordinate or angle.
pub(crate) const ANY: RangeInclusive<f32> = -1000.0..=1000.0;
/// Any length that must not vanish.
pub(crate) const SIZE: RangeInclusive<f32> = 0.0001..=1000.0;
const MAX_SOLIDS: usize = 1000;

/// Where faults in one file go. After a fault, a method returns a stand-in so that checking can go on.
pub(crate) struct Checker<'a> {
    pub source: &'a Source,
    pub library: &'a Library,
    pub problems: &'a mut Problems,
}

impl Checker<'_> {
    pub fn fault(&mut self, span: &Range<usize>, message: impl Into<String>, remedy: impl Into<String>) {
        self.problems.push(self.source.problem(span.clone(), message, remedy));
    }

    /// Whether all of `values` are in `range`.
    pub fn within(&mut self, span: &Range<usize>, key: &str, values: &[f32], range: RangeInclusive<f32>) -> bool {
        let Some(value) = values.iter().find(|value| !range.contains(value)) else { return true };
        let remedy = format!("Use a number from {} to {}.", range.start(), range.end());
        self.fault(span, format!("{value} is out of range for `{key}`"), remedy);
        false
    }

    pub fn count(&mut self, span: &Range<usize>, key: &str, value: i64, range: RangeInclusive<u16>) -> usize {
        let (least, most) = range.into_inner();
        self.within(span, key, &[value as f32], least.into()..=most.into());
        value.clamp(least.into(), most.into()) as usize
    }

    pub fn number(&mut self, key: &str, value: Option<&Spanned<f32>>, range: RangeInclusive<f32>) -> Option<f32> {
        value.filter(|value| self.within(&value.span(), key, &[*value.get_ref()], range)).map(|value| *value.get_ref())
    }

    /// From `#rrggbb` in sRGB to linear.
    pub fn colour(&mut self, text: &Spanned<String>) -> Vec3 {
        let digits = text.get_ref().trim().trim_start_matches('#');
        let well_formed = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let Some([_, red, green, blue]) =
            u32::from_str_radix(digits, 16).ok().filter(|_| well_formed).map(u32::to_be_bytes)
        else {
            let message = format!("`{}` is not a colour", text.get_ref());
            self.fault(&text.span(), message, "Write six hexadecimal digits, such as \"#c8a064\".");
            return Vec3::ONE;
        };
        let linear = |part: f32| if part <= 0.04045 { part / 12.92 } else { ops::powf((part + 0.055) / 1.055, 2.4) };
        (Vec3::new(red.into(), green.into(), blue.into()) / 255.0).map(linear)
    }

    /// With the glTF file that it is, if it is one.
    pub fn room(&mut self, room: &file::Room) -> Option<(Room, Option<Design>)> {
        if let Some(extra) = room.solids.get(MAX_SOLIDS) {
            self.fault(&extra.span(), format!("a room has at most {MAX_SOLIDS} solids"), "Join some into one box.");
        }
        let mut file = match &room.gltf {
            None => None,
            Some(name) => {
                let import = self.problems.take(gltf::follow("glTF", name, self.source, self.library))?;
                Some(Design::new(self.source.clone(), name.span()).with(import, None))
            }
        };
        let mut checked = match (&room.inside, &room.start, &mut file) {
            (Some(inside), Some(_), _) => {
                Room { inside: *inside.get_ref(), solids: Vec::new(), start: Pose::default() }
            }
            (None, _, Some(file)) => {
                let floor = self.problems.take(furnishing::floor(file, None, self.library))?;
                file.place = floor.place;
                floor.room
            }
            _ => {
                let span = room.inside.as_ref().map(Spanned::span).or(room.start.as_ref().map(Spanned::span));
                let remedy = "Give it both `inside` and `start`, or a `gltf` file in which they are found.";
                self.fault(&span.unwrap_or(0..0), "this `[room]` is incomplete", remedy);
                return None;
            }
        };
        let is_sound = room.inside.as_ref().is_none_or(|inside| self.solid(inside).is_some());
        checked.solids.extend(room.solids.iter().take(MAX_SOLIDS).filter_map(|solid| self.solid(solid)));
        if let Some((span, start)) = room.start.as_ref().map(|start| (start.span(), start.get_ref())) {
            checked.start = Pose::upright(start.at, start.yaw_deg.to_radians());
            let finite = self.within(&span, "start", &start.at.extend(start.yaw_deg).to_array(), ANY);
            if finite && is_sound && !checked.is_free(start.at.xz()) {
                let remedy = format!("Start at least {} m from the walls and solids.", Room::WALKER_RADIUS);
                self.fault(&span, "nobody can stand at `start`", remedy);
            }
        }
        Some((checked, file))
    }

    fn solid(&mut self, solid: &Spanned<Solid>) -> Option<Solid> {
        let (span, Solid { min, max }) = (solid.span(), *solid.get_ref());
        let finite = self.within(&span, "min", &min.to_array(), ANY) & self.within(&span, "max", &max.to_array(), ANY);
        let ordered = min.cmplt(max).all();
        if finite && !ordered {
            self.fault(&span, "this box has no inside", "Make each number in `min` less than its twin in `max`.");
        }
        (finite && ordered).then_some(Solid { min, max })
    }

    pub fn material(&mut self, material: &file::Material) -> Material {
        let opacity = self.number("opacity", material.opacity.as_ref(), 0.0..=1.0).unwrap_or(1.0);
        Material {
            colour: self.colour(&material.colour),
            shades: material.shades.as_ref().map(|shades| shades.each_ref().map(|shade| self.colour(shade))),
            roughness: self.number("roughness", material.roughness.as_ref(), 0.0..=1.0).unwrap_or(0.6),
            metal: self.number("metal", material.metal.as_ref(), 0.0..=1.0).unwrap_or(0.0),
            glow: self.number("glow", material.glow.as_ref(), 0.0..=100.0).unwrap_or(0.0),
            opacity,
            shadows: material.shadows.unwrap_or(opacity == 1.0 && material.effect.is_none() && !material.flat),
            texture: material.texture.as_ref().map(|texture| self.texture(&texture.span(), texture.get_ref())),
            effect: material.effect,
            is_flat: material.flat,
            imported: None,
        }
    }

    fn texture(&mut self, span: &Range<usize>, texture: &file::Texture) -> Texture {
        let file::Texture { pattern, size, turn_deg, relief, .. } = *texture;
        self.within(span, "size", &size.to_array(), SIZE);
        self.within(span, "turn_deg", &[turn_deg], ANY);
        self.within(span, "relief", &[relief], 0.0..=0.1);
        Texture { pattern, colour: self.colour(&texture.colour), size, turn_rad: turn_deg.to_radians(), relief }
    }

    pub fn light(&mut self, span: &Range<usize>, light: &file::Light) -> Light {
        let mut place = |key: &str, value: Option<Vec3>, needed: bool| {
            if needed && value.is_none() {
                self.fault(span, format!("this light needs `{key}`"), format!("Add `{key} = [x, y, z]`."));
            }
            value.filter(|value| self.within(span, key, &value.to_array(), ANY))
        };
        let at = place("at", light.at, light.kind != LightKind::Ambient);
        let towards = place("towards", light.towards, matches!(light.kind, LightKind::Sun | LightKind::Spot));
        if at.is_some() && at == towards {
            self.fault(span, "this light points at itself", "Make `towards` differ from `at`.");
        }
        let at = at.unwrap_or_default();
        let direction = (towards.unwrap_or_default() - at).normalize_or(Vec3::NEG_Y);
        let range = self.number("range", light.range.as_ref(), SIZE).unwrap_or(6.0);
        let cone_rad = self.number("cone_deg", light.cone_deg.as_ref(), 1.0..=170.0).unwrap_or(90.0).to_radians();
        Light {
            beam: match light.kind {
                LightKind::Ambient => Beam::Ambient,
                LightKind::Sun => Beam::Sun { direction },
                LightKind::Point => Beam::Point { at, range },
                LightKind::Spot => Beam::Spot { at, direction, range, cone_rad },
            },
            colour: light.colour.as_ref().map_or(Vec3::ONE, |colour| self.colour(colour)),
            lux: self.number("lux", Some(&light.lux), 0.0..=100_000.0).unwrap_or(0.0),
            shadows: light.shadows,
        }
    }
}
