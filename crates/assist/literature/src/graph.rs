//! The seeds' neighbourhood: two hops along citations, in both directions.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::{
    catalogue::{Catalogue, Direction, Gap, Neighbour},
    error::{Error, Result},
    paper::Paper,
    progress::{Listener, report},
};

/// How many of the most cited neighbours a hop keeps.
pub(crate) const WIDTH: usize = 50;
const BATCH: usize = 500;

/// Papers and the citations among them.
#[derive(Debug, Clone, Default)]
pub struct Graph {
    /// The seeds come first.
    pub papers: Vec<Paper>,
    /// How many are seeds.
    pub seeds: usize,
    /// The citing paper's sentences, by the places of the citing and of the cited paper.
    pub citations: BTreeMap<(usize, usize), Vec<String>>,
}

/// Builds a graph, and keeps count of what is missing from it.
pub(crate) struct Gatherer<'a> {
    catalogue: &'a mut dyn Catalogue,
    listener: Listener<'a>,
    graph: Graph,
    places: HashMap<String, usize>,
    gaps: BTreeMap<Gap, usize>,
    failures: Vec<Error>,
}

impl<'a> Gatherer<'a> {
    /// The graph of `seeds`, their neighbourhood and the `extra` papers, and each reason why it is partial.
    pub fn gather(
        catalogue: &'a mut dyn Catalogue,
        seeds: Vec<Paper>,
        extra: Vec<Paper>,
        listener: Listener<'a>,
    ) -> Result<(Graph, Vec<String>)> {
        let (graph, places, gaps, failures) = Default::default();
        let mut this = Self { catalogue, listener, graph, places, gaps, failures };
        seeds.into_iter().for_each(|seed| _ = this.add(seed));
        this.graph.seeds = this.graph.papers.len();
        this.hop(0..this.graph.seeds, true)?;
        this.hop(this.graph.seeds..this.graph.papers.len(), false)?;
        if let Some(failure) = this.failures.first().filter(|_| this.graph.papers.len() == this.graph.seeds) {
            return Err(failure.clone());
        }
        extra.into_iter().for_each(|paper| _ = this.add(paper));
        this.describe()?;
        this.complete()?;
        let gaps = this.gaps.iter().map(|(gap, count)| match gap {
            Gap::Withheld => format!("The service withholds {count} of the lists of references or citations."),
            Gap::TooMany => format!("{count} of the lists of citations were longer than the service pages through."),
            Gap::EndedEarly => format!("{count} of the lists of references or citations ended early."),
        });
        let failed = this
            .failures
            .first()
            .map(|first| format!("{} requests got no answer: {}", this.failures.len(), first.in_a_line()));
        let reasons = failed.into_iter().chain(gaps).collect();
        Ok((this.graph, reasons))
    }

    fn add(&mut self, paper: Paper) -> usize {
        *self.places.entry(paper.id.clone()).or_insert_with(|| {
            self.graph.papers.push(paper);
            self.graph.papers.len() - 1
        })
    }

    /// A service's failure leaves a hole, and the search goes on.
    fn tolerate<T: Default>(&mut self, result: Result<T>) -> Result<T> {
        match result {
            Err(failure @ Error::Failed(_)) => {
                self.failures.push(failure);
                Ok(T::default())
            }
            other => other,
        }
    }

    /// The first hop keeps 50 in each direction, and the second 50 in all: 2 × 50 × 50 candidates a seed.
    fn hop(&mut self, from: std::ops::Range<usize>, is_first: bool) -> Result<()> {
        for own in from.clone() {
            let doing = if is_first { "Fetching the seeds' citations" } else { "Fetching their neighbours' citations" };
            report(self.listener, doing, own - from.start, from.len())?;
            let mut found = Vec::new();
            for direction in [Direction::References, Direction::Citations] {
                let with_contexts = is_first || direction == Direction::References;
                let neighbours = self.catalogue.neighbours(&self.graph.papers[own].id, direction, with_contexts);
                let neighbours = self.tolerate(neighbours)?;
                neighbours.gap.into_iter().for_each(|gap| *self.gaps.entry(gap).or_default() += 1);
                // Those that stay outside the graph still count as shared references.
                let references = &mut self.graph.papers[own].references;
                if direction == Direction::References && references.is_empty() {
                    references.extend(neighbours.found.iter().map(|it| it.paper.id.clone()));
                }
                found.extend(neighbours.found.into_iter().map(|neighbour| (direction, neighbour)));
            }
            found.sort_by(|(_, a), (_, b)| {
                b.paper.citations.cmp(&a.paper.citations).then_with(|| a.paper.id.cmp(&b.paper.id))
            });
            let mut kept = [BTreeSet::new(), BTreeSet::new()];
            for (direction, neighbour) in found {
                let kept = &mut kept[usize::from(is_first && direction == Direction::Citations)];
                if kept.len() < WIDTH {
                    kept.insert(neighbour.paper.id.clone());
                } else if !self.places.contains_key(&neighbour.paper.id) {
                    continue;
                }
                self.link(own, direction, neighbour);
            }
        }
        Ok(())
    }

    fn link(&mut self, own: usize, direction: Direction, Neighbour { paper, contexts }: Neighbour) {
        let other = self.add(paper);
        let ends = if direction == Direction::References { (own, other) } else { (other, own) };
        if own != other {
            let known = self.graph.citations.entry(ends).or_default();
            contexts.into_iter().for_each(|context| known.extend((!known.contains(&context)).then_some(context)));
        }
    }

    /// Fetches the abstracts and all else that the lists of neighbours leave out.
    fn describe(&mut self) -> Result<()> {
        let places = Vec::from_iter((self.graph.seeds..self.graph.papers.len()).filter(|_| !self.catalogue.is_local()));
        for (done, batch) in (0..).step_by(BATCH).zip(places.chunks(BATCH)) {
            report(self.listener, "Fetching abstracts", done, places.len())?;
            let described =
                self.catalogue.papers(&Vec::from_iter(batch.iter().map(|at| self.graph.papers[*at].id.clone())));
            for (at, paper) in batch.iter().zip(self.tolerate(described)?) {
                let own = &mut self.graph.papers[*at];
                if let Some(mut paper) = paper {
                    if paper.references.is_empty() {
                        paper.references = std::mem::take(&mut own.references);
                    }
                    *own = Paper { id: own.id.clone(), ..paper };
                }
            }
        }
        Ok(())
    }

    /// Adds the citations among the papers that can be known without asking a service.
    fn complete(&mut self) -> Result<()> {
        for own in 0..self.graph.papers.len() {
            for cited in
                self.graph.papers[own].references.iter().filter_map(|id| self.places.get(id)).filter(|it| **it != own)
            {
                self.graph.citations.entry((own, *cited)).or_default();
            }
            if self.catalogue.is_local() {
                let found = self.catalogue.neighbours(&self.graph.papers[own].id, Direction::References, true)?.found;
                self.graph.papers[own].references = found.iter().map(|it| it.paper.id.clone()).collect();
                for neighbour in found {
                    if self.places.contains_key(&neighbour.paper.id) {
                        self.link(own, Direction::References, neighbour);
                    }
                }
            }
        }
        Ok(())
    }
}
