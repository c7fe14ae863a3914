//! How systems get at the kitchen as a whole: what is under, in or near what.

use std::{ops::Deref, sync::Arc};

use bevy_ecs::{prelude::*, query::QueryData, system::SystemParam};
use bevy_math::{Vec3, Vec3Swizzles};
use sightline_guidance::Value;
use sightline_tick::{Pose, Side, Signal, Sound};
use sightline_trial::Clock;
use sightline_trial_grasp::{Grasp, Head};
use sightline_trial_guidance::Observed;

use super::{
    Deed, SIDES, Sensed,
    components::*,
    liquids::{Stream, Tipping},
    mixing::Additions,
    strokes::Stroke,
};
use crate::layout::{self, Layout, Use};

/// What the scene has, and where.
#[derive(Resource)]
pub(crate) struct Furnishing(pub Arc<Layout>);

impl Deref for Furnishing {
    type Target = Layout;

    fn deref(&self) -> &Layout {
        &self.0
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct ItemData {
    entity: Entity,
    identity: &'static Identity,
    pub size: &'static mut Size,
    pub position: &'static mut Position,
    pub place: &'static mut Place,
    pub oil: &'static mut Oil,
    served: Has<Served>,
    utensil: Option<&'static Utensil>,
    heat: Option<&'static Heat>,
    pub water: Option<&'static mut Water>,
    pub food: Option<(&'static mut Food, &'static mut Doneness)>,
    pub mixture: Option<&'static mut Mixture>,
    pub spoonful: Option<&'static mut Spoonful>,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct HandData {
    pub grasp: &'static mut Grasp,
    pub stroke: &'static mut Stroke,
    pub tipping: &'static mut Tipping,
}

/// An item's components, as they were when it was looked up.
#[derive(Debug, Clone, Copy)]
pub struct Item<'a> {
    /// For a query of your own. Never record it.
    pub entity: Entity,
    /// As [`Identity::id`].
    pub id: u32,
    /// As [`Identity::kind`].
    pub kind: &'a Arc<str>,
    /// Its [`Position`].
    pub pose: Pose,
    /// What holds it up.
    pub place: Place,
    pub(crate) radius: f32,
    pub(crate) height: f32,
    pub(crate) locked: bool,
    pub(crate) oil_ml: f32,
    pub(super) utensil: Option<&'a Utensil>,
    pub(super) heat: Option<&'a Heat>,
    pub(super) water: Option<&'a Water>,
    pub(super) food: Option<(&'a Food, &'a Doneness)>,
    pub(crate) mixture: Option<&'a Mixture>,
    pub(super) spoonful: Option<&'a Spoonful>,
}

/// Reads the kitchen.
#[derive(SystemParam)]
pub struct Kitchen<'w, 's> {
    pub(crate) layout: Res<'w, Furnishing>,
    clock: Res<'w, Clock>,
    pub(super) head: Res<'w, Head>,
    items: Query<'w, 's, ItemDataReadOnly>,
    identities: Query<'w, 's, (Entity, &'static Identity)>,
    knobs: Query<'w, 's, (&'static Fixture, &'static Knob)>,
    doors: Query<'w, 's, &'static Door>,
    hands: Query<'w, 's, HandDataReadOnly>,
    pub(super) streams: Query<'w, 's, &'static Stream>,
}

/// Changes the kitchen, and reports what was done. For the systems in which one thing acts on another.
#[derive(SystemParam)]
pub(crate) struct KitchenMut<'w, 's> {
    pub layout: Res<'w, Furnishing>,
    clock: Res<'w, Clock>,
    head: Res<'w, Head>,
    items: Query<'w, 's, ItemData>,
    identities: Query<'w, 's, (Entity, &'static Identity)>,
    knobs: Query<'w, 's, (&'static Fixture, &'static mut Knob)>,
    doors: Query<'w, 's, &'static mut Door>,
    hands: Query<'w, 's, HandData>,
    pub(super) streams: Query<'w, 's, &'static mut Stream>,
    pub(super) additions: ResMut<'w, Additions>,
    pub sensed: MessageWriter<'w, Sensed>,
}

impl<'a> Item<'a> {
    #[inline]
    fn of(data: ItemDataReadOnlyItem<'a, '_>) -> Self {
        Self {
            entity: data.entity,
            id: data.identity.id,
            kind: &data.identity.kind,
            pose: data.position.0,
            place: *data.place,
            radius: data.size.radius,
            height: data.size.height,
            locked: data.served,
            oil_ml: data.oil.0,
            utensil: data.utensil,
            heat: data.heat,
            water: data.water,
            food: data.food,
            mixture: data.mixture,
            spoonful: data.spoonful,
        }
    }

