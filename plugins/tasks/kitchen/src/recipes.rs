//! How much cooking each food takes. It is read off the dishes being made, so that a new dish needs no Rust and its
//! timers are true.

use bevy_ecs::prelude::Resource;
use sightline_guidance::{Activity, Step};

use crate::layout::Layout;

/// How fast a burner or the oven heats at each level. A second at medium is one unit of heat.
pub const HEAT_AT_LEVEL: [f32; 4] = [0.0, 0.6, 1.0, 1.5];

/// The kinds of cooking, named as their properties are.
pub const METHODS: [&str; 4] = ["first_side", "second_side", "boiled", "baked"];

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

#[derive(Debug, Clone, Copy)]
pub struct Recipe {
    /// In the order of [`METHODS`].
    pub doses: [Dose; 4],
    pub cuts: u32,
}

#[derive(Resource, Debug, Clone)]
pub struct Recipes {
    /// In the order of the layout's foods.
    pub foods: Vec<Recipe>,
    /// The heat that brings a pot to the boil.
    pub to_boil: f32,
}

impl Recipes {
    pub fn of(activity: &Activity, layout: &Layout) -> Self {
        // What no dish asks for still cooks, at an ordinary pace.
        let ordinary = Recipe { doses: [Dose { done: 40.0, grace: 30.0 }; 4], cuts: 5 };
        let mut recipes = Self { foods: vec![ordinary; layout.foods.len()], to_boil: 45.0 };
        for step in activity.steps() {
            let method = METHODS.iter().position(|method| *method == step.property);
            // Boiling water is as hot over any flame.
            let heat = if step.property == "boiled" { 1.0 } else { heat_for(activity, step) };
            match (layout.food(&step.item), method, &step.wait) {
                (Some(food), Some(method), Some(wait)) => {
                    let grace = wait.grace_s.map_or(f32::INFINITY, |grace_s| grace_s * heat);
                    recipes.foods[food].doses[method] = Dose { done: step.seconds * heat, grace };
                }
                (Some(food), ..) if step.action == "cut" => recipes.foods[food].cuts = step.amount.ceil() as u32,
                _ if step.property == "boiling" => recipes.to_boil = step.seconds * heat,
                _ => {}
            }
        }
        recipes
    }
}

/// The heat of the level that is set for a wait.
fn heat_for(activity: &Activity, wait: &Step) -> f32 {
    let turn = activity.needs(wait).find(|need| need.action == "turn" && need.amount > 0.0);
    turn.and_then(|turn| HEAT_AT_LEVEL.get(turn.amount as usize).copied()).unwrap_or(1.0)
}
