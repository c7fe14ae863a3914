//! The blanks in a text, and how they are filled where no translation takes its place.

use std::fmt::Display;

use sightline_files::suggest;

use crate::Language;

/// A message and its remedy.
pub type Fault = (String, String);

/// What goes into a text for `{name}`.
#[derive(Debug, Clone)]
pub enum Blank<'a> {
    /// As it is.
    Text(&'a str),
    /// What a thing is called, which is translated and inflected.
    Name(&'a str),
    /// Its digits, and perhaps the words that stand for them in the text as it is written.
    Number(String, Option<&'a str>),
}

impl Blank<'_> {
    /// In digits.
    pub fn number(number: impl Display) -> Self {
        Self::Number(number.to_string(), None)
    }
}

/// The names that go into a text.
pub fn named_in<'a>(text: &'a str, blanks: &'a [(&str, Option<Blank>)]) -> impl Iterator<Item = &'a str> {
    blanks.iter().filter_map(move |(key, blank)| match blank {
        Some(Blank::Name(name)) if text.contains(&format!("{{{key}}}")) => Some(*name),
        _ => None,
    })
}

/// Replaces each `{name}`, and each `{name-form}`.
pub fn fill(text: &str, blanks: &[(&str, Option<Blank>)], language: &Language) -> Result<String, Fault> {
    let (mut filled, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('{') {
        let Some((written, after)) = after.split_once('}') else {
            return Err((format!("a `{{` is never closed in \"{text}\""), "Add the `}`.".into()));
        };
        let unknown = |remedy| (format!("`{{{written}}}` is not a blank that can be filled"), remedy);
        let (name, form) = written.split_once('-').map_or((written, None), |(name, form)| (name, Some(form)));
        filled += before;
        match (blanks.iter().find(|(known, _)| *known == name).map(|(_, blank)| blank), form, &language.0) {
            (Some(None), ..) => {
                return Err((format!("\"{text}\" needs a value for `{name}`"), format!("Give the step `{name} = …`.")));
            }
            (Some(Some(Blank::Text(words) | Blank::Number(_, Some(words)))), None, _) => filled += words,
            (Some(Some(Blank::Number(digits, None))), None, _) => filled += &language.decimal(digits),
            (Some(Some(Blank::Name(thing))), None, _) => filled += language.name(thing),
            (Some(Some(Blank::Name(thing))), Some(form), Some(own)) => {
                own.need_name(thing);
                let forms = own.any_name(thing).forms;
                filled += forms.get(form).ok_or_else(|| unknown(suggest(form, forms.keys().map(String::as_str))))?;
            }
            _ => return Err(unknown(suggest(written, blanks.iter().map(|(known, _)| *known)))),
        }
        rest = after;
    }
    Ok(filled + rest)
}
