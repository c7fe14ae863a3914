//! Recognises what a tool in the hand does: a knife stroke, a shake, a flip, a stir, the knock of an egg.

use std::{f32::consts::TAU, sync::Arc};

use bevy_ecs::prelude::*;
use bevy_math::{Vec2, Vec3, Vec3Swizzles, ops};
use sightline_guidance::Value;
use sightline_tick::{Sound, TICK_S};
use sightline_trial_grasp::Surfaces;

use super::{Deed, Item, Kitchen, Place, SIDES, Size, access::KitchenMut, scooping::Knock, shaking::Shaking, ticks};
use crate::layout::Use;

/// A tool's tip is followed over this many ticks: a tenth of a second, in which tremor at 8 to 12 Hz cancels out.
const TRAIL: usize = 9;
const WHISK_TRAIL: usize = 5;
/// How far beside a food or a vessel a blade, a spatula or a spoon still works on it, and a shaker still seasons it.
const TOOL_SLACK: f32 = 0.04;
const SPRINKLE_SLACK: f32 = 0.07;

/// Of a heap of pieces.
pub(super) const CUT_RADIUS: f32 = 0.07;
/// From a knife's tip to its edge, and to either end of its blade.
const BLADE: Vec2 = Vec2::new(0.03, 0.08);
/// A knife cuts when it has come down this far, into the lower part of the food. It rises as far before the next cut.
const CHOP: f32 = 0.03;
/// Coming down more slowly than this, in metres a second, is no stroke.
const SINKING: f32 = 0.04;

/// How far a spatula leans sideways, as a sine, when it slides under, and when it has turned the food: 40 and 70
/// degrees.
const LEVEL_ENOUGH: f32 = 0.64;
const ROLLED_OVER: f32 = 0.94;
/// Food that has just been flipped is not flipped back by the spatula's way out.
const FLIP_AGAIN: u64 = ticks(0.8);

/// A spoon's path is taken in steps of this length. A round is a full turn of their direction, so it need not be about
/// the vessel's middle, and there and back counts too.
const STIR_STEP: f32 = 0.02;
const WHISK_STEP: f32 = 0.014;
const STIR_STEPS: u32 = 6;
const STIR_HALT: u64 = ticks(0.8);

/// A side that is turned up this near to done is done: a cook who watches the timer starts before it ends.
const NEARLY_DONE: f32 = 0.9;

/// The motion of a tool in a hand.
#[derive(Component, Debug, Clone, Copy, Default)]
pub(crate) struct Stroke {
    /// Where the tip has been, and how high the head was then, the latest first.
    trail: Option<[(Vec3, f32); TRAIL + 1]>,
    progress: Progress,
}

/// How far a motion has come.
#[derive(Debug, Clone, Copy, Default)]
enum Progress {
    #[default]
    Idle,
    /// The knife's highest recent point, or its lowest since the last cut.
    Up(f32),
    Down(f32),
    Shaking(Shaking),
    /// The spatula is under that food.
    Under(u32),
    Stirring(Stirring),
    Knocking(Knock),
}

#[derive(Debug, Clone, Copy)]
struct Stirring {
    vessel: u32,
    /// The last step: its end, from the vessel's middle, its direction and its tick.
    at: Vec2,
    way: Vec2,
    tick: u64,
    /// Since the last round.
    steps: u32,
    turned_rad: f32,
}

/// Seasoning in the air: which, from where, and since which tick.
#[derive(Resource, Default)]
pub(super) struct Sprinkles(pub Vec<(Arc<str>, Vec3, u64)>);

/// Follows the tool in each hand, and lets a finished stroke do its work.
pub(super) fn follow_strokes(mut kitchen: KitchenMut, mut sprinkles: ResMut<Sprinkles>) {
    for side in 0..SIDES.len() {
        let before = *kitchen.hand(side).stroke;
        let view = kitchen.view();
        let Some(tool) = view.wielded(side) else { continue };
        let Some((stroke, done)) = view.follow_tool(&tool, before) else { continue };
        let (tool, usage, kind, tip) = (tool.id, tool.usage(), tool.kind.clone(), tool.tip());
        let target = done.and_then(|id| view.item(id)).map(|item| (item.id, item.entity));
        *kitchen.hand(side).stroke = stroke;
        if usage == Some(Use::Stir) {
            kitchen.scoop(side, tool);
        }
        let Some((id, target)) = target else { continue };
        kitchen.confirm(side);
        match usage {
            Some(Use::Cut) => kitchen.cut(target),
            Some(Use::Flip) => kitchen.turn_over(target, "flip"),
            Some(Use::Stir | Use::Whisk) => kitchen.stir(id, usage == Some(Use::Whisk)),
            None => kitchen.crack(tool, id),
            _ => {
                sprinkles.0.retain(|sprinkle| kitchen.tick() < sprinkle.2 + 90);
                sprinkles.0.push((kind.clone(), tip, kitchen.tick()));
                kitchen.season(kind, tip);
            }
        }
    }
}

