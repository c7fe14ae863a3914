//! How much cooking each food takes. It is read off the dishes being made, so that a new dish needs no Rust and its
//! timers are true.

use std::{collections::BTreeMap, sync::Arc};

use bevy_ecs::prelude::Resource;
use sightline_guidance::{Activity, Step};

use crate::layout::Layout;

/// How fast a burner or the oven heats at each level. A second at medium is one unit of heat.
pub const HEAT_AT_LEVEL: [f32; 4] = [0.0, 0.6, 1.0, 1.5];

/// The kinds of cooking, named as their properties are.
pub const METHODS: [&str; 6] = ["first_side", "second_side", "boiled", "baked", "simmered", "melted"];

/// The heat that makes food done, and the further heat that ruins it.
#[derive(Debug, Clone, Copy)]
pub struct Dose {
    pub done: f32,
    pub grace: f32,
}

impl Dose {
    /// 0 when raw, 1 when done and 2 when ruined.
    pub fn shade(self, heat: f32) -> f32 {
        if heat < self.done { heat / self.done } else { (1.0 + (heat - self.done) / self.grace).min(2.0) }
    }
}

/// When a mixture over a burner simmers, and does not fry.
#[derive(Debug, Clone)]
pub enum Simmers {
    Never,
    WhenWet,
    /// Once these are in it.
    With(Vec<String>),
}

#[derive(Debug, Clone)]
pub struct Recipe {
    /// In the order of [`METHODS`].
    pub doses: [Dose; METHODS.len()],
    pub cuts: u32,
    pub kind: Arc<str>,
    /// What its dish adds to it, and seasons it with.
    takes: Vec<String>,
    pub simmers: Simmers,
    /// Whether stirring turns it over: its dish fries both sides.
    pub has_sides: bool,
}

impl Default for Recipe {
    /// What no dish asks for still cooks, at an ordinary pace.
    fn default() -> Self {
        let mut doses = [Dose { done: 40.0, grace: 30.0 }; METHODS.len()];
        doses[5] = Dose { done: 8.0, grace: 60.0 };
        Self { doses, cuts: 5, kind: "".into(), takes: Vec::new(), simmers: Simmers::Never, has_sides: false }
    }
}

#[derive(Resource, Debug, Clone)]
pub struct Recipes {
    /// In the order of the layout's foods.
    pub foods: Vec<Arc<Recipe>>,
    /// By kind.
    pub mixtures: BTreeMap<String, Arc<Recipe>>,
    /// For the food of confirmed steps. A clock times those, so it browns and never burns.
    pub untimed: Arc<Recipe>,
    /// The heat that brings a pot to the boil.
    pub to_boil: f32,
}

impl Recipes {
    pub fn of(activity: &Activity, layout: &Layout) -> Self {
        let of_kind = |kind: &str| Arc::new(Recipe::of(activity, kind));
        let made = activity.steps().iter().filter(|step| step.is_made);
        let boiling = activity.steps().iter().rfind(|step| step.property == "boiling");
        let doses = [Dose { done: 150.0, grace: f32::INFINITY }; METHODS.len()];
        Self {
            foods: layout.foods.iter().map(|food| of_kind(&food.name)).collect(),
            mixtures: made.map(|step| (step.item.clone(), of_kind(&step.item))).collect(),
            untimed: Arc::new(Recipe { doses, simmers: Simmers::WhenWet, ..Recipe::default() }),
            to_boil: boiling.map_or(45.0, |step| step.seconds * heat_for(activity, step)),
        }
    }
}

impl Recipe {
    pub fn takes(&self, name: &str) -> bool {
        self.takes.iter().any(|it| it == name)
    }

    fn of(activity: &Activity, kind: &str) -> Self {
        let mut recipe = Self { kind: kind.into(), ..Self::default() };
        let added = |step: &Step| matches!(step.action.as_str(), "add" | "season").then(|| step.property.clone());
        for step in activity.steps().iter().filter(|step| step.item == kind) {
            if let (Some(method), Some(wait)) = (METHODS.iter().position(|it| *it == step.property), &step.wait) {
                // Boiling water is as hot over any flame.
                let heat = if step.property == "boiled" { 1.0 } else { heat_for(activity, step) };
                let grace = wait.grace_s.map_or(f32::INFINITY, |grace_s| grace_s * heat);
                recipe.doses[method] = Dose { done: step.seconds * heat, grace };
            }
            match step.property.as_str() {
                "cuts" => recipe.cuts = step.amount.ceil() as u32,
                "second_side" => recipe.has_sides = true,
                "simmered" => {
                    recipe.simmers =
                        Simmers::With(activity.needs(step).filter(|it| it.action == "add").filter_map(added).collect())
                }
                _ => recipe.takes.extend(added(step)),
            }
        }
        recipe
    }
}

/// The heat of the level that is set for a wait.
fn heat_for(activity: &Activity, wait: &Step) -> f32 {
    let turn = activity.needs(wait).find(|need| need.action == "turn" && need.amount > 0.0);
    turn.and_then(|turn| HEAT_AT_LEVEL.get(turn.amount as usize).copied()).unwrap_or(1.0)
}
