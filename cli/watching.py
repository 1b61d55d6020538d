"""The work of `eventwire watch`, apart so that `--help` need not import it."""

import os
import queue
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TextIO

import structlog

from ..net.client import basic_login
from ..net.urls import redact, split_login
from ..producers.feeds.subscriptions import read_address, read_secrets
from ..schemas.errors import ConfigurationError, InputError, StoreUnavailable
from ..schemas.feed import Secrets
from ..schemas.record import Record
from ..schemas.value import digest
from ..service import feeds
from ..service.database import Store
from ..service.extraction import check_servers, with_server_of
from ..service.profiles import ExtractionRequest
from ..service.records import read_record
from ..service.visitors import Reception
from ..settings.all import Settings
from ..web.access import check_exposure
from ..web.server import WebServer
from ..workers.flower import start_flower
from ..workers.logs import configure_logs
from ..workers.runtime import Runtime
from ..workers.startup import open_store
from .drawing import console
from .feeds import warn_of_unused_schema
from .output import format_for, opened, refuse_database, write
from .terminal import counted, plain

log = structlog.get_logger()


def run(settings: Settings, typed: Sequence[str], headers: Sequence[str], parameters: Sequence[str]) -> None:
    if settings.log_level is None and not sys.stderr.isatty():  # on a terminal, the events are the progress
        configure_logs("info")
    if not typed and (headers or parameters):
        raise ConfigurationError("--header and --param belong to a feed; name the feed too")
    if not typed:
        warn_of_unused_schema(settings)
    check_exposure(settings.host, settings.token)
    options = feeds.feed_options(settings, read_secrets(headers, parameters), keeps_model=False)
    request = ExtractionRequest(settings)
    try:
        urls = [read_address(address) for address in typed]
    except InputError as error:
        raise ConfigurationError(str(error)) from None
    finished: queue.SimpleQueue[str] = queue.SimpleQueue()
    with suppress(KeyboardInterrupt), ExitStack() as running:
        store = running.enter_context(open_store(settings))
        for url in urls:
            _subscribe(store, url, options, settings)
        followed = feeds.list_feeds(store)
        targets = feeds.targets_of(followed, settings)
        if request.names:
            settings = with_server_of([*targets, *request.targets(store)], settings)
        check_servers(targets or request.targets(store, save=False), settings.base_url)
        out = running.enter_context(_output(settings))
        runtime = Runtime(settings, store, service=True, events=True)
        for target in targets:
            runtime.context.models.prepare(target.snapshot)
        runtime.context.on_finished.append(finished.put)
        feeds.wake_feeds(store)
        app = runtime.broker.app
        # Flower starts first, so as to miss no task.
        open_flower = partial(start_flower, app, token=settings.token)
        flower = open_flower(settings) or open_flower(replace(settings, flower_port=0))
        reception = Reception(store, settings)
        web = running.enter_context(WebServer(settings, store, reception, flower, runtime.context))
        running.enter_context(runtime)
        if not followed:
            log.warning(f"there are no feeds yet; add some at {web.url}/feeds")
        _announce(len(followed), {"Web": web.url, **({"Flower": flower} if flower else {})})
        write(_records(store, finished, runtime), settings, out)


def _subscribe(store: Store, address: str, options: feeds.FeedOptions, settings: Settings) -> None:
    url, login = split_login(address)
    if login:
        # The store gets only a variable's name. This process sets it; any other must be given it.
        variable = f"FEED_LOGIN_{digest(url)[:8].upper()}"
        os.environ[variable] = basic_login(login)
        given = options.secrets or Secrets()
        secrets = Secrets(headers={**given.headers, "Authorization": variable}, parameters=given.parameters)
        options = replace(options, secrets=secrets)
    feeds.add_feed(store, url, options)
    for caution in feeds.cautions(url, settings):
        log.warning(caution, feed=redact(url))


def _output(settings: Settings) -> AbstractContextManager[TextIO]:
    """A restart adds to the `-o` file: what an earlier run printed is not printed again."""
    path = Path(settings.output or "-").expanduser()
    if settings.output in (None, "-") or not path.is_file() or not path.stat().st_size:
        return opened(settings)
    refuse_database(path)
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
    if sys.stderr.isatty():
        parts = [f"Watching {counted(count, 'feed')}.", *(f"{name}: {url}" for name, url in places.items())]
        console(stderr=True).print(plain("  ".join([*parts, "Ctrl-C stops."])), style="dim")
    else:
        log.info("watching", feeds=count, **{name.lower(): url for name, url in places.items()})


def _records(store: Store, finished: "queue.SimpleQueue[str]", runtime: Runtime) -> Iterator[Record]:
    """Until Ctrl-C or SIGTERM, which end the stream in good order so that a STIX bundle is closed."""
    with suppress(KeyboardInterrupt):
        while True:
            runtime.check_alive()
            with suppress(queue.Empty):
                # Windows delivers no Ctrl-C to a wait without an end.
                yield from _record(store, finished.get(timeout=0.5))
    while not finished.empty():
        yield from _record(store, finished.get())


def _record(store: Store, extraction_id: str) -> list[Record]:
    while True:
        try:
            return list(filter(None, [read_record(store, extraction_id)]))
        except StoreUnavailable:
            time.sleep(1)
