//! What is thrown or dropped: a rigid body, from the hand until it lies still. Then it is righted and lands as a thing
//! that was put there does, so that every meal can still be finished.

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use rapier3d::prelude::{
    ColliderBuilder, PhysicsWorld, Pose as BodyPose, RigidBodyBuilder, RigidBodyHandle, Rotation, Vector,
};
use sightline_tick::{Pose, Solid, Sound, TICK_S};
use sightline_trial_grasp::{GRAVITY, Surfaces};

use super::{Item, Kitchen, Place, access::KitchenMut, falling::heading_rad, ticks};
use crate::layout::FixtureKind;

/// How much of its speed a utensil, and food, keeps in a bounce. The room gives none of its own.
const BOUNCE: [f32; 2] = [0.45, 0.25];
const FRICTION: f32 = 0.7;
/// Nothing is so round that it rolls for long. A thing rolls while it rises or sinks by less than so many metres a second.
const ROLLING_DRAG: f32 = 12.0;
const ROLLS: f32 = 0.25;
/// Below these metres and radians a second, for this long, a thing lies still.
const STILL: [f32; 2] = [0.06, 1.0];
const STILL_FOR: u64 = ticks(0.12);
/// It is taken to lie still after this long, whatever it does.
const LONGEST: u64 = ticks(5.0);
const RIGHTING: u64 = ticks(0.2);
/// A bounce is heard if it changes the speed by this many metres a second.
const HEARD: f32 = 0.8;
const WALL: f32 = 1.0;

/// The rigid bodies, while there are any. It is built again whenever one comes or goes.
#[derive(Resource, Default)]
pub(super) struct Bodies(Option<(PhysicsWorld, Vec<(u32, RigidBodyHandle)>)>);

pub(super) fn is_anything_tumbling(places: Query<&Place>, bodies: Res<Bodies>) -> bool {
    bodies.0.is_some() || places.iter().any(|place| matches!(place, Place::Tumbling { .. }))
}

pub(super) fn tumble(mut kitchen: KitchenMut, mut bodies: ResMut<Bodies>) {
    let view = kitchen.view();
    let loose = Vec::from_iter(view.items_where(|item| matches!(item.place, Place::Tumbling { .. })));
    if !bodies.0.as_ref().is_some_and(|(_, known)| known.iter().map(|it| it.0).eq(loose.iter().map(|it| it.id))) {
        bodies.0 = (!loose.is_empty()).then(|| view.rigid_bodies(&loose));
    }
    let Some((world, handles)) = &mut bodies.0 else { return };
    for (item, (_, handle)) in loose.iter().zip(&*handles) {
        let Place::Tumbling { velocity, spin, .. } = item.place else { continue };
        let body = &mut world.bodies[*handle];
        body.set_position(body_pose(item.pose), true);
        body.set_linvel(vector(velocity), true);
        body.set_angvel(vector(spin), true);
        body.set_angular_damping(if velocity.y.abs() < ROLLS { ROLLING_DRAG } else { 0.0 });
    }
    world.step();
    let moved = Vec::from_iter(loose.iter().zip(&*handles).filter_map(|(item, (_, handle))| {
        let Place::Tumbling { velocity: before, ticks, still, .. } = item.place else { return None };
        let body = &world.bodies[*handle];
        let (velocity, spin) = (Vec3::from(body.linvel().to_array()), Vec3::from(body.angvel().to_array()));
        let rests = still >= STILL_FOR || ticks > LONGEST || (velocity.length() < STILL[0] && spin.length() < STILL[1]);
        let place = Place::Tumbling { velocity, spin, ticks: ticks + 1, still: if rests { still + 1 } else { 0 } };
        let pose = Pose::new(body.translation().to_array().into(), Quat::from_array(body.rotation().to_array()));
        let (pose, place) = view.next_in_flight(item, pose, place);
        let sound = if item.food().is_some() { Sound::Thud } else { Sound::Clink };
        let bounce = (velocity.distance(before) > HEARD).then_some(sound);
        let is_on_floor = bounce.is_some() && pose.position.y < item.radius + item.height;
        Some((item.entity, pose, place, bounce, is_on_floor.then_some(item.id)))
    }));
    for (entity, pose, place, sound, on_floor) in moved {
        let mut item = kitchen.item(entity);
        (item.position.0, *item.place) = (pose, place);
        sound.into_iter().for_each(|sound| kitchen.play(sound, pose.position));
        on_floor.into_iter().for_each(|id| kitchen.report_dropped(id));
    }
}

