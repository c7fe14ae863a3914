//! The participant's language. See `docs/reference/languages.md`.
//!
//! Code and built-in files are written in English, and `assets/languages/en.ftl` gives each of their texts an id. A
//! [`Language`] looks a text up there, and answers with the message of that id in its own Fluent files. A text that
//! is not in the list is the researcher's own, and stays as it is.

#![deny(clippy::disallowed_methods, clippy::disallowed_types)]

mod blanks;
mod english;
mod gaps;
mod hyphens;
mod messages;
mod passages;
mod translation;

use std::{borrow::Cow, fmt, sync::Arc};

pub use blanks::{Blank, Fault};
pub use passages::looks_english;
use serde::Deserialize;
use sightline_files::{Library, Problem, Problems, Source, Spanned};

use crate::{english::english, translation::Translation};

/// What a library keeps it under, and the kind of file that it is recorded as.
const KIND: &str = "language";

/// Cheap to clone. The default is English.
#[derive(Clone, Default)]
pub struct Language(Option<Arc<Translation>>);

impl fmt::Debug for Language {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.code())
    }
}

impl Language {
    /// Reads the one that a study names. From then on it is the language [of the library](Language::of).
    pub fn of_study(study: &Source, library: &Library) -> Result<Self, Problems> {
        #[derive(Deserialize)]
        struct Study {
            language: Option<Spanned<String>>,
        }
        let Study { language } = study.deserialize("Write a code in quotes, as in `language = \"de\"`.")?;
        let translation = language.map(|name| Translation::read(&name, study, library)).transpose()?.flatten();
        Ok(Self::clone(&library.once(KIND, || Self(translation.map(Arc::new)))))
    }

    /// That of the study whose files a library opens.
    pub fn of(library: &Library) -> Self {
        Self::clone(&library.once(KIND, Self::default))
    }

    /// The same, for what shows the messages whose ids begin with one of `parts`. Any that it lacks are among its
    /// [problems](Language::problems).
    pub fn for_parts(library: &Library, parts: &[&str]) -> Self {
        let language = Self::of(library);
        let is_needed = |id: &&String| id.split('-').next().is_some_and(|part| parts.contains(&part));
        if let Some(own) = &language.0 {
            english().ids.iter().filter(is_needed).filter(|id| !own.has(id)).for_each(|id| own.gaps.lack(id));
        }
        language
    }

    /// Whether nothing is translated.
    pub fn is_english(&self) -> bool {
        self.0.is_none()
    }

    /// Such as `de`, without a region.
    pub fn code(&self) -> &str {
        self.0.as_ref().map_or("en", |own| &own.code)
    }

    /// One of the messages that describe the language, such as `language-voice`.
    pub fn setting(&self, id: &str) -> Option<&str> {
        self.0.as_ref().map_or(&english().plain, |own| &own.plain).get(id).map(String::as_str)
    }

    /// The translation of one of our own texts.
    pub fn words<'a>(&'a self, text: &'a str) -> &'a str {
        let translated = self.0.as_ref().and_then(|own| own.plain.get(english().id_of.get(text)?));
        translated.map_or(text, String::as_str)
    }

    /// The texts whose ids begin with `part`, each with its translation. English has none.
    pub fn part(&self, part: &str) -> Vec<(String, String)> {
        let own = english().id_of.iter().filter(|(_, id)| !self.is_english() && id.split('-').next() == Some(part));
        own.map(|(text, _)| (text.clone(), self.words(text).into())).collect()
    }

    /// Whether a text of a file is one of ours, and is put into other words.
    pub fn translates(&self, text: &str) -> bool {
        !self.is_english() && english().id_of.contains_key(text)
    }

    /// One of our own texts, with each `{name}` in it filled.
    pub fn fill(&self, text: &str, blanks: &[(&str, Blank)]) -> String {
        let blanks = Vec::from_iter(blanks.iter().map(|(name, blank)| (*name, Some(blank.clone()))));
        self.filled(text, &blanks).unwrap_or_else(|_| text.into())
    }

    /// A sentence of a file, with its blanks filled. A blank that is `None` is known, and has no value here.
    pub fn sentence(
        &self,
        source: &Source,
        text: &Spanned<String>,
        blanks: &[(&str, Option<Blank>)],
    ) -> Result<String, Fault> {
        let Some(own) = &self.0 else { return self.filled(text.get_ref(), blanks) };
        match english().id_of.get(text.get_ref().trim()) {
            Some(id) if !own.has(id) => own.gaps.lack(id),
            Some(_) => blanks::named_in(text.get_ref(), blanks).for_each(|name| own.need_name(name)),
            None => own.gaps.keep_as_written(source, text),
        }
        self.filled(text.get_ref(), blanks).map(|filled| sightline_files::capitalised(&filled))
    }

    /// As [`Language::sentence`] where that has found no fault, and for a text that comes from no file.
    pub fn filled(&self, text: &str, blanks: &[(&str, Option<Blank>)]) -> Result<String, Fault> {
        let translated = self.0.as_ref().and_then(|own| own.format(english().id_of.get(text.trim())?, blanks));
        translated.unwrap_or_else(|| blanks::fill(text, blanks, self))
    }

    /// A text of a file. Each sentence of it that is word for word one of ours is translated.
    pub fn passage(&self, source: &Source, text: &Spanned<String>) -> String {
        self.0.as_ref().map_or_else(|| text.get_ref().clone(), |own| passages::translate(own, source, text))
    }

    /// What a thing is called.
    pub fn name<'a>(&'a self, name: &'a str) -> &'a str {
        self.0.as_ref().and_then(|own| own.name(name)).map_or(name, |it| &it.word)
    }

    /// The lettering on a model of a scene.
    pub fn sign<'a>(&'a self, text: &'a str) -> &'a str {
        let (Some(own), id) = (&self.0, format!("sign-{}", english::slug(text))) else { return text };
        if english().plain.contains_key(&id) && !own.has(&id) {
            own.gaps.lack(&id);
        }
        own.plain.get(&id).map_or(text, String::as_str)
    }

    /// A number as Rust spells it, with the language's decimal mark.
    pub fn decimal<'a>(&self, number: &'a str) -> Cow<'a, str> {
        match self.0.as_ref().is_some_and(|own| own.has_comma) {
            true => number.replace('.', ",").into(),
            false => number.into(),
        }
    }

    /// What it has been asked for and lacks.
    pub fn problems(&self) -> Result<(), Problems> {
        self.0.as_ref().map_or(Ok(()), |own| own.gaps.problems())
    }

    /// The researcher's own texts that seem to be in English still.
    pub fn doubts(&self) -> Vec<Problem> {
        self.0.as_ref().map(|own| own.gaps.doubts()).unwrap_or_default()
    }

    /// Reports all that is wrong with one Fluent file, and counts the messages of `en.ftl` that it lacks.
    pub fn check_file(source: &Source) -> Result<usize, Problems> {
        let resource = messages::parse(source)?;
        let own = std::collections::BTreeSet::from_iter(messages::ids(&resource));
        Ok(english().ids.iter().filter(|id| !own.contains(id.as_str())).count())
    }
}
