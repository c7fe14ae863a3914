//! What each verb does in the kitchen.

use super::{
    clauses::find_oven,
    gather::Work,
    lexicon::{Class, KNIFE_WORK, Kind},
    phrases::{Phrase, Role},
    vessels::{Heat, Sign, Vessel},
    words::{has, starts_with},
    worktop::{Found, Worktop},
};

const OFF_THE_HEAT: &str = "off the heat|from the heat|from heat|off heat|heat off|off the stove|from the stove|\
    from stove|off the hob|from the hob|from burner|from the burner|off the burner";
const OUT_OF_THE_OVEN: &str = "from the oven|from oven|out of the oven|out of oven";
const ON_THE_HEAT: &str = "medium heat|high heat|low heat|moderate heat|gentle heat|on the heat|to the heat|to heat|\
    on the stove|on the hob|to the stove|to stove|on stove|to the hob";
const STIRRING: &str = "stirring|whisking|mixing|beating|tossing";
const BOTH_SIDES: &str = "each side|per side|both sides|all sides|a side|either side|turning|flipping";
/// Food that is cooked so is left to lie.
const LYING: &str = "side|bottom|underside|underneath|undisturbed|until set|bubbles|covered|flip|pancake|\
    pancakes|batter|patties|fillets|steak|steaks|chops";

/// What the signs of a clause say about its step.
pub struct Reading {
    pub signs: Vec<Sign>,
    pub touched: Vec<usize>,
    /// The vessel that it ends with.
    pub vessel: Option<usize>,
    /// Where it cooks, if it does.
    pub heat: Heat,
    /// Whether it names something whose place is only a guess.
    pub is_vague: bool,
    /// Whether it works only on ingredients that have not been used, on the board or in an empty vessel.
    pub is_fresh: bool,
}

impl Worktop {
    /// Does what the phrases of a clause say. For a wait, that is what sets it going.
    pub fn follow(&mut self, phrases: &[Phrase], waits: bool) -> Reading {
        let in_use: Vec<usize> = self.vessels.recent().into_iter().filter(|&at| self.vessels[at].holds()).collect();
        let is_optional = phrases.first().is_some_and(|first| starts_with(first.sentence, "if|optional|optionally"));
        let mut heat = Heat::Off;
        for phrase in phrases.iter().filter(|_| !is_optional || waits) {
            heat = self.act(phrase, waits).unwrap_or(heat);
        }
        // `Serve, topped with the herbs`
        let is_plated = self.at_hand.is_some_and(|at| self.vessels[at].kind == Kind::Plate);
        let serves = |it: &&Phrase| {
            it.is("serve enjoy eat plate")
                || ((is_plated || self.is_last) && it.says("to serve") && !it.says("until|ready"))
        };
        if let Some(phrase) = phrases.iter().find(serves).filter(|_| !is_optional) {
            self.serve(phrase);
        }
        let (signs, touched) = (std::mem::take(&mut self.vessels.signs), std::mem::take(&mut self.vessels.touched));
        let is_vague = std::mem::take(&mut self.is_vague) || is_optional;
        let is_on_board = !self.loose.is_empty() && phrases.iter().all(|it| it.verb.class == Class::Cut);
        let is_fresh = (is_on_board || !signs.is_empty()) && !is_vague && !touched.iter().any(|at| in_use.contains(at));
        Reading { signs, touched, vessel: self.at_hand, heat, is_vague, is_fresh }
    }

