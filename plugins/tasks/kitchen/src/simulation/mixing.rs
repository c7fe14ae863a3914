//! Ingredients that go into a vessel and become one mixture.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use sightline_guidance::Value;
use sightline_tick::Pose;
use sightline_trial_guidance::Observed;

use super::{Item, Kitchen, Sensed, access::KitchenMut, components::*, grasp::NextFood};
use crate::layout::{Blend, Form, Loose, Use};

/// The kind under which every mixture is reported. Which one it is, the tracker tells from what is in it.
pub const MIXTURE: &str = "mixture";

/// So many rounds of a whisk make a mixture look even. A spoon takes twice as many.
const ROUNDS_TO_BLEND: f32 = 6.0;
/// The room that a piece of food takes.
pub const PIECE_ML: f32 = 110.0;

/// What is on its way into a vessel.
#[derive(Resource, Default)]
pub(crate) struct Additions(Vec<Addition>);

struct Addition {
    vessel: u32,
    portion: Portion,
    /// Whether that is all, and the amount counts. A stream's counts when it stops.
    is_last: bool,
    /// The food that it was.
    was: Option<u32>,
}

impl Portion {
    pub(crate) fn ml(&self) -> f32 {
        self.amount * self.loose.ml
    }
}

impl Mixture {
    pub(crate) fn ml(&self) -> f32 {
        self.portions.iter().map(Portion::ml).sum()
    }

    /// How much of an ingredient has been added.
    pub fn amount_of(&self, name: &str) -> f32 {
        self.added.get(name).copied().unwrap_or(0.0)
    }

    /// Whether it has all the ingredients of a blend.
    pub(super) fn is(&self, blend: &Blend) -> bool {
        blend.with.iter().all(|name| self.portions.iter().any(|portion| *portion.name == **name))
    }

    pub(super) fn is_wet(&self) -> bool {
        let liquids = self.portions.iter().filter(|portion| portion.loose.form == Form::Liquid);
        liquids.map(Portion::ml).sum::<f32>() > self.ml() / 4.0
    }

    fn take_in(&mut self, portion: Portion) {
        if portion.loose.form != Form::Pieces {
            self.blended *= self.ml() / (self.ml() + portion.ml()).max(1e-3);
        }
        match self.portions.iter_mut().find(|own| own.name == portion.name) {
            Some(own) => own.amount += portion.amount,
            None => self.portions.push(portion),
        }
    }
}

impl Kitchen<'_, '_> {
    /// The mixture in a vessel that an ingredient goes into. A plate may have several: then the one whose dish takes it.
    pub(crate) fn mixture_for(&self, vessel: u32, ingredient: &str) -> Option<Item<'_>> {
        let mixtures = self.contents(vessel).filter(|food| food.mixture.is_some() && !food.locked);
        mixtures.min_by_key(|mixture| !mixture.takes(ingredient))
    }

    /// A piece of food as an ingredient.
    pub(super) fn portion_of(&self, item: &Item) -> Option<Portion> {
        let (food, spec) = (item.food()?, self.spec_of(item)?);
        let model = spec.cut.as_ref().filter(|_| food.cuts > 0).unwrap_or(spec.model());
        let loose = spec.loose.clone().unwrap_or_else(|| Arc::new(Loose::pieces(model.clone(), PIECE_ML)));
        Some(Portion { name: spec.name.clone(), amount: 1.0, loose })
    }
}

impl KitchenMut<'_, '_> {
    /// `is_last` and `was` are as in [`Addition`].
    pub(super) fn add(&mut self, vessel: u32, portion: Portion, is_last: bool, was: Option<u32>) {
        if was.is_none() || self.additions.0.iter().all(|other| other.was != was) {
            self.additions.0.push(Addition { vessel, portion, is_last, was });
        }
    }

