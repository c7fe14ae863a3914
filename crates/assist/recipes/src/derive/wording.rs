//! What a step says and lists.

use sightline_files::capitalised;

use super::{
    clauses::{Clause, Parsed, find_oven},
    lexicon::{self, Class},
    pantry::Pantry,
    phrases::Phrase,
    vessels::Sign,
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
        let after_verb = lender.parts[0].at? + 1;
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
    let at = clause.parts[0].at.unwrap_or(clause.words.start);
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

/// The ingredients that a clause names or has signs for, with their amounts where they are tagged or first named.
/// Also gives those that no step listed before.
pub fn items(
    parsed: &Parsed,
    clause: &Clause,
    signs: &[Sign],
    pantry: &Pantry,
    is_named: &mut [bool],
) -> (Vec<usize>, Guessed<Vec<String>>) {
    let (mut listed, mut items) = (Vec::new(), Guessed::<Vec<String>>::default());
    for tag in tags(parsed, clause) {
        if let Tag::Ingredient(index, amount) = tag {
            listed.push(*index);
            items.0.push(item(&pantry.ingredients[*index], amount.as_ref()));
        }
    }
    let signed: Vec<usize> = signs.iter().filter_map(|sign| sign.food()).collect();
    let own = parsed.own(&clause.words);
    let mentions = parsed.mentions.iter().filter(|mention| own.contains(&mention.words.start));
    let named = mentions.flat_map(|mention| {
        let is_settled = mention.ingredients.iter().any(|food| signed.contains(food));
        let signed = &signed;
        mention.ingredients.iter().filter(move |food| signed.contains(food) || (!is_settled && **food < pantry.listed))
    });
    for &index in named.chain(&signed) {
        if !listed.contains(&index) {
            listed.push(index);
            let ingredient = &pantry.ingredients[index];
            items.0.push(item(ingredient, ingredient.amount.as_ref().filter(|_| !is_named[index])));
            items.1 = Some("matched by name".into());
        }
    }
    listed.retain(|&index| !std::mem::replace(&mut is_named[index], true));
    (listed, items)
}

pub fn tools(parsed: &Parsed, clause: &Clause, phrases: &[Phrase]) -> Guessed<Vec<String>> {
    let mut tools = Guessed::<Vec<String>>::default();
    for tag in tags(parsed, clause) {
        if let Tag::Tool(name) = tag {
            tools.0.push(name.clone());
        }
    }
    let cuts = phrases.iter().any(|phrase| phrase.is("chop dice mince slice cube cut halve quarter carve"));
    let oven =
        phrases.iter().any(|it| find_oven(it.row).is_some() || matches!(it.verb.class, Class::Bake | Class::Preheat));
    let implied = [("knife", cuts), ("oven", oven)].into_iter().filter(|(_, is_used)| *is_used).map(|(name, _)| name);
    for tool in phrases.iter().flat_map(|phrase| &phrase.tools).map(String::as_str).chain(implied) {
        if !tools.0.iter().any(|known| known.contains(tool)) {
            tools.0.push(tool.into());
            tools.1 = Some("named or implied by the text".into());
        }
    }
    tools
}

fn tags<'a>(parsed: &'a Parsed, clause: &Clause) -> impl Iterator<Item = &'a Tag> {
    let span = parsed.span(&clause.words);
    parsed.sentence.tags.iter().filter(move |(tagged, _)| span.contains(&tagged.start)).map(|(_, tag)| tag)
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
