//! What a simulated cook makes of the guidance: from the words if there are any, and else from what is highlighted.

use sightline_guidance::{Step, Targets};

use crate::{
    chore::Chore,
    layout::{FixtureKind, Use},
    simulation::{Kitchen, Part, Place},
};

impl Chore {
    pub const SKILLS: usize = 6;

    /// The skill that it takes. These cut across the step types that the assistant learns about.
    pub fn skill(self, kitchen: &Kitchen) -> usize {
        let usage = |id: u32| kitchen.item(id).and_then(|item| item.usage());
        match self {
            Self::Move { what: Part::Item(id), .. } if usage(id).is_some() => 0,
            Self::Add { source: Part::Item(id), .. } if usage(id).is_some() => 2,
            Self::Move { .. } | Self::Go(_) | Self::Take(_) | Self::Add { .. } => 1,
            Self::Work { tool, .. } if matches!(usage(tool), Some(Use::Shake | Use::Pour)) => 2,
            Self::Work { .. } | Self::Strokes { .. } | Self::Confirm { .. } => 3,
            Self::Fill { .. } | Self::Drain { .. } => 4,
            Self::Turn { .. } | Self::Wait => 5,
        }
    }

    /// From a sentence, which is taken to be understood, and to make plain which things it means.
    pub fn told(kitchen: &Kitchen, step: &Step, targets: &Targets) -> Option<Self> {
        match (&step.confirmed, &step.wait) {
            (Some(_), Some(_)) => return Some(Self::Wait),
            // The button keeps a stated time.
            (Some(_), None) => {
                return Some(Self::Confirm { seconds: if step.has_fixed_time() { 0.0 } else { step.seconds } });
            }
            (None, _) => {}
        }
        let [item, to, with] =
            [&targets.item, &targets.to, &targets.with].map(|target| kitchen.part_for(target.as_ref()?));
        let fixture = |kind| kitchen.layout.fixture(kind).map(Part::Fixture);
        if step.action == "add" {
            let Part::Item(into) = kitchen.holder(item.or(to)?) else { return None };
            return Some(Self::Add { source: with?, into, amount: step.amount });
        }
        Some(match (step.action.as_str(), item?, with) {
            _ if step.wait.is_some() => Self::Wait,
            ("fetch", what, _) => Self::Move { what, to: fixture(FixtureKind::Board) },
            ("discard", what, _) => Self::Move { what, to: fixture(FixtureKind::Bin) },
            ("put", what, _) => moving(kitchen, what, to?),
            ("turn", Part::Fixture(fixture), _) => Self::Turn { fixture, level: step.amount as usize },
            ("fill", Part::Item(pot), Some(Part::Fixture(sink))) => Self::Fill { pot, sink, litres: step.amount },
            ("drain", Part::Item(pot), Some(Part::Fixture(sink))) => Self::Drain { pot, sink },
            (_, Part::Item(on), Some(Part::Item(tool))) => {
                let is_counted = step.property != "turned" && !["cut", "whisk", "mix"].contains(&step.action.as_str());
                Self::Work { tool, on, amount: is_counted.then_some(step.amount) }
            }
            _ => return None,
        })
    }

    /// From highlights alone. They cannot tell how much of something, or how hot.
    pub fn guessed(kitchen: &Kitchen, highlighted: &[Part]) -> Option<Self> {
        let item = |part: &Part| if let Part::Item(id) = part { kitchen.item(*id) } else { None };
        let items = || highlighted.iter().filter_map(item);
        let fixture =
            highlighted.iter().find_map(|part| if let Part::Fixture(index) = part { Some(*index) } else { None });
        let is_sink = fixture.is_some_and(|index| kitchen.layout.fixtures[index].kind == FixtureKind::Sink);
        if let Some(tool) = items().find(|item| item.utensil().is_some() && !item.is_vessel()) {
            let on = items().find(|item| item.id != tool.id)?.id;
            return tool.usage().is_some_and(Use::is_tool).then_some(Self::Work { tool: tool.id, on, amount: None });
        }
        let has_knob = highlighted.iter().any(|part| matches!(part, Part::Knob(_)));
        match (items().next(), fixture) {
            (Some(pot), Some(sink)) if is_sink && has_knob => {
                Some(Self::Fill { pot: pot.id, sink, litres: pot.water_litres().max(0.5) + 0.5 })
            }
            (Some(pot), Some(sink)) if is_sink => Some(Self::Drain { pot: pot.id, sink }),
            (_, Some(fixture)) if has_knob => (kitchen.level(fixture) > 0).then_some(Self::Turn { fixture, level: 0 }),
            _ => {
                // Food moves into a vessel, and a vessel onto a fixture.
                let mobility = |part: &&Part| match (part, item(part)) {
                    (Part::Fixture(_), _) => 0,
                    (_, Some(item)) if item.is_vessel() => 1,
                    _ => 2,
                };
                let (what, to) =
                    (highlighted.iter().rev().max_by_key(mobility)?, highlighted.iter().rev().min_by_key(mobility)?);
                (what != to).then(|| moving(kitchen, *what, *to))
            }
        }
    }
}

/// Something named with the place where it already is has to come out of it.
fn moving(kitchen: &Kitchen, what: Part, to: Part) -> Chore {
    let is_there = match (what, to) {
        (Part::Item(id), Part::Fixture(index)) => {
            kitchen.item(id).is_some_and(|item| item.place == Place::Resting(Some(index)))
        }
        (Part::Item(id), Part::Item(vessel)) => kitchen.item(id).and_then(|item| item.vessel()) == Some(vessel),
        _ => false,
    };
    Chore::Move { what, to: (!is_there).then_some(to) }
}
