//! The outline's list of references, ranked by use.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;

use super::{library::Library, outline::Node};
use crate::paper::Paper;

/// A paper that the outline quotes or cites.
#[derive(Debug, Serialize)]
pub(crate) struct Reference {
    pub paper: Paper,
    /// What drafts cite it by.
    pub key: String,
    /// Those of entries that have turned out to be the same work. A draft may cite it by these too.
    pub other_keys: Vec<String>,
    /// Each id that the outline knows it by: bibliographies print one paper in many ways.
    pub ids: BTreeSet<String>,
    /// The threads that directly hold an excerpt from it or citing it.
    pub threads: BTreeSet<u64>,
    /// Those excerpts.
    pub excerpts: Vec<u64>,
}

/// By the number of threads, then of excerpts, then in the order of the outline.
pub(super) fn references(outline: &Node, library: &Library) -> Vec<Reference> {
    let works = library.works(&[]);
    let work_of = HashMap::<_, _>::from_iter(works.iter().flat_map(|work| work.ids.iter().map(move |id| (id, work))));
    let (mut list, mut places) = (Vec::<Reference>::new(), HashMap::new());
    for (thread, excerpt, id) in outline.uses() {
        let Some((work, [key, other_keys @ ..])) = work_of.get(id).map(|work| (work, &work.keys[..])) else { continue };
        let at = *places.entry(key).or_insert_with(|| {
            list.push(Reference {
                paper: library.entry(work),
                key: key.clone(),
                other_keys: other_keys.into(),
                ids: BTreeSet::new(),
                threads: BTreeSet::new(),
                excerpts: Vec::new(),
            });
            list.len() - 1
        });
        let reference = &mut list[at];
        reference.ids.insert(id.clone());
        reference.threads.insert(thread);
        if !reference.excerpts.contains(&excerpt) {
            reference.excerpts.push(excerpt);
        }
    }
    list.sort_by_key(|it| std::cmp::Reverse((it.threads.len(), it.excerpts.len())));
    list
}
