//! A hand for the mouse, which appears only where there is something to take.

use sightline_language::Blank;
use sightline_tick::{Body, Controls, Hand, Hint, Puppet, Side, Trial};
use sightline_trial::read;
use sightline_trial_grasp::{Arm, Key};

use crate::{
    handling::{putting, taking},
    things::Things,
    trial::Seen,
};

/// The hand flies this far. For more, one must walk.
const REACH_M: f32 = 2.5;

pub struct DesktopHand {
    arm: Arm,
    is_needed: bool,
    /// A click came while the hand was still busy.
    has_click: bool,
}

impl Default for DesktopHand {
    fn default() -> Self {
        Self { arm: Arm::new(Side::Right), is_needed: false, has_click: false }
    }
}

/// What a click would do, in words and as a motion.
fn offer(things: &Things, held: Option<(u32, sightline_tick::Pose)>, body: &Body) -> Option<(String, [Key; 4])> {
    let (head, met) = (body.head?, things.meet(&body.gaze?.ray, held.map(|(id, _)| id))?);
    (met.point.distance(head.position) < REACH_M).then_some(())?;
    let words = |text, name| things.language.fill(text, &[("item", Blank::Text(name))]);
    if let Some((item, seat)) = held.and_then(|(id, seat)| Some((things.items.get(&id)?, seat))) {
        return Some((words("put {item} down here", item.name()), putting(item, seat, met.point)));
    }
    let item = things.graspable().find(|item| met.thing.as_ref().is_some_and(|(id, _)| *id == item.thing.id))?;
    Some((words("pick up {item}", item.name()), taking(item.middle(), &head)))
}

impl Puppet for DesktopHand {
    fn hands(&mut self, trial: &dyn Trial, body: &Body, controls: Controls) -> [Option<Hand>; 2] {
        self.has_click |= controls.click;
        read::<Seen, _>(trial, |(things, _, _, hands)| {
            self.is_needed |= things.graspable().next().is_some();
            let held = hands.iter().find_map(|hand| hand.item());
            if self.arm.is_idle() && std::mem::take(&mut self.has_click) {
                self.arm.play(offer(&things, held, body).into_iter().flat_map(|(_, keys)| keys));
            } else if controls.drop && self.arm.is_idle() {
                self.arm.open();
            }
        });
        [None, body.head.filter(|_| self.is_needed).map(|head| self.arm.step(&head, 1.0))]
    }

    fn hints(&self, trial: &dyn Trial, body: &Body) -> Vec<Hint> {
        let offered = |(things, _, _, hands): bevy_ecs::system::SystemParamItem<Seen>| {
            offer(&things, hands.iter().find_map(|hand| hand.item()), body)
        };
        let effect =
            (self.is_needed && self.arm.is_idle()).then(|| read::<Seen, _>(trial, offered)).flatten().flatten();
        effect.map(|(effect, _)| Hint { control: "Click", effect }).into_iter().collect()
    }

    fn legend(&self) -> Vec<Hint> {
        let all = [("Click, space", "press"), ("1, 2", "press left, right"), ("G", "let go")];
        all.into_iter()
            .take(2 + usize::from(self.is_needed))
            .map(|(control, it)| Hint { control, effect: it.into() })
            .collect()
    }
}
