"""The text that the verifier reads: each trigger's sentence and the one before, once, with the triggers marked."""

from collections.abc import Sequence

from ...text.windows import Range, sentence_around
from ..values import Claim


def marked_passages(document: str, claims: Sequence[Claim]) -> list[str]:
    """A trigger is written `[[stole]](2)`, with its claim's number."""
    numbers: dict[Range, list[str]] = {}
    for number, claim in enumerate(claims, 1):
        numbers.setdefault((claim.trigger.start, claim.trigger.end), []).append(str(number))
    marks = [(start, "[[") for start, _ in numbers]
    marks += [(end, f"]]({','.join(own)})") for (_, end), own in numbers.items()]
    # Where one trigger ends as the next begins, the end comes first.
    marks.sort(key=lambda mark: (mark[0], mark[1] == "[["))
    passages = []
    for start, end in _merged(document, [_context(document, trigger) for trigger in numbers]):
        pieces, position = [], start
        for at, mark in marks:
            if start <= at <= end:
                pieces += [document[position:at], mark]
                position = at
        passages.append(" ".join("".join([*pieces, document[position:end]]).split()))
    return passages


def _context(document: str, trigger: Range) -> Range:
    """The sentence before says what "that attack" was."""
    start, end = sentence_around(document, *trigger)
    last = start
    while last > 0 and document[last - 1].isspace():
        last -= 1
    if last > 0:
        start = sentence_around(document, last - 1, last)[0]
    return min(start, trigger[0]), max(end, trigger[1])


def _merged(document: str, ranges: list[Range]) -> list[Range]:
    """Joined where they overlap, or only white space lies between."""
    merged: list[Range] = []
    for start, end in sorted(ranges):
        if merged and not document[merged[-1][1] : start].strip():
            merged[-1] = (merged[-1][0], max(merged[-1][1], end))
        else:
            merged.append((start, end))
    return merged
