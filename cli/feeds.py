"""`eventwire feeds`."""

import json
import sys
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from ..schemas.errors import InputError
from ..settings.all import Settings
from ..settings.method import MethodSettings, TaskSettings
from ..settings.model import ModelSettings
from ..settings.runtime import StoreSettings
from .options import AsJson, store_of, uses
from .terminal import complain, counted, say

if TYPE_CHECKING:
    from ..service.feeds import FeedOptions, FollowedFeed

app = typer.Typer(help="Add, list, pause, remove, import and poll feeds.", no_args_is_help=True, rich_markup_mode=None)

Names = Annotated[list[str], typer.Argument(metavar="FEED...", help="Addresses, or ids from `feeds list`.")]
Headers = Annotated[
    list[str] | None,
    typer.Option("--header", metavar="NAME=VARIABLE", help="Send a header whose value is in an environment variable."),
]
Parameters = Annotated[
    list[str] | None, typer.Option("--param", metavar="NAME=VARIABLE", help="Likewise for a query parameter.")
]

HOW_TO_FOLLOW = (TaskSettings, ModelSettings, "allow_host", "full_text", "interval", MethodSettings, StoreSettings)


@app.command()
@uses(*HOW_TO_FOLLOW)
def add(
    urls: Annotated[
        list[str], typer.Argument(metavar="FEED...", help="Addresses of feeds, or of sites that have one.")
    ],
    settings: Settings,
    header: Headers = None,
    param: Parameters = None,
) -> None:
    """Add feeds, or change what is given of those that are there. Nothing is fetched until a poll."""
    from ..producers.feeds.subscriptions import read_secrets
    from ..service.feeds import feed_options

    _subscribe(urls, feed_options(settings, read_secrets(header or [], param or [])), settings)


@app.command("import")
@uses(*HOW_TO_FOLLOW)
def import_(
    file: Annotated[str, typer.Argument(metavar="OPML", help="A file, an address, or - for standard input.")],
    settings: Settings,
) -> None:
    """Add every feed of an OPML list, as feed readers export it."""
    from ..net.urls import redact
    from ..producers.feeds.discovery import read_opml
    from ..schemas.feed import Secrets
    from ..service.feeds import feed_options

    options = feed_options(settings, Secrets())
    _subscribe(read_opml(_read(file, settings), redact(file)), options, settings)


@app.command("list")
@uses(StoreSettings)
def list_(settings: Settings, as_json: AsJson = False) -> None:
    """Show each feed's health: last success, last error, next poll and documents."""
    from ..service.feeds import entry_counts, list_feeds
    from .drawing import console, print_table

    with store_of(settings) as store:
        listed, counts = list_feeds(store), entry_counts(store)
    if as_json:
        print(json.dumps([_health(item, counts.get(item.feed.id, 0)) for item in listed]))
    elif listed:
        header = ["Id", "Feed", "Profiles", "Documents", "Last success", "Next poll", "Last error"]
        print_table(console(), "", header, [_row(item, counts.get(item.feed.id, 0)) for item in listed])
    else:
        say("No feeds yet. Add one with `eventwire feeds add ADDRESS`.")


@app.command()
@uses(StoreSettings)
def pause(names: Names, settings: Settings) -> None:
    """Stop polling feeds, and keep their options. What leaves a feed meanwhile is never read."""
    _change(names, "pause", settings)


@app.command()
@uses(StoreSettings)
def resume(names: Names, settings: Settings) -> None:
    """Poll paused feeds again."""
    _change(names, "resume", settings)


@app.command()
@uses(StoreSettings)
def remove(names: Names, settings: Settings) -> None:
    """Stop polling feeds. Their documents and events stay."""
    _change(names, "remove", settings)


