//! The signs of a confirmed step in the kitchen's terms. docs/reference/kitchen.md lists them.

use std::{collections::BTreeMap, sync::Arc};

use sightline_files::suggest;
use sightline_guidance::{self as guidance, Activity};

use crate::layout::{FixtureKind, Layout, Use};

const ACTIONS: [&str; 15] = [
    "add", "bake", "cut", "drain", "fill", "flip", "go", "heat", "off", "pour", "put", "serve", "stir", "take", "turn",
];
const VESSELS: [(&str, Use); 7] = [
    ("bowl", Use::Bowl),
    ("dish", Use::Dish),
    ("jug", Use::Jug),
    ("pan", Use::Pan),
    ("plate", Use::Plate),
    ("pot", Use::Pot),
    ("tray", Use::Tray),
];

/// One of a recipe's vessels. Any of its use will do, until the cook has chosen one.
#[derive(Debug, Clone, PartialEq)]
pub struct Vessel {
    pub name: String,
    pub usage: Use,
}

/// An ingredient is given by the name of its food, or of what comes out of its packet.
#[derive(Debug, Clone, PartialEq)]
pub enum Sign {
    Go(Arc<str>),
    Take(Arc<str>),
    /// On the board, or in the bin.
    Put(Arc<str>, FixtureKind),
    Cut(Arc<str>),
    Add(Arc<str>, Vessel),
    /// A seasoning or oil, onto a piece of food.
    Dress(Arc<str>, Arc<str>),
    Stir(Vessel),
    Flip(Vessel),
    Pour(Vessel, Vessel),
    Fill(Vessel),
    Drain(Vessel),
    /// It stands on a burner, or in the oven, that is on.
    Heat(Vessel, FixtureKind),
    Turn(Vessel),
    Off(Vessel),
    /// A burner or the oven is on, or is off.
    Switch(FixtureKind, bool),
    /// A plate stands on a mat.
    Serve(Vessel),
}

impl Sign {
    /// Whether it is done with the vessel of that name.
    pub fn needs(&self, name: &str) -> bool {
        match self {
            Self::Pour(from, to) => from.name == name || to.name == name,
            Self::Add(_, vessel) | Self::Heat(vessel, _) => vessel.name == name,
            Self::Stir(it)
            | Self::Flip(it)
            | Self::Fill(it)
            | Self::Drain(it)
            | Self::Turn(it)
            | Self::Off(it)
            | Self::Serve(it) => it.name == name,
            Self::Go(_) | Self::Take(_) | Self::Put(..) | Self::Cut(_) | Self::Dress(..) | Self::Switch(..) => false,
        }
    }
}

/// By step's id. A step with a sign that this kitchen has nothing for is left out, and so is left to the Done button.
pub type Signs = BTreeMap<String, Vec<Sign>>;

/// What is wrong with a sign in any kitchen, and the remedy.
pub fn objection(sign: &guidance::Sign) -> Option<(String, String)> {
    if !ACTIONS.contains(&sign.action.as_str()) {
        return Some((format!("`{}` is not a sign", sign.action), suggest(&sign.action, ACTIONS)));
    }
    let message = || format!("the sign `{}` cannot be done to `{}` like this", sign.action, sign.item);
    let remedy = "Signs and their `item` and `to` are listed in docs/reference/kitchen.md.";
    read(sign, &|name| Some(name.into())).is_none().then(|| (message(), remedy.into()))
}

/// For a layout that has been stocked.
pub fn of(activity: &Activity, layout: &Layout) -> Signs {
    let steps = activity.steps().iter().filter_map(|step| {
        let written = Some(&step.confirmed.as_ref()?.signs).filter(|signs| !signs.is_empty())?;
        let signs: Option<Vec<_>> = written.iter().map(|sign| read(sign, &|name| layout.ingredient(name))).collect();
        Some((step.id.clone(), Some(signs?.concat()).filter(|signs| signs.iter().all(|sign| layout.can_show(sign)))?))
    });
    steps.collect()
}

/// The names of the ingredients in a sign.
pub fn ingredients(sign: &guidance::Sign) -> impl Iterator<Item = &str> {
    let item = ["go", "take", "put", "cut", "add"].contains(&sign.action.as_str()).then_some(sign.item.as_str());
    item.into_iter().chain(sign.to.as_deref().filter(|to| sign.action == "add" && vessel(to).is_none()))
}