    /// Gives the heat that it works at, if it tells.
    fn act(&mut self, phrase: &Phrase, waits: bool) -> Option<Heat> {
        let names_oven = find_oven(phrase.row).is_some();
        let class = phrase.verb.class;
        let has_place = phrase.vessel.is_some() || phrase.things.iter().any(|(role, _)| *role == Role::Target);
        let switches_off = phrase.is("turn switch") && phrase.says("off");
        match class {
            Class::Preheat => self.vessels.turn_oven_on(),
            _ if phrase.says("microwave") => self.handle(phrase, phrase.things.iter().any(|it| it.0 == Role::Object)),
            _ if class.heats() => return Some(self.cook(phrase, waits)),
            _ if switches_off || phrase.says(OFF_THE_HEAT) || phrase.says(OUT_OF_THE_OVEN) => {
                self.take_off(phrase, names_oven);
                if matches!(class, Class::Add | Class::Mix) {
                    self.put(phrase);
                }
                return Some(Heat::Off);
            }
            Class::Add | Class::Top if names_oven => {
                let vessel = self.gather(phrase, Work::Oven)?;
                self.vessels.bake(vessel);
            }
            Class::Cut if phrase.goes_in => return self.put(phrase),
            Class::Cut => self.cut(phrase),
            _ if phrase.is("grease oil butter spray") => self.grease(phrase),
            Class::Add | Class::Top | Class::Mix => return self.put(phrase),
            Class::Rest => self.rest(phrase),
            _ if phrase.is("drain strain") => self.drain(phrase),
            _ if phrase.is("remove take lift") => self.remove(phrase),
            _ if phrase.is("reduce lower raise increase turn adjust")
                && phrase.says("heat|low|medium|high|flame|simmer") =>
            {
                let vessel = self.last(|it| it.heat == Heat::Hob).or_else(|| self.last(|it| it.kind.is_for_hob()));
                self.at_hand = vessel.filter(|_| !names_oven && self.last(|it| it.heat == Heat::Oven).is_none());
                self.vessels.turn(self.at_hand?);
            }
            _ if phrase.is("turn") && has(phrase.rest, "into|onto") && phrase.vessel.is_some() => {
                return self.put(phrase);
            }
            _ if phrase.is("turn flip") && !names_oven && !phrase.says("out|on to") && phrase.vessel.is_none() => {
                self.at_hand = self.subject(phrase);
                self.vessels.flip(self.at_hand?);
            }
            _ if phrase.is("divide scoop press pipe break invert set") && has_place => return self.put(phrase),
            _ if phrase.is("cover adjust") && phrase.things.iter().any(|it| it.0 == Role::With) => {
                return self.put(phrase);
            }
            _ if phrase.is("set") && phrase.says(ON_THE_HEAT) => return self.put(phrase),
            Class::Serve => {}
            _ => {
                self.handle(phrase, false);
                let stirs = !waits && phrase.says(STIRRING);
                let vessel =
                    self.at_hand.or_else(|| self.last(|it| it.has_food && stirs)).filter(|_| waits || stirs)?;
                if stirs {
                    self.vessels.stir(vessel);
                }
                return Some(self.vessels[vessel].heat);
            }
        }
        None
    }

    /// What has no sign of its own still tells what is being worked on.
    fn handle(&mut self, phrase: &Phrase, gathers: bool) {
        if gathers {
            self.gather(phrase, Work::Mix);
        } else if let Some(named) = phrase.vessel.as_ref().filter(|_| phrase.is("line prepare")) {
            let vessel = self.resolve(named, Work::Oven);
            self.vessels.touch(vessel);
            self.at_hand = Some(vessel);
        } else if phrase.says("lid|uncover") && self.at_hand.is_none() {
            self.at_hand = self.last(|it| it.heat != Heat::Off).or_else(|| self.subject(phrase));
            self.vessels.touched.extend(self.at_hand);
        } else if let Some(vessel) = self.subject(phrase).filter(|_| self.loose.is_empty() || !phrase.lacks_object) {
            if phrase.is("split wrap roll shape form divide separate flatten unmould") {
                self.vessels.reach(vessel);
            }
            self.vessels.touch(vessel);
            self.at_hand = Some(vessel);
            if phrase.says("aside|reserve|keep warm") && !phrase.says("cup|cups|some|half|liquid") {
                self.vessels.take_off(vessel);
                // What is drained and set aside leaves its pot free.
                let is_drained = self.vessels.signs.contains(&Sign::Drain(vessel));
                let aside = if is_drained { self.vessels.spare(Kind::Bowl) } else { vessel };
                self.vessels.pour(vessel, aside);
                self.vessels.set_aside(aside);
            }
        } else if !phrase.things.is_empty() {
            self.cut(phrase);
        }
    }

