"""`eventwire review`: the commands that decide. Those that only read are in `review_reading`."""

import re
from typing import Annotated, Any

import typer

from ..schemas.errors import ConfigurationError, Conflict
from ..settings.all import Settings
from .options import store_of, uses
from .review_reading import Document, Profile, export, log, queue, sample, show
from .terminal import plain

app = typer.Typer(
    help="Correct events and incidents. Every decision is logged and can be undone.", no_args_is_help=True
)
for reading in (queue, sample, show, log, export):
    app.command()(reading)

deciding = uses("db", "log_level", "reviewer")

EventId = Annotated[str, typer.Argument(metavar="EVENT", help="Its id, as `review show` prints it.")]
IncidentId = Annotated[str, typer.Argument(metavar="ID", help="An incident's id, or the start of it.")]
Modality = Annotated[str | None, typer.Option(metavar="NAME", help="actual, negated, hypothetical or generic.")]
Seen = Annotated[int | None, typer.Option(metavar="N", help="You have seen the decisions up to this one.")]
Set = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="ROLE=WORDS", help="Words of the article; WORDS@START says which. Repeatable."),
]
Values = Annotated[
    list[str] | None,
    typer.Option("--value", metavar="ROLE=VALUE", help="The role's number, date or choice. Repeatable."),
]


@app.command()
@deciding
def correct(
    settings: Settings,
    document: Document,
    event: EventId,
    words: Set = None,
    values: Values = None,
    add: Annotated[list[str] | None, typer.Option(metavar="ROLE=WORDS", help="Keep the role's other values.")] = None,
    remove: Annotated[list[str] | None, typer.Option(metavar="ROLE[=WORDS]", help="One value, or all.")] = None,
    event_type: Annotated[str | None, typer.Option("--type", metavar="NAME", help="Roles that it lacks go.")] = None,
    modality: Modality = None,
    trigger: Annotated[str | None, typer.Option(metavar="WORDS", help="Other words for the trigger.")] = None,
    profile: Profile = None,
    seen: Seen = None,
) -> None:
    """Change an event's arguments, values, type, modality or trigger."""
    emptied: dict[str, Any] = {given: [] for given in remove or () if "=" not in given}
    _decide(
        settings,
        kind="correct",
        document=document,
        profile=profile,
        seen=seen,
        event=event,
        event_type=event_type,
        modality=modality and modality.lower(),
        trigger=_words(trigger) if trigger else None,
        arguments=emptied | _arguments(words, values),
        add=_roles("--add", add),
        remove=_roles("--remove", [given for given in remove or () if "=" in given]),
    )


@app.command()
@deciding
def add(
    settings: Settings,
    document: Document,
    event_type: Annotated[str, typer.Argument(metavar="TYPE")],
    trigger: Annotated[str, typer.Argument(metavar="WORDS", help="The trigger; WORDS@START if they recur.")],
    words: Set = None,
    values: Values = None,
    modality: Modality = None,
    profile: Profile = None,
) -> None:
    """Add an event that was missed."""
    _decide(
        settings,
        kind="add",
        document=document,
        profile=profile,
        event_type=event_type,
        trigger=_words(trigger),
        modality=(modality or "actual").lower(),
        arguments=_arguments(words, values),
    )


@app.command()
@deciding
def mark(
    settings: Settings,
    document: Document,
    event: EventId,
    mark: Annotated[str, typer.Argument(metavar="right|wrong|none")],
    profile: Profile = None,
    seen: Seen = None,
) -> None:
    """Mark an event. A wrong one leaves its record and its incident."""
    given = None if mark.lower() == "none" else mark.lower()
    _decide(settings, kind="mark", document=document, profile=profile, seen=seen, event=event, mark=given)


@app.command()
@deciding
def complete(settings: Settings, document: Document, profile: Profile = None, seen: Seen = None) -> None:
    """Mark an article as fully reviewed: its events are all right, and it has no others."""
    _decide(settings, kind="reviewed", document=document, profile=profile, seen=seen)


@app.command()
@deciding
def dismiss(settings: Settings, incident: IncidentId, seen: Seen = None) -> None:
    """Withdraw an incident, with its events."""
    _decide(settings, kind="dismiss", incident=incident, seen=seen)


@app.command()
@deciding
def join(
    settings: Settings,
    incidents: Annotated[list[str], typer.Argument(metavar="ID ID...", help="Incidents' ids, or their starts.")],
    seen: Seen = None,
) -> None:
    """Make incidents one. The one with the most sources keeps its id, and the others' lead to it."""
    if len(incidents) < 2:
        raise ConfigurationError("name two or more incidents to join")
    _decide(settings, kind="join", incidents=incidents, seen=seen)


