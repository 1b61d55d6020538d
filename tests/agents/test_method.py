"""The two loops, and what Eventwire adds to them."""

import json
import re
from dataclasses import dataclass, field
from typing import Literal

import pytest

import eventwire
from support.model_server import script

T = "Hackers stole 500 records from Acme on Friday."


def plan(*items):
    return json.dumps([{"trigger": trigger, "event_type": name, "confidence": value} for trigger, name, value in items])


def asked_for(asked):
    return re.findall(r'^h(\d+): (\w+), trigger "(.*?)"', asked.user, re.MULTILINE)


def bare(asked):
    return "\n".join(f"h{number} = {name}(mention={trigger!r})" for number, name, trigger in asked_for(asked))


RIVALS = plan(("stole", "Ransom", 0.9), ("stole", "Phishing", 0.7), ("stole", "Databreach", 0.5))


def test_t_attempts_then_the_next_of_k_hypotheses(model, extract):
    def always_new_nonsense(asked):
        return bare(asked) if "Databreach" in asked.user else f"h1 = Nonsense{len(model.requests)}(mention='stole')"

    model.respond = script(planning=RIVALS, coding=always_new_nonsense)
    (event,) = extract(T)[0].events
    assert (event.event_type, event.confidence) == ("Databreach", 0.5)
    assert [asked_for(each)[0][1] for each in model.asked("coding")] == ["Ransom"] * 3 + ["Phishing"] * 3 + [
        "Databreach"
    ]
    model.requests.clear()
    assert extract(T, hypotheses=2, attempts=2)[0].events == []
    assert len(model.asked("coding")) == 4


def test_a_trigger_that_does_not_fit_falls_back(model, extract):
    model.respond = script(
        planning=RIVALS, coding=bare, verification=lambda asked: "[]" if "Databreach" in asked.user else '["No."]'
    )
    assert [each.event_type for each in extract(T)[0].events] == ["Databreach"]
    assert len(model.asked("verification")) == 3, "the same question is never asked twice"


@pytest.mark.parametrize(
    ("answer", "calls"),
    [('["2: a noun"]', 1), ('{"errors": [{"hypothesis": 2, "error": "a noun"}]}', 1), ('["500 is a number"]', 3)],
)
def test_errors_are_matched_to_hypotheses(model, extract, answer, calls):
    model.respond = script(
        planning=plan(("records", "Databreach", 0.5), ("stole", "Databreach", 0.9)),
        coding=bare,
        verification=lambda asked: answer if 'trigger "records"' in asked.user else "[]",
    )
    assert [each.trigger.text for each in extract(T)[0].events] == ["stole"]
    assert len(model.asked("verification")) == calls


@pytest.mark.parametrize(("batch_size", "calls"), [(50, 1), (1, 3)])
def test_first_hypotheses_share_a_call(model, extract, batch_size, calls):
    model.respond = script(
        planning=plan(*((word, "Databreach", 0.9) for word in ("Hackers", "stole", "records"))), coding=bare
    )
    assert len(extract(T, batch_size=batch_size)[0].events) == 3
    assert len(model.asked("coding")) == calls


def test_one_trigger_may_carry_several_events_and_identical_ones_collapse(model, extract):
    calls = [f"Databreach(mention='lost', victim=[{name!r}])" for name in ("Acme", "Beta", "Acme")]
    model.respond = script(planning=plan(("lost", "Databreach", 0.9)), coding=f"h1 = [{', '.join(calls)}]")
    events = extract("Acme and Beta each lost files.")[0].events
    assert [each.arguments["victim"][0].text for each in events] == ["Acme", "Beta"]
    assert len({each.id for each in events}) == 2


def test_a_quote_pins_a_repeated_trigger_and_carries_modality(model, extract):
    item = {
        "quote": "saw no [[attack]] today",
        "trigger": "attack",
        "event_type": "Ransom",
        "modality": "negated",
        "confidence": 1,
    }
    model.respond = script(planning=json.dumps({"mentions": [item]}), coding=bare)
    (event,) = extract("Attack after attack came. Beta saw no attack today.")[0].events
    assert (event.trigger.start, event.modality) == (38, "negated")


def test_the_paper_finds_one_event_per_type(model, extract):
    both = plan(("stole", "Databreach", 0.9), ("leaked", "Databreach", 0.8))
    model.respond = script(planning=lambda asked: both if "class Databreach" in asked.prompt else "[]", coding=bare)
    assert [each.trigger.text for each in extract(T + " They leaked them.", strategy="paper")[0].events] == ["stole"]
    assert len(model.asked("planning")) == 5


