//! Assembling with a mouse and keys. A part in the hand hovers over the joint that the pointer is on.

use std::collections::VecDeque;

use bevy_math::{Quat, Vec3, Vec3Swizzles};
use sightline_language::Blank;
use sightline_tick::{Body, Controls, Hand, Hint, Pose, Puppet, Ray, Side, Solid, Trial};
use sightline_trial::read;
use sightline_trial_grasp::{Arm, Surfaces};
use sightline_trial_guidance::Assistance;

use crate::{
    bench::{Bench, Item, Joint, Support},
    layout::{Kind, Use, flips},
    motion::SIDE,
    trial::Seen,
};

/// Metres across the floor.
const REACH: f32 = 1.6;
/// Presses that wait for the hand. More would be carried out long after they were meant.
const MAX_WAITING: usize = 4;
/// Things are this much easier to hit than they look.
const SLACK: f32 = 0.012;
/// Where a part is carried, from the head, and how far it hovers over a joint.
const CARRIED: Vec3 = Vec3::new(0.36, -0.27, -0.72);
const HOVERS: f32 = 0.04;
/// Among [`flips`]: upside down, and end for end.
const OVER: usize = 1;
const ROUND: usize = 2;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Press {
    Click,
    Use,
    Wheel,
    Drop,
}

/// What a press would do.
#[derive(Debug, Clone, Copy)]
enum Intent {
    Take(u32),
    Fit(u32),
    Put(Vec3),
    Flip(usize),
    /// On a joint or a screw, and whether that is driven in.
    Work(u32, bool),
    Drop,
}

pub struct DesktopHands {
    idle: Arm,
    working: Arm,
    /// Each with the pointer's ray.
    waiting: VecDeque<(Press, Ray)>,
    /// The held part's id, and its rotation. It stays square to the joints.
    carried: Option<(u32, Quat)>,
    work: Option<(u32, bool)>,
}

impl Default for DesktopHands {
    fn default() -> Self {
        Self {
            idle: Arm::new(Side::Left),
            working: Arm::new(SIDE),
            waiting: VecDeque::new(),
            carried: None,
            work: None,
        }
    }
}

impl Puppet for DesktopHands {
    fn hands(&mut self, trial: &dyn Trial, body: &Body, controls: Controls) -> [Option<Hand>; 2] {
        let Some(head) = body.head else { return [None; 2] };
        let ray = body.gaze.map_or(Ray { origin: head.position, direction: Vec3::Y }, |gaze| gaze.ray);
        let presses = [controls.click, controls.use_pressed, controls.wheel % 2 != 0, controls.drop];
        let presses = [Press::Click, Press::Use, Press::Wheel, Press::Drop].into_iter().zip(presses);
        self.waiting.extend(presses.filter(|(_, is_pressed)| *is_pressed).map(|(press, _)| (press, ray)));
        self.waiting.truncate(MAX_WAITING);
        if self.working.is_idle() {
            read::<Seen, _>(trial, |(bench, ..)| self.next(&bench, &head, &ray));
        }
        [&mut self.idle, &mut self.working].map(|arm| Some(arm.step(&head, 1.0)))
    }

    fn hints(&self, trial: &dyn Trial, body: &Body) -> Vec<Hint> {
        let Some(gaze) = body.gaze else { return Vec::new() };
        read::<Seen, _>(trial, |(bench, .., assistance)| hints(&bench, &assistance, &gaze.ray)).unwrap_or_default()
    }

    fn legend(&self) -> Vec<Hint> {
        let legend = [
            ("Click", "take, fit, put down"),
            ("F", "use a tool, turn a part over"),
            ("Wheel", "turn it round"),
            ("G", "let go"),
            ("1 2 3 6", "display, highlights, speech, ghost"),
        ];
        legend.map(|(control, effect)| Hint { control, effect: effect.into() }).into()
    }
}

