//! The cook's place as a recipe leaves it, and where in it the things are that a phrase names.

use super::{
    lexicon::{COLD_PRODUCTS, Class, FATS, Kind},
    pantry::Pantry,
    phrases::{NamedVessel, Phrase, Role, Thing},
    vessels::{Vessel, Vessels},
    words::{among, has, stem},
};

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
            // `Stir the sauce and pour it in`
            let is_poured =
                phrase.verb.class == Class::Mix && has(phrase.sentence, "and add|and pour|then add|then pour");
            let is_cold = is_poured || COLD_PRODUCTS.split(' ').any(|word| stem(word) == *noun);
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
    pub fn known(&self, named: &NamedVessel) -> Option<usize> {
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
        let is_plain = !among(&named.noun, "container bag jar");
        let is_loose = named.is_new == Some(false) || (named.size.is_none() && is_plain);
        let like = || self.vessels.last(|it| it.kind == named.kind).or_else(|| self.vessels.last(is_alike));
        let hot =
            self.vessels.last(|it| it.stands_ready() && named.noun == "pan" && named.kind == Kind::Pan && is_sized(it));
        hot.or(same).or_else(|| like().filter(|_| is_loose)).filter(|_| named.is_new != Some(true))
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

/// The first vessel that holds something with such a role.
pub fn first_in(found: &[(Role, Found)], has_role: impl Fn(Role) -> bool) -> Option<usize> {
    found.iter().filter(|(role, _)| has_role(*role)).find_map(|(_, it)| it.vessel())
}
