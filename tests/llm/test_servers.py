"""Imitations of what particular servers do."""

import json
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from structlog.testing import capture_logs

import eventwire
from eventwire.llm import completion as reading
from eventwire.schemas.errors import ContextOverflow, DocumentFailure, ModelThrottled, ModelTimedOut, ModelUnavailable
from eventwire.schemas.model import Request, metered
from support.labels import Labels, invented_article, signature
from support.model_server import HANG_UP, Raw, completion, error, script, streamed

T = "Hackers stole 500 records from Acme on Friday."
PLAN = json.dumps([{"trigger": "stole", "event_type": "Databreach", "confidence": 0.9}])
CODE = 'Databreach(mention="stole", victim=["Acme"])'
WORKING = script(planning=lambda asked: PLAN if "stole" in asked.text else "[]", coding=CODE)
ASK = Request("planning", "Find events.", T, 1000, {"type": "object"})


def limit_of(asked):
    return asked.body.get("max_tokens") or asked.body.get("max_completion_tokens")


def one_at_a_time(respond, seconds):
    queue = ThreadPoolExecutor(1)
    return lambda asked: queue.submit(lambda: time.sleep(seconds) or respond(asked)).result()


# Closed connections


def test_a_connection_that_is_closed_as_it_is_used_is_no_outage(model, worker):
    model.respond = script(planning=[HANG_UP, HANG_UP, PLAN])
    assert worker().complete(ASK).text == PLAN


@pytest.mark.parametrize(("seconds", "requests"), [(0, 3), (1.1, 1)])
def test_a_server_that_always_hangs_up_or_does_so_late_is_unavailable(model, worker, seconds, requests):
    model.respond = lambda _: time.sleep(seconds) or HANG_UP
    with pytest.raises(ModelUnavailable, match="cannot be reached"):
        worker().complete(ASK)
    assert len(model.requests) == requests


# Slow servers


def test_a_server_that_takes_one_request_at_a_time_wastes_no_call(model, extract):
    articles = [invented_article(number) for number in range(30)]
    waiting, peaks = set(), []
    serial = one_at_a_time(Labels(articles), 0.04)

    def respond(asked):
        waiting.add(id(asked))
        peaks.append(len(waiting))
        answer = serial(asked)
        waiting.remove(id(asked))
        return answer

    model.respond = respond
    records = extract([article["text"] for article in articles], model_timeout=1)
    assert [signature(record.model_dump()["events"]) for record in records] == [
        signature(article["events"]) for article in articles
    ]
    assert len({asked.prompt for asked in model.requests}) == len(model.requests), "nothing was sent twice"
    assert sum(record.usage.calls for record in records) == len(model.requests)
    assert max(peaks[:4]) <= 4


@pytest.mark.parametrize("workers", [1, 4])
def test_a_call_that_waits_in_the_servers_queue_does_not_time_out(model, worker, monkeypatch, workers):
    monkeypatch.setattr("eventwire.engine.limits.gate.REPORT_EVERY", 0.02)
    monkeypatch.setattr("eventwire.llm.connections.ASK_EVERY", 0.02)
    model.respond = one_at_a_time(lambda asked: "[]", 0.3)
    fleet = [worker(timeout=0.8) for _ in range(workers)]
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda number: fleet[number % workers].complete(ASK), range(4)))
    assert [reply.text for reply in replies] == ["[]"] * 4


def test_a_lost_call_times_out_while_others_are_answered(model, worker):
    ended = threading.Event()
    model.respond = lambda asked: "[]" if asked.user == T or ended.wait(60) else None
    remote = worker(timeout=0.5)
    with ThreadPoolExecutor(1) as pool:
        lost = pool.submit(remote.complete, Request("planning", "", "Lost."))
        while not lost.done():
            remote.complete(ASK)
            time.sleep(0.02)
        ended.set()
    assert isinstance(lost.exception(), ModelTimedOut)
    assert "no answer for 0.5 s" in str(lost.exception())


