"""Fetch ibm-granite/granite-4.0-350m, or another Granite 4.0 model with attention
in every layer, from Hugging Face and write it as 8-bit GGUF for llama-server.

Usage: to_gguf.py MODEL OUT.gguf   (MODEL is a name on the hub, or a folder)
Needs: pip install gguf huggingface_hub safetensors ml_dtypes
"""
import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy bfloat16)
import numpy as np
from huggingface_hub import snapshot_download
from safetensors import safe_open

model, out = sys.argv[1:]
wanted = ["*.json", "*.jinja", "*.safetensors"]
folder = Path(model if Path(model).is_dir() else snapshot_download(model, allow_patterns=wanted))
config = json.loads((folder / "config.json").read_text())
tokenizer = json.loads((folder / "tokenizer.json").read_text())
heads, kv_heads = config["num_attention_heads"], config["num_key_value_heads"]
if not config["model_type"].startswith("granite") or "mamba" in config.get("layer_types", []):
    sys.exit(f"{model} is not a Granite model with attention in every layer")

writer = gguf.GGUFWriter(out, "granite")
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_block_count(config["num_hidden_layers"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_head_count(heads)
writer.add_head_count_kv(kv_heads)
writer.add_rope_freq_base(config["rope_theta"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
writer.add_attention_scale(config["attention_multiplier"])
writer.add_embedding_scale(config["embedding_multiplier"])
writer.add_residual_scale(config["residual_multiplier"])
writer.add_logit_scale(config["logits_scaling"])
writer.add_chat_template((folder / "chat_template.jinja").read_text())

vocabulary = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
# The marks around a call are added tokens too, and must stay in the text for the server's parser.
kinds = {
    token["content"]: gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED
    for token in tokenizer["added_tokens"]
}
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("dbrx")
writer.add_token_list(vocabulary)
writer.add_token_types([kinds.get(token, gguf.TokenType.NORMAL) for token in vocabulary])
writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
writer.add_bos_token_id(config["bos_token_id"])
writer.add_eos_token_id(config["eos_token_id"])
writer.add_add_bos_token(False)

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])


def add(name, tensor):
    kind = gguf.GGMLQuantizationType.Q8_0 if tensor.ndim == 2 else gguf.GGMLQuantizationType.F32
    writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), gguf.quantize(tensor, kind), raw_dtype=kind)


with safe_open(folder / "model.safetensors", "np") as weights:
    for name in weights.keys():
        tensor = weights.get_tensor(name).astype(np.float32)
        # llama.cpp rotates adjacent pairs, where transformers rotates the two halves of a head.
        if groups := {"q_proj": heads, "k_proj": kv_heads}.get(name.split(".")[-2]):
            tensor = tensor.reshape(groups, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        if "shared_mlp.input_linear" in name:
            gate, up = np.split(tensor, 2)
            add(name.replace("shared_mlp.input_linear", "mlp.gate_proj"), gate)
            add(name.replace("shared_mlp.input_linear", "mlp.up_proj"), up)
        else:
            add(name.replace("shared_mlp.output_linear", "mlp.down_proj"), tensor)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
