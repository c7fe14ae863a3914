//! A language model's later choice of a sentence's keywords.

use serde::Deserialize;
use serde_json::{Value, json};
use sightline_tick::Sentence;

use crate::{MAX_KEYWORDS, keywords::content_words};

/// The keywords that a task shows for one sentence. It reads no clock, so it belongs in a trial.
///
/// Fill the `keywords` prompt with [`Refinement::values`], pass the model's reply to [`Refinement::answer`], and call
/// [`Refinement::advance`] every tick.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Refinement {
    sentence: String,
    candidates: Vec<String>,
    shown: Vec<String>,
    /// The model's choice, until the gaze allows it.
    waiting: Vec<String>,
}

impl Refinement {
    /// Shows the sentence's own keywords. `language` is a code such as `en`.
    pub fn new(sentence: &Sentence, language: &str) -> Self {
        let candidates = content_words(&sentence.text, language).into_iter().map(|(word, _)| word.into()).collect();
        Self { sentence: sentence.text.clone(), candidates, shown: sentence.keywords.clone(), waiting: Vec::new() }
    }

    /// The `sentence` and its content `words`, for the prompt. None if they are all shown already.
    pub fn values(&self) -> Option<Value> {
        (self.candidates.len() > self.shown.len())
            .then(|| json!({ "sentence": self.sentence, "words": self.candidates }))
    }

    /// Takes the model's `{"keywords": [...]}`. Whatever in it is not a content word of the sentence is ignored.
    pub fn answer(&mut self, text: &str) {
        #[derive(Deserialize, Default)]
        struct Answer {
            keywords: Vec<String>,
        }
        self.waiting.clear();
        for given in serde_json::from_str::<Answer>(text).unwrap_or_default().keywords {
            let word = self.candidates.iter().find(|word| word.to_lowercase() == given.trim().to_lowercase());
            let word = word.filter(|word| !self.waiting.contains(word) && self.waiting.len() < MAX_KEYWORDS);
            self.waiting.extend(word.cloned());
        }
    }

    /// Puts the model's choice in, unless the gaze is on any of these keywords, and says whether they changed. A word
    /// that stays keeps its place, and one goes only when another takes its place.
    pub fn advance(&mut self, is_gazed_at: bool) -> bool {
        if is_gazed_at || self.waiting.is_empty() {
            return false;
        }
        let (chosen, before) = (std::mem::take(&mut self.waiting), self.shown.clone());
        let mut new = chosen.iter().filter(|word| !before.contains(word));
        for (place, word) in self.shown.iter_mut().filter(|word| !chosen.contains(word)).zip(&mut new) {
            place.clone_from(word);
        }
        self.shown.extend(new.cloned());
        self.shown != before
    }

    /// The keywords to show now.
    pub fn shown(&self) -> &[String] {
        &self.shown
    }
}
