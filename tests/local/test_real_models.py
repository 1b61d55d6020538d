"""Real networks. The first two tests download 362 MB once; the others run only where the default has been used."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from typer.testing import CliRunner

import eventwire
from eventwire.cli.main import app
from eventwire.llm.local import catalog
from eventwire.llm.local.embedder import open_embedder
from eventwire.llm.local.model import open_local_model
from eventwire.schemas.errors import ContextOverflow
from eventwire.schemas.local import Question, Statement
from eventwire.schemas.model import Request, metered

pytestmark = pytest.mark.local_model

ROOT = Path(__file__).parents[2]
SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"
needs_the_default = pytest.mark.skipif(
    not all(source.converted.is_dir() for source in catalog.sources(None)),
    reason="needs the default's 1.8 GB of models",
)


def test_the_chat_model_answers_follows_a_schema_and_counts():
    model, calls = open_local_model(SMALL), []
    form = {"type": "object", "properties": {"city": {"enum": ["Paris", "Rome"]}}, "required": ["city"]}
    with metered(calls.append):
        reply = model.complete(Request("coding", "Answer in JSON.", "What is the capital of France?", 30, form))
    assert json.loads(reply.text) == {"city": "Paris"}
    assert [(call.agent, call.model, call.prompt_tokens > 10) for call in calls] == [("coding", SMALL, True)]

    # Lines with a long common opening once overwrote each other's cache.
    pairs = {"France": "Paris", "Italy": "Rome", "Japan": "Tokyo"}
    opening = "A list of countries and their capital cities, for use in schools.\n" * 3 + "The capital of"
    beginnings = [f"{opening} {country} is" for country in pairs]
    with ThreadPoolExecutor(2) as pool:
        for replies in pool.map(lambda _: model.finish_lines("retrieval", beginnings, 3), range(2)):
            assert [reply.text.split()[0].strip(".,") for reply in replies] == list(pairs.values())

    with pytest.raises(ContextOverflow):
        model.complete(Request("planning", "", "word " * 9000))


def test_embeddings_are_cosines_whatever_their_batch():
    texts = ["arrested", "detained", "banana", "", "word " * 2000]
    vectors = open_embedder().embed(texts)
    assert (vectors**2).sum(axis=1) == pytest.approx(1, abs=1e-4)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.2
    assert open_embedder().embed(texts[:1])[0] @ vectors[0] > 0.999
    assert open_embedder().embed([]).shape == (0, vectors.shape[1])


@needs_the_default
def test_the_networks_understand_a_sentence():
    model, text = open_local_model(None), "Police arrested the café's owner in Port Ellery on Friday."
    prompts = [f"{text}\n\nDoes this sentence describe {what}?" for what in ("an arrest", "a very happy wedding")]
    arrest, wedding = model.choose("planning", prompts, ["Yes", "No"])
    assert arrest[0] > arrest[1]
    assert wedding[0] < wedding[1]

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
    (record,) = eventwire.extract(["A kitchen fire gutted the rowing club on Sunday, and police are asking why."])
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
