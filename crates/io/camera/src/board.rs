//! Photographs a panel of pictures with no graphics card, so that a run and its later scoring see the same.

use std::collections::{BTreeMap, btree_map::Entry};

use bevy_math::{Rect, Vec2, ops};
use image::{Rgba, RgbaImage, imageops};
use sightline_tick::{Panel, Pose, Ray, Still, WidgetKind};

use super::{Photo, PhotoError, SIDE, photo::WHITE};

/// Around the panel.
const ROOM: Rgba<u8> = Rgba([38, 39, 42, 255]);

/// What a camera sees of a panel's pictures at each field of view. No rim shows which of them was marked.
pub fn crops_of_panel(camera: Pose, panel: &Panel, fields_deg: &[f32]) -> Result<Vec<Photo>, PhotoError> {
    let tiles = Vec::from_iter(panel.widgets.iter().filter_map(|widget| match &widget.kind {
        WidgetKind::Picture { still, part } if !widget.rect.is_empty() => Some((widget.rect, *part, still)),
        _ => None,
    }));
    let mut decoded = BTreeMap::new();
    fields_deg.iter().map(|&deg| crop(camera, panel, &tiles, deg, &mut decoded)).collect()
}

fn crop(
    camera: Pose,
    panel: &Panel,
    tiles: &[(Rect, Rect, &Still)],
    field_deg: f32,
    decoded: &mut BTreeMap<u64, Photo>,
) -> Result<Photo, PhotoError> {
    let pitch = 2.0 * ops::tan(field_deg.to_radians() / 2.0) / SIDE as f32;
    // Each tile is shrunk to about the pixels that it covers, or its fine detail would turn to noise.
    let (mut shrunk, mut last) = (vec![None; tiles.len()], 0);
    let mut result = RgbaImage::from_pixel(SIDE, SIDE, ROOM);
    for (x, y, pixel) in result.enumerate_pixels_mut() {
        let aside = (Vec2::new(x as f32, y as f32) + 0.5 - SIDE as f32 / 2.0) * Vec2::new(pitch, -pitch);
        let ray = Ray { origin: camera.position, direction: (camera.rotation * aside.extend(-1.0)).normalize() };
        let Some((at, _)) = panel.hit(&ray) else { continue };
        let covers = |index: &usize| tiles.get(*index).is_some_and(|tile| tile.0.contains(at));
        let Some(index) = [last].into_iter().chain(0..tiles.len()).find(covers) else {
            *pixel = WHITE;
            continue;
        };
        last = index;
        let (rect, part, still) = tiles[index];
        let picture: &Photo = match &mut shrunk[index] {
            Some(picture) => picture,
            empty => {
                let whole = match decoded.entry(still.id()) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new.insert(Photo::of(still)?),
                };
                let depth_m = -camera.inverse().point(panel.point(rect.center())).z;
                let pixels =
                    (rect.size() / part.size().max(Vec2::splat(1e-3))).max_element() / (depth_m.max(0.1) * pitch);
                empty.insert(whole.shrunk((1.25 * pixels).ceil() as u32))
            }
        };
        let Vec2 { x, y } = (part.min + (at - rect.min) / rect.size() * part.size()).clamp(Vec2::ZERO, Vec2::ONE);
        *pixel = imageops::sample_bilinear(&picture.0, x, y).unwrap_or(WHITE);
    }
    Ok(Photo(result))
}
