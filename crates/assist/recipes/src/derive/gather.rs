//! Which vessel a phrase means, and what has to go into it.

use super::{
    lexicon::{COLD_PRODUCTS, Class, FATS, Kind},
    pantry::Pantry,
    phrases::{NamedVessel, Phrase, Role, Thing},
    vessels::{Heat, Vessel, Vessels},
    words::{among, has, stem},
};

/// Where a verb does its work.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Work {
    Put,
    Mix,
    Hob,
    Oven,
}

/// Where something that is named is now.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Found {
    /// An ingredient from the store or the board.
    Fresh(usize),
    In(usize),
}

/// The cook's place, as the sentences so far have left it.
pub struct Worktop {
    pub pantry: Pantry,
    pub vessels: Vessels,
    /// What was just washed or cut, and lies on the board.
    pub loose: Vec<usize>,
    /// The vessel that the sentence being read has worked on.
    pub at_hand: Option<usize>,
    /// The vessels that this sentence is done `meanwhile` to, and so does not mean.
    pub busy: Vec<usize>,
    /// What to take when this sentence needs a vessel and names none.
    pub bound_for: Option<Kind>,
    /// Whether a sentence from this one on drains something.
    pub drains_later: bool,
    /// Whether this is the last sentence.
    pub is_last: bool,
    /// Whether the step being read names something whose place is only a guess.
    pub is_vague: bool,
}

impl Worktop {
    pub fn new(pantry: Pantry) -> Self {
        let (vessels, loose, busy) = (Vessels::new(), Vec::new(), Vec::new());
        Self {
            pantry,
            vessels,
            loose,
            at_hand: None,
            busy,
            bound_for: None,
            drains_later: false,
            is_last: false,
            is_vague: false,
        }
    }

    /// The last used of those that fit and are not busy.
    pub fn last(&self, is_it: impl Fn(&Vessel) -> bool) -> Option<usize> {
        self.vessels.recent().into_iter().find(|at| !self.busy.contains(at) && is_it(&self.vessels[*at]))
    }

    /// The vessel that a phrase is about, if it moves nothing.
    pub fn subject(&mut self, phrase: &Phrase) -> Option<usize> {
        let found = self.find(phrase, None);
        let within = phrase.vessel.as_ref().filter(|_| !phrase.says("to|onto|into"));
        let named = phrase.source.as_ref().or(within).and_then(|named| self.known(named));
        let is_of_other = found.iter().any(|(role, it)| *role == Role::Object && matches!(it, Found::Fresh(_)));
        let last = self
            .at_hand
            .filter(|&at| self.vessels[at].holds())
            .or_else(|| self.last(|it| it.holds() && !it.is_aside))
            .or_else(|| self.last(Vessel::holds));
        first_in(&found, |role| role != Role::With)
            .or(named.filter(|&at| self.vessels[at].holds()))
            .or(last.filter(|_| !is_of_other))
    }