fn vessel(name: &str) -> Option<Vessel> {
    let kind = name.split('#').next()?.trim();
    VESSELS.iter().find(|(known, _)| *known == kind).map(|&(_, usage)| Vessel { name: name.into(), usage })
}

fn read(sign: &guidance::Sign, ingredient: &dyn Fn(&str) -> Option<Arc<str>>) -> Option<Vec<Sign>> {
    use FixtureKind::{Bin, Board, Burner, Oven};
    let (item, to) = (sign.item.as_str(), sign.to.as_deref());
    let on = |fixture: FixtureKind| vessel(item).filter(|vessel| fixture.takes(vessel.usage));
    let with_water = || vessel(item).filter(|vessel| vessel.usage.litres() > 0.0);
    let heater = [Burner, Oven].into_iter().find(|kind| kind.name() == item);
    Some(vec![match (sign.action.as_str(), to, heater) {
        ("go", None, _) => Sign::Go(ingredient(item)?),
        ("take", None, _) => Sign::Take(ingredient(item)?),
        ("put", Some(to), _) => Sign::Put(ingredient(item)?, [Board, Bin].into_iter().find(|kind| kind.name() == to)?),
        ("cut", None, _) => Sign::Cut(ingredient(item)?),
        ("add", Some(to), _) => match vessel(to) {
            Some(vessel) => Sign::Add(ingredient(item)?, vessel),
            None => Sign::Dress(ingredient(item)?, ingredient(to)?),
        },
        ("stir", None, _) => Sign::Stir(vessel(item)?),
        ("flip", None, _) => Sign::Flip(vessel(item)?),
        ("pour", Some(to), _) if to != item => Sign::Pour(vessel(item)?, vessel(to)?),
        ("fill", None, _) => Sign::Fill(with_water()?),
        ("drain", None, _) => Sign::Drain(with_water()?),
        (action @ ("heat" | "off"), None, Some(heater)) => Sign::Switch(heater, action == "heat"),
        ("heat", None, None) => Sign::Heat(on(Burner)?, Burner),
        ("bake", None, _) => Sign::Heat(on(Oven)?, Oven),
        ("turn", None, _) => Sign::Turn(on(Burner)?),
        ("off", None, None) => Sign::Off(vessel(item)?),
        ("serve", None, _) => match vessel(item)? {
            plate @ Vessel { usage: Use::Plate, .. } => Sign::Serve(plate),
            other => {
                let plate = vessel("plate#served")?;
                return Some(vec![Sign::Pour(other, plate.clone()), Sign::Serve(plate)]);
            }
        },
        _ => return None,
    }])
}

impl Layout {
    /// Whether it has all that a sign takes.
    fn can_show(&self, sign: &Sign) -> bool {
        let has = |usage: Use| self.utensils.iter().any(|utensil| utensil.usage == usage);
        let fixture = |kind: FixtureKind| self.fixture(kind).is_some();
        let source = |name: &str| self.utensils.iter().find(|utensil| &*utensil.gives() == name);
        match sign {
            Sign::Go(food) | Sign::Take(food) => self.food(food).is_some(),
            Sign::Put(food, kind) => self.food(food).is_some() && fixture(*kind),
            Sign::Cut(food) => {
                self.food(food).is_some_and(|food| self.foods[food].cut.is_some())
                    && has(Use::Cut)
                    && fixture(FixtureKind::Board)
            }
            Sign::Add(name, vessel) => {
                let gives =
                    source(name).is_none_or(|it| it.loose.is_some() || matches!(it.usage, Use::Shake | Use::Pour));
                gives && has(vessel.usage) && has(Use::Stir)
            }
            Sign::Dress(name, food) => {
                source(name).is_some_and(|it| matches!(it.usage, Use::Shake | Use::Pour)) && self.food(food).is_some()
            }
            Sign::Stir(vessel) => has(vessel.usage) && has(Use::Stir),
            Sign::Flip(vessel) => has(vessel.usage) && has(Use::Flip),
            Sign::Pour(from, to) => has(from.usage) && has(to.usage),
            Sign::Fill(vessel) | Sign::Drain(vessel) => has(vessel.usage) && fixture(FixtureKind::Sink),
            Sign::Heat(vessel, kind) => has(vessel.usage) && fixture(*kind),
            Sign::Turn(vessel) => has(vessel.usage) && fixture(FixtureKind::Burner),
            Sign::Off(vessel) => has(vessel.usage),
            Sign::Switch(kind, _) => fixture(*kind),
            Sign::Serve(plate) => has(plate.usage) && fixture(FixtureKind::Mat),
        }
    }
}
