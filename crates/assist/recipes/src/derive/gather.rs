//! Which vessel a phrase means, and what has to go into it.

use super::{
    lexicon::{Class, FATS, Kind},
    phrases::{NamedVessel, Phrase, Role},
    vessels::{Heat, Vessel},
    worktop::{Found, Worktop, first_in},
};

/// Where a verb does its work.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Work {
    Put,
    Mix,
    Hob,
    Oven,
}

impl Worktop {
    /// Brings all that a phrase names into one vessel.
    pub fn gather(&mut self, phrase: &Phrase, work: Work) -> Option<usize> {
        let named = phrase.vessel.as_ref().map(|named| self.resolve(named, work));
        let mut found = self.find(phrase, named.or_else(|| self.open(phrase).filter(|_| adds_to_it(phrase, work))));
        found.retain(|(role, _)| *role != Role::Source);
        let dresses = work == Work::Put && (phrase.is("season") || dresses(phrase));
        for (role, _) in found.iter_mut().filter(|_| dresses && phrase.things.iter().any(|it| it.0 == Role::With)) {
            *role = if *role == Role::Object { Role::Target } else { Role::Object };
        }
        let place = named.or_else(|| first_in(&found, |role| role == Role::Target));
        let target = match (place, work) {
            (Some(place), Work::Put | Work::Mix) => place,
            (Some(place), Work::Hob) if self.vessels[place].kind.is_for_hob() => place,
            (Some(place), Work::Oven) if self.vessels[place].kind.is_for_oven() || named.is_some() => place,
            (_, Work::Put) => self.place_to_put(phrase, &found, dresses)?,
            (_, Work::Mix) => self.place_to_mix(phrase, &found)?,
            (_, Work::Hob) => self.place_on_hob(phrase, &found)?,
            (_, Work::Oven) => self.place_in_oven(phrase, &found)?,
        };
        let is_empty = !self.vessels[target].has_food;
        let takes_last = self.takes_last(phrase, work, &found, (target, place.is_some()));
        let joins_board = phrase.goes_in && !self.vessels[target].holds();
        if takes_last || joins_board {
            let at_hand = self.at_hand.filter(|&at| self.vessels[at].has_food);
            let last = at_hand.or_else(|| self.last(|it| it.has_food).filter(|_| self.loose.is_empty()));
            let loose = self.loose.iter().filter(|_| at_hand.is_none()).map(|&food| Found::Fresh(food));
            found.splice(0..0, loose.chain(last.map(Found::In)).map(|it| (Role::Object, it)));
        }
        found.sort_by_key(|(role, _)| *role != Role::Target);
        if work == Work::Hob && boils(phrase) && is_empty && !self.names_liquid(&found) {
            self.vessels.fill(target);
        }
        for (_, it) in found {
            match it {
                Found::Fresh(food) => self.add(food, target),
                Found::In(from) if phrase.is("transfer") && self.vessels[target].kind == Kind::Plate => {
                    self.vessels.lift(from, target)
                }
                Found::In(from) => self.vessels.pour(from, target),
            }
        }
        self.loose.clear();
        self.at_hand = Some(target);
        self.vessels.touch(target);
        Some(target)
    }

    /// Whether what was last worked on goes into `target` too, as in `Pour into the tin`.
    fn takes_last(
        &self,
        phrase: &Phrase,
        work: Work,
        found: &[(Role, Found)],
        (target, is_named): (usize, bool),
    ) -> bool {
        let has = |role: Role| found.iter().any(|it| it.0 == role);
        let (vessel, is_empty) = (phrase.vessel.as_ref(), !self.vessels[target].has_food);
        let is_about_vessel = vessel.is_some_and(|it| it.is_object) && !phrase.is("fill") && !phrase.goes_in;
        match work {
            _ if has(Role::Object) || is_about_vessel => false,
            Work::Put if phrase.is("season") || dresses(phrase) => is_empty && vessel.is_none() && !has(Role::Target),
            Work::Put if phrase.says("heat|stove|hob") && vessel.is_none() => false,
            Work::Put => phrase.lacks_object || (vessel.is_some() && is_empty),
            Work::Mix => phrase.lacks_object && (is_named || is_empty || !self.loose.is_empty()),
            Work::Hob if self.at_hand == Some(target) && self.loose.is_empty() => false,
            Work::Hob | Work::Oven => phrase.lacks_object && is_empty,
        }
    }

