//! A line of an ingredient list, such as `1 large yellow onion, finely chopped`.

use crate::{
    derive::{is_descriptor, is_measure, is_preparation},
    draft::one_line,
    recipe::Ingredient,
};

const MAX_LINE_CHARS: usize = 300;

/// A whole list that was given as one line. A part that only says how to prepare belongs to the one before.
pub fn split(list: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for part in list.split([',', ';']).map(str::trim) {
        let only_describes = part.split_whitespace().all(|word| is_descriptor(&word.to_lowercase()));
        match lines.last_mut() {
            Some(line) if only_describes || line.matches('(').count() > line.matches(')').count() => {
                line.extend([", ", part]);
            }
            _ => lines.push(part.into()),
        }
    }
    lines
}

/// `None` for a heading within the list.
pub fn read(line: &str) -> Option<Ingredient> {
    if line.ends_with(':') {
        return None;
    }
    let (outside, mut remarks) = without_brackets(&line.chars().take(MAX_LINE_CHARS).collect::<String>());
    let words: Vec<&str> =
        outside.split_whitespace().skip_while(|word| !word.contains(char::is_alphanumeric)).collect();
    let bare = |word: &str| word.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
    let joins = |at: usize| {
        let is_between = at > 0 && words.get(at + 1).is_some_and(|next| is_measure(&bare(next)));
        is_between && matches!(bare(words[at]).as_str(), "" | "to" | "or" | "and" | "plus" | "x")
    };
    // The last word is never the amount: `4 cloves`.
    let measured =
        (0..words.len().saturating_sub(1)).take_while(|&at| is_measure(&bare(words[at])) || joins(at)).count();
    let rest = words[measured..].join(" ");
    let rest = rest.strip_prefix("of ").unwrap_or(&rest);
    // A comma after nothing but adjectives is inside the name: `boneless, skinless chicken`.
    let is_named =
        |at: &usize| rest[..*at].split([' ', '-']).any(|word| !bare(word).is_empty() && !is_descriptor(&bare(word)));
    let ends = [", ", "; ", " - ", " – ", " for ", " to ", " plus ", " such as ", " as ", " from "];
    let end = ends.iter().flat_map(|end| rest.match_indices(end).map(|(at, _)| at)).filter(is_named).min();
    let (name, tail) = rest.split_at(end.unwrap_or(rest.len()));
    remarks.insert(0, tail.trim_start_matches([',', ';', '-', '–', ' ']).to_owned());
    let amount = words[..measured].join(" ");
    name.contains(char::is_alphabetic).then(|| Ingredient {
        name: name.trim_matches([',', '.', '*', ' ']).to_owned(),
        amount: (!amount.is_empty()).then_some(amount),
        preparation: remarks.iter().find_map(|remark| preparation(remark)),
    })
}

/// The parts of a remark that tell of knife work, and of any cooking that goes with it.
pub fn preparation(remark: &str) -> Option<String> {
    let says = |part: &str, is_it: fn(&str) -> bool| part.split_whitespace().any(|word| is_it(&word.to_lowercase()));
    let parts = remark.split([',', ';']).map(|part| part.trim().trim_start_matches("and "));
    let parts = parts.take_while(|part| !part.starts_with("or "));
    if !parts.clone().any(|part| says(part, is_preparation)) {
        return None;
    }
    let work =
        parts.filter(|part| says(part, |word| is_preparation(word) || matches!(word, "boiled" | "cooked"))).take(3);
    // What follows a further number is seldom about this ingredient.
    let work = work.filter(|part| !part.split_whitespace().next().is_some_and(is_measure));
    Some(work.collect::<Vec<_>>().join(", ")).filter(|work| !work.is_empty())
}

/// The text outside brackets, and that of each pair.
pub fn without_brackets(text: &str) -> (String, Vec<String>) {
    let (mut outside, mut remarks, mut depth) = (String::new(), Vec::<String>::new(), 0_usize);
    for letter in text.chars() {
        match (letter, remarks.last_mut()) {
            ('(', _) => {
                remarks.extend((depth == 0).then(String::new));
                depth += 1;
            }
            (')', _) => depth = depth.saturating_sub(1),
            (_, Some(remark)) if depth > 0 => remark.push(letter),
            _ => outside.push(letter),
        }
    }
    (one_line(&outside).replace(" ,", ","), remarks)
}
