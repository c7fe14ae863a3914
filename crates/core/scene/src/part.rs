//! Models and their parts, checked but not yet turned into triangles.

use std::{ops::Range, path::PathBuf};

use bevy_math::{Affine3A, EulerRot, Quat, Vec2, Vec3};
use sightline_files::{Source, Spanned};

use crate::{
    check::{ANY, Checker, SIZE},
    file::{self, Numbers, Repeat, Scatter},
    lettering,
    shapes::{self, Shape},
};

const MAX_POINTS: u16 = 256;
const MAX_COPIES: u16 = 1000;

#[derive(Debug, Clone)]
pub(crate) struct Design {
    pub source: Source,
    pub span: Range<usize>,
    pub parts: Vec<Part>,
    pub gltf: Option<PathBuf>,
    pub scale: f32,
    pub viewfinder: Option<crate::Viewfinder>,
}

#[derive(Debug, Clone)]
pub(crate) struct Part {
    pub content: Content,
    pub material: Option<Spanned<String>>,
    pub tint: Vec3,
    pub model_from_part: Affine3A,
    /// Depth and width.
    pub lumps: Option<Vec2>,
    pub wrap: Option<f32>,
    pub repeat: Option<Repeat>,
    pub scatter: Option<Scatter>,
}

#[derive(Debug, Clone)]
pub(crate) enum Content {
    Shape(Shape),
    Model(Spanned<String>),
}

impl Part {
    pub fn copies(&self) -> u64 {
        let counts = [self.repeat.map(|repeat| repeat.count), self.scatter.map(|scatter| scatter.count)];
        counts.into_iter().flatten().map(|count| count.clamp(1, MAX_COPIES.into()) as u64).product()
    }
}