    fn put(&mut self, phrase: &Phrase) -> Option<Heat> {
        let mixes = phrase.verb.class == Class::Mix || (phrase.is("fold cut") && !phrase.things.is_empty());
        let vessel = self.gather(phrase, if mixes { Work::Mix } else { Work::Put })?;
        if phrase.is("season") && phrase.things.is_empty() {
            let salt = (0..self.pantry.ingredients.len()).find(|&food| self.pantry.names.has(food, "salt"));
            salt.into_iter().for_each(|salt| self.add(salt, vessel));
        }
        if phrase.says(ON_THE_HEAT) {
            self.vessels.turn(vessel);
        }
        let stirs = (mixes && !phrase.is("sift sieve")) || phrase.says(STIRRING);
        if stirs {
            self.vessels.stir(vessel);
        }
        Some(self.vessels[vessel].heat).filter(|_| stirs)
    }

    fn cook(&mut self, phrase: &Phrase, waits: bool) -> Heat {
        let last = self.at_hand.or_else(|| self.last(|it| it.has_food && !it.is_aside));
        let is_for_oven = |it: &Vessel| it.heat == Heat::Oven || it.kind.is_for_oven();
        let goes_on = phrase.vessel.is_none()
            && phrase.things.is_empty()
            && last.is_some_and(|at| is_for_oven(&self.vessels[at]));
        let bakes = phrase.verb.class == Class::Bake
            || find_oven(phrase.row).is_some()
            || phrase.says("under the grill|under a hot grill")
            || (goes_on && phrase.verb.class != Class::Simmer);
        if bakes {
            self.gather(phrase, Work::Oven).into_iter().for_each(|vessel| self.vessels.bake(vessel));
            return Heat::Oven;
        }
        let Some(vessel) = self.gather(phrase, Work::Hob) else { return Heat::Hob };
        if phrase.is("reheat") && self.vessels.signs.is_empty() {
            self.vessels.turn(vessel);
        }
        self.vessels.heat(vessel);
        let is_tended =
            matches!(phrase.verb.class, Class::Fry | Class::Cook) && !phrase.is("heat reheat warm sear grill");
        match () {
            () if waits => {}
            () if phrase.says(BOTH_SIDES) => self.vessels.flip(vessel),
            () if phrase.says("without stirring") || (has(phrase.sentence, LYING) && !phrase.says("stirring|stir")) => {
            }
            () if is_tended || phrase.says(STIRRING) => self.vessels.stir(vessel),
            () => {}
        }
        Heat::Hob
    }

    fn cut(&mut self, phrase: &Phrase) {
        let found = self.find(phrase, None);
        let objects = found.iter().filter(|(role, _)| matches!(role, Role::Object | Role::Source));
        let mut foods = Vec::new();
        for (_, it) in objects {
            match *it {
                Found::Fresh(food) => {
                    let is_in_use = self.pantry.is_used[food] && !phrase.is(KNIFE_WORK);
                    foods.extend((!self.pantry.is_staple(food) && !is_in_use).then_some(food));
                }
                Found::In(vessel) => {
                    self.vessels.reach(vessel);
                    self.at_hand = Some(vessel);
                }
            }
        }
        if found.is_empty() && !phrase.says("hands") {
            foods.extend(self.loose.last());
            if let Some(vessel) = self.subject(phrase).filter(|_| foods.is_empty()) {
                self.vessels.reach(vessel);
            }
        }
        for food in foods {
            let is_added =
                (0..self.pantry.is_used.len()).any(|it| self.pantry.is_used[it] && self.pantry.is_same(it, food));
            if (phrase.is(KNIFE_WORK) || phrase.says("core|seeds|stems|skin|peel|rind") && phrase.is("remove"))
                && !is_added
            {
                self.vessels.sign_once(Sign::Cut(food));
            }
            self.loose.extend((!self.loose.contains(&food)).then_some(food));
            self.at_hand = None;
        }
        if phrase.vessel.is_some() && !self.loose.is_empty() && phrase.says("into") {
            self.gather(phrase, Work::Put);
        }
    }

    fn grease(&mut self, phrase: &Phrase) {
        let Some(named) = &phrase.vessel else { return self.handle(phrase, false) };
        let vessel = self.resolve(named, if phrase.says("heat") { Work::Hob } else { Work::Oven });
        let named_fat = self.find(phrase, None).into_iter().find_map(|(_, it)| match it {
            Found::Fresh(food) => Some(food),
            Found::In(_) => None,
        });
        if let Some(fat) = named_fat.or_else(|| self.pantry.fat(phrase.verb.name)) {
            self.vessels.add(fat, false, vessel);
        }
        self.at_hand = Some(vessel);
    }

