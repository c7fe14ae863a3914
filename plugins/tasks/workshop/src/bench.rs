//! The state of the workbench, and how systems get at it. Each part, tool and joint is an entity.

use std::{ops::Deref, sync::Arc};

use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_math::Vec3;
use sightline_guidance::{Activity, Value};
use sightline_tick::{Pose, Signal, Sound};
use sightline_trial::{Clock, Signals};
use sightline_trial_grasp::{Grasp, Head};
use sightline_trial_guidance::Observed;

use crate::{
    layout::{Kind, Layout, MAX_EACH},
    tools::Ratchet,
};

/// A part or a tool.
#[derive(Component, Debug, Clone)]
#[non_exhaustive]
pub struct Item {
    /// On the stage and in the recording.
    pub id: u32,
    /// Its name in the scene and in activities, such as `leg`.
    pub name: Arc<str>,
    /// Of its middle.
    pub pose: Pose,
    /// What holds it up.
    pub support: Support,
    /// How far a screw is driven in, from 0 to 1.
    pub tight: f32,
    pub(crate) kind: usize,
    pub(crate) home: Pose,
    pub(crate) ratchet: Option<Ratchet>,
}

/// What holds an item up.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Support {
    /// The furniture.
    Lying,
    /// A hand.
    Held,
    /// Nothing, and it falls at so many metres a second.
    Falling(f32),
    /// The [`Joint`] with that id.
    Fitted(u32),
}

/// A place that takes one part.
#[derive(Component, Debug, Clone)]
#[non_exhaustive]
pub struct Joint {
    /// On the stage and in the recording.
    pub id: u32,
    /// Its name in the scene and in activities.
    pub name: Arc<str>,
    /// How much glue is in it. 1 is enough.
    pub glue: f32,
    /// How far that has set, from 0 to 1.
    pub set: f32,
    /// Whether the activity glues it, and the seconds that its glue takes to set.
    pub(crate) is_glued: bool,
    pub(crate) sets_in_s: f32,
}

impl Joint {
    /// Its place among the layout's.
    pub(crate) fn index(&self) -> usize {
        self.id as usize - MAX_EACH
    }
}

/// What the scene has, and where.
#[derive(Resource)]
pub struct Furnishing(pub Arc<Layout>);

impl Deref for Furnishing {
    type Target = Layout;

    fn deref(&self) -> &Layout {
        &self.0
    }
}

/// Lays out the things that an activity declares and the joints that it fills, so that a room can serve several
/// pieces. Gives the id and kind of each joint and tool: a part is unknown to the assistant until it is fitted.
pub fn furnish(world: &mut World, layout: &Layout, activity: &Activity) -> Vec<(u32, Arc<str>)> {
    let mut things = Vec::new();
    let kinds = layout.kinds.iter().enumerate().filter(|(_, kind)| activity.name_of(&kind.name).is_some());
    let items = kinds.flat_map(|(index, kind)| kind.homes().map(move |home| (index, kind, home)));
    for ((index, kind, home), id) in items.zip(2 * MAX_EACH as u32..) {
        let (name, support) = (kind.name.clone(), Support::Lying);
        things.extend(kind.is_tool().then(|| (id, name.clone())));
        world.spawn(Item { id, name, pose: home, support, tight: 0.0, kind: index, home, ratchet: None });
    }
    for (joint, id) in layout.joints.iter().zip(MAX_EACH as u32..) {
        let step =
            |action: &str| activity.steps().iter().find(|step| step.action == action && step.item == *joint.name);
        if activity.steps().iter().any(|step| step.to.as_deref() == Some(&joint.name)) {
            let (is_glued, sets_in_s) = (step("glue").is_some(), step("set").map_or(1.0, |wait| wait.seconds));
            things.push((id, joint.name.clone()));
            world.spawn(Joint { id, name: joint.name.clone(), glue: 0.0, set: 0.0, is_glued, sets_in_s });
        }
    }
    things
}

/// Reads the workbench.
#[derive(SystemParam)]
pub struct Bench<'w, 's> {
    pub layout: Res<'w, Furnishing>,
    pub head: Res<'w, Head>,
    items: Query<'w, 's, &'static Item>,
    joints: Query<'w, 's, &'static Joint>,
    pub hands: Query<'w, 's, &'static Grasp>,
}