    /// Water for a pot comes from the tap, unless it is measured and stays in the dish.
    pub fn add(&mut self, food: usize, to: usize) {
        let is_to_boil_in = food >= self.pantry.listed || self.drains_later || self.vessels[to].is_filled;
        let is_splash = self.vessels[to].has_food && !self.drains_later;
        self.pantry.is_used[food] = true;
        if self.pantry.is(food, "water") && self.vessels[to].kind == Kind::Pot && is_to_boil_in && !is_splash {
            self.vessels.fill(to);
        } else {
            self.vessels.add(food, !self.pantry.is_staple(food), to);
        }
    }

    /// The vessel in use that is meant, or else a spare one.
    pub fn resolve(&mut self, named: &NamedVessel, work: Work) -> usize {
        let is_baked = work == Work::Oven || self.bound_for == Some(Kind::Dish);
        let kind = if named.noun == "pan" && is_baked && work != Work::Hob { Kind::Dish } else { named.kind };
        let known = self.known(named).filter(|at| named.is_new.is_some() || !self.busy.contains(at));
        let at = known.unwrap_or_else(|| self.vessels.spare(kind));
        self.vessels.touched.push(at);
        self.vessels.call(at, [&named.noun].into_iter().chain(&named.size).cloned());
        at
    }

    /// The vessel that things go into when none is named.
    fn open(&self, phrase: &Phrase) -> Option<usize> {
        let lays = phrase.verb.class == Class::Top;
        let is_open = |it: &Vessel| !it.is_aside && (it.has_food || it.stands_ready() || lays && it.kind.is_for_oven());
        let is_lifted = |at: &usize| self.vessels[*at].kind == Kind::Plate && phrase.verb.class != Class::Top;
        let last = self.at_hand.or_else(|| self.last(is_open)).or_else(|| self.last(Vessel::holds));
        let hot =
            self.last(Vessel::stands_ready).filter(|_| last.as_ref().is_some_and(is_lifted) && !phrase.is("season"));
        hot.or(last)
    }

    fn place_to_put(&self, phrase: &Phrase, found: &[(Role, Found)], dresses: bool) -> Option<usize> {
        let is_fresh = |role: Role| found.iter().any(|it| it.0 == role && matches!(it.1, Found::Fresh(_)));
        let is_on_board = !self.loose.is_empty() && phrase.lacks_object && self.at_hand.is_none();
        if dresses && (is_fresh(Role::Target) || is_on_board) {
            return Some(self.at_hand.unwrap_or_else(|| self.vessels.spare(self.bound_for_cold(Kind::Plate))));
        }
        // `Spread the hummus on the bread`
        let is_base =
            |it: &(Role, Found)| matches!(*it, (Role::Target, Found::Fresh(food)) if !self.pantry.is_bulk(food));
        if found.iter().any(is_base) && self.at_hand.is_none() && !phrase.lacks_object && !dresses {
            let kind = if phrase.is("spread arrange lay place") { Kind::Plate } else { Kind::Bowl };
            return self.last(Vessel::stands_ready).or(Some(self.vessels.spare(self.bound_for.unwrap_or(kind))));
        }
        let Some(open) = self.open(phrase) else {
            let has_any = !found.is_empty() && !self.vessels.has_served();
            return has_any.then(|| self.vessels.spare(self.bound_for.unwrap_or(Kind::Bowl)));
        };
        // `Drizzle over the top` and `add the pasta` take what was last worked on somewhere else.
        let is_itself = found.iter().all(|it| it.1 == Found::In(open)) && (phrase.lacks_object || !found.is_empty());
        let moves = is_itself && !dresses && self.loose.is_empty() && self.vessels[open].heat != Heat::Hob;
        let is_other = |&at: &usize| at != open && (self.vessels[at].holds() || self.vessels[at].stands_ready());
        let other = self.vessels.recent().into_iter().find(is_other);
        let goes_somewhere = phrase.says("over|top|back") || phrase.is("add return");
        Some(other.filter(|_| moves && goes_somewhere).unwrap_or(open))
    }

    fn bound_for_cold(&self, otherwise: Kind) -> Kind {
        self.bound_for.filter(|kind| kind.is_for_oven()).unwrap_or(otherwise)
    }

