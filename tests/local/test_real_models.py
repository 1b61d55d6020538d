"""Real networks. The first test downloads 91 MB once; the others run in CI, or where the default has been used."""

import os
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

import eventwire
from eventwire.cli.main import app
from eventwire.llm.local import catalog
from eventwire.llm.local.embedder import open_embedder
from eventwire.llm.local.model import open_local_model
from eventwire.schemas.local import Question, Statement

pytestmark = pytest.mark.local_model

ROOT = Path(__file__).parents[2]
needs_the_default = pytest.mark.skipif(
    not os.environ.get("CI") and not all(source.converted.is_dir() for source in catalog.ZERO_SHOT),
    reason="needs the default's 800 MB of models",
)


def test_embeddings_are_cosines_whatever_their_batch():
    texts = ["arrested", "detained", "banana", "", "word " * 2000]
    vectors = open_embedder().embed(texts)
    assert (vectors**2).sum(axis=1) == pytest.approx(1, abs=1e-4)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.2
    assert open_embedder().embed(texts[:1])[0] @ vectors[0] > 0.999
    assert open_embedder().embed([]).shape == (0, vectors.shape[1])


@needs_the_default
def test_the_networks_understand_a_sentence():
    model, text = open_local_model(), "Police arrested the café's owner in Port Ellery on Friday."
    questions = [Question("Who was arrested?", text), Question("What did the ship cost?", text), Question("Who?", "")]
    who, cost, nothing = (reading.answers for reading in model.answer("coding", questions))
    assert text[who[0].start : who[0].end].endswith("café's owner")
    assert who[0].odds > 0 > cost[0].odds
    assert nothing == []

    claims = [Statement(claim, text) for claim in ("Someone is detained.", "Two people marry.")]
    detained, married = model.entail("planning", claims)
    assert detained.odds > 0 > married.odds
    assert "".join(text[start:end] for start, end in detained.pieces) == text.replace(" ", "")


@needs_the_default
def test_the_default_models_fill_a_users_own_schema():
    texts = [
        "The stoppage by 300 dockers, led by Ana Reis, 52, began eight days ago.",
        "Lightning can strike the same tower twice.",
    ]
    Path("strikes.yaml").write_text(
        "types: {Strike: {description: Workers stop work in a dispute., roles: {strikers: {type: int}}}}"
    )
    records = {record.text: record for record in eventwire.extract(texts, schema="strikes.yaml")}
    (event,) = records[texts[0]].events
    assert (event.trigger.text, event.modality) == ("stoppage", "actual")
    assert [argument.value for argument in event.arguments["strikers"]] == [300]
    assert records[texts[1]].events == []


@needs_the_default
def test_one_kind_from_a_definitions_list_is_enough():
    (record,) = eventwire.extract(
        ["A kitchen fire gutted the rowing club on Sunday, and police are asking why."], zero_shot=True
    )
    assert "Disaster" in [event.event_type for event in record.events]


@needs_the_default
def test_the_readme_shows_what_the_demo_prints():
    command = ["extract", str(ROOT / "examples/articles.jsonl"), "--format", "pretty"]
    printed = CliRunner().invoke(app, command, env={"COLUMNS": "80"}, catch_exceptions=False).stdout
    shown = (ROOT / "README.md").read_text(encoding="utf-8").split("It prints:")[1].split("```")[1]

    def words(output):
        """Without ids, which depend on the file's path, and confidences, whose last digit depends on the processor."""
        return re.sub(r"\b[0-9a-f]{12}\b|\b[01]\.\d\d\b", "", output).split()

    assert words(printed) == words(shown)