/// Changes the workbench, and reports what was done.
#[derive(SystemParam)]
pub struct BenchMut<'w, 's> {
    pub layout: Res<'w, Furnishing>,
    pub clock: Res<'w, Clock>,
    head: Res<'w, Head>,
    items: Query<'w, 's, &'static mut Item>,
    joints: Query<'w, 's, &'static mut Joint>,
    pub hands: Query<'w, 's, &'static mut Grasp>,
    pub observed: MessageWriter<'w, Observed>,
    pub signals: ResMut<'w, Signals>,
}

impl Bench<'_, '_> {
    /// By id, since a query's own order must never decide anything.
    pub fn items(&self) -> std::vec::IntoIter<&Item> {
        let mut all = Vec::from_iter(self.items.iter());
        all.sort_unstable_by_key(|item| item.id);
        all.into_iter()
    }

    /// By id.
    pub fn joints(&self) -> std::vec::IntoIter<&Joint> {
        let mut all = Vec::from_iter(self.joints.iter());
        all.sort_unstable_by_key(|joint| joint.id);
        all.into_iter()
    }

    pub fn item(&self, id: u32) -> Option<&Item> {
        self.items.iter().find(|item| item.id == id)
    }

    pub fn joint(&self, id: u32) -> Option<&Joint> {
        self.joints.iter().find(|joint| joint.id == id)
    }

    pub fn kind(&self, item: &Item) -> &Kind {
        &self.layout.kinds[item.kind]
    }

    /// The kind that belongs in a joint.
    pub fn taken_by(&self, joint: &Joint) -> &Kind {
        &self.layout.kinds[self.layout.joints[joint.index()].takes]
    }

    /// The part in a joint.
    pub fn occupant(&self, joint: &Joint) -> Option<&Item> {
        self.items.iter().find(|item| item.support == Support::Fitted(joint.id))
    }

    /// Whether a joint is empty, and all that it is on is there.
    pub fn is_open(&self, joint: &Joint) -> bool {
        let is_filled = |&under: &usize| {
            let part = self.joints.iter().find(|it| it.index() == under).and_then(|it| self.occupant(it));
            part.is_some_and(|part| part.kind == self.layout.joints[under].takes)
        };
        self.occupant(joint).is_none() && self.layout.joints[joint.index()].on.iter().all(is_filled)
    }

    /// Whether an item can be lifted: it is no screw that has been driven, and no part is in or on it.
    pub fn is_free(&self, item: &Item) -> bool {
        let Support::Fitted(own) = item.support else { return true };
        item.tight == 0.0 && self.joints_on(own).all(|joint| self.occupant(joint).is_none())
    }

    /// Those that are in or on the part in the joint with that id.
    pub fn joints_on(&self, under: u32) -> impl Iterator<Item = &Joint> {
        self.joints().filter(move |joint| self.layout.joints[joint.index()].on.contains(&(under as usize - MAX_EACH)))
    }

    /// Of an item or a joint.
    pub fn position(&self, id: u32) -> Option<Vec3> {
        let joint = || self.joint(id).map(|joint| self.layout.joints[joint.index()].pose.position);
        self.item(id).map(|item| item.pose.position).or_else(joint)
    }

    pub fn is_in_hand(&self, id: u32) -> bool {
        self.hands.iter().any(|hand| hand.item().is_some_and(|(held, _)| held == id))
    }
}

impl<'s> BenchMut<'_, 's> {
    pub fn view(&self) -> Bench<'_, 's> {
        Bench {
            layout: Res::clone(&self.layout),
            head: Res::clone(&self.head),
            items: self.items.as_readonly(),
            joints: self.joints.as_readonly(),
            hands: self.hands.as_readonly(),
        }
    }

    pub fn item(&mut self, id: u32) -> Option<&mut Item> {
        self.items.iter_mut().find(|item| item.id == id).map(Mut::into_inner)
    }

    pub fn joint(&mut self, id: u32) -> Option<&mut Joint> {
        self.joints.iter_mut().find(|joint| joint.id == id).map(Mut::into_inner)
    }

    /// Tells the assistant that an action set a property of an item or a joint, and records that unless it goes on by itself.
    pub fn report(&mut self, action: &'static str, thing: u32, property: &str, value: Value) {
        let bench = self.view();
        let name = bench.item(thing).map(|item| &item.name).or(bench.joint(thing).map(|joint| &joint.name));
        let Some(kind) = name.cloned() else { return };
        let did = Observed::Did { action, thing, kind, sets: Some((property.into(), value)) };
        if let Some(data) = did.action().filter(|_| action != "set") {
            self.signals.event("action", data);
        }
        self.observed.write(did);
    }

    pub fn play(&mut self, sound: Sound, at: Vec3) {
        self.signals.push(Signal::Play(sound, at));
    }
}