impl Kitchen<'_, '_> {
    /// A tool's motion a tick later, and the id of what it has just finished a stroke on. `None` for what is no tool.
    fn follow_tool(&self, tool: &Item, Stroke { trail, progress }: Stroke) -> Option<(Stroke, Option<u32>)> {
        let (tip, head_y) = (tool.tip(), self.head.0.map_or(0.0, |(head, _)| head.position.y));
        let mut trail = trail.unwrap_or([(tip, head_y); TRAIL + 1]);
        trail.rotate_right(1);
        trail[0] = (tip, head_y);
        // What the tip rises or sinks together with the head is the bob of a walk, and not the arm's doing.
        let moved = tip - trail[TRAIL].0;
        let bob = (head_y - trail[TRAIL].1).max(moved.y.min(0.0)).min(moved.y.max(0.0));
        let velocity = (moved - Vec3::Y * bob) / (TRAIL as f32 * TICK_S);
        let (progress, done) = match tool.usage() {
            Some(Use::Cut) => self.follow_knife(tool, velocity, progress),
            Some(Use::Shake) => follow_shaker(tool, velocity, progress),
            Some(Use::Flip) => self.follow_spatula(tool, progress),
            Some(usage @ (Use::Stir | Use::Whisk)) => {
                // A whisk goes round several times a second, which a longer mean would flatten.
                let trail = &trail[..if usage == Use::Whisk { WHISK_TRAIL } else { TRAIL }];
                self.follow_spoon(trail.iter().map(|at| at.0).sum::<Vec3>() / trail.len() as f32, usage, progress)
            }
            None if self.spec_of(tool).is_some_and(|spec| spec.cracks) => {
                let knock = if let Progress::Knocking(knock) = progress { knock } else { Knock::default() };
                let (knock, vessel) = self.follow_egg(tool, velocity, knock);
                (Progress::Knocking(knock), vessel)
            }
            _ => return None,
        };
        Some((Stroke { trail: Some(trail), progress }, done))
    }

