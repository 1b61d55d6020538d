"""Adding feeds, and changing those that are there."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urldefrag, urlsplit

from ...net.client import check_url
from ...net.urls import redact, split_login
from ...profiles.targets import named_profile, target_of, use_implicit_profile
from ...schemas.errors import ConfigurationError, InputError
from ...schemas.feed import Feed, Secrets
from ...schemas.value import digest
from ...settings.feeds import FeedSettings
from ...settings.profile import Choices
from ...settings.snapshot import Snapshot, Target
from ...store.database import Connection
from ...store.feeds import feeds
from ...store.profiles import profiles


@dataclass(frozen=True)
class FeedOptions:
    """What the user gave when adding a feed. A feed that exists keeps whatever is None or empty here."""

    profiles: Sequence[str]
    choices: Choices
    """With profiles, these stand above each profile's own for this feed."""
    interval: float | None = None
    full_text: bool | None = None
    secrets: Secrets | None = None
    only_if_new: bool = False


def read_address(typed: str) -> str:
    """An address as people paste it: with `feed:` before it, or with no scheme. Raises `Refused`."""
    url = re.sub(r"^feed:(?://)?", "", typed.strip().strip("<>\"'"), flags=re.IGNORECASE)
    if "://" not in url and re.match(r"[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:[/?]|$)", url):
        url = f"https://{url}"
    check_url(url)
    scheme, _, rest = urldefrag(url).url.partition("://")
    return f"{scheme.lower()}://{rest}" + ("" if urlsplit(url).path or "?" in url else "/")


def read_secrets(headers: Sequence[str], parameters: Sequence[str]) -> Secrets:
    def pairs(flag: str, values: Sequence[str], example: str) -> dict[str, str]:
        found = [re.fullmatch(r"([\w.-]+)\s*[=:]\s*\$?([A-Z_][A-Z0-9_]*)", value, re.ASCII) for value in values]
        if not all(found):
            # The value is not quoted back: it may well be the secret itself.
            raise ConfigurationError(
                f"{flag} takes NAME=VARIABLE, as in {example}: the name of an environment variable, in capitals, that "
                "holds the value. The value itself is never stored."
            )
        return {match[1]: match[2] for match in found if match}

    return Secrets(
        headers=pairs("--header", headers, "Authorization=FEED_TOKEN"),
        parameters=pairs("--param", parameters, "key=FEED_KEY"),
    )


def named(name: str, listed: Sequence[Feed]) -> list[Feed]:
    """The feeds that an address or the start of an id means. Raises `InputError` if there is none."""
    spellings = {name}
    with suppress(InputError):
        spellings.add(split_login(read_address(name))[0])
    exact = [feed for feed in listed if feed.url in spellings or feed.id in map(digest, spellings)]
    shown = [feed for feed in listed if spellings & {feed.source, redact(feed.url)}]
    found = exact or shown or [feed for feed in listed if len(name) >= 6 and feed.id.startswith(name)]
    if not found:
        raise InputError(redact(name), "there is no such feed; `eventwire feeds list` shows them all")
    return found


def subscribe(connection: Connection, url: str, options: FeedOptions) -> tuple[str, list[str]]:
    """Returns `added`, `changed` or `kept`, and the feed's profiles."""
    feed = feeds.find(connection, digest(url), url)
    feed_id = feed.id if feed else digest(url)
    before = _snapshots(connection, feed_id)
    if feed and options.only_if_new:
        return "kept", list(before)
    wanted = _subscriptions(connection, profiles.own_choices(connection, feed_id), options)
    profiles.set_subscriptions(connection, feed_id, wanted)
    after = _snapshots(connection, feed_id)

    values: dict[str, object] = {}
    if before.keys() != after.keys() or not all(after[name].honours_choices_of(before[name]) for name in after):
        values["edition"] = digest({name: snapshot.id for name, snapshot in after.items()})
    if options.interval is not None:
        values |= {"interval": options.interval, "interval_given": True}
    if options.full_text is not None:
        values["full_text"] = options.full_text
    if options.secrets is not None:
        values["secrets"] = options.secrets.model_dump_json()
    if feed is None:
        defaults = {"interval": FeedSettings.interval, "full_text": True, "secrets": Secrets().model_dump_json()}
        feeds.add(connection, feed_id, {"source": redact(url), "url": url, **defaults, **values})
        return "added", list(after)
    stored = vars(feed) | {"secrets": feed.secrets.model_dump_json()}
    changes = {name: value for name, value in values.items() if stored[name] != value}
    if not changes and feed.next_at is not None:
        return "kept", list(after)
    feeds.change(connection, feed.id, changes)
    return "changed", list(after)


def feed_targets(connection: Connection, feed_id: str, process: Choices) -> list[Target]:
    """What a feed's entries are submitted for. `process` has the model of the process that polls, if it has one."""
    subscribed = profiles.subscribed(connection, feed_id).get(feed_id, [])
    return [target_of(profile.name, profile.choices.with_default_model(process)) for profile in subscribed]


def _snapshots(connection: Connection, feed_id: str) -> dict[str, Snapshot]:
    return {target.profile: target.snapshot for target in feed_targets(connection, feed_id, Choices())}


def _subscriptions(
    connection: Connection, stored: dict[str, Choices | None], options: FeedOptions
) -> dict[str, Choices | None]:
    given = options.choices
    if options.profiles:
        own = None if given == Choices() else given
        return {named_profile(connection, name).name: own for name in options.profiles}
    with_schema = next((choices for choices in stored.values() if choices and choices.ontology), None)
    if stored and not with_schema and not given.ontology:  # it keeps its profiles
        return (
            stored
            if given == Choices()
            else {name: (own or Choices()).changed_by(given) for name, own in stored.items()}
        )
    choices = (with_schema or Choices()).changed_by(given)
    if given.last_models not in ({}, choices.models):  # `watch` was given this feed and another model
        choices = choices.model_copy(update={"models": {}, "server": None})
    if stored and not given.ontology:
        return dict.fromkeys(stored, choices)
    profile = use_implicit_profile(connection, choices)
    return {profile.name: profile.choices}
