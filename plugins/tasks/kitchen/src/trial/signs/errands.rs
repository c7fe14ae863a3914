//! What the cook has to do next for the sign that is due, as things stand.

use super::{ROUNDS, Watched, cued};
use crate::{
    chore::Chore,
    layout::{FixtureKind, Use},
    signs::{Sign, Vessel},
    simulation::{Item, Part, Place},
    trial::Meal,
};

const LOW: usize = 1;
const MEDIUM: usize = 2;
/// A recipe's amounts are not measured, so this much more of an ingredient stands for any.
const SOME: f32 = 30.0;

impl Meal<'_, '_> {
    /// The chore for the cued step's next sign, with how many signs have been seen and how many there are.
    pub(in crate::trial) fn errand(&self) -> Option<(Chore, usize, usize)> {
        let (step, signs) = cued(&self.guidance, &self.menu)?;
        let (kitchen, tracker) = (&self.kitchen, self.guidance.tracker());
        let scene = Watched { kitchen, tracker, watching: &self.watching, task: step.task()? };
        let left = Vec::from_iter(self.watching.left(step, signs));
        Some((scene.chore(&signs[*left.first()?])?, signs.len() - left.len(), signs.len()))
    }
}

impl Watched<'_> {
    fn chore(&self, sign: &Sign) -> Option<Chore> {
        let (kitchen, layout) = (self.kitchen, &self.kitchen.layout);
        let id = |vessel: &Vessel| self.vessel(vessel).map(|item| item.id);
        let strokes = |usage, on: u32, count| Some(Chore::Strokes { tool: kitchen.utensil(usage)?.id, on, count });
        let onto = |what: Part, kind| Some(Chore::Move { what, to: Some(Part::Fixture(self.free_fixture(kind)?)) });
        let sink = layout.fixture(FixtureKind::Sink);
        match sign {
            Sign::Go(name) => Some(Chore::Go(self.source(name)?)),
            Sign::Take(name) => Some(Chore::Take(self.source(name)?)),
            Sign::Put(name, kind) => onto(self.source(name)?, *kind),
            Sign::Cut(name) => match self.lying(name) {
                Some(piece) => {
                    strokes(Use::Cut, piece.id, piece.food().map(|food| food.recipe.cuts.saturating_sub(food.cuts))?)
                }
                None => onto(self.source(name)?, FixtureKind::Board),
            },
            Sign::Add(name, vessel) => {
                let into = id(vessel)?;
                Some(Chore::Add { source: self.source(name)?, into, amount: kitchen.amount_in(into, name) + SOME })
            }
            Sign::Dress(name, food) => match self.lying(food) {
                Some(piece) => Some(Chore::Add { source: self.source(name)?, into: piece.id, amount: SOME }),
                None => onto(self.source(food)?, FixtureKind::Board),
            },
            Sign::Stir(vessel) => strokes(Use::Stir, id(vessel)?, ROUNDS),
            Sign::Flip(vessel) => strokes(Use::Flip, kitchen.contents(id(vessel)?).last()?.id, 1),
            Sign::Pour(from, to) => Some(Chore::Move { what: Part::Item(id(from)?), to: Some(Part::Item(id(to)?)) }),
            Sign::Fill(vessel) => {
                Some(Chore::Fill { pot: id(vessel)?, sink: sink?, litres: 0.45 * vessel.usage.litres() })
            }
            Sign::Drain(vessel) => Some(Chore::Drain { pot: id(vessel)?, sink: sink? }),
            Sign::Heat(vessel, _) | Sign::Turn(vessel) => {
                let (vessel, kind) =
                    (self.vessel(vessel)?, if let Sign::Heat(_, kind) = sign { *kind } else { FixtureKind::Burner });
                match self.fixture_under(&vessel, kind) {
                    Some(fixture) => Some(Chore::Turn {
                        fixture,
                        level: if kitchen.level(fixture) == MEDIUM { LOW } else { MEDIUM },
                    }),
                    None => onto(Part::Item(vessel.id), kind),
                }
            }
            Sign::Off(vessel) => {
                let vessel = self.vessel(vessel)?;
                Some(match self.fixture_under(&vessel, FixtureKind::Burner) {
                    Some(fixture) => Chore::Turn { fixture, level: 0 },
                    None => Chore::Move { what: Part::Item(vessel.id), to: None },
                })
            }
            Sign::Switch(kind, true) => Some(Chore::Turn { fixture: self.free_fixture(*kind)?, level: MEDIUM }),
            Sign::Switch(kind, false) => Some(Chore::Turn { fixture: self.lit(*kind)?, level: 0 }),
            Sign::Serve(plate) => onto(Part::Item(id(plate)?), FixtureKind::Mat),
        }
    }

    /// Where an ingredient is to be had: a piece that is out already, the most cut first, or its supply or packet.
    fn source(&self, name: &str) -> Option<Part> {
        let piece = self.pieces(name).max_by_key(|it| (it.food().map(|food| food.cuts), it.place == Place::Held));
        let packet = || self.kitchen.items_where(|it| it.utensil().is_some_and(|it| &*it.spec.gives() == name)).next();
        piece
            .or_else(packet)
            .map(|item| Part::Item(item.id))
            .or_else(|| self.kitchen.layout.food(name).map(Part::Supply))
    }

    /// A piece that lies where it can be worked on.
    fn lying(&self, name: &str) -> Option<Item<'_>> {
        self.pieces(name).find(|it| matches!(it.place, Place::Resting(_)) && it.pose.position.y > 0.5)
    }

    /// One with nothing on it, and that is on already if any is.
    fn free_fixture(&self, kind: FixtureKind) -> Option<usize> {
        let (kitchen, fixtures) = (self.kitchen, &self.kitchen.layout.fixtures);
        let all = (0..fixtures.len()).filter(|&index| fixtures[index].kind == kind);
        all.min_by_key(|&it| {
            (kitchen.occupant(it).is_some(), self.tracker.is_in_use(Part::Fixture(it).id()), kitchen.level(it) == 0)
        })
    }
}
