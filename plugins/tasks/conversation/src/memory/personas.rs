//! People and the facts about them.

use rusqlite::{OptionalExtension, params};
use serde::Serialize;
use sightline_files::suggest;

use super::Memory;
use crate::{Error, words::one_line};

pub(crate) const MAX_FACT_CHARS: usize = 300;

/// One thing that is known about a person.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Fact {
    /// Never used for another.
    pub id: i64,
    /// A short sentence.
    pub text: String,
}

/// All that is kept about a person.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Persona {
    /// As it was first written. Letter case makes no other person.
    pub name: String,
    /// Oldest first.
    pub facts: Vec<Fact>,
    /// How many cached suggestions come from their conversations.
    pub cache_entries: u32,
    /// How consent to recognising their face was given, if it is enrolled.
    pub face_consent: Option<String>,
}

/// How much a change took out of the file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Erased {
    /// Of personas.
    pub facts: u32,
    /// Cached suggestions.
    pub cache_entries: u32,
}

impl Memory {
    /// Everyone, by name, or else only the one who is named.
    pub fn personas(&self, name: Option<&str>) -> Result<Vec<Persona>, Error> {
        let only = name.map(|name| self.known(name)).transpose()?;
        let mut people = self.database.prepare(
            "SELECT id, name, (SELECT count(*) FROM entries WHERE people.id IN (wearer, partner)), \
             (SELECT max(consent) FROM faces WHERE person = people.id) \
             FROM people WHERE ?1 IS NULL OR id = ?1 ORDER BY key",
        )?;
        let personas = people.query_and_then([only], |row| {
            let facts = self.facts(row.get(0)?)?;
            Ok(Persona { name: row.get(1)?, facts, cache_entries: row.get(2)?, face_consent: row.get(3)? })
        })?;
        personas.collect()
    }

    /// Adds a fact as it is, and the person if they are new. Gives the fact's id.
    pub fn add_fact(&self, name: &str, text: &str) -> Result<i64, Error> {
        let text = checked(text)?;
        self.insert_fact(self.person(name)?, &text)
    }

    /// Rewrites a fact, and erases the cached suggestions that were made from its old words or that tell them.
    pub fn edit_fact(&self, id: i64, text: &str) -> Result<Erased, Error> {
        let text = checked(text)?;
        self.erasing(|| {
            self.erase_tellings(id)?;
            self.database.execute("DELETE FROM entries WHERE id IN (SELECT entry FROM uses WHERE fact = ?)", [id])?;
            found(id, self.reword(id, &text)?)
        })
    }

    /// Erases a fact, and the cached suggestions that were made from it or that tell it.
    pub fn erase_fact(&self, id: i64) -> Result<Erased, Error> {
        self.erasing(|| {
            self.erase_tellings(id)?;
            found(id, self.database.execute("DELETE FROM facts WHERE id = ?", [id])?)
        })
    }

    /// Erases a person: their facts, their face, and every cached suggestion from a conversation with them.
    pub fn erase_person(&self, name: &str) -> Result<Erased, Error> {
        let id = self.known(name)?;
        self.erasing(|| Ok(self.database.execute("DELETE FROM people WHERE id = ?", [id]).map(drop)?))
    }

    /// Likewise, if they are known.
    pub(crate) fn forget(&self, name: &str) -> Result<(), Error> {
        self.find(&one_line(name))?.map_or(Ok(()), |_| self.erase_person(name).map(drop))
    }

    /// Erases everyone. Of the cache, only what role-play made is left.
    pub fn erase_everyone(&self) -> Result<Erased, Error> {
        self.erasing(|| Ok(self.database.execute_batch("DELETE FROM people")?))
    }

    /// Erases every cached suggestion from a conversation. Personas stay.
    pub fn erase_cache(&self) -> Result<Erased, Error> {
        self.erasing(|| Ok(self.database.execute_batch("DELETE FROM entries WHERE wearer NOT NULL")?))
    }

    /// The id of a person, who is added if they are new.
    pub(crate) fn person(&self, name: &str) -> Result<i64, Error> {
        let name = one_line(name);
        if name.is_empty() {
            return Err(Error::of("the name", "is empty", "Give a name or a participant's id."));
        }
        if self.find(&name)?.is_none() {
            let row = [name.to_lowercase(), name.clone()];
            self.database.execute("INSERT OR IGNORE INTO people (key, name) VALUES (?, ?)", row)?;
        }
        self.known(&name)
    }

    pub(crate) fn facts(&self, person: i64) -> Result<Vec<Fact>, Error> {
        let mut facts = self.database.prepare("SELECT id, text FROM facts WHERE person = ? ORDER BY id")?;
        facts.query_and_then([person], |row| Ok(Fact { id: row.get(0)?, text: row.get(1)? }))?.collect()
    }

    pub(crate) fn insert_fact(&self, person: i64, text: &str) -> Result<i64, Error> {
        self.database.execute("INSERT INTO facts (person, text) VALUES (?, ?)", params![person, text])?;
        Ok(self.database.last_insert_rowid())
    }

    /// Takes one fact out, with the cached suggestions that were made from it, and puts another in.
    pub(crate) fn replace_fact(&self, id: i64, person: i64, text: &str) -> Result<(), Error> {
        let whole = self.writing()?;
        whole.execute("DELETE FROM facts WHERE id = ?", [id])?;
        self.insert_fact(person, text)?;
        Ok(whole.commit()?)
    }

    /// For words that mean what the old ones did, so that the cache holds. Gives how many facts have that id.
    pub(crate) fn reword(&self, id: i64, text: &str) -> Result<usize, Error> {
        Ok(self.database.execute("UPDATE facts SET text = ? WHERE id = ?", params![text, id])?)
    }

    pub(super) fn known(&self, name: &str) -> Result<i64, Error> {
        if let Some(id) = self.find(name)? {
            return Ok(id);
        }
        let everyone = self.personas(None)?;
        let remedy = match everyone.len() {
            1..=20 => suggest(name, everyone.iter().map(|persona| persona.name.as_str())),
            _ => "Check --data. `sightline personas` lists them.".into(),
        };
        Err(Error::of(name, "is not among the personas", remedy))
    }

    fn find(&self, name: &str) -> rusqlite::Result<Option<i64>> {
        let key = one_line(name).to_lowercase();
        self.database.query_row("SELECT id FROM people WHERE key = ?", [key], |row| row.get(0)).optional()
    }

    /// All of the change or none.
    fn erasing(&self, change: impl FnOnce() -> Result<(), Error>) -> Result<Erased, Error> {
        let counts = "SELECT (SELECT count(*) FROM facts), (SELECT count(*) FROM entries)";
        let count = || self.database.query_row(counts, [], |row| <(u32, u32)>::try_from(row));
        let whole = self.writing()?;
        let (before, (), after) = (count()?, change()?, count()?);
        whole.commit()?;
        Ok(Erased { facts: before.0 - after.0, cache_entries: before.1 - after.1 })
    }
}

fn checked(text: &str) -> Result<String, Error> {
    let text = one_line(text);
    let wrong = || Error::of("the fact", "is empty or too long", format!("Give 1 to {MAX_FACT_CHARS} characters."));
    (1..=MAX_FACT_CHARS).contains(&text.chars().count()).then_some(text).ok_or_else(wrong)
}

fn found(id: i64, rows: usize) -> Result<(), Error> {
    let missing = || Error::of(format!("fact {id}"), "does not exist", "`sightline personas` lists their numbers.");
    (rows > 0).then_some(()).ok_or_else(missing)
}
