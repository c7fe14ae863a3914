//! The keys that were entered in the window. They go to the system's key store, or else to a file in the user's own
//! folder, and never beside a study that may be shared. The file has `true` for a key that is in the store.

use std::path::{Path, PathBuf};

use sightline_files::{Problem, Source};
use toml::{Table, Value};

use crate::{
    Secret,
    key_store::{KeyStore, System},
    saving::write_privately,
};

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
    key_in(path, &System, address)
}

/// Keeps the other servers' keys.
pub fn store_key(path: &Path, address: &str, key: &str) -> Result<(), Problem> {
    put_key(path, &System, address, key)
}

/// A store that is locked has no key to give, and the server will say that it needs one.
fn key_in(path: &Path, store: &dyn KeyStore, address: &str) -> Result<Option<Option<Secret>>, Problem> {
    let key = read(path)?.remove(address).map(|key| key.as_str().map(String::from).or_else(|| store.get(address)));
    Ok(key.map(|key| key.filter(|key| !key.is_empty()).map(Secret::new)))
}

fn put_key(path: &Path, store: &dyn KeyStore, address: &str, key: &str) -> Result<(), Problem> {
    let mut keys = read(path)?;
    let is_for_store = !key.is_empty() || keys.get(address).is_some_and(Value::is_bool);
    let is_in_store = is_for_store && store.set(address, key) && store.get(address).as_deref() == Some(key);
    keys.insert(address.into(), if is_in_store { true.into() } else { key.into() });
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
    use std::{cell::RefCell, collections::BTreeMap};

    use super::*;

    /// `None` is a machine that has no key store.
    impl KeyStore for Option<RefCell<BTreeMap<String, String>>> {
        fn get(&self, address: &str) -> Option<String> {
            self.as_ref()?.borrow().get(address).cloned().filter(|key| !key.is_empty())
        }

        fn set(&self, address: &str, key: &str) -> bool {
            self.as_ref().inspect(|keys| drop(keys.borrow_mut().insert(address.into(), key.into()))).is_some()
        }
    }

    #[test]
    fn a_key_that_the_system_keeps_is_not_in_the_file_and_can_be_taken_back() {
        let (folder, store) = (tempfile::tempdir().unwrap(), Some(RefCell::default()));
        let (path, address) = (folder.path().join("keys.toml"), "https://a.example/v1");
        put_key(&path, &None, address, "sk-old").unwrap();
        put_key(&path, &store, address, "sk-new").unwrap();
        assert!(!std::fs::read_to_string(&path).unwrap().contains("sk-"));
        assert_eq!(key_in(&path, &store, address).unwrap(), Some(Some(Secret::new("sk-new"))));
        assert_eq!(key_in(&path, &None, address).unwrap(), Some(None));
        put_key(&path, &store, address, "").unwrap();
        assert_eq!((key_in(&path, &store, address).unwrap(), store.get(address)), (Some(None), None));
    }

    #[test]
    #[ignore = "writes to this machine's key store"]
    fn the_key_store_of_the_system_keeps_a_key() {
        assert!(System.set("https://test.invalid/v1", "sk-é 1"));
        assert_eq!(System.get("https://test.invalid/v1").as_deref(), Some("sk-é 1"));
        assert!(System.set("https://test.invalid/v1", "") && System.get("https://test.invalid/v1").is_none());
    }

    #[test]
    fn a_key_is_for_one_address_and_one_reader() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/keys.toml");
        put_key(&path, &None, "https://a.example/v1", "sk-a").unwrap();
        put_key(&path, &None, "http://localhost:11434/v1", "").unwrap();
        let first_version =
            "format = \"keys/1\"\n\"http://localhost:11434/v1\" = \"\"\n\"https://a.example/v1\" = \"sk-a\"\n";
        assert_eq!(read(&path).unwrap(), first_version.parse().unwrap());
        let found = ["https://a.example/v1", "http://localhost:11434/v1", "https://b.example/v1"]
            .map(|it| key_in(&path, &None, it).unwrap());
        assert_eq!(found, [Some(Some(Secret::new("sk-a"))), Some(None), None]);
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::PermissionsExt::mode(&path.metadata().unwrap().permissions()) & 0o777, 0o600);
    }
}
