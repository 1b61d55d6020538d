"""Watchlists: names to be told about, and how."""

from datetime import datetime, time
from typing import Annotated, Literal, get_args

from pydantic import Field

from .event import Modality
from .value import Value

MAX_NAMES = 50_000
"""Names and aliases in one watchlist."""
MAX_NAME_LENGTH = 200
DIGEST_AT = "07:00"
MAX_COLUMNS = 20
MAX_ANSWERS = 1000
WATCHLIST_NAME = r"^[\w(][\w .,:&+#%!?()'’–—-]{0,63}$"
VARIABLE = r"^[A-Za-z_][A-Za-z0-9_]{0,99}$"

Words = Annotated[str, Field(min_length=1, max_length=MAX_NAME_LENGTH, pattern=r"^[^\x00]*$")]

Markup = Literal["none", "chat", "markdown", "card"]
"""What a service makes of plain text: nothing; links and mentions; also Markdown, which Apprise does not escape. A
`card`, as in Teams, is sent as Markdown, since Apprise's escaping would break its links."""

Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]

NameForm = Literal["given", "short", "longer", "likely", "faint", "offered", "declined"]
"""How a name in an article stands to a watched one. It is on the list (`given`), or surely its `short` or `longer`
form, and those match. A `likely` form can give a possible match, as can a `faint` one, such as its initials, that is
an incident's subject. All that are not sure are offered as aliases, until they are accepted or `declined`."""
SURE = ("given", "short", "longer")


class WatchedName(Value):
    """Someone or something to watch."""

    name: Words = Field(description="As alerts give it.")
    aliases: tuple[Words, ...] = Field((), description="Its other names.")
    columns: dict[Words, Words] = Field(
        default_factory=dict,
        max_length=MAX_COLUMNS,
        exclude_if=lambda value: not value,
        description="What else the list says of it, such as a tier or an owner. Its alerts and rows carry this.",
    )
    answers: dict[Words, bool] = Field(
        default_factory=dict,
        max_length=MAX_ANSWERS,
        exclude_if=lambda value: not value,
        description="The offered aliases that were accepted or declined. They outlast a new list that has the name.",
    )


class Offer(Value):
    """A name that may be an alias of a watched one."""

    name: str = Field(description="The watched name.")
    alias: str = Field(description="What the news may call it.")
    incidents: int = Field(description="Those that have the alias.")


class Sighting(Value):
    """An article that names a watched name."""

    name: str = Field(description="The watched name.")
    written: str = Field(description="As the article has it.")
    sentence: str = Field(description="The first that names it.")
    document_id: str = Field(description="The article's.")
    profile: str = Field(description="That read it.")
    source: str = Field(description="Its feed or file.")
    title: str | None = Field(description="Its headline.")
    url: str | None = Field(description="Its address.")
    reported: datetime = Field(description="When it was published, or else read.")
    types: list[str] = Field(description="For a possible match, the watched types of event that the article reports.")
    raised: datetime | None = Field(description="When it alerted as a possible match.")
    incident_id: str | None = Field(None, description="The incident that has since alerted in its place.")


class Watchlist(Value):
    """Which incidents about its names count, and where their alerts go. An empty limit lets all through."""

    name: str = Field(pattern=WATCHLIST_NAME, description="Up to 64 letters, digits, spaces and `_.,:&+#%!?()'-`.")
    types: tuple[Words, ...] = Field((), max_length=100, description="Only these event types.")
    roles: tuple[Words, ...] = Field((), max_length=100, description="Only where the name fills one of these roles.")
    any_role: bool = Field(
        False, description="Without `roles`: alert for every role, not only for a subject and its owner."
    )
    possible_matches: bool = Field(
        True, description="Alert when an article opens with a name, though no matching incident has it."
    )
    modalities: tuple[Modality, ...] = Field(("actual",), max_length=4, description="Only these modalities.")
    profiles: tuple[Words, ...] = Field((), max_length=100, description="Only these profiles.")
    min_confidence: float = Field(0.0, ge=0, le=1, description="Only incidents with at least this confidence.")
    notify_env: str | None = Field(
        None, pattern=VARIABLE, description="The environment variable that holds the Apprise URLs. Null sends nothing."
    )
    digest_at: time | None = Field(None, description="One digest a day at this time in UTC, instead of single alerts.")
    digest_on: Weekday | None = Field(None, description="With `digest_at`: one digest a week, on this day.")

    def due_after(self, now: float) -> float:
        """When an alert that is raised now is to be sent."""
        if self.digest_at is None:
            return now
        offset = 3600 * self.digest_at.hour + 60 * self.digest_at.minute
        offset -= int(shift.total_seconds()) if (shift := self.digest_at.utcoffset()) else 0
        if self.digest_on is None:
            return now + (offset - now) % 86_400
        days = get_args(Weekday).index(self.digest_on) + 4  # 1970 began on a Thursday
        return now + (86_400 * days + offset - now) % (7 * 86_400)


class Receiver(Value):
    """One of the URLs in a watchlist's variable. The URL itself is never stored."""

    id: str
    watchlist: str
    label: str
    """Its service, with a number after the first: `Slack`, `Slack 2`."""
    fingerprint: str | None = None
    """Of the URL that it last had."""


class PendingAlert(Value):
    """What waits in the outbox for a receiver. It is worded when it is sent, so it holds no word of an article."""

    incidents: list[str] = Field(default_factory=list)
    """As an earlier release left them: each stands for all of its story's names."""
    is_digest: bool = False
    possible: list[int] = Field(default_factory=list)
    """The numbers of sightings."""
    alerts: list[tuple[int, str]] = Field(default_factory=list)
    """Each one's number and entity."""


class ReceiverState(Value):
    """How the deliveries to one of a watchlist's URLs are going."""

    label: str = Field(description="Its service, with a number after the first: `Slack`, `Slack 2`.")
    pending: int = Field(description="Messages that wait for it.")
    error: str | None = Field(description="Of the last attempt.")
    disabled: bool = Field(description="It answered 410 Gone, so its alerts wait until the watchlist is saved again.")


class WatchlistState(Watchlist):
    """A watchlist, and how its alerts are going."""

    size: int = Field(description="Its names, without their aliases.")
    waiting: int = Field(description="Alerts that wait for the digest, or for a process that has its variable.")
    error: str | None = Field(description="Why its variable could not be read.")
    receivers: list[ReceiverState] = Field(description="Those that have been sent to.")
