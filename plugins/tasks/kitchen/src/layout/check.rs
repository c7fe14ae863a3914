//! Finds the faults of a `[task]` table.

use bevy_math::Vec3;
use sightline_files::{Problems, suggest};
use sightline_scene::Scene;
use sightline_trial_grasp::can_be_reached;

use super::{
    Fixture, FixtureKind, Food, Loose, MAX_EACH, Use, Utensil,
    table::{Origin, Table},
};

/// The models that show heat and liquids.
const EFFECTS: [&str; 9] =
    ["flame", "oven-glow", "water", "oil-film", "bubbles", "steam", "smoke", "water-stream", "oil-stream"];

pub fn check(table: &Table, whole: &Origin, scene: &Scene) -> Problems {
    let mut check = Check { scene, origin: whole, problems: Problems::default() };
    let placed = table.places.values().map(|(places, _)| places.len()).sum();
    let most = [placed, table.foods.len(), table.fixtures.len(), table.doors.len()].into_iter().max();
    let message = format!("there are more than {MAX_EACH} utensils, foods, fixtures or doors");
    check.require(most <= Some(MAX_EACH), message, "Remove some.");
    let has_bin = table.fixtures.iter().any(|(fixture, _)| fixture.kind == FixtureKind::Bin);
    check.require(has_bin, "there is no bin for spoiled food", "Add a fixture of kind \"bin\".");
    check.require(table.switches.is_some(), "`switches` is missing", "Say where the panel of switches hangs.");
    EFFECTS.iter().for_each(|model| check.model(model));
    for (name, (utensil, origin)) in &table.utensils {
        check.at(origin).utensil(name, utensil);
    }
    for (name, (places, origin)) in &table.places {
        let remedy = suggest(name, table.utensils.keys().map(String::as_str));
        check.at(origin).require(table.utensils.contains_key(name), format!("unknown utensil `{name}`"), remedy);
        places.iter().for_each(|place| check.place(place.at, place.yaw_deg));
    }
    for (name, (food, origin)) in &table.foods {
        check.at(origin).food(name, food);
        check.require(food.at.is_finite(), "`at` is missing", "Say where its supply stands.");
        food.at.is_finite().then(|| check.place(food.at, food.facing_deg));
    }
    for (food, origin) in table.produce.iter() {
        check.at(origin).food("produce", food);
    }
    for (fixture, origin) in &table.fixtures {
        check.at(origin).fixture(fixture);
    }
    for (door, origin) in &table.doors {
        check.at(origin).model(&door.model);
        check.place(door.hinge, door.open_deg);
        check.sizes(&[door.handle.length()]);
        let opens = (30.0..=170.0).contains(&door.open_deg.abs());
        check.require(opens, "this door cannot open", "Give an `open_deg` of 30 to 170, either way.");
    }
    for (blend, origin) in &table.blends {
        check.at(origin).model(&blend.raw);
        blend.fried.iter().chain(&blend.stirred).for_each(|model| check.model(model));
    }
    for (stand_in, origin) in &table.stand_ins {
        check.at(origin).model(&stand_in.model);
        check.loose(&stand_in.loose);
    }
    check.problems
}

struct Check<'a> {
    scene: &'a Scene,
    /// Of the entry that is being checked.
    origin: &'a Origin,
    problems: Problems,
}

impl<'a> Check<'a> {
    fn at(&mut self, origin: &'a Origin) -> &mut Self {
        self.origin = origin;
        self
    }

    fn utensil(&mut self, name: &str, utensil: &Utensil) {
        self.model(utensil.model.as_deref().unwrap_or(name));
        if utensil.usage == Use::Shake {
            self.model(&format!("sprinkle-{name}"));
        }
        let reach = utensil.grip.length() + utensil.tip.length();
        self.sizes(&[utensil.radius, utensil.base.unwrap_or(1.0), utensil.height, utensil.floor + 0.001, reach]);
        let gives = matches!(utensil.usage, Use::Packet | Use::Jar | Use::Jug);
        self.require(!gives || utensil.loose.is_some(), "`loose` is missing", "Say how what comes out of it looks.");
        utensil.loose.iter().for_each(|loose| self.loose(loose));
    }

    fn food(&mut self, name: &str, food: &Food) {
        self.model(food.model.as_deref().unwrap_or(name));
        food.supply.iter().chain(&food.cut).for_each(|model| self.model(model));
        self.sizes(&[food.radius, food.height]);
        let changes = food.cracks || food.melts;
        self.require(
            !changes || food.loose.is_some(),
            "`loose` is missing",
            "Say how it looks once cracked or melted.",
        );
        food.loose.iter().for_each(|loose| self.loose(loose));
    }

    fn loose(&mut self, loose: &Loose) {
        [&loose.model].into_iter().chain(&loose.stream).for_each(|model| self.model(model));
        let sane = [loose.ml, loose.rate].iter().all(|number| (0.01..=1000.0).contains(number));
        self.require(sane, "`ml` or `rate` is out of range", "Give a number from 0.01 to 1000.");
    }

    fn fixture(&mut self, fixture: &Fixture) {
        let name = fixture.kind.name();
        self.model(&fixture.model);
        self.place(fixture.at, fixture.rest_deg);
        self.sizes(&[fixture.radius]);
        let wants_knob = !fixture.kind.levels().is_empty();
        let (needs, remedy) = if wants_knob { ("needs a", "Add one.") } else { ("takes no", "Remove it.") };
        self.require(wants_knob == fixture.knob.is_some(), format!("the {name} {needs} `knob`"), remedy);
        let has_spout = fixture.kind != FixtureKind::Sink || fixture.spout.is_some_and(|spout| spout.y > fixture.at.y);
        self.require(has_spout, "the sink needs a `spout` above it", "Give the point where water comes out.");
        if let Some(knob) = &fixture.knob {
            self.model(&knob.model);
            self.place(knob.at, 0.0);
            self.require(knob.axis.is_normalized(), "the knob's `axis` is not 1 long", "Use one like [0, 0, 1].");
        }
    }

    fn model(&mut self, name: &str) {
        if !self.scene.model_names().any(|known| known == name) {
            self.require(false, format!("the scene has no model `{name}`"), suggest(name, self.scene.model_names()));
        }
    }

    fn place(&mut self, at: Vec3, angle_deg: f32) {
        let room = self.scene.room();
        let inside = room.inside.contains(at);
        self.require(inside, format!("{at} is outside the room"), "Give metres within `room.inside`.");
        let reachable = can_be_reached(room, at);
        self.require(reachable || !inside, format!("nobody can stand within reach of {at}"), "Move it.");
        self.require(angle_deg.is_finite(), "an angle is not a number", "Give degrees.");
    }

    fn sizes(&mut self, sizes: &[f32]) {
        let sane = sizes.iter().all(|size| (0.001..=2.0).contains(size));
        self.require(sane, "a size here is out of range", "Give metres, from 0.001 to 2.");
    }

    fn require(&mut self, holds: bool, message: impl Into<String>, remedy: impl Into<String>) {
        if !holds {
            self.problems.push(self.origin.0.problem(self.origin.1.clone(), message, remedy));
        }
    }
}
