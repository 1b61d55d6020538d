"""What goes wrong with one model holds up no other."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import text

from eventwire.engine.limits.gate import Gate
from eventwire.schemas.errors import ModelDenied, ModelThrottled, ModelUnavailable, Postponed
from eventwire.schemas.model import ModelId
from eventwire.store.database import Store
from support.fleet import until

BAD, GOOD, ELSEWHERE = ModelId("bad", "a"), ModelId("good", "a"), ModelId("bad", "b")


@pytest.fixture
def store(tmp_path):
    with Store(str(tmp_path / "gate.db")) as opened:
        yield opened


def open_gate(store, concurrency=1, **limits):
    return Gate(store, threading.Event(), concurrency=concurrency, **limits)


def call(gate, model, error=None, name=None, during=lambda: None):
    """What came of one call: None, or its error."""
    try:
        with gate.permit(model, 10, name):
            during()
            if error:
                raise error
    except Postponed as raised:
        return raised
    return None


@pytest.mark.parametrize("error", [ModelDenied("404"), ModelThrottled("429", 60), ModelUnavailable("503", 60)])
def test_a_denial_or_a_pause_stops_one_model_on_one_server(store, error):
    gate, started = open_gate(store), time.monotonic()
    assert call(gate, BAD, error).model == BAD
    assert call(gate, BAD).retry_after > 20
    assert call(gate, GOOD) is None
    assert call(gate, ELSEWHERE) is None
    health = gate.health()
    assert (health[BAD].denial or health[BAD].failure) == str(error)
    assert (health[GOOD].denial, health[GOOD].failing_since) == (None, None)
    assert [gate.has_answered(model, started) for model in (BAD, GOOD)] == [False, True]


def test_a_frozen_model_frees_threads_and_keeps_the_order_of_its_line(store):
    gate, thaw, order = open_gate(store), threading.Event(), []
    call(gate, GOOD)
    with ThreadPoolExecutor(4) as pool:

        def ask(name):
            return pool.submit(call, gate, BAD, None, name, lambda: order.append(name) or thaw.wait(60))

        ask("first")
        until(lambda: order)
        ask("second")
        time.sleep(0.05)
        assert "waiting for a turn at bad" in str(ask("third").result(10))
        assert ask("fourth").result(10).model == BAD
        assert call(gate, GOOD) is None
        assert gate.health()[BAD].silent_for > 0.2
        thaw.set()
    assert order == ["first", "second"]
    assert gate.health()[BAD].silent_for == 0


def test_a_pause_that_the_server_asked_for_is_not_clamped(store):
    call(open_gate(store), BAD, ModelThrottled("429", 3000))
    assert call(open_gate(store), BAD).retry_after > 2900


@pytest.mark.parametrize("column", ["paused_until", "requests_until", "tokens_until"])
def test_deadlines_from_before_a_clock_step_are_clamped(store, column):
    limits = {"requests_per_minute": 6000, "tokens_per_minute": 600_000}
    call(open_gate(store, **limits), BAD, ModelThrottled("429", 0.01))
    with store.transaction() as connection:
        connection.execute(text(f"UPDATE gates SET {column} = {column} + 3600"))
    gate = open_gate(store, **limits)
    until(lambda: call(gate, BAD) is None, 10)
