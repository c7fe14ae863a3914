//! The `[task]` table of a scene: the parts, the tools and the joints. docs/reference/workshop.md explains each key.

use std::{collections::BTreeMap, f32::consts::PI, ops::Range, sync::Arc};

use bevy_math::{EulerRot, Quat, Vec3};
use serde::Deserialize;
use sightline_files::{Problem, Problems, Source, Spanned, suggest};
use sightline_scene::Scene;
use sightline_tick::{Pose, Room};
use sightline_trial_grasp::can_be_reached;

/// Of joints, and of parts and tools together. Their ids on the stage are spaced by this.
pub const MAX_EACH: usize = 500;
/// The models that show where a part goes, and glue.
pub const MARK: &str = "joint-mark";
pub const GLUE: &str = "glue-bead";

#[derive(Deserialize)]
struct File {
    task: Written,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    switches: Option<Stand>,
    #[serde(default)]
    parts: BTreeMap<String, Spanned<Kind>>,
    #[serde(default)]
    joints: BTreeMap<String, Spanned<WrittenJoint>>,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stand {
    at: Vec3,
    #[serde(default)]
    yaw_deg: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenJoint {
    takes: String,
    at: Vec3,
    #[serde(default)]
    yaw_deg: f32,
    #[serde(default)]
    on: Vec<String>,
}

/// Where a part or a tool starts.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lie {
    /// The point of the surface under its middle.
    at: Vec3,
    #[serde(default)]
    turn_deg: Vec3,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Use {
    #[default]
    Board,
    Screw,
    Glue,
    Screwdriver,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Axis {
    X,
    Y,
    Z,
}

/// A kind of part or tool: a box about its model's origin.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Kind {
    /// Also that of its model.
    #[serde(skip)]
    pub name: Arc<str>,
    #[serde(default, rename = "use")]
    pub usage: Use,
    pub size: Vec3,
    /// Half a turn about these leaves it the same.
    #[serde(default)]
    symmetric: Vec<Axis>,
    /// The end of a tool that works.
    #[serde(default)]
    pub tip: Vec3,
    lies: Vec<Lie>,
}

/// A place that takes one part.
#[derive(Debug, Clone)]
pub struct JointSpec {
    pub name: Arc<str>,
    /// A kind.
    pub takes: usize,
    /// Of the point under the part's middle, or of a hole's mouth.
    pub pose: Pose,
    /// The joints whose parts it is in or on.
    pub on: Vec<usize>,
}

#[derive(Debug, Clone)]
pub struct Layout {
    pub room: Room,
    pub switches: Pose,
    pub kinds: Vec<Kind>,
    pub joints: Vec<JointSpec>,
}

/// The half turns that leave a box where it is, after no turn at all.
pub fn flips() -> [Quat; 4] {
    [Quat::IDENTITY, Quat::from_rotation_x(PI), Quat::from_rotation_y(PI), Quat::from_rotation_z(PI)]
}

impl Kind {
    pub fn is_tool(&self) -> bool {
        matches!(self.usage, Use::Glue | Use::Screwdriver)
    }

    /// Whether it is the right way round after that one of [`flips`].
    pub fn is_same_after(&self, flip: usize) -> bool {
        let has = |flip: usize| self.symmetric.iter().any(|axis| *axis as usize + 1 == flip);
        // Two half turns make the third.
        flip == 0 || self.usage == Use::Screw || has(flip) || (1..4).filter(|&other| has(other)).count() > 1
    }

    /// Half its size along the world's axes, when it is turned so.
    pub fn extent(&self, rotation: Quat) -> Vec3 {
        Vec3::AXES.into_iter().map(|axis| (rotation * (axis * self.size / 2.0)).abs()).sum()
    }

    /// The pose of each at the start.
    pub fn homes(&self) -> impl Iterator<Item = Pose> {
        self.lies.iter().map(|Lie { at, turn_deg }| {
            let turn = turn_deg.map(f32::to_radians);
            let rotation = Quat::from_euler(EulerRot::YZX, turn.y, turn.z, turn.x);
            Pose::new(*at + Vec3::Y * self.extent(rotation).y, rotation)
        })
    }
}

/// Where an entry is written.
struct Origin<'a>(&'a Source, Range<usize>);

impl Origin<'_> {
    fn problem(&self, message: impl Into<String>, remedy: impl Into<String>) -> Problem {
        self.0.problem(self.1.clone(), message, remedy)
    }
}

