//! Tells each food what it is part of. The kitchen alone cannot know whether milk in a bowl is the start of a batter
//! or of a sauce, and so how long it takes to cook.

use bevy_ecs::prelude::*;
use sightline_trial_guidance::Guidance;

use super::{Menu, signs::Watching};
use crate::{
    recipes::Recipes,
    simulation::{Food, Identity, Mixture, Served},
};

/// Whether any dish has a mixture.
pub fn is_needed(menu: Res<Menu>, recipes: Res<Recipes>) -> bool {
    !(menu.signs.is_empty() && recipes.mixtures.is_empty())
}

pub fn adopt(
    mut foods: Query<(&Identity, &mut Food, Has<Mixture>), Without<Served>>,
    guidance: Guidance,
    watching: Single<&Watching>,
    recipes: Res<Recipes>,
) {
    let tracker = guidance.tracker();
    for (&Identity { id, .. }, mut food, is_mixture) in &mut foods {
        let is_borrowed = watching.has_borrowed(id);
        let own = tracker.kind_of(id).filter(|_| is_mixture).and_then(|kind| recipes.mixtures.get(kind));
        if let Some(recipe) = own.or(is_borrowed.then_some(&recipes.untimed)) {
            food.recipe = recipe.clone();
        }
        (food.joins, food.is_spoiled) =
            (!is_mixture && (is_borrowed || tracker.is_ingredient(id)), tracker.is_spoiled(id));
    }
}
