"""`eventwire watchlists`."""

import json
import re
import sys
from datetime import time
from pathlib import Path
from shlex import join, quote
from typing import TYPE_CHECKING, Annotated, Any, get_args

import typer

from ..schemas.errors import ConfigurationError, EventwireError, InputError
from ..settings.all import Settings
from .options import AsJson, Yes, store_of, uses
from .output import opened
from .terminal import complain, confirm, counted, plain, say, waiting

if TYPE_CHECKING:
    from ..producers.files.name_lists import NameList
    from ..schemas.watchlist import Watchlist, WatchlistState
    from ..service.database import Store

app = typer.Typer(help="Be told of new incidents about the names that you care for.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(metavar="NAME")]

HELD_SHOWN = OFFERS_SHOWN = 10


def _repeatable(flag: str, help: str) -> Any:
    return typer.Option(flag, metavar="NAME", help=f"{help} Repeatable.")


@app.command()
@uses("encoding", "db", "log_level")
def add(
    settings: Settings,
    name: Name,
    names: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="A name on each line, or a CSV or xlsx table with a column of names; - reads input."
        ),
    ] = None,
    notify_env: Annotated[
        str | None, typer.Option(metavar="VARIABLE", help="The environment variable that holds the Apprise URLs.")
    ] = None,
    types: Annotated[list[str] | None, _repeatable("--type", "Only this event type.")] = None,
    roles: Annotated[list[str] | None, _repeatable("--role", "Only where the name fills this role.")] = None,
    any_role: Annotated[
        bool | None, typer.Option(help="Alert for every role, and not only for an incident's subject and its owner.")
    ] = None,
    possible_matches: Annotated[
        bool | None, typer.Option(help="Alert when an article opens with a name that no incident has. Default: yes.")
    ] = None,
    modalities: Annotated[list[str] | None, _repeatable("--modality", "Default: actual.")] = None,
    profiles: Annotated[list[str] | None, _repeatable("--profile", "Only this profile's incidents.")] = None,
    min_confidence: Annotated[
        float | None, typer.Option(min=0, max=1, metavar="0..1", help="Leave out incidents below this.")
    ] = None,
    digest: Annotated[bool | None, typer.Option(help="One message a day instead of single alerts.")] = None,
    digest_at: Annotated[str | None, typer.Option(metavar="HH:MM", help="Its time in UTC. Default: 07:00.")] = None,
    digest_on: Annotated[
        str | None, typer.Option(metavar="DAY", help="One digest a week, on this day, such as monday.")
    ] = None,
) -> None:
    """Watch some names, and show what the store already holds on them. Only incidents that come later alert.

    Adding a name again changes what is given and keeps the rest; an empty value, as in --role "", clears an option.
    A loopback or private receiver also needs --allow-host on the command that extracts.
    """
    from ..alerts.watchlists import add_watchlist, defined, definition_of, get_watchlist
    from ..schemas.watchlist import DIGEST_AT
    from ..service.profiles import check_known

    limits = {"types": types, "roles": roles, "modalities": modalities, "profiles": profiles}
    given: dict[str, object] = {field: list(filter(None, values)) for field, values in limits.items() if values}
    options = {"min_confidence": min_confidence, "any_role": any_role, "possible_matches": possible_matches}
    given |= {field: value for field, value in options.items() if value is not None}
    if digest_on is not None:
        given["digest_on"] = _weekday(digest_on) if digest_on else None
    if notify_env is not None:
        given["notify_env"] = notify_env or None
    listed = None if names is None else _read(names, settings.encoding)
    with store_of(settings) as store:
        known = definition_of(store, name)
        if listed is None and known is None:
            raise ConfigurationError("a new watchlist needs --names FILE")
        if digest_at or ((digest or digest_on) and not (known and known.digest_at)):
            given["digest_at"] = _time(digest_at or DIGEST_AT)
        if digest is False:
            given |= {"digest_at": None, "digest_on": None}
        watchlist = defined(**dict(known or {"name": name}) | given)
        check_known(store, watchlist.profiles)
        for warning in add_watchlist(store, watchlist, listed.names if listed else None):
            complain(warning)
        for note in [listed.summary, *listed.notes] if listed else ():
            say(f"{names}: {note}.")
        aliases = f" and {sum(len(watched.aliases) for watched in listed.names):,} of their aliases" if listed else ""
        say(f"Watching {counted(get_watchlist(store, name).size, 'name')}{aliases} as {name}. {_sending(watchlist)}")
        _print_held(store, name)
        _print_offers(store, name)


@app.command()
@uses("db", "log_level")
def alias(
    settings: Settings,
    name: Name,
    watched: Annotated[str, typer.Argument(metavar="WATCHED", help="A name on the list.")],
    other: Annotated[str, typer.Argument(metavar="ALIAS", help="What the news calls it.")],
    decline: Annotated[bool, typer.Option("--decline", help="It is someone else: never match or offer it.")] = False,
) -> None:
    """Accept an alias for a watched name. The answer outlasts a new --names file that still has the name."""
    from ..alerts.watchlists import answer_offer

    with store_of(settings) as store:
        answer_offer(store, name, watched, other, not decline)
    say(f"{other} is {'not ' * decline}watched as {watched}.")


@app.command("list")
@uses("db", "log_level")
def list_(settings: Settings, as_json: AsJson = False) -> None:
    """Show each watchlist, what waits to be sent, and the last errors."""
    from ..alerts.watchlists import list_watchlists

    with store_of(settings) as store:
        found = list_watchlists(store)
    if as_json:
        print(json.dumps([state.model_dump(mode="json") for state in found]))
        return
    if not found:
        say("There are no watchlists. Add one with `eventwire watchlists add NAME --names FILE`.")
    for state in found:
        _print_state(state)


