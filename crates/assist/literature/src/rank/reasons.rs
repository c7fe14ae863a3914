//! Says in words how a paper is tied to the seeds.

use std::collections::BTreeSet;

use crate::graph::Graph;

/// For the paper at `own`, whose title and abstract have `similarity` to the clips.
pub(crate) fn reasons(graph: &Graph, own: usize, similarity: f32) -> Vec<String> {
    let ends = |is: &dyn Fn(usize) -> bool| {
        let cited = graph.citations.keys().filter(|(citing, _)| is(*citing)).map(|(_, cited)| *cited);
        let citing = graph.citations.keys().filter(|(_, cited)| is(*cited)).map(|(citing, _)| *citing);
        (BTreeSet::from_iter(cited), BTreeSet::from_iter(citing))
    };
    let ((cited, citing), (seeds_cited, seeds_citing)) = (ends(&|at| at == own), ends(&|at| at < graph.seeds));
    let mut reasons =
        Vec::from_iter((own < graph.seeds).then(|| "Among the best matches of the clip's words".to_owned()));
    for (verb, papers) in [("Cited by", &citing), ("Cites", &cited)] {
        reasons.extend(
            papers.range(..graph.seeds).map(|seed| format!("{verb} the seed “{}”", graph.papers[*seed].name())),
        );
    }
    let paths = [
        (&citing, &seeds_citing, "Cited together with a seed by #"),
        (&cited, &seeds_cited, "Cites # that a seed cites too"),
        (&citing, &seeds_cited, "Cited by # that a seed cites"),
        (&cited, &seeds_citing, "Cites # citing a seed"),
    ];
    for (own, seeds, wording) in paths {
        match own.intersection(seeds).filter(|at| **at >= graph.seeds).count() {
            0 => {}
            1 => reasons.push(wording.replace('#', "1 paper")),
            count => reasons.push(wording.replace('#', &format!("{count} papers"))),
        }
    }
    if reasons.is_empty() {
        reasons.push("Found by the clip's words, and not through citations".into());
    }
    reasons.push(format!("Similarity to the clip: {similarity:.2}"));
    reasons
}
