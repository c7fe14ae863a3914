//! The kitchen as a place. It acts on nothing of the participant but the poses and grips of two hands; the head only
//! tells it how far an arm is stretched, and when the whole body has leapt. It knows nothing of guidance: it only
//! reports what was done to what.

mod aim;
mod continuity;
mod falling;
mod grasp;
mod handles;
mod heat;
mod liquids;
mod look;
mod reach;
mod shaking;
mod strokes;

use std::{collections::BTreeMap, sync::Arc};

pub use aim::Aim;
use bevy_math::{Vec3, Vec3Swizzles};
pub use continuity::{leap, turn_rad, wrapped};
pub use handles::LEVEL_RAD;
pub use liquids::{LEAST_TO_BOIL_LITRES, POT_LITRES};
use sightline_guidance::Value;
use sightline_tick::{Pose, Side, Signal, Sound, TICK_HZ};

use crate::{
    layout::{self, Layout, MAX_EACH, Use},
    recipes::Recipes,
};

pub const SIDES: [Side; 2] = [Side::Left, Side::Right];

/// The whole ticks in a time.
pub const fn ticks(seconds: f32) -> u64 {
    (seconds * TICK_HZ as f32) as u64
}

/// Anything that can be pointed at.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// By its id.
    Item(u32),
    /// These by their places in the layout. A knob has its fixture's.
    Fixture(usize),
    Knob(usize),
    Door(usize),
    Supply(usize),
}

impl Part {
    const FIRST_ITEM: u32 = 10 * MAX_EACH as u32;

    /// Its id on the stage and for the tracker.
    pub fn id(self) -> u32 {
        let numbered = |group: usize, index: usize| (group * MAX_EACH + index) as u32;
        match self {
            Self::Item(id) => id,
            Self::Fixture(index) => numbered(1, index),
            Self::Knob(index) => numbered(2, index),
            Self::Door(index) => numbered(3, index),
            Self::Supply(index) => numbered(4, index),
        }
    }

    /// The item or fixture with that id.
    pub fn of(id: u32) -> Self {
        if id < Self::FIRST_ITEM { Self::Fixture(id as usize % MAX_EACH) } else { Self::Item(id) }
    }
}

/// Something that can be picked up.
#[derive(Debug, Clone)]
pub struct Item {
    pub id: u32,
    pub kind: Arc<str>,
    /// Of the middle of its underside.
    pub pose: Pose,
    pub place: Place,
    pub radius: f32,
    pub height: f32,
    /// Served, and so left alone.
    pub locked: bool,
    pub oil_ml: f32,
    pub nature: Nature,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Place {
    Held,
    Falling {
        speed: f32,
    },
    /// On the floor, on furniture or on that fixture.
    Resting(Option<usize>),
    In {
        vessel: u32,
        local: Pose,
    },
}

#[derive(Debug, Clone)]
pub enum Nature {
    Utensil(Utensil),
    Food(Food),
}

#[derive(Debug, Clone)]
pub struct Utensil {
    pub spec: layout::Utensil,
    pub water_litres: f32,
    /// Of its metal, in units of heat a second.
    heat: f32,
    /// Of its water: 0 from the tap, and 1 at the boil.
    warmth: f32,
    /// The warmth last reported.
    reported: f32,
}

#[derive(Debug, Clone, Default)]
pub struct Food {
    /// Its place among the layout's foods.
    pub index: usize,
    pub cuts: u32,
    pub stirs: u32,
    /// Shakes, by seasoning.
    pub seasonings: BTreeMap<Arc<str>, u32>,
    /// Whether it has been put down since it left its supply.
    fetched: bool,
    /// The heat that each side has had, and which is underneath.
    sides: [f32; 2],
    down: usize,
    /// The side that was done first.
    first: Option<usize>,
    boiled: f32,
    baked: f32,
    /// The heat reaching it now.
    cooking: f32,
    turned_at: Option<u64>,
    /// The values last reported, in the order of the cooking methods.
    reported: [f32; 4],
}

impl Item {
    pub fn utensil(&self) -> Option<&Utensil> {
        if let Nature::Utensil(utensil) = &self.nature { Some(utensil) } else { None }
    }

    pub fn food(&self) -> Option<&Food> {
        if let Nature::Food(food) = &self.nature { Some(food) } else { None }
    }

    fn utensil_mut(&mut self) -> Option<&mut Utensil> {
        if let Nature::Utensil(utensil) = &mut self.nature { Some(utensil) } else { None }
    }

    fn food_mut(&mut self) -> Option<&mut Food> {
        if let Nature::Food(food) = &mut self.nature { Some(food) } else { None }
    }

    pub fn usage(&self) -> Option<Use> {
        self.utensil().map(|utensil| utensil.spec.usage)
    }

    pub fn is_vessel(&self) -> bool {
        self.usage().is_some_and(Use::is_vessel)
    }

