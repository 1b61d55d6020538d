"""Servers that fail, refuse or differ."""

import json
import socket

import pytest

import eventwire
from support.model_server import Raw, completion, error, script

T = "Hackers stole 500 records from Acme on Friday."
PLAN = json.dumps([{"trigger": "stole", "event_type": "Databreach", "confidence": 0.9}])
CODE = 'Databreach(mention="stole", victim=["Acme"])'
LONG = "Nothing much happened that day. " * 200 + T
WORKING = {"planning": lambda asked: PLAN if "stole" in asked.text else "[]", "coding": CODE}


@pytest.mark.parametrize(
    "fault",
    [
        error(500, "boom"),
        error(503, "Loading model"),
        error(429, "slow down"),
        Raw(502, "<html>Bad gateway</html>"),
        Raw(200, "<html>Sign in</html>"),
        Raw(200, {"error": {"message": "upstream"}}),
        Raw(200, '{"choices": [{"mess'),
        Raw(200, {"choices": None}),
        Raw(200, {"choices": [{}]}),
        Raw(200, "x" * 1000, drip=0.1),
    ],
    ids=lambda fault: f"{fault.status}-{str(fault.body)[:20]}",
)
def test_a_passing_fault_uses_no_attempt(model, extract, fault):
    model.respond = script(planning=PLAN, coding=[fault, CODE])
    (record,) = extract(T, attempts=1, hypotheses=1, model_timeout=1 if fault.drip else 60)
    assert (record.status, len(record.events)) == ("done", 1)
    assert record.usage.calls == len(model.requests), "failed calls are counted too"


def test_retry_after_is_obeyed(model, extract):
    model.respond = script(planning=[error(429, "slow down", {"Retry-After": "1.5"}), "[]"])
    assert extract(T)[0].status == "done"
    first, second = model.asked("planning")
    assert second.at - first.at >= 1.5


def test_a_dead_server_ends_the_wait_and_loses_nothing(model, extract):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(eventwire.EventwireError, match="cannot be reached"):
            extract(T, base_url=f"http://127.0.0.1:{unused.getsockname()[1]}/v1", patience=0.3)
    model.respond = script(**WORKING)
    assert len(extract(T)[0].events) == 1


def test_a_document_that_always_fails_fails_alone(model, extract, monkeypatch):
    monkeypatch.setattr("eventwire.engine.retries.LONGEST_BACK_OFF", 0.05)
    model.respond = script(planning=lambda asked: error(500, "boom") if "poison" in asked.text else PLAN, coding=CODE)
    bad, good = extract(["A poison text.", T])
    assert (bad.status, good.status) == ("failed", "done")
    assert "boom" in bad.error


def test_an_outage_blames_no_document(model, extract, monkeypatch):
    monkeypatch.setattr("eventwire.engine.retries.LONGEST_BACK_OFF", 0.01)
    monkeypatch.setattr("eventwire.engine.retries.MAX_FAULTS", 1)
    monkeypatch.setattr("eventwire.store.models.gates.LONGEST_PAUSE", 0.01)
    working = script(**WORKING)
    model.respond = lambda asked: (
        error(503, "down") if asked.agent != "retrieval" and len(model.requests) < 16 else working(asked)
    )
    assert [(each.status, len(each.events)) for each in extract(T)] == [("done", 1)]


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        (error(401, "Incorrect API key: sk-very-secret"), "OPENAI_API_KEY"),
        (error(403, "forbidden"), "may use this model"),
        (error(404, "no such model"), "--model"),
        (error(400, "invalid model name"), "--model"),
        (error(429, "pay up", type="insufficient_quota"), "quota"),
        (error(429, "pay up", code="insufficient_quota"), "quota"),
    ],
)
def test_a_denial_stops_with_one_message_and_loses_nothing(model, extract, monkeypatch, tmp_path, fault, advice):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-very-secret")
    model.respond = lambda asked: fault
    with pytest.raises(eventwire.ConfigurationError, match=advice) as raised:
        extract([T, T + " Again."])
    assert "sk-very-secret" not in str(raised.value)
    assert not any(b"sk-very-secret" in path.read_bytes() for path in tmp_path.glob("eventwire.db*"))
    model.respond = script(**WORKING)
    assert [len(each.events) for each in extract([T, T + " Again."])] == [1, 1]


