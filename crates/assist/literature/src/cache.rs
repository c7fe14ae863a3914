//! Keeps what was slow to get: services' replies, what open PDFs cite, and a model's labels.

use std::{
    path::Path,
    sync::{Mutex, PoisonError},
    time::Duration,
};

use rusqlite::{Connection, OptionalExtension};
use serde::{Serialize, de::DeserializeOwned};

use crate::{database, error::Result};

pub(crate) const DAY: Duration = Duration::from_secs(24 * 3600);

/// Each entry is written by itself, so an interrupted search loses at most one.
pub(crate) struct Cache(Mutex<Connection>);

impl Cache {
    pub fn open(folder: &Path) -> Result<Self> {
        let tables =
            "CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, stored_s INTEGER NOT NULL, json TEXT NOT NULL);";
        let remedy = "Delete the file, or name another folder with --cache.";
        let connection = database::open(&folder.join("cache.sqlite"), tables, &[], remedy)?;
        // Safe against a crash, without waiting for the disk at each of thousands of entries. The switch fails while
        // another search makes it, which costs only speed.
        _ = connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;");
        Ok(Self(Mutex::new(connection)))
    }

    /// The value and its age. One that cannot be read counts as missing.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<(T, Duration)>> {
        let query = "SELECT json, max(0, unixepoch() - stored_s) FROM entries WHERE key = ?1";
        let connection = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let row: Option<(String, u32)> = connection.query_row(query, [key], |row| row.try_into()).optional()?;
        Ok(row.and_then(|(json, age_s)| Some((serde_json::from_str(&json).ok()?, Duration::from_secs(age_s.into())))))
    }

    pub fn remove(&self, key: &str) -> Result<()> {
        let connection = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(connection.execute("DELETE FROM entries WHERE key = ?1", [key]).map(drop)?)
    }

    pub fn put(&self, key: &str, value: &impl Serialize) -> Result<()> {
        let (json, connection) = (serde_json::to_string(value)?, self.0.lock().unwrap_or_else(PoisonError::into_inner));
        connection.execute("INSERT OR REPLACE INTO entries VALUES (?1, unixepoch(), ?2)", [key, &json])?;
        Ok(())
    }
}
