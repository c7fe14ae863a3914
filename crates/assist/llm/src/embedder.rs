//! Texts to vectors whose closeness is that of their meanings: MiniLM, run by rten.

use std::{
    collections::{HashMap, hash_map::Entry},
    error::Error,
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use rten_tensor::{NdTensor, prelude::*};
use rten_text::{Tokenizer, tokenizer::EncodeOptions};
use sightline_model_store::{EMBEDDER, Store};

use crate::vectors::{self, DIMENSIONS, Key};

/// What the model was trained on. The rest of a longer text is left out.
const MAX_TOKENS: usize = 256;
/// Far more than those tokens cover, so that a book is not tokenised for its first page.
const MAX_CHARS: usize = 16 * MAX_TOKENS;
/// With padding. Larger batches are no faster, and take more memory.
const BATCH_TOKENS: usize = 1024;
/// 100 MB. Past it the cache in memory starts afresh.
const MAX_CACHED: usize = 1 << 16;

/// A vector of length 1. Cheap to clone.
#[derive(Debug, Clone, PartialEq)]
pub struct Embedding(pub Arc<[f32; DIMENSIONS]>);

impl Embedding {
    /// The cosine: 1 for the same meaning, and about 0 for unrelated ones.
    pub fn similarity(&self, other: &Self) -> f32 {
        // Separate sums, which the compiler may put side by side.
        let mut sums = [0.0; 16];
        for (own, other) in self.0.as_chunks::<16>().0.iter().zip(other.0.as_chunks::<16>().0) {
            (0..16).for_each(|lane| sums[lane] += own[lane] * other[lane]);
        }
        sums.iter().sum()
    }
}

/// Prints as the cause, then the remedy on a line of its own.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EmbeddingError {
    /// The model cannot be had.
    #[error(transparent)]
    Fetch(#[from] sightline_model_store::Error),
    /// It is intact but did not run.
    #[error("the embedding model failed: {0}\n    Close other programs to free memory, and try again.")]
    Model(String),
    /// The cache's file cannot be used.
    #[error("{} cannot hold embeddings: {}\n    Free some space, delete the file, or name another.", .0.display(), .1)]
    Cache(PathBuf, io::Error),
}

/// The model and its cache. Its calls block, and it stays on the thread that opened it.
pub struct Embedder {
    network: rten::Model,
    tokenizer: Tokenizer,
    cache: HashMap<Key, Embedding>,
    file: Option<PathBuf>,
}

impl Embedder {
    /// Loads the model. If that must first be downloaded, `progress` hears how many of its bytes are here.
    pub fn open(store: &Store, progress: impl FnMut(u64)) -> Result<Self, EmbeddingError> {
        store.fetch(&EMBEDDER, progress)?;
        let [weights, tokens] = [0, 1].map(|file| store.path(&EMBEDDER, &EMBEDDER.files[file]));
        let network = rten::Model::load_file(weights).map_err(failed)?;
        Ok(Self {
            network,
            tokenizer: Tokenizer::from_file(tokens).map_err(failed)?,
            cache: HashMap::new(),
            file: None,
        })
    }

    /// Keeps the cache in a file too, and starts from what that holds. A vector tells much of its text, so what a
    /// participant said belongs only in a file that is erased with their data.
    pub fn with_cache_file(mut self, path: &Path) -> Result<Self, EmbeddingError> {
        let stored = vectors::read(path, MAX_CACHED).map_err(|cause| EmbeddingError::Cache(path.into(), cause))?;
        self.cache.extend(stored);
        Ok(Self { file: Some(path.into()), ..self })
    }

    /// A vector for each text, in order. Those that are not in the cache are computed in batches of like length, and
    /// after each batch `progress` hears how many of how many are done.
    pub fn embed(
        &mut self,
        texts: &[impl AsRef<str>],
        mut progress: impl FnMut(usize, usize),
    ) -> Result<Vec<Embedding>, EmbeddingError> {
        if self.cache.len() > MAX_CACHED {
            self.cache.clear();
        }
        let keys = Vec::from_iter(texts.iter().map(|text| vectors::key(text.as_ref())));
        let mut missing = HashMap::new();
        for (key, text) in keys.iter().zip(texts).filter(|(key, _)| !self.cache.contains_key(*key)) {
            if let Entry::Vacant(place) = missing.entry(*key) {
                place.insert(self.tokens(text.as_ref())?);
            }
        }
        let mut missing = Vec::from_iter(missing);
        missing.sort_by_key(|(key, tokens)| (std::cmp::Reverse(tokens.len()), *key));
        let mut rest = missing.as_slice();
        while let Some((_, longest)) = rest.first() {
            let batch;
            (batch, rest) = rest.split_at((BATCH_TOKENS / longest.len()).min(rest.len()));
            let computed = self.run(batch, longest.len()).map_err(failed)?;
            if let Some(path) = &self.file {
                vectors::append(path, &computed).map_err(|cause| EmbeddingError::Cache(path.clone(), cause))?;
            }
            self.cache.extend(computed);
            progress(missing.len() - rest.len(), missing.len());
        }
        Ok(keys.iter().map(|key| self.cache[key].clone()).collect())
    }

    fn tokens(&self, text: &str) -> Result<Vec<i32>, EmbeddingError> {
        let text: String = text.chars().take(MAX_CHARS).collect();
        // rten-text counts each word piece's `##` into its offset, and panics if that is past the text's end.
        let text = format!("{text:<300}");
        let options = EncodeOptions { max_chunk_len: Some(MAX_TOKENS), overlap: 0 };
        let encoded = self.tokenizer.encode(text.as_str(), Some(options)).map_err(failed)?;
        Ok(encoded.token_ids().iter().map(|&id| id as i32).collect())
    }

    fn run(&self, batch: &[(Key, Vec<i32>)], width: usize) -> Result<Vec<(Key, Embedding)>, Box<dyn Error>> {
        let table = |cell: fn(Option<&i32>) -> i32| {
            NdTensor::from_fn([batch.len(), width], |[row, column]| cell(batch[row].1.get(column))).into()
        };
        let node = |name| self.network.node_id(name);
        let inputs = vec![
            (node("input_ids")?, table(|token| token.copied().unwrap_or(0))),
            (node("attention_mask")?, table(|token| token.is_some().into())),
            (node("token_type_ids")?, table(|_| 0)),
        ];
        let [states] = self.network.run_n(inputs, [node("last_hidden_state")?], None)?;
        let states = NdTensor::<f32, 3>::try_from(states)?.to_vec();
        let pooled = batch.iter().zip(states.chunks(width * DIMENSIONS)).map(|((key, tokens), states)| {
            let mut sum = [0.0_f32; DIMENSIONS];
            for state in states.chunks(DIMENSIONS).take(tokens.len()) {
                sum.iter_mut().zip(state).for_each(|(sum, value)| *sum += value);
            }
            let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt();
            (*key, Embedding(Arc::new(sum.map(|value| value / length))))
        });
        Ok(pooled.collect())
    }
}

fn failed(cause: impl ToString) -> EmbeddingError {
    EmbeddingError::Model(cause.to_string())
}
