//! Layout files: where each kind of cell goes, in the world or on a phone.

use bevy_math::{Rect, Vec2, ops};
use serde::{Deserialize, de::IgnoredAny};
use sightline_files::{Problems, Source, Spanned};

use crate::{candidates, derivation, transcript::ROW};

/// The smallest target: well over the 2° that gaze needs, and about a fingertip.
const SMALLEST_DEG: f32 = 3.0;
const SMALLEST_MM: f32 = 7.0;
const FURTHEST_DEG: f32 = 60.0;
const MAX_PLACES: usize = 12;

/// The middle, to the right and up, then the width and the height.
type Place = Spanned<[f32; 4]>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    distance_m: Option<Spanned<f32>>,
    phone_mm: Option<Spanned<[f32; 2]>>,
    text: Spanned<f32>,
    context: Spanned<Vec<Place>>,
    context_arrows: Spanned<Vec<Place>>,
    own: Spanned<Vec<Place>>,
    selection: Spanned<Vec<Place>>,
    sentences: Spanned<Vec<Place>>,
    circle: Spanned<Vec<Place>>,
    circle_controls: Spanned<Vec<Place>>,
    notes: Place,
    notice: Place,
    page: Place,
}

/// A checked layout file. Its places are in metres on its plane, from the middle, with `y` down.
#[derive(Debug, Clone)]
pub struct Layout {
    pub(crate) surface: Surface,
    pub(crate) em: f32,
    pub(crate) context: Vec<Rect>,
    /// Earlier and later.
    pub(crate) context_arrows: Vec<Rect>,
    pub(crate) own: Vec<Rect>,
    pub(crate) selection: Vec<Rect>,
    pub(crate) sentences: Vec<Rect>,
    /// The keyword that is derived from comes first.
    pub(crate) circle: Vec<Rect>,
    /// Earlier, close and later.
    pub(crate) circle_controls: Vec<Rect>,
    pub(crate) notes: Rect,
    pub(crate) notice: Rect,
    /// For reviewing and rating, in place of all the others.
    pub(crate) page: Rect,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Surface {
    /// So many metres ahead of the eyes.
    World(f32),
    /// Of this size in metres.
    Phone(Vec2),
}

impl Layout {
    /// Reads one, and reports every place that is too small, out of reach, or on top of another.
    pub fn read(source: &Source) -> Result<Self, Problems> {
        let (file, mut problems): (File, _) = (source.parse("layout", 1)?, Problems::default());
        let surface = match (&file.distance_m, &file.phone_mm) {
            (Some(distance), None) if (0.3..=10.0).contains(distance.get_ref()) => Surface::World(*distance.get_ref()),
            (None, Some(size)) if size.get_ref().iter().all(|side| (30.0..=400.0).contains(side)) => {
                Surface::Phone(Vec2::from(*size.get_ref()) / 1000.0)
            }
            (distance, size) => {
                let span = distance.as_ref().map(Spanned::span).or(size.as_ref().map(Spanned::span)).unwrap_or(0..0);
                let remedy =
                    "Give either `distance_m`, from 0.3 to 10, or `phone_mm = [width, height]`, each from 30 to 400.";
                return Err(source.problem(span, "the layout has no usable distance or phone size", remedy).into());
            }
        };
        let (unit, smallest, reach) = match surface {
            Surface::World(_) => ("°", SMALLEST_DEG, Vec2::splat(FURTHEST_DEG)),
            Surface::Phone(size) => (" mm", SMALLEST_MM, size * 500.0 + 0.01),
        };
        if !(0.5..=10.0).contains(file.text.get_ref()) {
            problems.push(source.problem(file.text.span(), "`text` is out of range", format!("Give 0.5 to 10{unit}.")));
        }

        let lists = [
            ("context", &file.context, ROW..=ROW),
            ("context_arrows", &file.context_arrows, 2..=2),
            ("own", &file.own, 0..=MAX_PLACES),
            ("selection", &file.selection, 1..=MAX_PLACES),
            ("sentences", &file.sentences, candidates::PER_PAGE..=candidates::PER_PAGE),
            ("circle", &file.circle, derivation::PER_PAGE + 1..=derivation::PER_PAGE + 1),
            ("circle_controls", &file.circle_controls, 3..=3),
        ];
        let mut places = vec![("notes", &file.notes), ("notice", &file.notice)];
        for (name, list, counts) in lists {
            if !counts.contains(&list.get_ref().len()) {
                let (least, most) = counts.into_inner();
                let remedy = if least == most { format!("Give {most}.") } else { format!("Give {least} to {most}.") };
                problems.push(source.problem(
                    list.span(),
                    format!("`{name}` has {} places", list.get_ref().len()),
                    remedy,
                ));
            }
            places.extend(list.get_ref().iter().take(MAX_PLACES).map(|place| (name, place)));
        }
        for (at, (name, place)) in places.iter().copied().chain([("page", &file.page)]).enumerate() {
            let mut refuse = |fault: &str, remedy: String| {
                problems.push(source.problem(place.span(), format!("a place of `{name}` {fault}"), remedy));
            };
            let ([.., width, height], rect) = (*place.get_ref(), as_written(place));
            let covered = places[..at].iter().find(|(_, other)| !as_written(other).intersect(rect).is_empty());
            if !(rect.min.cmpge(-reach).all() && rect.max.cmple(reach).all()) {
                refuse(
                    "is out of reach",
                    format!("Keep within {:.0}{unit} aside and {:.0}{unit} up or down.", reach.x, reach.y),
                );
            } else if width.min(height) < smallest {
                refuse("is too small to choose", format!("Make its width and height at least {smallest}{unit}."));
            } else if let Some((other, _)) = covered.filter(|_| name != "page") {
                refuse(&format!("overlaps one of `{other}`"), "Move one, or make it smaller.".into());
            }
        }

        let metres = |length: f32| match surface {
            Surface::World(distance_m) => distance_m * ops::tan(length.to_radians()),
            Surface::Phone(_) => length / 1000.0,
        };
        let one =
            |place: &Place| Rect::from_corners(as_written(place).min.map(metres), as_written(place).max.map(metres));
        let all = |list: &Spanned<Vec<Place>>| list.get_ref().iter().map(one).collect();
        problems.or(Self {
            surface,
            em: metres(*file.text.get_ref()),
            context: all(&file.context),
            context_arrows: all(&file.context_arrows),
            own: all(&file.own),
            selection: all(&file.selection),
            sentences: all(&file.sentences),
            circle: all(&file.circle),
            circle_controls: all(&file.circle_controls),
            notes: one(&file.notes),
            notice: one(&file.notice),
            page: one(&file.page),
        })
    }

    pub(crate) fn is_phone(&self) -> bool {
        matches!(self.surface, Surface::Phone(_))
    }
}

/// In the file's units, with `y` down.
fn as_written(place: &Place) -> Rect {
    let [x, y, width, height] = *place.get_ref();
    let (middle, half) = (Vec2::new(x, -y), Vec2::new(width, height) / 2.0);
    Rect { min: middle - half, max: middle + half }
}