@pytest.mark.parametrize(
    "slowly",
    [streamed([*"[]", *" " * 20], seconds=0.8), Raw(200, completion("[]").body, drip=0.05, piece=12)],
    ids=["stream", "whole"],
)
def test_a_reply_that_is_still_arriving_is_waited_for(model, worker, slowly):
    model.respond = lambda asked: slowly
    assert worker(timeout=0.5).complete(ASK).text == "[]"


@pytest.mark.parametrize(
    ("endless", "timeout", "cause"),
    [(Raw(200, " " * 1000, drip=0.02), 0.2, "no answer for"), (streamed("x" * 900, seconds=6), 0.1, "timed out")],
    ids=["white space", "text"],
)
def test_no_reply_is_waited_for_without_end(model, worker, endless, timeout, cause):
    model.respond = lambda asked: endless
    with pytest.raises(ModelTimedOut, match=cause):
        worker(timeout=timeout).complete(ASK)


def test_only_a_model_that_may_be_slow_is_asked_to_stream(model, worker):
    model.respond = lambda asked: "[]" + " " * 400
    remote = worker()
    remote.complete(ASK)
    remote.complete(ASK)
    assert ["stream" in asked.body for asked in model.requests] == [True, False]


def test_a_stream_is_read_like_a_whole_reply(model, worker):
    pieces = ["<thi", "nk>[1]</th", 'ink>["窃', '取\u2028"]']
    model.respond = lambda asked: streamed(pieces, usage={"prompt_tokens": 20, "completion_tokens": 7})
    calls = []
    with metered(calls.append):
        assert worker().complete(ASK).text == '["窃取\u2028"]'
    assert [(call.prompt_tokens, call.completion_tokens) for call in calls] == [(20, 7)]
    model.respond = lambda asked: streamed(["[1,"], finish_reason=None)
    with pytest.raises(ModelUnavailable, match="broke off"):
        worker().complete(ASK)


@pytest.mark.parametrize("complaint", ["Your organization must be verified to stream this model", "Bad request"])
def test_a_server_that_will_not_stream_keeps_its_json_schema(model, worker, complaint):
    model.respond = lambda asked: error(400, complaint) if "stream" in asked.body else "[]"
    worker().complete(ASK)
    worker().complete(ASK)
    assert ["stream" in asked.body for asked in model.requests] == [True, False, False]
    assert model.requests[-1].body["response_format"]["type"] == "json_schema"


def test_a_paid_reply_outlives_a_failure_of_its_follow_up(model, worker):
    model.respond = script(planning=[completion("[1,", "length"), error(500, "boom"), "[1, 2]"])
    remote = worker()
    with pytest.raises(ModelUnavailable):
        remote.complete(ASK)
    assert remote.complete(ASK).text == "[1, 2]"
    assert [limit_of(asked) for asked in model.requests] == [1000, 3000, 3000]


# Cost


@pytest.mark.parametrize(
    ("usage", "prices", "cost"),
    [
        ({"total_tokens": 4000}, {}, 2000 + 10 * 2000),
        ({"total_tokens": 0}, {}, 2000 + 10 * 100),
        ({"prompt_tokens_details": {"cached_tokens": 1500}}, {}, 2000 + 10 * 100),
        ({"prompt_tokens_details": {"cached_tokens": 1500}}, {"cached_price": 0.1}, 500 + 150 + 10 * 100),
        (
            {"prompt_tokens_details": {"cached_tokens": 500, "cache_write_tokens": 1200}},
            {"cached_price": 0.1},
            300 + 50 + 1.25 * 1200 + 10 * 100,
        ),
        ({"prompt_cache_hit_tokens": 1500}, {"model_price": ["m=2/20/0"]}, 2 * 500 + 20 * 100),
    ],
)
def test_hidden_thinking_and_cached_tokens_are_priced(model, extract, usage, prices, cost):
    model.respond = lambda asked: completion("[]", usage={"prompt_tokens": 2000, "completion_tokens": 100, **usage})
    (record,) = extract(T, without=["retrieval"], prompt_price=1, completion_price=10, **prices)
    assert record.usage.cost == pytest.approx(cost / 1e6)


