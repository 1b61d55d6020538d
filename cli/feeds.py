"""`eventwire feeds`."""

import dataclasses
import json
import sys
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..schemas.errors import InputError
from ..settings.all import Settings
from ..settings.method import MethodSettings, TaskSettings
from ..settings.model import ModelSettings
from ..settings.runtime import StoreSettings
from .options import uses
from .status import AsJson

if TYPE_CHECKING:
    from ..producers.feeds.subscriptions import Terms
    from ..schemas.feed import Feed, Secrets

app = typer.Typer(help="Add, list, remove, import and poll feeds.", no_args_is_help=True, rich_markup_mode=None)

Headers = Annotated[
    list[str] | None,
    typer.Option("--header", metavar="NAME=VARIABLE", help="Send a header whose value is in an environment variable."),
]
Parameters = Annotated[
    list[str] | None, typer.Option("--param", metavar="NAME=VARIABLE", help="Likewise for a query parameter.")
]

HOW_TO_FOLLOW = (TaskSettings, ModelSettings, "allow_host", "full_text", "interval", MethodSettings, StoreSettings)
POLLS_AT_ONCE = 64


@app.command()
@uses(*HOW_TO_FOLLOW)
def add(
    context: typer.Context,
    urls: Annotated[
        list[str], typer.Argument(metavar="FEED...", help="Addresses of feeds, or of sites that have one.")
    ],
    settings: Settings,
    header: Headers = None,
    param: Parameters = None,
) -> None:
    """Add feeds, or change what is given of those that are there. Nothing is fetched until a poll."""
    from ..producers.feeds.subscriptions import read_secrets

    _subscribe(urls, terms_of(context, settings, read_secrets(header or [], param or [])), settings)


@app.command("import")
@uses(*HOW_TO_FOLLOW)
def import_(
    context: typer.Context,
    file: Annotated[str, typer.Argument(metavar="OPML", help="A file, an address, or - for standard input.")],
    settings: Settings,
) -> None:
    """Add every feed of an OPML list, as feed readers export it."""
    from ..net.urls import redact
    from ..producers.feeds.discovery import read_opml
    from ..schemas.feed import Secrets

    terms = terms_of(context, settings, Secrets())
    _subscribe(read_opml(_read(file, settings), redact(file)), terms, settings)


@app.command("list")
@uses(StoreSettings)
def list_(settings: Settings, as_json: AsJson = False) -> None:
    """Show each feed's health: last success, last error, next poll and documents."""
    from ..store import feeds
    from ..store.database import Store
    from .tables import print_table
    from .terminal import console

    with Store(settings.db) as store, store.reading() as connection:
        listed, counts = feeds.all_feeds(connection), feeds.entry_counts(connection)
    if as_json:
        print(json.dumps([_health(feed, counts.get(feed.id, 0)) for feed in listed]))
    elif listed:
        header = ["Id", "Feed", "Schema", "Documents", "Last success", "Next poll", "Last error"]
        print_table(console(), "", header, [_row(feed, counts.get(feed.id, 0)) for feed in listed])
    else:
        _say("No feeds yet. Add one with `eventwire feeds add ADDRESS`.")


@app.command()
@uses(StoreSettings)
def remove(
    names: Annotated[list[str], typer.Argument(metavar="FEED...", help="Addresses, or ids from `feeds list`.")],
    settings: Settings,
) -> None:
    """Stop polling feeds. Their documents and events stay."""
    from ..producers.feeds.subscriptions import named
    from ..store import feeds
    from ..store.database import Store

    with Store(settings.db) as store, store.transaction() as connection:
        listed = feeds.all_feeds(connection)
        chosen = {feed.id: feed.source for name in names for feed in named(name, listed)}
        for feed_id in chosen:
            feeds.remove(connection, feed_id)
    for source in chosen.values():
        _say(f"Removed {source}")


@app.command()
@uses("schema", ModelSettings, "prompts", "allow_host", "full_text", StoreSettings)
def poll(context: typer.Context, settings: Settings) -> None:
    """Fetch every feed once, now, and store the new documents for the workers. Exits with 1 if a feed failed."""
    from concurrent.futures import ThreadPoolExecutor, as_completed

    from ..producers.feeds.tasks import poll_feed
    from ..store import feeds
    from ..store.database import Store
    from ..workers.feeds import with_model
    from .terminal import counted

    warn_of_unused_schema(context)
    failed = 0
    with Store(settings.db, settings.pool_size) as store:
        with store.reading() as connection:
            listed, now = feeds.all_feeds(connection), feeds.clock(connection)
        threads = ThreadPoolExecutor(POLLS_AT_ONCE)
        try:
            for done in as_completed(threads.submit(poll_feed, store, settings, with_model, f.id, now) for f in listed):
                if outcome := done.result():
                    failed += bool(outcome.error)
                    _say(f"{outcome.feed.source}: {'failed: ' if outcome.error else ''}{outcome}")
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
    _say(f"Polled {counted(len(listed), 'feed')}" + (f"; {failed:,} failed." if failed else "."))
    if failed:
        raise typer.Exit(1)


