"""A tiny encoder with random weights, and invented sentences to train on it. No score from it is an accuracy."""

import json
import random
import string

import numpy as np
from safetensors.numpy import save_file

SCHEMA = """
types:
  Recall:
    description: A maker recalls a product.
    roles:
      company: who recalls it
      product: what is recalled
      units: {type: int}
      hazard: {type: choice, choices: [fire, injury], many: false}
      forced: {type: bool, many: false}
  Strike:
    description: Workers strike.
    roles:
      strikers: who strikes
      employer: whose workers they are
"""
FIRMS = ["Norvale", "Quillon", "Brenmark", "Tidewell", "Harlow", "Ostrea"]
PRODUCTS = ["kettles", "toy cars", "ladders", "heaters"]
REASONS = {"that overheat": "fire", "that smoke": "fire", "that snap": "injury", "that cut": "injury"}
QUIET = ["praised", "sold", "showed", "painted"]
WIDTH, LAYERS, HEADS = 48, 2, 4

_WORDS = " ".join([*FIRMS, *PRODUCTS, *REASONS, *QUIET, "recalled voluntarily was ordered and drivers walked out"])


def labelled_sentence(number):
    """A recall, a strike whose two roles overlap, or nothing, in turn."""
    rng = random.Random(number)
    firm, product, reason, units = rng.choice(FIRMS), rng.choice(PRODUCTS), rng.choice(list(REASONS)), 100 + number
    forced = rng.random() < 0.5
    if number % 3 == 0:
        text = f"{firm} {'was ordered and' if forced else 'voluntarily'} recalled {units} {product} {reason}."
        arguments = {"company": firm, "product": product, "units": units, "hazard": REASONS[reason], "forced": forced}
        arguments["units"] = {"text": str(units), "value": units}
        events = [{"event_type": "Recall", "trigger": "recalled", "arguments": arguments}]
    elif number % 3 == 1:
        text = f"{units} {firm} drivers walked out."
        arguments = {"strikers": f"{firm} drivers", "employer": firm}
        events = [{"event_type": "Strike", "trigger": "walked out", "arguments": arguments}]
    else:
        text, events = f"{firm} {rng.choice(QUIET)} {units} {product}.", []
    return {"id": str(number), "text": text, "events": events}


def bert_tensors(vocabulary_size, seed=0):
    rng = np.random.default_rng(seed)
    tensors = {
        f"embeddings.{name}_embeddings.weight": rng.normal(size=(rows, WIDTH)) * scale
        for name, rows, scale in (("word", vocabulary_size, 1), ("position", 512, 0.1), ("token_type", 2, 0))
    }
    shapes = {f"attention.self.{part}": (WIDTH, WIDTH) for part in ("query", "key", "value")}
    shapes |= {"attention.output.dense": (WIDTH, WIDTH), "intermediate.dense": (96, WIDTH), "output.dense": (WIDTH, 96)}
    norms = ["embeddings"]
    for layer in range(LAYERS):
        norms += [f"encoder.layer.{layer}.attention.output", f"encoder.layer.{layer}.output"]
        for name, shape in shapes.items():
            tensors[f"encoder.layer.{layer}.{name}.weight"] = rng.normal(size=shape) * 0.1
            tensors[f"encoder.layer.{layer}.{name}.bias"] = rng.normal(size=shape[0]) * 0.1
    for name in norms:
        tensors[f"{name}.LayerNorm.weight"] = 1 + rng.normal(size=WIDTH) * 0.1
        tensors[f"{name}.LayerNorm.bias"] = rng.normal(size=WIDTH) * 0.1
    tensors["embeddings.LayerNorm.bias"][0] = 8  # an outlier, as real encoders have
    return {name: tensor.astype(np.float32) for name, tensor in tensors.items()}


def write_encoder(folder, rename=lambda name: name, **config):
    """Returns its tensors under BERT's names. `rename` gives a tensor's published name, or None to leave it out."""
    characters = string.ascii_letters + string.digits + string.punctuation
    pieces = ["[UNK]", "[CLS]", "[SEP]", *characters, *(f"##{letter}" for letter in characters), *_WORDS.split()]
    vocabulary = {piece: number for number, piece in enumerate(dict.fromkeys(pieces))}
    model = {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##", "vocab": vocabulary}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": model | {"max_input_chars_per_word": 100},
    }
    usual = {"model_type": "bert", "hidden_act": "gelu", "hidden_size": WIDTH}
    usual |= {"num_attention_heads": HEADS, "num_hidden_layers": LAYERS}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    (folder / "config.json").write_text(json.dumps(usual | config))
    tensors = bert_tensors(len(vocabulary))
    save_file({rename(name): tensor for name, tensor in tensors.items() if rename(name)}, folder / "model.safetensors")
    return tensors
