//! Decides which earlier work a clause continues. A strand is one thing in the making: the sauce, the rice.
//!
//! A clause stands apart only on evidence. Where it is unclear which strand is meant, it comes after them all, which
//! can cost time but never serves something raw.

use super::{
    clauses::Clause,
    lexicon::{COLD_PRODUCTS, Class, Ware},
    references::{References, Vessel},
    words::{Word, among, has, starts_with, stem},
};

pub const CONTINUES: &str = "it continues the step before";

const OFF_THE_HEAT: &str = "off the heat|from the heat|from heat|off heat|off the stove|from the stove|from the oven|\
    from oven|out of the oven|turn off";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Heat {
    #[default]
    Off,
    Hob,
    Oven,
}

#[derive(Debug, Clone, Default)]
pub struct Strand {
    /// Its last step.
    pub last: usize,
    pub foods: Vec<usize>,
    /// Stems of what it has been called.
    pub labels: Vec<String>,
    pub vessels: Vec<Vessel>,
    pub heat: Heat,
    pub is_cooked: bool,
    pub has_waited: bool,
    pub is_waiting: bool,
    /// False while it is only a hot pan, or water.
    pub has_food: bool,
    pub is_set_aside: bool,
    /// Whether ingredients went in that were not named, as with `combine all ingredients`.
    pub may_hold_anything: bool,
}

/// The strands that a clause joins, and why those.
pub struct Choice {
    pub strands: Vec<usize>,
    pub grounds: &'static str,
}

/// A clause in its place.
pub struct Context<'a> {
    pub clause: &'a Clause,
    pub row: &'a [Word],
    pub references: &'a References,
    pub is_meanwhile: bool,
    /// Whether an earlier clause of its sentence was the last to be placed.
    pub continues_sentence: bool,
    pub is_last: bool,
}

/// What a clause's words point at.
#[derive(Default)]
struct Named {
    strands: Vec<usize>,
    /// Whether it names an ingredient that is in one of them.
    has_used_food: bool,
    has_new_vessel: bool,
    has_old_vessel: bool,
}

/// The last of `strands` is the one last worked on.
pub fn choose(strands: &[Strand], context: &Context) -> Choice {
    let Context { clause, references, .. } = *context;
    let all = |grounds| Choice { strands: (0..strands.len()).collect(), grounds };
    let Some(current) = strands.last() else { return all("nothing comes before it") };
    if references.serves {
        return all("everything is ready before it is served");
    }
    let adds = references.adds || clause.has(|class| class == Class::Top);
    let adds_unknown = adds && references.has_unknown && !context.is_meanwhile;
    let Some(mut named) = named(strands, context).filter(|_| !adds_unknown) else {
        return all("it names something that any earlier work may be");
    };
    if stands_apart(current, &named, context) {
        let grounds = match () {
            () if context.is_meanwhile => "it is done meanwhile",
            () if named.strands.is_empty() => "it starts from new ingredients, or in a vessel of its own",
            () => "it needs only what it names",
        };
        return Choice { strands: named.strands, grounds };
    }
    if strands.len() > 1 && (context.is_last || !surely_continues(current, &named, context)) {
        return all("it is not clear which earlier work it continues, so it follows all");
    }
    let names_others = named.strands.iter().any(|&at| at + 1 < strands.len());
    named.strands.push(strands.len() - 1);
    let grounds = if names_others { "it brings together what it names" } else { CONTINUES };
    Choice { strands: named.strands, grounds }
}

