"""`doctor` has a remote model extract one sentence."""

import json

import pytest

from eventwire.service.diagnosis import diagnose
from support.fleet import configured
from support.model_server import completion, error, script

PLAN = json.dumps([{"trigger": "stole", "event_type": "Databreach", "confidence": 0.9}])
WORKING = script(planning=PLAN, coding='Databreach(mention="stole", victim=["Acme Freight"])')


def finding(model, **settings):
    return list(diagnose(configured(model, db=":memory:", **settings)))[-1]


def test_it_shows_the_event_of_a_model_that_refuses_small_limits(model):
    refusal = error(400, "Invalid 'max_output_tokens': integer below minimum value")
    model.respond = lambda asked: refusal if asked.body["max_tokens"] <= 16 else WORKING(asked)
    found = finding(model, schema="ace05")
    assert found.healthy
    assert 'Databreach "stole", victim: Acme Freight' in found.message


@pytest.mark.parametrize(
    ("answer", "healthy", "words"),
    [
        ("Hello! How can I help?", False, "could not be read"),
        (completion("", "length"), False, "cut off"),
        (error(413, "Request too large: Limit 500, Requested 9000"), False, "Limit 500"),
        ("[]", True, "found no event"),
    ],
)
def test_an_answer_to_a_tiny_prompt_is_not_enough(model, answer, healthy, words):
    model.respond = script(planning=answer)
    found = finding(model)
    assert (found.healthy, words in found.message) == (healthy, True)


def test_a_faulty_schema_does_not_hide_the_models_finding(model):
    model.respond = WORKING
    findings = diagnose(configured(model, db=":memory:", schema="missing.py"))
    assert [found.part for found in findings if not found.healthy] == ["schema"]


def test_a_model_that_the_sample_did_not_need_is_still_tried(model):
    model.respond = lambda asked: error(404, "no such model") if asked.body["model"] == "typo" else WORKING(asked)
    found = finding(model, retrieval_model="typo")
    assert (found.healthy, "no such model" in found.message) == (False, True)
