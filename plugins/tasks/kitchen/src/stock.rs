//! What stands for the ingredients and tools that a confirmed step names: a model of the scene's, or else a labelled
//! container.

use sightline_guidance::Activity;

use crate::layout::{Layout, Use};

/// Words that leave an ingredient the same thing to look at. `sweet` in `sweet potato` does not.
const NEUTRAL: &str = "fresh freshly large medium small baby new whole raw ripe ground cracked black fine table \
    kosher sea extra virgin olive vegetable sunflower cooking boneless skinless bone in breast breasts thigh thighs \
    fillet fillets florets button dried mixed";

/// The scene's name for each of these.
const SYNONYMS: [(&str, &str); 9] = [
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
    let mut words =
        name.split([' ', ',', '-']).filter(|word| !word.is_empty() && !NEUTRAL.split(' ').any(|it| it == *word));
    words.next().is_some_and(|word| names(word, model)) && words.next().is_none()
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
    /// Labels a container for each ingredient that has no model, while there are any, and takes the rest away.
    pub fn stock(&mut self, activity: &Activity) {
        let pantry = self.utensils.iter().filter(|utensil| matches!(utensil.usage, Use::Shake | Use::Pour));
        let models: Vec<_> =
            pantry.map(|it| it.name.clone()).chain(self.foods.iter().map(|it| it.name.clone())).collect();
        let mut labels: Vec<String> = Vec::new();
        for item in activity.steps().iter().filter_map(|step| step.confirmed.as_ref()).flat_map(|step| &step.items) {
            let label = without_amount(item);
            if !label.is_empty() && !labels.contains(&label) && !models.iter().any(|model| is_ingredient(item, model)) {
                labels.push(label);
            }
        }
        let mut labels = labels.into_iter();
        for container in self.utensils.iter_mut().filter(|utensil| utensil.usage == Use::Container) {
            container.label = labels.next().map(Into::into);
        }
        self.utensils.retain(|utensil| utensil.usage != Use::Container || utensil.label.is_some());
    }
}
