//! The messages of one language other than English, and the forms of the names in it.

use std::collections::{BTreeMap, BTreeSet};

use fluent_bundle::{FluentArgs, FluentValue};
use sightline_files::{Library, Problem, Problems, Shelf, Source, Spanned};
use unic_langid::LanguageIdentifier;

use crate::{
    Blank, Fault,
    english::slug,
    gaps::Gaps,
    messages::{self, Bundle},
};

/// A rule may leave these to its default.
const USUAL_GENDERS: [&str; 4] = ["masculine", "feminine", "neuter", "common"];

pub struct Translation {
    pub code: String,
    pub has_comma: bool,
    /// By id: the messages that have no variable.
    pub plain: BTreeMap<String, String>,
    pub gaps: Gaps,
    bundle: Bundle,
    /// The ends of the ids that begin with `form-`.
    forms: Vec<String>,
    /// By the end of its id, and by its own word.
    names: BTreeMap<String, Name>,
}

/// What a thing is called.
#[derive(Clone)]
pub struct Name {
    pub word: String,
    /// Such as `gender` and `acc`.
    pub forms: BTreeMap<String, String>,
}

impl Translation {
    /// The built-in file of the language, then those beside the study: the language's, and its region's. `None` for English.
    pub fn read(name: &Spanned<String>, study: &Source, library: &Library) -> Result<Option<Self>, Problems> {
        let refuse = |message: String, remedy: String| Problems::from(study.problem(name.span(), message, remedy));
        let locale = name.get_ref().trim().parse::<LanguageIdentifier>().ok();
        let Some(locale) = locale.filter(|it| !it.language.is_empty() && it.language.as_str().len() <= 3) else {
            let remedy = "Give a code such as `de` for German, `es` for Spanish, or `pt-BR` with a region.";
            return Err(refuse(format!("`{name}` is not the code of a language"), remedy.into()));
        };
        let (code, tag) = (locale.language.to_string(), locale.to_string());
        if code == "en" {
            return Ok(None);
        }
        let mut sources = Vec::new();
        for file in BTreeSet::from([&code, &tag]) {
            sources.extend(library.layers(Shelf::Languages, file, study)?);
        }
        if sources.is_empty() {
            let remedy = format!(
                "Run `sightline new FOLDER --from en` with this study's folder, rename that file {code}.ftl, and translate it."
            );
            return Err(refuse(format!("Sightline has no words in `{code}`"), remedy));
        }
        let mut problems = Problems::default();
        let resources = Vec::from_iter(sources.iter().filter_map(|source| problems.take(messages::parse(source))));
        let owned = |(id, names): (&str, Vec<&str>)| (id.to_owned(), names.is_empty());
        let ids = BTreeMap::from_iter(resources.iter().flat_map(messages::variables).map(owned));
        let genders = resources.iter().flat_map(messages::genders).chain(USUAL_GENDERS);
        let genders = Vec::from_iter(genders.map(String::from));
        let gaps = Gaps::new(study.problem(name.span(), "", ""), &code);
        let mut own = Self::of(code, messages::bundle(locale, resources), &ids, gaps);
        own.check_forms(&sources, &mut problems);
        own.add_names(&ids, &genders, &sources, &mut problems);
        problems.or(Some(own))
    }

    /// `ids` tells of each message whether it is without variables.
    fn of(code: String, mut bundle: Bundle, ids: &BTreeMap<String, bool>, gaps: Gaps) -> Self {
        let text = |id: &String| Some((id.clone(), messages::format(&bundle, id, &FluentArgs::new())?.ok()?));
        let plain = BTreeMap::from_iter(ids.iter().filter(|(_, is_plain)| **is_plain).filter_map(|(id, _)| text(id)));
        let has_comma = plain.get("language-decimal-mark").is_some_and(|mark| mark == ",");
        if has_comma {
            bundle.set_formatter(Some(|value, _| match value {
                FluentValue::Number(number) => Some(number.as_string().replace('.', ",")),
                _ => None,
            }));
        }
        let forms = ids.keys().filter_map(|id| id.strip_prefix("form-")).map(String::from).collect();
        Self { code, has_comma, plain, gaps, bundle, forms, names: BTreeMap::new() }
    }

