//! Why a model cannot be had, and what to do about it.

use std::{io, path::PathBuf};

use sightline_files::Problem;

/// Prints as the cause, then the remedy on a line of its own.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// `sightline.toml` is wrong, or no models folder is known.
    #[error("{0}")]
    Settings(Problem),
    /// The hub did not deliver a file.
    #[error(
        "{url} could not be downloaded: {cause}\n    \
         Check the network and any proxy, set HF_ENDPOINT to a mirror, or copy the file to {}.",
        path.display()
    )]
    Network {
        /// What was asked for, without any password in it.
        url: String,
        /// What went wrong.
        cause: String,
        /// Where the file belongs.
        path: PathBuf,
    },
    /// The hub delivered something else than the pinned file.
    #[error(
        "{url} is not the file that Sightline expects: its checksum differs\n    \
         Sign in to the network if it asks for that, check HF_ENDPOINT, and try again."
    )]
    Checksum {
        /// What was asked for, without any password in it.
        url: String,
    },
    /// [`crate::get`] cannot read its address. Its caller knows the remedy.
    #[error("that is not an address like https://host/path")]
    Address,
    /// [`crate::get`] got no whole document. Its caller knows the remedy.
    #[error("{0}")]
    Document(Box<ureq::Error>),
    /// The models folder cannot be written.
    #[error(
        "{} cannot be written: {cause}\n    Free some space, or set SIGHTLINE_MODELS_DIR to a folder you can write to.",
        path.display()
    )]
    Disk {
        /// The file or folder.
        path: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
    /// Intact weights did not become the pinned ggml file.
    #[error(
        "{model} could not be converted: {cause}\n    Report this, and meanwhile set `whisper_model` to a ggml file."
    )]
    Conversion {
        /// Its name.
        model: &'static str,
        /// What went wrong.
        cause: String,
    },
    /// Python is missing, or could not install mediapipe.
    #[error(
        "mediapipe, which finds faces and hands, could not be set up: {0}\n    \
         Check the network, and put a Python from 3.9 to 3.12 on the PATH: `sudo apt install python3-venv` on \
         Debian 12 and Ubuntu 24.04, or `winget install Python.Python.3.12` on Windows. \
         Then run `sightline models mediapipe`."
    )]
    Mediapipe(String),
}
