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
        // A path that starts with `file:` would be taken for an address.
        let connection = Connection::open(Path::new(".").join(path))?;
        connection.busy_timeout(Duration::from_secs(20))?;
        let facts = "SELECT user_version, EXISTS (SELECT * FROM sqlite_schema) FROM pragma_user_version";
        let (version, has_tables): (u32, bool) = connection.query_row(facts, [], |row| row.try_into())?;
        if version == 0 && !has_tables {
            connection.execute_batch(&format!("BEGIN IMMEDIATE; {tables} PRAGMA user_version = {VERSION}; COMMIT;"))?;
        }
        Ok((connection, version, has_tables))
    };
    match opened().map_err(|cause| unusable(&cause))? {
        (_, 0, true) => Err(unusable(&"it is another program's database")),
        (connection, 0..=VERSION, _) => Ok(connection),
        (_, version, _) => Err(Error::input(
            format_args!("{} is of version {version}, and this Sightline reads up to {VERSION}", path.display()),
            "Use the newer Sightline that wrote it.",
        )),
    }
}
