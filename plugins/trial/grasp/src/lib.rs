//! Hands that take hold of things, carry them and put them down, for any task in which things are handled.
//!
//! A task says what there is to take by implementing [`Workplace`] for a system parameter of its own, and adds the
//! [`GraspPlugin`] for it. The plugin follows both hands through flickering grips, lost tracking and teleports, and
//! keeps what each holds in its [`Grasp`]. [`Surfaces`] tells where a thing that is let go comes down.
//!
//! Those who have no tracked hands, a mouse or a simulated participant, move an [`Arm`].

#![deny(clippy::disallowed_methods, clippy::disallowed_types)]

mod arm;
mod continuity;
mod following;
mod grasp;
mod placing;
mod reach;
mod walking;

use std::marker::PhantomData;

pub use arm::{Arm, Key};
use bevy_app::{App, Plugin};
use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_math::Vec3;
pub use continuity::{leap, turn_rad, wrapped};
pub use grasp::{Grasp, Head, Release, THROWN, Taking};
pub use placing::{GRAVITY, SUNK, Surfaces, spiral};
pub use reach::{REACH, in_reach};
use sightline_tick::{Pose, Side};
use sightline_trial::{Tick, TickSystems};
pub use walking::{can_be_reached, route};

/// In the order of a body's hands.
pub const SIDES: [Side; 2] = [Side::Left, Side::Right];

/// What hands find in a task's world. Things are given by their ids on the stage, and hands by their place in [`SIDES`].
pub trait Workplace {
    /// The trial's clock.
    fn tick(&self) -> u64;

    /// That of the hand's entity.
    fn grasp(&mut self, side: usize) -> &mut Grasp;

    /// What a hand at a point would take, usually by [`in_reach`]. `favoured` is what it would have taken a moment ago.
    fn in_reach(&self, at: Vec3, favoured: Option<u32>) -> Option<u32>;

    /// Whether a hand that was on an item may be thought to be on it still.
    fn is_at_hand(&self, id: u32, hand: Vec3) -> bool;

    /// A hand closes on a thing. `None` if that cannot be taken now.
    fn take(&mut self, side: usize, id: u32, hand: &Pose) -> Option<Taking>;

    /// Puts a new item from a [`Taking::Supply`] at a hand, and gives its id.
    fn supply(_world: &mut World, _supply: u32, _hand: Pose) -> Option<u32> {
        None
    }

    /// Where an item is. `None` once it is gone.
    fn pose(&self, id: u32) -> Option<Pose>;

    /// Where a held item is if the hand would have it at `pose`, usually by [`Surfaces::held_up`].
    fn held_up(&self, id: u32, pose: Pose) -> Pose;

    /// Moves a held item.
    fn carry(&mut self, id: u32, pose: Pose);

    /// As [`Surfaces::is_clear`].
    fn is_clear(&self, point: Vec3) -> bool;

    /// An item has left the last hand that held it.
    fn put_down(&mut self, id: u32, release: Release);

    /// A hand on a [`Taking::Handle`] goes from one pose to the next. Says whether it is still on it.
    fn work(&mut self, _side: usize, _id: u32, _before: &Pose, _hand: &Pose) -> bool {
        false
    }

    /// A hand leaves a handle, which had that value when it was taken.
    fn leave(&mut self, _id: u32, _value: f32) {}

    /// A hand has jumped or taken something new, so any stroke that it was making is over.
    fn interrupt(&mut self, side: usize);

    /// A hand has taken or let go of something, and should feel that.
    fn confirm(&mut self, side: usize);
}

/// Spawns an entity with a [`Grasp`] for each hand, and moves what they hold in the [`Workplace`] `W`.
pub struct GraspPlugin<W>(PhantomData<fn() -> W>);

impl<W> Default for GraspPlugin<W> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

/// The plugin's parts of a tick.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum GraspSystems {
    /// In [`TickSystems::Gaze`], since a busy hand selects nothing: hands take hold of things, and move them.
    Follow,
    /// In [`TickSystems::Simulate`]: hands that have stayed open let go.
    Release,
}

impl<W: SystemParam + 'static> Plugin for GraspPlugin<W>
where
    for<'w, 's> W::Item<'w, 's>: Workplace,
{
    fn build(&self, app: &mut App) {
        for side in SIDES {
            app.world_mut().spawn(Grasp::of(side));
        }
        // To take a whole workplace costs more than most ticks' work.
        let release = following::release::<W>.run_if(|hands: Query<&Grasp>| hands.iter().any(Grasp::is_opening));
        app.init_resource::<Head>()
            .configure_sets(Tick, GraspSystems::Follow.in_set(TickSystems::Gaze))
            .configure_sets(Tick, GraspSystems::Release.in_set(TickSystems::Simulate))
            .add_systems(Tick, following::follow_hands::<W>.in_set(GraspSystems::Follow))
            .add_systems(Tick, release.in_set(GraspSystems::Release));
    }
}
