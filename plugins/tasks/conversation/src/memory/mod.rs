//! What is kept between conversations, in one SQLite file: personas, enrolled faces and the cache.

mod cache;
mod faces;
mod personas;

use std::{fs, path::Path, time::Duration};

pub(crate) use cache::HIT_COSINE;
pub(crate) use cache::{Entry, Occasion};
pub(crate) use personas::MAX_FACT_CHARS;
pub use personas::{Erased, Fact, Persona};
use rusqlite::{Connection, Transaction, TransactionBehavior::Immediate};

use crate::Error;

pub(crate) const FILE: &str = "social.sqlite";
const APPLICATION: i32 = i32::from_be_bytes(*b"SLSM");
const VERSION: i32 = 1;

/// The open file. Each change is on disk when its call returns, and several processes may share the file.
pub struct Memory {
    database: Connection,
    /// The cache's keys, read at the first look-up.
    index: cache::Index,
}

impl Memory {
    /// Opens `social.sqlite` in `folder`, and makes both if they are missing.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(FILE);
        let unusable = |cause: String| {
            Error::of(
                path.display(),
                format!("cannot be used: {cause}"),
                "Name another folder with --data, or move the file away.",
            )
        };
        fs::create_dir_all(folder).map_err(|error| unusable(error.to_string()))?;
        // A relative path that starts with `file:` would be read as an address.
        let opened = Connection::open(Path::new(".").join(&path)).and_then(Self::prepare);
        match opened.map_err(|error| unusable(error.to_string()))? {
            (memory, [APPLICATION, VERSION]) => Ok(memory),
            (_, [APPLICATION, version]) => {
                let message = format!("is of version {version}, and this Sightline reads up to {VERSION}");
                Err(Error::of(path.display(), message, "Use the newer Sightline that wrote it."))
            }
            _ => Err(unusable("it is another program's database".into())),
        }
    }

    /// As [`Memory::open`], but empty and with nothing on disk if there is no file yet.
    pub fn open_if_there(folder: &Path) -> Result<Self, Error> {
        if folder.join(FILE).exists() { Self::open(folder) } else { Self::transient() }
    }

    /// An empty one that is never on disk.
    pub fn transient() -> Result<Self, Error> {
        Ok(Self::prepare(Connection::open_in_memory()?)?.0)
    }

    /// A transaction that has waited its turn to write.
    fn writing(&self) -> rusqlite::Result<Transaction<'_>> {
        Transaction::new_unchecked(&self.database, Immediate)
    }

    /// With the application and the version that the file says it is of.
    fn prepare(mut database: Connection) -> rusqlite::Result<(Self, [i32; 2])> {
        database.busy_timeout(Duration::from_secs(10))?;
        database.pragma_update(None, "foreign_keys", true)?;
        // What is erased must not linger in the file's free pages.
        database.pragma_update(None, "secure_delete", true)?;
        let making = database.transaction_with_behavior(Immediate)?;
        if making.query_row("SELECT count(*) = 0 FROM sqlite_schema", [], |row| row.get(0))? {
            making.execute_batch(include_str!("schema-1.sql"))?;
        }
        making.commit()?;
        let pragma = |name| database.pragma_query_value(None, name, |row| row.get(0));
        let kind = [pragma("application_id")?, pragma("user_version")?];
        Ok((Self { database, index: cache::Index::default() }, kind))
    }
}

fn to_bytes(vector: &[f32]) -> Vec<u8> {
    vector.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn from_bytes(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
}
