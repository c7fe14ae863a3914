//! The TV and its grid, and the angles that are measured on it.

use bevy_math::{Quat, Vec2, Vec2Swizzles, Vec3, ops};
use sightline_gaze::angle_deg;
use sightline_tick::{Pose, Ray};

/// Of the models in the scene, at their natural size.
const TV_MODEL_WIDTH_M: f32 = 1.6;
const CROSS_MODEL_WIDTH_M: f32 = 0.01;
/// From the cross's middle to the markers' outer edge, in widths of the cross.
const MARKERS_REACH: f32 = 2.1;
const ASPECT: Vec2 = Vec2::new(16.0, 9.0);
const INCH_M: f32 = 0.0254;

/// What the participant sees from the spot, whatever their height.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Layout {
    /// The point of the floor where they stand, facing the TV.
    pub spot: Pose,
    pub distance_m: f32,
    pub tv_inches: f32,
    pub cross_deg: f32,
}

/// The TV's screen at one participant's eye height. Its own `x` is to their right, `y` is up, and it faces `+z`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Screen(pub Pose);

/// How far a ray is from a target, as the eyes see it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Miss {
    pub deg: f32,
    /// To the right and up.
    pub towards_deg: Vec2,
}

impl Layout {
    /// `eye_m` is above the floor.
    pub fn screen(&self, eye_m: f32) -> Screen {
        Screen(self.spot * Pose::new(Vec3::new(0.0, eye_m, -self.distance_m), Quat::IDENTITY))
    }

    pub fn size_m(&self) -> Vec2 {
        ASPECT.normalize() * self.tv_inches * INCH_M
    }

    pub fn tv_scale(&self) -> Vec3 {
        Vec2::splat(self.size_m().x / TV_MODEL_WIDTH_M).extend(1.0)
    }

    /// Each of the two angles is taken along its own axis of the screen, so rows and columns are straight.
    pub fn place(&self, deg: Vec2) -> Vec2 {
        deg.map(|deg| ops::tan(deg.to_radians())) * self.distance_m
    }

    /// The width and height that subtend the cross's angle at a place. Off centre it is further away, and seen aslant.
    pub fn cross_size_m(&self, place: Vec2) -> Vec2 {
        let squared = place.extend(self.distance_m).length_squared();
        let across = place.yx().map(|offset| ops::hypot(offset, self.distance_m));
        2.0 * ops::tan(self.cross_deg.to_radians() / 2.0) * squared / across
    }

    pub fn cross_scale(&self, place: Vec2) -> Vec3 {
        (self.cross_size_m(place) / CROSS_MODEL_WIDTH_M).extend(1.0)
    }

    /// Whether the cross and its markers are whole on the screen.
    pub fn fits(&self, deg: Vec2) -> bool {
        let place = self.place(deg).abs();
        deg.abs().max_element() < 85.0
            && (place + self.cross_size_m(place) * MARKERS_REACH).cmple(self.size_m() / 2.0).all()
    }
}

impl Screen {
    pub fn centre(&self) -> Vec3 {
        self.0.position
    }

    pub fn pose_at(&self, place: Vec2) -> Pose {
        self.0 * Pose::new(place.extend(0.0), Quat::IDENTITY)
    }

    /// How far a point is in front of it.
    pub fn distance_m(&self, point: Vec3) -> f32 {
        self.0.inverse().point(point).z
    }

    /// Where a ray meets its plane, which goes on beyond its edges.
    pub fn hit(&self, ray: &Ray) -> Option<Vec3> {
        let (ahead, closing) = (self.distance_m(ray.origin), ray.direction.dot(self.0.forward()));
        (ahead > 0.0 && closing > 1e-4).then(|| ray.at(ahead / closing))
    }

    /// Between the target and the place that the ray selects, seen from `eye`. A ray that never meets the plane
    /// selects what lies infinitely far along it.
    pub fn miss(&self, eye: Vec3, ray: &Ray, target: Vec3) -> Miss {
        let selected = self.hit(ray).map_or(ray.direction, |hit| Ray::through(eye, hit).direction);
        let wanted = Ray::through(eye, target).direction;
        let deg = angle_deg(wanted, selected);
        let right = wanted.cross(Vec3::Y).normalize_or(Vec3::X);
        let aside = Vec2::new(selected.dot(right), selected.dot(right.cross(wanted)));
        Miss { deg, towards_deg: aside.normalize_or_zero() * deg }
    }
}
