//! The acts by which a simulated cook does a chore, and its slips.

use bevy_math::Vec3;
use rand::seq::IteratorRandom;
use sightline_tick::Side;

use super::{
    SimulatedCook,
    body::{Act, Until},
};
use crate::{
    chore::Chore,
    layout::Use,
    simulation::{Kitchen, Part, Place},
};

/// The oil that stands for an amount that a recipe does not measure.
const SOME_OIL_ML: f32 = 8.0;

impl SimulatedCook {
    /// The acts that make up a chore, or a slip's version of it.
    pub(super) fn acts(&mut self, kitchen: &Kitchen, chore: Chore, side: Side) -> Vec<Act> {
        let slips = self.happens(self.person.slips);
        let held = kitchen.held(side).map(|(item, _)| Part::Item(item.id));
        let take = |part: Part| {
            if held == Some(part) {
                vec![]
            } else {
                held.map(|_| Act::Put(None)).into_iter().chain([Act::Take(part)]).collect()
            }
        };
        let (first, then): (Vec<Act>, Vec<Act>) = match chore {
            Chore::Go(part) => (vec![], vec![Act::Go(part)]),
            Chore::Take(part) => (take(part), vec![]),
            Chore::Strokes { tool, on, count } => {
                (take(Part::Item(tool)), vec![Act::Work(Part::Item(on), Until::Beats(count))])
            }
            Chore::Add { source, into, amount } => self.adding(kitchen, source, into, amount, slips, &take),
            // A mixture is moved by tipping its vessel.
            Chore::Move { what, to: Some(to) } if kitchen.holder(what) != what || are_vessels(kitchen, [what, to]) => {
                (take(kitchen.holder(what)), vec![Act::Work(to, Until::Beats(1))])
            }
            Chore::Move { what: Part::Supply(food), to } if slips && self.happens(0.5) => {
                let foods = &kitchen.layout.foods;
                let beside =
                    (0..foods.len()).filter(|&other| other != food && foods[other].at.distance(foods[food].at) < 0.5);
                (take(Part::Supply(beside.choose(&mut self.random).unwrap_or(food))), vec![Act::Put(to)])
            }
            Chore::Move { what, to } => {
                let item = if let Part::Item(id) = what { kitchen.item(id) } else { None };
                let goes_on_plate = matches!(to, Some(Part::Item(id)) if kitchen.item(id).and_then(|item| item.usage()) == Some(Use::Plate));
                let vessel = item.and_then(|item| item.vessel()).and_then(|id| kitchen.item(id));
                let tipped = vessel.filter(|vessel| {
                    goes_on_plate && vessel.water_litres() == 0.0 && kitchen.contents(vessel.id).count() == 1
                });
                match (tipped, to) {
                    (Some(vessel), Some(plate)) => {
                        (take(Part::Item(vessel.id)), vec![Act::Work(plate, Until::Beats(1))])
                    }
                    (None, Some(to)) if slips && item.is_none_or(|item| item.food().is_some()) => {
                        (take(what), vec![Act::Fumble(to)])
                    }
                    (_, Some(place)) => (make_room(kitchen, place, what, &take), vec![Act::Put(to)]),
                    _ => (take(what), vec![Act::Put(to)]),
                }
            }
            Chore::Work { tool, on, amount } => {
                let (tool, until) = self.work(kitchen, tool, on, amount, slips);
                (take(Part::Item(tool)), vec![Act::Work(Part::Item(on), until)])
            }
            Chore::Turn { fixture, level } => {
                let level = if slips && level > 0 { level % 3 + 1 } else { level };
                (vec![], vec![Act::Turn { fixture, level }])
            }
            Chore::Fill { pot, sink, litres } => {
                let is_there = kitchen.item(pot).is_some_and(|pot| pot.place == Place::Resting(Some(sink)));
                let bring = [
                    make_room(kitchen, Part::Fixture(sink), Part::Item(pot), &take),
                    vec![Act::Put(Some(Part::Fixture(sink)))],
                ]
                .concat();
                (
                    if is_there { vec![] } else { bring },
                    vec![Act::Turn { fixture: sink, level: 1 }, Act::Watch { pot, sink, litres }],
                )
            }
            Chore::Drain { pot, sink } => {
                // A tap that was left running would fill the pot again.
                let tap_off = (kitchen.level(sink) > 0).then_some(Act::Turn { fixture: sink, level: 0 });
                let first = tap_off.into_iter().chain(take(Part::Item(pot))).collect();
                (first, vec![Act::Work(Part::Fixture(sink), Until::Dry)])
            }
            Chore::Confirm { .. } | Chore::Wait => (vec![], vec![]),
        };
        [first, then].concat()
    }

