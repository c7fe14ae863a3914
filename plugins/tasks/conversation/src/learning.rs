//! Personas from a finished conversation: similar facts merge, and contradictions replace.

use serde::Serialize;
use serde_json::{Value, json};

use crate::{
    Adviser, Error, Meeting, Party, Turn,
    memory::MAX_FACT_CHARS,
    model::ask,
    words::{Stems, could_mean_the_same, is_mostly_in, negations, one_line, stems, words},
};

/// Of one party's speech in one request.
const BATCH_CHARS: usize = 2000;
/// Facts that are further apart are about different things, and the model is not asked.
const RELATED: f32 = 0.5;
/// Facts that are this close are one, and the model is not asked.
const REPEATED: f32 = 0.95;
/// How many of the nearest old facts a new one is compared with.
const COMPARED: usize = 2;

/// A fact that a conversation gave.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Learned {
    /// Whom it is about.
    pub party: Party,
    /// As it is now stored.
    pub text: String,
    /// What became of it.
    pub change: Change,
}

/// What a new fact did to a persona.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// It is about something new.
    Added,
    /// It became one with this similar fact.
    Merged(String),
    /// It took the place of this fact, which it contradicts.
    Replaced(String),
}

impl Adviser {
    /// Extracts both personas from a transcript, and stores each fact as soon as it is settled. Each party's come from
    /// their own statements alone, so that the wearer's do not carry one partner's details to the next.
    pub fn learn(&mut self, meeting: &Meeting, transcript: &[Turn]) -> Result<Vec<Learned>, Error> {
        let mut learned = Vec::new();
        for (party, person) in [Party::Wearer, Party::Partner].into_iter().zip(self.people(meeting)?) {
            let Some(person) = person else { continue };
            let hidden = if party == Party::Wearer { partners_name(meeting) } else { Stems::new() };
            for batch in batches(transcript, party) {
                let (values, said) = (json!({ "sentences": batch }), stems(&batch.join(" ")));
                let read = |answer: &Value| serde_json::from_value::<Vec<String>>(answer["facts"].clone()).ok();
                for text in ask(&mut *self.model, &self.prompts.extract, &values, &|| true, read)? {
                    let (text, told) = (one_line(&text), stems(&text));
                    // A small model invents facts, and repeats those of its prompt's examples.
                    if is_mostly_in(&told, &said) && told.is_disjoint(&hidden) && text.chars().count() <= MAX_FACT_CHARS
                    {
                        let (text, change) = self.settle(person, text)?;
                        learned.push(Learned { party, text, change });
                    }
                }
            }
        }
        Ok(learned)
    }

    fn settle(&mut self, person: i64, new: String) -> Result<(String, Change), Error> {
        let (topic, facts) = (self.embed(&new)?, self.memory.facts(person)?);
        let nearest = self.rank(facts, &topic)?.into_iter().take(COMPARED);
        for (cosine, old) in nearest.filter(|(cosine, _)| *cosine >= RELATED) {
            if cosine >= REPEATED && could_mean_the_same(&old.text, &new) {
                return Ok((old.text.clone(), Change::Merged(old.text)));
            }
            let read =
                |answer: &Value| Some((answer["relation"].as_str()?.to_owned(), answer["text"].as_str().map(one_line)));
            let values = json!({ "old": old.text, "new": new });
            let (relation, merged) = ask(&mut *self.model, &self.prompts.reconcile, &values, &|| true, read)?;
            if relation == "contradiction" {
                self.memory.replace_fact(old.id, person, &new)?;
                return Ok((new, Change::Replaced(old.text)));
            }
            if relation == "similar" {
                let merged = merge(&old.text, &new, merged);
                if merged.chars().count() <= MAX_FACT_CHARS {
                    self.memory.reword(old.id, &merged)?;
                    return Ok((merged, Change::Merged(old.text)));
                }
            }
        }
        self.memory.insert_fact(person, &new)?;
        Ok((new, Change::Added))
    }
}

/// The first wording that loses no word of either fact and adds none: the model's, one of the two, or both in a row.
/// `can` and `can't` have no stem to tell them apart, so it must also have the negations of the newer fact.
fn merge(old: &str, new: &str, proposed: Option<String>) -> String {
    let both = format!("{old} {new}");
    let mut wordings = proposed.into_iter().chain([old.into(), new.into()]);
    wordings.find(|wording| stems(wording) == stems(&both) && negations(wording) == negations(new)).unwrap_or(both)
}

/// The words of the partner's name, which no fact about the wearer may hold. An id such as `call-2` is no name.
fn partners_name(meeting: &Meeting) -> Stems {
    meeting.partner.iter().filter(|name| !name.contains(char::is_numeric)).flat_map(|name| stems(name)).collect()
}

/// A party's statements, in runs that fit a request. The wearer's that speak to the partner are left out.
fn batches(transcript: &[Turn], party: Party) -> Vec<Vec<String>> {
    let turns = transcript.iter().filter(|turn| turn.speaker == party);
    let sentences = turns.flat_map(|turn| sentences(&turn.text));
    let addresses = |text: &str| party == Party::Wearer && words(text).any(|word| word == "you" || word == "your");
    let (mut batches, mut room) = (Vec::<Vec<String>>::new(), 0);
    for sentence in sentences.filter(|it| !it.ends_with('?') && !addresses(it) && !stems(it).is_empty()) {
        let sentence = String::from_iter(sentence.chars().take(BATCH_CHARS));
        match batches.last_mut().filter(|_| sentence.len() <= room) {
            Some(batch) => batch.push(sentence.clone()),
            None => {
                batches.push(vec![sentence.clone()]);
                room = BATCH_CHARS;
            }
        }
        room = room.saturating_sub(sentence.len());
    }
    batches
}

/// A mark within a word, as in `2.5`, ends none.
fn sentences(text: &str) -> Vec<String> {
    let words = Vec::from_iter(text.split_whitespace());
    words
        .split_inclusive(|word| sightline_text::Splitter::PLAIN.ends_sentence(word, ""))
        .map(|words| one_line(&words.join(" ")))
        .collect()
}