def test_ablations_leave_their_part_out(model, extract):
    model.respond = script(
        planning=plan(("stole", "Databreach", 0.9)), coding="Databreach(mention='stole', boss=['Acme'])"
    )
    assert len(extract(T, without=["retrieval", "verification", "rationales"])[0].events) == 1
    assert [each.agent for each in model.requests] == ["planning", "coding"]
    assert "rationale" not in model.requests[0].prompt
    assert len(extract(T, without=["structural"])[0].events) == 1
    assert len(model.asked("coding")) == 2


def test_min_confidence_saves_the_calls_too(model, extract):
    model.respond = script(planning=plan(("stole", "Databreach", 0.4)))
    assert extract(T, min_confidence=0.5)[0].events == []
    assert not model.asked("coding")


def test_examples_are_checked_stored_and_shown(model, extract):
    model.respond = script(
        retrieval="Here are some:\n1. A firm was [[robbed]] of files.\n- A firm was robbed of files.\n```"
    )
    extract([T, "Another text."])
    extract("A third text.", attempts=2)
    assert len(model.asked("retrieval")) == 5
    prompt = model.asked("planning")[-1].prompt
    assert (prompt.count("Example: A firm was [[robbed]] of files."), prompt.count("Example:")) == (5, 5)


def test_a_large_schema_is_narrowed(model, extract):
    extract("The couple married in June and divorced a year later.", schema="fewevent")
    defined = re.findall(r"^class (\w+):", model.asked("planning")[0].prompt, re.MULTILINE)
    assert len(defined) == 20
    assert {"Marry", "Divorce"} <= set(defined)


def test_own_prompts_replace_the_agents(model, extract, tmp_path):
    (tmp_path / "prompts").mkdir()
    (tmp_path / "prompts/planning.jinja").write_text("Find events in {{ text }}")
    extract(T, prompts=tmp_path / "prompts")
    assert model.asked("planning")[0].prompt == f"Find events in {T}"
    (tmp_path / "prompts/planning.jinja").write_text("Find events in {{ txet }}")
    with pytest.raises(eventwire.ConfigurationError, match=r"planning\.jinja: unknown variable 'txet'"):
        extract(T, prompts=tmp_path / "prompts")


@dataclass
class Recall:
    """A maker withdraws a product."""

    mention: str
    company: str
    units: list[int]
    share: float | None = None
    voluntary: bool | None = None
    risk: Literal["low", "high"] | None = None
    lot: list[str] = field(default_factory=list, metadata={"pattern": r"L-\d+"})


RECALL = "Acme chose to recall two million kettles, 2.5 percent of lot L-77, over a high risk."


def recall(model, extract, fields):
    model.respond = script(planning=plan(("recall", "Recall", 0.9)), coding=f"Recall(mention='recall', {fields})")
    return extract(RECALL, schema=Recall)[0].events


@pytest.mark.parametrize(
    ("fields", "role", "text", "value"),
    [
        ("units=[2000000]", "units", "two million", 2_000_000),
        ("units=['two million']", "units", "two million", 2_000_000),
        ("units=[{'text': 'two million kettles', 'value': 2000000}]", "units", "two million kettles", 2_000_000),
        ("share=2.5", "share", "2.5", 2.5),
        ("voluntary={'text': 'chose to', 'value': True}", "voluntary", "chose to", True),
        ("voluntary=False", "voluntary", RECALL, False),
        ("risk='High'", "risk", "high", "high"),
        ("lot=['l-77']", "lot", "L-77", None),
    ],
)
def test_a_typed_role_has_a_span_and_a_value(model, extract, fields, role, text, value):
    (event,) = recall(model, extract, f"company='Acme', {fields}")
    (argument,) = event.arguments[role]
    assert (argument.text, argument.value, RECALL[argument.start : argument.end]) == (text, value, text)


@pytest.mark.parametrize(
    "fields",
    [
        "units=[3000000]",
        "units=[{'text': 'two million', 'value': 3}]",
        "units=[{'text': 'kettles', 'value': 3}]",
        "units=[True]",
        "units=[2.5]",
        "units=['many']",
        "share=1e999",
        "voluntary={'text': 'gladly', 'value': True}",
        "risk='medium'",
        "risk=['low', 'high']",
        "lot=['kettles']",
    ],
)
def test_an_invalid_value_is_dropped(model, extract, fields):
    (event,) = recall(model, extract, f"company='Acme', {fields}")
    assert (list(event.arguments), len(event.dropped)) == (["company"], 1)


def test_an_event_without_its_required_role_is_not_published(model, extract):
    assert recall(model, extract, "units=[2000000]") == []
    assert "field 'company': expected a value" in model.asked("coding")[1].user
