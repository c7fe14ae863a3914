//! The papers that the desk knows of: which records are of one work, and its citation key.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use rusqlite::Connection;

use super::{Correction, outline::Node, rows};
use crate::{
    error::Result,
    paper::{Paper, Papers, family_name},
    text::{folded, is_function_word, words},
};

pub(super) const TABLES: &str = "
    CREATE TABLE citation_keys (number INTEGER PRIMARY KEY, paper TEXT NOT NULL UNIQUE, key TEXT NOT NULL);
    CREATE TABLE corrections (key TEXT PRIMARY KEY, json TEXT NOT NULL);";

/// A record adds to the one of its id that is there, and takes nothing from it.
pub(super) fn keep_papers<'a>(connection: &Connection, papers: impl IntoIterator<Item = &'a Paper>) -> Result<()> {
    for paper in papers {
        let known: Vec<Paper> = rows(connection, "SELECT json FROM papers WHERE id = ?1", [&paper.id])?;
        let merged = serde_json::to_string(&known.iter().fold(paper.clone(), Paper::completed_by))?;
        connection
            .execute("INSERT INTO papers VALUES (?1, ?2) ON CONFLICT DO UPDATE SET json = ?2", [&paper.id, &merged])?;
    }
    Ok(())
}

/// One paper, however many records there are of it: bibliographies print it in many ways.
pub(super) struct Work<'a> {
    /// The record that is trusted most: a catalogue's, then a bibliography's, then a file's.
    best: Paper,
    records: Vec<&'a Paper>,
    pub ids: BTreeSet<String>,
    /// The oldest first. It has several if two entries have turned out to be one work.
    pub keys: Vec<String>,
}

impl Work<'_> {
    fn is(&self, paper: &Paper, library: &Library) -> bool {
        let has_doi = paper.doi.is_some() && self.best.doi == paper.doi;
        let is_printed = !paper.is_catalogued() && !self.best.is_catalogued();
        let is_same_year = paper.year.zip(self.best.year).is_none_or(|(own, other)| own == other);
        self.best.id == paper.id || has_doi || is_printed && is_same_year && library.names(paper, &self.best)
    }

    fn merged(&self) -> Paper {
        let mut records = self.records.clone();
        records.sort_by_key(|it| std::cmp::Reverse(it.trust()));
        records.into_iter().fold(self.best.clone(), Paper::completed_by)
    }
}

pub(super) struct Library {
    papers: Papers,
    /// A paper's id and its key, the oldest first. No row is ever changed or deleted.
    keys: Vec<(String, String)>,
    corrections: BTreeMap<String, Correction>,
    /// Version 1 of the desk compared no authors, and made a key from the best record alone.
    is_as_version_1: bool,
}

impl Library {
    pub fn read(connection: &Connection) -> Result<Self> {
        let papers: Vec<Paper> = rows(connection, "SELECT json FROM papers", [])?;
        let corrections = rows(connection, "SELECT json_array(key, json(json)) FROM corrections", [])?;
        Ok(Self {
            papers: papers.into_iter().map(|paper| (paper.id.clone(), paper)).collect(),
            keys: rows(connection, "SELECT json_array(paper, key) FROM citation_keys ORDER BY number", [])?,
            corrections: corrections.into_iter().collect(),
            is_as_version_1: false,
        })
    }

    fn names(&self, own: &Paper, other: &Paper) -> bool {
        let has_doi = own.doi.is_some() && own.doi == other.doi;
        own.names(other) && (self.is_as_version_1 || has_doi || !own.is_by_others(other))
    }