impl Kitchen<'_, '_> {
    /// Where the physics has taken an item, unless it is being righted or has been caught.
    fn next_in_flight(&self, item: &Item, pose: Pose, place: Place) -> (Pose, Place) {
        let Place::Tumbling { velocity, ticks, still, .. } = place else { return (pose, place) };
        if still <= STILL_FOR {
            let is_caught = velocity.y < 0.0 && self.is_caught(&Item { pose, ..*item });
            return (pose, if is_caught { Place::Falling { speed: -velocity.y } } else { place });
        }
        let left = (STILL_FOR + RIGHTING).saturating_sub(still).max(1);
        let at = item.pose.position;
        let upright = Pose::upright(at.with_y(self.surface_below(at)), heading_rad(&item.pose));
        let pose = item.pose.towards(&upright, 1.0 / left as f32);
        match left {
            1 => (
                Pose { position: self.way_out(pose.position).unwrap_or(pose.position), ..pose },
                Place::Falling { speed: 0.0 },
            ),
            _ => (pose, Place::Tumbling { velocity: Vec3::ZERO, spin: Vec3::ZERO, ticks, still }),
        }
    }

    /// The room as it stands, and a body for each of the loose items.
    fn rigid_bodies(&self, loose: &[Item]) -> (PhysicsWorld, Vec<(u32, RigidBodyHandle)>) {
        let (layout, mut world) = (&self.layout, PhysicsWorld::new());
        (world.gravity, world.integration_parameters.dt) = (vector(Vec3::NEG_Y * GRAVITY), TICK_S);
        let Solid { min, max } = layout.room.inside;
        let walls = [Vec3::X, Vec3::Y, Vec3::Z].into_iter().flat_map(|axis| {
            let (outer_min, outer_max, across) = (min - WALL, max + WALL, Vec3::ONE - axis);
            [
                Solid { min: outer_min, max: outer_max * across + min * axis },
                Solid { min: outer_min * across + max * axis, max: outer_max },
            ]
        });
        let is_shut = |&door: &usize| {
            self.door(door) < 0.4 && !loose.iter().any(|it| layout.doors[door].closes.contains(it.grip()))
        };
        let shut = (0..layout.doors.len()).filter(is_shut).map(|door| layout.doors[door].closes);
        let boxes =
            walls.chain(layout.room.solids.iter().copied()).chain(shut).map(|solid| cuboid(solid.min, solid.max));
        let bins = layout.fixtures.iter().filter(|fixture| fixture.kind == FixtureKind::Bin);
        let bins = bins.map(|bin| cylinder(bin.radius, bin.at.y - 0.05, bin.at.with_y(0.0)));
        let is_apart = |other: &Item| {
            loose.iter().all(|it| it.pose.position.distance(other.pose.position) > it.radius + other.radius)
        };
        let standing = self.items_where(|item| matches!(item.place, Place::Resting(_)) && is_apart(item));
        let standing = standing.map(|item| cylinder(item.radius, item.height, item.pose.position));
        for collider in boxes.chain(bins).chain(standing) {
            world.insert_collider(collider.friction(FRICTION), None);
        }
        let bodies = loose.iter().map(|item| {
            let shape = match item.utensil().map(|utensil| &utensil.spec).filter(|spec| spec.usage.is_tool()) {
                Some(spec) => cuboid(
                    Vec3::new(-item.radius, 0.0, 1.3 * spec.tip.z),
                    Vec3::new(item.radius, item.height, 1.6 * spec.grip.z),
                ),
                None => cylinder(item.radius, item.height, Vec3::ZERO),
            };
            // Two colliders' bounces are averaged.
            let shape = shape.friction(FRICTION).restitution(2.0 * BOUNCE[usize::from(item.food().is_some())]);
            let body = RigidBodyBuilder::dynamic().pose(body_pose(item.pose)).ccd_enabled(true);
            (item.id, world.insert(body, shape).0)
        });
        let bodies = bodies.collect();
        (world, bodies)
    }
}

fn vector(value: Vec3) -> Vector {
    Vector::from_array(value.to_array())
}

fn body_pose(pose: Pose) -> BodyPose {
    BodyPose::from_parts(vector(pose.position), Rotation::from_array(pose.rotation.normalize().to_array()))
}

fn cuboid(a: Vec3, b: Vec3) -> ColliderBuilder {
    let half = ((b - a).abs() / 2.0).max(Vec3::splat(0.005));
    ColliderBuilder::cuboid(half.x, half.y, half.z).translation(vector(a.midpoint(b)))
}

/// Standing on a point.
fn cylinder(radius: f32, height: f32, at: Vec3) -> ColliderBuilder {
    let half = (height / 2.0).max(0.005);
    ColliderBuilder::cylinder(half, radius).translation(vector(at + Vec3::Y * half))
}
