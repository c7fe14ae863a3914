//! Areas of interest: what props and the nodes of a room are called, once they have been grouped.

use std::ops::Range;

use sightline_files::{Problems, Source, Spanned, folded, suggest};

/// A name in a scene file, in any letter case, in which `*` stands for any letters.
#[derive(Debug, Clone)]
pub(crate) struct Pattern {
    text: String,
    source: Source,
    span: Range<usize>,
}

/// Each group's name, with what is in it.
#[derive(Debug, Clone, Default)]
pub(crate) struct Groups(pub Vec<(String, Vec<Pattern>)>);

impl Pattern {
    pub fn new(text: &Spanned<String>, source: &Source) -> Self {
        Self { text: text.get_ref().trim().into(), source: source.clone(), span: text.span() }
    }

    pub fn matches(&self, name: &str) -> bool {
        let (pattern, name) = (folded(&self.text), folded(name));
        let Some((first, rest)) = pattern.split_once('*') else { return pattern == name };
        let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
        let between = name.strip_prefix(first).and_then(|name| name.strip_suffix(last));
        between.is_some_and(|name| middle.split('*').try_fold(name, |name, it| Some(name.split_once(it)?.1)).is_some())
    }

    /// One that matches nothing would leave an area out of the results, unnoticed.
    pub fn check(&self, names: &[&str], problems: &mut Problems) {
        if !names.iter().any(|name| self.matches(name)) {
            let message = format!("no prop, and no object of a room, is called `{}`", self.text);
            let remedy = suggest(self.text.trim_matches('*'), names.iter().copied().take(200));
            problems.push(self.source.problem(self.span.clone(), message, remedy));
        }
    }
}

impl Groups {
    /// `nodes` are a name and those of its ancestors. The nearest that is in a group decides.
    pub fn area<'a>(&'a self, nodes: &'a [String]) -> &'a str {
        let group = |node: &String| self.0.iter().find(|(_, members)| members.iter().any(|it| it.matches(node)));
        nodes.iter().find_map(group).map(|(name, _)| name).or(nodes.first()).map_or("room", String::as_str)
    }
}