/// `None` if it names a result that no strand is known by.
fn named(strands: &[Strand], context: &Context) -> Option<Named> {
    let Context { clause, row, references, is_meanwhile, .. } = *context;
    let those =
        |is_it: &dyn Fn(&Strand) -> bool| (0..strands.len()).filter(|&at| is_it(&strands[at])).collect::<Vec<_>>();
    let with_food = those(&|strand| strand.foods.iter().any(|food| references.foods.contains(food)));
    let mut named = Named { has_used_food: !with_food.is_empty(), strands: with_food, ..Named::default() };
    for product in &references.products {
        let called = those(&|strand| strand.labels.contains(&stem(product)));
        let cold = those(&|strand| !strand.is_cooked && among(product, COLD_PRODUCTS));
        let found = [called, cold].into_iter().find(|strands| !strands.is_empty());
        named.strands.extend(found.or((is_meanwhile && !references.adds).then(Vec::new))?);
    }
    for vessel in &references.vessels {
        let found = holding(strands, vessel, references.is_only_equipment());
        named.has_new_vessel |= found.is_empty();
        named.has_old_vessel |= !found.is_empty();
        named.strands.extend(found);
    }
    let seems_new = !is_meanwhile && !references.foods.is_empty() && !named.has_used_food;
    let looks_in_oven = references.names_oven
        && !clause.has(|class| matches!(class, Class::Add | Class::Top | Class::Bake | Class::Preheat));
    // What is boiled or fried goes into the water or pan that stands ready.
    let goes_on_hob = (clause.has(Class::heats) || has(row, "the water|boiling"))
        && !named.has_new_vessel
        && !clause.has(|class| class == Class::Bake)
        && (has(row, "water|boil|boiling|package|packet") || strands.last()?.heat == Heat::Off);
    // `Pour into the moulds` may mean whatever stands mixed.
    let adds_unnamed = references.adds
        && !(references.names_ingredients || references.has_object || context.continues_sentence)
        && references.products.is_empty();
    named.strands.extend(those(&|strand| {
        (seems_new && strand.may_hold_anything)
            || (looks_in_oven && strand.heat == Heat::Oven)
            || (goes_on_hob && strand.heat == Heat::Hob && !strand.has_food)
            || (has(row, "prepared|greased|lined") && !strand.has_food)
            || (adds_unnamed && !strand.is_cooked && !strand.has_waited)
    }));
    Some(named)
}

/// Whether a clause needs nothing but what it names.
fn stands_apart(current: &Strand, named: &Named, context: &Context) -> bool {
    let Context { clause, row, references, .. } = *context;
    let is_explicit = references.has_object && !references.has_unknown;
    let stands_alone = |class: Class| match class {
        Class::Cut | Class::Mix | Class::Let | Class::Add | Class::Top => true,
        Class::Take => named.has_used_food,
        Class::Rest => !references.foods.is_empty(),
        Class::Simmer | Class::Bake if current.heat == Heat::Off => {
            let goes_on = current.has_food && named.has_used_food;
            !references.foods.is_empty() && !goes_on
        }
        Class::Simmer | Class::Cook => {
            has(row, "package|packet|boil|steam|start|boiling water|salted water") && references.names_ingredients
        }
        _ => false,
    };
    let is_cold_work = clause.has_only(|class| matches!(class, Class::Mix | Class::Cut))
        && !references.adds
        && !references.has_unknown;
    match () {
        () if context.continues_sentence && !starts_with(row, "start") => false,
        () if is_cold_work && current.is_waiting && !named.strands.is_empty() => true,
        () if context.is_meanwhile || clause.has(|class| class == Class::Preheat) => true,
        () if named.has_new_vessel => is_explicit || (references.is_separate && references.has_object),
        () => is_explicit && !references.adds && clause.has_only(stands_alone),
    }
}

/// Whether what a clause leaves unsaid can only be the strand last worked on.
fn surely_continues(current: &Strand, named: &Named, context: &Context) -> bool {
    let Context { clause, row, references, .. } = *context;
    let has_vessel = !current.vessels.is_empty();
    let works_on = clause.has_only(|class| matches!(class, Class::Mix | Class::Cut | Class::Let | Class::Rest))
        && (!references.adds || has_vessel || (current.is_cooked && has(row, "with")));
    let adds_to = clause.has_only(|class| matches!(class, Class::Add | Class::Mix | Class::Let))
        && references.names_ingredients
        && has_vessel;
    // `Drain` and `uncover` often go back to a pot that was left some sentences ago.
    let may_go_back = clause.has(|class| class == Class::Take)
        && has(row, "drain|uncover|lid|foil|timer")
        && !(named.has_used_food || current.is_waiting || has(row, "fat|grease|paper"));
    let is_cooking = current.heat != Heat::Off && !may_go_back;
    let is_mixing = (works_on || adds_to) && !references.has_unknown;
    context.continues_sentence || named.has_old_vessel || (!current.is_set_aside && (is_cooking || is_mixing))
}

