//! Models and their parts, checked but not yet turned into triangles.

use std::{ops::Range, sync::Arc};

use bevy_math::{Affine3A, EulerRot, Quat, Vec2, Vec3};
use sightline_files::{Source, Spanned};
use sightline_language::Language;
use sightline_tick::Room;

use crate::{
    Stimulus,
    check::{ANY, Checker, SIZE},
    file::{self, Area, Numbers, Repeat, Scatter},
    gltf,
    import::{Import, Piece},
    lettering, pictures,
    shapes::{self, Shape},
};

const MAX_POINTS: u16 = 256;
const MAX_COPIES: u16 = 1000;
const MAX_AREAS: usize = 100;

#[derive(Debug, Clone)]
pub(crate) struct Design {
    pub source: Source,
    pub span: Range<usize>,
    pub parts: Vec<Part>,
    pub scale: f32,
    pub viewfinder: Option<crate::Viewfinder>,
    /// The file that it is made from, those of its pieces that it has, and where they go.
    pub import: Option<Arc<Import>>,
    pub pieces: Vec<Arc<Piece>>,
    pub place: Affine3A,
    pub stimulus: Option<Stimulus>,
    /// Of a [`Stimulus::Room`].
    pub room: Option<Room>,
}

impl Design {
    pub fn new(source: Source, span: Range<usize>) -> Self {
        let (parts, viewfinder, import, pieces, place, stimulus, room) = Default::default();
        Self { source, span, parts, scale: 1.0, viewfinder, import, pieces, place, stimulus, room }
    }

    pub fn with(self, import: Arc<Import>, stimulus: Option<Stimulus>) -> Self {
        Self { pieces: import.pieces.clone(), import: Some(import), stimulus, ..self }
    }

    /// For one object of this glTF room.
    pub fn emptied(&self) -> Self {
        let (import, place, stimulus) = (self.import.clone(), self.place, Some(Stimulus::Room));
        Self { import, place, stimulus, ..Self::new(self.source.clone(), self.span.clone()) }
    }

    /// If it is an object of a glTF room: its name there, and those of its ancestors.
    pub fn nodes(&self) -> &[String] {
        self.pieces.first().filter(|_| self.stimulus == Some(Stimulus::Room)).map_or(&[], |piece| &piece.nodes)
    }

    /// The same for any prop.
    pub fn lineage(&self, name: &str) -> Vec<String> {
        [name.to_owned()].into_iter().chain(self.nodes().iter().skip(1).cloned()).collect()
    }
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
        let design = Design {
            parts: model.parts.iter().filter_map(|part| self.part(&part.span(), part.get_ref(), model)).collect(),
            scale: self.number("scale", model.scale.as_ref(), SIZE).unwrap_or(1.0),
            viewfinder: model.viewfinder.as_ref().map(|given| {
                self.within(&given.span(), "size", &given.get_ref().size.to_array(), 0.01..=10.0);
                self.within(&given.span(), "fov_deg", &[given.get_ref().fov_deg], 5.0..=140.0);
                *given.get_ref()
            }),
            ..Design::new(self.source.clone(), span.clone())
        };
        match self.file(&span, model) {
            Some((import, stimulus)) => design.with(import, stimulus),
            None => design,
        }
    }

    fn file(&mut self, span: &Range<usize>, model: &file::Model) -> Option<(Arc<Import>, Option<Stimulus>)> {
        let files = [&model.gltf, &model.picture, &model.room, &model.panorama].into_iter().zip(Stimulus::ALL);
        let files = Vec::from_iter(files.filter_map(|(name, stimulus)| Some((name.as_ref()?, stimulus))));
        if files.len() > 1 {
            self.fault(span, "this names two files", "Keep one of `gltf`, `picture`, `room` and `panorama`.");
        }
        let is_picture = model.picture.is_some() || model.panorama.is_some();
        for (name, area) in &model.areas {
            if !(if let Area::Rectangle(_) = area { is_picture } else { model.room.is_some() }) {
                let remedy = "Give a picture or a panorama rectangles, and a `room` lists of names.";
                self.fault(&name.span(), format!("this model cannot have the area `{name}`"), remedy);
            }
        }
        let &(name, stimulus) = files.first()?;
        if let Stimulus::Model | Stimulus::Room = stimulus {
            let import = self.problems.take(gltf::follow("glTF", name, self.source, self.library))?;
            return Some((import, stimulus.surrounds().then_some(stimulus)));
        }
        let mut areas = Vec::new();
        for (area, sides) in &model.areas {
            let &Area::Rectangle([left, top, right, bottom]) = sides else { continue };
            let is_inside = [left, top, right, bottom].iter().all(|side| (0.0..=1.0).contains(side));
            let has_width = left < right || left > right && stimulus == Stimulus::Panorama;
            if areas.len() == MAX_AREAS {
                self.fault(span, format!("a picture has at most {MAX_AREAS} areas"), "Join some of them.");
            } else if is_inside && has_width && top < bottom {
                areas.push((area.get_ref().clone(), [left, top, right, bottom]));
            } else {
                let remedy =
                    "Give [left, top, right, bottom], each from 0 to 1: pixels divided by the width or height.";
                self.fault(&area.span(), format!("the area `{area}` is no rectangle within its picture"), remedy);
            }
        }
        let file = self.problems.take(pictures::follow(pictures::KIND, stimulus, name, self.source, self.library))?;
        Some((pictures::of(&file, stimulus, &areas, self.library), Some(stimulus)))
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
        if let Some(written) = &part.text {
            let text = Language::of(self.library).sign(written).to_owned();
            if let Some(odd) = lettering::lacking(&text) {
                let remedy = "Use A to Z with or without ` ´ ^ ~ ¨, digits, spaces and `-+.:`.";
                self.fault(span, format!("`{odd}` cannot be lettered"), remedy);
            }
            found.push(Shape::Text { text, height: self.height(span, part), room: lettering::length(written) });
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
