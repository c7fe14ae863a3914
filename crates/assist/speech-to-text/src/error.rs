//! Why nothing can be heard, and what to do about it.

use sightline_files::Problem;

const REMEDY: &str = "Connect a microphone and allow programs to use it, or choose another.";

/// Prints as the cause, then the remedy on a line of its own.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting, the audio file or the model's file is at fault.
    #[error("{0}")]
    Input(Problem),
    /// The model could not be fetched.
    #[error(transparent)]
    Fetch(#[from] sightline_model_store::Error),
    /// The model was loaded but did not run.
    #[error("transcription failed: {0}\n    Close other programs to free memory, or choose a smaller `whisper_model`.")]
    Transcription(String),
    /// The system has no default microphone.
    #[error("there is no microphone\n    {REMEDY}")]
    NoMicrophone,
    /// The name that was asked for.
    #[error("no microphone is called `{0}`\n    Connect it, or choose another: `sightline doctor` lists them.")]
    UnknownMicrophone(String),
    /// The name that was asked for, and the microphones that have it.
    #[error("several microphones are called `{0}`\n    Use one of: {1}.")]
    AmbiguousMicrophone(String, String),
    /// The microphone's name, and the cause.
    #[error("the microphone `{0}` cannot be opened: {1}\n    {REMEDY}")]
    MicrophoneUnopened(String, String),
    /// The microphone's name, and the cause.
    #[error("the microphone `{0}` has failed: {1}\n    {REMEDY}")]
    MicrophoneFailed(String, String),
    /// The microphone's name.
    #[error("`{0}` gives pure silence\n    Unmute it, and allow programs to use it.")]
    Silence(String),
    /// Two channels are needed.
    #[error("the sound has one channel, so it cannot tell who speaks\n    Use two, or hold the button.")]
    OneChannel,
}

impl Error {
    /// A fault of the file or setting `what`.
    pub(crate) fn of(what: impl std::fmt::Display, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::Input(Problem::of_file(what, message, remedy))
    }
}
