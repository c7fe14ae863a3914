//! The real embedding model, and its caches.

use std::{fs, path::Path};

use sightline_llm::{Embedder, Embedding, Settings};
use sightline_model_store::Store;

const EXAMPLE: &str = "This is an example sentence";

fn open() -> Embedder {
    Embedder::open(&Store::of(&Settings::default()).unwrap(), drop).unwrap()
}

/// With how many of them had to be computed.
fn embed(embedder: &mut Embedder, texts: &[&str]) -> (Vec<Embedding>, usize) {
    let mut computed = 0;
    (embedder.embed(texts, |done, _| computed = done).unwrap(), computed)
}

#[test]
fn meanings_are_close_whatever_the_batch_and_each_text_is_computed_once() {
    let (mut embedder, long) = (open(), "The kettle boils. ".repeat(2000));
    let texts =
        ["How do I fry a fish?", "Cooking salmon in a pan", "The share price fell", "", "Café", "cafe", &long, "Café"];
    let (vectors, computed) = embed(&mut embedder, &texts);
    assert_eq!(computed, 7);
    assert!(vectors.iter().all(|vector| (vector.similarity(vector) - 1.0).abs() < 1e-5));
    assert!(vectors[0].similarity(&vectors[1]) > 0.4 && vectors[0].similarity(&vectors[2]) < 0.15);
    assert!(vectors[4].similarity(&vectors[5]) > 0.9999);
    // The same tokens, this time with no padding.
    let (again, computed) = embed(&mut embedder, &["how do i fry a fish?", texts[1]]);
    assert!(computed == 1 && again[0].similarity(&vectors[0]) > 0.9999 && again[1] == vectors[1]);

    assert_eq!(embed(&mut embedder, &["Gazenoter", &"qz".repeat(50)]).1, 2, "a lone word of many pieces");

    // What the sentence-transformers package gives.
    let (example, _) = embed(&mut embedder, &[EXAMPLE]);
    let expected = [0.067_657, 0.063_496, 0.048_713, 0.079_305, 0.037_448];
    assert!(example[0].0.iter().zip(expected).all(|(value, expected)| (value - expected).abs() < 1e-4), "{example:?}");
}

#[test]
fn a_cache_file_of_version_1_is_read_and_outlives_damage() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cache");
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/llm/fixtures/embeddings-1.bin");
    let stored = fs::read(fixture).unwrap();
    fs::write(&path, [stored.as_slice(), b"cut short"].concat()).unwrap();
    let (vectors, computed) = embed(&mut open().with_cache_file(&path).unwrap(), &[EXAMPLE, "Another"]);
    assert_eq!(computed, 1);

    let mut bytes = fs::read(&path).unwrap();
    bytes[100] ^= 1;
    fs::write(&path, bytes).unwrap();
    let mut embedder = open().with_cache_file(&path).unwrap();
    assert_eq!(embed(&mut embedder, &["Another"]), (vec![vectors[1].clone()], 0));
    let (mended, computed) = embed(&mut embedder, &[EXAMPLE]);
    assert!(computed == 1 && mended[0].similarity(&vectors[0]) > 0.9999);

    fs::write(&path, "My notes").unwrap();
    assert!(embedder.with_cache_file(&path).is_err_and(|error| error.to_string().contains("another kind of file")));
    assert_eq!(fs::read(&path).unwrap(), b"My notes");
}
