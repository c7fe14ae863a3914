//! Takes a model's thinking out of its answer, where a server leaves it in.

const TAGS: [(&str, &str); 4] =
    [("<think>", "</think>"), ("<thinking>", "</thinking>"), ("<thought>", "</thought>"), ("[THINK]", "[/THINK]")];

/// What follows the thinking, if that has ended.
pub(crate) fn after_its_end(text: &str) -> Option<&str> {
    let end = TAGS.iter().filter_map(|(_, close)| Some(text.find(close)? + close.len())).min()?;
    Some(text[end..].trim_start())
}

pub(crate) fn is_opened(text: &str) -> bool {
    TAGS.iter().any(|(open, _)| text.trim_start().starts_with(open))
}

/// As much of a text as is sure to be the answer. With `may_be_unopened`, that is nothing until the thinking or the text ends.
pub(crate) fn answer(text: &str, may_be_unopened: bool, is_whole: bool) -> &str {
    let may_open = TAGS.iter().any(|(open, _)| open.starts_with(text.trim_start()));
    match after_its_end(text) {
        Some(answer) => answer,
        None if is_opened(text) || !is_whole && (may_be_unopened || may_open) => "",
        None => text,
    }
}
