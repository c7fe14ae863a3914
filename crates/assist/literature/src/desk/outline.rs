//! The user's outline, and each way to change it.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    error::{Error, Result},
    paper::Excerpt,
    search::MAX_CLIP_CHARS,
    text::tidied,
    threads::Thread,
};

const MAX_DEPTH: usize = 12;
const MAX_NODES: usize = 5000;

/// A thread, or an excerpt if it has a quotation. The root's id is 0.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Node {
    pub id: u64,
    /// What the user has made of the label or the quotation.
    pub text: String,
    pub colour: Option<usize>,
    /// Never edited, so that the paper's words can be told from the user's.
    pub quote: Option<Excerpt>,
    pub children: Vec<Node>,
}

/// Under `parent`, ahead of the child `before` or else last.
#[derive(Debug, Clone, Copy, Deserialize)]
pub(crate) struct Place {
    pub parent: u64,
    pub before: Option<u64>,
}

#[derive(Debug)]
pub(crate) enum Change {
    Create(Place, String),
    Import(Place, Vec<Node>),
    Move(u64, Place),
    Edit {
        node: u64,
        was: String,
        text: String,
    },
    /// Removes a node and lifts its children.
    Merge(u64),
    Remove(u64),
}

fn gone() -> Error {
    Error::Conflict(
        "that part of the outline was removed in another tab\n    Look at the outline, and try again.".into(),
    )
}

fn checked(text: &str) -> Result<String> {
    let text = Some(tidied(text)).filter(|text| (1..=MAX_CLIP_CHARS).contains(&text.chars().count()));
    text.ok_or_else(|| {
        Error::input("the text is empty or too long", format_args!("Write 1 to {MAX_CLIP_CHARS} characters."))
    })
}

impl Node {
    pub fn root() -> Self {
        Self { text: "Your outline".into(), ..Self::default() }
    }

    pub fn of_excerpt(excerpt: &Excerpt) -> Self {
        Self { text: excerpt.text.clone(), quote: Some(excerpt.clone()), ..Self::default() }
    }

    pub fn of_thread(thread: &Thread) -> Self {
        let children = thread.excerpts.iter().map(Self::of_excerpt).chain(thread.children.iter().map(Self::of_thread));
        Self {
            text: thread.label.clone(),
            colour: Some(thread.colour),
            children: children.collect(),
            ..Self::default()
        }
    }

    /// Itself and its descendants, in the order of reading.
    pub fn all(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.children.iter().flat_map(Self::all)).collect()
    }

    /// The id of a thread, of an excerpt in it, and of a paper that this quotes or cites.
    pub fn uses(&self) -> impl Iterator<Item = (u64, u64, &String)> {
        let nodes = self.all().into_iter().flat_map(|thread| thread.children.iter().map(|node| (thread.id, node)));
        nodes
            .flat_map(|(thread, node)| node.quote.iter().flat_map(Excerpt::papers).map(move |id| (thread, node.id, id)))
    }

    pub fn is_edited(&self) -> bool {
        self.quote.as_ref().is_some_and(|quote| tidied(&quote.text) != tidied(&self.text))
    }

    fn depth(&self) -> usize {
        1 + self.children.iter().map(Self::depth).max().unwrap_or(0)
    }

    fn find(&mut self, id: u64) -> Option<&mut Self> {
        if self.id == id { Some(self) } else { self.children.iter_mut().find_map(|child| child.find(id)) }
    }

    /// The node, and where it was.
    fn take(&mut self, id: u64) -> Option<(Self, Place)> {
        let Some(at) = self.children.iter().position(|child| child.id == id) else {
            return self.children.iter_mut().find_map(|child| child.take(id));
        };
        let node = self.children.remove(at);
        Some((node, Place { parent: self.id, before: self.children.get(at).map(|next| next.id) }))
    }

    fn put(&mut self, place: Place, nodes: Vec<Self>) -> Result<()> {
        let parent = self.find(place.parent).ok_or_else(gone)?;
        if parent.quote.is_some() {
            return Err(Error::input("an excerpt holds nothing else", "Put it under a thread."));
        }
        let at =
            parent.children.iter().position(|child| Some(child.id) == place.before).unwrap_or(parent.children.len());
        parent.children.splice(at..at, nodes);
        Ok(())
    }

    fn number(&mut self, next: &mut u64) {
        (self.id, *next) = (*next, *next + 1);
        self.children.iter_mut().for_each(|child| child.number(next));
    }

    /// Changes the root, which is spoilt if that fails. New nodes get ids from `next`. Gives the action's type and
    /// details for the log, of which `node` is the one to look at next.
    pub fn apply(&mut self, change: Change, next: &mut u64) -> Result<(&'static str, Value)> {
        let tally = |first: &Self, place: Place, nodes: &[Self]| {
            let (excerpts, threads): (Vec<&Self>, Vec<&Self>) =
                nodes.iter().flat_map(Self::all).partition(|it| it.quote.is_some());
            json!({
                "node": first.id, "parent": place.parent, "text": first.text,
                "threads": threads.len(), "excerpts": excerpts.len(),
            })
        };
        let action = match change {
            Change::Create(place, text) => {
                let mut node = Self { text: checked(&text)?, ..Self::default() };
                node.number(next);
                let details = json!({ "node": node.id, "parent": place.parent, "text": node.text });
                self.put(place, vec![node]).map(|()| ("create", details))?
            }
            Change::Import(place, mut nodes) => {
                nodes.iter_mut().for_each(|node| node.number(next));
                let first = nodes.first().ok_or_else(|| Error::input("there is nothing to add", "Reload the page."))?;
                let details = tally(first, place, &nodes);
                self.put(place, nodes).map(|()| ("import", details))?
            }
            Change::Move(id, place) => {
                let (node, from) = self.take(id).ok_or_else(gone)?;
                if node.all().iter().any(|inner| inner.id == place.parent) {
                    return Err(Error::input("a thread cannot go into itself", "Put it somewhere else."));
                }
                let details = json!({ "node": id, "from": from.parent, "parent": place.parent, "text": node.text });
                self.put(if place.before == Some(id) { from } else { place }, vec![node]).map(|()| ("move", details))?
            }
            Change::Edit { node: id, was, text } => {
                let node = self.find(id).ok_or_else(gone)?;
                if node.text != was {
                    let cause =
                        format!("another tab has changed this to “{}”\n    Save again to replace that.", node.text);
                    return Err(Error::Conflict(cause));
                }
                if checked(&text)? != tidied(&node.text) {
                    node.text = tidied(&text);
                }
                ("edit", json!({ "node": id, "was": was, "text": node.text }))
            }
            Change::Merge(id) => {
                let (node, place) = self.take(id).ok_or_else(gone)?;
                self.put(place, node.children)?;
                ("merge", json!({ "node": id, "parent": place.parent, "text": node.text }))
            }
            Change::Remove(id) => {
                let (node, place) = self.take(id).ok_or_else(gone)?;
                ("remove", tally(&node, place, std::slice::from_ref(&node)))
            }
        };
        if self.depth() > MAX_DEPTH + 1 || self.all().len() > MAX_NODES {
            let cause = format!("an outline holds up to {MAX_NODES} items in up to {MAX_DEPTH} levels");
            return Err(Error::input(cause, "Remove some, or put this higher up."));
        }
        Ok(action)
    }
}