def test_a_firewall_that_blocks_one_text_fails_only_that(model, extract):
    model.respond = script(planning=lambda asked: Raw(403, "Blocked") if "exploit" in asked.text else PLAN, coding=CODE)
    assert [each.status for each in extract(["An exploit string.", T])] == ["failed", "done"]


@pytest.mark.parametrize(
    ("rejects", "message", "then"),
    [
        (
            lambda body: "max_tokens" in body,
            "Unsupported parameter: 'max_tokens'",
            lambda body: "max_completion_tokens" in body,
        ),
        (lambda body: "temperature" in body, "'temperature' does not support 0", lambda body: "max_tokens" in body),
        (
            lambda body: "json_schema" in body.get("response_format", {}),
            "response_format is unavailable",
            lambda body: body["response_format"] == {"type": "json_object"},
        ),
        (lambda body: "response_format" in body, "unknown field", lambda body: body["temperature"] == 0),
        (
            lambda body: len(body["messages"]) > 1,
            "System role not supported",
            lambda body: "Databreach" in body["messages"][0]["content"],
        ),
    ],
)
def test_a_rejected_parameter_is_changed_and_remembered(model, extract, rejects, message, then):
    working = script(**WORKING)
    model.respond = lambda asked: error(400, message) if rejects(asked.body) else working(asked)
    # Separate calls ask for JSON, which a server may reject.
    records = extract([f"{T} Number {number}." for number in range(6)], concurrency=1, separate_calls=True)
    assert [len(each.events) for each in records] == [1] * 6
    assert not rejects(model.asked("planning")[-1].body)
    assert then(model.asked("planning")[-1].body)
    assert len(model.asked("planning")) <= 6 + 2 * 3, "only calls that began before the first answer are rejected"


@pytest.mark.parametrize(
    "overflow",
    [
        error(400, "This model's maximum context length is 1024 tokens", code="context_length_exceeded"),
        error(400, "request too big", type="exceed_context_size_error"),
        Raw(413, "Too large"),
    ],
)
def test_an_overflow_shrinks_the_window(model, extract, overflow):
    working = script(**WORKING)
    model.respond = lambda asked: overflow if len(asked.prompt) > 6000 else working(asked)
    (record,) = extract(LONG)
    assert (record.status, [each.trigger.start for each in record.events]) == ("done", [LONG.index("stole")])


def test_a_context_too_small_for_any_window_fails_visibly(model, extract):
    model.respond = script(planning=error(400, "maximum context length exceeded"))
    (record,) = extract(T)
    assert (record.status, "context length" in record.error) == ("failed", True)


def test_a_silently_cut_prompt_is_noticed(model, extract):
    working = script(**WORKING)

    def respond(asked):
        tokens = len(asked.prompt) // 4
        return completion(
            "[]" if tokens > 1800 else working(asked), usage={"prompt_tokens": 900 if tokens > 1800 else tokens}
        )

    model.respond = respond
    assert [each.trigger.start for each in extract(LONG)[0].events] == [LONG.index("stole")]


@pytest.mark.parametrize("usage", [None, {"prompt_tokens": 10, "completion_tokens": 5}, {"prompt_tokens": None}])
def test_missing_or_constant_usage_is_no_fault(model, extract, usage):
    working = script(**WORKING)
    model.respond = lambda asked: completion(working(asked), usage=usage)
    (record,) = extract(LONG)
    assert (record.status, len(record.events)) == ("done", 1)
    assert record.usage.prompt_tokens > 0


def test_each_agent_may_have_its_own_model(model, extract):
    model.respond = script(**WORKING)
    extract(T, coding_model="big")
    used = {(each.agent, each.body["model"]) for each in model.requests}
    assert used == {("retrieval", "m"), ("planning", "m"), ("coding", "big"), ("verification", "m")}
    assert model.asked("planning")[0].body["response_format"]["type"] == "json_schema"
