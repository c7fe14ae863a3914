//! What a cue means at the workbench, as things stand.

use bevy_ecs::prelude::*;
use sightline_guidance::{Cue, Target};
use sightline_trial_cues::{Cues, Indicated};
use sightline_trial_guidance::Guidance;

use crate::bench::{Bench, Support};

/// Things are given by their ids.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Chore {
    Fit { part: u32, joint: u32 },
    Glue { tool: u32, joint: u32 },
    Drive { tool: u32, screw: u32, tightens: bool },
    Remove(u32),
}

impl Chore {
    /// Its things, in the order in which they are wanted.
    pub fn things(self) -> impl Iterator<Item = u32> {
        let (first, second) = match self {
            Self::Fit { part: first, joint: second }
            | Self::Glue { tool: first, joint: second }
            | Self::Drive { tool: first, screw: second, .. } => (first, Some(second)),
            Self::Remove(part) => (part, None),
        };
        [first].into_iter().chain(second)
    }
}

impl Bench<'_, '_> {
    /// `None` for a wait, or a step that is confirmed.
    pub fn chore(&self, cue: &Cue) -> Option<Chore> {
        let thing = |target: &Option<Target>| match target.as_ref()? {
            Target::Thing(id) => Some(*id),
            // One in the hand, or else any that lies about.
            Target::Supply(kind) => {
                let loose =
                    self.items().filter(|item| *item.name == **kind && !matches!(item.support, Support::Fitted(_)));
                loose.min_by_key(|item| item.support != Support::Held).map(|item| item.id)
            }
        };
        let (item, with) = (thing(&cue.targets.item)?, thing(&cue.targets.with));
        Some(match cue.step.action.as_str() {
            "fit" => Chore::Fit { part: item, joint: thing(&cue.targets.to)? },
            "glue" => Chore::Glue { tool: with?, joint: item },
            action @ ("screw" | "unscrew") => Chore::Drive { tool: with?, screw: item, tightens: action == "screw" },
            "remove" => Chore::Remove(item),
            _ => return None,
        })
    }
}

/// Tells the modalities what the cue is about.
pub fn indicate(bench: Bench, guidance: Guidance, cues: Cues, mut indicated: ResMut<Indicated>) {
    let chore = guidance.cue().and_then(|cue| bench.chore(&cue));
    indicated.things = chore.into_iter().flat_map(Chore::things).collect();
    indicated.next = indicated.things.iter().find(|id| !bench.is_in_hand(**id)).and_then(|id| bench.position(*id));
    indicated.mistaken = cues.mistake().and_then(|mistake| bench.position(mistake.thing));
    indicated.ghost = chore.and_then(|chore| {
        let item = bench.item(chore.things().next()?)?;
        let pose = match chore {
            Chore::Fit { joint, .. } => bench.seated(bench.kind(item), bench.joint(joint)?, 0, 0.0),
            Chore::Glue { joint: target, .. } | Chore::Drive { screw: target, .. } => bench.at_work(item, target)?,
            Chore::Remove(_) => item.home,
        };
        Some((item.name.clone(), pose))
    });
}
