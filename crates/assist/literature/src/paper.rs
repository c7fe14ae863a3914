//! Papers, and quotations from them.

use std::{collections::BTreeMap, ops::Range};

use serde::{Deserialize, Serialize};

use crate::text::{digest, folded, pattern};

/// By their ids.
pub(crate) type Papers = BTreeMap<String, Paper>;

/// What is known of a paper. Only the id is certain to be there.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Paper {
    /// A catalogue's own, `pdf:…` for a file, or `ref:…` for an entry of a bibliography.
    pub id: String,
    /// Empty if it is unknown.
    pub title: String,
    /// Empty if it is unknown.
    #[serde(rename = "abstract")]
    pub summary: String,
    /// Of publication.
    pub year: Option<i32>,
    /// As `Given Family` or `Family, Given`.
    pub authors: Vec<String>,
    /// The journal or conference.
    pub venue: String,
    /// Of the venue. Empty if it is unknown.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub volume: String,
    /// Of the volume. Empty if it is unknown.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub issue: String,
    /// Such as `12-19` or `e1004`. Empty if they are unknown.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub pages: String,
    /// Without `https://doi.org/`.
    pub doi: Option<String>,
    /// A page about it.
    pub url: Option<String>,
    /// Where it is said to be open to all.
    pub pdf_url: Option<String>,
    /// How many papers cite it, by the catalogue's count.
    pub citations: Option<u64>,
    /// The entry as a bibliography prints it, if that is where the other fields were read from.
    #[serde(rename = "text", skip_serializing_if = "Option::is_none")]
    pub printed: Option<String>,
    /// The ids of the papers that it cites, where they come with it or were fetched.
    #[serde(skip)]
    pub references: Vec<String>,
}

impl Paper {
    /// An entry of a bibliography, with no fields read yet.
    pub(crate) fn printed(text: String) -> Self {
        Self { id: format!("ref:{}", digest(folded(&text))), printed: Some(text), ..Self::default() }
    }

    /// Whether a catalogue vouches for its fields.
    pub(crate) fn is_catalogued(&self) -> bool {
        !self.id.starts_with("ref:") && !self.id.starts_with("pdf:")
    }

    /// How far its fields can be trusted: a catalogue's most, and those read from a file's first page least.
    pub(crate) fn trust(&self) -> u8 {
        u8::from(self.is_catalogued()) + u8::from(!self.id.starts_with("pdf:"))
    }

    /// Whether the printed entry leaves some authors out.
    pub(crate) fn has_more_authors(&self) -> bool {
        self.printed.as_ref().is_some_and(|text| text.contains(" et al")) && !self.authors.is_empty()
    }

    /// Whether both have authors and none in common, so that they are two works even if they have one title.
    pub(crate) fn is_by_others(&self, other: &Self) -> bool {
        let names = folded(&other.authors.concat());
        let is_shared = |author: &String| names.contains(&folded(family_name(author)));
        !self.authors.is_empty() && !names.is_empty() && !self.authors.iter().any(is_shared)
    }

    /// With what it lacks taken from another record of the same work.
    pub(crate) fn completed_by(mut self, other: &Self) -> Self {
        let is_peer = other.trust() >= self.trust();
        if other.authors.len() > self.authors.len() && (self.authors.is_empty() || is_peer) {
            // Authors that were read from a printed entry are to be checked against it.
            (self.authors, self.printed) = (other.authors.clone(), other.printed.clone().or(self.printed));
        }
        let texts = [
            (&mut self.title, &other.title),
            (&mut self.summary, &other.summary),
            (&mut self.venue, &other.venue),
            (&mut self.volume, &other.volume),
            (&mut self.issue, &other.issue),
            (&mut self.pages, &other.pages),
        ];
        texts.into_iter().filter(|(own, _)| own.is_empty()).for_each(|(own, other)| own.clone_from(other));
        let links = [(&mut self.doi, &other.doi), (&mut self.url, &other.url), (&mut self.pdf_url, &other.pdf_url)];
        links.into_iter().filter(|(own, _)| own.is_none()).for_each(|(own, other)| own.clone_from(other));
        Self { year: self.year.or(other.year), citations: self.citations.or(other.citations), ..self }
    }

