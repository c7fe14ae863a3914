//! The whole numbers that stand for times, places and directions on disk.

use bevy_math::{Quat, Vec3};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use sightline_tick::{Pose, Ray, TICK_HZ};

/// Steps in a metre.
const PER_METRE: f64 = 10_000.0;
/// Steps in 1 of a unit vector or quaternion. Fine enough for a rounded one to count as normalised still, so that
/// rounding twice changes nothing.
const PER_UNIT: f64 = 32_768.0;
/// Beyond this an `f32` cannot tell the steps apart.
const REACH_M: f32 = 500.0;
const NS_PER_S: u128 = 1_000_000_000;

pub(crate) fn ns_of_tick(tick: u64) -> u64 {
    (u128::from(tick) * NS_PER_S / u128::from(TICK_HZ)) as u64
}

pub(crate) fn tick_of_ns(ns: u64) -> u64 {
    ((u128::from(ns) * u128::from(TICK_HZ) + NS_PER_S / 2) / NS_PER_S) as u64
}

fn steps<const N: usize>(values: [f32; N], per: f64) -> [i32; N] {
    values.map(|value| (f64::from(value) * per).round() as i32)
}

fn values<const N: usize>(steps: [i32; N], per: f64) -> [f32; N] {
    steps.map(|step| (f64::from(step) / per) as f32)
}

pub(crate) fn pack_lengths<const N: usize>(metres: [f32; N]) -> [i32; N] {
    steps(metres.map(|length| length.clamp(-REACH_M, REACH_M)), PER_METRE)
}

pub(crate) fn unpack_lengths<const N: usize>(packed: [i32; N]) -> [f32; N] {
    values(packed, PER_METRE)
}

pub(crate) fn pack_thousandths<const N: usize>(ratios: [f32; N]) -> [i32; N] {
    steps(ratios, 1000.0)
}

pub(crate) fn unpack_thousandths<const N: usize>(packed: [i32; N]) -> [f32; N] {
    values(packed, 1000.0)
}

/// `None` if it has no direction.
fn pack_direction(direction: Vec3) -> Option<[i32; 3]> {
    let unit = if direction.is_normalized() { direction } else { direction.try_normalize()? };
    let packed = steps(unit.to_array(), PER_UNIT);
    Some(if unpack_direction(packed).is_normalized() { packed } else { steps(unit.normalize().to_array(), PER_UNIT) })
}

fn unpack_direction(packed: [i32; 3]) -> Vec3 {
    values(packed, PER_UNIT).into()
}

/// `None` if it is no ray at all.
pub(crate) fn pack_ray(ray: &Ray) -> Option<[i32; 6]> {
    let [i, j, k] = pack_direction(ray.direction).filter(|_| ray.origin.is_finite())?;
    let [x, y, z] = pack_lengths(ray.origin.to_array());
    Some([x, y, z, i, j, k])
}

pub(crate) fn unpack_ray([x, y, z, i, j, k]: [i32; 6]) -> Ray {
    Ray { origin: unpack_lengths([x, y, z]).into(), direction: unpack_direction([i, j, k]) }
}

/// `None` if it is no pose at all.
pub(crate) fn pack_pose(pose: &Pose) -> Option<[i32; 7]> {
    let unit = bevy_math::Vec4::from(pose.rotation).try_normalize().filter(|_| pose.position.is_finite())?;
    let mut turn = steps(pose.rotation.to_array(), PER_UNIT);
    if !Quat::from_array(values(turn, PER_UNIT)).is_normalized() {
        turn = steps(unit.to_array(), PER_UNIT);
    }
    let ([x, y, z], [i, j, k, w]) = (pack_lengths(pose.position.to_array()), turn);
    Some([x, y, z, i, j, k, w])
}

/// For what must be somewhere: a broken pose becomes the origin.
pub(crate) fn pack_placed(pose: &Pose) -> [i32; 7] {
    pack_pose(pose).unwrap_or([0, 0, 0, 0, 0, 0, PER_UNIT as i32])
}

pub(crate) fn unpack_pose([x, y, z, i, j, k, w]: [i32; 7]) -> Pose {
    Pose::new(unpack_lengths([x, y, z]).into(), Quat::from_array(values([i, j, k, w], PER_UNIT)))
}

/// The name of a sound, tone or the like. Names are stored as text, so that new ones need no new version.
pub(crate) fn name_of(variant: impl Serialize) -> String {
    serde_json::to_value(variant).ok().and_then(|name| name.as_str().map(Into::into)).unwrap_or_default()
}

pub(crate) fn named<T: DeserializeOwned>(name: &str) -> Option<T> {
    serde_json::from_value(Value::from(name)).ok()
}
