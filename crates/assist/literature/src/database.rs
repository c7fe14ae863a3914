//! Opens an SQLite file of a given format.

use std::{fs, path::Path, time::Duration};

use rusqlite::{Connection, TransactionBehavior};

use crate::error::{Error, Result};

/// Brings a database from one version to the next.
pub(crate) type Upgrade = fn(&Connection) -> Result<()>;

/// Makes the file if it is missing, with the `tables` of version 1. Then it takes the `upgrades` that it lacks, all of
/// them or none. `remedy` is for a file that cannot be used.
pub(crate) fn open(path: &Path, tables: &str, upgrades: &[Upgrade], remedy: &str) -> Result<Connection> {
    let unusable = |cause: &dyn std::fmt::Display| {
        Error::failed(format_args!("{} cannot be used: {cause}", path.display()), remedy)
    };
    path.parent().map_or(Ok(()), fs::create_dir_all).map_err(|cause| unusable(&cause))?;
    let newest = 1 + upgrades.len() as u32;
    let version_of = |connection: &Connection| {
        let facts = "SELECT user_version, EXISTS (SELECT * FROM sqlite_schema) FROM pragma_user_version";
        match connection.query_row(facts, [], |row| <(u32, bool)>::try_from(row)).map_err(|cause| unusable(&cause))? {
            (0, true) => Err(unusable(&"it is another program's database")),
            (version, _) if version <= newest => Ok(version),
            (version, _) => Err(Error::input(
                format_args!("{} is of version {version}, and this Sightline reads up to {newest}", path.display()),
                "Use the newer Sightline that wrote it.",
            )),
        }
    };
    // A path that starts with `file:` would be taken for an address.
    let mut connection = Connection::open(Path::new(".").join(path)).map_err(|cause| unusable(&cause))?;
    connection.busy_timeout(Duration::from_secs(20))?;
    if version_of(&connection)? < newest {
        let transaction =
            connection.transaction_with_behavior(TransactionBehavior::Immediate).map_err(|cause| unusable(&cause))?;
        // Another process may have been quicker.
        let version = version_of(&transaction)?;
        let upgraded = || -> Result<()> {
            if version == 0 {
                transaction.execute_batch(tables)?;
            }
            upgrades[version.saturating_sub(1) as usize..].iter().try_for_each(|upgrade| upgrade(&transaction))?;
            transaction.pragma_update(None, "user_version", newest)?;
            Ok(transaction.commit()?)
        };
        upgraded().map_err(|error| unusable(&error.to_string().lines().next().unwrap_or_default()))?;
    }
    Ok(connection)
}
