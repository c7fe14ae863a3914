//! The adapter for Fluent: parsing and checking a file, and formatting its messages.

use std::collections::BTreeSet;

use fluent_bundle::{FluentArgs, FluentResource, concurrent::FluentBundle};
use fluent_syntax::ast::{Entry, Expression, InlineExpression, Message, Pattern, PatternElement, VariantKey};
use sightline_files::{Problems, Source, suggest};
use unic_langid::LanguageIdentifier;

use crate::english::english;

pub type Bundle = FluentBundle<FluentResource>;

/// The parser takes a stack frame for each.
const MAX_NESTING: i32 = 20;
/// What any cue may name, whatever its English does.
const OF_CUES: [&str; 6] = ["item", "to", "with", "from", "main", "amount"];
const SYNTAX: &str = "Write a message as `id = words`, indent its further lines, and put a variable as { $name }.";

/// A later message replaces an earlier one of the same id.
pub fn bundle(locale: LanguageIdentifier, resources: impl IntoIterator<Item = FluentResource>) -> Bundle {
    let mut bundle = FluentBundle::new_concurrent(vec![locale]);
    // The marks that set off a variable's direction of writing would reach the voice and the tables.
    bundle.set_use_isolating(false);
    resources.into_iter().for_each(|resource| bundle.add_resource_overriding(resource));
    bundle
}

/// `None` if there is no such message. Fails with what it names and is not given.
pub fn format(bundle: &Bundle, id: &str, arguments: &FluentArgs) -> Option<Result<String, String>> {
    let mut errors = Vec::new();
    let text = bundle.format_pattern(bundle.get_message(id)?.value()?, Some(arguments), &mut errors);
    // A long message is written over several lines.
    let text = Vec::from_iter(text.split("\n\n").map(|paragraph| paragraph.replace('\n', " "))).join("\n\n");
    Some(errors.first().map_or(Ok(text), |error| Err(error.to_string())))
}

pub fn parse(source: &Source) -> Result<FluentResource, Problems> {
    let (text, mut problems) = (source.text().trim_start_matches('\u{feff}'), Problems::default());
    let mut depths = text.char_indices().scan(0, |depth, (at, letter)| {
        *depth = (*depth + i32::from("{(".contains(letter)) - i32::from("})".contains(letter))).max(0);
        Some((at, *depth))
    });
    if let Some((at, _)) = depths.find(|(_, depth)| *depth > MAX_NESTING) {
        return Err(source
            .problem(at..at, format!("brackets are nested over {MAX_NESTING} deep"), "Close them.")
            .into());
    }
    // Fluent would take such a file for one long line.
    if let Some((at, _)) = text.match_indices('\r').find(|(at, _)| !text[at + 1..].starts_with('\n')) {
        let remedy = "Save the file with LF or CRLF line ends.";
        return Err(source.problem(at..at, "a line ends with a carriage return alone", remedy).into());
    }
    let skipped = source.text().len() - text.len();
    let resource = FluentResource::try_new(text.into()).unwrap_or_else(|(sound, errors)| {
        for error in errors {
            let at = skipped + error.slice.map_or(error.pos.start, |entry| entry.start);
            problems.push(source.problem(at..at, error.kind.to_string(), SYNTAX));
        }
        sound
    });
    // Fluent takes an indented message for more words of the one above.
    for line in text.lines().filter(|line| line.starts_with(' ')) {
        if let Some((id, _)) = line.split_once('=').filter(|(id, _)| english().ids.iter().any(|it| it == id.trim())) {
            let at = skipped + line.as_ptr().addr() - text.as_ptr().addr();
            let message = format!("the message `{}` is indented", id.trim());
            problems.push(source.problem(at..at, message, "Remove the space at the start of this line."));
        }
    }
    let mut seen = BTreeSet::new();
    for (id, names) in variables(&resource) {
        let at = skipped + id.as_ptr().addr() - resource.source().as_ptr().addr();
        let mut fault = |message: String, remedy: String| problems.push(source.problem(at..at, message, remedy));
        if !seen.insert(id) {
            fault(format!("the message `{id}` is here twice"), "Remove one of them.".into());
        }
        let given = match (id.split('-').next(), english().variables.get(id)) {
            (Some("form"), _) => vec!["name", "gender"],
            (Some("name" | "sign"), _) => Vec::new(),
            (Some("cue"), Some(_)) => OF_CUES.into(),
            (_, Some(given)) => given.iter().map(String::as_str).collect(),
            (_, None) => {
                let is_near = |known: &&String| known.split('-').next() == id.split('-').next();
                let near = Vec::from_iter(english().ids.iter().filter(is_near).map(String::as_str));
                let remedy = if near.is_empty() { "Use the ids of en.ftl.".into() } else { suggest(id, near) };
                fault(format!("unknown message `{id}`"), remedy);
                continue;
            }
        };
        for name in names.into_iter().filter(|name| !name.split('-').next().is_some_and(|stem| given.contains(&stem))) {
            let remedy = if given.is_empty() { "Remove it.".into() } else { suggest(name, given.iter().copied()) };
            fault(format!("`{id}` is given no `${name}`"), remedy);
        }
    }
    problems.or(resource)
}

pub fn ids(resource: &FluentResource) -> impl Iterator<Item = &str> {
    messages(resource).map(|message| message.id.name)
}

/// Each message's id, with the variables in it.
pub fn variables(resource: &FluentResource) -> impl Iterator<Item = (&str, Vec<&str>)> {
    messages(resource).map(|message| (message.id.name, message.value.iter().flat_map(in_pattern).collect()))
}

/// The genders that the rules for forms tell apart.
pub fn genders(resource: &FluentResource) -> impl Iterator<Item = &str> {
    let rules = messages(resource).filter(|message| message.id.name.starts_with("form-"));
    let elements = rules.flat_map(|message| &message.value).flat_map(|pattern| &pattern.elements);
    let variants = elements.flat_map(|element| match element {
        PatternElement::Placeable { expression: Expression::Select { variants, .. } } => &variants[..],
        _ => &[],
    });
    variants.map(|variant| match variant.key {
        VariantKey::Identifier { name } | VariantKey::NumberLiteral { value: name } => name,
    })
}

fn messages(resource: &FluentResource) -> impl Iterator<Item = &Message<&str>> {
    resource.entries().filter_map(|entry| if let Entry::Message(message) = entry { Some(message) } else { None })
}

fn in_pattern<'a>(pattern: &Pattern<&'a str>) -> Vec<&'a str> {
    let of = |element: &PatternElement<&'a str>| match element {
        PatternElement::Placeable { expression } => in_expression(expression),
        PatternElement::TextElement { .. } => Vec::new(),
    };
    pattern.elements.iter().flat_map(of).collect()
}

fn in_expression<'a>(expression: &Expression<&'a str>) -> Vec<&'a str> {
    let (inline, variants) = match expression {
        Expression::Inline(inline) => (inline, &[][..]),
        Expression::Select { selector, variants } => (selector, &variants[..]),
    };
    let own = match inline {
        InlineExpression::VariableReference { id } => vec![id.name],
        InlineExpression::Placeable { expression } => in_expression(expression),
        _ => Vec::new(),
    };
    own.into_iter().chain(variants.iter().flat_map(|variant| in_pattern(&variant.value))).collect()
}
