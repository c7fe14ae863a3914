//! Orders a graph's papers by how likely the writer of the clips is to want them.

mod belief;
mod blend;
mod reasons;
mod wording;

use std::str::FromStr;

pub use belief::marginals;
pub(crate) use reasons::reasons;
use serde::{Deserialize, Serialize};
pub(crate) use wording::word_scores;

use crate::{
    error::{Error, Result},
    graph::Graph,
};

/// How many papers are recommended.
const TOP: usize = 30;

/// Gives each text's mean cosine with the clips.
pub type Likeness<'a> = &'a mut dyn FnMut(&[String]) -> Result<Vec<f32>>;

/// A way to rank.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ranker {
    /// A walk from the seeds, meaning, wording, and what papers like the clips cite.
    #[default]
    Blend,
    /// Synergi's loopy belief propagation.
    Belief,
}

impl FromStr for Ranker {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        serde_json::from_value(name.to_lowercase().into()).map_err(|_| Error::Input("use blend or belief".into()))
    }
}

impl Ranker {
    /// The places and scores of the best 30 papers that are no seeds, best first. Ties go by id.
    pub fn rank(self, graph: &Graph, clips: &[String], likeness: Likeness) -> Result<Vec<(usize, f64)>> {
        self.rank_keeping(0, graph, clips, likeness)
    }

    /// As [`Self::rank`], but the first `kept` seeds are among the 30.
    pub(crate) fn rank_keeping(
        self,
        kept: usize,
        graph: &Graph,
        clips: &[String],
        likeness: Likeness,
    ) -> Result<Vec<(usize, f64)>> {
        let scores = match self {
            Self::Blend => blend::scores(graph, clips, likeness)?,
            Self::Belief => belief::scores(graph, likeness)?,
        };
        let best = best_first(&scores, |at| &graph.papers[at].id);
        let others = best.iter().filter(|at| **at >= graph.seeds && scores[**at].is_finite());
        let others = Vec::from_iter(others.take(TOP.saturating_sub(kept)));
        Ok(best.iter().filter(|at| **at < kept || others.contains(at)).map(|at| (*at, scores[*at])).collect())
    }
}

pub(crate) fn best_first<'a>(scores: &[f64], id: impl Fn(usize) -> &'a String) -> Vec<usize> {
    let mut places = Vec::from_iter(0..scores.len());
    places.sort_unstable_by(|a, b| scores[*b].total_cmp(&scores[*a]).then_with(|| id(*a).cmp(id(*b))));
    places
}
