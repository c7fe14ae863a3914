//! Why a line cannot be spoken, and what to do about it.

/// Prints as the cause, then the remedy on a line of its own.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The voice could not be fetched, or its sound not be kept.
    #[error(transparent)]
    Store(#[from] sightline_model_store::Error),
    /// espeak-ng is missing or failed.
    #[error(
        "espeak-ng, which speech needs for pronunciation, {cause}\n    \
         Install it and put it on the PATH: `sudo apt install espeak-ng` on Debian and Ubuntu, \
         or `winget install eSpeak-NG.eSpeak-NG` on Windows."
    )]
    Espeak {
        /// Completes the sentence, as in `is not installed`.
        cause: String,
    },
    /// A line is longer than [`crate::MAX_LINE_CHARS`].
    #[error(
        "the line that starts \"{start}\" is too long to speak\n    Keep it within {} characters.",
        crate::MAX_LINE_CHARS
    )]
    LineTooLong {
        /// Its first words.
        start: String,
    },
    /// Its files are missing, or are no Piper voice.
    #[error("the voice {} cannot be loaded: {cause}\n    Download it again, together with its .onnx.json file.", path.display())]
    NoVoice {
        /// Its `.onnx` file.
        path: std::path::PathBuf,
        /// What went wrong.
        cause: String,
    },
    /// The voice is intact but did not run.
    #[error("the voice failed: {0}\n    Close other programs to free memory, and try again.")]
    Voice(String),
}
