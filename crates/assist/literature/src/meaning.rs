//! Embeds papers' texts, and compares them with the clips.

use std::{fs, path::Path};

use sightline_llm::{Embedder, Embedding};
use sightline_model_store::EMBEDDER;

use crate::{
    Setup,
    error::{Error, Result},
    progress::{Listener, Progress, report},
};

/// Texts between two chances to stop.
const BATCH: usize = 32;

pub(crate) struct Meanings<'a> {
    embedder: Embedder,
    clips: Vec<Embedding>,
    listener: Listener<'a>,
}

impl<'a> Meanings<'a> {
    pub fn open(setup: &Setup, cache: &Path, clips: &[String], listener: Listener<'a>) -> Result<Self> {
        report(listener, "Loading the embedding model", 0, 0)?;
        let (doing, total) = ("Downloading the embedding model (MB)", EMBEDDER.bytes() as usize >> 20);
        let mut embedder = Embedder::open(&setup.store()?, |bytes| {
            _ = listener(Progress { doing, done: bytes as usize >> 20, total })
        })?;
        // A clip may be what a participant noted, so it is embedded before anything is kept on disk.
        let clips = embedder.embed(clips, |_, _| {})?;
        fs::create_dir_all(cache)
            .map_err(|cause| Error::failed(format_args!("{}: {cause}", cache.display()), "Name another --cache."))?;
        Ok(Self { embedder: embedder.with_cache_file(&cache.join("embeddings.bin"))?, clips, listener })
    }

    pub fn embed(&mut self, doing: &'static str, texts: &[impl AsRef<str>]) -> Result<Vec<Embedding>> {
        let mut vectors = Vec::new();
        for batch in texts.chunks(BATCH) {
            report(self.listener, doing, vectors.len(), texts.len())?;
            vectors.extend(self.embed_few(batch)?);
        }
        Ok(vectors)
    }

    /// With no word of progress.
    pub fn embed_few(&mut self, texts: &[impl AsRef<str>]) -> Result<Vec<Embedding>> {
        Ok(self.embedder.embed(texts, |_, _| {})?)
    }

    /// The mean cosine with the clips.
    pub fn likeness(&self, vector: &Embedding) -> f32 {
        self.clips.iter().map(|clip| clip.similarity(vector)).sum::<f32>() / self.clips.len() as f32
    }

    /// The place of the closest clip, if there are several.
    pub fn closest_clip(&self, vector: &Embedding) -> Option<usize> {
        let cosine = |at: usize| self.clips[at].similarity(vector);
        (0..self.clips.len()).max_by(|a, b| cosine(*a).total_cmp(&cosine(*b))).filter(|_| self.clips.len() > 1)
    }

    pub fn compare(&mut self, texts: &[String]) -> Result<Vec<f32>> {
        let vectors = self.embed("Comparing papers with the clip", texts)?;
        Ok(vectors.iter().map(|vector| self.likeness(vector)).collect())
    }
}