    /// What is taken, and what is then done with it, to add an ingredient.
    fn adding(
        &mut self,
        kitchen: &Kitchen,
        source: Part,
        into: u32,
        amount: f32,
        slips: bool,
        take: &dyn Fn(Part) -> Vec<Act>,
    ) -> (Vec<Act>, Vec<Act>) {
        let work = |until| vec![Act::Work(Part::Item(into), until)];
        let item = if let Part::Item(id) = source { kitchen.item(id) } else { None };
        match (item.and_then(|item| item.usage()), kitchen.utensil(Use::Stir)) {
            (Some(Use::Jar), Some(spoon)) => {
                let scoop = spoon.spoonful().is_none().then_some(Act::Work(source, Until::Beats(1)));
                (take(Part::Item(spoon.id)), scoop.into_iter().chain(work(Until::Beats(1))).collect())
            }
            (Some(Use::Shake), _) => (take(source), work(Until::Beats(1))),
            (Some(Use::Pour), _) => {
                (take(source), work(Until::Oil(into, kitchen.item(into).map_or(0.0, |it| it.oil_ml) + SOME_OIL_ML)))
            }
            (Some(Use::Packet), _) if slips && self.happens(0.5) => {
                let others = kitchen.items().filter(|it| it.usage() == Some(Use::Packet)).map(|it| Part::Item(it.id));
                let other = others.filter(|other| *other != source).choose(&mut self.random);
                (take(other.unwrap_or(source)), work(Until::Beats(5)))
            }
            (Some(_), _) => (take(source), work(Until::Added(into, amount * if slips { 1.6 } else { 1.0 }))),
            (None, _) if slips && kitchen.holder(source) == source => {
                (take(source), vec![Act::Fumble(Part::Item(into))])
            }
            (None, _) if kitchen.cracks(source) || kitchen.holder(source) != source => {
                (take(kitchen.holder(source)), work(Until::Beats(1)))
            }
            (None, _) => (make_room(kitchen, Part::Item(into), source, take), vec![Act::Put(Some(Part::Item(into)))]),
        }
    }

    /// The tool that is really taken, and how long it is used.
    fn work(&mut self, kitchen: &Kitchen, tool: u32, on: u32, amount: Option<f32>, slips: bool) -> (u32, Until) {
        let (Some(utensil), Some(food)) = (kitchen.item(tool), kitchen.item(on)) else {
            return (tool, Until::Beats(0));
        };
        let lacking = |so_far: u32| (amount.unwrap_or(1.0) as u32).saturating_sub(so_far).max(1);
        match (utensil.usage(), amount) {
            (Some(Use::Shake), _) if slips && self.happens(0.5) => {
                let others = kitchen.items().filter(|other| other.usage() == Some(Use::Shake) && other.id != tool);
                (others.choose(&mut self.random).map_or(tool, |other| other.id), Until::Beats(lacking(0)))
            }
            (Some(Use::Shake), _) => {
                let so_far = food.food().and_then(|food| food.seasonings.get(utensil.kind)).copied().unwrap_or(0);
                (tool, Until::Beats(lacking(so_far) + u32::from(slips)))
            }
            (Some(Use::Pour), Some(millilitres)) => (tool, Until::Oil(on, millilitres * if slips { 2.5 } else { 1.0 })),
            (Some(Use::Flip), _) => (tool, Until::Beats(1)),
            (_, Some(_)) => (tool, Until::Beats(lacking(food.food().map_or(0, |food| food.stirs)))),
            (_, None) => (tool, Until::CueEnds(self.cue)),
        }
    }
}

/// Takes up the first container that is highlighted and puts it back, with empty hands for the button.
pub fn acting_out(kitchen: &Kitchen, highlighted: &[Part], side: Side) -> Vec<Act> {
    let is_container = |part: &&Part| matches!(part, Part::Item(id) if kitchen.item(*id).and_then(|item| item.usage()) == Some(Use::Container));
    let handling =
        highlighted.iter().find(is_container).map(|&part| [Act::Take(part), Act::Pause(2.0), Act::Put(None)]);
    kitchen.held(side).map(|_| Act::Put(None)).into_iter().chain(handling.into_iter().flatten()).collect()
}

fn are_vessels(kitchen: &Kitchen, parts: [Part; 2]) -> bool {
    parts.iter().all(|part| matches!(part, Part::Item(id) if kitchen.item(*id).is_some_and(|item| item.is_vessel())))
}

/// Takes something, after moving a vessel out of the place where it is to go.
fn make_room(kitchen: &Kitchen, to: Part, what: Part, take: &dyn Fn(Part) -> Vec<Act>) -> Vec<Act> {
    let occupant = if let Part::Fixture(index) = to { kitchen.occupant(index) } else { None };
    let in_the_way = occupant.or_else(|| kitchen.vessel_below(kitchen.position(to)? + Vec3::Y * 0.02, 0.04));
    match in_the_way.filter(|other| !other.locked).map(|other| Part::Item(other.id)) {
        Some(other) if other != what && other != to => [take(other), vec![Act::Put(None), Act::Take(what)]].concat(),
        _ => take(what),
    }
}
