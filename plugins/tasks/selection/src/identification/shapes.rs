//! The built-in pictures: nine shapes in nine colours.

use std::f32::consts::{PI, TAU};

use bevy_math::{UVec2, Vec2, ops};
use sightline_camera::Photo;

const SIDE: u32 = 256;
const COLOURS: [(&str, [u8; 3]); 9] = [
    ("black", [20, 20, 20]),
    ("blue", [25, 80, 220]),
    ("brown", [120, 72, 30]),
    ("green", [20, 150, 55]),
    ("orange", [250, 130, 10]),
    ("pink", [255, 140, 190]),
    ("purple", [125, 45, 175]),
    ("red", [215, 25, 25]),
    ("yellow", [245, 210, 0]),
];

/// Whether a point of the square from -1 to 1, with `y` up, is inside.
type Shape = fn(Vec2) -> bool;

const SHAPES: [(&str, Shape); 9] = [
    ("circle", |at| at.length() < 0.72),
    ("crescent", |at| at.distance(Vec2::X * 0.1) < 0.75 && at.distance(Vec2::X * 0.45) > 0.64),
    ("cross", |at| at.abs().min_element() < 0.22 && at.abs().max_element() < 0.75),
    ("diamond", |at| at.x.abs() / 0.55 + at.y.abs() / 0.82 < 1.0),
    ("heart", |at| {
        let folded = Vec2::new(at.x.abs(), at.y);
        folded.distance(Vec2::new(0.33, 0.25)) < 0.4 || at.y < 0.1 && folded.x < 0.62 && at.y > folded.x * 1.1 - 0.71
    }),
    ("ring", |at| (0.45..0.75).contains(&at.length())),
    ("square", |at| at.abs().max_element() < 0.62),
    ("star", |at| {
        let off_point = ((ops::atan2(at.x, at.y + 0.07) + TAU + PI / 5.0) % (TAU / 5.0) - PI / 5.0).abs();
        (at + Vec2::Y * 0.07).length() * ops::sin(off_point + PI / 10.0) < 0.85 * ops::sin(PI / 10.0)
    }),
    ("triangle", |at| at.y > -0.6 && at.y < 0.72 - at.x.abs() * 1.73),
];

/// Each with its label.
pub(super) fn all() -> impl Iterator<Item = (String, Photo)> {
    SHAPES.into_iter().flat_map(|(shape, is_inside)| {
        let covered = |pixel: u32| {
            let corner = UVec2::new(pixel % SIDE, pixel / SIDE).as_vec2();
            let samples = [[0.125, 0.375], [0.375, 0.875], [0.625, 0.125], [0.875, 0.625]].map(Vec2::from);
            let place = |sample: &Vec2| ((corner + *sample) / SIDE as f32 * 2.0 - 1.0) * Vec2::new(1.0, -1.0);
            samples.iter().filter(|sample| is_inside(place(sample))).count() as u16
        };
        let quarters = Vec::from_iter((0..SIDE * SIDE).map(covered));
        COLOURS.into_iter().filter_map(move |(colour, [red, green, blue])| {
            let mix = |&share: &u16| {
                [red, green, blue, 255].map(|ink| ((u16::from(ink) * share + 255 * (4 - share)) / 4) as u8)
            };
            let photo = Photo::from_rgba(UVec2::splat(SIDE), quarters.iter().flat_map(mix).collect())?;
            Some((format!("{colour} {shape}"), photo))
        })
    })
}
