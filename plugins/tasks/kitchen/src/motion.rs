//! The hand motions of cooking, for those who have no tracked hands: the desktop's controls and the simulated cook.
//! They only make poses and grips. The kitchen senses those as it would a person's.

use std::f32::consts::TAU;

use bevy_math::{Quat, Vec3, ops};
use sightline_tick::{Pose, Side};
use sightline_trial_grasp::Key;

use crate::{
    layout::{FixtureKind, Use},
    simulation::{Item, Kitchen, LEVEL_RAD, Part},
};

/// A motion of a full hand: into position, a beat that can be repeated, and out again.
#[derive(Debug, Clone)]
pub struct Gesture {
    pub hint: &'static str,
    pub enter: Vec<Key>,
    pub beat: Vec<Key>,
    pub leave: Vec<Key>,
    pub rhythm: Rhythm,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rhythm {
    Once,
    /// Nothing happens between beats, so the hand can pause there.
    Strokes,
    /// It pours for as long as it is held.
    Stream,
    /// It goes on until the vessel has no water.
    UntilDry,
}

/// Makes motions for someone whose head is at a place.
#[derive(Clone, Copy)]
pub struct Motions<'a> {
    pub kitchen: &'a Kitchen<'a, 'a>,
    pub head: Vec3,
    /// The hand that carries and works.
    pub side: Side,
}

