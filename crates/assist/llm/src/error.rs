//! Why a language model or a voice cannot be used, and what to do about it.

/// Prints as the cause, then the remedy on a line of its own. Names in it are those of environment variables.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no address for language models.
    #[error(
        "no model server is set\n    Start `sightline` with no command, and press “Language model”. Or set \
         OPENAI_BASE_URL, OPENAI_API_KEY and SIGHTLINE_CHAT_MODEL."
    )]
    NoModelServer,
    /// The kind of model that is needed, and its setting.
    #[error("no {0} model is set\n    Set {1} to a model that the server has.")]
    NoModel(&'static str, &'static str),
    /// The chat model, which stands in for a vision model.
    #[error("{0} does not see pictures\n    Choose a model for pictures too, or set SIGHTLINE_VISION_MODEL.")]
    Blind(String),
    /// There is no address for speech.
    #[error(
        "no speech server is set\n    Set SIGHTLINE_VOICE_BASE_URL, for example to \
         https://api.openai.com/v1, or set SIGHTLINE_VOICE to local."
    )]
    NoSpeechServer,
    /// ElevenLabs is chosen, but not set up.
    #[error(
        "ElevenLabs needs a key and a voice\n    Set ELEVENLABS_API_KEY, and set \
         SIGHTLINE_VOICE_NAME to the voice's id of letters and digits, which is not its name."
    )]
    NoElevenLabsVoice,
    /// The setting of the address, and that of the key.
    #[error("{0} is not a plain address\n    Write it like http://localhost:11434/v1, and give any key in {1}.")]
    Address(&'static str, &'static str),
    /// The setting of the key.
    #[error("{0} holds a space or a character that no key has\n    Copy it again.")]
    Key(&'static str),
    /// The voice on this machine failed.
    #[error(transparent)]
    LocalVoice(#[from] sightline_text_to_speech::Error),
    /// A request failed. The text is what a trial would be told.
    #[error("{0}")]
    Request(String),
}