    /// A round of a spoon or a whisk.
    pub(super) fn mix(&mut self, entity: Entity, whisks: bool) {
        let Some(mixture) = self.item(entity).mixture.map(Mut::into_inner) else { return };
        mixture.blended = (mixture.blended + if whisks { 1.0 } else { 0.5 } / ROUNDS_TO_BLEND).min(1.0);
        (mixture.mixed, mixture.whisked) = (mixture.mixed + 1, mixture.whisked + u32::from(whisks));
        let (mixed, whisked) = (mixture.mixed, mixture.whisked);
        self.report("mix", entity, "mixed", Value::Amount(mixed as f32));
        if whisks {
            self.report("whisk", entity, "whisked", Value::Amount(whisked as f32));
        }
    }

    /// Reports how much of an ingredient a mixture has now. What is new in it has not been mixed in yet.
    fn report_added(&mut self, entity: Entity, name: &str) {
        let Some(mixture) = self.item(entity).mixture.map(Mut::into_inner) else { return };
        let (amount, rounds) =
            (mixture.amount_of(name), [&mut mixture.mixed, &mut mixture.whisked].map(std::mem::take));
        for (_, (action, property)) in
            rounds.into_iter().zip([("mix", "mixed"), ("whisk", "whisked")]).filter(|it| it.0 > 0)
        {
            self.report(action, entity, property, Value::Amount(0.0));
        }
        self.report("add", entity, name, Value::Amount(amount));
    }

    fn use_up(&mut self, id: u32, commands: &mut Commands) {
        let Some(entity) = self.view().item(id).map(|item| item.entity) else { return };
        self.despawn(entity, commands);
        self.sensed.write(Sensed::UsedUp(id));
    }

    /// Two mixtures in one vessel become one. If a dish adds one to the other, that is what has happened.
    fn merge(&mut self, pair: [u32; 2], commands: &mut Commands) {
        let kitchen = self.view();
        let part = |id| kitchen.item(id).and_then(|it| Some((it.entity, id, it.food()?.clone(), it.mixture?.clone())));
        let [Some(a), Some(b)] = pair.map(part) else { return };
        let takes = |host: &Food, guest: &Food| host.recipe.takes(&guest.recipe.kind);
        // What is spoiled spoils the other.
        let standing = |own: &Food, other: &Food, ml: f32| (own.is_spoiled, takes(own, other), ml);
        let is_first_host = standing(&a.2, &b.2, a.3.ml()) >= standing(&b.2, &a.2, b.3.ml());
        let ((host, _, own, _), (_, guest, food, mixture)) = if is_first_host { (a, b) } else { (b, a) };
        let is_ingredient = takes(&own, &food);
        let (cooked, guest_ml) = (kitchen.item(guest).and_then(|it| it.food).map(|it| it.1.clone()), mixture.ml());
        let added = if is_ingredient { [(food.recipe.kind.clone(), 1.0)].into() } else { mixture.added };
        let item = self.item(host);
        let (Some(own), Some((_, mut doneness))) = (item.mixture.map(Mut::into_inner), item.food) else { return };
        if let Some(cooked) = cooked.filter(|_| !is_ingredient) {
            doneness.blend(&cooked, guest_ml / (guest_ml + own.ml()).max(1e-3));
        }
        mixture.portions.into_iter().for_each(|portion| own.take_in(portion));
        added.iter().for_each(|(name, amount)| *own.added.entry(name.clone()).or_default() += amount);
        for (kind, shakes) in food.seasonings.into_iter().filter(|_| !is_ingredient) {
            self.add_shakes(host, kind, shakes);
        }
        added.keys().for_each(|name| self.report_added(host, name));
        self.use_up(guest, commands);
    }
}

pub(super) fn may_combine(additions: Res<Additions>, foods: Query<(&Food, Has<Mixture>)>) -> bool {
    !additions.0.is_empty() || foods.iter().any(|(food, is_mixture)| is_mixture || food.joins)
}