    pub(crate) fn utensil(&self) -> Option<&'a Utensil> {
        self.utensil
    }

    pub(crate) fn food(&self) -> Option<&'a Food> {
        self.food.map(|(food, _)| food)
    }

    pub(crate) fn spoonful(&self) -> Option<&'a Portion> {
        self.spoonful?.0.as_ref()
    }

    /// So much of what comes out of it.
    pub(crate) fn portion(&self, amount: f32) -> Option<Portion> {
        let spec = &self.utensil?.spec;
        Some(Portion { name: spec.gives(), amount, loose: spec.loose.clone()? })
    }

    /// Whether it is food whose dish adds an ingredient or a seasoning to it.
    pub(super) fn takes(&self, name: &str) -> bool {
        self.food().is_some_and(|food| food.recipe.takes(name))
    }

    pub(super) fn is_melted(&self) -> bool {
        self.food.is_some_and(|(_, doneness)| doneness.melted > 0.0)
    }

    pub(crate) fn usage(&self) -> Option<Use> {
        self.utensil.map(|utensil| utensil.spec.usage)
    }

    pub(crate) fn is_vessel(&self) -> bool {
        self.usage().is_some_and(Use::is_vessel)
    }

    pub(crate) fn water_litres(&self) -> f32 {
        self.water.map_or(0.0, |water| water.litres)
    }

    /// The vessel it is in.
    pub fn vessel(&self) -> Option<u32> {
        if let Place::In { vessel, .. } = self.place { Some(vessel) } else { None }
    }

    /// Where a hand takes hold of it.
    pub fn grip(&self) -> Vec3 {
        self.pose.point(self.utensil().map_or(Vec3::Y * self.height / 2.0, |utensil| utensil.spec.grip))
    }

    /// The part of a tool that works.
    pub fn tip(&self) -> Vec3 {
        self.pose.point(self.utensil().map_or(Vec3::ZERO, |utensil| utensil.spec.tip))
    }

    /// 1 upright, 0 on its side and -1 upside down.
    pub(super) fn uprightness(&self) -> f32 {
        (self.pose.rotation * Vec3::Y).y
    }

    /// Whether a point is over or under it, or within `margin` of that.
    pub(super) fn is_in_line(&self, point: Vec3, margin: f32) -> bool {
        self.pose.position.xz().distance(point.xz()) <= self.radius + margin
    }
}