@pytest.mark.parametrize(
    ("name", "chosen", "sent"),
    [
        ("gemini-3-flash-preview", {}, None),
        ("google/gemini-3.1-pro", {}, None),
        ("gemini-flash-latest", {}, None),
        ("gemini-3-flash-preview", {"temperature": 0}, 0),
        ("gemini-2.5-flash", {}, 0),
    ],
)
def test_gemini_3_keeps_its_own_temperature(model, extract, name, chosen, sent):
    model.respond = lambda asked: "[]"
    extract(T, without=["retrieval"], model=name, **chosen)
    assert [asked.body.get("temperature") for asked in model.requests] == [sent]


# Limits on a request's size


def groq(asked, status=413):
    """A reasoning model on a plan of 8,000 tokens a minute."""
    requested = len(asked.prompt) // 4 + limit_of(asked)
    if requested > 8000:
        message = f"Request too large for model `m` on tokens per minute (TPM): Limit 8000, Requested {requested}"
        return error(status, message, type="tokens", code="rate_limit_exceeded")
    return completion("", "length") if limit_of(asked) < 1500 else WORKING(asked)


@pytest.mark.parametrize("status", [413, 429])
def test_a_small_plan_shrinks_the_limit_and_not_the_window(model, extract, status):
    model.respond = lambda asked: groq(asked, status)
    records = extract([f"{T} Number {number}." for number in range(3)], concurrency=1)
    assert [(record.status, len(record.events)) for record in records] == [("done", 1)] * 3
    assert "Zorvex" in model.asked("planning")[-1].prompt, "the examples were written"
    assert all(len(asked.prompt) // 4 + limit_of(asked) <= 8000 for asked in model.asked("planning"))


def test_a_bare_413_takes_back_room_for_thinking(model, worker):
    def respond(asked):
        return Raw(413, "") if limit_of(asked) > 6000 else completion("", "length") if limit_of(asked) < 2000 else "[]"

    model.respond = respond
    assert worker().complete(ASK).text == "[]"
    del model.requests[:]
    assert (worker().complete(ASK).text, len(model.requests)) == ("[]", 1)


def test_a_429_for_a_prompt_that_is_too_large_is_an_overflow(model, worker):
    message = "Request too large for m on tokens per min (TPM): Limit 30000, Requested 342389."
    model.respond = script(planning=[error(429, message, code="rate_limit_exceeded"), "[]"])
    remote = worker()
    with pytest.raises(ContextOverflow):
        remote.complete(ASK)
    remote.complete(ASK)
    assert model.requests[1].at - model.requests[0].at < 0.5, "nobody was paused"


@pytest.mark.parametrize(
    "cut",
    [
        error(400, "Failed to generate JSON.", code="json_validate_failed", failed_generation='{"mentions": [{"tri'),
        error(400, "Could not finish the message because max_tokens or model output limit was reached."),
        Raw(200, {"choices": [{"finish_reason": "length"}]}),
    ],
    ids=["groq", "gpt-5", "gemini"],
)
def test_an_error_that_means_a_cut_reply_gets_more_room(model, worker, cut):
    model.respond = script(planning=[cut, "[]"])
    assert worker().complete(ASK).text == "[]"
    assert model.requests[1].body["max_tokens"] >= 3000
    assert model.requests[1].body["response_format"]["type"] == "json_schema"


@pytest.mark.parametrize(
    "complaint",
    [
        "'max_tokens' or 'max_completion_tokens' is too large: 1000. This model's maximum context length is 1024",
        "max_tokens is too large: 1000. This model supports at most 512 completion tokens",
    ],
)
def test_a_limit_that_is_too_large_is_dropped_for_that_request_only(model, worker, complaint):
    model.respond = script(planning=[error(400, complaint), "[]"])
    remote = worker()
    remote.complete(ASK)
    remote.complete(ASK)
    assert [limit_of(asked) for asked in model.requests] == [1000, None, 1000]


def tokens_of(prompt, per_character):
    latin = sum(character.isascii() for character in prompt)
    return latin // 4 + round(per_character * (len(prompt) - latin))


@pytest.mark.parametrize("kept", [4096, 2050])
def test_a_silently_cut_chinese_prompt_is_noticed(model, extract, kept):
    text = "今天天气很好，市场上没有什么新的消息。" * 280 + "黑客周五窃取了银行的数据。"
    plan = json.dumps([{"trigger": "窃取", "event_type": "Databreach", "confidence": 0.9}])
    working = script(planning=lambda asked: plan if "窃取" in asked.text else "[]", coding='Databreach(mention="窃取")')

    def ollama(asked):
        tokens = tokens_of(asked.prompt, 0.8)
        return completion(
            "[]" if tokens > 4096 else working(asked), usage={"prompt_tokens": kept if tokens > 4096 else tokens}
        )

    model.respond = ollama
    assert [event.trigger.start for event in extract(text)[0].events] == [text.index("窃取")]


def test_a_tokenizer_that_suits_the_script_is_tested_once_and_trusted(model, worker):
    model.respond = lambda asked: completion("[]", usage={"prompt_tokens": tokens_of(asked.prompt, 0.3)})
    remote = worker()
    remote.complete(ASK)
    for sentences in (300, 290, 280):
        assert remote.complete(Request("planning", "", "आज मौसम अच्छा है। " * sentences)).text == "[]"
    assert len(model.requests) == 4 + 1


# The form of a request


def test_a_query_in_the_address_stays_a_query(model, extract, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "azure-key")
    extract(T, base_url=f"{model.url}/deployments/m/chat/completions?api-version=2024-10-21")
    assert {asked.path for asked in model.requests} == {"/v1/deployments/m/chat/completions?api-version=2024-10-21"}
    assert model.requests[0].headers["api-key"] == "azure-key"


def reasoning_model(asked):
    if "max_tokens" in asked.body:
        return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
    if "temperature" in asked.body:
        return error(400, "Unsupported value: 'temperature' does not support 0 with this model.")
    return completion("", "length") if limit_of(asked) < 4000 else "[]"


def test_a_dialect_is_learnt_once_for_the_fleet(model, worker):
    model.respond = reasoning_model
    assert worker().complete(ASK).text == "[]"
    assert len(model.requests) == 3, "two rejections, and no paid call that was empty"
    assert worker().complete(ASK).text == "[]"
    assert len(model.requests) == 4


def test_a_setting_that_the_model_refuses_is_left_out_with_a_warning(model, worker):
    refusal = error(400, "Unrecognized request argument supplied: reasoning_effort")
    model.respond = lambda asked: refusal if asked.body.get("reasoning_effort") == "max" else "[]"
    with capture_logs() as logs:
        worker(reasoning_effort="max").complete(ASK)
    assert "refuses --reasoning-effort max" in logs[0]["event"]
    worker(reasoning_effort="low").complete(ASK)
    assert model.requests[-1].body["reasoning_effort"] == "low"


def test_one_rejected_schema_leaves_the_others_strict(model, worker):
    def with_types(names):
        return Request("planning", "", T, 100, {"type": "string", "enum": list(names)})

    def respond(asked):
        schema = asked.body["response_format"].get("json_schema", {}).get("schema", {})
        return error(400, "Invalid schema: at most 3 enum values") if len(schema.get("enum", "")) > 3 else "[]"

    model.respond = respond
    remote = worker()
    for names in ("abcd", "ab", "efgh"):
        remote.complete(with_types(names))
    formats = [asked.body["response_format"]["type"] for asked in model.requests]
    assert formats == ["json_schema", "json_object", "json_schema", "json_object"]


def test_settings_reach_the_request_and_no_key_reaches_the_store(model, extract, tmp_path):
    def respond(asked):
        return error(400, f"bad text in {asked.body['auth']}") if "odd" in asked.text else WORKING(asked)

    model.respond = respond
    extra = {"auth": {"header": "Bearer hidden-gateway-key"}, "top_k": 20, "response_format": None}
    bad, good = extract(["An odd text.", T], temperature=0.6, reasoning_effort="low", extra_body=extra)
    body = model.asked("coding")[0].body
    assert (body["temperature"], body["reasoning_effort"], body["top_k"]) == (0.6, "low", 20)
    assert not any("response_format" in asked.body for asked in model.requests)
    assert (bad.status, "[key]" in bad.error, good.status) == ("failed", True, "done")
    assert not any(b"hidden-gateway-key" in path.read_bytes() for path in tmp_path.glob("eventwire.db*"))


@pytest.mark.parametrize("extra", ["{'key': 'hidden'}", '["hidden"]', '{"messages": "hidden"}', '{"hidden": NaN}'])
def test_a_faulty_extra_body_is_refused_without_quoting_it(extract, extra):
    with pytest.raises(eventwire.ConfigurationError, match="--extra-body") as raised:
        extract(T, extra_body=extra)
    assert "hidden" not in str(raised.value)


# Errors in other shapes


def test_a_filter_that_leaves_no_message_is_a_refusal(model, worker):
    model.respond = lambda asked: Raw(200, {"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT"}]})
    with pytest.raises(DocumentFailure, match=r"content filter.*PROHIBITED_CONTENT"):
        worker().complete(ASK)
    assert len(model.requests) == 1


