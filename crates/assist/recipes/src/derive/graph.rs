//! The steps as a graph, and what is done to it as a whole so that no food is left standing on the heat.

use sightline_guidance::WrittenId;

use super::strands::{CONTINUES, Heat};
use crate::draft::{DraftStep, Guessed};

/// How long food may stay on the heat past its time: this part of that time, and at least so long.
const GRACE: f64 = 0.1;
const LEAST_GRACE_S: f64 = 60.0;
const TAKING_OFF_S: f64 = 15.0;

#[derive(Clone, Default)]
pub struct Node {
    pub text: Guessed<String>,
    pub seconds: Guessed<f64>,
    pub timer: Option<String>,
    pub is_stated: bool,
    /// The grounds, if it goes on by itself.
    pub waits: Option<String>,
    /// As its strand is left.
    pub heat: Heat,
    pub has_food: bool,
    /// The ingredients in its strand, in the order in which they went in.
    pub foods: Vec<String>,
    /// The step before it in its own strand.
    pub previous: Option<usize>,
    /// The last steps of the other strands that it takes in.
    pub needs: Vec<usize>,
    /// A step that it does not need, but should not be begun before.
    pub follows: Option<usize>,
    pub grounds: &'static str,
    pub items: Guessed<Vec<String>>,
    pub tools: Guessed<Vec<String>>,
}

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
}

impl Node {
    /// A step that the recipe implies.
    pub fn implied(text: String, grounds: &str, seconds: f64) -> Self {
        let seconds = Guessed::since(seconds, "no time is stated");
        Self { text: Guessed::since(text, grounds), seconds, grounds: CONTINUES, ..Self::default() }
    }

    /// The step that ends a wait on the heat.
    pub fn taking_off(wait: usize, cooking: &Self) -> Self {
        let text = match (cooking.heat, &cooking.foods[..]) {
            (Heat::Oven, [food]) => format!("Take the {food} out of the oven."),
            (Heat::Oven, _) => "Take it out of the oven.".into(),
            (_, [food]) => format!("Take the {food} off the heat."),
            (_, [food, ..]) => format!("Take the pan with the {food} off the heat."),
            (_, []) => "Take it off the heat.".into(),
        };
        let node = Self::implied(text, "added, so that it cooks no longer than its time", TAKING_OFF_S);
        Self { previous: Some(wait), has_food: true, ..node }
    }

    pub fn can_overcook(&self) -> bool {
        self.waits.is_some() && self.heat != Heat::Off && self.has_food
    }

    fn before(&self) -> impl Iterator<Item = usize> {
        self.needs.iter().copied().chain(self.previous).chain(self.follows)
    }
}

impl Graph {
    pub fn push(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// Has `ready` done before the cook starts on the unbroken work at the hob that leads up to `step`. If it
    /// `is_slow`, that holds only for heating the empty pan: the rest is worth doing meanwhile.
    pub fn have_ready(&mut self, ready: usize, step: usize, is_slow: bool) {
        let (behind, mut first) = (self.ancestry([ready]), step);
        let is_at_hob = |node: &Node| node.heat == Heat::Hob && node.waits.is_none() && !(is_slow && node.has_food);
        while let Some(earlier) = self.nodes[first].previous.filter(|&at| is_at_hob(&self.nodes[at]) && !behind[at]) {
            first = earlier;
        }
        if first != step {
            self.nodes[first].needs.push(ready);
            self.nodes[first].grounds = "what goes in is ready before the pan is hot";
        }
    }

    /// Takes food off the heat on time where nothing follows, or what follows may have long to wait for other work.
    pub fn end_waits(&mut self) {
        for wait in 0..self.nodes.len() {
            if !self.nodes[wait].can_overcook() {
                continue;
            }
            let next: Vec<usize> =
                (0..self.nodes.len()).filter(|&at| self.nodes[at].before().any(|it| it == wait)).collect();
            let own = self.ancestry([wait]);
            let is_prompt = |&step: &usize| {
                let others = self.ancestry(self.nodes[step].before());
                let other_s: f64 =
                    (0..others.len()).filter(|&at| others[at] && !own[at]).map(|at| self.nodes[at].seconds.0).sum();
                let comes_later = next.iter().any(|&other| others[other]);
                !comes_later && self.nodes[step].follows != Some(wait) && other_s <= self.nodes[wait].seconds.0 / 2.0
            };
            if next.iter().any(is_prompt) {
                continue;
            }
            let off = self.push(Node::taking_off(wait, &self.nodes[wait]));
            for step in next {
                let node = &mut self.nodes[step];
                let links = node.needs.iter_mut().chain(&mut node.previous).chain(&mut node.follows);
                links.filter(|link| **link == wait).for_each(|link| *link = off);
            }
        }
    }

    /// Numbered from 1 in written order, except that each comes after what it needs.
    pub fn into_steps(self) -> Vec<DraftStep> {
        let mut order = Vec::new();
        (0..self.nodes.len()).for_each(|node| self.visit(node, &mut order));
        let id = |node: usize| WrittenId::Whole(1 + order.iter().position(|&it| it == node).unwrap_or(0) as i64);
        let step = |&at: &usize| {
            let node = self.nodes[at].clone();
            let implied = self.ancestry(node.before().flat_map(|before| self.nodes[before].before()));
            let direct = |before: &usize| !implied[*before];
            let after = order.iter().copied().filter(|it| node.needs.contains(it) || node.previous == Some(*it));
            let grace_s = node.can_overcook().then(|| (node.seconds.0 * GRACE).max(LEAST_GRACE_S).round());
            DraftStep {
                origin: 0,
                id: id(at),
                after: Guessed::since(after.filter(direct).map(id).collect(), node.grounds),
                follows: Guessed::since(
                    node.follows.filter(direct).map(id).into_iter().collect(),
                    "so that it is not done too early",
                ),
                uses: Guessed(node.waits.as_ref().map(|_| Vec::new()), node.waits),
                grace_s: Guessed::since(grace_s, "it is on the heat, so what follows is urgent"),
                text: node.text,
                seconds: node.seconds,
                timer: node.timer,
                items: node.items,
                tools: node.tools,
            }
        };
        order.iter().map(step).collect()
    }

    fn visit(&self, node: usize, order: &mut Vec<usize>) {
        if !order.contains(&node) {
            let mut before: Vec<usize> = self.nodes[node].before().collect();
            before.sort_unstable();
            before.into_iter().for_each(|before| self.visit(before, order));
            order.push(node);
        }
    }

    /// By node: whether it is one of `from`, or comes before one.
    fn ancestry(&self, from: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let (mut seen, mut open) = (vec![false; self.nodes.len()], Vec::from_iter(from));
        while let Some(node) = open.pop() {
            if !std::mem::replace(&mut seen[node], true) {
                open.extend(self.nodes[node].before());
            }
        }
        seen
    }
}
