"""One row of a labelled file, in TextEE's format or as one of Eventwire's records."""

import re
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from ..schemas.document import Document, storable
from ..schemas.event import Happening, Modality
from ..schemas.ontology import Role, name_key
from ..schemas.record import Record
from ..text.dates import read_date
from ..text.numbers import read_number
from ..text.windows import Range
from .alignment import align
from .labels import Effort, Label, Passage, RoleValue, Scalar

_Text = Annotated[str, BeforeValidator(lambda value: storable(value) if isinstance(value, str) else value)]
_FLAGS = {"true": True, "yes": True, "false": False, "no": False}
_COPY_IT = 'copy it exactly, or write a choice or number as {"value": ...}'

RoleLookup = Callable[[str, str], Role | None]
"""The role of an event type, by their names, where it is known."""


class _Row(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class _Tokens(_Row):
    start: int
    end: int


class _TokenArgument(_Row):
    role: _Text
    start: int | None = None
    end: int | None = None
    entity_id: str | None = None


class _Entity(_Tokens):
    id: str | None = None


class _Mention(_Row):
    event_type: _Text
    trigger: _Tokens
    arguments: list[_TokenArgument] = Field(default_factory=list)
    confidence: float | None = None


class TokenRow(_Row):
    """A window in TextEE's processed format."""

    doc_id: _Text = ""
    wnd_id: _Text = ""
    text: _Text = ""
    tokens: list[_Text]
    entity_mentions: list[_Entity] = Field(default_factory=list)
    event_mentions: list[_Mention]

    def passage(self, source: str, line: int) -> Passage:
        text = self.text or " ".join(self.tokens)
        tokens = align(text, self.tokens)
        if tokens is None:
            raise ValueError("its tokens do not spell its text; mend one, or leave `text` out")
        window = self.wnd_id or str(line)
        name = window if window.startswith(self.doc_id) else f"{self.doc_id}/{window}"
        events = [
            Label(
                mention.event_type,
                self._range(mention.trigger),
                tuple((argument.role, self._range(argument)) for argument in mention.arguments),
                mention.confidence,
            )
            for mention in self.event_mentions
        ]
        return Passage(name, self.doc_id or name, Document(source=source, source_id=name, text=text), events, tokens)

    def _range(self, span: _Tokens | _TokenArgument) -> Range:
        if isinstance(span, _TokenArgument) and span.start is None and span.entity_id is not None:
            span = next((entity for entity in self.entity_mentions if entity.id == span.entity_id), span)
        if span.start is None or span.end is None or not 0 <= span.start < span.end <= len(self.tokens):
            raise ValueError(
                f"a span from token {span.start} to {span.end} is not within its {len(self.tokens)} tokens"
            )
        return span.start, span.end


class _Quote(_Row):
    text: _Text | None = None
    start: int | None = None
    end: int | None = None
    value: Scalar | None = None


def _quote(value: Any) -> Any:
    """A bare string is words of the text; a bare number or flag is a value."""
    if isinstance(value, str):
        return {"text": value}
    return {"value": value} if isinstance(value, int | float) else value


def _lowered(value: Any) -> Any:
    return value.strip().lower() or None if isinstance(value, str) else value


def _dated(value: Any) -> Any:
    return (read_date(value) or value or None) if isinstance(value, str) else value


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [] if value is None else [value]


_Span = Annotated[_Quote, BeforeValidator(_quote)]


class _Event(_Row):
    event_type: _Text
    trigger: _Span
    arguments: dict[_Text, Annotated[list[_Span], BeforeValidator(_listed)]] = Field(default_factory=dict)
    confidence: float | None = None
    modality: Annotated[Modality | None, BeforeValidator(_lowered)] = None
    happening: _Text | None = None
    report: Happening | None = None
    mark: Literal["right", "wrong"] | None = None


class _Usage(_Row):
    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost: float = 0.0


class Measured(_Row):
    """What a saved prediction carries beside its record."""

    seconds: float = 0.0
    proposed: int = 0
    invented: int = 0


def measured_row(record: Record, tally: Mapping[str, int]) -> dict[str, Any]:
    """A prediction as it is saved. `tally` has the counts from its steps."""
    seconds = tally.get("milliseconds", 0) / 1000
    measured = Measured(seconds=seconds, proposed=tally.get("proposed", 0), invented=tally.get("invented", 0))
    return record.model_dump(mode="json") | {"evaluation": measured.model_dump()}


class RecordRow(_Row):
    """A record, perhaps edited by hand: offsets may be missing or out of date."""

    id: _Text | None = None
    source_id: _Text | None = None
    title: _Text | None = None
    published: Annotated[datetime | None, BeforeValidator(_dated)] = None
    text: _Text
    status: str = "done"
    reviewed: bool = False
    events: list[_Event]
    usage: _Usage = _Usage()
    evaluation: Measured = Measured()

    def passage(self, source: str, line: int, *, predicted: bool, roles: RoleLookup = lambda *_: None) -> Passage:
        name = self.id or self.source_id or str(line)
        # A prediction's own source id is that of the passage that it was made for.
        source_id = self.source_id if predicted else name
        document = Document(
            source=source, source_id=source_id, text=self.text, title=self.title, published=self.published
        )
        passage = Passage(name, name, document, marked=self.reviewed or any(event.mark for event in self.events))
        passage.complete = self.reviewed
        passage.failed = self.status != "done"
        spans = [
            span for event in self.events for spans in ([event.trigger], *event.arguments.values()) for span in spans
        ]
        passage.effort = Effort(
            **self.usage.model_dump(),
            **self.evaluation.model_dump(),
            published=len(spans),
            invented_published=sum(span.text is not None and span.text not in self.text for span in spans),
        )
        for event in self.events:
            if predicted or event.mark == "right" or not passage.marked:
                passage.events.append(self._label(event, predicted, roles))
            elif event.mark is None:
                passage.unjudged.append(self._label(event, predicted, roles))
            else:
                passage.rejected.append(Label(event.event_type, self._range(event.trigger, None, predicted=True)))
        return passage

    def _label(self, event: _Event, predicted: bool, roles: RoleLookup) -> Label:
        trigger = self._range(event.trigger, None, predicted)
        arguments, values = [], []
        for name, quotes in event.arguments.items():
            for written in quotes:
                quote = _interpreted(written, roles(event.event_type, name), self.text)
                if quote.text is None and quote.start is None and quote.value is not None:
                    place = nowhere(str(quote.value))
                else:
                    place = self._range(quote, trigger[0], predicted)
                arguments.append((name, place))
                if quote.value is not None:
                    values.append(RoleValue(name, quote.value, place))
        said = event.modality, event.happening, event.report
        return Label(event.event_type, trigger, tuple(arguments), event.confidence, tuple(values), *said)

    def _range(self, span: _Quote, near: int | None, predicted: bool) -> Range:
        """A span's own offsets if they hold its text, else the nearest place that does."""
        start, end = span.start, span.end
        within = start is not None and end is not None and 0 <= start < end <= len(self.text)
        if start is not None and end is not None and within and span.text in (None, self.text[start:end]):
            return start, end
        quote = re.escape(span.text or "")
        whole_words = [found.span() for found in re.finditer(rf"(?<!\w){quote}(?!\w)", self.text)] if quote else []
        places = whole_words or [found.span() for found in re.finditer(quote, self.text) if quote]
        near = near if start is None else start
        if places and (near is not None or len(places) == 1 or predicted):
            return min(places, key=lambda place: abs(place[0] - (near or 0)))
        if predicted:
            return nowhere(span.text or "")
        if places:
            raise ValueError(f"the trigger {span.text!r:.80} occurs {len(places)} times; give its `start`")
        raise ValueError(f"the span {span.text or (start, end)!r:.80} is not in its text; {_COPY_IT}")


def _interpreted(quote: _Quote, role: Role | None, text: str) -> _Quote:
    """A label as its role reads it: "military" is a choice and not words to look for, and "two" is 2."""
    if role is None:
        return quote
    if role.type == "choice":
        typed = str(quote.text if quote.value is None else quote.value)
        choice = next((choice for choice in role.choices if name_key(choice) == name_key(typed)), None)
        if choice is None and role.choices:
            raise ValueError(f"{typed!r:.80} is no choice of {role.name}; it has {', '.join(role.choices):.200}")
        bare = quote.value is None and quote.start is None
        return _Quote(value=choice or typed) if bare else quote.model_copy(update={"value": choice or typed})
    if quote.value is not None and role.type == "text" and role.kind not in ("count", "amount"):
        # A year or a version, typed without quotation marks.
        return _Quote(text=str(quote.value)) if quote.text is None and str(quote.value) in text else quote
    if quote.value is not None or quote.text is None:
        return quote
    if role.type == "bool" and name_key(quote.text) in _FLAGS:
        return _Quote(value=_FLAGS[name_key(quote.text)])
    if (role.type in ("int", "float") or role.kind == "count") and (number := read_number(quote.text)):
        stated = re.search(rf"(?<!\w){re.escape(quote.text)}(?!\w)", text)
        return quote.model_copy(update={"value": number.value}) if stated else _Quote(value=number.value)
    return quote


def nowhere(text: str) -> Range:
    """A range that matches no label, and differs from that of other invented text."""
    at = -1 - int.from_bytes(text.encode()[:64], "big")
    return at, at