    /// Brings all that a phrase names into one vessel.
    pub fn gather(&mut self, phrase: &Phrase, work: Work) -> Option<usize> {
        let named = phrase.vessel.as_ref().map(|named| self.resolve(named, work));
        let mut found = self.find(phrase, named.or_else(|| self.open(phrase).filter(|_| adds_to_it(phrase, work))));
        found.retain(|(role, _)| *role != Role::Source);
        let dresses = work == Work::Put && (phrase.is("season") || dresses(phrase));
        for (role, _) in found.iter_mut().filter(|_| dresses && !(phrase.is("season") && !phrase.says("with"))) {
            *role = if *role == Role::Object { Role::Target } else { Role::Object };
        }
        let has_object = found.iter().any(|(role, _)| *role == Role::Object);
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
        let is_about_vessel =
            phrase.vessel.as_ref().is_some_and(|it| it.is_object) && !phrase.is("fill") && !phrase.goes_in;
        let is_empty = !self.vessels[target].has_food;
        let takes_last = match work {
            _ if has_object || is_about_vessel => false,
            Work::Put if dresses => is_empty && named.is_none() && !found.iter().any(|it| it.0 == Role::Target),
            Work::Put if phrase.says("heat|stove|hob") && named.is_none() => false,
            Work::Put => phrase.lacks_object || (named.is_some() && is_empty),
            Work::Mix => phrase.lacks_object && (place.is_some() || is_empty || !self.loose.is_empty()),
            Work::Hob if self.at_hand == Some(target) && self.loose.is_empty() => false,
            Work::Hob | Work::Oven => phrase.lacks_object && is_empty,
        };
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

    pub fn add(&mut self, food: usize, to: usize) {
        let is_to_boil_in = food >= self.pantry.listed || self.drains_later || self.vessels[to].is_filled;
        if self.pantry.is(food, "water") && self.vessels[to].kind == Kind::Pot && is_to_boil_in {
            let is_splash = self.vessels[to].has_food && !self.drains_later;
            if !is_splash {
                self.pantry.is_used[food] = true;
                return self.vessels.fill(to);
            }
        }
        self.pantry.is_used[food] = true;
        self.vessels.add(food, !self.pantry.is_staple(food), to);
    }

    /// Where the things of a phrase are. A result such as `the sauce` is taken not to be in `other`.
    pub fn find(&mut self, phrase: &Phrase, other: Option<usize>) -> Vec<(Role, Found)> {
        self.is_vague |= phrase.has_unknown;
        let mut found: Vec<Vec<Found>> =
            phrase.things.iter().map(|(role, thing)| self.locate(phrase, *role, thing)).collect();
        for (at, (role, thing)) in phrase.things.iter().enumerate() {
            let Thing::Made { noun, .. } = thing else { continue };
            if !found[at].is_empty() {
                continue;
            }
            self.is_vague = true;
            let moved = self.at_hand.or_else(|| self.last(|it| it.has_food));
            let other = if *role == Role::Target { moved.filter(|_| phrase.lacks_object) } else { other };
            let is_free = |it: &usize| Some(*it) != other && !found.iter().flatten().any(|at| *at == Found::In(*it));
            let full: Vec<usize> =
                self.vessels.recent().into_iter().filter(|&it| self.vessels[it].has_food).filter(is_free).collect();
            let is_cold = COLD_PRODUCTS.split(' ').any(|word| stem(word) == *noun);
            let cold = full.iter().find(|&&it| is_cold && !self.vessels[it].kind.is_for_hob());
            let is_mixed =
                |it: usize| self.vessels[it].foods.iter().filter(|&&food| !self.pantry.is_staple(food)).count() > 1;
            if let Some(&vessel) = cold.or(full.iter().find(|&&it| is_mixed(it))).or(full.first()) {
                found[at].push(Found::In(vessel));
            }
        }
        let roles = phrase.things.iter().map(|(role, _)| *role);
        roles.zip(found).flat_map(|(role, found)| found.into_iter().map(move |it| (role, it))).collect()
    }

    fn locate(&self, phrase: &Phrase, role: Role, thing: &Thing) -> Vec<Found> {
        let holding = |food: usize| self.vessels.last(|it| it.foods.contains(&food));
        match thing {
            Thing::Food { mention, is_more } => {
                let place = |food: usize| {
                    let is_alone = |&at: &usize| self.vessels[at].foods == [food] && !self.pantry.is(food, "oil spray");
                    let is_its_own = |at: &usize| !self.pantry.is_bulk(food) || is_alone(at);
                    let is_more = (*is_more || mention.has_amount) && !phrase.says("reserved|cooked|browned|drained");
                    // `In the hot oil`
                    let is_bath = |it: &Vessel| match () {
                        () if self.pantry.is(food, "water") => it.is_filled && phrase.says("the water|boiling water"),
                        () => it.stands_ready() && self.pantry.is(food, FATS) && it.holds() && phrase.says("the|hot"),
                    };
                    let bath = self.vessels.last(is_bath).filter(|_| role == Role::Target && phrase.vessel.is_none());
                    let own = holding(food).filter(|at| !is_more && is_its_own(at));
                    bath.or(own).map_or(Found::Fresh(food), Found::In)
                };
                self.pantry.meant(mention).into_iter().map(place).collect()
            }
            Thing::Made { noun, of } => {
                let labelled = || self.vessels.last(|it| it.holds() && it.labels.contains(noun));
                let made = of.iter().find_map(|&food| holding(food)).or_else(labelled).map(Found::In);
                let bought =
                    self.pantry.bought(noun).filter(|_| role != Role::Target || self.last(|it| it.has_food).is_none());
                made.or(bought.map(Found::Fresh)).into_iter().collect()
            }
            Thing::Group(at) => {
                let members = self.pantry.members(phrase, *at);
                let (used, unused): (Vec<usize>, _) = members.into_iter().partition(|&it| self.pantry.is_used[it]);
                let before = &phrase.sentence[at.saturating_sub(3)..*at];
                // `The dry ingredients` may stand mixed already, and the vessel with most of them is then meant.
                let share = |it: &usize| {
                    let foods = &self.vessels[*it].foods;
                    100 * foods.iter().filter(|food| used.contains(food)).count() / foods.len().max(1)
                };
                let mixed = self.vessels.recent().into_iter().rev().max_by_key(share).filter(|it| share(it) > 0);
                let is_mixed = has(before, "dry|wet|liquid") && mixed.is_some_and(|it| share(&it) > 50);
                let is_seasoning = among(&phrase.sentence[*at].text, "spices seasonings seasoning herbs");
                match mixed {
                    Some(mixed)
                        if !has(before, "remaining|other|rest") && (is_mixed || unused.is_empty() && !is_seasoning) =>
                    {
                        vec![Found::In(mixed)]
                    }
                    _ => unused.into_iter().map(Found::Fresh).collect(),
                }
            }
        }
    }

    /// The vessel in use that `the pan` means.
    fn known(&self, named: &NamedVessel) -> Option<usize> {
        let is_called = |it: &Vessel| it.called.contains(&named.noun);
        let is_sized = |it: &Vessel| named.size.as_ref().is_none_or(|size| it.called.contains(size));
        // Any vessel for the hob or the oven may be called a pan.
        let is_alike = |it: &Vessel| match named.kind {
            Kind::Pan if named.noun == "pan" => it.kind.is_for_hob() || it.kind.is_for_oven(),
            Kind::Pan | Kind::Pot => it.kind.is_for_hob() && it.called.is_empty(),
            Kind::Dish | Kind::Tray => it.kind.is_for_oven(),
            _ => false,
        };
        let same = self.vessels.last(|it| is_called(it) && is_sized(it) && (it.kind == named.kind || is_alike(it)));
        let is_plain = among(&named.noun, "pan pot bowl dish tin tray plate");
        let is_loose = named.is_new == Some(false) || (named.size.is_none() && is_plain);
        let like = || self.vessels.last(|it| it.kind == named.kind).or_else(|| self.vessels.last(is_alike));
        let hot =
            self.vessels.last(|it| it.stands_ready() && named.noun == "pan" && named.kind == Kind::Pan && is_sized(it));
        hot.or(same).or_else(|| like().filter(|_| is_loose)).filter(|_| named.is_new != Some(true))
    }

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

impl Found {
    pub fn vessel(self) -> Option<usize> {
        match self {
            Self::In(at) => Some(at),
            Self::Fresh(_) => None,
        }
    }
}

fn first_in(found: &[(Role, Found)], has_role: impl Fn(Role) -> bool) -> Option<usize> {
    found.iter().filter(|(role, _)| has_role(*role)).find_map(|(_, it)| it.vessel())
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
