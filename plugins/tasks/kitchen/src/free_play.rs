//! Cooking outside any study.

use sightline_files::{Library, Shelf, Source, Spanned};
use sightline_guidance::Activity;
use sightline_tick::{FreePlay, PlayOption};

/// What is cooked when nothing is named.
pub const DEFAULT_ACTIVITY: &str = "menu-fish";

/// The guidance when none is named.
pub const DEFAULT_GUIDANCE: &str = "adaptive";

/// Where in the data folder its recordings go.
pub const FOLDER: &str = "cook";

/// The built-in activities that are no dishes: the words that those share, and the lesson in the controls.
const NO_DISHES: [&str; 2] = ["cooking-basics", "lesson"];

const INSTRUCTIONS: &str = "Cook with the assistant, or just look around.\n\n\
    The panel on the wall left of the hob turns the heads-up display, highlights and speech on and off.\n\n\
    To serve a dish, put its plate on a mat on the island behind you. If the kitchen does not notice that a step of an \
    imported recipe is done, press its Done button.";

/// A study of one meal. Activities are built-in names, or paths from the working folder.
pub fn study(menu: &[String], guidance: &str, simulated: bool) -> toml::Table {
    // A person may skip any wait of a recipe's. A simulated cook would skip them all.
    let (menu, skip_s) = (menu.to_vec(), if simulated { 3600 } else { 0 });
    toml::toml! {
        format = "study/1"
        title = "Free play"
        task = "cooking"
        scene = "kitchen"
        thanks = "The meal is over."

        [[blocks]]
        name = "cook"
        title = "Free play"
        practice = true
        instructions = INSTRUCTIONS

        [blocks.settings]
        menu = menu
        guidance = guidance
        skip_waits_over_s = skip_s
    }
}

/// Whether a built-in activity is for a kitchen, and not for another task.
pub fn is_cooked(name: &str, library: &Library) -> bool {
    let source = library.follow(Shelf::Activities, &Spanned::new(0..0, name.into()), &Source::new("", ""));
    source.is_ok_and(|source| Activity::declares_action(&[source], library, "cook"))
}

pub(crate) fn tab(library: &Library) -> FreePlay {
    let mut tab = FreePlay::new(FOLDER, "Free play", "Cook with the assistant.", |menu, _| match menu {
        [] => Err("Choose a menu, or at least one dish.".into()),
        _ => Ok(study(menu, DEFAULT_GUIDANCE, false).to_string()),
    });
    let names = library.names(Shelf::Activities).filter(|name| !NO_DISHES.contains(name) && is_cooked(name, library));
    tab.options.extend(names.map(|name| {
        let menu = name.strip_prefix("menu-");
        PlayOption {
            name: name.into(),
            label: menu.unwrap_or(name).replace('-', " "),
            group: if menu.is_some() { "A menu" } else { "Or dishes of your choice" },
            is_alone: menu.is_some(),
            is_chosen: name == DEFAULT_ACTIVITY,
        }
    }));
    tab.options.sort_by_key(|option| !option.is_alone);
    tab
}