impl DesktopHands {
    /// The hand is still: goes on with its work, starts on the next press, or carries its part after the pointer.
    fn next(&mut self, bench: &Bench, head: &Pose, ray: &Ray) {
        if let Some((target, tightens)) = self.work {
            if bench.held().is_none() || bench.is_worked(target, tightens) {
                self.work = None;
                return self.working.play(bench.hovering(target));
            }
            return self.working.play(bench.stroke(target, tightens));
        }
        let part = bench.held().map(|(item, _)| item).filter(|item| !bench.kind(item).is_tool());
        self.carried =
            part.map(|part| self.carried.filter(|it| it.0 == part.id).unwrap_or((part.id, squared(bench, part))));
        let in_joint = |joint: &Joint| {
            let (part, (_, rotation)) = part.zip(self.carried)?;
            Some(bench.seated(bench.kind(part), joint, bench.nearest_flip(joint, rotation), 0.0))
        };
        match self.waiting.pop_front().and_then(|(press, ray)| intent(bench, press, &ray)) {
            Some(Intent::Take(id)) => {
                self.working.play(bench.item(id).into_iter().flat_map(|it| bench.taking(it, head)))
            }
            Some(Intent::Fit(joint)) => {
                self.working.play(bench.joint(joint).and_then(in_joint).into_iter().flat_map(|it| bench.putting(it)));
            }
            Some(Intent::Put(point)) => {
                let Some((item, _)) = bench.held() else { return };
                let rotation = lying(bench.kind(item), item);
                self.working
                    .play(bench.putting(Pose::new(point + Vec3::Y * bench.kind(item).extent(rotation).y, rotation)));
            }
            Some(Intent::Flip(flip)) => {
                let Some((part, (_, rotation))) = part.zip(self.carried.as_mut()) else { return };
                *rotation = (*rotation * flips()[flip]).normalize();
                self.working.play(bench.bringing(Pose::new(part.pose.position, *rotation), 0.4));
            }
            Some(Intent::Work(target, tightens)) => {
                self.working.play(bench.hovering(target));
                self.work = Some((target, tightens));
            }
            Some(Intent::Drop) => self.working.open(),
            None => {
                let Some((part, (_, rotation))) = part.zip(self.carried) else { return };
                let over = aimed_joint(bench, bench.joints_for(part), ray).and_then(in_joint);
                let over = over.map(|pose| Pose { position: pose.position + Vec3::Y * HOVERS, ..pose });
                let pose = over.unwrap_or(Pose::new(head.point(CARRIED), rotation));
                let is_far = pose.rotation.dot(part.pose.rotation).abs() < 0.99;
                self.working.play(bench.bringing(pose, if is_far { 0.3 } else { 0.05 }));
            }
        }
    }
}

/// As a part would sit in the joint that it is likeliest for, and still the way up that it lay.
fn squared(bench: &Bench, part: &Item) -> Quat {
    let joint = bench.joints().min_by_key(|joint| (bench.taken_by(joint).name != part.name, !bench.is_open(joint)));
    let seated =
        |joint: &Joint| bench.seated(bench.kind(part), joint, bench.nearest_flip(joint, part.pose.rotation), 0.0);
    joint.map_or(part.pose.rotation, |joint| seated(joint).rotation)
}

/// A board that is carried flat is put down the same way up.
fn lying(kind: &Kind, item: &Item) -> Quat {
    if kind.usage == Use::Board && kind.size.min_position() == 1 { item.pose.rotation } else { item.home.rotation }
}

/// How far along a ray it enters a box, and how far it passes from that box's middle.
fn hit(ray: &Ray, pose: Pose, size: Vec3) -> Option<(f32, f32)> {
    let (local, half) = (pose.inverse(), size / 2.0 + SLACK);
    let own = Ray { origin: local.point(ray.origin), direction: local.rotation * ray.direction };
    let (enter, _) = Solid { min: -half, max: half }.crossing(&own)?;
    let is_in_reach = ray.origin.xz().distance(pose.position.xz()) <= REACH;
    is_in_reach.then(|| (enter, own.origin.reject_from(own.direction).length()))
}

/// A joint is pointed at anywhere in the room that its part would take up.
fn aimed_joint<'a>(bench: &Bench, joints: impl Iterator<Item = &'a Joint>, ray: &Ray) -> Option<&'a Joint> {
    let aimed = joints.filter_map(|joint| {
        let kind = bench.taken_by(joint);
        let (_, off) = hit(ray, bench.seated(kind, joint, 0, 0.0), kind.size + SLACK)?;
        let base = bench.position(joint.id)? - ray.origin;
        Some((off.min(base.reject_from(ray.direction).length()), joint))
    });
    aimed.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, joint)| joint)
}

