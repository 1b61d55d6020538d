"""The base model: what it reads, what it keeps and what it refuses. tests/local/test_graphs.py checks its numbers."""

import os
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest

from eventwire.llm.local import transformer
from eventwire.llm.local.encoder import DEFAULT, KEPT_ROWS, WordEncoder, open_encoder
from eventwire.llm.local.families import Checkpoint
from eventwire.llm.local.graph import open_session
from eventwire.llm.local.runner import Runner
from eventwire.schemas.errors import ConfigurationError
from eventwire.training.course import choose_encoder
from support.students import WIDTH, write_encoder


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("eventwire.llm.local.catalog.user_cache_path", lambda *_, **__: tmp_path / "cache")


def encoded(folder, sentences=((" Norvale", " recalled", " kettles", "."),)):
    return next(WordEncoder(choose_encoder(str(folder))).encode([sentences]))


def test_the_first_berts_tensor_names_are_read(tmp_path):
    def as_first_published(name):
        return "bert." + name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta")

    write_encoder(tmp_path / "new")
    write_encoder(tmp_path / "old", rename=as_first_published)
    assert np.array_equal(encoded(tmp_path / "old"), encoded(tmp_path / "new"))


def test_a_tokens_vector_joins_the_means_of_groups_of_layers():
    folder = Path(__file__).parents[1] / "local/reference/bert"
    with np.load(folder / "expected.npz") as expected:
        ids, states = expected["ids"][0], expected["states"][:, 0]
    head = WordEncoder(DEFAULT.model_copy(update={"layers": ((1, 2), (2,))})).head
    (found,) = open_session(transformer.build(Checkpoint("tiny", folder), head, ids)).run(None, {"ids": ids})
    assert abs(found - np.hstack([(states[1] + states[2]) / 2, states[2]])).mean() < 0.03


def test_students_of_one_encoder_encode_an_article_once_and_only_the_latest_are_kept(tmp_path, monkeypatch):
    write_encoder(tmp_path / "tiny")
    runs, run = [], Runner.run
    monkeypatch.setattr(Runner, "run", lambda self, ids: runs.append(ids) or run(self, ids))

    def read(number):
        return next(open_encoder(choose_encoder(str(tmp_path / "tiny"))).encode([[[" Norvale", f" {number}"]]]))

    first = read(0).copy()
    read(0)[:] = 0
    assert np.array_equal(read(0), first)
    assert len(runs) == 1
    for number in range(1, KEPT_ROWS + 1):
        read(number)
    read(0)
    assert len(runs) == KEPT_ROWS + 2


def test_a_failure_is_not_kept(tmp_path, monkeypatch):
    write_encoder(tmp_path / "tiny")
    encoder, article = WordEncoder(choose_encoder(str(tmp_path / "tiny"))), [[" Norvale"]]
    with monkeypatch.context() as short_of_memory, pytest.raises(MemoryError):
        short_of_memory.setattr(Runner, "run", Mock(side_effect=MemoryError))
        next(encoder.encode([article]))
    assert next(encoder.encode([article])).shape == (1, WIDTH)


def test_every_word_gets_a_vector_however_long_or_strange_the_sentence(tmp_path):
    write_encoder(tmp_path / "tiny")
    sentences = [[" Norvale", "."], [" " + "xyz" * 13] * 120, ["\u200b", " 😀"]]
    vectors = encoded(tmp_path / "tiny", sentences)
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
        "from eventwire.llm.local import embedder, families, graph, transformer\n"
        "checkpoint = families.Checkpoint('tiny', pathlib.Path('tiny'))\n"
        "graph.open_session(transformer.build(checkpoint, embedder.head, [1, 5, 2]))\n"
        "sys.exit('torch' in sys.modules)"
    )
    own = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_", "CI"))}
    subprocess.run([sys.executable, "-c", script], env=own | {"HOME": str(home)}, check=True)
    assert not list(home.rglob("*"))