    /// Those of all the papers that have keys, and of the `new` ids.
    pub fn works(&self, new: &[&String]) -> Vec<Work<'_>> {
        let catalogued = Vec::from_iter(self.papers.values().filter(|paper| paper.is_catalogued()));
        let mut works = Vec::<Work>::new();
        for (id, key) in self.keys.iter().map(|(id, key)| (id, Some(key))).chain(new.iter().map(|id| (*id, None))) {
            let own = self.papers.get(id);
            let names = |other: &&Paper| own.is_some_and(|own| !own.is_catalogued() && self.names(own, other));
            let named = Vec::from_iter(catalogued.iter().copied().filter(names));
            let better = named.iter().copied().max_by_key(|it| own.is_some_and(|own| it.year == own.year));
            let best = better.or(own).cloned().unwrap_or_else(|| Paper { id: id.clone(), ..Paper::default() });
            let keyed = key.and_then(|key| works.iter().position(|work| work.keys.contains(key)));
            let at = keyed.or_else(|| works.iter().position(|work| work.is(&best, self))).unwrap_or(works.len());
            match works.get_mut(at) {
                Some(work) if work.best.id.starts_with("pdf:") || best.trust() > work.best.trust() => work.best = best,
                Some(_) => {}
                None => works.push(Work { best, records: Vec::new(), ids: BTreeSet::new(), keys: Vec::new() }),
            }
            works[at].records.extend(named.into_iter().chain(own));
            works[at].ids.insert(id.clone());
            works[at].keys.extend(key.filter(|_| keyed.is_none()).cloned());
        }
        works
    }

    /// All that its records say, with the user's corrections.
    pub fn entry(&self, work: &Work) -> Paper {
        let corrections = work.keys.iter().rev().filter_map(|key| self.corrections.get(key));
        corrections.fold(work.merged(), |paper, correction| correction.apply(paper))
    }
}

/// Gives a key to each paper of the outline that has none yet.
pub(super) fn give_keys(connection: &Connection, outline: &Node) -> Result<()> {
    give_keys_by(connection, outline, false)
}

/// Gives the keys that version 1 of the desk exported, which made them anew each time.
pub(super) fn give_keys_of_version_1(connection: &Connection, outline: &Node) -> Result<()> {
    give_keys_by(connection, outline, true)
}

fn give_keys_by(connection: &Connection, outline: &Node, is_as_version_1: bool) -> Result<()> {
    let keyed: Vec<String> = rows(connection, "SELECT json_quote(paper) FROM citation_keys", [])?;
    let mut seen = HashSet::<&String>::from_iter(&keyed);
    let new = Vec::from_iter(outline.uses().map(|(.., id)| id).filter(|id| seen.insert(id)));
    if new.is_empty() {
        return Ok(());
    }
    let library = Library { is_as_version_1, ..Library::read(connection)? };
    let mut taken = HashSet::<String>::from_iter(library.keys.iter().map(|(_, key)| key.clone()));
    let mut works = library.works(&new);
    works.sort_by(|a, b| a.best.id.cmp(&b.best.id));
    for work in works {
        let record = || if is_as_version_1 { work.best.clone() } else { work.merged() };
        let key = work.keys.first().cloned().unwrap_or_else(|| free_key(&record(), &mut taken));
        for id in work.ids.iter().filter(|id| new.contains(id)) {
            connection.execute("INSERT INTO citation_keys (paper, key) VALUES (?1, ?2)", [id, &key])?;
        }
    }
    Ok(())
}

/// Such as `kang2023synergi`, or `kang2023synergi-2` if that is taken.
fn free_key(paper: &Paper, taken: &mut HashSet<String>) -> String {
    let plain = |word: &str| String::from_iter(folded(word).chars().filter(char::is_ascii).take(24));
    let author = paper.authors.first().map(|name| plain(family_name(name)));
    let title = words(paper.name()).map(plain).filter(|word| !word.is_empty() && !is_function_word(word));
    let title = Vec::from_iter(title.take(if author.is_some() { 1 } else { 2 })).concat();
    let year = paper.year.map(|year| year.unsigned_abs().to_string()).unwrap_or_default();
    let stem = author.map_or(format!("{title}{year}"), |author| format!("{author}{year}{title}"));
    let stem = if stem.is_empty() { "paper".into() } else { stem };
    let mut numbered = (1..).map(|count| if count == 1 { stem.clone() } else { format!("{stem}-{count}") });
    numbered.find(|key| taken.insert(key.clone())).unwrap_or_default()
}
