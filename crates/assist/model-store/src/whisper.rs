//! OpenAI's Whisper models. They are downloaded as published, and kept converted for whisper.cpp.

use std::{fs, path::PathBuf};

use sha2::{Digest, Sha256};

use crate::{
    Error, ModelFile, PretrainedModel, Store,
    download::download,
    ggml,
    store::{make_folder, write_whole},
};

/// One size of Whisper.
#[derive(Debug, Clone, Copy)]
pub struct Whisper {
    /// What is downloaded: the configuration, the mel filters, the vocabulary and the weights, in that order.
    pub published: PretrainedModel,
    /// What is kept.
    pub converted: ModelFile,
}

impl Whisper {
    /// Where the converted file belongs.
    pub fn path(&self, store: &Store) -> PathBuf {
        store.path(&self.published, &self.converted)
    }

    /// Whether the converted file is here and intact. Reads it through.
    pub fn is_in(&self, store: &Store) -> bool {
        store.is_intact(&self.published, &self.converted)
    }

    /// Downloads and converts the model if it is missing or damaged. Published files that someone has copied into its
    /// folder are not downloaded. `progress` hears how many of the published model's bytes are here.
    pub fn fetch(&self, store: &Store, mut progress: impl FnMut(u64)) -> Result<(), Error> {
        if self.is_in(store) {
            return Ok(());
        }
        let model = &self.published;
        make_folder(&store.folder().join(model.name))?;
        let (mut files, mut done) = (Vec::new(), 0);
        for file in model.files {
            let copied = store.is_intact(model, file).then(|| fs::read(store.path(model, file)).ok()).flatten();
            files.push(copied.map_or_else(|| download(store, model, file, |received| progress(done + received)), Ok)?);
            done += file.bytes;
        }
        let failed = |cause| Error::Conversion { model: model.name, cause };
        let converted = ggml::convert(&files).map_err(|error| failed(error.to_string()))?;
        let sha256 = format!("{:x}", Sha256::digest(&converted));
        if sha256 != self.converted.sha256 {
            return Err(failed(format!("the result has {} bytes and the checksum {sha256}", converted.len())));
        }
        write_whole(&self.path(store), &converted)
    }
}

/// Every size, smallest first.
pub const WHISPERS: &[Whisper] = &[TINY, WHISPER, LARGER_WHISPER];

/// The largest size that keeps up with speech on two cores.
pub const WHISPER: Whisper = Whisper {
    published: PretrainedModel {
        name: "whisper-base",
        purpose: "listening",
        repository: "openai/whisper-base",
        files: &[
            file("config.json", 1983, "a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1"),
            FILTERS,
            VOCABULARY,
            file("model.safetensors", 290_403_936, "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b"),
        ],
    },
    converted: file("ggml.bin", 147_951_465, "a5c15f4e632c42ca883346b06789166a6257aa5a6a86d3a4a1e3fbe5f649acce"),
};

const TINY: Whisper = Whisper {
    published: PretrainedModel {
        name: "whisper-tiny",
        purpose: "listening",
        repository: "openai/whisper-tiny",
        files: &[
            file("config.json", 1983, "ffdccec4f3211f4c63310f2b7098f309fe70f3952cedc5e4d11e43f5b2379b98"),
            FILTERS,
            VOCABULARY,
            file("model.safetensors", 151_061_672, "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395"),
        ],
    },
    converted: file("ggml.bin", 77_691_713, "ab1293f2566ded67bc2fb09462b34b2a1d5195c47b130fd28ee4122a3f82625a"),
};

/// For recordings, and for live speech on a machine that keeps up with it.
pub const LARGER_WHISPER: Whisper = Whisper {
    published: PretrainedModel {
        name: "whisper-small",
        purpose: "listening",
        repository: "openai/whisper-small",
        files: &[
            file("config.json", 1967, "e6a2b489da1b5aed65a8eb8d1e7466fa867ad5643a8bc138ba708bd56b2875c4"),
            FILTERS,
            VOCABULARY,
            file("model.safetensors", 966_995_080, "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b"),
        ],
    },
    converted: file("ggml.bin", 487_601_967, "9238d65f960492f12f9a7481705a17a1074e2fbdd5ed455a6a77216cf7caad1b"),
};

const FILTERS: ModelFile =
    file("preprocessor_config.json", 184_990, "9b5cd03a36fbb8a627c64d98a5b5b126ead95a77720723944487311f0110b666");

const VOCABULARY: ModelFile =
    file("vocab.json", 835_550, "8f680bba319e01a653d2e8a5dbc17a9157179e0576e6ce74ce0c06356c6e24f9");

const fn file(path: &'static str, bytes: u64, sha256: &'static str) -> ModelFile {
    ModelFile { path, bytes, sha256 }
}
