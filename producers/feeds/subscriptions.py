"""Adding feeds, and changing those that are there."""

import dataclasses
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urldefrag, urlsplit

from ...net.client import check_url
from ...net.urls import redact, split_login
from ...schemas.errors import ConfigurationError, InputError
from ...schemas.feed import Feed, Secrets
from ...schemas.value import digest
from ...settings.snapshot import Snapshot
from ...store import feeds
from ...store.database import Connection
from ...store.snapshots import load_snapshot, save_snapshot


@dataclass(frozen=True)
class Terms:
    """How a feed is to be followed."""

    snapshot: Snapshot
    own_model: bool
    interval: float
    full_text: bool
    secrets: Secrets
    given: Collection[str]
    """The fields above and the snapshot's settings that the user chose. A feed that exists keeps the others."""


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


def subscribe(connection: Connection, url: str, terms: Terms) -> str:
    """Returns `added`, `changed` or `kept`."""
    feed = feeds.find(connection, digest(url), url)
    snapshot = _merged(load_snapshot(connection, feed.snapshot_id), terms) if feed else terms.snapshot
    save_snapshot(connection, snapshot)
    values = {
        "snapshot_id": snapshot.id,
        "own_model": terms.own_model,
        "interval": terms.interval,
        "full_text": terms.full_text,
        "secrets": terms.secrets.model_dump_json(),
    }
    if feed is None:
        feeds.add(connection, digest(url), {"source": redact(url), "url": url, **values})
        return "added"
    stored = vars(feed) | {"secrets": feed.secrets.model_dump_json()}
    changes = {
        name: values[name] for name in values.keys() & {*terms.given, "snapshot_id"} if stored[name] != values[name]
    }
    if not changes and feed.next_at is not None:
        return "kept"
    feeds.change(connection, feed.id, changes)
    return "changed"


def _merged(stored: Snapshot, terms: Terms) -> Snapshot:
    """The stored snapshot with the parts that the user chose anew. Templates go with the model and the strategy."""
    new, given = terms.snapshot, set(terms.given)
    method = {name: value for name, value in dataclasses.asdict(new.method).items() if name in given}
    same_model = "own_model" not in given or (new.models, new.local) == (stored.models, stored.local)
    base = stored if same_model and not given & {"prompts", "strategy"} else new
    parts = {name: getattr(base, name) for name in Snapshot.model_fields}
    parts["ontology"] = new.ontology if "schema" in given else stored.ontology
    method["strategy"] = base.method.strategy
    parts["method"] = dataclasses.replace(stored.method, **method)
    return Snapshot(**parts)