@app.command()
@deciding
def split(
    settings: Settings,
    incident: IncidentId,
    documents: Annotated[list[str] | None, typer.Argument(metavar="[DOCUMENT]...", help="Some of its sources.")] = None,
    events: Annotated[list[str] | None, typer.Option("--event", metavar="EVENT", help="Repeatable.")] = None,
    seen: Seen = None,
) -> None:
    """Part some sources or events from the rest of an incident. Its id stays with the earliest report."""
    _decide(settings, kind="split", incident=incident, documents=documents or [], events=events or [], seen=seen)


@app.command()
@deciding
def subject(
    settings: Settings,
    incident: IncidentId,
    words: Annotated[str, typer.Argument(metavar="NAME", help="Words of one of its articles or headlines.")],
    no_role: Annotated[
        bool, typer.Option("--no-role", help="It is not the victim, but a campaign or a brand.")
    ] = False,
    seen: Seen = None,
) -> None:
    """Say whom or what an incident happened to."""
    _decide(settings, kind="subject", incident=incident, subject=words, leads=not no_role, seen=seen)


@app.command()
@deciding
def news(settings: Settings, incident: IncidentId, seen: Seen = None) -> None:
    """Mark an incident as news, though its sources were taken only to recall it."""
    _decide(settings, kind="news", incident=incident, seen=seen)


@app.command()
@deciding
def background(settings: Settings, incident: IncidentId, seen: Seen = None) -> None:
    """Mark an incident as background, which takes it out of the default rows."""
    _decide(settings, kind="news", incident=incident, news=False, seen=seen)


@app.command()
@deciding
def alias(
    settings: Settings,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The name that the entity goes by.")],
    other: Annotated[str, typer.Argument(metavar="ALIAS")],
    deny: Annotated[bool, typer.Option("--deny", help="They are two entities, whatever an article says.")] = False,
) -> None:
    """Declare that two names are one entity's."""
    _decide(settings, kind="alias", name=name, alias=other, same=not deny)


@app.command()
@deciding
def undo(
    settings: Settings,
    number: Annotated[int | None, typer.Argument(metavar="[N]", help="Default: the last that stands.")] = None,
) -> None:
    """Take a decision back."""
    _decide(settings, kind="undo", decision=number)


def _decide(settings: Settings, **fields: Any) -> None:
    from pydantic import TypeAdapter, ValidationError

    from ..review.deciding import decide, login_name
    from ..schemas.decision import Request

    if not (reviewer := settings.reviewer or login_name()):
        raise ConfigurationError("a decision needs a name: give --reviewer, or set EVENTWIRE_REVIEWER")
    try:
        request: Request = TypeAdapter(Request).validate_python(fields | {"reviewer": reviewer})
    except ValidationError as failure:
        fault = failure.errors()[0]
        raise ConfigurationError(f"{fault['loc'][1]}: {fault['msg'].removeprefix('Value error, ')}") from None
    with store_of(settings) as store:
        try:
            decision = decide(store, request)
        except Conflict as conflict:
            if conflict.decision and "seen" in fields:
                raise Conflict(f"{conflict} To decide all the same, add --seen {conflict.decision}.") from None
            raise
    incident = f" Incident {decision.incident_id}." if decision.incident_id else ""
    incident += "".join(f" Events moved to {key}." for key in decision.moved_to if key != decision.incident_id)
    print(plain(f"Decision {decision.number}: {decision.summary}.{incident}"))


def _arguments(words: list[str] | None, values: list[str] | None) -> dict[str, list[dict[str, Any]]]:
    """A role's values go with its words in order."""
    roles = _roles("--set", words)
    for role, given in _pairs("--value", values).items():
        own = roles.setdefault(role, [])
        own += [{} for _ in given[len(own) :]]
        for argument, value in zip(own, given, strict=False):
            argument["value"] = value
    return roles


def _roles(flag: str, given: list[str] | None) -> dict[str, list[dict[str, Any]]]:
    return {role: [_words(text) for text in texts] for role, texts in _pairs(flag, given).items()}


def _pairs(flag: str, given: list[str] | None) -> dict[str, list[str]]:
    pairs: dict[str, list[str]] = {}
    for pair in given or ():
        role, _, text = pair.partition("=")
        if not text.strip():
            raise ConfigurationError(f"{flag} {pair}: write the role, = and what it is to hold, as in victim=Acme")
        pairs.setdefault(role.strip(), []).append(text.strip())
    return pairs


def _words(given: str) -> dict[str, Any]:
    placed = re.fullmatch(r"(.+)@([0-9]{1,9})", given, re.DOTALL)
    return {"text": placed[1], "start": int(placed[2])} if placed else {"text": given}
