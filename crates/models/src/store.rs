//! The models folder.

use std::{
    env,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use serde::Deserialize;
use sha2::{Digest, Sha256};
use sightline_source::{Problem, Source};

use crate::{Error, Model, ModelFile, download::download};

const SETTINGS: &str = "sightline.toml";

/// Where models are kept, and where missing ones come from.
#[derive(Debug, Clone)]
pub struct Store {
    folder: PathBuf,
    pub(crate) endpoint: String,
    pub(crate) patience: Duration,
}

impl Store {
    /// A store in `folder` that downloads from `HF_ENDPOINT`, or else from huggingface.co.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        let endpoint = env::var("HF_ENDPOINT").ok().filter(|endpoint| !endpoint.trim().is_empty());
        let endpoint = endpoint.unwrap_or_else(|| "https://huggingface.co".into());
        Self { folder: folder.into(), endpoint, patience: Duration::from_secs(60) }
    }

    /// The store in the first of: `flag`, `SIGHTLINE_MODELS_DIR`, `models_dir` in the working folder's
    /// `sightline.toml`, and the user's cache folder.
    pub fn locate(flag: Option<&Path>) -> Result<Self, Error> {
        let variable = env::var_os("SIGHTLINE_MODELS_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        choose(flag, variable, Path::new(SETTINGS)).map(Self::new).map_err(Error::Settings)
    }

    /// Downloads from another hub, and gives up when it is silent for `patience`.
    pub fn with_hub(self, endpoint: &str, patience: Duration) -> Self {
        Self { endpoint: endpoint.into(), patience, ..self }
    }

    /// The models folder, which may not exist yet.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Where a model's file belongs.
    pub fn path(&self, model: &Model, file: &ModelFile) -> PathBuf {
        self.folder.join(model.name).join(file.path.rsplit('/').next().unwrap_or(file.path))
    }

    /// Whether all of a model's files are here and intact. Reads them through.
    pub fn has(&self, model: &Model) -> bool {
        model.files.iter().all(|file| self.is_intact(model, file))
    }

    /// Downloads those of a model's files that are missing or damaged. While it does, `progress` hears how many of
    /// [`Model::bytes`] are here.
    pub fn fetch(&self, model: &Model, mut progress: impl FnMut(u64)) -> Result<(), Error> {
        let mut done = 0;
        for file in model.files {
            if !self.is_intact(model, file) {
                // Before the download, so that a wrong folder costs no waiting.
                make_folder(&self.folder.join(model.name))?;
                let bytes = download(self, model, file, |received| progress(done + received))?;
                write_whole(&self.path(model, file), &bytes)?;
            }
            done += file.bytes;
        }
        Ok(())
    }

    fn is_intact(&self, model: &Model, file: &ModelFile) -> bool {
        let mut hash = Sha256::new();
        let read = File::open(self.path(model, file)).and_then(|mut opened| io::copy(&mut opened, &mut hash));
        read.is_ok() && format!("{:x}", hash.finalize()) == file.sha256
    }
}

pub(crate) fn make_folder(path: &Path) -> Result<(), Error> {
    fs::create_dir_all(path).map_err(|cause| Error::Disk { path: path.into(), cause })
}

/// Writes beside `path` and renames, so that `path` never holds part of a file.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let part = path.with_added_extension(format!("{}.part", std::process::id()));
    let written = File::create(&part).and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()));
    written.and_then(|()| fs::rename(&part, path)).map_err(|cause| {
        let _ = fs::remove_file(&part);
        Error::Disk { path: path.into(), cause }
    })
}

fn choose(flag: Option<&Path>, variable: Option<PathBuf>, settings: &Path) -> Result<PathBuf, Problem> {
    #[derive(Deserialize)]
    struct Settings {
        models_dir: Option<PathBuf>,
    }
    if let Some(folder) = flag.map(PathBuf::from).or(variable) {
        return Ok(folder);
    }
    if settings.exists() {
        let source = Source::open(settings)?;
        let remedy = r"Correct this line. A Windows path goes in single quotes: models_dir = 'D:\models'";
        let parsed: Settings = toml::from_str(source.text())
            .map_err(|error| source.problem(error.span().unwrap_or(0..0), error.message().trim(), remedy))?;
        if let Some(folder) = parsed.models_dir {
            // In double quotes, the `\t` of "D:\tools" is a tab.
            if folder.to_string_lossy().contains(char::is_control) {
                let at = source.text().find("models_dir").unwrap_or(0);
                return Err(source.problem(at..at, "a backslash in `models_dir` was read as an escape", remedy));
            }
            let in_home = folder.strip_prefix("~").ok().zip(dirs::home_dir()).map(|(rest, home)| home.join(rest));
            return Ok(in_home.unwrap_or(folder));
        }
    }
    let unknown =
        || Problem::of_file("the models folder", "this user has no cache folder", "Set SIGHTLINE_MODELS_DIR.");
    Ok(dirs::cache_dir().ok_or_else(unknown)?.join("sightline").join("models"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(flag: Option<&str>, variable: Option<&str>, settings: &str) -> Result<PathBuf, Problem> {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(SETTINGS), settings).unwrap();
        choose(flag.map(Path::new), variable.map(PathBuf::from), &folder.path().join(SETTINGS))
    }

    #[test]
    fn flag_beats_environment_beats_file_beats_cache() {
        let file = "\u{feff}other = 1\r\nmodels_dir = 'file'\r\n";
        assert_eq!(chosen(Some("flag"), Some("variable"), file).unwrap(), Path::new("flag"));
        assert_eq!(chosen(None, Some("variable"), file).unwrap(), Path::new("variable"));
        assert_eq!(chosen(None, None, file).unwrap(), Path::new("file"));
        assert_eq!(chosen(None, None, "").unwrap(), dirs::cache_dir().unwrap().join("sightline/models"));
        assert_eq!(chosen(None, None, "models_dir = '~/m'").unwrap(), dirs::home_dir().unwrap().join("m"));
    }

    #[test]
    fn a_windows_path_in_double_quotes_is_explained() {
        for path in [r"D:\models", r"D:\tools"] {
            let problem = chosen(None, None, &format!("\nmodels_dir = \"{path}\"")).unwrap_err();
            assert_eq!(problem.line, Some(2));
            assert!(problem.remedy.contains("single quotes"));
        }
    }
}
