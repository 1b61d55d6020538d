"""The base model: its 8-bit graph, the families that it reads, and what it refuses."""

import math
import os
import subprocess
import sys

import numpy as np
import pytest

from eventwire.llm.local import transformer
from eventwire.llm.local.encoder import WordEncoder
from eventwire.llm.local.families import Checkpoint
from eventwire.llm.local.graph import open_session
from eventwire.schemas.errors import ConfigurationError
from eventwire.training.course import choose_encoder
from support.students import HEADS, LAYERS, WIDTH, write_encoder

IDS = np.arange(3, 40)


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("eventwire.llm.local.catalog.user_cache_path", lambda *_, **__: tmp_path / "cache")


def computed(folder):
    return open_session(transformer.build(Checkpoint("tiny", folder), [[LAYERS]], IDS)).run(None, {"ids": IDS})[0]


def plain_bert(tensors):
    def linear(name, x):
        return x @ tensors[f"{name}.weight"].T + tensors[f"{name}.bias"]

    def norm(name, x):
        standard = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
        return standard * tensors[f"{name}.LayerNorm.weight"] + tensors[f"{name}.LayerNorm.bias"]

    x = tensors["embeddings.word_embeddings.weight"][IDS] + tensors["embeddings.position_embeddings.weight"][: len(IDS)]
    x = norm("embeddings", x)
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        query, key, value = (
            linear(f"{layer}.attention.self.{part}", x).reshape(len(IDS), HEADS, -1)
            for part in ("query", "key", "value")
        )
        shares = np.exp(np.einsum("qhd,khd->hqk", query, key) / math.sqrt(WIDTH / HEADS))
        mixed = np.einsum("hqk,khd->qhd", shares / shares.sum(2, keepdims=True), value).reshape(len(IDS), -1)
        x = norm(f"{layer}.attention.output", x + linear(f"{layer}.attention.output.dense", mixed))
        wide = linear(f"{layer}.intermediate.dense", x)
        wide = wide * (1 + np.vectorize(math.erf)(wide / math.sqrt(2))) / 2
        x = norm(f"{layer}.output", x + linear(f"{layer}.output.dense", wide))
    return x


def as_distilbert(name):
    swaps = "encoder.layer transformer.layer self.query q_lin self.key k_lin self.value v_lin attention.output.dense "
    swaps += "attention.out_lin attention.output.LayerNorm sa_layer_norm intermediate.dense ffn.lin1 output.dense "
    words = iter(f"{swaps} ffn.lin2 output.LayerNorm output_layer_norm".split())
    for old, new in zip(words, words, strict=True):
        name = name.replace(old, new)
    return None if "token_type" in name else f"distilbert.{name}"


@pytest.mark.parametrize(
    "published",
    [
        {},
        {"rename": lambda name: "bert." + name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta")},
        {"rename": as_distilbert, "model_type": "distilbert", "dim": WIDTH, "n_heads": HEADS, "n_layers": LAYERS},
    ],
    ids=["bert", "first bert", "distilbert"],
)
def test_the_eight_bit_graph_computes_what_the_plain_formulas_do(tmp_path, published):
    expected = plain_bert(write_encoder(tmp_path, **published))
    assert abs(computed(tmp_path) - expected).mean() < 0.03 * abs(expected).mean()


def test_every_word_gets_a_vector_however_long_or_strange_the_sentence(tmp_path):
    write_encoder(tmp_path / "tiny")
    sentences = [[" Norvale", "."], [" " + "xyz" * 13] * 120, ["\u200b", " 😀"]]
    (vectors,) = WordEncoder(choose_encoder(str(tmp_path / "tiny"))).encode([sentences])
    assert vectors.shape == (124, WIDTH) and np.isfinite(vectors).all()


def test_an_encoder_of_another_kind_or_with_other_weights_is_refused(tmp_path):
    write_encoder(tmp_path / "chat", model_type="llama")
    with pytest.raises(ConfigurationError, match=r"cannot run this kind of model \(llama\)"):
        choose_encoder(str(tmp_path / "chat"))
    write_encoder(tmp_path / "tiny")
    trained_on = choose_encoder(str(tmp_path / "tiny"))
    write_encoder(tmp_path / "tiny", rename=lambda name: f"bert.{name}")
    with pytest.raises(ConfigurationError, match="not the one that the student was trained on"):
        WordEncoder(trained_on).part.get()


def test_running_a_student_imports_no_torch_and_leaves_no_device_id(tmp_path):
    write_encoder(tmp_path / "tiny")
    (home := tmp_path / "home").mkdir()
    script = (
        "import pathlib, sys; import eventwire.agents.strategies.student.agents, eventwire.llm.local.networks\n"
        "from eventwire.llm.local import families, graph, transformer\n"
        "graph.open_session(transformer.build(families.Checkpoint('tiny', pathlib.Path('tiny')), [[1]], [1, 5, 2]))\n"
        "sys.exit('torch' in sys.modules)"
    )
    own = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_", "CI"))}
    subprocess.run([sys.executable, "-c", script], env=own | {"HOME": str(home)}, check=True)
    assert not list(home.rglob("*"))