def failed_choice(**fields):
    return Raw(200, {"choices": [{"finish_reason": "error", "message": {"content": "[]"}, **fields}]})


@pytest.mark.parametrize(
    ("answer", "kind", "words"),
    [
        (failed_choice(), ModelUnavailable, "ended in an error"),
        (failed_choice(error={"code": 429, "message": "Provider is busy"}), ModelThrottled, "Provider is busy"),
        (streamed(["[]"], "error"), ModelUnavailable, "ended in an error"),
        (error(400, "Provider returned error", metadata={"raw": "prompt is too long"}), ContextOverflow, "too long"),
        (Raw(400, [{"error": {"message": "exceeds the maximum number of tokens"}}]), ContextOverflow, "400: exceeds"),
        (error(500, "Context size has been exceeded."), ModelThrottled, "Context size"),
    ],
)
def test_a_gateways_error_is_read_wherever_it_stands(model, worker, answer, kind, words):
    model.respond = lambda asked: answer
    with pytest.raises(kind, match=words):
        worker().complete(ASK)


@pytest.mark.parametrize(
    ("variable", "value"), [("ALL_PROXY", "socks://user:hidden@127.0.0.1:{port}"), ("SSL_CERT_FILE", "missing.pem")]
)
def test_an_unusable_variable_is_one_configuration_error(model, extract, monkeypatch, variable, value):
    for name in ("no_proxy", "NO_PROXY", "all_proxy"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv(variable, value.format(port=model.server_port))
    with pytest.raises(eventwire.ConfigurationError, match=variable) as raised:
        extract([T, T + " Again."])
    assert "hidden" not in str(raised.value)


class CountedText(str):
    """Counts the characters that slicing copies."""

    copied = 0

    def __getitem__(self, index):
        part = CountedText(super().__getitem__(index))
        CountedText.copied += len(part)
        return part


def test_reasoning_is_skipped_in_one_pass():
    rng = random.Random(11)
    for _ in range(20):
        blocks = rng.choices(["<think>hm</think>", "\n<thinking> [1] </thinking>", " <reasoning></reasoning>"], k=2000)
        text, CountedText.copied = CountedText("".join(blocks) + " [2] </think> "), 0
        assert reading.without_reasoning(text) == "[2] </think>"
        assert CountedText.copied <= len(text)
