"""The work of `eventwire watch`, apart so that `--help` need not import it."""

import os
import queue
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import TextIO

import structlog
import typer

from ..llm.endpoint import endpoint_address
from ..net.client import basic_login
from ..net.urls import redact, split_login
from ..producers.feeds.subscriptions import Terms, read_address, read_secrets, subscribe
from ..schemas.errors import ConfigurationError, InputError, StoreUnavailable
from ..schemas.feed import Secrets
from ..schemas.record import Record
from ..schemas.value import digest
from ..settings.all import Settings
from ..settings.snapshot import Snapshot
from ..store import feeds, records
from ..store.database import Store
from ..store.snapshots import load_snapshot
from ..web.access import check_exposure
from ..web.server import WebServer
from ..workers.feeds import with_model
from ..workers.flower import start_flower
from ..workers.logs import configure_logs
from ..workers.runtime import Runtime
from ..workers.startup import open_store
from .feeds import cautions, terms_of, warn_of_unused_schema
from .output import format_for, opened, write
from .terminal import console, counted, plain

log = structlog.get_logger()


def run(
    context: typer.Context, settings: Settings, typed: Sequence[str], headers: Sequence[str], parameters: Sequence[str]
) -> None:
    if settings.log_level is None and not sys.stderr.isatty():  # on a terminal, the events are the progress
        configure_logs("info")
    if not typed and (headers or parameters):
        raise ConfigurationError("--header and --param belong to a feed; name the feed too")
    if not typed:
        warn_of_unused_schema(context)
    check_exposure(settings.host, settings.token)
    terms = terms_of(context, settings, read_secrets(headers, parameters), pin_model=False)
    try:
        urls = [read_address(each) for each in typed]
    except InputError as error:
        raise ConfigurationError(str(error)) from None
    finished: queue.SimpleQueue[str] = queue.SimpleQueue()
    with suppress(KeyboardInterrupt), ExitStack() as running:
        store = running.enter_context(open_store(settings))
        for url in urls:
            _subscribe(store, url, terms, settings)
        count, snapshots = _snapshots(store, settings)
        local = all(snapshot.local for snapshot in snapshots or [terms.snapshot])
        if not local:
            endpoint_address(settings.base_url)
        out = running.enter_context(_output(settings))
        runtime = Runtime(settings, store, service=True, events=True, local=local)
        for snapshot in snapshots:
            runtime.context.models.prepare(snapshot)
        runtime.context.on_finished.append(finished.put)
        store.run(feeds.wake)
        app = runtime.broker.app
        # Flower starts first, so as to miss no task.
        flower = start_flower(app, settings) or start_flower(app, replace(settings, flower_port=0))
        web = running.enter_context(WebServer(settings, store, terms.snapshot, flower, runtime.context))
        running.enter_context(runtime)
        _announce(count, {"Web": web.url, **({"Flower": flower} if flower else {})})
        write(_records(store, finished), settings, out)


def _subscribe(store: Store, address: str, terms: Terms, settings: Settings) -> None:
    url, login = split_login(address)
    if login:
        # The store gets only a variable's name. This process sets it; any other must be given it.
        variable = f"FEED_LOGIN_{digest(url)[:8].upper()}"
        os.environ[variable] = basic_login(login)
        secrets = Secrets(
            headers={**terms.secrets.headers, "Authorization": variable}, parameters=terms.secrets.parameters
        )
        terms = replace(terms, secrets=secrets, given={*terms.given, "secrets"})
    store.run(lambda connection: subscribe(connection, url, terms))
    for caution in cautions(url, settings):
        log.warning(caution, feed=redact(url))


def _snapshots(store: Store, settings: Settings) -> tuple[int, list[Snapshot]]:
    """The number of feeds, and the snapshots that their documents will get."""
    with store.reading() as connection:
        listed = feeds.all_feeds(connection)
        kinds = {(feed.snapshot_id, feed.own_model) for feed in listed}
        stored = [(load_snapshot(connection, snapshot_id), own_model) for snapshot_id, own_model in kinds]
    return len(listed), [snapshot if own_model else with_model(settings, snapshot) for snapshot, own_model in stored]


def _output(settings: Settings) -> AbstractContextManager[TextIO]:
    """A restart adds to the `-o` file: what an earlier run printed is not printed again."""
    path = Path(settings.output or "-").expanduser()
    if settings.output in (None, "-") or not path.is_file() or not path.stat().st_size:
        return opened(settings)
    try:
        file = path.open("a", encoding="utf-8", newline="", buffering=1)
    except OSError as error:
        raise ConfigurationError(f"-o {path}: {error.strerror}") from None
    if (chosen := format_for(settings, file)) in ("csv", "stix"):
        file.close()
        raise ConfigurationError(f"-o {path} exists, and {chosen} cannot be added to; choose another name, or jsonl")
    with path.open("rb") as earlier:
        earlier.seek(-1, os.SEEK_END)
        if earlier.read(1) != b"\n":  # the last run was killed within a line
            file.write("\n")
    return file


def _announce(count: int, places: dict[str, str]) -> None:
    if not count:
        log.warning("there are no feeds yet; `eventwire feeds add ADDRESS` adds one while this runs")
    if sys.stderr.isatty():
        parts = [f"Watching {counted(count, 'feed')}.", *(f"{name}: {url}" for name, url in places.items())]
        console(stderr=True).print(plain("  ".join([*parts, "Ctrl-C stops."])), style="dim")
    else:
        log.info("watching", feeds=count, **{name.lower(): url for name, url in places.items()})


def _records(store: Store, finished: "queue.SimpleQueue[str]") -> Iterator[Record]:
    """Until Ctrl-C or SIGTERM, which end the stream in good order so that a STIX bundle is closed."""
    with suppress(KeyboardInterrupt):
        while True:
            with suppress(queue.Empty):
                # Windows delivers no Ctrl-C to a wait without an end.
                yield from _record(store, finished.get(timeout=0.5))
    while not finished.empty():
        yield from _record(store, finished.get())


def _record(store: Store, extraction_id: str) -> list[Record]:
    while True:
        try:
            with store.reading() as connection:
                return [record for record, _ in records.records_of(connection, [extraction_id]).values()]
        except StoreUnavailable:
            time.sleep(1)