@app.command()
@uses("db", "log_level")
def show(settings: Settings, name: Name) -> None:
    """Print a watchlist's names as they were read, each with its aliases, in a form that --names reads."""
    from ..alerts.watchlists import names_on
    from ..producers.files.name_lists import as_typed

    with store_of(settings) as store, opened(settings) as out:
        print(*map(plain, as_typed(names_on(store, name)).split("\n")), sep="\n", file=out)


@app.command()
@uses("allow_host", "public_url", "db", "log_level")
def test(settings: Settings, name: Name) -> None:
    """Send a test message to each of a watchlist's URLs."""
    from ..alerts.watchlists import send_test

    with store_of(settings) as store:
        results = send_test(store, settings, name)
    for label, error in results.items():
        print(plain(f"{label}: {error or 'sent'}"))
    if any(results.values()):
        raise EventwireError("the test did not reach every receiver")


@app.command()
@uses("db", "log_level")
def remove(settings: Settings, name: Name, yes: Yes = False) -> None:
    """Remove a watchlist, and the alerts that still wait for it."""
    from ..alerts.watchlists import get_watchlist, remove_watchlist

    with store_of(settings) as store:
        confirm(f"Remove the watchlist {name}, with its {counted(get_watchlist(store, name).size, 'name')}?", yes)
        remove_watchlist(store, name)
    say(f"Removed {name}.")


def _time(text: str) -> time:
    if not (found := re.fullmatch(r"([01]?\d|2[0-3])(?:[:.]([0-5]\d))?", text.strip())):
        raise ConfigurationError(f"--digest-at {text!r}: write a time in UTC, such as 07:00 or 18:30")
    return time(int(found[1]), int(found[2] or 0))


def _weekday(text: str) -> str:
    from ..schemas.watchlist import Weekday

    days: tuple[str, ...] = get_args(Weekday)
    if day := next((day for day in days if text.strip().lower() in (day, day[:3])), None):
        return day
    raise ConfigurationError(f"--digest-on {text!r}: write a day of the week, such as monday")


def _read(path: str, encoding: str | None) -> "NameList":
    from ..producers.files.name_lists import MAX_BYTES, read_names

    try:
        if path == "-":
            return read_names(sys.stdin.buffer.read(MAX_BYTES + 1) if sys.stdin else b"", "standard input", encoding)
        with Path(path).expanduser().open("rb") as file:
            return read_names(file.read(MAX_BYTES + 1), path, encoding)
    except OSError as error:
        raise ConfigurationError(f"--names {path}: {error.strerror}") from None
    except InputError as error:
        raise ConfigurationError(f"--names {error}") from None


def _sending(watchlist: "Watchlist") -> str:
    if watchlist.notify_env is None:
        return "Without --notify-env, alerts show only on the web page."
    if watchlist.digest_at is None:
        return f"Alerts go to the URLs in {watchlist.notify_env}."
    day = f" on {watchlist.digest_on.capitalize()}s" if watchlist.digest_on else ""
    return f"A digest goes to the URLs in {watchlist.notify_env}{day} at {watchlist.digest_at:%H:%M} UTC."


def _print_held(store: "Store", name: str) -> None:

    from ..alerts.watchlists import watched_in
    from ..schemas.queries import IncidentFilter
    from ..service.incidents import list_stories
    from .drawing import console, print_table

    page = list_stories(store, IncidentFilter(watchlist=name), HELD_SHOWN)
    if not (held := page.incidents):
        say("The store holds nothing on them yet.")
        return
    say(f"The store already holds {counted(page.total, 'incident')} on them, for which no alert is sent.")
    names = watched_in(store, name, held, any_role=True)
    rows = [
        (
            f"{incident.first_reported:%Y-%m-%d}",
            ", ".join(names[incident.id]),
            incident.title,
            f"{incident.sources:,}",
            incident.id,
        )
        for incident in held
    ]
    print_table(console(), "", ("Reported", "Watched name", "Incident", "Sources", "Id"), rows)
    if page.older is not None:
        say(f"`eventwire incidents --watchlist {quote(name)}` prints them all.")


def _print_offers(store: "Store", name: str) -> None:

    from ..alerts.watchlists import offers_on

    offers = offers_on(store, name, OFFERS_SHOWN + 1)
    if offers:
        say("The news may use other names for some. To accept one, run its command, or click it on the list's page:")
    for offer in offers[:OFFERS_SHOWN]:
        held = f"  # {counted(offer.incidents, 'incident')}" if offer.incidents else ""
        say(f"  {join(['eventwire', 'watchlists', 'alias', name, offer.name, offer.alias])}{held}")
    if offers[OFFERS_SHOWN:]:
        say("The page has more.")


def _print_state(state: "WatchlistState") -> None:

    roles = ", ".join(state.roles) or ("any role" if state.any_role else "subjects and their owners")
    limits = [", ".join(state.types) or "all types", roles, ", ".join(state.modalities)]
    limits += [] if state.possible_matches else ["no possible matches"]
    limits += [f"profile {profile}" for profile in state.profiles]
    lines = [
        f"{state.name}  {counted(state.size, 'name')}",
        f"  {'; '.join(filter(None, limits))}; confidence from {state.min_confidence:g}",
        f"  {_sending(state)}",
    ]
    if state.waiting or state.error:
        lines.append(f"  {waiting(state.waiting, state.error)}")
    lines += [f"  {receiver.label}: {waiting(receiver.pending, receiver.error)}" for receiver in state.receivers]
    print(*map(plain, lines), sep="\n")
