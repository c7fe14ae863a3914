//! The kitchen as a place. It acts on nothing of the participant but the poses and grips of two hands; the head only
//! tells it how far an arm is stretched, and when the whole body has leapt. It gives no guidance: it only reports what
//! was done to what.

mod access;
mod aim;
mod components;
mod falling;
mod grasp;
mod handles;
mod heat;
mod liquids;
mod look;
mod look_mixture;
mod mixing;
mod reach;
mod scooping;
mod shaking;
mod strokes;
mod tumbling;

use std::sync::Arc;

pub use access::{Item, Kitchen};
pub use aim::Aim;
use bevy_app::{App, Plugin};
use bevy_ecs::prelude::*;
pub use components::*;
pub use handles::LEVEL_RAD;
pub use liquids::{LEAST_TO_BOIL_LITRES, Measured};
use sightline_guidance::Value;
use sightline_tick::{Signal, ticks};
use sightline_trial::{Tick, TickSystems};
use sightline_trial_gaze::GazeSystems;
use sightline_trial_grasp::{Grasp, GraspPlugin, GraspSystems, SIDES};
use sightline_trial_guidance::Observed;

pub(crate) use self::access::Furnishing;
use self::{
    access::KitchenMut,
    liquids::{Stream, Tipping},
    strokes::Stroke,
};
use crate::{
    layout::{Layout, MAX_EACH, Use},
    recipes::Recipes,
};

/// The utensils, fixtures and doors of a scene, and how hands, gravity and heat act on them.
#[derive(Clone)]
pub(crate) struct KitchenPlugin {
    pub layout: Arc<Layout>,
    pub recipes: Recipes,
}

/// The kitchen's parts of a tick, in running order.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum KitchenSystems {
    /// Hands take hold of things, and move them. It begins [`TickSystems::Gaze`], since a busy hand selects nothing.
    Grasp,
    /// In [`TickSystems::Simulate`]: things are let go, tools work, liquids pour and things fall.
    Move,
    /// After that: vessels warm, and food cooks.
    Heat,
    /// In [`TickSystems::Present`]: all of it is put on the stage.
    Show,
}

/// What the kitchen reports, in the order in which it happened.
#[derive(Message, Debug, Clone, PartialEq)]
pub(crate) enum Sensed {
    Seen(Observed),
    /// The food with that id has become part of a mixture.
    UsedUp(u32),
    Done(Deed),
    /// A sound or a haptic tick.
    Felt(Signal),
}

/// What the cook did, apart from what the tracker is told. Things are given by their ids.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Deed {
    /// An ingredient went into a vessel, or onto food.
    Added {
        what: Arc<str>,
        onto: u32,
    },
    Stirred(u32),
    /// That food was binned or spilled, and not put back where it came from.
    Wasted(u32),
    Tipped {
        from: u32,
        into: u32,
    },
}

impl Sensed {
    /// An action set a thing's property.
    fn set(action: &'static str, thing: &Identity, property: &str, value: Value) -> Self {
        let sets = Some((property.into(), value));
        Self::Seen(Observed::Did { action, thing: thing.id, kind: thing.kind.clone(), sets })
    }
}

impl KitchenPlugin {
    /// The id and kind of each fixture and utensil.
    pub fn things(&self) -> Vec<(u32, Arc<str>)> {
        let fixtures = self.layout.fixtures.iter().enumerate();
        let fixtures = fixtures.map(|(index, fixture)| (Part::Fixture(index).id(), fixture.kind.name().into()));
        fixtures.chain((Part::FIRST_ITEM..).zip(self.layout.utensils.iter().map(|spec| spec.name.clone()))).collect()
    }

    fn furnish(&self, world: &mut World) {
        for (spec, id) in self.layout.utensils.iter().zip(Part::FIRST_ITEM..) {
            let mut item = world.spawn((
                Identity { id, kind: spec.name.clone() },
                Size { radius: spec.radius, height: spec.height },
                Position(spec.home),
                Place::Resting(None),
                Utensil { spec: spec.clone() },
            ));
            if spec.usage.is_vessel() {
                item.insert((Heat::default(), Water::default()));
            } else if spec.usage == Use::Stir {
                item.insert(Spoonful::default());
            }
        }
        for (index, spec) in self.layout.fixtures.iter().enumerate() {
            let mut fixture = world.spawn(Fixture(index));
            if spec.knob.is_some() {
                fixture.insert(Knob::default());
            }
            if spec.spout.is_some() {
                fixture.insert(Stream::of_tap(index));
            }
        }
        for index in 0..self.layout.doors.len() {
            world.spawn(Door { index, open: 0.0, swing: None });
        }
        let hands = Vec::from_iter(world.query::<(Entity, &Grasp)>().iter(world).map(|(hand, it)| (hand, it.side())));
        for (hand, side) in hands {
            world.entity_mut(hand).insert((Stroke::default(), Tipping::default(), Stream::of_hand(side as usize)));
        }
    }
}

impl Plugin for KitchenPlugin {
    fn build(&self, app: &mut App) {
        use KitchenSystems::{Grasp, Heat, Move, Show};
        self.furnish(app.add_plugins(GraspPlugin::<KitchenMut>::default()).world_mut());
        // Those that take the whole kitchen have conditions, since to take it costs more than most ticks' work.
        let moving = (
            handles::finish_swings,
            falling::carry_contents,
            strokes::follow_strokes.run_if(grasp::is_anything_held),
            liquids::pour.run_if(liquids::may_pour),
            tumbling::tumble.run_if(tumbling::is_anything_tumbling),
            falling::fall.run_if(falling::is_anything_falling),
            mixing::combine.run_if(mixing::may_combine),
        );
        let heating = (heat::warm_vessels, heat::cook_food, heat::report_cooking.run_if(heat::is_report_due));
        app.insert_resource(Furnishing(self.layout.clone()))
            .insert_resource(self.recipes.clone())
            .insert_resource(grasp::NextFood(Part::FIRST_ITEM + MAX_EACH as u32))
            .insert_resource(look::Furniture::of(&self.layout))
            .init_resource::<strokes::Sprinkles>()
            .init_resource::<mixing::Additions>()
            .init_resource::<tumbling::Bodies>()
            .add_message::<Sensed>()
            .configure_sets(Tick, Grasp.before(GazeSystems::Offer).in_set(TickSystems::Gaze))
            .configure_sets(Tick, (Move, Heat).chain().in_set(TickSystems::Simulate))
            .configure_sets(Tick, Show.in_set(TickSystems::Present))
            .configure_sets(Tick, (GraspSystems::Follow.in_set(Grasp), GraspSystems::Release.in_set(Move)))
            .add_systems(
                Tick,
                (
                    moving.chain().after(GraspSystems::Release).in_set(Move),
                    heating.chain().in_set(Heat),
                    look::show.in_set(Show),
                ),
            );
    }
}
