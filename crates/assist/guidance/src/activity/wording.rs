//! Words the sentences for mistakes, which are told of any thing, named or not.

use sightline_language::{Blank, Language};

/// With no `item`, "the {item}" becomes "that".
pub fn notice(language: &Language, text: &str, item: Option<&str>) -> String {
    if item.is_none() && language.is_english() {
        return text.replace("The {item}", "That").replace("the {item}", "that").replace("{item}", "item");
    }
    let filled = language.fill(text, &[("item", Blank::Name(item.unwrap_or("that")))]);
    if language.is_english() { filled } else { sightline_files::capitalised(&filled) }
}
