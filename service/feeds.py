"""Adding, listing, pausing, removing and polling feeds."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

from ..net.addresses import AllowList, looks_private
from ..net.urls import redact, split_login
from ..producers.feeds import subscriptions
from ..producers.feeds.jobs import poll_feed
from ..producers.feeds.outcome import PollResult
from ..producers.feeds.subscriptions import FeedOptions as FeedOptions
from ..profiles.snapshots import process_model, read_choices, resolve_choices
from ..profiles.targets import target_of
from ..schemas.errors import InputError
from ..schemas.feed import Feed, Secrets
from ..settings.all import Settings
from ..settings.profile import Profile
from ..settings.snapshot import Target
from ..store.database import Store
from ..store.dialect import clock
from ..store.feeds import feeds
from ..store.profiles import profiles
from .database import reads
from .profiles import named_profiles

POLLS_AT_ONCE = 64


entry_counts = reads(feeds.entry_counts)


@dataclass(frozen=True, slots=True)
class FollowedFeed:
    feed: Feed
    profiles: list[Profile]


@dataclass(frozen=True, slots=True)
class AddedFeed:
    source: str
    outcome: str
    profiles: list[str]
    cautions: list[str]


def feed_options(settings: Settings, secrets: Secrets, keeps_model: bool = True) -> FeedOptions:
    """What the settings say about a feed. Unless it `keeps_model`, the model stays that of the process that polls."""
    AllowList(settings.allow_host)
    names = named_profiles(settings)
    choices = read_choices(settings, flags_only=bool(names))
    resolve_choices(choices.without_unfit_student() if names else choices)  # a profile has its own schema
    if not keeps_model:
        choices = choices.leaving_the_model_open()
    return FeedOptions(
        names,
        choices,
        interval=settings.interval if settings.chose("interval") else None,
        full_text=settings.full_text if settings.chose("full_text") else None,
        secrets=secrets if secrets.headers or secrets.parameters else None,
    )


def add_feed(store: Store, url: str, options: FeedOptions) -> tuple[str, list[str]]:
    """Returns `added`, `changed` or `kept`, and the feed's profiles."""
    return store.run(lambda connection: subscriptions.subscribe(connection, url, options))


def add_feeds(
    store: Store, typed: Iterable[str], options: FeedOptions, settings: Settings, takes_keys: bool = True
) -> Iterator[AddedFeed | InputError]:
    """Addresses as people paste them. A faulty one is yielded, and the rest go on."""
    for address in typed:
        try:
            url, login = split_login(subscriptions.read_address(address))
            if login:
                advice = "put user:password in a variable, and add the address with --header Authorization=VARIABLE"
                raise InputError(redact(url), f"a password is never stored; {advice}")
            if redact(url) != url and not takes_keys:
                advice = "put it in a variable, and use `eventwire feeds add` with --param NAME=VARIABLE"
                raise InputError(redact(url), f"a form takes no key; {advice}")
        except InputError as error:
            yield error
        else:
            yield AddedFeed(redact(url), *add_feed(store, url, options), cautions(url, settings))


def cautions(url: str, settings: Settings) -> list[str]:
    parts, found = urlsplit(url), []
    host, port = parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)
    if looks_private(host) and not AllowList(settings.allow_host).names(host, port):
        found.append(f"{host} is a private or loopback address: polls refuse it unless given --allow-host {host}")
    if redact(url) != url:
        found.append("the key in this address is stored with it, though never shown; --param keeps it out of the store")
    return found


def list_feeds(store: Store) -> list[FollowedFeed]:
    with store.reading() as connection:
        subscribed = profiles.subscribed(connection)
        return [FollowedFeed(feed, subscribed.get(feed.id, [])) for feed in feeds.all_feeds(connection)]


def targets_of(followed: Sequence[FollowedFeed], settings: Settings) -> list[Target]:
    """What a process with these settings would submit these feeds' entries for, each once."""
    process = process_model(settings)
    distinct = {id(profile): profile for item in followed for profile in item.profiles}
    return [target_of(profile.name, profile.choices.with_default_model(process)) for profile in distinct.values()]


def change_feeds(store: Store, names: Sequence[str], action: Literal["pause", "resume", "remove"]) -> list[str]:
    """By address or id, all or none. Returns what was done to each, in words."""
    change = {"pause": feeds.pause, "resume": feeds.resume, "remove": feeds.remove}[action]
    with store.transaction() as connection:
        listed = feeds.all_feeds(connection)
        chosen = {feed.id: feed.source for name in names for feed in subscriptions.named(name, listed)}
        for feed_id in chosen:
            change(connection, feed_id)
    return [f"{action.capitalize()}d {source}" for source in chosen.values()]


def wake_feeds(store: Store) -> None:
    store.run(feeds.wake)


def poll_feeds(store: Store, settings: Settings, feed_ids: Sequence[str]) -> Iterator[PollResult]:
    """Fetch each once, now. The outcomes come as the polls end."""
    with store.reading() as connection:
        now = clock(connection)
    process = process_model(settings, with_server=True)
    threads = ThreadPoolExecutor(POLLS_AT_ONCE)
    try:
        polls = [threads.submit(poll_feed, store, settings, process, feed_id, now) for feed_id in feed_ids]
        yield from filter(None, (poll.result() for poll in as_completed(polls)))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
