"""Write a tiny random model of each family, with what the `transformers` library computes from it.

That library needs an older `tokenizers` than Eventwire does, so its answers are kept here. To make them again, run this
file in an environment of its own, with torch and transformers.
"""

from pathlib import Path

import numpy as np
import torch
from transformers import AutoConfig, AutoModel, AutoModelForQuestionAnswering, AutoModelForSequenceClassification

SIZES = {"vocab_size": 20, "hidden_size": 32, "num_attention_heads": 2, "max_position_embeddings": 32}
BERT = SIZES | {"intermediate_size": 48, "num_hidden_layers": 1}
DEBERTA_V3 = {
    "max_position_embeddings": 512,
    "position_buckets": 16,
    "relative_attention": True,
    "position_biased_input": False,
    "pos_att_type": ["p2c", "c2p"],
    "share_att_key": True,
    "norm_rel_ebd": "layer_norm",
    "pooler_hidden_size": 32,
}
MODELS = {
    "bert": (AutoModel, BERT | {"num_hidden_layers": 2}),
    "distilbert": (AutoModelForQuestionAnswering, SIZES | {"hidden_dim": 48, "num_hidden_layers": 1}),
    "roberta": (AutoModelForQuestionAnswering, BERT | {"num_hidden_layers": 3}),
    "xlm-roberta": (AutoModel, BERT),
    "camembert": (AutoModel, BERT),
    "deberta-v2": (AutoModelForSequenceClassification, BERT | DEBERTA_V3 | {"num_hidden_layers": 7}),
}


def randomise(model):
    """A new model's biases are 0 and its attention is even, which would hide most mistakes."""
    for name, tensor in model.named_parameters():
        if name.lower().endswith("norm.weight"):
            tensor.normal_(1, 0.1)
        else:
            tensor.normal_(0, 1 if "embeddings" in name and tensor.ndim == 2 else 0.12)


@torch.no_grad()
def write(family, task, sizes):
    torch.manual_seed(0)
    model = task.from_config(AutoConfig.for_model(family, **sizes), attn_implementation="eager").eval()
    randomise(model)
    folder = Path(__file__).with_name(family)
    model.half().save_pretrained(folder)
    ids = torch.randint(3, SIZES["vocab_size"], (2, 20))
    found = model.float()(ids, output_hidden_states=True, output_attentions=True)
    expected = {"states": torch.stack(found.hidden_states), "attention": torch.cat(found.attentions, dim=1)}
    if "logits" in found:
        expected["logits"] = found.logits
    elif "start_logits" in found:
        expected["logits"] = torch.stack([found.start_logits, found.end_logits], dim=2)
    np.savez(folder / "expected.npz", ids=ids, **{name: tensor.half() for name, tensor in expected.items()})


if __name__ == "__main__":
    for family, (task, sizes) in MODELS.items():
        write(family, task, sizes)
