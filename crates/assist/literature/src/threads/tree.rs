//! Ward's clustering, cut to three levels.

use kodama::{Method, linkage};
use sightline_llm::Embedding;

/// Fewer excerpts make no thread of their own below the top.
const SMALLEST: usize = 2;

/// A thread in the making. Excerpts are known by their places.
#[derive(Debug, Default)]
pub(super) struct Cluster {
    pub label: String,
    pub by_model: bool,
    pub children: Vec<Cluster>,
    pub own: Vec<usize>,
}

impl Cluster {
    /// Its own and its descendants'.
    pub fn members(&self) -> Vec<usize> {
        self.own.iter().copied().chain(self.children.iter().flat_map(Self::members)).collect()
    }

    /// A chain of single children says nothing, so the only child's contents move up.
    pub fn prune(&mut self) {
        self.children.iter_mut().for_each(Self::prune);
        if self.children.len() == 1 {
            let only = self.children.remove(0);
            self.own.extend(only.own);
            self.children = only.children;
        }
    }
}

/// The top-level clusters: `wanted` of them if there are as many excerpts, or else a number that grows with those.
pub(super) fn clusters(vectors: &[Embedding], wanted: Option<usize>) -> Vec<Cluster> {
    let count = vectors.len();
    if count == 0 {
        return Vec::new();
    }
    let distance = |a: usize, b: usize| f64::from(2.0 - 2.0 * vectors[a].similarity(&vectors[b])).max(0.0).sqrt();
    let mut distances = Vec::from_iter((0..count).flat_map(|a| (a + 1..count).map(move |b| distance(a, b))));
    let dendrogram = linkage(&mut distances, count, Method::Ward);
    // Each excerpt's cluster, when so many are left.
    let cut = |left: usize| {
        let mut homes = Vec::from_iter(0..count);
        for (step, merged) in dendrogram.steps().iter().zip(count..).take(count - left) {
            homes
                .iter_mut()
                .filter(|home| [step.cluster1, step.cluster2].contains(home))
                .for_each(|home| *home = merged);
        }
        homes
    };
    let top = wanted.unwrap_or(((count as f64).sqrt() / 2.0).round().clamp(1.0, 8.0) as usize).min(count);
    let bottom = (count / 4).clamp(top, 48.max(top));
    let middle = ((top * bottom) as f64).sqrt().round() as usize;
    let mut clusters = split(Vec::from_iter(0..count), &[cut(top), cut(middle), cut(bottom)]);
    clusters.iter_mut().for_each(Cluster::prune);
    clusters
}

fn split(mut members: Vec<usize>, cuts: &[Vec<usize>]) -> Vec<Cluster> {
    let Some((homes, finer)) = cuts.split_first() else { return Vec::new() };
    members.sort_by_key(|at| homes[*at]);
    let cluster = |members: &[usize]| {
        let mut children = split(members.into(), finer);
        children.retain(|child| child.members().len() >= SMALLEST);
        let taken = Vec::from_iter(children.iter().flat_map(Cluster::members));
        Cluster {
            own: members.iter().copied().filter(|at| !taken.contains(at)).collect(),
            children,
            ..Cluster::default()
        }
    };
    members.chunk_by(|a, b| homes[*a] == homes[*b]).map(cluster).collect()
}
