//! Recognises what a tool in the hand does: a knife stroke, a shake, a flip, a stir.

use std::f32::consts::TAU;

use bevy_math::{Vec2, Vec3, Vec3Swizzles};
use sightline_guidance::Value;
use sightline_tick::{Sound, TICK_S};

use super::{Item, Kitchen, Place, SIDES, grasp::wrapped};
use crate::layout::Use;

/// A blade that has been this far above the food's underside cuts when it comes this near to it.
const KNIFE_RAISED: f32 = 0.065;
const KNIFE_THROUGH: f32 = 0.03;
/// A shake is a drop of this much, faster than lowering the shaker would be; the next needs a rise of half as much.
const SHAKE_DROP: f32 = 0.03;
const LOWERING_SPEED: f32 = 0.12;

/// A side that is turned up this near to done is done: a cook who watches the timer starts before it ends.
const NEARLY_DONE: f32 = 0.9;

/// How far a motion has come.
#[derive(Debug, Clone, Copy, Default)]
pub enum Stroke {
    #[default]
    Idle,
    /// The knife is up.
    Raised,
    /// The shaker's highest recent point, or its lowest since the last shake.
    Up(f32),
    Down(f32),
    /// The spatula is under that food.
    Under(u32),
    /// The spoon's last bearing from the middle of a vessel, and its turning so far.
    Round {
        vessel: u32,
        bearing_rad: f32,
        sum_rad: f32,
    },
}

impl Kitchen {
    pub(super) fn follow_stroke(&mut self, side: usize) {
        let Some((tool, _)) = self.held(SIDES[side]) else { return };
        let stroke = self.hands[side].stroke;
        let (next, done) = match tool.usage() {
            Some(Use::Cut) => self.follow_knife(tool, stroke),
            Some(Use::Shake) => follow_shaker(tool, stroke),
            Some(Use::Flip) => self.follow_spatula(tool, stroke),
            Some(Use::Stir) => self.follow_spoon(tool, stroke),
            _ => return,
        };
        let (usage, kind, tip) = (tool.usage(), tool.kind.clone(), tool.tip());
        self.hands[side].stroke = next;
        let Some(target) = done.and_then(|id| self.index_of(id)) else { return };
        self.confirm(side);
        match usage {
            Some(Use::Cut) => self.cut(target),
            Some(Use::Flip) => self.turn_over(target, "flip"),
            Some(Use::Stir) => self.stir(target),
            _ => {
                self.play(Sound::Shake, tip);
                self.sprinkles.retain(|sprinkle| self.tick < sprinkle.2 + 90);
                self.sprinkles.push((kind.clone(), tip, self.tick));
                let Some(index) = self.food_below(tip).and_then(|food| self.index_of(food.id)) else { return };
                let Some(food) = self.items[index].food_mut() else { return };
                let shakes = *food.seasonings.entry(kind.clone()).and_modify(|shakes| *shakes += 1).or_insert(1);
                self.report("season", index, &kind, Value::Amount(shakes as f32));
            }
        }
    }

    /// The food that something sprinkled or poured from a point lands on.
    pub fn food_below(&self, point: Vec3) -> Option<&Item> {
        let heights = self.surface_below(point) - 0.01..=point.y;
        let vessel = self.vessel_below(point, 0.0).map(|vessel| vessel.id);
        let foods = self.items.iter().filter(|item| item.food().is_some() && !item.locked);
        let under = foods.filter(|food| food.is_in_line(point, 0.05) || (vessel.is_some() && food.vessel() == vessel));
        let off = |food: &Item| food.pose.position.xz().distance(point.xz());
        under.filter(|food| heights.contains(&food.pose.position.y)).min_by(|a, b| off(a).total_cmp(&off(b)))
    }

    /// Whether a knife can get at a food and cut it.
    pub fn can_cut(&self, item: &Item) -> bool {
        let lies_open = match item.place {
            Place::In { vessel, .. } => self.item(vessel).is_some_and(|vessel| vessel.usage() != Some(Use::Pot)),
            place => matches!(place, Place::Resting(_)),
        };
        lies_open && !item.locked && item.food().is_some_and(|food| self.layout.foods[food.index].cut.is_some())
    }

    fn follow_knife(&self, knife: &Item, stroke: Stroke) -> (Stroke, Option<u32>) {
        let (tip, along) = (knife.tip(), knife.pose.forward() * 0.05);
        let edge_down = (knife.pose.rotation * Vec3::NEG_X).y < -0.3;
        let is_under =
            |food: &&Item| [tip - along, tip, tip + along].iter().any(|&point| food.is_in_line(point, 0.015));
        let near = self.items.iter().filter(|item| edge_down && self.can_cut(item)).filter(is_under);
        let distance = |food: &Item| food.pose.position.distance(tip);
        let Some(food) = near.min_by(|a, b| distance(a).total_cmp(&distance(b))) else { return (Stroke::Idle, None) };
        match (stroke, tip.y - food.pose.position.y) {
            (_, above) if above > KNIFE_RAISED => (Stroke::Raised, None),
            (Stroke::Raised, above) if above < KNIFE_THROUGH => (Stroke::Idle, Some(food.id)),
            _ => (stroke, None),
        }
    }