/// The strands that `the pan` may mean: that last worked on if it fits, or else all that do.
fn holding(strands: &[Strand], vessel: &Vessel, is_empty: bool) -> Vec<usize> {
    let fits: [&dyn Fn(&Vessel) -> bool; 3] = [
        &|other| other.noun == vessel.noun && other.ware == vessel.ware,
        &|other| other.ware == vessel.ware && vessel.ware != Ware::Mixing,
        &|other| other.noun == vessel.noun || (vessel.noun == "pan" && other.ware == Ware::Oven),
    ];
    let matching =
        fits.iter().map(|fits| (0..strands.len()).filter(|&at| strands[at].vessels.iter().any(fits)).collect());
    // What cooks is in some pan, though none was named.
    let is_unnamed = |strand: &Strand| strand.heat == Heat::Hob && !(is_empty && strand.has_waited);
    let on_hob = (0..strands.len()).filter(|&at| vessel.ware == Ware::Hob && is_unnamed(&strands[at])).collect();
    let found = matching.chain([on_hob]).find(|found: &Vec<usize>| !found.is_empty() && !vessel.is_introduced);
    let found = found.unwrap_or_default();
    if found.contains(&(strands.len() - 1)) { vec![strands.len() - 1] } else { found }
}

impl Strand {
    pub fn merge(&mut self, other: Self) {
        self.foods.extend(other.foods);
        self.labels.extend(other.labels);
        self.vessels.extend(other.vessels);
        self.heat = self.heat.max(other.heat);
        self.is_cooked |= other.is_cooked;
        self.has_waited |= other.has_waited;
        self.has_food |= other.has_food;
        self.may_hold_anything |= other.may_hold_anything;
    }

    /// Takes in what a clause does to it.
    pub fn apply(&mut self, &Context { clause, row, references, .. }: &Context) {
        self.foods.extend(&references.foods);
        self.labels.extend(references.makes.iter().cloned().chain(references.products.iter().map(|it| stem(it))));
        self.vessels.extend(references.vessels.iter().cloned());
        self.has_food |= !references.is_only_equipment()
            && !clause.has(|class| class == Class::Preheat)
            && (references.has_unknown
                || !references.foods.is_empty()
                || !references.products.is_empty()
                || clause.stated_at.is_some()
                || clause.has(|class| matches!(class, Class::Cook | Class::Bake | Class::Mix)));
        self.is_set_aside = has(row, "aside|reserve|keep warm") && clause.waits.is_none();
        let is_taken_off = has(row, OFF_THE_HEAT);
        for (_, verb) in &clause.verbs {
            self.heat = match verb.class {
                Class::Bake => Heat::Oven,
                Class::Cook if self.heat == Heat::Oven || references.names_oven => Heat::Oven,
                Class::Fry | Class::Cook | Class::Simmer => Heat::Hob,
                Class::Rest | Class::Serve => Heat::Off,
                Class::Add | Class::Top if references.names_oven => Heat::Oven,
                _ if is_taken_off || among(verb.name, "drain strain transfer") && !has(row, "fat|grease") => Heat::Off,
                _ if has(row, "medium heat|high heat|low heat|on the stove|on the hob|to the stove") => Heat::Hob,
                _ => self.heat,
            };
            self.is_cooked |= self.heat != Heat::Off;
        }
        let is_collective = has(row, "ingredients|everything|vegetables|veggies") && !has(row, "dry|wet");
        self.may_hold_anything |= (is_collective && (references.foods.is_empty() || has(row, "all|remaining|other")))
            || (self.is_cooked && self.has_food && self.foods.is_empty());
        self.is_waiting = clause.waits.is_some();
        self.has_waited |= self.is_waiting;
    }
}
