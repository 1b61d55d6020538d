"""A model that loops repeats a few characters until its reply is full. Every reader must stay linear on that."""

import random
import time
from contextlib import suppress

import pytest

from eventwire.agents.planning import agent as planning
from eventwire.agents.planning.questions import for_drafts
from eventwire.agents.retrieval.agent import write_examples
from eventwire.agents.strategies.baselines import answers
from eventwire.agents.values import Claim, Examples, Window
from eventwire.agents.verification.semantic import judge
from eventwire.agents.verification.syntax import parse_program
from eventwire.schemas.errors import DocumentFailure
from eventwire.schemas.event import Span
from eventwire.schemas.model import Reply
from eventwire.schemas.ontology import EventType, Role, Schema
from eventwire.settings.method import MethodSettings
from eventwire.settings.snapshot import Snapshot

TYPE = EventType(name="A", roles=(Role(name="r"),))
SNAPSHOT = Snapshot(ontology=Schema(name="s", types=(TYPE,)), method=MethodSettings(attempts=1), models={}, prompts={})
WINDOW = Window("a b a", 0, 5)
CLAIM = Claim(trigger=Span(text="b", start=2, end=3), event_type="A", confidence=1)


class Says:
    def __init__(self, text):
        self.complete = lambda request: Reply(text)


READERS = {
    "retrieval": lambda text: write_examples(SNAPSHOT, Says(text), TYPE),
    "planning": lambda text: planning.plan(SNAPSHOT, Says(text), for_drafts(SNAPSHOT, WINDOW, {"A": Examples()})),
    "coding": parse_program,
    "verification": lambda text: judge(SNAPSHOT, Says(text), WINDOW, [CLAIM]),
    "baseline events": answers.events,
    "baseline arguments": answers.arguments,
    "baseline phrases": answers.phrases,
    "baseline types": lambda text: answers.type_names(text, [TYPE]),
}
MENTION = '[{"trigger": "a", "event_type": "A", '
KNOWN = [
    ('[{"trigger": "', 'he said \\"no\\" ', ""),
    ("", "[a], ", ""),
    ("", "['a'] x ", "]"),
    ("h", "1", " x"),
    ("x h", "1", " x"),
    ("", ".", "x"),
    ('["h', " ", 'x"]'),
    ("", '{"a": "', ""),
    ("", "```\n", ""),
    ("", 'A("a", 1, h1)\n', "("),
    ("", "# a\n", "x"),
    (MENTION + '"quote": "', "b ", '[[a]]"}]'),
    (MENTION + '"arguments": [', '{"role": "r", "text": "b"}, ', "]}]"),
]
PIECES = [*"[]{}()\"',:=\\\n\t .#-é", "h1", "A", "mention", "None", "```", "1", "[[", "for ", "no "]


def loops(count):
    rng = random.Random(0)
    for _ in range(count):
        yield tuple("".join(rng.choices(PIECES, k=rng.randint(least, 4))) for least in (0, 1, 0))


def cost(read, loop, size):
    """This thread's CPU time, which other work on the machine does not change."""
    before, repeated, after = loop
    text = before + repeated * (size // len(repeated)) + after
    started = time.thread_time()
    with suppress(DocumentFailure):
        read(text)
    return time.thread_time() - started


def is_linear(read, loop, small=2000, factor=8):
    """Quadratic growth would cost eight times what linear growth does; three times is allowed for noise."""
    large = cost(read, loop, small * factor)
    return large < 0.02 or large < 3 * factor * cost(read, loop, small)


@pytest.mark.parametrize("reader", READERS)
def test_reading_grows_linearly(reader):
    read = READERS[reader]
    assert [loop for loop in [*KNOWN, *loops(25)] if not any(is_linear(read, loop) for _ in range(3))] == []
