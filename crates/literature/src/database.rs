//! Opens an SQLite file of a given format.

use std::{fs, path::Path, time::Duration};

use rusqlite::Connection;

use crate::error::{Error, Result};

const VERSION: u32 = 1;

/// Makes the file with its `tables` if it is missing. `remedy` is for one that cannot be used.
pub(crate) fn open(path: &Path, tables: &str, remedy: &str) -> Result<Connection> {
    let unusable = |cause: &dyn std::fmt::Display| {
        Error::failed(format_args!("{} cannot be used: {cause}", path.display()), remedy)
    };
    path.parent().map_or(Ok(()), fs::create_dir_all).map_err(|cause| unusable(&cause))?;
    let opened = || -> rusqlite::Result<_> {
        let connection = Connection::open(path)?;
        connection.busy_timeout(Duration::from_secs(20))?;
        let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
        if version == 0 {
            connection.execute_batch(&format!("BEGIN IMMEDIATE; {tables} PRAGMA user_version = {VERSION}; COMMIT;"))?;
        }
        Ok((connection, version))
    };
    match opened().map_err(|cause| unusable(&cause))? {
        (connection, 0..=VERSION) => Ok(connection),
        (_, version) => Err(Error::input(
            format_args!("{} is of version {version}, and this Sightline reads up to {VERSION}", path.display()),
            "Use the newer Sightline that wrote it.",
        )),
    }
}