impl Checker<'_> {
    pub fn design(&mut self, span: Range<usize>, model: &file::Model) -> Design {
        Design {
            source: self.source.clone(),
            span,
            parts: model.parts.iter().filter_map(|part| self.part(&part.span(), part.get_ref(), model)).collect(),
            gltf: model.gltf.as_ref().and_then(|name| self.gltf(name)),
            scale: self.number("scale", model.scale.as_ref(), SIZE).unwrap_or(1.0),
            viewfinder: model.viewfinder.as_ref().map(|given| {
                self.within(&given.span(), "size", &given.get_ref().size.to_array(), 0.01..=10.0);
                self.within(&given.span(), "fov_deg", &[given.get_ref().fov_deg], 5.0..=140.0);
                *given.get_ref()
            }),
        }
    }

    fn gltf(&mut self, name: &Spanned<String>) -> Option<PathBuf> {
        let file = self.problems.take(self.library.embed("glTF", name, self.source, crate::gltf::self_contained))?;
        Some(file.path().unwrap_or(file.name().as_ref()).into())
    }

    fn part(&mut self, span: &Range<usize>, part: &file::Part, model: &file::Model) -> Option<Part> {
        self.within(span, "at", &part.at.to_array(), ANY);
        self.within(span, "turn_deg", &part.turn_deg.to_array(), ANY);
        self.within(span, "lumps", &part.lumps.unwrap_or(Vec2::ONE).to_array(), SIZE);
        self.within(span, "wrap", part.wrap.as_slice(), SIZE);
        self.multiples(span, part);
        let turn = part.turn_deg.map(f32::to_radians);
        let rotation = Quat::from_euler(EulerRot::YZX, turn.y, turn.z, turn.x);
        let model_from_part = Affine3A::from_scale_rotation_translation(self.scale(span, part), rotation, part.at);
        let tint = part.tint.as_ref().map_or(Vec3::ONE, |tint| self.colour(tint));
        let content = self.content(span, part)?;
        let mut material = part.material.clone();
        if let Content::Shape(_) = content {
            material = material.or_else(|| model.material.clone());
            if material.is_none() {
                self.fault(span, "this part has no material", "Add `material = \"…\"` to the part or to its model.");
            }
        } else if part.lumps.is_some() || part.wrap.is_some() {
            self.fault(span, "`lumps` and `wrap` do not apply to a `model`", "Put them on that model's own parts.");
        }
        let file::Part { lumps, wrap, repeat, scatter, .. } = *part;
        Some(Part { content, material, tint, model_from_part, lumps, wrap, repeat, scatter })
    }

    fn scale(&mut self, span: &Range<usize>, part: &file::Part) -> Vec3 {
        let scale = match part.scale.as_ref().map_or(&[1.0][..], Numbers::all) {
            [all] => Vec3::splat(*all),
            [x, y, z] => Vec3::new(*x, *y, *z),
            _ => {
                self.fault(
                    span,
                    "`scale` is neither one number nor three",
                    "Write `scale = 2` or `scale = [1, 2, 1]`.",
                );
                Vec3::ONE
            }
        };
        self.within(span, "scale", &scale.abs().to_array(), SIZE);
        scale
    }

    fn multiples(&mut self, span: &Range<usize>, part: &file::Part) {
        if let Some(repeat) = part.repeat {
            self.count(span, "count", repeat.count, 1..=MAX_COPIES);
            self.within(span, "step", &repeat.step.to_array(), ANY);
            self.within(span, "turn_deg", &[repeat.turn_deg], ANY);
        }
        if let Some(scatter) = part.scatter {
            self.count(span, "count", scatter.count, 1..=MAX_COPIES);
            self.within(span, "radius", &[scatter.radius], 0.0..=*SIZE.end());
            self.within(span, "dome", &[scatter.dome], ANY);
            self.within(span, "tilt_deg", &[scatter.tilt_deg], 0.0..=180.0);
            self.within(span, "vary", &[scatter.vary], 0.0..=0.9);
        }
    }

    fn content(&mut self, span: &Range<usize>, part: &file::Part) -> Option<Content> {
        let round = part.round;
        self.within(span, "round", &[round], 0.0..=*SIZE.end());
        let sides = part.sides.map(|sides| self.count(span, "sides", sides, 3..=128));
        let smooth = self.count(span, "smooth", part.smooth.unwrap_or(1), 1..=16);
        let mut found = Vec::new();
        if let Some(size) = part.cuboid {
            self.within(span, "box", &size.to_array(), SIZE);
            found.push(Shape::Box { centre: Vec3::ZERO, size, round });
        }
        if let Some([a, b]) = part.span {
            let size = (b - a).abs();
            if self.within(span, "span", [a.to_array(), b.to_array()].as_flattened(), ANY) && size.min_element() == 0.0
            {
                self.fault(span, "this `span` is flat", "Make its corners differ in x, y and z.");
            }
            found.push(Shape::Box { centre: a.midpoint(b), size, round });
        }
        if let Some(size) = part.cylinder {
            self.within(span, "cylinder", &size.to_array(), SIZE);
            let profile = shapes::cylinder_profile(size.x, size.y, round);
            found.push(Shape::Lathe { profile, smooth: 1, sides: sides.unwrap_or(20) });
        }
        if let Some(radii) = part.ball {
            self.within(span, "ball", &radii.to_array(), SIZE);
            found.push(Shape::Ball { radii, sides: sides.unwrap_or(16) });
        }
        if let Some(profile) = &part.lathe {
            self.points(span, "lathe", profile, 2);
            found.push(Shape::Lathe { profile: profile.clone(), smooth, sides: sides.unwrap_or(24) });
        }
        if let Some(outline) = &part.outline {
            self.points(span, "outline", outline, 3);
            found.push(Shape::Slab { outline: outline.clone(), smooth, height: self.height(span, part), round });
        }
        if let Some(path) = &part.tube {
            self.points(span, "tube", path, 2);
            let radii = part.radius.as_ref().map_or(&[][..], Numbers::all).to_vec();
            if radii.is_empty() {
                self.fault(span, "a `tube` needs a `radius`", "Add `radius = 0.01`, or a list to taper it.");
            }
            self.within(span, "radius", &radii, SIZE);
            found.push(Shape::Tube { path: path.clone(), radii, smooth, sides: sides.unwrap_or(8) });
        }
        if let Some(text) = &part.text {
            if let Some(odd) = text.chars().find(|&letter| lettering::strokes(letter).is_none()) {
                self.fault(span, format!("`{odd}` cannot be lettered"), "Use A to Z, digits, spaces and `-+.:`.");
            }
            found.push(Shape::Text { text: text.clone(), height: self.height(span, part) });
        }
        let mut contents: Vec<_> = found.into_iter().map(Content::Shape).collect();
        contents.extend(part.model.clone().map(Content::Model));
        if contents.len() != 1 {
            let remedy = "Give it exactly one of box, span, cylinder, ball, lathe, outline, tube, text and model.";
            self.fault(span, format!("this part has {} shapes", contents.len()), remedy);
        }
        contents.pop()
    }

    fn height(&mut self, span: &Range<usize>, part: &file::Part) -> f32 {
        if part.height.is_none() {
            self.fault(span, "this part needs a `height`", "Add it in metres, such as `height = 0.02`.");
        }
        self.within(span, "height", part.height.as_slice(), SIZE);
        part.height.unwrap_or(1.0)
    }

    fn points<const N: usize>(&mut self, span: &Range<usize>, key: &str, points: &[impl AsRef<[f32; N]>], least: u16) {
        if !(least.into()..=usize::from(MAX_POINTS)).contains(&points.len()) {
            let message = format!("this `{key}` has {} points", points.len());
            self.fault(span, message, format!("Give it from {least} to {MAX_POINTS}."));
        } else if points.iter().all(|point| self.within(span, key, point.as_ref(), ANY))
            && points.windows(2).any(|pair| pair[0].as_ref() == pair[1].as_ref())
        {
            self.fault(span, format!("this `{key}` has the same point twice in a row"), "Remove one of them.");
        }
    }
}