    fn follow_spatula(&self, spatula: &Item, stroke: Stroke) -> (Stroke, Option<u32>) {
        let tip = spatula.tip();
        if let Stroke::Under(id) = stroke
            && self.item(id).is_some_and(|food| food.place != Place::Held && food.pose.position.distance(tip) < 0.22)
        {
            return if spatula.uprightness() < 0.15 { (Stroke::Idle, Some(id)) } else { (stroke, None) };
        }
        let foods =
            self.items.iter().filter(|item| item.food().is_some() && !item.locked && spatula.uprightness() > 0.5);
        let low = foods.filter(|food| food.is_in_line(tip, 0.02) && (tip.y - food.pose.position.y).abs() < 0.04);
        let nearest = low.min_by(|a, b| a.pose.position.distance(tip).total_cmp(&b.pose.position.distance(tip)));
        (nearest.map_or(Stroke::Idle, |food| Stroke::Under(food.id)), None)
    }

    fn follow_spoon(&self, spoon: &Item, stroke: Stroke) -> (Stroke, Option<u32>) {
        let tip = spoon.tip();
        let dipped =
            self.vessel_below(tip, 0.02).filter(|vessel| tip.y < vessel.pose.position.y + vessel.height + 0.05);
        let Some(dipped) = dipped else { return (Stroke::Idle, None) };
        let from_middle: Vec2 = (tip - dipped.pose.position).xz();
        // At the very middle a tremor would go round and round.
        if from_middle.length() < 0.015 {
            return (stroke, None);
        }
        let now = bevy_math::ops::atan2(from_middle.y, from_middle.x);
        let sum_rad = match stroke {
            Stroke::Round { vessel, bearing_rad, sum_rad } if vessel == dipped.id => {
                sum_rad + wrapped(now - bearing_rad)
            }
            _ => 0.0,
        };
        let round = sum_rad.abs() > 0.9 * TAU;
        let sum_rad = if round { sum_rad - TAU.copysign(sum_rad) } else { sum_rad };
        (Stroke::Round { vessel: dipped.id, bearing_rad: now, sum_rad }, round.then_some(dipped.id))
    }

    fn cut(&mut self, index: usize) {
        let Some(food) = self.items[index].food_mut() else { return };
        food.cuts += 1;
        let (cuts, needed) = (food.cuts, self.recipes.foods[food.index].cuts);
        if cuts == needed {
            (self.items[index].radius, self.items[index].height) = (0.07, 0.03);
        }
        self.play(Sound::Chop, self.items[index].pose.position);
        self.report("cut", index, "cuts", Value::Amount(cuts as f32));
    }

    fn stir(&mut self, vessel: usize) {
        for index in 0..self.items.len() {
            let Place::In { vessel: within, local } = self.items[index].place else { continue };
            let stirred = within == self.items[vessel].id;
            let Some(food) = self.items[index].food_mut().filter(|_| stirred) else { continue };
            food.stirs += 1;
            // Stirring brings the cooked sides of pieces to the top, and more stirring does not undo that.
            let (stirs, turns) = (food.stirs, food.cuts > 0 && food.first.is_none_or(|first| first == food.down));
            let local = sightline_tick::Pose::upright(local.position, local.yaw_rad() + 1.0);
            self.items[index].place = Place::In { vessel: within, local };
            self.report("stir", index, "stirs", Value::Amount(stirs as f32));
            if turns {
                self.turn_over(index, "stir");
            }
        }
    }

    /// Swaps a food's sides.
    pub(super) fn turn_over(&mut self, index: usize, action: &'static str) {
        let (tick, lies) = (self.tick, self.items[index].place != Place::Held);
        let Some(food) = self.items[index].food_mut() else { return };
        let done = self.recipes.foods[food.index].doses[0].done;
        if food.first.is_none() && food.sides[food.down] >= NEARLY_DONE * done {
            (food.first, food.sides[food.down]) = (Some(food.down), done);
        }
        food.down = 1 - food.down;
        food.turned_at = (lies && action == "flip").then_some(tick);
        let turned = food.first.is_some_and(|first| first != food.down);
        self.report(action, index, "turned", Value::Amount(turned.into()));
    }
}

/// A shake is reported as the shaker's own id: where it lands is found afterwards.
fn follow_shaker(shaker: &Item, stroke: Stroke) -> (Stroke, Option<u32>) {
    let height = shaker.grip().y;
    match stroke {
        _ if shaker.uprightness() > -0.1 => (Stroke::Idle, None),
        Stroke::Up(top) if height < top - SHAKE_DROP => (Stroke::Down(height), Some(shaker.id)),
        Stroke::Up(top) => (Stroke::Up(height.max(top - LOWERING_SPEED * TICK_S)), None),
        Stroke::Down(bottom) if height < bottom + SHAKE_DROP / 2.0 => (Stroke::Down(bottom.min(height)), None),
        _ => (Stroke::Up(height), None),
    }
}
