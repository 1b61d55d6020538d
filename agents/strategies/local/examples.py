"""Retrieval: the chat model continues a thesaurus entry for the event type."""

from ....schemas.local import LocalModel
from ....schemas.ontology import EventType
from ....settings.snapshot import Snapshot
from ....text.english.words import MAX_SENTENCE, content_words, spelled_out
from ...prompting.templates import render
from ...retrieval.agent import checked_examples
from ...values import Examples

_MAX_TOKENS = 28


def write_examples(snapshot: Snapshot, model: LocalModel, event_type: EventType) -> Examples:
    entry = {
        "title": spelled_out(event_type.name).title(),
        "definition": " ".join(event_type.description.split())[:MAX_SENTENCE],
    }
    beginnings = [
        render(snapshot, "small_retrieval", field=field, **entry) for field in ("Verbs", "Nouns", "Kinds", "Example")
    ]
    *lists, example = model.finish_lines("retrieval", beginnings, _MAX_TOKENS)
    cues: dict[str, None] = {}
    for reply in lists:
        items = [item.strip(" .").lower() for item in reply.text.split(",")]
        whole = items[:-1] if reply.truncated else items
        cues |= dict.fromkeys(item for item in whole if content_words(item) and len(item.split()) <= 3)
    sentences = checked_examples([] if example.truncated else [example.text], event_type, 1).sentences
    return Examples(sentences=sentences, cues=tuple(cues))
