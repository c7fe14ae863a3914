//! The list of our own texts.

use std::{collections::BTreeMap, sync::LazyLock};

use fluent_bundle::{FluentArgs, FluentResource};

use crate::messages;

/// The ids that begin so are looked up by themselves, and not by their English words.
pub const BY_ID: [&str; 4] = ["language-", "form-", "name-", "sign-"];

pub struct English {
    pub ids: Vec<String>,
    /// By the text, in which a variable is written `{name}`.
    pub id_of: BTreeMap<String, String>,
    /// By id: the messages that have no variable.
    pub plain: BTreeMap<String, String>,
    /// By id.
    pub variables: BTreeMap<String, Vec<String>>,
}

pub fn english() -> &'static English {
    static ENGLISH: LazyLock<English> = LazyLock::new(read);
    &ENGLISH
}

fn read() -> English {
    let text = include_str!("../../../../assets/languages/en.ftl").to_owned();
    let resource = FluentResource::try_new(text).unwrap_or_else(|(sound, _)| sound);
    let owned = |(id, names): (&str, Vec<&str>)| (id.to_owned(), Vec::from_iter(names.into_iter().map(String::from)));
    let variables = BTreeMap::from_iter(messages::variables(&resource).map(owned));
    let ids = Vec::from_iter(messages::ids(&resource).map(String::from));
    let bundle = messages::bundle(Default::default(), [resource]);
    let (mut id_of, mut plain) = (BTreeMap::new(), BTreeMap::new());
    for (id, names) in &variables {
        let blanks = FluentArgs::from_iter(names.iter().map(|name| (name.as_str(), format!("{{{name}}}"))));
        let Some(Ok(text)) = messages::format(&bundle, id, &blanks) else { continue };
        plain.extend(names.is_empty().then(|| (id.clone(), text.clone())));
        id_of.extend(BY_ID.iter().all(|start| !id.starts_with(start)).then(|| (text, id.clone())));
    }
    English { ids, id_of, plain, variables }
}

/// Words as the end of an id.
pub fn slug(words: &str) -> String {
    let parts = words.split(|letter: char| !letter.is_alphanumeric()).filter(|part| !part.is_empty());
    Vec::from_iter(parts).join("-").to_lowercase()
}
