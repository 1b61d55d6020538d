"""What keeps a name from being a subject, or a mention out of its happening, whatever the weights say."""

from collections import Counter
from datetime import date

from ...schemas.event import Event
from ...schemas.ontology import Role
from ...text.times import days_of
from ..dating import times_of
from ..entities.names import likeness
from ..entities.roles import deciding_roles
from .subjects import SubjectCandidate, TypeReading

DAYS_APART = 300
SENTENCES_AHEAD = 8


def may_head_a_short_text(reading: TypeReading, candidate: SubjectCandidate) -> bool:
    """There the weights have little to go by, and a lone name is as likely an attacker's or a bystander's."""
    leading, links = reading.leading, reading.article.links
    roles = [role for event, role in candidate.roles if event.event_type == reading.event_type.name]
    if roles:
        return any(role.identifies or role is leading or role.kind != "party" for role in roles)
    opens_headline = any(spot.field == "title" and spot.start == 0 for spot in candidate.spots)
    is_a_party = candidate.entity is not None and candidate.entity.kind not in ("place", "malware")
    is_unnamed = leading and any(not links.of(leading, value) for value in reading.leading_values(reading.mentions))
    return bool(is_unnamed) or (opens_headline and is_a_party)


class Vetoes:
    """Another party in an identifying role, another year, or a place long before the subject comes up."""

    def __init__(self, reading: TypeReading, subject: SubjectCandidate) -> None:
        self._reading = reading
        own = [event for event in reading.mentions if subject in reading.heads(event)]
        self._parties: dict[Role, tuple[str, ...]] = {}
        # A vendor's batch of patches is one happening, so codes part nothing here.
        for role in (role for role in deciding_roles(reading.event_type) if role.kind != "identifier"):
            named = Counter(name for event in own for name in self._names(event, role))
            ours = subject.entity.words if subject.entity else ()
            if ours and (ours in named or (role == reading.leading and not own)):
                self._parties[role] = ours
            elif named:
                self._parties[role] = named.most_common(1)[0][0]
        first = min(0 if spot.field == "title" else spot.start for spot in subject.spots)
        self._earliest = reading.article.sentence_number(first) - SENTENCES_AHEAD
        self._time = next(filter(None, map(self._time_of, own or reading.mentions[:1])), None)

    def bars(self, event: Event) -> bool:
        if self._reading.article.sentence_number(event.trigger.start) < self._earliest:
            return True
        for role, ours in self._parties.items():
            if (named := self._names(event, role)) and not any(likeness(name, ours) for name in named):
                return True
        own, time = self._time, self._time_of(event)
        return bool(own and time and max((own[0] - time[1]).days, (time[0] - own[1]).days) > DAYS_APART)

    def _names(self, event: Event, role: Role) -> list[tuple[str, ...]]:
        return [found.entity.words for found, held in self._reading.named_by(event) if held == role and found.entity]

    def _time_of(self, event: Event) -> tuple[date, date] | None:
        happened, _ = times_of(self._reading.article, self._reading.event_type, [event])
        return next(filter(None, (days_of(str(time.value)) for time in happened)), None)