    /// What to call it.
    pub(crate) fn name(&self) -> &str {
        Some(&self.title).filter(|title| !title.is_empty()).or(self.printed.as_ref()).unwrap_or(&self.id)
    }

    /// What stands for its meaning.
    pub(crate) fn gist(&self) -> String {
        match self.summary.trim() {
            "" => self.name().trim().into(),
            summary => format!("{}. {summary}", self.title.trim()),
        }
    }

    /// Whether this, from a file or a bibliography, names the `other`.
    pub(crate) fn names(&self, other: &Self) -> bool {
        if let Some((own, other)) = self.doi.as_ref().zip(other.doi.as_ref())
            && own.eq_ignore_ascii_case(other)
        {
            return true;
        }
        // A preprint may be a year older.
        if self.year.zip(other.year).is_some_and(|(own, other)| own.abs_diff(other) > 1) {
            return false;
        }
        let (own, title) = (folded(&self.title), folded(&other.title));
        // The title may have been cut out of the entry wrongly. But the start of a longer title is another paper's.
        let is_printed = || {
            let is_whole = !own.contains(&title) || own.len() < title.len() + 4;
            // What comes only after the entry's own title is its venue, which may be the title of a volume.
            let is_within = |text: String| {
                let own_end = text.find(&own).filter(|_| own.len() >= 20).map_or(usize::MAX, |at| at + own.len());
                text.find(&title).is_some_and(|at| at < own_end)
            };
            title.len() >= 20 && is_whole && self.printed.as_deref().map(folded).is_some_and(is_within)
        };
        own == title && title.len() >= 8 || is_printed()
    }
}

/// The family name in `Given Family` or `Family, Given`.
pub(crate) fn family_name(author: &str) -> &str {
    author.split_once(',').map_or_else(|| author.rsplit(' ').next().unwrap_or(author), |(family, _)| family).trim()
}

/// For [`Paper::pages`].
pub(crate) fn page_range(first: Option<&str>, last: Option<&str>) -> String {
    match (first, last) {
        (Some(first), Some(last)) if first != last => format!("{first}-{last}"),
        _ => first.unwrap_or_default().into(),
    }
}

/// The first DOI in a text or an address.
pub(crate) fn doi_in(text: &str) -> Option<String> {
    let doi = pattern!(r"10\.[0-9]{4,9}/[^ ]+").find(text)?.as_str().trim_end_matches(['.', ',', ';']);
    Some(doi.to_lowercase())
}

/// A citation in a text, such as `[4]`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark<T> {
    /// In characters from the text's start.
    pub start: usize,
    /// One past its last character.
    pub end: usize,
    /// What it cites. Empty if that is unknown.
    pub cites: Vec<T>,
}

impl<T> Mark<T> {
    pub(crate) fn at(text: &str, bytes: Range<usize>, cites: Vec<T>) -> Self {
        let start = text[..bytes.start].chars().count();
        Self { start, end: start + text[bytes].chars().count(), cites }
    }
}

/// A paper's own words.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Excerpt {
    /// The id of the paper that they stand in. Empty only for a note of the user's.
    pub paper: String,
    /// Unchanged.
    pub text: String,
    /// The heading that they stand under, if that is known.
    pub section: String,
    /// From 1, if they were read from a PDF.
    pub page: Option<usize>,
    /// The ids of the papers that they cite.
    pub cites: Vec<String>,
    /// Where they cite them.
    pub marks: Vec<Mark<String>>,
    /// The mean cosine with the clips.
    pub similarity: f32,
    /// The place of the clip that they are closest to, from 0, if the search had several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clip: Option<usize>,
    /// The mean cosine with the other excerpts of the thread that they were found in, if it has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fit: Option<f32>,
}

impl Excerpt {
    /// Its own paper, and then those that it cites.
    pub(crate) fn papers(&self) -> impl Iterator<Item = &String> {
        [&self.paper].into_iter().chain(&self.cites).filter(|id| !id.is_empty())
    }
}