    fn place_to_mix(&self, phrase: &Phrase, found: &[(Role, Found)]) -> Option<usize> {
        let places = || found.iter().filter_map(|(_, it)| it.vessel());
        let open = self.open(phrase);
        if phrase.goes_in && open.is_some_and(|open| places().all(|at| at != open)) {
            return open;
        }
        let is_whole = !phrase.lacks_object && !phrase.goes_in && !found.is_empty();
        let starts = is_whole && self.at_hand.is_none() && (!phrase.is("stir toss fold") || phrase.says("together"));
        let is_on_board =
            phrase.lacks_object && !self.loose.is_empty() && self.at_hand.is_none() && !phrase.says("in|into|through");
        let has_any = !found.is_empty() || !self.loose.is_empty();
        let kind = self.bound_for.filter(|kind| kind.is_for_hob()).unwrap_or(Kind::Bowl);
        let hot = places().find(|&at| self.vessels[at].heat == Heat::Hob);
        let open = open.filter(|_| !starts && !is_on_board);
        hot.or(places().next()).or(open).or(has_any.then(|| self.vessels.spare(kind)))
    }

    fn place_on_hob(&self, phrase: &Phrase, found: &[(Role, Found)]) -> Option<usize> {
        let fits = |at: &usize| self.vessels[*at].kind.is_for_hob();
        let own = found.iter().filter_map(|(_, it)| it.vessel()).find(fits);
        let kind = if phrase.verb.class == Class::Simmer || boils(phrase) { Kind::Pot } else { Kind::Pan };
        let is_new_food = found.iter().any(|(role, _)| *role == Role::Object);
        let hot = self.last(|it| it.heat == Heat::Hob && !it.is_aside);
        let in_use = match () {
            () if is_new_food && boils(phrase) => self.last(|it| it.stands_ready() && it.kind == Kind::Pot),
            () if is_new_food && phrase.is("heat melt warm") => {
                self.last(|it| it.kind.is_for_hob() && !it.has_food && !it.is_filled)
            }
            () if is_new_food => hot.or_else(|| self.last(|it| it.kind.is_for_hob() && !it.has_food)),
            () if !self.loose.is_empty() => hot.filter(|_| !boils(phrase)).or_else(|| self.last(Vessel::stands_ready)),
            () => self.last(|it| !it.is_aside && (it.holds() || it.stands_ready())).filter(fits).or(hot),
        };
        let has_any = !found.is_empty() || !self.loose.is_empty() || self.last(|it| it.has_food).is_some();
        let is_unknown = !phrase.lacks_object && found.is_empty();
        let at_hand =
            self.at_hand.filter(|at| fits(at) && !(is_new_food && boils(phrase) && self.vessels[*at].has_food));
        own.or(at_hand).or(in_use).or((has_any && !is_unknown).then(|| self.vessels.spare(kind)))
    }

    fn place_in_oven(&self, phrase: &Phrase, found: &[(Role, Found)]) -> Option<usize> {
        let fits = |at: &usize| self.vessels[*at].kind.is_for_hob() || self.vessels[*at].kind.is_for_oven();
        let is_new_food = found.iter().any(|(role, _)| *role == Role::Object) || !self.loose.is_empty();
        let own = found.iter().filter_map(|(_, it)| it.vessel()).find(fits);
        let last = self
            .at_hand
            .or_else(|| self.last(|it| it.has_food && !it.is_aside))
            .or_else(|| self.last(|it| it.has_food));
        let laid = self.last(|it| it.kind.is_for_oven() && (it.has_food != is_new_food));
        let kind = if phrase.is("bake") { Kind::Dish } else { Kind::Tray };
        let spare = (is_new_food || last.is_some()).then(|| self.vessels.spare(kind));
        own.or(last.filter(|at| fits(at) && !is_new_food)).or(laid).or(spare)
    }

    /// Whether there is something named to cook in.
    fn names_liquid(&self, found: &[(Role, Found)]) -> bool {
        let is_liquid =
            |food: usize| self.pantry.is(food, "water stock broth milk wine juice cream") || self.pantry.is(food, FATS);
        found.iter().any(|(_, it)| matches!(*it, Found::Fresh(food) if is_liquid(food)))
    }
}

/// Whether it cooks in water, though it may not say so.
fn boils(phrase: &Phrase) -> bool {
    phrase.is("boil steam poach parboil blanch")
        || phrase.says("package|packet|al dente|boiling water|salted water|in water")
}

/// `Top the fish with herbs`: its object stays where it is.
fn dresses(phrase: &Phrase) -> bool {
    !phrase.is("add put place pour return transfer tip")
        && !phrase.says("over|onto")
        && phrase.things.iter().any(|(role, _)| *role == Role::With)
}

/// `Add the sauce`: what it names comes from somewhere else.
fn adds_to_it(phrase: &Phrase, work: Work) -> bool {
    let has_target = phrase.things.iter().any(|(role, _)| *role == Role::Target);
    !has_target && (phrase.goes_in || (work == Work::Put && (phrase.is("add return") || dresses(phrase))))
}
