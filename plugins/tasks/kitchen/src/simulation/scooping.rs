//! Spoonfuls, and cracking an egg.

use bevy_math::Vec3;
use sightline_tick::Sound;

use super::{Deed, Item, Kitchen, Portion, access::KitchenMut};
use crate::layout::Use;

/// How far beside a jar a spoon still scoops from it, and beside a vessel a spoonful or an egg still goes in.
const JAR_SLACK: f32 = 0.03;
const VESSEL_SLACK: f32 = 0.05;
/// A spoon sheds what is on it over a vessel once it leans 65 degrees sideways or 80 any way, and anywhere once it is upside down.
const LEANS: f32 = 0.9;
const ON_END: f32 = 0.17;
const UPSIDE_DOWN: f32 = -0.4;

/// An egg is knocked by coming down this far, to within this height of a rim, and rising again by this much. One that
/// is only put down is let go before it rises.
const KNOCK_DOWN: f32 = 0.02;
const KNOCK_HEIGHT: f32 = 0.05;
const KNOCK_UP: f32 = 0.012;
/// Metres a second, below which a move down is no knock.
const KNOCK_SPEED: f32 = 0.08;

/// How far the knock of an egg has come.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Knock {
    /// How far it has come down without a halt.
    down: f32,
    /// The vessel that it has come down on, and its lowest height there.
    struck: Option<(u32, f32)>,
}

impl Kitchen<'_, '_> {
    /// A knock a tick later, and the vessel over which it has just cracked the egg.
    pub(super) fn follow_egg(&self, egg: &Item, velocity: Vec3, knock: Knock) -> (Knock, Option<u32>) {
        let at = egg.grip();
        let down = if velocity.y < -KNOCK_SPEED { knock.down - velocity.y * sightline_tick::TICK_S } else { 0.0 };
        let vessel = self.vessel_below(at, VESSEL_SLACK);
        let on_rim = vessel.filter(|it| at.y - egg.height / 2.0 < it.pose.position.y + it.height + KNOCK_HEIGHT);
        let struck = match knock.struck.filter(|(id, _)| vessel.is_some_and(|vessel| vessel.id == *id)) {
            Some((id, lowest)) if at.y > lowest + KNOCK_UP && velocity.y > 0.0 => return (Knock::default(), Some(id)),
            Some((id, lowest)) => Some((id, lowest.min(at.y))),
            None => on_rim.filter(|_| down > KNOCK_DOWN).map(|vessel| (vessel.id, at.y)),
        };
        (Knock { down, struck }, None)
    }
}

impl KitchenMut<'_, '_> {
    pub(super) fn crack(&mut self, egg: u32, vessel: u32) {
        let kitchen = self.view();
        let Some((portion, at)) = kitchen.item(egg).and_then(|it| Some((kitchen.portion_of(&it)?, it.grip()))) else {
            return;
        };
        self.play(Sound::Chop, at);
        self.tell(Deed::Added { what: portion.name.clone(), onto: vessel });
        self.add(vessel, portion, true, Some(egg));
    }

    /// Fills a spoon that is in a jar, and empties one that is tipped over a vessel or dipped into it.
    pub(super) fn scoop(&mut self, side: usize, spoon: u32) {
        let kitchen = self.view();
        let Some(spoon @ Item { entity, .. }) = kitchen.item(spoon) else { return };
        let (tip, is_tipped) =
            (spoon.tip(), (spoon.pose.rotation * Vec3::X).y.abs() > LEANS || spoon.uprightness() < ON_END);
        let is_in = |it: &Item, slack| {
            it.is_in_line(tip, slack) && (-0.05..it.height + 0.02).contains(&(tip.y - it.pose.position.y))
        };
        let jar = kitchen.items_where(|it| it.usage() == Some(Use::Jar) && is_in(it, JAR_SLACK)).next();
        let load = match (spoon.spoonful().cloned(), jar) {
            (None, Some(jar)) if !is_tipped => jar.portion(1.0),
            (Some(portion), None) => {
                let vessel = kitchen.vessel_below(tip, VESSEL_SLACK).filter(|it| is_tipped || is_in(it, -0.01));
                match vessel.map(|vessel| vessel.id) {
                    Some(vessel) => self.shed(portion, vessel, tip),
                    None if spoon.uprightness() < UPSIDE_DOWN => {}
                    None => return,
                }
                None
            }
            _ => return,
        };
        self.item(entity).spoonful.into_iter().for_each(|mut spoonful| spoonful.0 = load.clone());
        self.confirm(side);
    }

    fn shed(&mut self, portion: Portion, vessel: u32, from: Vec3) {
        self.play(Sound::Shake, from);
        self.tell(Deed::Added { what: portion.name.clone(), onto: vessel });
        self.add(vessel, portion, true, None);
    }
}