    /// A form that a message asks for must be one that every name has.
    fn check_forms(&self, sources: &[Source], problems: &mut Problems) {
        let known = || self.forms.iter().map(String::as_str).chain(["gender"]);
        for (source, resource) in sources.iter().filter_map(|source| Some((source, messages::parse(source).ok()?))) {
            for name in messages::variables(&resource).flat_map(|(_, names)| names) {
                let Some((_, form)) = name.split_once('-').filter(|(_, form)| known().all(|it| it != *form)) else {
                    continue;
                };
                let at = source.text().find(&format!("${name}")).unwrap_or(0);
                let remedy = format!("{} Or add the message `form-{form}`.", sightline_files::suggest(form, known()));
                problems.push(source.problem(at..at, format!("names have no form `{form}`"), remedy));
            }
        }
    }

    /// A gender that no rule knows would silently get the rule's default.
    fn add_names(
        &mut self,
        ids: &BTreeMap<String, bool>,
        genders: &[String],
        sources: &[Source],
        problems: &mut Problems,
    ) {
        for id in ids.keys().filter(|id| id.starts_with("name-")) {
            let (Some(word), Some(message)) = (self.plain.get(id), self.bundle.get_message(id)) else { continue };
            let own = message.attributes().map(|it| {
                (it.id().to_owned(), self.bundle.format_pattern(it.value(), None, &mut Vec::new()).into_owned())
            });
            let mut forms = BTreeMap::from_iter(own);
            if let Some(gender) = forms.get_mut("gender") {
                match genders.iter().find(|known| known.eq_ignore_ascii_case(gender)) {
                    Some(known) => gender.clone_from(known),
                    None => problems.push(unknown_gender(id, gender, genders, sources)),
                }
            }
            let name = self.inflected(word, forms);
            self.names.entry(slug(word)).or_insert_with(|| name.clone());
            self.names.insert(id["name-".len()..].into(), name);
        }
    }

    /// With every form that `forms` lacks made by the language's rule.
    fn inflected(&self, word: &str, mut forms: BTreeMap<String, String>) -> Name {
        let gender = forms.entry("gender".into()).or_default().clone();
        let arguments = FluentArgs::from_iter([("name", word), ("gender", &gender)]);
        for form in &self.forms {
            let made = || messages::format(&self.bundle, &format!("form-{form}"), &arguments).and_then(Result::ok);
            forms.entry(form.clone()).or_insert_with(|| made().unwrap_or_else(|| word.into()));
        }
        Name { word: word.into(), forms }
    }

    pub fn has(&self, id: &str) -> bool {
        self.bundle.get_message(id).is_some_and(|message| message.value().is_some())
    }

    pub fn name(&self, name: &str) -> Option<&Name> {
        self.names.get(&slug(name))
    }

    /// One that it does not know is taken as it is written, with the gender that the rules default to.
    pub fn any_name(&self, name: &str) -> Name {
        self.name(name).cloned().unwrap_or_else(|| self.inflected(name, BTreeMap::new()))
    }

    pub fn need_name(&self, name: &str) {
        if self.name(name).is_none() && !name.is_empty() {
            self.gaps.lack(&format!("name-{}", slug(name).replace(|letter: char| !letter.is_ascii(), "")));
        }
    }

    /// `None` if it has no such message.
    pub fn format(&self, id: &str, blanks: &[(&str, Option<Blank>)]) -> Option<Result<String, Fault>> {
        let mut arguments = FluentArgs::new();
        for (key, blank) in blanks.iter().filter_map(|(key, blank)| Some((*key, blank.as_ref()?))) {
            match blank {
                Blank::Text(text) => arguments.set(key, *text),
                Blank::Number(digits, _) => arguments.set(key, FluentValue::try_number(digits)),
                Blank::Name(name) => {
                    let Name { word, forms } = self.any_name(name);
                    forms.into_iter().for_each(|(form, words)| arguments.set(format!("{key}-{form}"), words));
                    arguments.set(key, word);
                }
            }
        }
        let fault = |cause: String| {
            (format!("the message `{id}` cannot be filled: {cause}"), format!("Correct it in {}.ftl.", self.code))
        };
        Some(messages::format(&self.bundle, id, &arguments)?.map_err(fault))
    }
}

/// At the last of the `sources`, of which there is one at least, that has the name.
fn unknown_gender(id: &str, gender: &str, known: &[String], sources: &[Source]) -> Problem {
    let place = |source: &Source| {
        let (text, is_it) = (source.text(), |rest: &str| rest.trim_start().starts_with('='));
        text.match_indices(id).map(|(at, _)| at).find(|at| is_it(&text[at + id.len()..]))
    };
    let (source, at) = sources.iter().rev().find_map(|it| Some((it, place(it)?))).unwrap_or((&sources[0], 0));
    let known = BTreeSet::from_iter(known.iter().map(String::as_str));
    source.problem(at..at, format!("`{id}` has the unknown gender `{gender}`"), sightline_files::suggest(gender, known))
}
