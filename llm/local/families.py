"""The kinds of encoder that can be run, all read under BERT's names."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from ...schemas.errors import ConfigurationError
from ...schemas.local import Floats
from .weights import Weights

_FIRST_POSITION = {"bert": 0, "distilbert": 0, "roberta": 2, "xlm-roberta": 2, "camembert": 2, "deberta-v2": 0}
_PREFIXES = ("", "bert.", "distilbert.", "roberta.", "deberta.")
_OWN_NAMES = {
    "distilbert": {
        "encoder.layer": "transformer.layer",
        "attention.self.query": "attention.q_lin",
        "attention.self.key": "attention.k_lin",
        "attention.self.value": "attention.v_lin",
        "attention.output.dense": "attention.out_lin",
        "attention.output.LayerNorm": "sa_layer_norm",
        "intermediate.dense": "ffn.lin1",
        "output.dense": "ffn.lin2",
        "output.LayerNorm": "output_layer_norm",
    },
    "deberta-v2": {f"self.{part}": f"self.{part}_proj" for part in ("query", "key", "value")},
}


def standard_config(name: str, config: dict[str, Any]) -> dict[str, Any]:
    """Raises for a model that `transformer.py` would compute wrongly."""
    family = str(config.get("model_type"))
    if family == "distilbert":
        sizes = {"hidden_size": "dim", "num_attention_heads": "n_heads", "num_hidden_layers": "n_layers"}
        config = config | {ours: config[theirs] for ours, theirs in sizes.items()}
    is_plain = config.get("hidden_act", config.get("activation")) == "gelu"
    if family == "deberta-v2":
        is_plain &= bool(config.get("share_att_key")) and not config.get("conv_kernel_size")
    else:
        is_plain &= config.get("position_embedding_type", "absolute") == "absolute"
    if family not in _FIRST_POSITION or not is_plain:
        raise ConfigurationError(
            f"--encoder {name}: Eventwire cannot run this kind of model ({family[:40]}); "
            "use a BERT, DistilBERT, RoBERTa, XLM-RoBERTa, CamemBERT or DeBERTa-v3 model in safetensors"
        )
    return {"layer_norm_eps": 1e-12} | config


class Checkpoint:
    """A published model's tensors, whatever task it was saved with."""

    def __init__(self, name: str, folder: Path) -> None:
        self.config = standard_config(name, json.loads((folder / "config.json").read_bytes()))
        family = self.config["model_type"]
        self.is_relative = family == "deberta-v2"
        self.first_position = _FIRST_POSITION[family]
        self._weights = Weights(folder)
        self._names = _OWN_NAMES.get(family, {})
        found = (prefix for prefix in _PREFIXES if f"{prefix}embeddings.word_embeddings.weight" in self._weights)
        self._prefix = next(found, "")

    def __contains__(self, name: str) -> bool:
        return self._published(name) in self._weights

    def __getitem__(self, name: str) -> Floats:
        return self._weights[self._published(name)]

    def task_tensor(self, name: str) -> Floats:
        """One that lies outside the encoder, such as a classifier's."""
        return self._weights[name]

    def distance_vectors(self, reach: int) -> Floats:
        """DeBERTa's embedding of each distance from -reach to reach: exact when near, in growing steps when far."""
        table = self["encoder.rel_embeddings.weight"]
        table = table - table.mean(axis=1, keepdims=True)
        table = table / np.sqrt(table.var(axis=1, keepdims=True) + self.config["layer_norm_eps"])
        table = table * self["encoder.LayerNorm.weight"] + self["encoder.LayerNorm.bias"]
        buckets, longest = self.config["position_buckets"], self.config["max_position_embeddings"]
        exact = buckets // 2
        offsets = np.arange(-reach, reach + 1)
        steps = np.log(np.maximum(abs(offsets), 1) / exact) / np.log((longest - 1) / exact) * (exact - 1)
        rows = np.where(abs(offsets) <= exact, offsets, np.sign(offsets) * (exact + np.ceil(steps)))
        vectors: Floats = table[rows.astype(int) + buckets]
        return vectors

    def _published(self, name: str) -> str:
        for ours, theirs in self._names.items():
            name = name.replace(ours, theirs)
        name = self._prefix + name
        older = name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta")
        return older if older in self._weights else name