def terms_of(context: typer.Context, settings: Settings, secrets: "Secrets", pin_model: bool = True) -> "Terms":
    from ..net.addresses import AllowList
    from ..producers.feeds.subscriptions import Terms
    from ..tasks.snapshots import make_snapshot
    from ..workers.feeds import names_model

    def chosen(name: str) -> bool:
        return context.params.get(name) not in (None, [], ()) or getattr(settings, name) != getattr(Settings, name)

    AllowList(settings.allow_host)
    given = {name for name in ("interval", "full_text") if chosen(name)}
    given |= {"secrets"} if secrets.headers or secrets.parameters else set()
    given |= {"own_model"} if names_model(settings) else set()
    snapshot = {field.name for group in (TaskSettings, MethodSettings) for field in dataclasses.fields(group)}
    given |= set(filter(chosen, snapshot))
    own_model = pin_model and names_model(settings)
    return Terms(make_snapshot(settings), own_model, settings.interval, settings.full_text, secrets, given)


def warn_of_unused_schema(context: typer.Context) -> None:
    if context.params.get("schema"):
        _say("Each feed keeps the schema it was added with; `eventwire feeds add FEED --schema` changes it.")


def cautions(url: str, settings: Settings) -> list[str]:
    from urllib.parse import urlsplit

    from ..net.addresses import looks_private
    from ..net.urls import redact

    host, found = urlsplit(url).hostname or "", []
    if looks_private(host) and not settings.allow_host:
        found.append(f"{host} is a private or loopback address: polls refuse it unless given --allow-host {host}")
    if redact(url) != url:
        found.append("the key in this address is stored with it, though never shown; --param keeps it out of the store")
    return found


def _subscribe(typed: Sequence[str], terms: "Terms", settings: Settings) -> None:
    from ..net.urls import redact, split_login
    from ..producers.feeds.subscriptions import read_address, subscribe
    from ..store.database import Store
    from .terminal import complain

    urls = []
    for each in typed:
        try:
            url, login = split_login(read_address(each))
            if login:
                advice = "put user:password in a variable, and add the address with --header Authorization=VARIABLE"
                raise InputError(redact(url), f"a password is never stored; {advice}")
            urls.append(url)
        except InputError as error:
            complain(str(error))
    with Store(settings.db) as store:
        for url in urls:
            with store.transaction() as connection:
                result = subscribe(connection, url, terms)
            _say("; ".join([f"{result.capitalize()} {redact(url)}", *cautions(url, settings)]))
    if len(urls) < len(typed):
        raise typer.Exit(1)


def _read(file: str, settings: Settings) -> bytes:
    from ..net.client import Limits, shared_client

    if "://" in file:
        return shared_client(settings.allow_host).get(file).raise_for_status().body
    try:
        with sys.stdin.buffer if file == "-" else Path(file).expanduser().open("rb") as stream:
            data = stream.read(Limits.body_bytes + 1)
    except OSError as error:
        raise InputError(file, error.strerror or "it cannot be read") from None
    if len(data) > Limits.body_bytes:
        raise InputError(file, f"it is larger than the limit of {Limits.body_bytes >> 20} MiB")
    return data


def _health(feed: "Feed", documents: int) -> dict[str, Any]:
    from ..net.urls import redact

    def iso(seconds: float | None) -> str | None:
        return None if seconds is None else datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    return {
        "id": feed.id,
        "source": feed.source,
        "url": redact(feed.url),
        "title": feed.title,
        "schema": feed.schema_name,
        "interval": feed.interval,
        "documents": documents,
        "last_success": iso(feed.last_success),
        "next_poll": iso(feed.next_at),
        "failures": feed.failures,
        "last_error": feed.last_error,
        "last_error_at": iso(feed.last_error_at),
    }


def _row(feed: "Feed", documents: int) -> list[str]:
    from ..net.urls import redact

    def span(then: float) -> str:
        seconds = abs(time.time() - then)
        size, unit = next(
            (each for each in ((86_400, "d"), (3600, "h"), (60, "min")) if seconds >= 2 * each[0]), (1, "s")
        )
        return f"{seconds / size:.0f} {unit}"

    upcoming = "never" if feed.next_at is None else f"in {span(feed.next_at)}" if feed.next_at > time.time() else "due"
    state = f"{feed.failures} in a row, " if feed.failures > 1 else ""
    error = f"{feed.last_error} ({state}{span(feed.last_error_at)} ago)" if feed.last_error_at else ""
    success = f"{span(feed.last_success)} ago" if feed.last_success else "never"
    return [feed.id[:8], redact(feed.url), feed.schema_name, f"{documents:,}", success, upcoming, error]


def _say(message: str) -> None:
    from .terminal import plain

    print(plain(message), file=sys.stderr)
