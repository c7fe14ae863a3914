//! Recognises what a tool in the hand does: a knife stroke, a shake, a flip, a stir.

use std::f32::consts::TAU;

use bevy_math::{Vec2, Vec3, Vec3Swizzles, ops};
use sightline_guidance::Value;
use sightline_tick::{Sound, TICK_S};

use super::{Item, Kitchen, Place, shaking::Shaking, ticks};
use crate::layout::Use;

/// A tool's tip is followed over this many ticks: a tenth of a second, in which tremor at 8 to 12 Hz cancels out.
const TRAIL: usize = 9;
/// How far beside a food or a vessel a blade, a spatula or a spoon still works on it, and a shaker still seasons it.
const TOOL_SLACK: f32 = 0.04;
const SPRINKLE_SLACK: f32 = 0.07;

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
const STIR_STEPS: u32 = 6;
const STIR_HALT: u64 = ticks(0.8);

/// A side that is turned up this near to done is done: a cook who watches the timer starts before it ends.
const NEARLY_DONE: f32 = 0.9;

/// The motion of a tool in a hand.
#[derive(Debug, Clone, Copy, Default)]
pub struct Stroke {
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

impl Kitchen {
    pub(super) fn follow_stroke(&mut self, side: usize) {
        let Some(tool) = self.wielded(side).map(|index| &self.items[index]) else { return };
        let (usage, tip, Stroke { trail, progress }) = (tool.usage(), tool.tip(), self.hands[side].stroke);
        let head_y = self.head.map_or(0.0, |(head, _)| head.position.y);
        let mut trail = trail.unwrap_or([(tip, head_y); TRAIL + 1]);
        trail.rotate_right(1);
        trail[0] = (tip, head_y);
        // What the tip rises or sinks together with the head is the bob of a walk, and not the arm's doing.
        let moved = tip - trail[TRAIL].0;
        let bob = (head_y - trail[TRAIL].1).max(moved.y.min(0.0)).min(moved.y.max(0.0));
        let velocity = (moved - Vec3::Y * bob) / (TRAIL as f32 * TICK_S);
        let (progress, done) = match usage {
            Some(Use::Cut) => self.follow_knife(tool, velocity, progress),
            Some(Use::Shake) => follow_shaker(tool, velocity, progress),
            Some(Use::Flip) => self.follow_spatula(tool, progress),
            Some(Use::Stir) => {
                self.follow_spoon(trail[..TRAIL].iter().map(|at| at.0).sum::<Vec3>() / TRAIL as f32, progress)
            }
            _ => return,
        };
        let kind = tool.kind.clone();
        self.hands[side].stroke = Stroke { trail: Some(trail), progress };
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
        let point = self.surfaced(point);
        let heights = self.surface_below(point) - 0.01..=point.y + TOOL_SLACK;
        let vessel = self.vessel_below(point, 0.0).map(|vessel| vessel.id);
        let foods = self.items.iter().filter(|item| item.food().is_some() && !item.locked);
        let under = foods
            .filter(|food| food.is_in_line(point, SPRINKLE_SLACK) || (vessel.is_some() && food.vessel() == vessel));
        let off = |food: &Item| food.pose.position.xz().distance(point.xz());
        under.filter(|food| heights.contains(&food.pose.position.y)).min_by(|a, b| off(a).total_cmp(&off(b)))
    }

    /// Whether a knife can get at a food and cut it.
    pub fn can_cut(&self, item: &Item) -> bool {
        let lies_open = match item.place {
            Place::In { vessel, .. } => self.item(vessel).is_some_and(|vessel| vessel.usage() != Some(Use::Pot)),
            // People steady the food with their other hand.
            Place::Held => item.pose.position.y - self.surface_below(item.pose.position) < 0.12,
            place => matches!(place, Place::Resting(_)),
        };
        lies_open && !item.locked && item.food().is_some_and(|food| self.layout.foods[food.index].cut.is_some())
    }

    fn follow_knife(&self, knife: &Item, velocity: Vec3, progress: Progress) -> (Progress, Option<u32>) {
        let (tip, along, edge) = (knife.tip(), knife.pose.forward(), knife.pose.rotation * Vec3::NEG_X);
        let top = match progress {
            Progress::Down(bottom) if tip.y < bottom + CHOP => return (Progress::Down(bottom.min(tip.y)), None),
            Progress::Up(top) => tip.y.max(top - SINKING * TICK_S),
            _ => tip.y,
        };
        let chops = edge.y < -0.3 && top - tip.y > CHOP && velocity.y < -SINKING;
        let struck = self.items.iter().filter(|item| chops && self.can_cut(item)).filter_map(|food| {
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
        let lies = |item: &&Item| {
            let has_landed =
                item.food().is_some_and(|food| food.turned_at.is_none_or(|at| self.tick > at + FLIP_AGAIN));
            has_landed && !item.locked && matches!(item.place, Place::In { .. } | Place::Resting(_))
        };
        let distance = |food: &Item| food.pose.position.distance(tip);
        let slid_under =
            self.items.iter().filter(|_| is_level).filter(lies).filter(|food| {
                food.is_in_line(tip, TOOL_SLACK) && (-0.1..0.06).contains(&(tip.y - food.pose.position.y))
            });
        let was_under = if let Progress::Under(id) = progress { self.item(id).filter(lies) } else { None };
        let under = slid_under.min_by(|a, b| distance(a).total_cmp(&distance(b)));
        match under.or(was_under.filter(|food| distance(food) < 0.22)) {
            Some(food) if lean > ROLLED_OVER || spatula.uprightness() < 0.0 => (Progress::Idle, Some(food.id)),
            Some(food) => (Progress::Under(food.id), None),
            None => (Progress::Idle, None),
        }
    }

    fn follow_spoon(&self, tip: Vec3, progress: Progress) -> (Progress, Option<u32>) {
        let dipped = self.vessel_below(tip, TOOL_SLACK).filter(|it| tip.y < it.pose.position.y + it.height + 0.05);
        let Some(vessel) = dipped else { return (Progress::Idle, None) };
        let (at, tick) = ((tip - vessel.pose.position).xz(), self.tick);
        let fresh = Stirring { vessel: vessel.id, at, way: Vec2::ZERO, tick, steps: 0, turned_rad: 0.0 };
        let before = match progress {
            Progress::Stirring(before) if before.vessel == vessel.id && tick < before.tick + STIR_HALT => before,
            _ => fresh,
        };
        let way = at - before.at;
        if way.length() < STIR_STEP {
            return (Progress::Stirring(before), None);
        }
        let bend_rad =
            if before.way == Vec2::ZERO { 0.0 } else { ops::atan2(before.way.perp_dot(way), before.way.dot(way)) };
        let (steps, turned_rad) = (before.steps + 1, before.turned_rad + bend_rad.abs());
        // The first round has a bend fewer than it has steps, so each counts a little before its end.
        let is_round = steps >= STIR_STEPS && turned_rad > 0.75 * TAU;
        let (steps, turned_rad) = if is_round { (0, (turned_rad - TAU).min(0.0)) } else { (steps, turned_rad) };
        (Progress::Stirring(Stirring { way, steps, turned_rad, ..fresh }), is_round.then_some(vessel.id))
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
fn follow_shaker(shaker: &Item, velocity: Vec3, progress: Progress) -> (Progress, Option<u32>) {
    let mut shaking = if let Progress::Shaking(shaking) = progress { shaking } else { Shaking::default() };
    let shook = shaking.follow(shaker.pose.rotation * Vec3::Y, velocity);
    (Progress::Shaking(shaking), shook.then_some(shaker.id))
}
