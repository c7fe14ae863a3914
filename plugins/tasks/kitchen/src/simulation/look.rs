//! How the kitchen looks and sounds at this tick.

use std::f32::consts::PI;

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3, ops};
use sightline_tick::{Hum, Pose, Sound, Stage, TICK_S, Thing};
use sightline_trial::Staged;

use super::{Doneness, Food, Item, Kitchen, Part, SIDES, Utensil, liquids::Stuff, strokes::Sprinkles};
use crate::layout::{FixtureKind, Layout};

const FLIP_S: f32 = 0.4;
const SPRINKLE_S: f32 = 0.25;
/// What a hand is about to take grows by this many metres, and a door gives by this much of its swing.
const SWELL: f32 = 0.008;
const GIVE: f32 = 0.02;

/// Puts a part's effects on the stage. Each has an id made of the part's and a slot of its own.
pub(super) struct Extras<'a> {
    stage: &'a mut Stage,
    owner: u32,
}

impl Extras<'_> {
    fn id(&self, slot: u32) -> u32 {
        1 << 30 | self.owner << 8 | slot
    }

    pub fn show(&mut self, slot: u32, model: &str, pose: Pose, scale: Vec3) -> &mut Thing {
        let thing = Thing { scale, ..Thing::new(self.id(slot), model.into(), pose) };
        self.stage.things.push_mut(thing)
    }

    fn hum(&mut self, slot: u32, sound: Sound, position: Vec3, gain: f32) {
        self.stage.hums.push(Hum { id: self.id(slot), sound, position, gain: coarse(gain.min(1.0)) });
    }
}

/// To fiftieths, so that slow changes are recorded now and then rather than at every tick.
pub(super) fn coarse(value: f32) -> f32 {
    (value * 50.0).round() / 50.0
}

/// Each fixture, and each supply. They never move.
#[derive(Resource)]
pub(super) struct Furniture([Vec<Thing>; 2]);

impl Furniture {
    pub fn of(layout: &Layout) -> Self {
        let fixtures = layout.fixtures.iter().enumerate();
        let fixtures = fixtures
            .map(|(index, it)| Thing::new(Part::Fixture(index).id(), it.model.clone(), Pose::upright(it.at, 0.0)));
        let supplies = layout.foods.iter().enumerate().map(|(index, food)| {
            Thing::new(
                Part::Supply(index).id(),
                food.supply.as_ref().unwrap_or(food.model()).clone(),
                Pose::upright(food.at, food.facing_deg.to_radians()),
            )
        });
        Self([fixtures.collect(), supplies.collect()])
    }
}

pub(super) fn show(kitchen: Kitchen, furniture: Res<Furniture>, sprinkles: Res<Sprinkles>, mut staged: ResMut<Staged>) {
    let stage = &mut **staged;
    kitchen.show_furniture(&furniture, stage);
    for item in kitchen.items() {
        let mut extras = Extras { stage, owner: item.id };
        if let Some(utensil) = item.utensil() {
            show_utensil(&item, utensil, &mut extras);
        } else if let Some(food) = item.food {
            kitchen.show_food(&item, food, &mut extras);
        }
    }
    for flow in kitchen.flows() {
        let loose = kitchen.item(flow.source).and_then(|source| source.utensil()?.spec.loose.as_deref());
        let (model, gain) = match flow.stuff {
            Stuff::Water => ("water-stream", 0.7),
            Stuff::Oil => ("oil-stream", 0.25),
            Stuff::Ingredient => (loose.and_then(|loose| loose.stream.as_deref()).unwrap_or("water-stream"), 0.3),
        };
        let mut extras = Extras { stage, owner: flow.source };
        extras.show(
            9,
            model,
            Pose::upright(flow.from, 0.0),
            Vec3::new(1.0, (flow.from.y - flow.down_to).max(0.01), 1.0),
        );
        extras.hum(9, Sound::Pour, flow.from, gain);
    }
    for (kind, from, tick) in &sprinkles.0 {
        let age_s = (kitchen.tick() - tick) as f32 * TICK_S;
        if age_s < SPRINKLE_S {
            let pose = Pose::upright(*from - Vec3::Y * 0.4 * age_s, 0.0);
            let spread = Vec3::splat(0.4 + 0.6 * age_s / SPRINKLE_S);
            Extras { stage, owner: 0 }.show((tick % 256) as u32, &format!("sprinkle-{kind}"), pose, spread);
        }
    }
}