    /// The food that something sprinkled or poured from a point lands on.
    pub(crate) fn food_below(&self, point: Vec3) -> Option<Item<'_>> {
        let point = self.surfaced(point);
        let heights = self.surface_below(point) - 0.01..=point.y + TOOL_SLACK;
        let vessel = self.vessel_below(point, 0.0).map(|vessel| vessel.id);
        let foods = self.items_where(|item| item.food().is_some() && !item.locked);
        let under = foods
            .filter(|food| food.is_in_line(point, SPRINKLE_SLACK) || (vessel.is_some() && food.vessel() == vessel));
        let off = |food: &Item| food.pose.position.xz().distance(point.xz());
        under.filter(|food| heights.contains(&food.pose.position.y)).min_by(|a, b| off(a).total_cmp(&off(b)))
    }

    /// As [`Kitchen::food_below`]. Of several foods in one vessel, a seasoning goes on one whose dish asks for it.
    pub(crate) fn food_to_season(&self, point: Vec3, seasoning: &str) -> Option<Item<'_>> {
        let nearest = self.food_below(point)?;
        let beside = nearest.vessel().into_iter().flat_map(|vessel| self.contents(vessel)).filter(|it| !it.locked);
        [nearest].into_iter().chain(beside).find(|it| it.takes(seasoning)).or(Some(nearest))
    }

    /// Whether a knife can get at a food and cut it.
    pub(crate) fn can_cut(&self, item: &Item) -> bool {
        let lies_open = match item.place {
            Place::In { vessel, .. } => self.item(vessel).is_some_and(|vessel| vessel.usage() != Some(Use::Pot)),
            // People steady the food with their other hand.
            Place::Held => item.pose.position.y - self.surface_below(item.pose.position) < 0.12,
            place => matches!(place, Place::Resting(_)),
        };
        lies_open && !item.locked && self.spec_of(item).is_some_and(|spec| spec.cut.is_some())
    }

    fn follow_knife(&self, knife: &Item, velocity: Vec3, progress: Progress) -> (Progress, Option<u32>) {
        let (tip, along, edge) = (knife.tip(), knife.pose.forward(), knife.pose.rotation * Vec3::NEG_X);
        let top = match progress {
            Progress::Down(bottom) if tip.y < bottom + CHOP => return (Progress::Down(bottom.min(tip.y)), None),
            Progress::Up(top) => tip.y.max(top - SINKING * TICK_S),
            _ => tip.y,
        };
        let chops = edge.y < -0.3 && top - tip.y > CHOP && velocity.y < -SINKING;
        let struck = self.items_where(|item| chops && self.can_cut(item)).filter_map(|food| {
            let to_food = food.pose.position - tip;
            let point = tip + edge * BLADE.x + along * to_food.dot(along).clamp(-BLADE.y, BLADE.y);
            let depths = -0.1..(0.6 * food.height).max(0.035);
            (food.is_in_line(point, TOOL_SLACK) && depths.contains(&(point.y - food.pose.position.y)))
                .then(|| (food.id, point.distance(food.pose.position)))
        });
        match struck.min_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((food, _)) => (Progress::Down(tip.y), Some(food)),
            None => (Progress::Up(top), None),
        }
    }

    fn follow_spatula(&self, spatula: &Item, progress: Progress) -> (Progress, Option<u32>) {
        let (tip, lean) = (spatula.tip(), (spatula.pose.rotation * Vec3::X).y.abs());
        let is_level = lean < LEVEL_ENOUGH && spatula.uprightness() > 0.3;
        let lies = |item: &Item| {
            let has_landed =
                item.food().is_some_and(|food| food.turned_at.is_none_or(|at| self.tick() > at + FLIP_AGAIN));
            has_landed && !item.locked && matches!(item.place, Place::In { .. } | Place::Resting(_))
        };
        let distance = |food: &Item| food.pose.position.distance(tip);
        let slid_under = self
            .items_where(|item| is_level && lies(item))
            .filter(|food| food.is_in_line(tip, TOOL_SLACK) && (-0.1..0.06).contains(&(tip.y - food.pose.position.y)));
        let was_under = if let Progress::Under(id) = progress { self.item(id).filter(lies) } else { None };
        let under = slid_under.min_by(|a, b| distance(a).total_cmp(&distance(b)));
        match under.or(was_under.filter(|food| distance(food) < 0.22)) {
            Some(food) if lean > ROLLED_OVER || spatula.uprightness() < 0.0 => (Progress::Idle, Some(food.id)),
            Some(food) => (Progress::Under(food.id), None),
            None => (Progress::Idle, None),
        }
    }

    fn follow_spoon(&self, tip: Vec3, usage: Use, progress: Progress) -> (Progress, Option<u32>) {
        let dipped = self.vessel_below(tip, TOOL_SLACK).filter(|it| tip.y < it.pose.position.y + it.height + 0.05);
        let Some(vessel) = dipped else { return (Progress::Idle, None) };
        let (at, tick) = ((tip - vessel.pose.position).xz(), self.tick());
        let fresh = Stirring { vessel: vessel.id, at, way: Vec2::ZERO, tick, steps: 0, turned_rad: 0.0 };
        let before = match progress {
            Progress::Stirring(before) if before.vessel == vessel.id && tick < before.tick + STIR_HALT => before,
            _ => fresh,
        };
        let way = at - before.at;
        if way.length() < if usage == Use::Whisk { WHISK_STEP } else { STIR_STEP } {
            return (Progress::Stirring(before), None);
        }
        let bend_rad =
            if before.way == Vec2::ZERO { 0.0 } else { ops::atan2(before.way.perp_dot(way), before.way.dot(way)) };
        let (steps, turned_rad) = (before.steps + 1, before.turned_rad + bend_rad.abs());
        // The first round has a bend fewer than it has steps, so each counts a little before its end.
        let is_round = steps >= STIR_STEPS && turned_rad > 0.68 * TAU;
        let (steps, turned_rad) = if is_round { (0, (turned_rad - TAU).min(0.0)) } else { (steps, turned_rad) };
        (Progress::Stirring(Stirring { way, steps, turned_rad, ..fresh }), is_round.then_some(vessel.id))
    }
}

