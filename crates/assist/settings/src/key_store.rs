//! The system's store of secrets: Windows' Credential Manager, or the desktop's keyring on Linux.

/// Keeps a key for each server's address.
pub(crate) trait KeyStore {
    /// `None` if it has none, or is locked or missing.
    fn get(&self, address: &str) -> Option<String>;
    /// Whether it took the key. An empty one is removed.
    fn set(&self, address: &str, key: &str) -> bool;
}

pub(crate) struct System;

#[cfg(windows)]
impl System {
    fn entry(address: &str) -> Option<keyring_core::Entry> {
        use keyring_core::api::CredentialStoreApi;
        windows_native_keyring_store::Store::new().and_then(|store| store.build("Sightline", address, None)).ok()
    }
}

#[cfg(windows)]
impl KeyStore for System {
    fn get(&self, address: &str) -> Option<String> {
        Self::entry(address)?.get_password().ok()
    }

    fn set(&self, address: &str, key: &str) -> bool {
        Self::entry(address)
            .is_some_and(|it| if key.is_empty() { it.delete_credential() } else { it.set_password(key) }.is_ok())
    }
}

#[cfg(not(windows))]
impl System {
    /// What libsecret's `secret-tool` prints. The key goes to its standard input, since arguments are there for all to see.
    fn tool(action: &[&str], address: &str, input: &str) -> Option<String> {
        use std::{
            io::Write,
            process::{Command, Stdio},
        };
        let mut command = Command::new("secret-tool");
        command.args(action).args(["--", "service", "Sightline", "address", address]);
        let mut tool = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
        let written = tool.stdin.take()?.write_all(input.as_bytes());
        let output = tool.wait_with_output().ok().filter(|output| output.status.success() && written.is_ok())?;
        String::from_utf8(output.stdout).ok()
    }
}

#[cfg(not(windows))]
impl KeyStore for System {
    fn get(&self, address: &str) -> Option<String> {
        Self::tool(&["lookup"], address, "")
    }

    fn set(&self, address: &str, key: &str) -> bool {
        let action: &[&str] = if key.is_empty() { &["clear"] } else { &["store", "--label=Sightline"] };
        Self::tool(action, address, key).is_some()
    }
}
