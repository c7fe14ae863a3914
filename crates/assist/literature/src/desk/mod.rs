//! The user's work: PDFs, clips, searches, the outline with its history, and the log of actions.
//!
//! Each action is one SQLite transaction, which is on the disk before the page hears of it.

mod correction;
mod erasure;
pub(crate) mod export;
mod history;
mod library;
pub(crate) mod outline;
pub(crate) mod references;
pub(crate) mod sheet;

use std::{
    path::{Path, PathBuf},
    time::SystemTime,
};

use chrono::{DateTime, SecondsFormat, Utc};
pub(crate) use correction::Correction;
pub use erasure::erase_notes;
pub(crate) use history::Edit;
use rusqlite::{Connection, OptionalExtension, Params, Transaction, TransactionBehavior, params};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use self::{
    library::{Library, keep_papers},
    outline::Node,
    references::Reference,
};
use crate::{
    Findings, database,
    error::{Error, Result},
    paper::{Excerpt, Paper, Papers},
    text::digest,
};

/// Those of version 1.
const TABLES: &str = "
    CREATE TABLE IF NOT EXISTS documents (id TEXT PRIMARY KEY, paper TEXT NOT NULL, pdf BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS papers (id TEXT PRIMARY KEY, json TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS clips (id INTEGER PRIMARY KEY AUTOINCREMENT, json TEXT NOT NULL,
        removed INTEGER NOT NULL DEFAULT 0);
    CREATE TABLE IF NOT EXISTS searches (id INTEGER PRIMARY KEY AUTOINCREMENT, about TEXT NOT NULL, json TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS outlines (step INTEGER PRIMARY KEY, action TEXT NOT NULL, json TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS head (only INTEGER PRIMARY KEY, step INTEGER NOT NULL,
        revision INTEGER NOT NULL, next_node INTEGER NOT NULL);
    INSERT OR IGNORE INTO head VALUES (1, 0, 0, 1);
    CREATE TABLE IF NOT EXISTS actions (number INTEGER PRIMARY KEY, user TEXT NOT NULL, time TEXT NOT NULL,
        type TEXT NOT NULL, details TEXT NOT NULL);";

/// A passage of a PDF, or a note.
#[derive(Debug, Clone, Serialize, serde::Deserialize)]
pub(crate) struct Clip {
    pub excerpt: Excerpt,
    /// The document, and the first and last of its words.
    pub from: Option<(String, usize, usize)>,
    /// The first and last word of each stretch that it holds. If there is none, it holds all those of `from`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stretches: Vec<(usize, usize)>,
}

pub(crate) struct Desk {
    connection: Connection,
    user: String,
}

fn rows<T: DeserializeOwned>(connection: &Connection, query: &str, values: impl Params) -> Result<Vec<T>> {
    let mut statement = connection.prepare(query)?;
    let texts = statement.query_map(values, |row| row.get::<_, String>(0))?;
    texts.map(|json| Ok(serde_json::from_str(&json?)?)).collect()
}

fn missing(what: &str) -> Error {
    Error::input(format_args!("there is no such {what}"), "Reload the page.")
}

/// What an action gives that has changed nothing. It is not logged, and is no step of the history.
fn unchanged(mut details: Value) -> (&'static str, Value) {
    details["unchanged"] = true.into();
    ("", details)
}

/// Version 2 stores citation keys, corrections of entries, and the stretches of a clip.
fn upgrade_to_2(connection: &Connection) -> Result<()> {
    connection.execute_batch(library::TABLES)?;
    library::give_keys_of_version_1(connection, &history::Head::read(connection)?.outline(connection)?)
}

fn file(data: &Path) -> PathBuf {
    data.join("literature").join("desk.sqlite")
}

impl Desk {
    pub fn open(data: &Path, user: &str) -> Result<Self> {
        let remedy =
            "Check that the folder can be written to. If the file is damaged, restore a copy or name another --data.";
        let connection = database::open(&file(data), TABLES, &[upgrade_to_2], remedy)?;
        connection.pragma_update(None, "synchronous", "FULL")?;
        Ok(Self { connection, user: user.into() })
    }

    /// Does `work` and logs the action that it names, or does neither. Gives the action's details.
    fn act(&mut self, work: impl FnOnce(&Transaction) -> Result<(&'static str, Value)>) -> Result<Value> {
        let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let (kind, details) = work(&transaction)?;
        if details["unchanged"] == true {
            return Ok(details);
        }
        let time = DateTime::<Utc>::from(SystemTime::now()).to_rfc3339_opts(SecondsFormat::Millis, true);
        let insert = "INSERT INTO actions (user, time, type, details) VALUES (?1, ?2, ?3, ?4)";
        transaction.execute(insert, [&self.user, &time, kind, &details.to_string()])?;
        transaction.commit()?;
        Ok(details)
    }

    /// It grows with every action.
    pub fn version(&self) -> Result<i64> {
        Ok(self.connection.query_row("SELECT coalesce(max(number), 0) FROM actions", [], |row| row.get(0))?)
    }

    /// Keeps a PDF as that of `paper`, or else as a paper of its `own`. Gives the document's id.
    pub fn add_document(&mut self, pdf: &[u8], own: &Paper, paper: Option<&str>) -> Result<String> {
        let id = digest(pdf);
        self.act(|transaction| {
            keep_papers(transaction, [own])?;
            let insert = "INSERT INTO documents VALUES (?1, coalesce(?2, ?3), ?4) ON CONFLICT DO UPDATE SET \
                paper = coalesce(?2, paper)";
            transaction.execute(insert, params![id, paper, own.id, pdf])?;
            Ok(("open", json!({ "document": id, "title": own.title })))
        })?;
        Ok(id)
    }

    /// The id of its paper, and its bytes.
    pub fn document(&self, id: &str) -> Result<(String, Vec<u8>)> {
        let found =
            self.connection.query_row("SELECT paper, pdf FROM documents WHERE id = ?1", [id], |row| row.try_into());
        found.optional()?.ok_or_else(|| missing("PDF"))
    }

    /// Each one's id and paper, the newest first.
    pub fn documents(&self) -> Result<Vec<(String, Paper)>> {
        let query = "SELECT json_array(documents.id, json(json)) FROM documents JOIN papers ON papers.id = \
            paper ORDER BY documents.rowid DESC";
        rows(&self.connection, query, [])
    }

    pub fn paper(&self, id: &str) -> Result<Paper> {
        rows(&self.connection, "SELECT json FROM papers WHERE id = ?1", [id])?.pop().ok_or_else(|| missing("paper"))
    }

    /// `papers` are its own and those that it cites. A clip that is there already is not added again.
    pub fn add_clip(&mut self, clip: &Clip, papers: &[&Paper]) -> Result<Value> {
        let is_same = |(_, own): &(i64, Clip)| own.from == clip.from && own.excerpt.text == clip.excerpt.text;
        let known = self.clips(false)?.into_iter().find(is_same);
        self.act(|transaction| {
            if let Some((id, _)) = known {
                return Ok(unchanged(json!({ "clip": id, "references": clip.excerpt.cites.len() })));
            }
            keep_papers(transaction, papers.iter().copied())?;
            transaction.execute("INSERT INTO clips (json) VALUES (?1)", [serde_json::to_string(clip)?])?;
            let Excerpt { paper, text, cites, .. } = &clip.excerpt;
            let id = transaction.last_insert_rowid();
            Ok(("clip", json!({ "clip": id, "paper": paper, "text": text, "references": cites.len() })))
        })
    }

    /// It is only hidden, so that it can be brought back.
    pub fn hide_clip(&mut self, id: i64, is_hidden: bool) -> Result<Value> {
        self.clip(id)?;
        self.act(|transaction| {
            match transaction
                .execute("UPDATE clips SET removed = ?2 WHERE id = ?1 AND removed != ?2", params![id, is_hidden])?
            {
                0 => Ok(unchanged(json!({ "clip": id }))),
                _ => Ok((if is_hidden { "discard" } else { "restore" }, json!({ "clip": id }))),
            }
        })
    }

    /// The oldest first.
    fn clips(&self, are_hidden: bool) -> Result<Vec<(i64, Clip)>> {
        rows(
            &self.connection,
            "SELECT json_array(id, json(json)) FROM clips WHERE removed = ?1 ORDER BY id",
            [are_hidden],
        )
    }

    pub fn clip(&self, id: i64) -> Result<Clip> {
        rows(&self.connection, "SELECT json FROM clips WHERE id = ?1", [id])?.pop().ok_or_else(|| missing("clip"))
    }

    /// `about` says what was asked.
    pub fn add_search(&mut self, mut about: Value, found: &Findings) -> Result<Value> {
        self.act(|transaction| {
            keep_papers(transaction, found.all_papers().values())?;
            about["made"] = found.threads.len().into();
            transaction.execute(
                "INSERT INTO searches (about, json) VALUES (?1, ?2)",
                [about.to_string(), serde_json::to_string(found)?],
            )?;
            about["search"] = transaction.last_insert_rowid().into();
            Ok(("search", about))
        })
    }

    pub fn search(&self, id: i64) -> Result<Findings> {
        rows(&self.connection, "SELECT json FROM searches WHERE id = ?1", [id])?.pop().ok_or_else(|| missing("search"))
    }

    pub fn outline(&self) -> Result<(Node, Vec<Reference>)> {
        let outline = history::Head::read(&self.connection)?.outline(&self.connection)?;
        let references = references::references(&outline, &Library::read(&self.connection)?);
        Ok((outline, references))
    }

    /// All that the pages show, but for the searches' findings.
    pub fn state(&self) -> Result<Value> {
        let _snapshot = self.connection.unchecked_transaction()?;
        let (head, (outline, references), clips) =
            (history::Head::read(&self.connection)?, self.outline()?, self.clips(false)?);
        let clipped = clips.iter().flat_map(|(_, clip)| clip.excerpt.papers());
        let papers = clipped.map(|id| Ok((id.clone(), self.paper(id)?))).collect::<Result<Papers>>()?;
        let searches: Vec<Value> =
            rows(&self.connection, "SELECT json_set(about, '$.id', id) FROM searches ORDER BY id DESC", [])?;
        Ok(json!({
            "version": self.version()?, "documents": self.documents()?, "clips": clips,
            "discarded": self.clips(true)?, "papers": papers, "searches": searches,
            "outline": outline, "references": references, "revision": head.revision,
            "undo": head.action(&self.connection, 0)?, "redo": head.action(&self.connection, 1)?,
        }))
    }

    /// As CSV, with the details as JSON.
    pub fn log(&self) -> Result<String> {
        let actions: Vec<[String; 4]> =
            rows(&self.connection, "SELECT json_array(user, time, type, details) FROM actions ORDER BY number", [])?;
        sheet::table(["user", "time", "type", "details"], &actions)
    }
}
