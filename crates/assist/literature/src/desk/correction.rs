//! What the user has corrected in the entries of references.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Desk, missing, rows, unchanged};
use crate::{
    error::{Error, Result},
    paper::{Paper, doi_in},
    text::tidied,
};

const MAX_ENTRY_BYTES: usize = 100_000;

/// The fields of an entry that the user has set. No search changes them.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Correction {
    title: Option<String>,
    authors: Option<Vec<String>>,
    year: Option<String>,
    venue: Option<String>,
    volume: Option<String>,
    issue: Option<String>,
    pages: Option<String>,
    doi: Option<String>,
}

impl Correction {
    fn check(&self) -> Result<()> {
        let given = |field: &Option<String>| field.as_deref().map(tidied).filter(|text| !text.is_empty());
        let (cause, remedy) = match () {
            () if self.title.is_some() && given(&self.title).is_none() => ("the title is empty", "Write one."),
            () if given(&self.year).is_some_and(|year| !year.parse().is_ok_and(|it| (1..=9999).contains(&it))) => {
                ("that is not a year", "Write one such as 2023, or leave it empty.")
            }
            () if given(&self.doi).is_some_and(|doi| doi_in(&doi).is_none()) => {
                ("that is not a DOI", "Write one such as 10.1145/3586183, or leave it empty.")
            }
            () if serde_json::to_string(self)?.len() > MAX_ENTRY_BYTES => ("the entry is too long", "Shorten it."),
            () => return Ok(()),
        };
        Err(Error::input(cause, remedy))
    }

    pub(super) fn apply(&self, mut paper: Paper) -> Paper {
        let text = |new: &Option<String>, old: String| new.as_deref().map_or(old, tidied);
        let names = |names: &Vec<String>| names.iter().map(|it| tidied(it)).filter(|it| !it.is_empty()).collect();
        if paper.has_more_authors() {
            paper.authors.push("others".into());
        }
        Paper {
            title: self.title.as_deref().map_or_else(|| paper.name().into(), tidied),
            authors: self.authors.as_ref().map_or(paper.authors, names),
            year: self.year.as_ref().map_or(paper.year, |year| year.trim().parse().ok()),
            venue: text(&self.venue, paper.venue),
            volume: text(&self.volume, paper.volume),
            issue: text(&self.issue, paper.issue),
            pages: text(&self.pages, paper.pages),
            doi: self.doi.as_deref().map_or(paper.doi, |doi| doi_in(&tidied(doi))),
            printed: None,
            ..paper
        }
    }

    fn over(self, earlier: Self) -> Self {
        Self {
            title: self.title.or(earlier.title),
            authors: self.authors.or(earlier.authors),
            year: self.year.or(earlier.year),
            venue: self.venue.or(earlier.venue),
            volume: self.volume.or(earlier.volume),
            issue: self.issue.or(earlier.issue),
            pages: self.pages.or(earlier.pages),
            doi: self.doi.or(earlier.doi),
        }
    }
}

impl Desk {
    /// Sets some fields of the entry with that `key`.
    pub fn correct(&mut self, key: &str, correction: Correction) -> Result<Value> {
        correction.check()?;
        self.act(|transaction| {
            let query =
                "SELECT coalesce(json, '{}') FROM citation_keys LEFT JOIN corrections USING (key) WHERE key = ?1";
            let earlier: Correction = rows(transaction, query, [key])?.pop().ok_or_else(|| missing("reference"))?;
            if correction == Correction::default() {
                return Ok(unchanged(json!({ "key": key })));
            }
            let details = json!({ "key": key, "fields": correction });
            let all = correction.over(earlier);
            transaction
                .execute("INSERT OR REPLACE INTO corrections VALUES (?1, ?2)", [key, &serde_json::to_string(&all)?])?;
            Ok(("correct", details))
        })
    }
}
