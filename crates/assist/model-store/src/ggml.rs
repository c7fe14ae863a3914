//! From Whisper as the hub publishes it to whisper.cpp's ggml file: little-endian, with 32-bit integers and no padding.

use std::{collections::BTreeMap, error::Error};

use half::{f16, slice::HalfFloatSliceExt};
use safetensors::{Dtype, SafeTensors, tensor::TensorView};
use serde::Deserialize;

const MAGIC: usize = 0x6767_6d6c;

/// The keys of `config.json` that make the header, in its order.
const SIZES: [&str; 10] = [
    "vocab_size",
    "max_source_positions",
    "d_model",
    "encoder_attention_heads",
    "encoder_layers",
    "max_target_positions",
    "d_model",
    "decoder_attention_heads",
    "decoder_layers",
    "num_mel_bins",
];

/// Parts of a tensor's published name, and what whisper.cpp calls them.
const RENAMES: [(&str, &str); 17] = [
    ("model.", ""),
    (".layers.", ".blocks."),
    (".self_attn.", ".attn."),
    (".encoder_attn.", ".cross_attn."),
    (".self_attn_layer_norm.", ".attn_ln."),
    (".encoder_attn_layer_norm.", ".cross_attn_ln."),
    (".final_layer_norm.", ".mlp_ln."),
    (".q_proj.", ".query."),
    (".k_proj.", ".key."),
    (".v_proj.", ".value."),
    (".out_proj.", ".out."),
    (".fc1.", ".mlp.0."),
    (".fc2.", ".mlp.2."),
    ("encoder.layer_norm.", "encoder.ln_post."),
    ("decoder.layer_norm.", "decoder.ln."),
    (".embed_positions.weight", ".positional_embedding"),
    (".embed_tokens.", ".token_embedding."),
];

type Outcome<T> = Result<T, Box<dyn Error>>;

/// The ggml file, with 16-bit weights, for the contents of a [`crate::Whisper`]'s published files.
pub(crate) fn convert(files: &[Vec<u8>]) -> Outcome<Vec<u8>> {
    #[derive(Deserialize)]
    struct Preprocessor {
        mel_filters: Vec<Vec<f32>>,
    }
    let [config, preprocessor, vocabulary, weights] = files else { return Err("it needs four files".into()) };
    let mut out = Vec::with_capacity(weights.len() / 9 * 5);

    let config: serde_json::Value = serde_json::from_slice(config)?;
    integers(&mut out, [MAGIC]);
    for key in SIZES {
        integers(&mut out, [config[key].as_u64().ok_or_else(|| format!("config.json lacks {key}"))? as usize]);
    }
    integers(&mut out, [1]);

    let Preprocessor { mel_filters } = serde_json::from_slice(preprocessor)?;
    integers(&mut out, [mel_filters.len(), mel_filters.first().map_or(0, Vec::len)]);
    out.extend(mel_filters.iter().flatten().flat_map(|weight| weight.to_le_bytes()));

    write_tokens(&mut out, serde_json::from_slice(vocabulary)?)?;
    // Sorted, so that the file's checksum is always the same.
    for (name, tensor) in BTreeMap::from_iter(SafeTensors::deserialize(weights)?.tensors()) {
        write_tensor(&mut out, &RENAMES.iter().fold(name, |name, (old, new)| name.replace(old, new)), &tensor)?;
    }
    Ok(out)
}

fn write_tokens(out: &mut Vec<u8>, mut vocabulary: BTreeMap<String, usize>) -> Outcome<()> {
    // GPT-2 spells a printable byte as itself, and the others, in rising order, from U+0100 on.
    let (plain, moved): (Vec<u8>, Vec<u8>) = (0..=255).partition(|byte| matches!(byte, 33..=126 | 161..=172 | 174..));
    let plain = plain.into_iter().map(|byte| (char::from(byte), byte));
    let alphabet: BTreeMap<char, u8> = plain.chain(('\u{100}'..).zip(moved)).collect();
    // The loader adds the special tokens.
    vocabulary.remove("<|endoftext|>");
    integers(out, [vocabulary.len()]);
    for token in BTreeMap::from_iter(vocabulary.into_iter().map(|(token, id)| (id, token))).into_values() {
        let bytes: Option<Vec<u8>> = token.chars().map(|letter| alphabet.get(&letter).copied()).collect();
        let bytes = bytes.ok_or_else(|| format!("the token {token} is not spelt in bytes"))?;
        integers(out, [bytes.len()]);
        out.extend(bytes);
    }
    Ok(())
}

fn write_tensor(out: &mut Vec<u8>, name: &str, tensor: &TensorView) -> Outcome<()> {
    if tensor.dtype() != Dtype::F32 {
        return Err(format!("{name} is not of 32-bit floats").into());
    }
    let mut shape = tensor.shape().to_vec();
    let halved = shape.len() > 1 && !name.ends_with("positional_embedding");
    if name.starts_with("encoder.conv") && name.ends_with("bias") {
        shape.push(1);
    }
    integers(out, [shape.len(), name.len(), usize::from(halved)]);
    integers(out, shape.into_iter().rev());
    out.extend(name.as_bytes());
    if halved {
        let singles: Vec<f32> = tensor.data().as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect();
        let mut halves = vec![f16::ZERO; singles.len()];
        halves.convert_from_f32_slice(&singles);
        out.extend(halves.into_iter().flat_map(f16::to_le_bytes));
    } else {
        out.extend(tensor.data());
    }
    Ok(())
}

fn integers(out: &mut Vec<u8>, values: impl IntoIterator<Item = usize>) {
    out.extend(values.into_iter().flat_map(|value| (value as u32).to_le_bytes()));
}
