//! Which Python runs a script.

use std::{
    collections::BTreeMap,
    env,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::{Mutex, PoisonError},
};

const VARIABLE: &str = "SIGHTLINE_PYTHON";
/// Windows answers `python3` with an advertisement, unless Python came from its store.
const NAMES: [&str; 3] = if cfg!(windows) { ["python", "py", "python3"] } else { ["python3", "python", "py"] };
const IN_ENVIRONMENT: &str = if cfg!(windows) { ".venv/Scripts/python.exe" } else { ".venv/bin/python" };

/// That of the variable, or else of a `.venv` in the script's folder, or else the first on the path. Fails with a
/// message and a remedy.
pub(crate) fn find(folder: &Path) -> Result<PathBuf, (String, String)> {
    static FOUND: Mutex<BTreeMap<PathBuf, PathBuf>> = Mutex::new(BTreeMap::new());
    let mut found = FOUND.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = found.get(folder) {
        return Ok(known.clone());
    }
    let named = env::var_os(VARIABLE).filter(|named| !named.is_empty()).map(PathBuf::from);
    let own = named.or_else(|| Some(folder.join(IN_ENVIRONMENT)).filter(|own| own.exists()));
    // The script's process starts in another folder.
    let own = own.map(|own| if own.components().count() > 1 { std::path::absolute(&own).unwrap_or(own) } else { own });
    let python = match own {
        Some(own) if is_recent(&own) => own,
        Some(own) => {
            let remedy = format!("Set {VARIABLE} to the path of one that is, or make the .venv again.");
            return Err((format!("{} is not Python 3.10 or later", own.display()), remedy));
        }
        None => NAMES.into_iter().map(PathBuf::from).find(|name| is_recent(name)).ok_or_else(|| {
            let remedy = format!("Install it from python.org, or set {VARIABLE} to the path of your Python.");
            ("Python 3.10 or later was not found".to_owned(), remedy)
        })?,
    };
    Ok(found.entry(folder.into()).or_insert(python).clone())
}

fn is_recent(python: &Path) -> bool {
    let mut command = Command::new(python);
    command.args(["-I", "-S", "-c", "import sys; sys.exit(sys.version_info < (3, 10))"]);
    command.stdin(Stdio::null()).output().is_ok_and(|output| output.status.success())
}
