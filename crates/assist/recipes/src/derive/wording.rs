//! What a step says and lists.

use sightline_files::capitalised;

use super::{
    clauses::{Clause, Parsed},
    lexicon::{self, Class},
    references::References,
    words::{among, find},
};
use crate::{
    draft::Guessed,
    recipe::{Ingredient, Tag},
};

/// A timer's label fits beside its bar up to this many letters.
const LONGEST_LABEL: usize = 26;

/// Whether a clause is nothing but verbs, as the first of `peel and boil the potatoes`.
pub fn is_bare(parsed: &Parsed, clause: &Clause) -> bool {
    let mut words = parsed.row[clause.words.clone()].iter();
    words.all(|word| word.text == "and" || lexicon::is_adverb(&word.text) || lexicon::verb(&word.text).is_some())
}

/// The author's words as a sentence. A bare clause gets the object of a later one.
pub fn text(parsed: &Parsed, clause: &Clause, later: &[Clause]) -> String {
    let mut text = tidied(&parsed.sentence.text[parsed.span(&clause.words)]);
    let lender = later.iter().find(|later| !is_bare(parsed, later)).filter(|_| is_bare(parsed, clause));
    let object = lender.and_then(|lender| {
        let after_verb = lender.verbs[0].0 + 1;
        let from = after_verb + usize::from(parsed.row.get(after_verb)?.text == "the");
        let mention = parsed.mentions.iter().find(|mention| mention.words.start == from)?;
        Some(parsed.row[from].span.start..parsed.row[mention.words.end - 1].span.end)
    });
    if let Some(object) = object {
        text.extend([" the ", &parsed.sentence.text[object]]);
    }
    if !text.trim_end_matches([')', '"', '”']).ends_with(['.', '!', '?', '。']) {
        text.push('.');
    }
    text + if later.is_empty() { &parsed.sentence.remarks } else { "" }
}

/// The step of the hands that sets a wait going.
pub fn starting(parsed: &Parsed, clause: &Clause, text: &str) -> String {
    let (at, _) = clause.verbs[0];
    let row = &parsed.row[at..clause.words.end];
    if is_bare(parsed, clause) {
        return format!("Start to {}", text.split_inclusive('.').next().unwrap_or(text).to_lowercase());
    }
    let before_time = row.iter().take_while(|word| clause.stated_at.is_none_or(|at| word.span.end <= at)).count();
    let mut length = before_time.min(find(row, "until|stirring|turning").unwrap_or(row.len()));
    while length > 0
        && (row[length - 1].in_brackets
            || among(
                &row[length - 1].text,
                "for about around approximately at least another a an further additional and or up to roughly",
            ))
    {
        length -= 1;
    }
    let what = || &parsed.sentence.text[row[0].span.end..row[length - 1].span.end];
    match lexicon::verb(&row[0].text) {
        Some(verb) if length > 0 && (verb.class.lasts() || verb.name == "bring") => {
            format!("Start to {}{}.", verb.name, what())
        }
        Some(verb) if length > 1 && verb.class != Class::Let => format!("{}{}.", capitalised(verb.name), what()),
        _ => format!("Start this: {text}"),
    }
}

/// Such as `Boil potatoes`.
pub fn timer(clause: &Clause, food: Option<&Ingredient>) -> String {
    let verb = match clause.main_verb() {
        verb if verb.class == Class::Preheat => return "Oven heating".into(),
        verb if verb.name == "bring" => "to the boil",
        verb if verb.class.lasts() || verb.class == Class::Mix => verb.name,
        _ => "timer",
    };
    let label = food.map(|food| format!("{}: {verb}", food.name.split(',').next().unwrap_or_default()));
    capitalised(&label.filter(|label| label.chars().count() <= LONGEST_LABEL).unwrap_or_else(|| verb.into()))
}

pub fn item(ingredient: &Ingredient, amount: Option<&String>) -> String {
    amount.map_or_else(|| ingredient.name.clone(), |amount| format!("{} ({amount})", ingredient.name))
}

/// The ingredients that a clause names, with their amounts where they are tagged or first named, and its tools.
pub fn lists(
    (parsed, clause, references): (&Parsed, &Clause, &References),
    ingredients: &[Ingredient],
    is_named: &mut [bool],
) -> (Vec<usize>, [Guessed<Vec<String>>; 2]) {
    let span = parsed.span(&clause.words);
    let tags = || parsed.sentence.tags.iter().filter(|(tagged, _)| span.contains(&tagged.start));
    let (mut listed, mut items, mut tools) =
        (Vec::new(), Guessed::<Vec<String>>::default(), Guessed::<Vec<String>>::default());
    for (_, tag) in tags() {
        match tag {
            Tag::Ingredient(index, amount) => {
                listed.push(*index);
                items.0.push(item(&ingredients[*index], amount.as_ref()));
            }
            Tag::Tool(name) => tools.0.push(name.clone()),
        }
    }
    let is_untagged = |word: usize| !tags().any(|(tagged, _)| tagged.contains(&parsed.row[word].span.start));
    let own = parsed.own(&clause.words);
    let mentions = parsed.mentions.iter().filter(|it| own.contains(&it.words.start) && is_untagged(it.words.start));
    for &index in mentions.flat_map(|mention| &mention.ingredients) {
        if !listed.contains(&index) {
            listed.push(index);
            items.0.push(item(&ingredients[index], ingredients[index].amount.as_ref().filter(|_| !is_named[index])));
            items.1 = Some("matched by name".into());
        }
    }
    let cuts =
        clause.verbs.iter().any(|(_, verb)| among(verb.name, "chop dice mince slice cube cut halve quarter carve"));
    let oven = references.names_oven || clause.has(|class| matches!(class, Class::Bake | Class::Preheat));
    let implied = [("knife", cuts), ("oven", oven)].into_iter().filter(|(_, is_used)| *is_used).map(|(name, _)| name);
    for tool in references.tools.iter().map(String::as_str).chain(implied) {
        if !tools.0.iter().any(|known| known.contains(tool)) {
            tools.0.push(tool.into());
            tools.1 = Some("named or implied by the text".into());
        }
    }
    let first_named = listed.into_iter().filter(|&index| !std::mem::replace(&mut is_named[index], true));
    (first_named.collect(), [items, tools])
}

/// Without the `then` that it starts with, or the `, and` that it ends with.
fn tidied(text: &str) -> String {
    let mut text = text.trim().trim_start_matches("then ");
    while let Some(shorter) = [" and", "&", ",", ";", ":", " -", "*", "—"].iter().find_map(|end| text.strip_suffix(end))
    {
        text = shorter.trim_end();
    }
    capitalised(text)
}
