//! What is put out for a menu: the extra things if it needs any, and for each ingredient that a confirmed step names, a
//! model of the scene's or else a labelled stand-in.

use std::sync::Arc;

use sightline_guidance::{Activity, Confirmed};

use crate::{
    layout::{Food, Layout, Use, Utensil},
    signs,
};

/// Words that leave an ingredient the same thing to look at. `sweet` in `sweet potato` does not.
const NEUTRAL: &str = "fresh freshly large medium small baby new whole raw ripe ground cracked black fine table \
    kosher sea extra virgin olive vegetable sunflower cooking boneless skinless bone in breast breasts thigh thighs \
    fillet fillets florets button dried mixed clove cloves unsalted salted all purpose plain granulated fat free low \
    skim nonfat warm cold cheddar parmesan grated shredded yellow white slice slices of canola";

/// The scene's name for each of these.
const SYNONYMS: [(&str, &str); 14] = [
    ("spaghetti", "pasta"),
    ("penne", "pasta"),
    ("macaroni", "pasta"),
    ("tomato sauce", "passata"),
    ("soy sauce", "soy"),
    ("zucchini", "courgette"),
    ("eggplant", "aubergine"),
    ("skillet", "pan"),
    ("wok", "pan"),
    ("griddle", "pan"),
    ("saucepan", "pot"),
    ("stockpot", "pot"),
    ("sheet", "tray"),
    ("dish", "tray"),
];

/// `onion` of `Onion (1 large)`.
pub fn without_amount(item: &str) -> String {
    item.split('(').next().unwrap_or(item).trim().to_lowercase()
}

/// Whether a word is a model's name, its plural or its synonym.
fn names(word: &str, model: &str) -> bool {
    let is = |name: &str| word.strip_prefix(name).is_some_and(|ending| ["", "s", "es"].contains(&ending));
    is(model) || SYNONYMS.iter().any(|(synonym, own)| *own == model && is(synonym))
}

/// Whether an ingredient is what a model shows.
pub fn is_ingredient(item: &str, model: &str) -> bool {
    let name = without_amount(item);
    let words =
        name.split([' ', ',', '-']).filter(|word| !word.is_empty() && !NEUTRAL.split(' ').any(|it| it == *word));
    names(&words.collect::<Vec<_>>().join(" "), model)
}

/// Whether a tool, such as `large frying pan`, is what a model shows.
pub fn is_tool(tool: &str, model: &str) -> bool {
    let name = without_amount(tool);
    match name.rsplit(' ').next().unwrap_or_default() {
        "pan" if name.contains("baking") || name.contains("roasting") => model == "tray",
        "oven" if name.contains("dutch") => model == "pot",
        last => names(last, model),
    }
}

impl Layout {
    /// Puts out what an activity needs, and takes the rest away.
    pub fn stock(&mut self, activity: &Activity) {
        let confirmed = || activity.steps().iter().filter_map(|step| step.confirmed.as_ref());
        let mut named =
            activity.steps().iter().flat_map(|step| [Some(&step.item), step.to.as_ref(), step.with.as_ref()]).flatten();
        let is_extra = |name: &String| {
            let utensil = self.utensils.iter().any(|it| it.extra && *it.name == **name);
            utensil || self.food(name).is_some_and(|food| self.foods[food].extra)
        };
        if !(named.any(is_extra) || confirmed().any(|step| !step.teaches)) {
            self.utensils.retain(|utensil| !utensil.extra);
            self.foods.retain(|food| !food.extra);
        }
        let (containers, others) =
            std::mem::take(&mut self.utensils).into_iter().partition(|it| it.usage == Use::Container);
        self.utensils = others;
        let mut containers = Vec::<Utensil>::into_iter(containers);
        for name in confirmed().flat_map(ingredients) {
            let is_cut = confirmed()
                .flat_map(|step| &step.signs)
                .any(|it| it.action == "cut" && without_amount(&it.item) == name);
            let produce = self.produce.clone().filter(|_| is_cut);
            match (self.ingredient(&name).map(|known| self.food(&known)), produce) {
                (Some(Some(food)), Some(produce)) => self.foods[food].cut = self.foods[food].cut.take().or(produce.cut),
                (Some(_), None) => {}
                (_, produce) => containers.next().into_iter().for_each(|it| self.put_out(&name, it, produce.clone())),
            }
        }
    }

    /// The name under which the kitchen has an ingredient.
    pub fn ingredient(&self, item: &str) -> Option<Arc<str>> {
        let label = without_amount(item);
        let foods = self.foods.iter().map(|food| food.name.clone());
        let pantry = self.utensils.iter().filter(|it| !it.usage.is_vessel() && !it.usage.is_tool()).map(Utensil::gives);
        let mut all = foods.chain(pantry);
        all.clone().find(|name| **name == label).or_else(|| all.find(|name| is_ingredient(item, name)))
    }

    /// A labelled stand-in, where a container has its place.
    fn put_out(&mut self, label: &str, container: Utensil, produce: Option<Food>) {
        if let Some(produce) = produce {
            let (at, facing_deg) = (container.home.position, container.home.yaw_rad().to_degrees());
            let model = Some(produce.model().clone());
            return self.foods.push(Food { name: label.into(), is_labelled: true, model, at, facing_deg, ..produce });
        }
        let last = label.rsplit(' ').next().unwrap_or_default();
        let stand_in = self
            .stand_ins
            .iter()
            .find(|it| it.words.is_empty() || it.words.split_whitespace().any(|word| names(last, word)));
        let (model, loose) = stand_in.map(|it| (it.model.clone(), it.loose.clone())).unzip();
        self.utensils.push(Utensil {
            label: Some(label.into()),
            model: model.or(container.model.clone()),
            loose,
            ..container
        });
    }
}

/// Without their amounts.
fn ingredients(step: &Confirmed) -> impl Iterator<Item = String> {
    let named = step.items.iter().map(String::as_str).chain(step.signs.iter().flat_map(signs::ingredients));
    named.map(without_amount).filter(|name| !name.is_empty())
}
