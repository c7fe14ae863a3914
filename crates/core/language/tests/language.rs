//! The built-in translations, and the list of English texts that they are found by.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::{fs, path::Path};

use sightline_files::{Library, Source};
use sightline_language::{Blank, Language};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../..");

fn language(code: &str) -> Language {
    Language::of_study(
        &Source::new("study.toml", &format!("language = '{code}'")),
        &Library::from_checkout(ROOT).unwrap(),
    )
    .unwrap()
}

#[test]
fn names_take_the_article_and_preposition_of_their_gender_and_numbers_the_decimal_mark() {
    let put = |code, item, to| {
        language(code).fill("put the {item} in the {to}", &[("item", Blank::Name(item)), ("to", Blank::Name(to))])
    };
    assert_eq!(put("de", "broccoli", "pan"), "den Brokkoli in die Pfanne geben");
    assert_eq!(put("DE-at", "tomato", "board"), "die Tomate auf das Brett geben");
    assert_eq!(put("en-GB", "tomato", "pan"), "put the tomato in the pan");
    assert_eq!(["de", "es", "en"].map(|code| language(code).decimal("1.5").into_owned()), ["1,5", "1,5", "1.5"]);
}

#[test]
fn long_words_are_broken_between_syllables() {
    let broken = language("de").hyphenated("Sehr unterdurchschnittlich\ngut", 11);
    assert_eq!(broken, "Sehr unterdurch-\nschnittlich\ngut");
}

/// All of the product's code and files, with no space and no escapes.
fn product(path: &Path, all: &mut String) {
    if path.is_dir() && !["tests", "languages", "node_modules"].iter().any(|name| path.ends_with(name)) {
        fs::read_dir(path).unwrap().for_each(|entry| product(&entry.unwrap().path(), all));
    } else if path.extension().is_some_and(|it| ["rs", "toml", "js", "html"].iter().any(|own| it == *own)) {
        all.push_str(&squeezed(&fs::read_to_string(path).unwrap()));
    }
}

fn squeezed(text: &str) -> String {
    text.replace("\\n", "").replace(|letter: char| letter.is_whitespace() || letter == '\\', "")
}

/// A text is looked up by its English words. If those are changed in one place only, the translation is silently lost.
#[test]
fn every_listed_text_is_in_the_product_and_every_text_that_the_code_asks_for_is_listed() {
    let (german, mut all) = (language("de"), String::new());
    ["crates", "plugins", "assets", "scenes", "web"]
        .iter()
        .for_each(|folder| product(&Path::new(ROOT).join(folder), &mut all));
    let list = fs::read_to_string(format!("{ROOT}/assets/languages/en.ftl")).unwrap();
    let mut parts = Vec::from_iter(
        list.lines().filter(|line| line.starts_with(char::is_lowercase)).filter_map(|line| line.split('-').next()),
    );
    parts.retain(|part| !["language", "name", "sign", "form"].contains(part));
    parts.dedup();
    let texts = Vec::from_iter(parts.iter().flat_map(|part| german.part(part)).map(|(text, _)| squeezed(&text)));
    assert!(texts.len() > 500);
    // The cues of a conversation are spelled with `_`, and the sentences for a consent form are only offered.
    let (plain, offered) =
        (all.replace('_', ""), Vec::from_iter(german.part("consent").iter().map(|it| squeezed(&it.0))));
    let is_unused = |text: &&String| !all.contains(*text) && !plain.contains(*text) && !offered.contains(text);
    assert_eq!(Vec::from_iter(texts.iter().filter(is_unused)), [""; 0]);

    let asked = ["language.words(\"", "language.fill(\""].into_iter().flat_map(|call| all.split(call).skip(1));
    let asked = Vec::from_iter(asked.filter_map(|rest| rest.split('"').next()));
    assert!(asked.len() > 30);
    assert_eq!(Vec::from_iter(asked.into_iter().filter(|text| !texts.iter().any(|known| known == text))), [""; 0]);
}

#[test]
fn a_slip_that_fluent_would_let_through_is_mended_or_refused() {
    let with = |text: &str| {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("de.ftl"), text).unwrap();
        let study = Source::in_folder("study.toml", "language = 'de'", folder.path());
        let language = Language::of_study(&study, &Library::from_checkout(ROOT).unwrap());
        let blanks = [("item", Blank::Name("tomato")), ("to", Blank::Name("board"))];
        language.map(|it| it.fill("put the {item} in the {to}", &blanks)).map_err(|problems| problems.to_string())
    };
    assert_eq!(
        with("name-tomato = Paradeiser\n    .gender = Masculine").unwrap(),
        "den Paradeiser auf das Brett geben"
    );
    let unknown = with("# Wien\nname-tomato = Paradeiser\n    .gender = m").unwrap_err();
    assert!(unknown.contains("de.ftl:2: `name-tomato` has the unknown gender `m`"), "{unknown}");
    let indented = with("name-tomato = Paradeiser\n ask-gender = Geschlecht").unwrap_err();
    assert!(indented.contains("de.ftl:2: the message `ask-gender` is indented"), "{indented}");
}
