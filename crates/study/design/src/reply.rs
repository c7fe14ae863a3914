//! What a participant has answered, and the cells that it becomes.

use serde_json::Value;

use crate::{Choice, Kind, Question, order::shuffled};

/// An answer, whole or in the making.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Reply {
    /// The points or options chosen, by index: in order for a ranking, and the winner of each pair for pairs.
    pub picks: Vec<usize>,
    /// For a number or text.
    pub typed: String,
}

impl Question {
    /// Its options; none for a scale, a number or text.
    pub fn options(&self) -> &[Choice] {
        match &self.kind {
            Kind::Choice(options) | Kind::MultipleChoice(options) | Kind::Ranking(options) | Kind::Pairs(options) => {
                options
            }
            _ => &[],
        }
    }

    /// Its options by index, as they are shown. The seed decides the order if they are shuffled, which a ranking
    /// that does not say is with `shuffles_rankings`. Equal lists get the same order, so that nobody has to search.
    pub fn shown_options(&self, seed: u64, shuffles_rankings: bool) -> Vec<usize> {
        match self.shuffle.unwrap_or(shuffles_rankings && matches!(self.kind, Kind::Ranking(_))) {
            true => shuffled(self.options().len(), seed, "options"),
            false => (0..self.options().len()).collect(),
        }
    }

    /// Every pair of its options once. The seed decides their order, and which of each is on the left.
    pub fn pairs(&self, seed: u64) -> Vec<[usize; 2]> {
        let count = self.options().len();
        let all: Vec<[usize; 2]> = (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b])).collect();
        let sides = |at: usize| {
            let left = shuffled(2, seed, &format!("sides {} {at}", self.name))[0];
            [all[at][left], all[at][1 - left]]
        };
        shuffled(all.len(), seed, &format!("pairs {}", self.name)).into_iter().map(sides).collect()
    }

    /// Whether a reply answers it in full.
    pub fn is_answered_by(&self, reply: &Reply) -> bool {
        match &self.kind {
            Kind::Scale(_) | Kind::Choice(_) | Kind::MultipleChoice(_) => !reply.picks.is_empty(),
            Kind::Ranking(options) => reply.picks.len() == options.len(),
            Kind::Pairs(options) => reply.picks.len() == options.len() * (options.len() - 1) / 2,
            Kind::Number(range) => reply.typed.parse().is_ok_and(|number| range.contains(&number)),
            Kind::Text => !reply.typed.trim().is_empty(),
        }
    }

    /// The rows of `responses.csv` that a reply gives, each with its name, meaning and value. The values are null
    /// unless it is answered in full.
    pub fn cells(&self, reply: &Reply) -> Vec<(String, String, Value)> {
        let one = |meaning: String, value: Option<Value>| vec![(self.name.clone(), meaning, value.into())];
        let each = |meaning: &str, value: &dyn Fn(usize) -> Option<usize>| {
            let options = self.options().iter().enumerate();
            let cell = |(at, option): (usize, &Choice)| {
                (format!("{}.{}", self.name, option.name), format!("{}: {meaning}", option.label), value(at).into())
            };
            options.map(cell).collect()
        };
        let (first, times) = (reply.picks.first(), |at| Some(reply.picks.iter().filter(|&&pick| pick == at).count()));
        let cells: Vec<(String, String, Value)> = match &self.kind {
            Kind::Scale(scale) => {
                let (min, max) = (scale.points[0], scale.points[scale.points.len() - 1]);
                one(
                    format!("From {min} ({}) to {max} ({}).", scale.low, scale.high),
                    first.map(|&at| scale.points[at].into()),
                )
            }
            Kind::Choice(options) => {
                let names = Vec::from_iter(options.iter().map(|option| option.name.as_str()));
                one(format!("One of: {}.", names.join("; ")), first.map(|&at| names[at].into()))
            }
            Kind::MultipleChoice(_) => each("1 if chosen, or else 0.", &times),
            Kind::Ranking(_) => {
                each("its rank, from 1.", &|at| Some(reply.picks.iter().position(|&pick| pick == at)? + 1))
            }
            Kind::Pairs(_) => each("the number of pairs in which it was chosen.", &times),
            Kind::Number(_) => one("A whole number.".into(), reply.typed.parse::<u32>().ok().map(Value::from)),
            Kind::Text => one("Free text.".into(), Some(reply.typed.trim().into())),
        };
        let answered = self.is_answered_by(reply);
        let finish = |(name, meaning, value)| {
            (name, format!("{} {meaning}", self.text), if answered { value } else { Value::Null })
        };
        cells.into_iter().map(finish).collect()
    }
}
