"""The retrieval agent's sentences for a student, of a type that its texts seldom mention."""

from dataclasses import dataclass

from ...schemas.model import Call, Model, Request
from ...schemas.ontology import EventType
from ...schemas.source import class_source
from ...schemas.value import digest
from ...settings.snapshot import Snapshot
from ..prompting.templates import render_messages
from ..strategies.estimates import TOKENS_PER_EXAMPLE, estimated
from ..values import Examples
from .agent import read_examples

WITH_EVENTS, NEAR_MISSES = 30, 10


@dataclass(frozen=True, slots=True)
class FurtherSentences:
    """One call's worth. It depends on none of the user's texts, so it serves again when they change."""

    snapshot: Snapshot
    event_type: EventType
    near_misses: bool

    @property
    def count(self) -> int:
        return NEAR_MISSES if self.near_misses else WITH_EVENTS

    @property
    def key(self) -> str:
        request = self._request()
        return digest(self.snapshot.models["retrieval"], request.system, request.user)

    def estimate(self) -> Call:
        return estimated(self.snapshot, self._request(), TOKENS_PER_EXAMPLE * self.count)

    def write(self, model: Model) -> Examples:
        return read_examples(model.complete(self._request()), self.event_type, self.count)

    def _request(self) -> Request:
        values = {"count": self.count, "near_misses": self.near_misses, "definition": class_source(self.event_type)}
        system, user = render_messages(self.snapshot, "further_sentences", **values)
        return Request("retrieval", system, user, max_tokens=200 + 100 * self.count)
