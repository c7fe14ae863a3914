//! The outline's list of references, ranked by use.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;

use super::outline::Node;
use crate::paper::{Paper, Papers};

/// A paper that the outline quotes or cites.
#[derive(Debug, Serialize)]
pub(crate) struct Reference {
    pub paper: Paper,
    /// Each id that the outline knows it by: bibliographies print one paper in many ways.
    pub ids: BTreeSet<String>,
    /// The threads that directly hold an excerpt from it or citing it.
    pub threads: BTreeSet<u64>,
    /// Those excerpts.
    pub excerpts: Vec<u64>,
}

/// By the number of threads, then of excerpts, then in the order of the outline. `papers` may hold unused ones, of
/// which a catalogue's record takes the place of a bibliography's entry that names it.
pub(crate) fn references(outline: &Node, papers: &Papers) -> Vec<Reference> {
    let catalogued = Vec::from_iter(papers.values().filter(|paper| paper.is_catalogued()));
    let (mut list, mut places) = (Vec::<Reference>::new(), HashMap::new());
    for thread in outline.all() {
        let uses = thread
            .children
            .iter()
            .flat_map(|node| node.quote.iter().flat_map(|it| it.papers()).map(|id| (node.id, id)));
        for (excerpt, id) in uses {
            let at = *places.entry(id).or_insert_with(|| {
                let own = papers.get(id).cloned().unwrap_or_else(|| Paper { id: id.clone(), ..Paper::default() });
                let better = catalogued
                    .iter()
                    .filter(|it| !own.is_catalogued() && own.names(it))
                    .max_by_key(|it| it.year == own.year);
                let paper = better.map_or(own, |better| (*better).clone());
                let is_same = |it: &Reference| {
                    let has_doi = paper.doi.is_some() && it.paper.doi == paper.doi;
                    let is_printed = !paper.is_catalogued() && !it.paper.is_catalogued();
                    let is_same_year = paper.year.zip(it.paper.year).is_none_or(|(own, other)| own == other);
                    it.paper.id == paper.id || has_doi || is_printed && is_same_year && paper.names(&it.paper)
                };
                let at = list.iter().position(is_same).unwrap_or(list.len());
                match list.get_mut(at) {
                    // A file knows only its title, so an entry that names it says more.
                    Some(known) if known.paper.id.starts_with("pdf:") => known.paper = paper,
                    Some(_) => {}
                    None => list.push(Reference {
                        paper,
                        ids: BTreeSet::new(),
                        threads: BTreeSet::new(),
                        excerpts: Vec::new(),
                    }),
                }
                at
            });
            let reference = &mut list[at];
            reference.ids.insert(id.clone());
            reference.threads.insert(thread.id);
            if !reference.excerpts.contains(&excerpt) {
                reference.excerpts.push(excerpt);
            }
        }
    }
    list.sort_by_key(|it| std::cmp::Reverse((it.threads.len(), it.excerpts.len())));
    list
}
