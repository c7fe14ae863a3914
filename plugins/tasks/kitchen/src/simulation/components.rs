//! The state of the kitchen. Each food, vessel, tool, fixture and door is an entity.

use std::{collections::BTreeMap, sync::Arc};

use bevy_derive::{Deref, DerefMut};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use sightline_tick::Pose;

use crate::{
    layout::{self, Loose, MAX_EACH},
    recipes::{METHODS, Recipe},
};

/// Anything that can be pointed at.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// By its id.
    Item(u32),
    /// A burner, oven, sink, board, bin or mat, by its place in the scene's list.
    Fixture(usize),
    /// By its fixture's place.
    Knob(usize),
    /// By its place in the scene's list.
    Door(usize),
    /// Where a food comes from, by the food's place among the scene's.
    Supply(usize),
}

impl Part {
    pub(super) const FIRST_ITEM: u32 = 10 * MAX_EACH as u32;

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

    /// The part with that id.
    pub fn of(id: u32) -> Self {
        let index = id as usize % MAX_EACH;
        match id as usize / MAX_EACH {
            _ if id >= Self::FIRST_ITEM => Self::Item(id),
            2 => Self::Knob(index),
            3 => Self::Door(index),
            4 => Self::Supply(index),
            _ => Self::Fixture(index),
        }
    }
}

/// Makes an entity an item: something that can be picked up.
#[derive(Component, Debug, Clone)]
#[require(Oil)]
pub struct Identity {
    /// On the stage and in the recording. Systems take items in this order.
    pub id: u32,
    /// Its name in the scene and in activities, such as `pan`.
    pub kind: Arc<str>,
}

/// Of an item, as an upright cylinder, in metres.
#[derive(Component, Debug, Clone, Copy)]
pub struct Size {
    /// From its middle to its side.
    pub radius: f32,
    /// From its underside to its top.
    pub height: f32,
}

/// Of the middle of an item's underside.
#[derive(Component, Debug, Clone, Copy, Deref, DerefMut)]
pub struct Position(pub Pose);

/// What holds an item up.
#[derive(Component, Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Place {
    /// A hand.
    Held,
    /// Nothing: it has been put down, and goes straight to where it was meant to.
    Falling {
        /// Metres a second, downwards.
        speed: f32,
    },
    /// Nothing: it has been thrown or dropped, and is a rigid body.
    Tumbling {
        /// Metres a second.
        velocity: Vec3,
        /// Radians a second, about that axis.
        spin: Vec3,
        /// Since it left the hand.
        ticks: u64,
        /// For how many of those it has lain still.
        still: u64,
    },
    /// The floor, furniture or that fixture.
    Resting(Option<usize>),
    /// A vessel.
    In {
        /// Its id.
        vessel: u32,
        /// In its own space.
        local: Pose,
    },
}

/// The millilitres of oil in or on an item.
#[derive(Component, Debug, Clone, Copy, Default)]
pub struct Oil(pub f32);

/// Marks an item of a finished dish, which is left alone.
#[derive(Component, Debug, Clone, Copy)]
pub struct Served;

/// Marks a vessel or a tool.
#[derive(Component, Debug, Clone)]
pub struct Utensil {
    pub(crate) spec: layout::Utensil,
}

/// Of a vessel's metal, in units of heat a second. A burner at medium gives 1.
#[derive(Component, Debug, Clone, Copy, Default)]
pub struct Heat(pub f32);

/// The water in a vessel.
#[derive(Component, Debug, Clone, Copy, Default)]
pub struct Water {
    /// How much.
    pub litres: f32,
    /// 0 from the tap, and 1 at the boil.
    pub warmth: f32,
    /// The warmth last reported.
    pub(super) reported: f32,
}

/// What has been done to a food, apart from heat.
#[derive(Component, Debug, Clone, Default)]
#[require(Doneness)]
pub struct Food {
    /// Its place among the layout's foods. A mixture has none.
    pub(crate) index: Option<usize>,
    pub(crate) recipe: Arc<Recipe>,
    /// Whether it becomes part of a mixture when it is put in a vessel.
    pub(crate) joins: bool,
    pub(crate) is_spoiled: bool,
    /// Strokes of a knife.
    pub cuts: u32,
    /// Rounds of a spoon.
    pub stirs: u32,
    /// Shakes, by seasoning.
    pub seasonings: BTreeMap<Arc<str>, u32>,
    /// Whether it has been put down since it left its supply.
    pub(super) fetched: bool,
    pub(super) was_dropped: bool,
    pub(super) turned_at: Option<u64>,
}

/// So much of one ingredient.
#[derive(Debug, Clone)]
pub struct Portion {
    /// Such as `flour`.
    pub name: Arc<str>,
    /// In grams, millilitres, spoonfuls or pieces, as the ingredient is measured.
    pub amount: f32,
    pub(crate) loose: Arc<Loose>,
}

/// Makes a [`Food`] a mixture: ingredients in a vessel that are moved and cooked as one.
#[derive(Component, Debug, Clone, Default)]
pub struct Mixture {
    /// All that is in it.
    pub portions: Vec<Portion>,
    /// What was added, by name. Another mixture of its dish is one ingredient here.
    pub(super) added: BTreeMap<Arc<str>, f32>,
    /// Rounds since the last ingredient went in: of any tool, and of a whisk.
    pub(super) mixed: u32,
    pub(super) whisked: u32,
    /// How even it looks, from 0 to 1.
    pub(super) blended: f32,
    /// Whether it was stirred while it fried.
    pub(super) was_scrambled: bool,
}

/// What is on a spoon.
#[derive(Component, Debug, Clone, Default)]
pub struct Spoonful(pub Option<Portion>);

/// The heat that a food has had. A second over a burner at medium is one unit.
#[derive(Component, Debug, Clone, Default)]
pub struct Doneness {
    /// By frying, on each side.
    pub sides: [f32; 2],
    /// By boiling.
    pub boiled: f32,
    /// In the oven.
    pub baked: f32,
    /// As a sauce.
    pub simmered: f32,
    /// As fat in a hot pan.
    pub melted: f32,
    /// The side that is underneath, and the one that was done first.
    pub(super) down: usize,
    pub(super) first: Option<usize>,
    /// The heat reaching it now.
    pub(super) cooking: f32,
    /// The values last reported, in the order of the cooking methods.
    pub(super) reported: [f32; METHODS.len()],
}

/// A burner, oven, sink, board, bin or mat, by its place in the scene's list.
#[derive(Component, Debug, Clone, Copy)]
#[component(immutable)]
pub struct Fixture(pub usize);

/// How a fixture is set.
#[derive(Component, Debug, Clone, Copy, Default)]
pub struct Knob {
    /// 0 is off. A burner or an oven goes up to 3, and a tap to 1.
    pub level: usize,
    /// How far it is turned clockwise.
    pub(super) angle_rad: f32,
}

/// The door of an oven, a fridge or a cupboard.
#[derive(Component, Debug, Clone, Copy)]
pub struct Door {
    /// From 0, shut, to 1.
    pub open: f32,
    pub(crate) index: usize,
    /// The end that it is swinging to by itself.
    pub(super) swing: Option<f32>,
}
