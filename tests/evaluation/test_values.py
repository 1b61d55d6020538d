"""Numbers, choices and modality are scored, and a label may be a value without a span."""

import json
from pathlib import Path

import pytest

from eventwire.cli import eval as command
from eventwire.settings.all import Settings

SCHEMA = """
types:
  Raid:
    description: A force raids a place.
    roles:
      authority: {choices: [police, military]}
      deaths: {type: int}
      time: when it happened
"""
TEXT = "Troops raided the home of a man, 61, and killed two on Friday."


def quoted(words, value=None):
    return {"text": words, "start": TEXT.index(words), "end": TEXT.index(words) + len(words), "value": value}


FOUND = {"authority": [quoted("Troops", "military")], "deaths": [quoted("two", 2)], "time": [quoted("Friday", "2025")]}


@pytest.fixture(params=["raids.yaml", "news"], ids=["with the schema", "without it"])
def evaluate(request):
    def run(arguments, as_json=True, **label):
        Path("raids.yaml").write_text(SCHEMA)
        event = {"event_type": "Raid", "trigger": "raided"}
        for name, own in {
            "found": {"arguments": FOUND, "modality": "actual"},
            "labels": {"arguments": arguments} | label,
        }.items():
            Path(name).write_text(json.dumps({"text": TEXT, "events": [event | own]}))
        settings = Settings(schema=request.param, output="out")
        command.evaluate.__wrapped__(Path("labels"), settings, predictions=[Path("found")], as_json=as_json)
        printed = Path("out").read_text(encoding="utf-8")
        return json.loads(printed)["runs"][0] if as_json else printed

    return run


def test_changed_values_and_modality_lower_their_own_scores(evaluate):
    changed = FOUND | {"authority": [quoted("Troops", "police")], "deaths": [quoted("two", 3)]}
    run = evaluate(changed, modality="negated")
    assert (run["scores"]["AC"]["f1"], run["scores"]["AV"]["matched"], run["scores"]["MC"]["f1"]) == (100, 1, 0)
    assert {role: score["f1"] for role, score in run["values"].items()} == {
        "Raid.authority": 0,
        "Raid.deaths": 0,
        "Raid.time": 100,
    }
    tables = {table["name"]: table["counts"] for table in run["confusions"]}
    assert tables["Raid.authority"] == {"police": {"military": 1}}
    assert tables["modality"] == {"negated": {"actual": 1}}
    assert "Raid.authority: labels down" in evaluate(changed, as_json=False)


@pytest.mark.parametrize("deaths", [2, 2.0, "two", "2", {"value": 2}])
def test_a_label_may_be_a_value_without_a_span(evaluate, deaths):
    scores = evaluate({"authority": ["Military"], "deaths": [deaths], "time": ["Friday"]})["scores"]
    assert {score["f1"] for score in scores.values()} == {100}
    assert scores["AV"]["labelled"] == 2
    assert "MC" not in scores


def test_a_number_is_not_looked_for_inside_another(evaluate):
    run = evaluate({"deaths": [1]})
    assert [run["scores"][name]["matched"] for name in ("AC", "AV")] == [0, 0]
    assert run["values"]["Raid.deaths"]["labelled"] == 1
