"""A Llama-style chat model in safetensors, rewritten as the GGUF file that OpenVINO GenAI reads."""

import json
from pathlib import Path

import gguf
import numpy as np

from .weights import Weights

FILE = "model.gguf"

_SMALL = 1024
"""A model narrower than this is ruined by 4-bit weights, and is small enough in 8."""

_LAYER = {
    "input_layernorm": "attn_norm",
    "self_attn.q_proj": "attn_q",
    "self_attn.k_proj": "attn_k",
    "self_attn.v_proj": "attn_v",
    "self_attn.o_proj": "attn_output",
    "post_attention_layernorm": "ffn_norm",
    "mlp.gate_proj": "ffn_gate",
    "mlp.up_proj": "ffn_up",
    "mlp.down_proj": "ffn_down",
}


def convert(published: Path, folder: Path) -> None:
    config = json.loads((published / "config.json").read_bytes())
    if config.get("model_type") != "llama" or config.get("rope_scaling"):
        raise ValueError(f"its architecture ({config.get('model_type')}) is not plain Llama")
    if "<|im_start|>" not in str(json.loads((published / "tokenizer_config.json").read_bytes()).get("chat_template")):
        raise ValueError("its chat template is not ChatML")
    weights = Weights(published)
    heads = {"attn_q": config["num_attention_heads"], "attn_k": config["num_key_value_heads"]}
    small = config["hidden_size"] < _SMALL
    eight, four = gguf.GGMLQuantizationType.Q8_0, gguf.GGMLQuantizationType.Q4_0

    writer = gguf.GGUFWriter(folder / FILE, "llama")
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0 if small else gguf.LlamaFileType.MOSTLY_Q4_0)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(heads["attn_q"])
    writer.add_head_count_kv(heads["attn_k"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // heads["attn_q"])
    _add_vocabulary(writer, published, config["bos_token_id"], config["eos_token_id"])

    def add(name: str, source: str, kind: gguf.GGMLQuantizationType, rotary_heads: int = 0) -> None:
        tensor = weights[f"{source}.weight"]
        if rotary_heads:
            # GGUF interleaves the two halves of each head's rotary dimensions.
            tensor = tensor.reshape(rotary_heads, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        if tensor.ndim == 1:
            writer.add_tensor(f"{name}.weight", tensor)
        else:
            writer.add_tensor(f"{name}.weight", gguf.quantize(np.ascontiguousarray(tensor), kind), raw_dtype=kind)

    add("token_embd", "model.embed_tokens", eight)
    add("output_norm", "model.norm", eight)
    if "lm_head.weight" in weights:
        add("output", "lm_head", eight)
    for number in range(config["num_hidden_layers"]):
        for source, name in _LAYER.items():
            add(f"blk.{number}.{name}", f"model.layers.{number}.{source}", eight if small else four, heads.get(name, 0))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_vocabulary(writer: gguf.GGUFWriter, published: Path, first: int, last: int) -> None:
    tokenizer = json.loads((published / "tokenizer.json").read_bytes())
    control = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | control
    tokens = sorted(ids, key=ids.__getitem__)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in control else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(first)
    writer.add_eos_token_id(last)
    writer.add_pad_token_id(last)
    writer.add_unk_token_id(0)
