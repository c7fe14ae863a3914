//! What the wearer reads, and the rule that keeps it short.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::words::one_line;

/// Of the bullets and the example together. A word is what stands between spaces.
pub const MAX_WORDS: usize = 70;
const MAX_BULLETS: usize = 4;
const MAX_EXAMPLE_WORDS: usize = 40;
/// Keeps text that has no spaces within bounds too.
const MAX_WORD_CHARS: usize = 120;

/// Bullets and an example sentence, within [`MAX_WORDS`] however it was made. The default is an empty display.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Unchecked")]
pub struct Suggestion {
    bullets: Vec<String>,
    example: String,
}

#[derive(Deserialize)]
struct Unchecked {
    bullets: Vec<String>,
    example: String,
}

impl From<Unchecked> for Suggestion {
    fn from(Unchecked { bullets, example }: Unchecked) -> Self {
        Self::new(&bullets, &example)
    }
}

impl Suggestion {
    /// Shortens what is too long: the last bullets go first, and a text is cut after a sentence where it has one.
    pub fn new(bullets: &[impl AsRef<str>], example: &str) -> Self {
        let example = shorten(example.trim().trim_matches(['"', '“', '”']), MAX_EXAMPLE_WORDS);
        let (mut kept, mut left) = (Vec::<String>::new(), MAX_WORDS - count(&example));
        for bullet in bullets {
            let bullet = bullet.as_ref().trim_start_matches(['-', '*', '•', ' ']);
            let bullet = shorten(bullet, if kept.is_empty() { left } else { MAX_WORDS });
            if count(&bullet) > left || kept.len() == MAX_BULLETS {
                break;
            }
            if bullet.contains(char::is_alphanumeric) && !kept.contains(&bullet) {
                left -= count(&bullet);
                kept.push(bullet);
            }
        }
        Self { bullets: kept, example }
    }

    /// From a model's JSON, if that has both a bullet and an example.
    pub(crate) fn of_answer(answer: &Value) -> Option<Self> {
        let bullets = Vec::from_iter(answer["bullets"].as_array()?.iter().filter_map(Value::as_str));
        let suggestion = Self::new(&bullets, answer["example"].as_str()?);
        (!suggestion.bullets.is_empty() && suggestion.example.contains(char::is_alphanumeric)).then_some(suggestion)
    }

    /// What to do, most important first.
    pub fn bullets(&self) -> &[String] {
        &self.bullets
    }

    /// What the wearer could say.
    pub fn example(&self) -> &str {
        &self.example
    }

    /// All of it on one line.
    pub fn text(&self) -> String {
        format!("{} {}", self.bullets.join(" "), self.example)
    }
}

fn count(text: &str) -> usize {
    text.split_whitespace().count()
}

fn shorten(text: &str, most: usize) -> String {
    let line = one_line(text);
    let words = Vec::from_iter(line.split(' ').map(|word| String::from_iter(word.chars().take(MAX_WORD_CHARS))));
    if words.len() <= most {
        return words.join(" ");
    }
    match words[..most].iter().rposition(|word| word.ends_with(['.', '?', '!'])) {
        Some(last) => words[..=last].join(" "),
        None => words[..most].join(" ") + "…",
    }
}