impl Kitchen<'_, '_> {
    /// All items, by id.
    pub fn items(&self) -> std::vec::IntoIter<Item<'_>> {
        let mut all = Vec::with_capacity(self.items.iter().len());
        self.items.iter().for_each(|item| all.push(Item::of(item)));
        all.sort_by_cached_key(|item| item.id);
        all.into_iter()
    }

    /// Those that pass a test, by id. A query's own order must never decide anything.
    pub(crate) fn items_where(&self, test: impl Fn(&Item) -> bool) -> std::vec::IntoIter<Item<'_>> {
        let mut found = Vec::new();
        self.items.iter().map(Item::of).filter(test).for_each(|item| found.push(item));
        found.sort_unstable_by_key(|item| item.id);
        found.into_iter()
    }

    /// The item with that id.
    pub fn item(&self, id: u32) -> Option<Item<'_>> {
        let (entity, _) = self.identities.iter().find(|(_, item)| item.id == id)?;
        self.items.get(entity).ok().map(Item::of)
    }

    /// The food in the vessel with that id.
    pub fn contents(&self, vessel: u32) -> impl Iterator<Item = Item<'_>> {
        self.items_where(move |item| item.vessel() == Some(vessel))
    }

    /// What the scene says of a piece of food.
    pub(crate) fn spec_of(&self, item: &Item) -> Option<&layout::Food> {
        Some(&self.layout.foods[item.food()?.index?])
    }

    /// Whether a part is an egg or the like, or their supply.
    pub(crate) fn cracks(&self, part: Part) -> bool {
        match part {
            Part::Supply(index) => self.layout.foods[index].cracks,
            Part::Item(id) => self.item(id).is_some_and(|item| self.spec_of(&item).is_some_and(|spec| spec.cracks)),
            _ => false,
        }
    }

    /// The first utensil of a use.
    pub(crate) fn utensil(&self, usage: Use) -> Option<Item<'_>> {
        self.items_where(|item| item.usage() == Some(usage)).next()
    }

    /// What is taken hold of to move a part: a mixture's vessel, or else the part itself.
    pub(crate) fn holder(&self, part: Part) -> Part {
        let item = if let Part::Item(id) = part { self.item(id) } else { None };
        item.filter(|item| item.mixture.is_some()).and_then(|item| item.vessel()).map_or(part, Part::Item)
    }

    /// The utensil that has settled on a fixture.
    pub fn occupant(&self, fixture: usize) -> Option<Item<'_>> {
        self.items_where(|item| item.place == Place::Resting(Some(fixture)) && item.utensil.is_some()).next()
    }

    pub(crate) fn tick(&self) -> u64 {
        self.clock.ticks()
    }

    pub(super) fn knob(&self, fixture: usize) -> Knob {
        self.knobs.iter().find(|(it, _)| it.0 == fixture).map(|(_, knob)| *knob).unwrap_or_default()
    }

    pub(crate) fn level(&self, fixture: usize) -> usize {
        self.knob(fixture).level
    }

    /// From 0, shut, to 1.
    pub(crate) fn door(&self, index: usize) -> f32 {
        self.doors.iter().find(|door| door.index == index).map_or(0.0, |door| door.open)
    }

    pub(super) fn grasp(&self, side: Side) -> &Grasp {
        self.hands.iter().find(|it| it.grasp.side() == side).expect("a cook has two hands").grasp
    }

    /// The door that shuts a point in, if one does.
    pub(crate) fn shut_in(&self, point: Vec3) -> Option<usize> {
        let doors = &self.layout.doors;
        (0..doors.len()).find(|&index| doors[index].closes.contains(point) && self.door(index) < 0.4)
    }

    /// Where a part is, or for one with a handle, where that is.
    pub fn position(&self, part: Part) -> Option<Vec3> {
        let layout = &self.layout;
        match part {
            Part::Item(id) => self.item(id).map(|item| item.pose.position),
            Part::Fixture(index) => Some(layout.fixtures[index].at),
            Part::Knob(index) => layout.fixtures[index].knob.as_ref().map(layout::Knob::grip),
            Part::Door(index) => Some(layout.doors[index].pose(self.door(index)).point(layout.doors[index].handle)),
            Part::Supply(index) => Some(layout.foods[index].at + Vec3::Y * 0.06),
        }
    }
}

impl<'s> KitchenMut<'_, 's> {
    pub fn view(&self) -> Kitchen<'_, 's> {
        Kitchen {
            layout: Res::clone(&self.layout),
            clock: Res::clone(&self.clock),
            head: Res::clone(&self.head),
            items: self.items.as_readonly(),
            identities: self.identities,
            knobs: self.knobs.as_readonly(),
            doors: self.doors.as_readonly(),
            hands: self.hands.as_readonly(),
            streams: self.streams.as_readonly(),
        }
    }

    pub fn tick(&self) -> u64 {
        self.clock.ticks()
    }

    /// Of an item that was found in this system.
    pub fn item(&mut self, entity: Entity) -> ItemDataItem<'_, 's> {
        self.items.get_mut(entity).expect("items go only between systems")
    }

    pub fn hand(&mut self, side: usize) -> HandDataItem<'_, 's> {
        self.hands.iter_mut().find(|it| it.grasp.side() == SIDES[side]).expect("a cook has two hands")
    }

    pub fn knob(&mut self, fixture: usize) -> Option<Mut<'_, Knob>> {
        self.knobs.iter_mut().find(|(it, _)| it.0 == fixture).map(|(_, knob)| knob)
    }

    pub fn door(&mut self, index: usize) -> Option<Mut<'_, Door>> {
        self.doors.iter_mut().find(|door| door.index == index)
    }

    /// Reports that an action set an item's property.
    pub fn report(&mut self, action: &'static str, entity: Entity, property: &str, value: Value) {
        let sensed = Sensed::set(action, self.item(entity).identity, property, value);
        self.sensed.write(sensed);
    }

    pub fn tell(&mut self, deed: Deed) {
        self.sensed.write(Sensed::Done(deed));
    }

    pub fn report_gone(&mut self, id: u32) {
        self.sensed.write(Sensed::Seen(Observed::Gone(id)));
    }

    pub fn play(&mut self, sound: Sound, at: Vec3) {
        self.sensed.write(Sensed::Felt(Signal::Play(sound, at)));
    }

    pub fn confirm(&mut self, side: usize) {
        self.sensed.write(Sensed::Felt(Signal::Haptic(SIDES[side])));
    }
}