impl Kitchen<'_, '_> {
    /// Marks, among the things on the stage, what each hand would take. It is by size: colour is the guidance's.
    pub(crate) fn show_reach(&self, stage: &mut Stage) {
        let [left, right] = SIDES.map(|side| self.grasp(side).about_to_take().map(Part::of));
        for part in [left, right.filter(|_| right != left)].into_iter().flatten() {
            let Some(thing) = stage.things.iter_mut().find(|thing| thing.id == part.id()) else { continue };
            let radius = match part {
                Part::Door(index) => {
                    let open = self.door(index);
                    thing.pose = self.layout.doors[index].pose(open + GIVE.copysign(0.5 - open));
                    continue;
                }
                Part::Item(id) => self.item(id).map_or(0.0, |item| item.radius),
                Part::Supply(index) => self.layout.foods[index].supply_radius(),
                Part::Knob(_) | Part::Fixture(_) => 0.0,
            };
            thing.scale *= 1.0 + SWELL / radius.max(0.06);
        }
    }

    fn show_furniture(&self, Furniture([fixtures, supplies]): &Furniture, stage: &mut Stage) {
        let layout = &self.layout;
        for (index, fixture) in layout.fixtures.iter().enumerate() {
            let Thing { id: owner, pose, .. } = *stage.things.push_mut(fixtures[index].clone());
            let Some(spec) = &fixture.knob else { continue };
            let knob = self.knob(index);
            stage.things.push(Thing::new(Part::Knob(index).id(), spec.model.clone(), spec.pose(knob.angle_rad)));
            let level = knob.level as f32;
            let mut extras = Extras { stage, owner };
            match fixture.kind {
                FixtureKind::Burner if level > 0.0 => {
                    // A vessel spreads the flame, which is how the cook can see it.
                    let spread = if self.occupant(index).is_some() { 1.35 + 0.25 * level } else { 0.7 + 0.15 * level };
                    let pose = Pose::upright(fixture.at - Vec3::Y * 0.022, 0.0);
                    extras.show(0, "flame", pose, Vec3::new(spread, 0.5 + 0.3 * level, spread));
                }
                FixtureKind::Oven if level > 0.0 => _ = extras.show(0, "oven-glow", pose, Vec3::ONE),
                _ => continue,
            }
            extras.hum(0, Sound::Flame, fixture.at, 0.1 + 0.1 * level);
        }
        for (index, door) in layout.doors.iter().enumerate() {
            stage.things.push(Thing::new(Part::Door(index).id(), door.model.clone(), door.pose(self.door(index))));
        }
        stage.things.extend_from_slice(supplies);
    }

    fn show_food(&self, item: &Item, (food, doneness): (&Food, &Doneness), extras: &mut Extras) {
        let shade = doneness.shades(&food.recipe, item.mixture.is_some()).map(coarse);
        let mut pose = item.pose;
        let flip = food.turned_at.map_or(1.0, |tick| (self.tick() - tick) as f32 * TICK_S / FLIP_S);
        if flip < 1.0 {
            pose.position.y += 0.1 * ops::sin(flip * PI) + item.height * (1.0 - flip);
            pose.rotation *= Quat::from_rotation_x(PI * (1.0 - flip));
        }
        let top = match item.mixture {
            Some(mixture) => self.show_mixture(item, mixture, pose, shade, extras),
            None => self.show_piece(item, pose, shade, extras),
        };
        let shakes = food.seasonings.iter().flat_map(|(kind, &shakes)| (0..shakes.min(4)).map(move |_| kind));
        for (kind, slot) in shakes.zip(16..48) {
            let on_top = Pose::new(
                pose.point(Vec3::Y * coarse(10.0 * top) / 10.0),
                pose.rotation * Quat::from_rotation_y(slot as f32),
            );
            extras.show(slot, &format!("sprinkle-{kind}"), on_top, Vec3::splat(0.8));
        }
        if doneness.cooking > 0.0 {
            let (model, above) = (if shade[0] > 1.55 { "smoke" } else { "steam" }, Pose::upright(pose.position, 0.0));
            extras.show(1, model, above, Vec3::splat(0.6 + 0.3 * shade[0]));
            extras.hum(1, Sound::Sizzle, pose.position, 0.6 * doneness.cooking);
        }
        if doneness.cooking > 0.0 && doneness.simmered > 0.0 {
            extras.show(
                2,
                "bubbles",
                Pose::new(pose.point(Vec3::Y * (top - 0.012)), pose.rotation),
                Vec3::new(1.0, 0.5, 1.0),
            );
        }
    }