impl KitchenMut<'_, '_> {
    fn cut(&mut self, entity: Entity) {
        let mut item = self.item(entity);
        let Some((mut food, _)) = item.food else { return };
        food.cuts += 1;
        if food.cuts == food.recipe.cuts {
            *item.size = Size { radius: CUT_RADIUS, height: 0.03 };
        }
        let (cuts, at) = (food.cuts, item.position.position);
        self.play(Sound::Chop, at);
        self.report("cut", entity, "cuts", Value::Amount(cuts as f32));
    }

    fn season(&mut self, kind: Arc<str>, from: Vec3) {
        self.play(Sound::Shake, from);
        let kitchen = self.view();
        let food = kitchen.food_to_season(from, &kind);
        let onto = food.map(|food| food.vessel().unwrap_or(food.id));
        let onto = onto.or_else(|| kitchen.vessel_below(from, TOOL_SLACK).map(|vessel| vessel.id));
        food.map(|food| food.entity).into_iter().for_each(|entity| self.add_shakes(entity, kind.clone(), 1));
        onto.into_iter().for_each(|onto| self.tell(Deed::Added { what: kind.clone(), onto }));
    }

    pub(super) fn add_shakes(&mut self, entity: Entity, kind: Arc<str>, more: u32) {
        let Some((mut food, _)) = self.item(entity).food else { return };
        let shakes = *food.seasonings.entry(kind.clone()).and_modify(|shakes| *shakes += more).or_insert(more);
        self.report("season", entity, &kind, Value::Amount(shakes as f32));
    }

    fn stir(&mut self, vessel: u32, whisks: bool) {
        self.tell(Deed::Stirred(vessel));
        let contents = Vec::from_iter(self.view().contents(vessel).map(|food| food.entity));
        for entity in contents {
            let mut item = self.item(entity);
            let (Place::In { local, .. }, Some((mut food, doneness))) = (&mut *item.place, item.food) else { continue };
            food.stirs += 1;
            *local = sightline_tick::Pose::upright(local.position, local.yaw_rad() + 1.0);
            let is_in_pieces = match &mut item.mixture {
                Some(mixture) => {
                    mixture.was_scrambled |= doneness.sides != [0.0; 2];
                    // To stir it early or all the time is no fault, and must not set its cooking back.
                    food.recipe.has_sides && doneness.sides[doneness.down] >= NEARLY_DONE * food.recipe.doses[0].done
                }
                None => food.cuts > 0,
            };
            // Stirring brings the cooked sides of pieces to the top, and more stirring does not undo that.
            let (stirs, turns) =
                (food.stirs, is_in_pieces && doneness.first.is_none_or(|first| first == doneness.down));
            match item.mixture {
                Some(_) => self.mix(entity, whisks),
                None => self.report("stir", entity, "stirs", Value::Amount(stirs as f32)),
            }
            if turns {
                self.turn_over(entity, "stir");
            }
        }
    }

    /// Swaps a food's sides.
    pub(super) fn turn_over(&mut self, entity: Entity, action: &'static str) {
        let (tick, item) = (self.tick(), self.item(entity));
        let Some((mut food, doneness)) = item.food else { return };
        let (done, doneness) = (food.recipe.doses[0].done, doneness.into_inner());
        if doneness.first.is_none() && doneness.sides[doneness.down] >= NEARLY_DONE * done {
            (doneness.first, doneness.sides[doneness.down]) = (Some(doneness.down), done);
        }
        doneness.down = 1 - doneness.down;
        food.turned_at = (*item.place != Place::Held && action == "flip").then_some(tick);
        let turned = doneness.first.is_some_and(|first| first != doneness.down);
        self.report(action, entity, "turned", Value::Amount(turned.into()));
    }
}

/// A shake is reported as the shaker's own id: where it lands is found afterwards.
fn follow_shaker(shaker: &Item, velocity: Vec3, progress: Progress) -> (Progress, Option<u32>) {
    let mut shaking = if let Progress::Shaking(shaking) = progress { shaking } else { Shaking::default() };
    let shook = shaking.follow(shaker.pose.rotation * Vec3::Y, velocity);
    (Progress::Shaking(shaking), shook.then_some(shaker.id))
}
