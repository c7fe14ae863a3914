//! What a ray points at.

use bevy_math::{Vec3, Vec3Swizzles};
use sightline_tick::{Pose, Ray, Solid};

use super::{Item, Kitchen, Part, Place};
use crate::layout::FixtureKind;

/// Small things are this much easier to hit than they look.
const SLACK: f32 = 0.012;

/// Where a ray ends, and on what unless that is the room itself.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Aim {
    /// What it meets.
    pub part: Option<Part>,
    /// Where.
    pub point: Vec3,
}

impl Kitchen<'_, '_> {
    /// Casts a ray, such as the gaze. What is in a hand is looked past.
    pub fn aim(&self, ray: &Ray) -> Aim {
        let layout = &self.layout;
        let mut nearest = (None, layout.room.cast(ray));
        let mut consider = |part: Part, distance: Option<f32>| {
            if let Some(distance) = distance.filter(|&distance| distance < nearest.1) {
                nearest = (Some(part), distance);
            }
        };
        for item in self.items_where(|item| item.place != Place::Held && item.vessel().is_none()) {
            let food = self
                .contents(item.id)
                .filter(|_| enters(ray, &item))
                .filter(|food| food.mixture.is_none() && hit_item(ray, food).is_some())
                .last();
            consider(Part::Item(food.unwrap_or(item).id), hit_item(ray, &item).or_else(|| hit_item(ray, &food?)));
        }
        for (index, fixture) in layout.fixtures.iter().enumerate() {
            let (below, above, depth) = match fixture.kind {
                FixtureKind::Bin => (fixture.at.y, 0.0, 1.0),
                FixtureKind::Burner => (0.03, -0.002, 1.0),
                FixtureKind::Board | FixtureKind::Mat => (0.02, 0.001, 0.7),
                FixtureKind::Oven | FixtureKind::Sink => (0.0, 0.001, 1.0),
            };
            let side = Vec3::new(fixture.radius, 0.0, fixture.radius * depth);
            let shape = Solid { min: -side - Vec3::Y * below, max: side + Vec3::Y * above };
            consider(Part::Fixture(index), hit(ray, Pose::upright(fixture.at, 0.0), shape));
            let knob = fixture.knob.as_ref().and_then(|knob| hit(ray, knob.pose(0.0), standing(0.032, 0.04)));
            consider(Part::Knob(index), knob);
        }
        for (index, food) in layout.foods.iter().enumerate() {
            consider(Part::Supply(index), hit(ray, Pose::upright(food.at, 0.0), standing(food.supply_radius(), 0.09)));
        }
        for (index, door) in layout.doors.iter().enumerate() {
            let (min, max) = (door.closes.min - door.hinge, door.closes.max - door.hinge);
            let leaf = Solid { min: min.with_z(0.0), max: max.with_z(door.handle.z) };
            consider(Part::Door(index), hit(ray, door.pose(self.door(index)), leaf));
        }
        // Heaps of pieces side by side overlap, and the one whose middle is pointed at is meant.
        if let Some(Part::Item(id)) = nearest.0
            && self.item(id).is_some_and(|item| item.food().is_some() && item.vessel().is_none())
        {
            let off = |item: &Item| (item.grip() - ray.origin).reject_from(ray.direction).length();
            let heaps = self.items_where(|it| it.food().is_some() && matches!(it.place, Place::Resting(_)));
            let beside =
                heaps.filter(|it| hit_item(ray, it).is_some_and(|distance| distance < nearest.1 + 2.0 * it.radius));
            nearest.0 = Some(Part::Item(beside.min_by(|a, b| off(a).total_cmp(&off(b))).map_or(id, |item| item.id)));
        }
        let point = ray.at(nearest.1);
        Aim { part: nearest.0.or_else(|| self.hollow_at(point - ray.direction * 0.01)), point }
    }

    /// The oven or sink whose inner wall is at a point.
    fn hollow_at(&self, point: Vec3) -> Option<Part> {
        let hollow = self.layout.fixtures.iter().position(|fixture| {
            let height = match fixture.kind {
                FixtureKind::Oven => 0.36,
                FixtureKind::Sink => 0.16,
                _ => return false,
            };
            standing(fixture.radius * if height > 0.2 { 1.8 } else { 1.2 }, height).contains(point - fixture.at)
                && (fixture.kind == FixtureKind::Sink
                    || self.layout.doors.iter().any(|door| door.closes.contains(point)))
        });
        hollow.map(Part::Fixture)
    }
}

fn standing(radius: f32, height: f32) -> Solid {
    Solid { min: Vec3::new(-radius, 0.0, -radius), max: Vec3::new(radius, height, radius) }
}

fn hit(ray: &Ray, pose: Pose, shape: Solid) -> Option<f32> {
    let local = pose.inverse();
    shape
        .crossing(&Ray { origin: local.point(ray.origin), direction: local.rotation * ray.direction })
        .map(|(enter, _)| enter)
}

fn hit_item(ray: &Ray, item: &Item) -> Option<f32> {
    let radius = if item.is_vessel() { item.radius * 0.92 } else { item.radius + SLACK };
    let body = hit(ray, item.pose, standing(radius, item.height + SLACK));
    let handle = item.utensil().and_then(|utensil| {
        let (grip, tip) = (utensil.spec.grip, utensil.spec.tip);
        let (from, reach) = if item.is_vessel() { (grip * Vec3::new(0.0, 1.0, 0.5), 0.025) } else { (tip, 0.04) };
        hit(
            ray,
            item.pose,
            Solid {
                min: grip.min(from) - Vec3::new(0.03, 0.01, reach),
                max: grip.max(from) + Vec3::new(0.03, 0.015, reach),
            },
        )
    });
    body.into_iter().chain(handle).reduce(f32::min)
}

/// Whether a ray comes in through a vessel's opening, as opposed to its wall.
fn enters(ray: &Ray, vessel: &Item) -> bool {
    let rim = vessel.pose.position + Vec3::Y * vessel.height;
    let is_deep = vessel.height > 0.06;
    !is_deep
        || (ray.direction.y < 0.0
            && (ray.at((rim.y - ray.origin.y) / ray.direction.y) - rim).xz().length() < vessel.radius)
}
