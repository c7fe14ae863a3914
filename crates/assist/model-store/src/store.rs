//! The models folder.

use std::{
    env,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use sha2::{Digest, Sha256};
use sightline_files::Problem;
use sightline_settings::Settings;

use crate::{Error, ModelFile, PretrainedModel, download::download};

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

    /// The store in `flag`, or else the one that [`Settings::load`] names.
    pub fn locate(flag: Option<&Path>) -> Result<Self, Error> {
        flag.map_or_else(|| Self::of(&Settings::load().map_err(Error::Settings)?), |folder| Ok(Self::new(folder)))
    }

    /// The store that `settings` name, or else the one in the user's cache folder.
    pub fn of(settings: &Settings) -> Result<Self, Error> {
        let cache = || Some(dirs::cache_dir()?.join("sightline").join("models"));
        let unknown =
            || Problem::of_file("the models folder", "this user has no cache folder", "Set SIGHTLINE_MODELS_DIR.");
        settings.models_dir.clone().or_else(cache).map(Self::new).ok_or_else(|| Error::Settings(unknown()))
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
    pub fn path(&self, model: &PretrainedModel, file: &ModelFile) -> PathBuf {
        self.folder.join(model.name).join(file.path.rsplit('/').next().unwrap_or(file.path))
    }

    /// Whether all of a model's files are here and intact. Reads them through.
    pub fn has(&self, model: &PretrainedModel) -> bool {
        model.files.iter().all(|file| self.is_intact(model, file))
    }

    /// Downloads those of a model's files that are missing or damaged. While it does, `progress` hears how many of
    /// [`PretrainedModel::bytes`] are here.
    pub fn fetch(&self, model: &PretrainedModel, mut progress: impl FnMut(u64)) -> Result<(), Error> {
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

    /// Makes the folder of a cache, at `path` within the models folder.
    pub fn make_folder(&self, path: &Path) -> Result<(), Error> {
        make_folder(&self.folder.join(path))
    }

    /// Writes a file of a cache, whole or not at all, at `path` within the folder.
    pub fn keep(&self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        let path = self.folder.join(path);
        path.parent().map_or(Ok(()), make_folder).and_then(|()| write_whole(&path, bytes))
    }

    pub(crate) fn is_intact(&self, model: &PretrainedModel, file: &ModelFile) -> bool {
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
    sightline_files::write_whole(path, bytes).map_err(|cause| Error::Disk { path: path.into(), cause })
}