    fn rest(&mut self, phrase: &Phrase) {
        let is_filled = phrase.is("soak marinate steep infuse") && !phrase.things.is_empty();
        let vessel = if is_filled { self.gather(phrase, Work::Mix) } else { self.subject(phrase) };
        if let Some(vessel) = vessel {
            self.vessels.take_off(vessel);
            self.vessels.touch(vessel);
            self.at_hand = Some(vessel);
        }
    }

    fn take_off(&mut self, phrase: &Phrase, names_oven: bool) {
        let heat = if names_oven { Heat::Oven } else { Heat::Hob };
        let own = self.subject(phrase).filter(|&at| self.vessels[at].heat == heat);
        if let Some(vessel) = own.or_else(|| self.vessels.last(|it| it.heat == heat)) {
            self.vessels.take_off(vessel);
            self.vessels.touch(vessel);
            self.at_hand = Some(vessel);
        }
    }

    fn drain(&mut self, phrase: &Phrase) {
        let Some(own) = self.subject(phrase) else {
            return self.cut(phrase);
        };
        let is_of_fat = phrase.says("fat|grease|oil|paper");
        let filled = self.vessels.last(|it| it.is_filled && it.has_food).filter(|_| phrase.things.is_empty());
        let vessel = if self.vessels[own].is_filled || is_of_fat { own } else { filled.unwrap_or(own) };
        if !is_of_fat {
            self.vessels.drain(vessel);
        }
        self.vessels.touched.push(vessel);
        self.at_hand = Some(vessel).filter(|_| !is_of_fat);
    }

    /// `Remove the chicken from the pan`, but not `remove the lid` or `remove the seeds`.
    fn remove(&mut self, phrase: &Phrase) {
        let found = self.find(phrase, None);
        let is_small =
            |it: &Phrase| it.says("lid|foil|cover|bay|skin|bones|seeds|fat|sprigs|stems|core|fridge|refrigerator");
        let is_food = found.iter().any(|(role, it)| *role == Role::Object && it.vessel().is_some());
        let from = self.subject(phrase).filter(|_| (is_food || phrase.lacks_object) && !is_small(phrase));
        let Some(from) = from else {
            return if self.loose.is_empty() { self.handle(phrase, false) } else { self.cut(phrase) };
        };
        let named = phrase.vessel.as_ref().map(|named| self.resolve(named, Work::Put));
        let is_emptied = self.vessels[from].heat == Heat::Hob || phrase.source.is_some();
        match named.or(is_emptied.then(|| self.vessels.spare(Kind::Plate))) {
            Some(to) => {
                self.vessels.lift(from, to);
                self.at_hand = Some(to);
            }
            None => {
                self.vessels.reach(from);
                self.at_hand = Some(from);
            }
        }
    }

    fn serve(&mut self, phrase: &Phrase) {
        let found = if phrase.verb.class == Class::Serve { self.find(phrase, None) } else { Vec::new() };
        let last = self
            .at_hand
            .filter(|&at| self.vessels[at].has_food)
            .or_else(|| self.vessels.last(|it| it.has_food && it.heat != Heat::Off))
            .or_else(|| self.vessels.last(|it| it.has_food));
        let own = found.iter().filter(|(role, _)| *role == Role::Object).find_map(|(_, it)| it.vessel());
        let plate = (!self.loose.is_empty()).then(|| self.vessels.spare(Kind::Plate));
        let Some(main) = own.or(last).or(plate).filter(|_| !self.vessels.has_served()) else { return };
        self.vessels.recent().into_iter().for_each(|vessel| self.vessels.take_off(vessel));
        let loose = std::mem::take(&mut self.loose).into_iter().map(Found::Fresh);
        for it in loose.chain(found.into_iter().map(|(_, it)| it)) {
            match it {
                Found::Fresh(food) => self.add(food, main),
                Found::In(other) => self.vessels.pour(other, main),
            }
        }
        self.vessels.serve(main);
    }
}
