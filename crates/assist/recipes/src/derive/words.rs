//! Prose as a row of words, and the search for phrases in it.

use std::ops::Range;

#[derive(Debug, Clone)]
pub struct Word {
    /// In lower case, without accents.
    pub text: String,
    /// In bytes of the prose.
    pub span: Range<usize>,
    pub in_brackets: bool,
    /// Whether a comma, colon or dash stands before it.
    pub after_pause: bool,
}

pub fn words(text: &str) -> Vec<Word> {
    let (mut words, mut depth, mut after_pause) = (Vec::<Word>::new(), 0_usize, false);
    let last_closing = text.rfind(')').unwrap_or(0);
    for (at, letter) in text.char_indices() {
        let (end, open) = (at + letter.len_utf8(), words.last_mut().filter(|word| word.span.end == at));
        let plain = letter.to_lowercase().map(|letter| if matches!(letter, 'é' | 'è') { 'e' } else { letter });
        match (letter, open) {
            (_, Some(word)) if letter.is_alphanumeric() || matches!(letter, '\'' | '’') => {
                word.span.end = end;
                word.text.extend(plain.map(|letter| if letter == '’' { '\'' } else { letter }));
            }
            _ if letter.is_alphanumeric() || letter == '&' => words.push(Word {
                text: if letter == '&' { "and".into() } else { plain.collect() },
                span: at..end,
                in_brackets: depth > 0,
                after_pause: std::mem::take(&mut after_pause),
            }),
            ('(', _) if at < last_closing => depth += 1,
            (')', _) => depth = depth.saturating_sub(1),
            (',' | ':' | '—' | '*', _) | ('-' | '–', None) => after_pause = true,
            _ => {}
        }
    }
    words
}

/// Whether a word is one of a list of them with spaces between.
pub fn among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

/// Where the first of some phrases, which have `|` between them, starts.
pub fn find(words: &[Word], phrases: &str) -> Option<usize> {
    (0..words.len()).find(|&at| starts_with(&words[at..], phrases))
}

pub fn has(words: &[Word], phrases: &str) -> bool {
    find(words, phrases).is_some()
}

pub fn starts_with(words: &[Word], phrases: &str) -> bool {
    phrases.split('|').any(|phrase| {
        phrase
            .split_ascii_whitespace()
            .enumerate()
            .all(|(at, part)| words.get(at).is_some_and(|word| word.text == part))
    })
}

/// The same for the singular and plural of a noun.
pub fn stem(word: &str) -> String {
    let word = word.replace("chill", "chil").replace("eaves", "eaf").replace("yoghurt", "yogurt");
    let word = word.strip_suffix('s').filter(|rest| rest.len() > 2 && !rest.ends_with('s')).unwrap_or(&word);
    let trimmed = word.trim_end_matches(['e', 'i', 'y']);
    (if trimmed.len() > 3 { trimmed } else { word }).to_owned()
}
