"""Comparing a new text with stored ones. For long texts that is slow, so it is done ahead of the transaction."""

from collections.abc import Iterable

from ...schemas.feed import TextVersion
from ...text.similarity import ComparableText, Relation, compare, likeness

MAX_CHARACTERS = 200_000
"""Longer texts are copies only word for word."""
QUICK_CHARACTERS = 2_000
"""Texts up to this long are compared in about a millisecond, which a transaction can wait for."""

_REWRITTEN = 0.15


class Comparisons:
    """One new text's. Each stored text is compared with it once."""

    def __init__(self, wording: ComparableText) -> None:
        self._wording = wording
        self._relations: dict[tuple[str | None, str | None], Relation] = {}
        self._rewritten: dict[tuple[str | None, str | None], bool] = {}

    def relation(self, old: TextVersion) -> Relation:
        if old.text is None or max(len(old.text), len(self._wording.body)) > MAX_CHARACTERS:
            return Relation.COPY if old.exact == self._wording.exact_key else Relation.OTHER
        if (old.title, old.text) not in self._relations:
            self._relations[old.title, old.text] = compare(ComparableText(old.text, old.title), self._wording)
        return self._relations[old.title, old.text]

    def is_rewritten(self, own: TextVersion) -> bool:
        """Whether the new text has next to nothing of its document's last one."""
        if not own.text:
            return False
        if (own.title, own.text) not in self._rewritten:
            sketch = ComparableText(own.text[:MAX_CHARACTERS], own.title).sketch
            self._rewritten[own.title, own.text] = likeness(sketch, self._wording.sketch) < _REWRITTEN
        return self._rewritten[own.title, own.text]

    def would_be_slow(self, own: TextVersion | None, candidates: Iterable[TextVersion]) -> bool:
        if own and own.text and (own.title, own.text) not in self._rewritten and len(own.text) > QUICK_CHARACTERS:
            return True
        lengths = (
            max(len(old.text), len(self._wording.body))
            for old in candidates
            if old.text is not None and (old.title, old.text) not in self._relations
        )
        return any(QUICK_CHARACTERS < length <= MAX_CHARACTERS for length in lengths)

    def prepare(self, own: TextVersion | None, candidates: Iterable[TextVersion]) -> None:
        if own:
            self.is_rewritten(own)
            self.relation(own)
        for old in candidates:
            self.relation(old)
