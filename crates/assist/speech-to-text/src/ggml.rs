//! Checks a ggml file before whisper.cpp reads it, which may crash on a damaged one or transcribe nonsense.

use std::{
    fs::File,
    io::{self, BufReader, Read, Seek},
    path::Path,
};

use crate::Error;

const MAGIC: u32 = 0x6767_6d6c;

/// What a file's header says of its model.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Shape {
    pub(crate) vocabulary: u32,
    pub(crate) audio_layers: u32,
    pub(crate) text_layers: u32,
}

impl Shape {
    pub(crate) fn is_multilingual(self) -> bool {
        self.vocabulary >= 51_865
    }
}

/// Walks the file from tensor to tensor, without reading their weights.
pub(crate) fn inspect(path: &Path) -> Result<Shape, Error> {
    let fault = |message: &str, remedy| Error::of(path.display(), message, remedy);
    let other = "Name one of whisper.cpp's ggml-*.bin files. GGUF, PyTorch and safetensors files are not read.";
    let file = File::open(path).map_err(|error| fault(&format!("cannot be read: {error}"), other))?;
    let mut file = BufReader::new(file);
    if !matches!(integers(&mut file), Ok([MAGIC])) {
        return Err(fault("is not a Whisper model in the ggml format", other));
    }
    walk(&mut file).ok().flatten().ok_or_else(|| fault("is cut short or damaged", "Download or copy it again."))
}

fn walk(file: &mut BufReader<File>) -> io::Result<Option<Shape>> {
    let length = file.get_ref().metadata()?.len();
    let [vocabulary, audio_context, _, _, audio_layers, _, _, _, text_layers, _, _] = integers(file)?;
    if audio_context != 1500 || !(51_864..52_000).contains(&vocabulary) {
        return Ok(None);
    }
    let [bands, bins] = integers(file)?;
    file.seek_relative(i64::from(bands).saturating_mul(i64::from(bins) * 4))?;
    let [tokens] = integers(file)?;
    for _ in 0..tokens.min(vocabulary) {
        let [bytes] = integers(file)?;
        file.seek_relative(bytes.into())?;
    }
    let mut tensors = 0;
    while file.stream_position()? < length {
        let [rank, name_bytes, kind] = integers(file)?;
        let (1..=4, Some((block_weights, block_bytes))) = (rank, block(kind)) else { return Ok(None) };
        let mut weights = 1_i64;
        for _ in 0..rank {
            let [side] = integers(file)?;
            weights = weights.saturating_mul(side.into());
        }
        file.seek_relative((weights / block_weights).saturating_mul(block_bytes).saturating_add(name_bytes.into()))?;
        tensors += 1;
    }
    let expected = 11 + 15 * u64::from(audio_layers) + 24 * u64::from(text_layers);
    let is_whole = file.stream_position()? == length && tensors == expected;
    Ok(is_whole.then_some(Shape { vocabulary, audio_layers, text_layers }))
}

/// The weights and bytes in a block of each type: f32, f16, and the quantised ones from q4_0 to q6_k.
fn block(kind: u32) -> Option<(i64, i64)> {
    Some(match kind {
        0 => (1, 4),
        1 => (1, 2),
        2 => (32, 18),
        3 => (32, 20),
        6 => (32, 22),
        7 => (32, 24),
        8 => (32, 34),
        10 => (256, 84),
        11 => (256, 110),
        12 => (256, 144),
        13 => (256, 176),
        14 => (256, 210),
        _ => return None,
    })
}

fn integers<const N: usize>(file: &mut impl Read) -> io::Result<[u32; N]> {
    let mut bytes = [[0; 4]; N];
    file.read_exact(bytes.as_flattened_mut())?;
    Ok(bytes.map(u32::from_le_bytes))
}