impl Layout {
    /// A later file's entry replaces an earlier one of the same name. `source` is the scene's own file.
    pub fn of(scene: &Scene, source: &Source) -> Result<Self, Problems> {
        let (mut kinds, mut joints, mut switches) = (BTreeMap::new(), BTreeMap::new(), None);
        for file in scene.task_files() {
            fn placed<T>(
                file: &Source,
                entries: BTreeMap<String, Spanned<T>>,
            ) -> impl Iterator<Item = (String, (Origin<'_>, T))> {
                entries.into_iter().map(|(name, entry)| (name, (Origin(file, entry.span()), entry.into_inner())))
            }
            let written = file.parse::<File>("scene", 1)?.task;
            kinds.extend(placed(file, written.parts));
            joints.extend(placed(file, written.joints));
            switches = written.switches.or(switches);
        }
        let mut problems = Problems::default();
        let whole = |message: String, remedy: &str| source.problem(0..0, message, remedy);
        let Some(switches) = switches.filter(|it| it.at.is_finite() && it.yaw_deg.is_finite() && !joints.is_empty())
        else {
            let remedy = "Add `include = [\"workshop\"]`, or a `[task]` table with `switches`, `parts` and `joints`.";
            return Err(whole("this scene is no workshop".into(), remedy).into());
        };
        if joints.len().max(kinds.values().map(|(_, kind)| kind.lies.len()).sum()) > MAX_EACH {
            return Err(whole(format!("there are more than {MAX_EACH} parts or joints"), "Remove some.").into());
        }
        for model in [MARK, GLUE].into_iter().filter(|model| scene.model_names().all(|it| it != *model)) {
            problems.push(whole(format!("the scene has no model `{model}`"), "Add `include = [\"workshop/tools\"]`."));
        }
        for (name, (origin, kind)) in &kinds {
            kind_faults(name, kind, scene).for_each(|(message, remedy)| problems.push(origin.problem(message, remedy)));
        }
        let mut joint = |(name, (origin, written)): (&String, &(Origin, WrittenJoint))| {
            let mut fault = |message: String, remedy: String| problems.push(origin.problem(message, remedy));
            let takes = kinds.iter().position(|(kind, (_, it))| *kind == written.takes && !it.is_tool());
            if takes.is_none() {
                let parts = kinds.iter().filter(|(_, (_, kind))| !kind.is_tool()).map(|(name, _)| name.as_str());
                fault(format!("unknown part `{}`", written.takes), suggest(&written.takes, parts));
            }
            if kinds.contains_key(name) {
                fault(format!("a part and a joint are both called `{name}`"), "Rename one.".into());
            }
            place_fault(scene.room(), written.at, written.yaw_deg).into_iter().for_each(|it| fault(it.0, it.1));
            let on = written.on.iter().filter_map(|under| {
                let found = joints.keys().position(|other| other == under && other != name);
                let others = joints.keys().filter(|other| *other != name).map(String::as_str);
                found.is_none().then(|| fault(format!("unknown joint `{under}`"), suggest(under, others)));
                found
            });
            let pose = Pose::upright(written.at, written.yaw_deg.to_radians());
            JointSpec { name: name.as_str().into(), takes: takes.unwrap_or(0), pose, on: on.collect() }
        };
        let joints = joints.iter().map(&mut joint).collect();
        problems.or(Self {
            room: scene.room().clone(),
            switches: Pose::upright(switches.at, switches.yaw_deg.to_radians()),
            kinds: kinds.into_iter().map(|(name, (_, kind))| Kind { name: name.into(), ..kind }).collect(),
            joints,
        })
    }

    pub fn kind(&self, name: &str) -> Option<&Kind> {
        self.kinds.iter().find(|kind| &*kind.name == name)
    }

    pub fn joint(&self, name: &str) -> Option<usize> {
        self.joints.iter().position(|joint| &*joint.name == name)
    }
}

fn kind_faults(name: &str, kind: &Kind, scene: &Scene) -> impl Iterator<Item = (String, String)> {
    let has_model = scene.model_names().any(|model| model == name);
    let is_sized = kind.size.cmpge(Vec3::splat(0.001)).all() && kind.size.cmple(Vec3::splat(2.0)).all();
    let has_tip = !kind.is_tool() || (0.01..=1.0).contains(&kind.tip.length());
    let faults = [
        (!has_model).then(|| (format!("the scene has no model `{name}`"), suggest(name, scene.model_names()))),
        (!is_sized).then(|| ("`size` is out of range".into(), "Give metres, from 0.001 to 2.".into())),
        (!has_tip)
            .then(|| ("this tool has no `tip`".into(), "Give its working end, in metres from its middle.".into())),
    ];
    let lies = kind.lies.iter().map(|lie| place_fault(scene.room(), lie.at, lie.turn_deg.element_sum()));
    faults.into_iter().chain(lies).flatten()
}

fn place_fault(room: &Room, at: Vec3, angle_deg: f32) -> Option<(String, String)> {
    let (message, remedy) = match () {
        () if !room.inside.contains(at) => (format!("{at} is outside the room"), "Give metres within `room.inside`."),
        () if !can_be_reached(room, at) => (format!("nobody can stand within reach of {at}"), "Move it."),
        () if !angle_deg.is_finite() => ("an angle is not a number".into(), "Give degrees."),
        () => return None,
    };
    Some((message, remedy.into()))
}
