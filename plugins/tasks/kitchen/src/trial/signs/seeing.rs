//! What counts as each sign.

use bevy_math::Vec3Swizzles;
use sightline_guidance::Value;
use sightline_tick::Body;
use sightline_trial_grasp::SIDES;
use sightline_trial_guidance::Observed;

use super::Watched;
use crate::{
    layout::FixtureKind,
    signs::{Sign, Vessel},
    simulation::{Deed, Item, LEAST_TO_BOIL_LITRES, Part, Place, Sensed},
};

/// Someone this near to a thing, across the floor, has gone to it.
const NEAR: f32 = 1.5;
const DRAINED_LITRES: f32 = 0.05;

/// The things that a sign was done with. A vessel has its name in the recipe.
pub type Used<'a> = Vec<(Option<&'a str>, u32)>;

impl Watched<'_> {
    /// Whether a piece of news, or with none the state of things, shows a sign.
    pub(super) fn sees<'a>(&self, sign: &'a Sign, news: Option<&Sensed>, body: &Body) -> Option<Used<'a>> {
        match news {
            Some(Sensed::Done(deed)) => self.sees_deed(sign, deed),
            Some(Sensed::Seen(Observed::Did { action, thing, sets, .. })) => {
                self.sees_action(sign, action, *thing, sets.as_ref()?.1)
            }
            Some(_) => None,
            // A level counts once the hand has left.
            None if SIDES.into_iter().any(|side| self.kitchen.knob_in(side).is_some()) => None,
            None => self.sees_state(sign, body),
        }
    }

    fn used<'a>(&self, vessel: &'a Vessel, id: u32) -> Option<Used<'a>> {
        self.may_be(vessel, &self.kitchen.item(id)?).then(|| vec![(Some(vessel.name.as_str()), id)])
    }

    fn sees_deed<'a>(&self, sign: &'a Sign, deed: &Deed) -> Option<Used<'a>> {
        match (sign, deed) {
            (Sign::Add(name, vessel), Deed::Added { what, onto }) if name == what => self.used(vessel, *onto),
            (Sign::Dress(name, food), Deed::Added { what, onto }) if name == what => {
                (self.kitchen.item(*onto)?.kind == food).then(Vec::new)
            }
            (Sign::Stir(vessel), Deed::Stirred(id)) => self.used(vessel, *id),
            (Sign::Pour(source, target), Deed::Tipped { from, into }) => {
                Some([self.used(source, *from)?, self.used(target, *into)?].concat())
            }
            _ => None,
        }
    }

    fn sees_action<'a>(&self, sign: &'a Sign, action: &str, thing: u32, value: Value) -> Option<Used<'a>> {
        match (sign, action, Part::of(thing)) {
            (Sign::Flip(vessel), "flip", _) => self.used(vessel, self.kitchen.item(thing)?.vessel()?),
            (Sign::Turn(vessel), "turn", Part::Fixture(burner)) if value != Value::Amount(0.0) => {
                self.used(vessel, self.kitchen.occupant(burner)?.id)
            }
            _ => None,
        }
    }

    fn sees_state<'a>(&self, sign: &'a Sign, body: &Body) -> Option<Used<'a>> {
        let kitchen = self.kitchen;
        let any = |vessel: &'a Vessel, test: &dyn Fn(&Item) -> bool| {
            kitchen
                .items_where(|item| item.usage() == Some(vessel.usage) && test(item))
                .find_map(|item| self.used(vessel, item.id))
        };
        let piece =
            |name: &str, test: &dyn Fn(&Item) -> bool| self.pieces(name).find(test).map(|it| vec![(None, it.id)]);
        let is_still = |item: &Item| kitchen.being_measured().all(|(other, _)| other.id != item.id);
        match sign {
            Sign::Go(name) => {
                let supply = kitchen.position(Part::Supply(kitchen.layout.food(name)?))?;
                (body.head?.position.xz().distance(supply.xz()) < NEAR || self.pieces(name).next().is_some())
                    .then(Vec::new)
            }
            Sign::Take(name) => piece(name, &|_| true),
            Sign::Put(name, FixtureKind::Bin) => self.pieces(name).next().is_none().then(Vec::new),
            Sign::Put(name, kind) => piece(name, &|it| self.fixture_under(it, *kind).is_some()),
            Sign::Cut(name) => piece(name, &|it| it.food().is_some_and(|food| food.cuts >= food.recipe.cuts)),
            Sign::Fill(vessel) => any(vessel, &|it| it.water_litres() >= LEAST_TO_BOIL_LITRES && is_still(it)),
            Sign::Drain(vessel) => {
                Some(self.vessel(vessel)?).filter(|it| it.water_litres() <= DRAINED_LITRES).map(|_| Vec::new())
            }
            Sign::Heat(vessel, kind) => {
                let mut used =
                    any(vessel, &|it| self.fixture_under(it, *kind).is_some_and(|it| kitchen.level(it) > 0))?;
                used.push((None, Part::Fixture(self.fixture_under(&kitchen.item(used[0].1)?, *kind)?).id()));
                Some(used)
            }
            Sign::Off(vessel) => {
                let vessel = self.vessel(vessel)?;
                let is_hot = self.fixture_under(&vessel, FixtureKind::Burner).is_some_and(|it| kitchen.level(it) > 0);
                let is_out = vessel.place != Place::Held && self.fixture_under(&vessel, FixtureKind::Oven).is_none();
                (is_out && !is_hot).then(Vec::new)
            }
            Sign::Switch(kind, true) => self.lit(*kind).map(|fixture| vec![(None, Part::Fixture(fixture).id())]),
            Sign::Switch(kind, false) => self.lit(*kind).is_none().then(Vec::new),
            Sign::Serve(plate) => {
                let plate = self.vessel(plate)?;
                self.fixture_under(&plate, FixtureKind::Mat).map(|_| vec![(None, plate.id)])
            }
            _ => None,
        }
    }

    /// The fixture of a kind on which an item rests.
    pub(super) fn fixture_under(&self, item: &Item, kind: FixtureKind) -> Option<usize> {
        let Place::Resting(Some(fixture)) = item.place else { return None };
        (self.kitchen.layout.fixtures[fixture].kind == kind).then_some(fixture)
    }

    /// A burner or the oven that is on, and not for a dish that the tracker follows.
    pub(super) fn lit(&self, kind: FixtureKind) -> Option<usize> {
        let fixtures = &self.kitchen.layout.fixtures;
        let is_another_s = |index: usize| self.kitchen.occupant(index).is_some_and(|it| self.tracker.is_in_use(it.id));
        (0..fixtures.len())
            .find(|&index| fixtures[index].kind == kind && self.kitchen.level(index) > 0 && !is_another_s(index))
    }
}
