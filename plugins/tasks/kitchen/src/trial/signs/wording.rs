//! The line under a cue that says what the kitchen is waiting for or, in a lesson, how it is done.

use sightline_language::Blank;
use sightline_tick::Side;
use sightline_trial_cues::Device;
use sightline_trial_grasp::SIDES;

use crate::{
    chore::Chore,
    layout::{FixtureKind, Use},
    simulation::Part,
    trial::Meal,
};

impl Meal<'_, '_> {
    pub(in crate::trial) fn errand_line(&self) -> Option<String> {
        let (chore, seen, count) = self.errand()?;
        let language = self.cues.language();
        if self.cues.is_teaching() {
            return Some(language.words(self.how(chore)[self.cues.device() as usize]).into());
        }
        let (text, errand) =
            (if count > 1 { "Now: {errand} ({number} of {count})" } else { "Now: {errand}" }, self.what(chore)?);
        let blanks =
            [("errand", Blank::Text(&errand)), ("number", Blank::number(seen + 1)), ("count", Blank::number(count))];
        Some(language.fill(text, &blanks))
    }

    fn usage_of(&self, part: Part) -> Option<Use> {
        if let Part::Item(id) = part { self.kitchen.item(id)?.usage() } else { None }
    }

    fn what(&self, chore: Chore) -> Option<String> {
        let kind = |fixture: usize| self.kitchen.layout.fixtures[fixture].kind;
        Some(match chore {
            Chore::Go(part) => self.phrase("go to the {item}", &[part]),
            Chore::Take(part) => self.phrase("take the {item}", &[part]),
            Chore::Move { what, to: Some(to @ Part::Item(_)) } => {
                self.phrase("tip the {item} into the {to}", &[what, to])
            }
            Chore::Move { what, to: Some(to @ Part::Fixture(index)) } => match kind(index) {
                FixtureKind::Oven | FixtureKind::Bin => self.phrase("put the {item} in the {to}", &[what, to]),
                _ => self.phrase("put the {item} on the {to}", &[what, to]),
            },
            Chore::Move { what, .. } => self.phrase("put the {item} on the worktop", &[what]),
            Chore::Strokes { tool, on, .. } => {
                let text = match self.usage_of(Part::Item(tool))? {
                    Use::Cut => "chop the {item} with the {with}",
                    Use::Flip => "turn the food over with the {with}",
                    _ => "stir the {item} with the {with}",
                };
                self.phrase(text, &[Part::Item(on), Part::Item(tool)])
            }
            Chore::Add { source, into, .. } => {
                let text = match self.usage_of(source) {
                    Some(Use::Jar) => "spoon the {item} into the {to}",
                    Some(Use::Shake) => "shake the {item} into the {to}",
                    Some(_) => "pour the {item} into the {to}",
                    None if self.kitchen.cracks(source) => "crack the {item} into the {to}",
                    None => "put the {item} into the {to}",
                };
                self.phrase(text, &[source, Part::Item(into)])
            }
            Chore::Turn { fixture, level } => {
                let (language, kind) = (self.cues.language(), kind(fixture));
                let level = Blank::Text(language.words(kind.levels()[level]));
                language.fill("turn the {item} to {level}", &[("item", Blank::Name(kind.name())), ("level", level)])
            }
            Chore::Fill { pot, .. } => self.phrase("fill the {item} at the tap", &[Part::Item(pot)]),
            Chore::Drain { pot, .. } => self.phrase("drain the {item} over the sink", &[Part::Item(pot)]),
            Chore::Work { .. } | Chore::Confirm { .. } | Chore::Wait => return None,
        })
    }

    /// For each [`Device`].
    fn how(&self, chore: Chore) -> [&'static str; Device::COUNT] {
        let held = |side: Side| self.kitchen.held(side).map(|(item, _)| Part::Item(item.id));
        let wanted = chore.parts().into_iter().next();
        let is_in_hand = SIDES.into_iter().any(|side| wanted.is_some() && held(side) == wanted);
        let is_busy = SIDES.into_iter().any(|side| held(side).is_some());
        let everywhere = |desk, headset| [desk, headset, headset];
        match (chore, wanted.and_then(|part| self.usage_of(part))) {
            (Chore::Go(_), _) => [
                "Walk with W, A, S and D. Hold the right mouse button and move the mouse to look round.",
                "Walk, or push the stick forward, aim at the floor and let go. Push it sideways to turn.",
                "Walk, or point at the floor and pinch to jump there.",
            ],
            (Chore::Turn { .. }, _) => [
                "Point at the knob and turn the mouse wheel.",
                "Squeeze the grip on the knob, twist your wrist, and let go.",
                "Pinch the knob, twist your wrist, and let go.",
            ],
            _ if !is_in_hand && is_busy => [
                "First put down what you hold: click on the worktop.",
                "First put down what you hold: let go of the grip over the worktop.",
                "First put down what you hold: open your hand over the worktop.",
            ],
            _ if !is_in_hand => [
                "Go close, point at it and click to pick it up.",
                "Reach for it, then squeeze the grip and keep it squeezed.",
                "Reach for it, then close your hand and keep it closed.",
            ],
            (_, Some(Use::Cut)) => everywhere(
                "Point at the food and press F for each stroke.",
                "With your thumb up, bring the knife down into the food, again and again.",
            ),
            (_, Some(Use::Shake)) => {
                everywhere("Point at the food and press F.", "Turn the shaker upside down over the food, and shake it.")
            }
            (Chore::Add { .. }, Some(_)) => everywhere(
                "Point at the food and hold F for a moment.",
                "Tilt it over the food until it pours, and then hold it upright again.",
            ),
            (Chore::Strokes { .. }, _) => everywhere("Point at the food and press F.", "Work the food with it."),
            _ => [
                "Go close, and click where it should go.",
                "Hold it just over its place, and let go of the grip.",
                "Hold it just over its place, and open your hand.",
            ],
        }
    }
}