/// Of screws side by side, that whose middle is pointed at. A screw goes before the board that it is in.
fn aimed_item<'a>(bench: &'a Bench, ray: &Ray) -> Option<&'a Item> {
    let aimed = bench.items().filter(|item| item.support != Support::Held).filter_map(|item| {
        let (kind, (enter, off)) = (bench.kind(item), hit(ray, item.pose, bench.kind(item).size)?);
        Some((if kind.usage == Use::Screw { (false, off) } else { (true, enter) }, item))
    });
    aimed.min_by(|a, b| a.0.0.cmp(&b.0.0).then(a.0.1.total_cmp(&b.0.1))).map(|(_, item)| item)
}

fn intent(bench: &Bench, press: Press, ray: &Ray) -> Option<Intent> {
    let Some((held, _)) = bench.held() else {
        return aimed_item(bench, ray)
            .filter(|item| press == Press::Click && bench.is_free(item))
            .map(|it| Intent::Take(it.id));
    };
    let work = || match bench.kind(held).usage {
        Use::Glue => {
            Some(Intent::Work(aimed_joint(bench, bench.joints().filter(|it| bench.takes_glue(it)), ray)?.id, true))
        }
        Use::Screwdriver => {
            aimed_item(bench, ray).filter(|it| bench.can_be_driven(it)).map(|it| Intent::Work(it.id, it.tight < 1.0))
        }
        _ => None,
    };
    // A click on a wall or on the floor is a miss, and must not drop anything.
    let put = || {
        let (room, point) = (&bench.layout.room, ray.at(bench.layout.room.cast(ray)));
        let is_on_furniture = point.y > 0.0 && (point.y - room.surface_below(point - Vec3::Y * 0.06)).abs() < 0.005;
        let is_bare = aimed_item(bench, ray).is_none_or(|item| item.support == Support::Lying);
        (is_on_furniture && is_bare && ray.origin.xz().distance(point.xz()) <= REACH).then_some(Intent::Put(point))
    };
    match (press, bench.kind(held).usage) {
        (Press::Drop, _) => Some(Intent::Drop),
        (Press::Use, Use::Board) => Some(Intent::Flip(OVER)),
        (Press::Wheel, Use::Board) => Some(Intent::Flip(ROUND)),
        (Press::Wheel, _) => None,
        (Press::Use, _) => work(),
        (Press::Click, _) => aimed_joint(bench, bench.joints_for(held), ray)
            .map(|it| Intent::Fit(it.id))
            .or_else(|| work().is_none().then(put)?),
    }
}

fn hints(bench: &Bench, assistance: &Assistance, ray: &Ray) -> Vec<Hint> {
    let name = |id: u32| {
        let own = bench.item(id).map(|item| &item.name).or(bench.joint(id).map(|joint| &joint.name))?;
        Some(assistance.activity.name_of(own).unwrap_or(own))
    };
    let held = bench.held().and_then(|(item, _)| name(item.id));
    let describe = |(press, control)| {
        let (text, item) = match intent(bench, press, ray)? {
            Intent::Take(id) if bench.item(id)?.support != Support::Lying => ("take the {item} out", name(id)?),
            Intent::Take(id) => ("take the {item}", name(id)?),
            Intent::Fit(_) => ("fit the {item} here", held?),
            Intent::Put(_) => ("put the {item} down", held?),
            Intent::Flip(_) => ("turn it over", ""),
            Intent::Work(id, _) if bench.joint(id).is_some() => ("glue the {item}", name(id)?),
            Intent::Work(id, true) => ("tighten the {item}", name(id)?),
            Intent::Work(id, false) => ("loosen the {item}", name(id)?),
            Intent::Drop => return None,
        };
        Some(Hint { control, effect: assistance.activity.language().fill(text, &[("item", Blank::Name(item))]) })
    };
    [(Press::Click, "Click"), (Press::Use, "F")].into_iter().filter_map(describe).collect()
}
