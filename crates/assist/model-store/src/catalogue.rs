//! The models that Sightline uses, pinned by checksum so that every lab runs the same ones.

/// A pretrained model on the Hugging Face hub.
#[derive(Debug, Clone, Copy)]
pub struct PretrainedModel {
    /// Also its folder in the store.
    pub name: &'static str,
    /// What Sightline uses it for.
    pub purpose: &'static str,
    /// The hub repository, as `owner/name`.
    pub repository: &'static str,
    /// All that it needs.
    pub files: &'static [ModelFile],
}

/// One file of a [`PretrainedModel`].
#[derive(Debug, Clone, Copy)]
pub struct ModelFile {
    /// Within the repository.
    pub path: &'static str,
    /// Its length.
    pub bytes: u64,
    /// In lower-case hexadecimal.
    pub sha256: &'static str,
}

impl PretrainedModel {
    /// The length of all its files.
    pub fn bytes(&self) -> u64 {
        self.files.iter().map(|file| file.bytes).sum()
    }
}

/// The models that are used as they are published.
pub const MODELS: &[PretrainedModel] = &[VOICE, EMBEDDER];

/// The Piper voice that speaks the guidance.
pub const VOICE: PretrainedModel = PretrainedModel {
    name: "en_US-ljspeech-medium",
    purpose: "speech",
    repository: "rhasspy/piper-voices",
    files: &[VOICE_CONFIG, VOICE_WEIGHTS],
};

/// Turns texts into vectors. Its files are the weights and then the tokenizer.
pub const EMBEDDER: PretrainedModel = PretrainedModel {
    name: "all-MiniLM-L6-v2",
    purpose: "embeddings",
    repository: "Xenova/all-MiniLM-L6-v2",
    files: &[
        ModelFile {
            path: "onnx/model.onnx",
            bytes: 90_387_606,
            sha256: "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
        },
        ModelFile {
            path: "tokenizer.json",
            bytes: 711_661,
            sha256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
        },
    ],
};

/// The voice's sample rate and phonemes.
pub const VOICE_CONFIG: ModelFile = ModelFile {
    path: "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx.json",
    bytes: 4972,
    sha256: "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860",
};

/// The voice's network.
pub const VOICE_WEIGHTS: ModelFile = ModelFile {
    path: "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    bytes: 63_531_379,
    sha256: "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22",
};