impl Motions<'_> {
    fn facing(&self, point: Vec3) -> Quat {
        let towards = point - self.head;
        Quat::from_rotation_y(ops::atan2(-towards.x, -towards.z))
    }

    /// Takes an item, or a new one from a supply.
    pub fn take(&self, part: Part) -> Vec<Key> {
        let Some(at) = self.kitchen.position(part) else { return Vec::new() };
        let pose = match if let Part::Item(id) = part { self.kitchen.item(id) } else { None } {
            // What has a handle is taken along it.
            Some(item) if item.utensil().is_some_and(|utensil| utensil.spec.grip.z != 0.0) => {
                Pose::upright(item.grip(), item.pose.yaw_rad())
            }
            item => Pose::new(item.map_or(at, |item| item.grip()), self.facing(at)),
        };
        vec![
            Key::new(raised(pose, 0.07), false, 0.2),
            Key::new(pose, false, 0.12),
            Key::new(pose, true, 0.05),
            Key::new(raised(pose, 0.08), true, 0.12),
        ]
    }

    /// The point at which to let go of something so that it lands in or on a part.
    pub fn landing(&self, part: Part) -> Option<Vec3> {
        let above = match part {
            Part::Item(id) => self.kitchen.item(id)?.height,
            Part::Fixture(index) if self.kitchen.layout.fixtures[index].kind == FixtureKind::Bin => 0.08,
            _ => 0.0,
        };
        Some(self.kitchen.position(part)? + Vec3::Y * above)
    }

    /// Sets the working hand's item down at a point.
    pub fn put(&self, at: Vec3) -> Vec<Key> {
        let Some((_, in_hand)) = self.kitchen.held(self.side) else { return Vec::new() };
        let pose = holding(self.facing(at), in_hand.position, at + Vec3::Y * 0.012);
        vec![
            Key::new(raised(pose, 0.07), true, 0.22),
            Key::new(pose, true, 0.14),
            Key::new(pose, false, 0.06),
            Key::new(raised(pose, 0.07), false, 0.12),
        ]
    }

    /// A hand on a knob, having turned it by so many levels since it took hold.
    pub fn on_knob(&self, fixture: usize, levels: i32, grip: bool, seconds: f32) -> Option<Key> {
        let knob = self.kitchen.layout.fixtures[fixture].knob.as_ref()?;
        let square_on = self.facing(knob.at) * Quat::from_rotation_x(-0.7 * knob.axis.y);
        Some(Key::new(
            Pose::new(knob.grip(), Quat::from_axis_angle(knob.axis, -LEVEL_RAD * levels as f32) * square_on),
            grip,
            seconds,
        ))
    }

    pub fn take_knob(&self, fixture: usize) -> Vec<Key> {
        [(false, 0.25), (true, 0.06)]
            .into_iter()
            .filter_map(|(grip, seconds)| self.on_knob(fixture, 0, grip, seconds))
            .collect()
    }

    /// Opens a door wide, or shuts it.
    pub fn swing(&self, index: usize, open: bool) -> Vec<Key> {
        let (door, from) = (&self.kitchen.layout.doors[index], self.kitchen.door(index));
        let at = |part: f32| {
            let pose = door.pose(from + (f32::from(open) - from) * part);
            Pose::new(pose.point(door.handle), pose.rotation)
        };
        let arc = (1..=6).map(|step| Key::new(at(step as f32 / 6.0), true, 0.09));
        [Key::new(at(0.0), false, 0.25), Key::new(at(0.0), true, 0.06)]
            .into_iter()
            .chain(arc)
            .chain([Key::new(at(1.0), false, 0.06)])
            .collect()
    }

    /// What the working hand's item does to a part, if anything.
    pub fn gesture(&self, part: Part) -> Option<Gesture> {
        let kitchen = self.kitchen;
        let (tool, in_hand) = kitchen.held(self.side)?;
        let target = if let Part::Item(id) = part { kitchen.item(id).filter(|item| !item.locked) } else { None };
        let fixture = if let Part::Fixture(index) = part { Some(kitchen.layout.fixtures[index].kind) } else { None };
        let food =
            target.and_then(|item| if item.food().is_some() { Some(item) } else { kitchen.contents(item.id).last() });
        let vessel = target.and_then(|item| if item.is_vessel() { Some(item) } else { kitchen.item(item.vessel()?) });
        let facing = self.facing(kitchen.position(part)?);
        let Some(spec) = tool.utensil().map(|utensil| &utensil.spec) else {
            return vessel
                .filter(|_| kitchen.cracks(Part::Item(tool.id)))
                .map(|it| cracking(&tool, in_hand, facing, &it));
        };
        let tip = in_hand.point(spec.tip);
        let mirror = if self.side == Side::Left { -1.0 } else { 1.0 };
        let rolled = |degrees: f32| facing * Quat::from_rotation_z(mirror * degrees.to_radians());
        let above = |item: Item, height: f32| item.pose.position + Vec3::Y * height;
        let rim = vessel.map_or(0.0, |vessel| vessel.height);
        // A shaker or bottle is turned over in place, and so sheds nothing on the way.
        let upturned = |hint, pose: Pose, beat, rhythm| {
            let upright = Pose::new(pose.position, facing);
            let enter = vec![Key::new(upright, true, 0.25), Key::new(pose, true, 0.25)];
            Gesture { hint, enter, beat, leave: vec![Key::new(upright, true, 0.22)], rhythm }
        };
        Some(match spec.usage {
            Use::Cut => {
                let food = food.filter(|food| kitchen.can_cut(food))?;
                let down = holding(Quat::from_rotation_y(0.4 * mirror) * rolled(-90.0), tip, above(food, 0.015));
                let up = Key::new(raised(down, 0.1), true, 0.2);
                Gesture {
                    hint: "chop the {item}",
                    enter: vec![up],
                    beat: vec![Key::new(down, true, 0.14), up],
                    leave: vec![],
                    rhythm: Rhythm::Strokes,
                }
            }
            Use::Shake => {
                let pose = holding(rolled(155.0), tip, above(food.or(vessel)?, 0.15 + rim));
                let beat = vec![
                    Key::new(pose, true, 0.1),
                    Key::flick(raised(pose, -0.06), 0.08),
                    Key::flick(pose, 0.18),
                    Key::new(pose, true, 0.2),
                ];
                upturned("season the {item}", pose, beat, Rhythm::Strokes)
            }
            Use::Pour => {
                let pose = holding(rolled(105.0), tip, above(vessel.or(food)?, 0.13 + rim));
                upturned("oil the {item}", pose, vec![Key::new(pose, true, 0.2)], Rhythm::Stream)
            }
            Use::Packet | Use::Container => {
                let pose = holding(rolled(105.0), tip, above(vessel.filter(|_| spec.loose.is_some())?, 0.13 + rim));
                upturned("pour into the {item}", pose, vec![Key::flick(pose, 0.1)], Rhythm::Stream)
            }
            Use::Stir if target.is_some_and(|it| it.usage() == Some(Use::Jar)) => {
                let (jar, dipped) = (target?, facing * Quat::from_rotation_x(-0.6));
                let at = |height: f32| Key::new(holding(dipped, tip, above(jar, jar.height + height)), true, 0.22);
                Gesture {
                    hint: "take a spoonful of the {item}",
                    enter: vec![at(0.1)],
                    beat: vec![at(-0.02)],
                    leave: vec![at(0.12)],
                    rhythm: Rhythm::Once,
                }
            }
            Use::Stir if tool.spoonful().is_some() => {
                let at = |degrees| {
                    vessel.map(|it| Key::new(holding(rolled(degrees), tip, above(it, rim + 0.07)), true, 0.25))
                };
                Gesture {
                    hint: "empty the spoon into the {item}",
                    enter: vec![at(0.0)?],
                    beat: vec![at(95.0)?],
                    leave: vec![at(0.0)?],
                    rhythm: Rhythm::Once,
                }
            }
            Use::Flip => {
                let under = holding(facing * Quat::from_rotation_x(-0.3), tip, above(food?, 0.008));
                let over = holding(rolled(115.0), tip, above(food?, 0.09));
                let beat = vec![Key::new(under, true, 0.18), Key::new(under, true, 0.1), Key::new(over, true, 0.28)];
                let clear = Key::new(raised(under, 0.14), true, 0.22);
                Gesture { hint: "flip the {item}", enter: vec![clear], beat, leave: vec![clear], rhythm: Rhythm::Once }
            }
            Use::Stir | Use::Whisk => {
                let (vessel, dipped) = (vessel?, facing * Quat::from_rotation_x(-0.95));
                let round = |turn: f32| {
                    holding(
                        dipped,
                        tip,
                        above(vessel, 0.02)
                            + Quat::from_rotation_y(turn * TAU) * Vec3::X * vessel.radius.min(0.1) / 2.0,
                    )
                };
                let (hint, seconds) =
                    if spec.usage == Use::Whisk { ("whisk in the {item}", 0.035) } else { ("stir the {item}", 0.08) };
                let beat = (1..=10).map(|step| Key::new(round(step as f32 / 10.0), true, seconds)).collect();
                let clear = Key::new(raised(round(0.0), 0.1 + rim), true, 0.2);
                Gesture {
                    hint,
                    enter: vec![clear, Key::new(round(0.0), true, 0.15)],
                    beat,
                    leave: vec![clear],
                    rhythm: Rhythm::Strokes,
                }
            }
            Use::Jar => return None,
            Use::Pan | Use::Pot | Use::Tray | Use::Plate | Use::Bowl | Use::Jug | Use::Dish => {
                let is_empty = kitchen.contents(tool.id).next().is_none();
                let waters = spec.usage == Use::Jug && is_empty && vessel.is_some() && tool.water_litres() > 0.0;
                let drains = fixture == Some(FixtureKind::Sink) && tool.water_litres() > 0.0;
                let takes_food = vessel.is_some() || matches!(fixture, Some(FixtureKind::Bin | FixtureKind::Board));
                let (hint, degrees, height) = match (drains, spec.usage) {
                    (true, _) => ("drain over the {item}", 70.0, 0.32),
                    _ if waters => ("pour water into the {item}", 70.0, tool.height + 0.05),
                    _ if !takes_food || (is_empty && vessel.is_none()) => return None,
                    (_, Use::Pot | Use::Jug) => ("tip out onto the {item}", 115.0, tool.height + 0.05),
                    _ => ("tip out onto the {item}", 70.0, tool.height + 0.05),
                };
                let over = self.landing(vessel.map_or(part, |vessel| Part::Item(vessel.id)))? + Vec3::Y * height;
                let lip = in_hand.point(Vec3::new(-mirror * tool.radius, tool.height, 0.0));
                let tilted = |part: f32, seconds| Key::new(holding(rolled(degrees * part), lip, over), true, seconds);
                let enter =
                    [tilted(0.0, 0.3)].into_iter().chain((1..=5).map(|step| tilted(step as f32 / 5.0, 0.1))).collect();
                let (rhythm, beat) = match (drains, waters) {
                    (true, _) => (Rhythm::UntilDry, tilted(1.0, 0.25)),
                    (_, true) => (Rhythm::Stream, tilted(1.0, 0.1).as_flick()),
                    _ => (Rhythm::Once, tilted(1.0, 0.25)),
                };
                Gesture { hint, enter, beat: vec![beat], leave: vec![tilted(0.0, 0.3)], rhythm }
            }
        })
    }
}

/// Knocks an egg on a vessel, and opens the hand that it has left.
fn cracking(egg: &Item, in_hand: Pose, facing: Quat, vessel: &Item) -> Gesture {
    let down = holding(
        facing,
        in_hand.point(Vec3::Y * egg.height / 2.0),
        vessel.pose.position + Vec3::Y * (vessel.height + 0.03),
    );
    let up = raised(down, 0.08);
    let (enter, leave) = (vec![Key::new(up, true, 0.25), Key::new(up, true, 0.1)], vec![Key::new(up, false, 0.15)]);
    Gesture {
        hint: "crack it into the {item}",
        enter,
        beat: vec![Key::flick(down, 0.15), Key::flick(up, 0.2)],
        leave,
        rhythm: Rhythm::Once,
    }
}

fn raised(pose: Pose, height: f32) -> Pose {
    Pose::new(pose.position + Vec3::Y * height, pose.rotation)
}

/// The hand with that rotation which brings a point of its own space to a point of the world.
fn holding(rotation: Quat, in_hand: Vec3, in_world: Vec3) -> Pose {
    Pose::new(in_world - rotation * in_hand, rotation)
}