    pub fn water_litres(&self) -> f32 {
        self.utensil().map_or(0.0, |utensil| utensil.water_litres)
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
    fn uprightness(&self) -> f32 {
        (self.pose.rotation * Vec3::Y).y
    }

    /// Whether a point is over or under it, or within `margin` of that.
    fn is_in_line(&self, point: Vec3, margin: f32) -> bool {
        self.pose.position.xz().distance(point.xz()) <= self.radius + margin
    }
}

/// What the kitchen reports.
#[derive(Debug, Clone, PartialEq)]
pub enum Sensed {
    Did {
        action: &'static str,
        thing: u32,
        kind: Arc<str>,
        sets: Option<(Arc<str>, Value)>,
    },
    Gone(u32),
    /// A sound or a haptic tick.
    Felt(Signal),
}

#[derive(Debug, Clone)]
pub struct Kitchen {
    pub layout: Arc<Layout>,
    recipes: Arc<Recipes>,
    items: Vec<Item>,
    /// By fixture: how far its knob is turned clockwise.
    knobs_rad: Vec<f32>,
    levels: Vec<usize>,
    /// By door: from 0, shut, to 1, and the end that it is swinging to by itself.
    doors: Vec<f32>,
    swings: Vec<Option<f32>>,
    /// Where it was last tracked, and at which tick.
    head: Option<(Pose, u64)>,
    hands: [grasp::Grasp; 2],
    flows: Vec<liquids::Flow>,
    /// Seasoning in the air: which, from where, and since which tick.
    sprinkles: Vec<(Arc<str>, Vec3, u64)>,
    next_id: u32,
    tick: u64,
    sensed: Vec<Sensed>,
}

impl Kitchen {
    pub fn new(layout: Arc<Layout>, recipes: Arc<Recipes>) -> Self {
        let items = layout.utensils.iter().zip(Part::FIRST_ITEM..).map(|(spec, id)| Item {
            id,
            kind: spec.name.clone(),
            pose: spec.home,
            place: Place::Resting(None),
            radius: spec.radius,
            height: spec.height,
            locked: false,
            oil_ml: 0.0,
            nature: Nature::Utensil(Utensil {
                spec: spec.clone(),
                water_litres: 0.0,
                heat: 0.0,
                warmth: 0.0,
                reported: 0.0,
            }),
        });
        Self {
            items: items.collect(),
            knobs_rad: vec![0.0; layout.fixtures.len()],
            levels: vec![0; layout.fixtures.len()],
            doors: vec![0.0; layout.doors.len()],
            swings: vec![None; layout.doors.len()],
            head: None,
            hands: Default::default(),
            flows: Vec::new(),
            sprinkles: Vec::new(),
            next_id: Part::FIRST_ITEM + MAX_EACH as u32,
            tick: 0,
            sensed: Vec::new(),
            layout,
            recipes,
        }
    }

    /// Lets a tick pass, and gives what happened in it.
    pub fn advance(&mut self) -> Vec<Sensed> {
        self.release();
        self.finish_swings();
        self.carry_contents();
        (0..self.hands.len()).for_each(|side| self.follow_stroke(side));
        self.pour();
        self.fall();
        self.heat();
        self.tick += 1;
        std::mem::take(&mut self.sensed)
    }

    /// The id and kind of each utensil, fixture and food.
    pub fn things(&self) -> impl Iterator<Item = (u32, &str)> {
        let fixtures = self.layout.fixtures.iter().enumerate();
        let fixtures = fixtures.map(|(index, fixture)| (Part::Fixture(index).id(), fixture.kind.name()));
        fixtures.chain(self.items.iter().map(|item| (item.id, &*item.kind)))
    }

    pub fn items(&self) -> &[Item] {
        &self.items
    }

    pub fn item(&self, id: u32) -> Option<&Item> {
        self.items.iter().find(|item| item.id == id)
    }

    pub fn contents(&self, vessel: u32) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(move |item| item.vessel() == Some(vessel))
    }

    /// The utensil that has settled on a fixture.
    pub fn occupant(&self, fixture: usize) -> Option<&Item> {
        self.items.iter().find(|item| item.place == Place::Resting(Some(fixture)) && item.utensil().is_some())
    }

    /// Stops those items from being picked up again.
    pub fn lock(&mut self, is_served: impl Fn(u32) -> bool) {
        self.items.iter_mut().for_each(|item| item.locked |= is_served(item.id));
    }

    pub fn level(&self, fixture: usize) -> usize {
        self.levels[fixture]
    }

    /// From 0, shut, to 1.
    pub fn door(&self, door: usize) -> f32 {
        self.doors[door]
    }

    /// The door that shuts a point in, if one does.
    pub fn shut_in(&self, point: Vec3) -> Option<usize> {
        self.layout.doors.iter().zip(&self.doors).position(|(door, &open)| open < 0.4 && door.closes.contains(point))
    }

    /// Where a part is, or for one with a handle, where that is.
    pub fn position(&self, part: Part) -> Option<Vec3> {
        let layout = &self.layout;
        match part {
            Part::Item(id) => self.item(id).map(|item| item.pose.position),
            Part::Fixture(index) => Some(layout.fixtures[index].at),
            Part::Knob(index) => layout.fixtures[index].knob.as_ref().map(layout::Knob::grip),
            Part::Door(index) => Some(layout.doors[index].pose(self.doors[index]).point(layout.doors[index].handle)),
            Part::Supply(index) => Some(layout.foods[index].at + Vec3::Y * 0.06),
        }
    }

    fn index_of(&self, id: u32) -> Option<usize> {
        self.items.iter().position(|item| item.id == id)
    }

    fn carry_contents(&mut self) {
        for index in 0..self.items.len() {
            if let Place::In { vessel, local } = self.items[index].place
                && let Some(vessel) = self.item(vessel)
            {
                self.items[index].pose = vessel.pose * local;
            }
        }
    }

    /// Reports that an action set an item's property.
    fn report(&mut self, action: &'static str, index: usize, property: &str, value: Value) {
        let item = &self.items[index];
        self.sensed.push(Sensed::Did {
            action,
            thing: item.id,
            kind: item.kind.clone(),
            sets: Some((property.into(), value)),
        });
    }

    fn play(&mut self, sound: Sound, at: Vec3) {
        self.sensed.push(Sensed::Felt(Signal::Play(sound, at)));
    }

    fn confirm(&mut self, side: usize) {
        self.sensed.push(Sensed::Felt(Signal::Haptic(SIDES[side])));
    }
}
