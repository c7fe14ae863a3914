//! Chooses the sentences of each recommended paper that bear on the clips.

use std::collections::{BTreeMap, HashSet};

use sightline_llm::Embedding;

use crate::{
    error::Result,
    meaning::Meanings,
    paper::{Excerpt, Mark, Paper, Papers},
    pdf::{Document, link_loosely},
    text::{folded, sentences},
};

/// The least mean cosine with the clips that an excerpt needs, as calibrated for MiniLM.
pub const RELEVANT: f32 = 0.3;
/// If fewer pass, so many of the closest are shown instead.
const FEWEST: usize = 12;
const MOST_CONTEXTS: usize = 12;
const MOST_OF_ABSTRACT: usize = 3;
/// Of one paper, such as a thesis.
const MOST_COMPARED: usize = 400;
/// Shorter is a fragment, and longer a table that was taken for a sentence.
const CHARS: std::ops::Range<usize> = 30..1200;

/// What could be quoted from one paper.
pub(crate) struct Passages {
    /// Its sentences that cite.
    contexts: Vec<Excerpt>,
    /// Its title and the sentences of its abstract.
    summary: Vec<Excerpt>,
}

impl Passages {
    /// From its PDF. A reference that names one of the `known` papers stands for that; the rest are added to `cited`.
    pub fn of_document(paper: &Paper, document: &Document, known: &[&Paper], cited: &mut Papers) -> Self {
        let own = |entry: &Paper| known.iter().find(|it| entry.names(it)).copied().unwrap_or(entry).clone();
        let references = Vec::from_iter(document.references.iter().map(own));
        let contexts =
            document.contexts.iter().map(|context| context.excerpt(&paper.id, |at| references[at].id.clone()));
        let passages = Self::new(paper, contexts.collect());
        cited.extend(references.into_iter().map(|it| (it.id.clone(), it)));
        passages
    }

    /// From the sentences that a catalogue has for each of its references.
    pub fn of_catalogue(paper: &Paper, references: &[(Paper, Vec<String>)]) -> Self {
        let mut citing = BTreeMap::<&str, Vec<&Paper>>::new();
        for (cited, contexts) in references {
            contexts.iter().for_each(|text| citing.entry(text.trim()).or_default().push(cited));
        }
        let excerpt = |(text, mut cited): (&str, Vec<&Paper>)| {
            cited.dedup_by_key(|it| &it.id);
            let ids = |places: Vec<usize>| places.into_iter().map(|at| cited[at].id.clone()).collect();
            Excerpt {
                paper: paper.id.clone(),
                text: text.into(),
                marks: link_loosely(text, &cited)
                    .into_iter()
                    .map(|(bytes, places)| Mark::at(text, bytes, ids(places)))
                    .collect(),
                cites: cited.iter().map(|it| it.id.clone()).collect(),
                ..Excerpt::default()
            }
        };
        Self::new(paper, citing.into_iter().map(excerpt).collect())
    }

    fn new(paper: &Paper, mut contexts: Vec<Excerpt>) -> Self {
        let quote = |section: &str, text: &str| Excerpt {
            paper: paper.id.clone(),
            text: text.into(),
            section: section.into(),
            ..Excerpt::default()
        };
        let mut summary =
            Vec::from_iter(sentences(&paper.summary).into_iter().map(|bytes| quote("Abstract", &paper.summary[bytes])));
        for passages in [&mut contexts, &mut summary] {
            passages.retain(|excerpt| CHARS.contains(&excerpt.text.chars().count()));
            passages.truncate(MOST_COMPARED);
        }
        summary.extend((!paper.title.is_empty()).then(|| quote("Title", &paper.title)));
        Self { contexts, summary }
    }

    pub fn has_contexts(&self) -> bool {
        !self.contexts.is_empty()
    }
}

/// The relevant contexts of each paper, or else the relevant sentences of its title and abstract.
pub(crate) fn choose(
    papers: Vec<Passages>,
    meanings: &mut Meanings,
    notices: &mut Vec<String>,
) -> Result<Vec<(Excerpt, Embedding)>> {
    let (contexts, summaries): (Vec<_>, Vec<_>) = papers.into_iter().map(|it| (it.contexts, it.summary)).unzip();
    let mut seen = HashSet::new();
    let mut closest = |papers: Vec<Vec<Excerpt>>, most: usize| -> Result<Vec<Vec<(Excerpt, Embedding)>>> {
        let texts = Vec::from_iter(papers.iter().flatten().map(|excerpt| &excerpt.text));
        let mut vectors = meanings.embed("Comparing sentences with the clip", &texts)?.into_iter();
        let of_paper = |excerpts: Vec<Excerpt>| {
            let scored = excerpts.into_iter().zip(&mut vectors).map(|(it, vector)| {
                let (similarity, clip) = (meanings.likeness(&vector), meanings.closest_clip(&vector));
                (Excerpt { similarity, clip, ..it }, vector)
            });
            let mut scored = Vec::from_iter(scored.filter(|(it, _)| seen.insert((it.paper.clone(), folded(&it.text)))));
            scored.sort_by(|(a, _), (b, _)| b.similarity.total_cmp(&a.similarity));
            scored.truncate(most);
            scored
        };
        Ok(papers.into_iter().map(of_paper).collect())
    };
    let passes = |(excerpt, _): &(Excerpt, Embedding)| excerpt.similarity >= RELEVANT;
    let contexts = closest(contexts, MOST_CONTEXTS)?;
    let wanted = summaries
        .into_iter()
        .zip(&contexts)
        .filter(|(_, contexts)| !contexts.iter().any(passes))
        .map(|(summary, _)| summary);
    let summaries = closest(wanted.collect(), MOST_OF_ABSTRACT)?;
    let mut all = Vec::from_iter(contexts.into_iter().chain(summaries).flatten());
    all.sort_by(|(a, _), (b, _)| b.similarity.total_cmp(&a.similarity));
    let passing = all.partition_point(passes);
    all.truncate(passing.max(FEWEST));
    if passing < all.len() {
        notices.push(format!("Only {passing} excerpts are close to the clip, so the closest {} are shown.", all.len()));
    }
    Ok(all)
}