@app.command()
@uses("profile", "schema", ModelSettings, "prompts", "allow_host", "full_text", StoreSettings)
def poll(settings: Settings) -> None:
    """Fetch every unpaused feed once, now, and store the new documents for the workers. Exits with 1 if a feed failed.

    With --profile, only the feeds that have that profile are fetched.
    """
    from ..service.database import Store
    from ..service.feeds import list_feeds, poll_feeds
    from ..service.profiles import check_known

    warn_of_unused_schema(settings)
    failed = 0
    with Store(settings.db, settings.pool_size) as store:
        check_known(store, settings.profile)
        chosen = [
            item.feed.id
            for item in list_feeds(store)
            if not item.feed.is_paused
            if not settings.profile or any(profile.name in settings.profile for profile in item.profiles)
        ]
        for outcome in poll_feeds(store, settings, chosen):
            failed += bool(outcome.error)
            say(f"{outcome.feed.source}: {'failed: ' if outcome.error else ''}{outcome}")
    say(f"Polled {counted(len(chosen), 'feed')}" + (f"; {failed:,} failed." if failed else "."))
    if failed:
        raise typer.Exit(1)


def warn_of_unused_schema(settings: Settings) -> None:
    if "schema" in settings.flags:
        say("Each feed keeps the schema it was added with; `eventwire feeds add FEED --schema` changes it.")


def _subscribe(typed: Sequence[str], options: "FeedOptions", settings: Settings) -> None:
    from ..service.feeds import add_feeds

    failed = False
    with store_of(settings) as store:
        for feed in add_feeds(store, typed, options, settings):
            if isinstance(feed, InputError):
                complain(str(feed))
                failed = True
            else:
                under = f"{'profiles' if feed.profiles[1:] else 'profile'} {', '.join(feed.profiles)}"
                say("; ".join([f"{feed.outcome.capitalize()} {feed.source}", under, *feed.cautions]))
    if failed:
        raise typer.Exit(1)


def _change(names: Sequence[str], action: Literal["pause", "resume", "remove"], settings: Settings) -> None:
    from ..service.feeds import change_feeds

    with store_of(settings) as store:
        for line in change_feeds(store, names, action):
            say(line)


def _read(file: str, settings: Settings) -> bytes:
    from ..net.client import Limits, shared_client

    if "://" in file:
        return shared_client(settings.allow_host).get(file).raise_for_status().body
    try:
        if file == "-" and sys.stdin is None:
            raise OSError(0, "standard input is closed")
        with sys.stdin.buffer if file == "-" else Path(file).expanduser().open("rb") as stream:
            data = stream.read(Limits.body_bytes + 1)
    except OSError as error:
        raise InputError(file, error.strerror or "it cannot be read") from None
    if len(data) > Limits.body_bytes:
        raise InputError(file, f"it is larger than the limit of {Limits.body_bytes >> 20} MiB")
    return data


def _health(followed: "FollowedFeed", documents: int) -> dict[str, Any]:
    from ..net.urls import redact

    def iso(seconds: float | None) -> str | None:
        return None if seconds is None else datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    feed = followed.feed
    return {
        "id": feed.id,
        "source": feed.source,
        "url": redact(feed.url),
        "title": feed.title,
        "schema": followed.profiles[0].choices.event_schema().name,
        "profiles": [profile.name for profile in followed.profiles],
        "interval": feed.interval,
        "documents": documents,
        "last_success": iso(feed.last_success),
        "next_poll": iso(feed.next_at),
        "paused": feed.is_paused,
        "failures": feed.failures,
        "last_error": feed.last_error,
        "last_error_at": iso(feed.last_error_at),
    }


def _row(followed: "FollowedFeed", documents: int) -> list[str]:
    from ..exports.wording import duration
    from ..net.urls import redact

    feed, names, now = followed.feed, ", ".join(profile.name for profile in followed.profiles), time.time()
    upcoming = (
        "never" if feed.next_at is None else f"in {duration(feed.next_at - now)}" if feed.next_at > now else "due"
    )
    upcoming = "paused" if feed.is_paused else upcoming
    state = f"{feed.failures} in a row, " if feed.failures > 1 else ""
    error = f"{feed.last_error} ({state}{duration(now - feed.last_error_at)} ago)" if feed.last_error_at else ""
    success = f"{duration(now - feed.last_success)} ago" if feed.last_success else "never"
    return [feed.id[:8], redact(feed.url), names, f"{documents:,}", success, upcoming, error]
