"""The four things that the method asks of a model.

A crew only proposes. Whatever it returns goes through the same checks and loops (`chain.py`).
"""

from collections.abc import Mapping, Sequence
from typing import Protocol

from ...schemas.model import Reply
from ...schemas.ontology import EventType
from ..values import Attempt, Claim, Examples, Plan, Window


class Crew(Protocol):
    """Built once per snapshot and shared between threads."""

    def write_examples(self, event_type: EventType) -> Examples:
        """Retrieval. Called once per event type and model; the result is stored."""

    def plan(self, window: Window, examples: Mapping[str, Examples]) -> Plan:
        """Planning. `examples` has a key for each type that retrieval chose for this window."""

    def code(self, window: Window, attempts: Sequence[Attempt]) -> Reply:
        """Coding: Python with one line per event, as in `h3 = Databreach(mention="stole", victim=["Acme"])`.

        A value is a literal, or `{"text": "500", "value": 500, "start": 14}` with `value` and `start` optional.
        """

    def judge(self, window: Window, claims: Sequence[Claim]) -> list[str | None]:
        """Verification's semantic question: for each claim, None if the trigger fits its type, else why not."""
