//! Applies a tab's edit to the outline as it is now, and steps back and forth through its past.

use rusqlite::{Connection, OptionalExtension, params};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Desk,
    library::give_keys,
    missing,
    outline::{Change, Node, Place},
    rows, unchanged,
};
use crate::{
    error::{Error, Result},
    paper::Excerpt,
};

/// How many changes can be undone.
const REMEMBERED: i64 = 200;

/// What a page asks for. Those that could take away what another tab did name the `revision` that the page shows.
#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Edit {
    Create {
        place: Place,
        text: String,
    },
    /// A thread, by its places from the top, or only some of its excerpts. The words come from the stored search.
    Import {
        place: Place,
        search: i64,
        thread: Vec<usize>,
        excerpts: Option<Vec<usize>>,
    },
    ImportClip {
        place: Place,
        clip: i64,
    },
    /// A paper of a search, by its title.
    ImportPaper {
        place: Place,
        search: i64,
        paper: String,
    },
    Move {
        node: u64,
        place: Place,
    },
    #[serde(rename = "edit")]
    Reword {
        node: u64,
        was: String,
        text: String,
    },
    Merge {
        node: u64,
        revision: i64,
    },
    Remove {
        node: u64,
        revision: i64,
    },
    Undo {
        revision: i64,
    },
    Redo {
        revision: i64,
    },
}

pub(super) struct Head {
    /// The outline on show. Those of later steps can be redone.
    step: i64,
    /// It grows with every change, undoing included.
    pub revision: i64,
    next_node: i64,
}

impl Head {
    pub fn read(connection: &Connection) -> Result<Self> {
        let (step, revision, next_node) =
            connection.query_row("SELECT step, revision, next_node FROM head", [], |row| row.try_into())?;
        Ok(Self { step, revision, next_node })
    }

    pub fn outline(&self, connection: &Connection) -> Result<Node> {
        Ok(rows(connection, "SELECT json FROM outlines WHERE step = ?1", [self.step])?.pop().unwrap_or_else(Node::root))
    }

    /// The type of action that undoing (`ahead` 0) or redoing (1) would act on, if there is one.
    pub fn action(&self, connection: &Connection, ahead: i64) -> Result<Option<String>> {
        let query =
            "SELECT action FROM outlines WHERE step = ?1 AND (step = 1 OR step > (SELECT min(step) FROM outlines))";
        Ok(connection.query_row(query, [self.step + ahead], |row| row.get(0)).optional()?)
    }

    fn advance(&self, connection: &Connection, steps: i64) -> Result<()> {
        let update = "UPDATE head SET step = ?1, revision = revision + 1, next_node = ?2";
        Ok(connection.execute(update, [self.step + steps, self.next_node]).map(drop)?)
    }

    fn seen(connection: &Connection, revision: Option<i64>) -> Result<Self> {
        let stale = || {
            Error::Conflict(
                "the outline was changed in another tab\n    Look at it as it is now, and try again.".into(),
            )
        };
        Some(Self::read(connection)?).filter(|head| revision.is_none_or(|seen| seen == head.revision)).ok_or_else(stale)
    }
}

impl Desk {
    /// Gives the action's details.
    pub fn edit(&mut self, edit: Edit) -> Result<Value> {
        let (change, revision) = match edit {
            Edit::Create { place, text } => (Change::Create(place, text), None),
            Edit::Import { place, search, thread, excerpts } => {
                (Change::Import(place, self.found(search, &thread, excerpts)?), None)
            }
            Edit::ImportClip { place, clip } => {
                (Change::Import(place, vec![Node::of_excerpt(&self.clip(clip)?.excerpt)]), None)
            }
            Edit::ImportPaper { place, search, paper } => {
                let paper = self.search(search)?.all_papers().remove(&paper).ok_or_else(|| missing("paper"))?;
                let (text, section) = (paper.name().into(), "Title".into());
                let title = Excerpt { paper: paper.id, text, section, ..Excerpt::default() };
                (Change::Import(place, vec![Node::of_excerpt(&title)]), None)
            }
            Edit::Move { node, place } => (Change::Move(node, place), None),
            Edit::Reword { node, was, text } => (Change::Edit { node, was, text }, None),
            Edit::Merge { node, revision } => (Change::Merge(node), Some(revision)),
            Edit::Remove { node, revision } => (Change::Remove(node), Some(revision)),
            Edit::Undo { revision } => return self.step(revision, "undo", -1),
            Edit::Redo { revision } => return self.step(revision, "redo", 1),
        };
        self.act(|transaction| {
            let mut head = Head::seen(transaction, revision)?;
            let (mut outline, mut next) = (head.outline(transaction)?, head.next_node as u64);
            let before = outline.clone();
            let (kind, details) = outline.apply(change, &mut next)?;
            if outline == before {
                return Ok(unchanged(details));
            }
            give_keys(transaction, &outline)?;
            transaction.execute("DELETE FROM outlines WHERE step > ?1 OR step <= ?1 - ?2", [head.step, REMEMBERED])?;
            transaction.execute(
                "INSERT INTO outlines VALUES (?1, ?2, ?3)",
                params![head.step + 1, kind, serde_json::to_string(&outline)?],
            )?;
            head.next_node = next as i64;
            head.advance(transaction, 1).map(|()| (kind, details))
        })
    }

    fn step(&mut self, revision: i64, kind: &'static str, steps: i64) -> Result<Value> {
        self.act(|transaction| {
            let head = Head::seen(transaction, Some(revision))?;
            let action = head.action(transaction, steps.max(0))?;
            let action = action
                .ok_or_else(|| Error::input(format_args!("there is nothing to {kind}"), "Make a change first."))?;
            head.advance(transaction, steps)?;
            // An outline from before keys were stored may cite papers that have none.
            give_keys(transaction, &Head::read(transaction)?.outline(transaction)?)?;
            Ok((kind, json!({ "of": action })))
        })
    }

    fn found(&self, search: i64, places: &[usize], excerpts: Option<Vec<usize>>) -> Result<Vec<Node>> {
        let threads = self.search(search)?.threads;
        let thread = places
            .split_first()
            .and_then(|(top, rest)| rest.iter().try_fold(threads.get(*top)?, |it, at| it.children.get(*at)));
        let nodes = thread.and_then(|thread| match excerpts {
            Some(places) => places.into_iter().map(|at| thread.excerpts.get(at).map(Node::of_excerpt)).collect(),
            None => Some(vec![Node::of_thread(thread)]),
        });
        nodes.ok_or_else(|| missing("thread or excerpt"))
    }
}
