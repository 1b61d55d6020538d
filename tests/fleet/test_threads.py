"""A process whose system refuses it more threads."""

import threading

import pytest

import eventwire
from support.labels import Labels, invented_article

ARTICLES = [invented_article(number) for number in range(4)]


@pytest.fixture
def allow_task_threads(monkeypatch):
    def allow(count):
        start, allowed = threading.Thread.start, iter(range(count))

        def start_or_refuse(thread):
            if thread.name == "eventwire-task" and next(allowed, None) is None:
                raise RuntimeError("can't start new thread")
            start(thread)

        monkeypatch.setattr(threading.Thread, "start", start_or_refuse)

    return allow


def test_it_goes_on_with_those_that_it_has(allow_task_threads, model, extract):
    model.respond = Labels(ARTICLES)
    allow_task_threads(1)
    assert [record.status for record in extract(ARTICLES)] == ["done"] * 4


def test_a_dead_worker_is_an_error_and_no_endless_wait(allow_task_threads, extract):
    allow_task_threads(0)
    with pytest.raises(eventwire.EventwireError, match="the worker has died"):
        extract(ARTICLES)
