//! How a mixture looks: each ingredient by itself at first, then even, and then cooked.

use std::f32::consts::PI;

use bevy_math::{Quat, Vec2, Vec3, ops};
use sightline_tick::Pose;

use super::{
    Doneness, Food, Item, Kitchen, Mixture, Place, Portion,
    look::{Extras, coarse},
};
use crate::layout::{Blend, Form};

/// A puddle spreads until it is this thin, and a cubic metre is this many millilitres.
const PUDDLE: f32 = 0.004;
const ML: f32 = 1e6;
/// A fried blend has set when its first side is this far on.
const SET: f32 = 0.55;
/// The radii for which the models of pieces, and of what has set, are made.
const PIECES_RADIUS: f32 = 0.065;
const SET_RADIUS: f32 = 0.095;
/// The slots of the ingredients' models. Further ones are not shown.
const SLOTS: std::ops::Range<u32> = 64..96;

/// The inside of a vessel: its radius at the floor and at the rim, and its depth.
#[derive(Clone, Copy)]
struct Hollow {
    base: f32,
    rim: f32,
    depth: f32,
}

impl Hollow {
    fn radius_at(self, height: f32) -> f32 {
        0.97 * (self.base + (self.rim - self.base) * height / self.depth)
    }

    /// The radius and height of so much liquid.
    fn pool(self, ml: f32) -> (f32, f32) {
        let height_at = |radius: f32| (ml / ML / (PI * radius * radius)).clamp(PUDDLE, (0.85 * self.depth).max(PUDDLE));
        let height = height_at(self.radius_at(height_at(self.base) / 2.0));
        ((ml / ML / (PI * PUDDLE)).sqrt().min(self.radius_at(height)), height)
    }
}

impl Kitchen<'_, '_> {
    /// Gives the height of its top over `pose`.
    pub(super) fn show_mixture(
        &self,
        item: &Item,
        mixture: &Mixture,
        pose: Pose,
        shade: [f32; 2],
        extras: &mut Extras,
    ) -> f32 {
        let Some((food, doneness)) = item.food else { return 0.0 };
        let vessel = item.vessel().and_then(|id| self.item(id));
        let hollow = match vessel.and_then(|vessel| vessel.utensil()).map(|utensil| &utensil.spec) {
            // A sauce on top of pasta leaves the pasta to be seen.
            Some(spec) if matches!(item.place, Place::In { local, .. } if local.position.y > spec.floor) => {
                Hollow { base: 0.04, rim: 0.04, depth: 0.012 }
            }
            Some(spec) => Hollow {
                base: spec.base.unwrap_or(0.88 * spec.radius),
                rim: spec.base.map_or(0.9, |_| 1.0) * spec.radius,
                depth: spec.height - spec.floor,
            },
            // In the air, between two vessels.
            None => Hollow { base: 0.03, rim: 0.04, depth: 0.08 },
        };
        let blend = self.layout.blends.iter().find(|blend| mixture.is(blend));
        let even = coarse(mixture.blended.max(doneness.shades(&food.recipe, true)[0]).min(1.0));
        let mut slots = SLOTS;
        let mut show = |model: &str, at: Vec3, turn_rad: f32, scale: Vec3| {
            let Some(slot) = slots.next().filter(|_| scale.min_element() > 1e-4) else { return };
            let pose = Pose::new(pose.point(at), pose.rotation * Quat::from_rotation_y(turn_rad));
            extras.show(slot, model, pose, (scale * 2000.0).round() / 2000.0).shade = shade;
        };
        let runny = || mixture.portions.iter().filter(|portion| portion.loose.form != Form::Pieces);
        let liquid =
            runny().filter(|portion| portion.loose.form == Form::Liquid).max_by(|a, b| a.ml().total_cmp(&b.ml()));
        // Powders alone, or eggs with nothing known to make of them, stay as they are.
        let even = if blend.is_some() || liquid.is_some() { even } else { 0.0 };
        let share = |portion: &Portion| if portion.loose.form == Form::Liquid { 1.0 } else { 0.75 * even };
        let (radius, mut top) = hollow.pool(runny().map(|portion| portion.ml() * share(portion)).sum());
        if let Some(model) = blend.and_then(|blend| set_model(blend, food, doneness, mixture)) {
            show(model, Vec3::ZERO, 0.0, Vec3::splat((hollow.rim / SET_RADIUS).min(1.0)));
            top = 0.012;
        } else {
            // Its wall would come through a bowl's.
            let thick = if hollow.base < 0.8 * hollow.rim { 0.002 } else { top };
            let under = liquid.map(|liquid| &liquid.loose.model).filter(|_| blend.is_none() || even < 1.0);
            under.into_iter().for_each(|model| show(model, Vec3::Y * top, 0.0, Vec3::new(radius, thick, radius)));
            if let Some(blend) = blend {
                let radius = radius * if under.is_some() { even.sqrt() } else { 1.0 };
                show(&blend.raw, Vec3::Y * (top + 0.0005), 0.0, Vec3::new(radius, thick, radius));
            }
            top = if radius > 0.0 { top } else { 0.0 };
            let apart = runny().filter(|portion| liquid.is_none_or(|liquid| liquid.name != portion.name));
            let copies =
                |portion: &Portion| if portion.loose.form == Form::Soft { portion.amount.min(6.0) as usize } else { 1 };
            let apart = Vec::from_iter(apart.flat_map(|portion| std::iter::repeat_n(portion, copies(portion))));
            for (place, portion) in apart.iter().enumerate() {
                let (left, room) = (1.0 - even, hollow.radius_at(top + 0.01));
                let aside = Vec2::from_angle(place as f32 * 2.4) * if apart.len() > 1 { 0.42 * room } else { 0.0 };
                let heap = ops::cbrt(portion.ml() / ML).min(0.8 * room);
                let scale = match portion.loose.form {
                    Form::Liquid => Vec3::new(0.6 * heap, 0.002, 0.6 * heap),
                    Form::Powder => Vec3::new(heap, 0.7 * heap, heap),
                    _ => Vec3::ONE,
                };
                show(
                    &portion.loose.model,
                    Vec3::new(aside.x, top + 0.001 * (1 + place) as f32, aside.y),
                    0.0,
                    scale * left,
                );
            }
        }
        let pieces = mixture.portions.iter().filter(|portion| portion.loose.form == Form::Pieces);
        top = (top - 0.006).max(0.0);
        for (place, portion) in pieces.enumerate() {
            let size = ops::cbrt(portion.ml() / super::mixing::PIECE_ML)
                .clamp(0.4, 1.3)
                .min(hollow.radius_at(top + 0.01) / PIECES_RADIUS);
            let aside = Vec2::from_angle(place as f32 * 2.4)
                * (hollow.base - size * PIECES_RADIUS).max(0.0)
                * (place as f32).min(0.8);
            show(&portion.loose.model, Vec3::new(aside.x, top, aside.y), place as f32, Vec3::splat(size));
            top += 0.004;
        }
        top + 0.008
    }
}

/// What a blend has become in a pan, once it has.
fn set_model<'a>(blend: &'a Blend, food: &Food, doneness: &Doneness, mixture: &Mixture) -> Option<&'a str> {
    let has_set = doneness.sides[0] + doneness.sides[1] >= SET * food.recipe.doses[0].done;
    let stirred = blend.stirred.as_deref().filter(|_| mixture.was_scrambled);
    stirred.or(blend.fried.as_deref()).filter(|_| has_set)
}
