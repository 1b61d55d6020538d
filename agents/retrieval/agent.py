"""The retrieval agent: writes examples of an event type from its definition alone."""

import re

from ...schemas.document import storable
from ...schemas.errors import DocumentFailure
from ...schemas.model import Model, Reply, Request
from ...schemas.ontology import EventType
from ...schemas.source import class_source
from ...settings.snapshot import Snapshot
from ...text.spans import fold
from ..prompting.replies import shown
from ..prompting.templates import render_messages
from ..values import Examples

_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)]|Example\s*\d*:)\s*")
_CUE = re.compile(r"\[\[(.{1,60}?)\]\]")
_LENGTHS = range(8, 401)


def write_examples(snapshot: Snapshot, model: Model, event_type: EventType) -> Examples:
    """Up to k checked sentences."""
    reply = model.complete(request(snapshot, event_type))
    examples = read_examples(reply, event_type, snapshot.method.hypotheses)
    if not examples.sentences:
        raise DocumentFailure(f"the reply holds no example sentence: {shown(reply.text)}")
    return examples


def request(snapshot: Snapshot, event_type: EventType) -> Request:
    count = snapshot.method.hypotheses
    system, user = render_messages(
        snapshot,
        "retrieval",
        count=count,
        definition=class_source(event_type),
        trigger_extent=snapshot.ontology.trigger_extent,
    )
    return Request("retrieval", system, user, max_tokens=200 + 100 * count)


def read_examples(reply: Reply, event_type: EventType, count: int) -> Examples:
    lines = reply.text.splitlines()
    return checked_examples(lines[:-1] if reply.truncated else lines, event_type, count)


def checked_examples(lines: list[str], event_type: EventType, count: int) -> Examples:
    """Keep the lines that are new sentences: no headings, code, repeats or counter-examples."""
    seen = {fold(text) for text in (*event_type.examples, *event_type.counter_examples, event_type.description)}
    sentences: list[str] = []
    cues: dict[str, None] = {}
    for line in lines:
        line = _BULLET.sub("", line).strip().strip('",')
        sentence = _CUE.sub(r"\1", line)
        is_prose = len(sentence) in _LENGTHS and sentence[0] not in "`#{[<" and sentence[-1] not in ":{["
        if is_prose and fold(sentence) not in seen and len(sentences) < count:
            seen.add(fold(sentence))
            sentences.append(storable(sentence))
            cues |= dict.fromkeys(storable(cue.lower()) for cue in _CUE.findall(line))
    return Examples(sentences=tuple(sentences), cues=tuple(cues))
