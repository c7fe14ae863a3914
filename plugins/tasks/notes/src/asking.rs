//! Asking the language model for a list of words or sentences, and keeping account of what it was worth.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use sightline_files::{Library, Problems, Shelf, Source, Spanned};
use sightline_llm::Prompt;
use sightline_tick::{Priority, Reply, Signal};

use crate::note::{Author, Offer};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Purpose {
    Keywords,
    Derivation,
    Sentences,
    Automatic,
}

/// Empty for a trial that does without a model.
pub(crate) type Prompts = BTreeMap<Purpose, Prompt>;

impl Purpose {
    /// Reads its prompt: the file of that name beside the study, or else the built-in one.
    pub fn prompt(self, study: &Source, library: &Library) -> Result<Prompt, Problems> {
        let (name, sample) = match self {
            Self::Keywords => ("keywords", json!({ "sentence": "Bees dance.", "words": ["Bees", "dance"] })),
            Self::Derivation => ("notes-derive", json!({ "word": "bees", "context": [], "avoid": [], "count": 3 })),
            Self::Sentences => (
                "notes-sentences",
                json!({ "keywords": ["bees"], "question_words": [], "is_question": false, "context": [], "avoid": [] }),
            ),
            Self::Automatic => ("notes-automatic", json!({ "transcript": ["Bees dance."], "count": 1 })),
        };
        Prompt::read_for(&library.follow(Shelf::Prompts, &Spanned::new(0..0, name.into()), study)?, &sample)
    }
}

/// A request that is on its way. Without a model it is answered at once, with nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Ticket(u64);

pub(crate) struct Asker {
    prompts: Prompts,
    asked: u64,
    /// Until they are taken. A failure is an empty text.
    answers: BTreeMap<u64, String>,
    /// For the trial to pass on.
    pub signals: Vec<Signal>,
    /// The last request failed, or there is no model.
    pub is_down: bool,
    /// Of the words and sentences that were offered: how many, and how many of them no model made.
    pub offered: [usize; 2],
}

impl Asker {
    pub fn new(prompts: Prompts) -> Self {
        Self {
            is_down: prompts.is_empty(),
            prompts,
            asked: 0,
            answers: BTreeMap::new(),
            signals: Vec::new(),
            offered: [0; 2],
        }
    }

    pub fn ask(&mut self, purpose: Purpose, values: &Value, priority: Priority) -> Ticket {
        self.asked += 1;
        match self.prompts.get(&purpose).and_then(|prompt| prompt.request(values).ok()) {
            Some(mut request) => {
                request.priority = priority;
                self.signals.push(Signal::Ask(self.asked, Box::new(request)));
            }
            None => drop(self.answers.insert(self.asked, String::new())),
        }
        Ticket(self.asked)
    }

    pub fn cancel(&mut self, Ticket(number): Ticket) {
        if self.answers.remove(&number).is_none() {
            self.signals.push(Signal::Cancel(number));
        }
    }

    pub fn receive(&mut self, replies: &[Reply]) {
        for reply in replies {
            if let Reply::Done(number, answer) = reply {
                self.is_down = answer.result.is_err();
                self.answers.insert(*number, answer.result.clone().unwrap_or_default());
            }
        }
    }

    /// The answer, once.
    pub fn take(&mut self, Ticket(number): Ticket) -> Option<String> {
        self.answers.remove(&number)
    }

    /// The texts of the answer's list `key`, once.
    pub fn take_list(&mut self, ticket: Ticket, key: &str) -> Option<Vec<String>> {
        let answer: Value = serde_json::from_str(&self.take(ticket)?).unwrap_or_default();
        Some(answer[key].as_array().into_iter().flatten().filter_map(Value::as_str).map(String::from).collect())
    }

    /// Puts on the record what is now on offer. `obeyed` says whether the model's own reply met the rules, if it gave
    /// one.
    pub fn account(&mut self, what: &str, offers: &[Offer], obeyed: Option<bool>, wait_us: u64) {
        self.offered[0] += offers.len();
        self.offered[1] += offers.iter().filter(|offer| offer.author != Author::Model).count();
        let data = json!({ "what": what, "offers": offers, "obeyed": obeyed, "wait_s": wait_us as f64 / 1e6 });
        self.signals.push(Signal::Event { kind: "offered", data });
    }
}
