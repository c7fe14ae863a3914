"""Downloads SmolLM2 or SmolVLM and writes it as GGUF files for Ollama, with no need of PyTorch.

Usage: convert.py MODEL FOLDER. It leaves chat.gguf there, or vision.gguf and vision-encoder.gguf.
"""

import hashlib
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401 (teaches numpy the weights' type, bfloat16)
import numpy as np
from huggingface_hub import snapshot_download
from safetensors import safe_open

Kind = gguf.GGMLQuantizationType

# Each with its repository, the SHA-256 of its weights, and how finely they are kept. Four bits are faster than eight.
MODELS = {
    "smollm2-360m": (
        "HuggingFaceTB/SmolLM2-360M-Instruct",
        "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e",
        Kind.Q8_0,
    ),
    "smollm2-1.7b": (
        "HuggingFaceTB/SmolLM2-1.7B-Instruct",
        "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8",
        Kind.Q4_0,
    ),
    "smolvlm-256m": (
        "HuggingFaceTB/SmolVLM-256M-Instruct",
        "74dea5904032e5ae99a2e0eef5179e6ac0f1dedc3ab0c7c2a5d4d387c843203e",
        Kind.Q8_0,
    ),
}

Config = dict[str, Any]


def fetch(repository: str, sha256: str, into: Path) -> Path:
    folder = into / repository
    snapshot_download(
        repository, allow_patterns=["config.json", "tokenizer.json", "model.safetensors"], local_dir=folder
    )
    digest = hashlib.sha256()
    with (folder / "model.safetensors").open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    if digest.hexdigest() != sha256:
        sys.exit(
            f"{repository} does not have the expected weights.\nDelete {folder}, check HF_ENDPOINT, and try again."
        )
    return folder


def read(path: Path) -> Config:
    return json.loads(path.read_text(encoding="utf-8"))


def tensors(folder: Path, of_encoder: bool) -> Iterator[tuple[str, np.ndarray]]:
    """Those of the picture encoder, or else those of the language model."""
    with safe_open(folder / "model.safetensors", framework="numpy") as file:
        for name in file.keys():  # noqa: SIM118 (it is no dict)
            if name.startswith(("model.vision_model.", "model.connector.")) == of_encoder:
                yield name.replace("text_model.", ""), file.get_tensor(name).astype(np.float32)


def add(writer: gguf.GGUFWriter, names: gguf.TensorNameMap, name: str, values: np.ndarray, kind: Kind) -> None:
    stored = names.get_name(name, try_suffixes=(".weight", ".bias"))
    if stored is None:
        sys.exit(f"GGUF has no name for the tensor {name}.")
    is_matrix = values.ndim == 2 and "position_embedding" not in name
    kind = (Kind.Q8_0 if "embed_tokens" in name else kind) if is_matrix else Kind.F32
    writer.add_tensor(stored, gguf.quantize(values, kind), raw_dtype=kind)


def finish(writer: gguf.GGUFWriter, kind: Kind) -> None:
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{kind.name}"])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def add_tokenizer(writer: gguf.GGUFWriter, tokenizer: Config, last_token: str) -> None:
    special = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | special
    tokens = sorted(ids, key=ids.get)
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])
    writer.add_bos_token_id(ids["<|im_start|>"])
    writer.add_eos_token_id(ids[last_token])
    writer.add_add_bos_token(False)


def write_language_model(folder: Path, config: Config, last_token: str, kind: Kind, path: Path) -> None:
    heads, key_heads = config["num_attention_heads"], config["num_key_value_heads"]
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_name(folder.name)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(key_heads)
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_dimension_count(config["hidden_size"] // heads)
    writer.add_rope_freq_base(config["rope_theta"])
    add_tokenizer(writer, read(folder / "tokenizer.json"), last_token)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, values in tensors(folder, of_encoder=False):
        # The rotary embedding pairs a head's two halves in these files, and neighbouring rows in GGUF.
        if count := {"q_proj": heads, "k_proj": key_heads}.get(name.split(".")[-2]):
            values = values.reshape(count, 2, -1, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
        add(writer, names, name, values, kind)
    finish(writer, kind)


def write_encoder(folder: Path, config: Config, kind: Kind, path: Path) -> None:
    vision = config["vision_config"]
    writer = gguf.GGUFWriter(path, "clip")
    writer.add_type(gguf.GGUFType.MMPROJ)
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type(gguf.VisionProjectorType.IDEFICS3)
    writer.add_vision_projection_dim(config["text_config"]["hidden_size"])
    writer.add_vision_projector_scale_factor(config["scale_factor"])
    writer.add_vision_image_size(vision["image_size"])
    writer.add_vision_patch_size(vision["patch_size"])
    writer.add_vision_embedding_length(vision["hidden_size"])
    writer.add_vision_feed_forward_length(vision["intermediate_size"])
    writer.add_vision_block_count(vision["num_hidden_layers"])
    writer.add_vision_head_count(vision["num_attention_heads"])
    writer.add_vision_attention_layernorm_eps(vision["layer_norm_eps"])
    writer.add_vision_use_gelu(True)
    writer.add_vision_image_mean([0.5] * 3)
    writer.add_vision_image_std([0.5] * 3)
    # One tile for each picture. The model's own setting makes 17, which takes minutes on a CPU.
    writer.add_vision_preproc_image_size(0)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.MMPROJ, vision["num_hidden_layers"])
    for name, values in tensors(folder, of_encoder=True):
        add(writer, names, name, values, kind)
    finish(writer, kind)


def main(model: str, out: Path) -> None:
    repository, sha256, kind = MODELS[model]
    folder = fetch(repository, sha256, out)
    config = read(folder / "config.json")
    if "vision_config" in config:
        write_language_model(folder, config["text_config"], "<end_of_utterance>", kind, out / "vision.gguf")
        write_encoder(folder, config, kind, out / "vision-encoder.gguf")
    else:
        write_language_model(folder, config, "<|im_end|>", kind, out / "chat.gguf")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