    /// Whole, being cut or melting. Gives the height of its top.
    fn show_piece(&self, item: &Item, pose: Pose, shade: [f32; 2], extras: &mut Extras) -> f32 {
        let (Some(spec), Some((food, doneness))) = (self.spec_of(item), item.food) else { return 0.0 };
        let cut = (food.cuts as f32 / food.recipe.cuts as f32).min(1.0);
        let along = |offset: f32| Pose::new(pose.point(Vec3::X * offset), pose.rotation);
        let mut thing = match &spec.cut {
            Some(pieces) if cut == 1.0 => Thing::new(item.id, pieces.clone(), pose),
            Some(pieces) if cut > 0.0 => {
                extras.show(0, pieces, along(spec.radius * (1.2 - cut)), Vec3::splat(0.45 + 0.5 * cut)).shade = shade;
                Thing {
                    scale: Vec3::new(1.0 - 0.7 * cut, 1.0, 1.0),
                    ..Thing::new(item.id, spec.model().clone(), along(-spec.radius * cut))
                }
            }
            _ => Thing::new(item.id, spec.model().clone(), pose),
        };
        if let Some(loose) = spec.loose.as_ref().filter(|_| doneness.melted > 0.0) {
            let melted = coarse((doneness.melted / food.recipe.doses[5].done).min(1.0));
            let (radius, surface) = (0.025 + 0.045 * melted, Pose::new(pose.point(Vec3::Y * 0.002), pose.rotation));
            extras.show(3, &loose.model, surface, Vec3::new(radius, 0.002, radius)).shade = shade;
            thing.scale *= Vec3::new(1.0 - 0.6 * melted, 1.0 - 0.88 * melted, 1.0 - 0.6 * melted);
        }
        extras.stage.things.push(Thing { shade, ..thing });
        item.height
    }
}

fn show_utensil(item: &Item, utensil: &Utensil, extras: &mut Extras) {
    let spec = &utensil.spec;
    extras.stage.things.push(Thing::new(item.id, spec.model().clone(), item.pose));
    if let Some(portion) = item.spoonful() {
        extras.show(0, &portion.loose.model, Pose::new(item.tip(), item.pose.rotation), Vec3::new(0.022, 0.018, 0.03));
    }
    let at_height = |height: f32| Pose::new(item.pose.point(Vec3::Y * height), item.pose.rotation);
    if item.is_vessel() && item.oil_ml > 0.0 {
        let radius = spec.base.unwrap_or(spec.radius * 0.75) * coarse((item.oil_ml / 20.0).sqrt().min(1.0));
        extras.show(0, "oil-film", at_height(spec.floor + 0.001), Vec3::new(radius, 1.0, radius));
    }
    if let Some((water, heat)) = item.water.filter(|water| water.litres > 0.02).zip(item.heat) {
        let surface = at_height(
            spec.floor
                + (spec.height - spec.floor - 0.01) * coarse(water.litres / spec.usage.litres().max(water.litres)),
        );
        extras.show(1, "water", surface, Vec3::new(spec.radius * 0.95, 1.0, spec.radius * 0.95));
        if water.warmth > 0.6 {
            extras.show(2, "steam", Pose::upright(surface.position, 0.0), Vec3::splat(coarse(water.warmth)));
        }
        if water.is_boiling(heat) {
            extras.show(3, "bubbles", surface, Vec3::splat(spec.radius / 0.1));
            extras.hum(3, Sound::Boil, surface.position, 0.6);
        }
    }
}