/// Makes one mixture of all in a vessel that belongs together. On a plate, only what a dish adds to a mixture joins it.
pub(super) fn combine(mut kitchen: KitchenMut, mut next: ResMut<NextFood>, mut commands: Commands) {
    let view = kitchen.view();
    let (mut joining, mut melting, mut pair) = (Vec::new(), None, None);
    for food in view.items_where(|item| item.vessel().is_some() && !item.locked) {
        let (Some(vessel), Some(state)) = (food.vessel(), food.food()) else { continue };
        let (host, spec) = (view.mixture_for(vessel, &state.recipe.kind), view.spec_of(&food));
        let is_on_plate = view.item(vessel).and_then(|it| it.usage()) == Some(Use::Plate);
        match (spec, host) {
            _ if is_on_plate && !host.is_some_and(|host| host.takes(&state.recipe.kind)) => {}
            (None, Some(host)) if host.id != food.id => pair = pair.or(Some([host.id, food.id])),
            (Some(spec), _) if state.joins && !spec.cracks => {
                joining.extend(view.portion_of(&food).map(|it| (vessel, it, food.id)))
            }
            // Fat that a dish melted first is no ingredient of what is cooked in it.
            (Some(spec), Some(host)) if spec.melts && !state.is_spoiled && food.is_melted() => {
                melting = melting.or(view.portion_of(&food).map(|portion| (host.entity, portion, food.id)));
            }
            _ => {}
        }
    }
    if let Some(pair) = pair {
        return kitchen.merge(pair, &mut commands);
    }
    if let Some((host, portion, id)) = melting {
        kitchen.item(host).mixture.into_iter().for_each(|mut mixture| mixture.portions.push(portion.clone()));
        return kitchen.use_up(id, &mut commands);
    }
    joining.into_iter().for_each(|(vessel, portion, id)| kitchen.add(vessel, portion, true, Some(id)));

    let mut begun = Vec::new();
    for addition in std::mem::take(&mut kitchen.additions.0) {
        let view = kitchen.view();
        let Some(vessel) = view.item(addition.vessel) else { continue };
        let Some(Item { entity, id, place, .. }) = view.mixture_for(vessel.id, &addition.portion.name) else {
            if !begun.contains(&vessel.id) {
                begun.push(vessel.id);
                commands.spawn(empty_mixture(next.take(), &vessel));
            }
            // It goes in at the next tick, when there is a mixture.
            kitchen.additions.0.push(addition);
            continue;
        };
        let (name, item) = (addition.portion.name.clone(), kitchen.item(entity));
        let (Some(mut mixture), Some((mut food, _))) = (item.mixture, item.food) else { continue };
        *mixture.added.entry(name.clone()).or_default() += addition.portion.amount;
        mixture.take_in(addition.portion);
        if addition.is_last {
            let is_new = !std::mem::replace(&mut food.fetched, true);
            kitchen.report_added(entity, &name);
            let view = kitchen.view();
            let is_spoiled = addition.was.and_then(|id| view.item(id)?.food()).is_some_and(|food| food.is_spoiled);
            if let Some((thing, kind)) = view.item(id).filter(|_| is_spoiled).map(|it| (it.id, it.kind.clone())) {
                kitchen.sensed.write(Sensed::Seen(Observed::Did { action: "taint", thing, kind, sets: None }));
            }
            addition.was.into_iter().for_each(|id| kitchen.use_up(id, &mut commands));
            is_new.then(|| kitchen.report_place(entity, place));
        }
    }
}

fn empty_mixture(id: u32, vessel: &Item) -> impl Bundle {
    let local = Pose::upright(Vec3::Y * vessel.utensil().map_or(0.0, |utensil| utensil.spec.floor), 0.0);
    (
        Identity { id, kind: MIXTURE.into() },
        Size { radius: 0.07, height: 0.02 },
        Position(vessel.pose * local),
        Place::In { vessel: vessel.id, local },
        Food::default(),
        Mixture::default(),
    )
}
