//! The file that caches embeddings: a first line, and then entries of one size, which are only ever appended.
//!
//! An entry is a text's key, its vector as little-endian `f32`, and the first 8 bytes of the SHA-256 of those two.

use std::{
    fs::File,
    io::{self, BufReader, Read, Seek, SeekFrom, Write},
    path::Path,
    sync::Arc,
};

use sha2::{Digest, Sha256};
use sightline_model_store::EMBEDDER;

use crate::Embedding;

pub(crate) const DIMENSIONS: usize = 384;
/// The SHA-256 of the model's checksum and the text.
pub(crate) type Key = [u8; 32];

const FIRST_LINE: &[u8] = b"sightline embeddings/1\n";
const BODY_BYTES: usize = size_of::<Key>() + 4 * DIMENSIONS;
const ENTRY_BYTES: usize = BODY_BYTES + 8;

pub(crate) fn key(text: &str) -> Key {
    Sha256::new().chain_update(EMBEDDER.files[0].sha256).chain_update(text).finalize().into()
}

/// The newest entries, at `most`. Damaged ones are left out, and so are computed again.
pub(crate) fn read(path: &Path, most: usize) -> io::Result<Vec<(Key, Embedding)>> {
    let (mut file, entries) = open(path)?;
    let first = entries.saturating_sub(most as u64);
    file.seek(SeekFrom::Start(offset(first)))?;
    let (mut file, mut entry, mut found) = (BufReader::new(file), [0; ENTRY_BYTES], Vec::new());
    for _ in first..entries {
        file.read_exact(&mut entry)?;
        let (body, sum) = entry.split_at(BODY_BYTES);
        if let Some((key, numbers)) = body.split_first_chunk().filter(|_| Sha256::digest(body).starts_with(sum)) {
            let vector = std::array::from_fn(|at| f32::from_le_bytes(numbers.as_chunks().0[at]));
            found.push((*key, Embedding(Arc::new(vector))));
        }
    }
    Ok(found)
}

pub(crate) fn append(path: &Path, vectors: &[(Key, Embedding)]) -> io::Result<()> {
    let mut bytes = Vec::new();
    for (key, Embedding(vector)) in vectors {
        let body = Vec::from_iter(key.iter().copied().chain(vector.iter().flat_map(|value| value.to_le_bytes())));
        bytes.extend(body.iter().chain(&Sha256::digest(&body)[..8]));
    }
    let (mut file, entries) = open(path)?;
    // This writes over what is left of an entry that a crash cut short.
    file.seek(SeekFrom::Start(offset(entries)))?;
    file.write_all(&bytes)
}

/// The file, locked against other processes, and the number of its whole entries.
fn open(path: &Path) -> io::Result<(File, u64)> {
    let mut file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    file.lock()?;
    let mut start = Vec::new();
    (&file).take(offset(0)).read_to_end(&mut start)?;
    if !FIRST_LINE.starts_with(&start) {
        return Err(io::Error::other("it is another kind of file, or a newer Sightline's"));
    }
    file.write_all(&FIRST_LINE[start.len()..])?;
    let entries = (file.metadata()?.len() - offset(0)) / ENTRY_BYTES as u64;
    Ok((file, entries))
}

fn offset(entry: u64) -> u64 {
    FIRST_LINE.len() as u64 + entry * ENTRY_BYTES as u64
}
