//! The keys that were entered in the window. They lie in the user's own folder, and not beside a study that may be shared.

use std::path::{Path, PathBuf};

use sightline_files::{Problem, Source};
use toml::{Table, Value};

use crate::{Secret, saving::write_privately};

/// The file of keys, which need not exist.
pub fn keys_file() -> PathBuf {
    dirs::config_local_dir().unwrap_or_default().join("sightline").join("keys.toml")
}

fn read(path: &Path) -> Result<Table, Problem> {
    let file = path.exists().then(|| Source::open(path)).transpose()?;
    // The parser's own message could quote a key.
    let fault = |_| Problem::of_file(path.display().to_string(), "is damaged", "Delete it, and enter the key again.");
    file.map_or_else(
        || Ok(Table::from_iter([("format".into(), "keys/1".into())])),
        |it| it.parse("keys", 1).map_err(fault),
    )
}

/// That of the server at an address, and of no other. `Some(None)` is a server that was set up with none.
pub fn stored_key(path: &Path, address: &str) -> Result<Option<Option<Secret>>, Problem> {
    let key = read(path)?.remove(address);
    Ok(key.as_ref().and_then(Value::as_str).map(|key| (!key.is_empty()).then(|| Secret::new(key))))
}

/// Keeps the other servers' keys.
pub fn store_key(path: &Path, address: &str, key: &str) -> Result<(), Problem> {
    let mut keys = read(path)?;
    keys.insert(address.into(), key.into());
    write_privately(path, &keys.to_string()).map_err(|error| {
        Problem::of_file(
            path.display().to_string(),
            format!("cannot be written: {error}"),
            "Set OPENAI_API_KEY instead.",
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_for_one_address_and_one_reader() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/keys.toml");
        store_key(&path, "https://a.example/v1", "sk-a").unwrap();
        store_key(&path, "http://localhost:11434/v1", "").unwrap();
        let first_version =
            "format = \"keys/1\"\n\"http://localhost:11434/v1\" = \"\"\n\"https://a.example/v1\" = \"sk-a\"\n";
        assert_eq!(read(&path).unwrap(), first_version.parse().unwrap());
        let found = ["https://a.example/v1", "http://localhost:11434/v1", "https://b.example/v1"]
            .map(|it| stored_key(&path, it).unwrap());
        assert_eq!(found, [Some(Some(Secret::new("sk-a"))), Some(None), None]);
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::PermissionsExt::mode(&path.metadata().unwrap().permissions()) & 0o777, 0o600);
    }
}
