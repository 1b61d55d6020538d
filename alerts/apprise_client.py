"""Sending a message to an Apprise URL. The URLs hold secrets: they come from the environment and appear in no text.

Apprise takes over a second to load, so import this module only to send.
"""

import json
import logging
import sys
import threading
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from apprise import Apprise, AppriseAsset
from apprise.plugins.workflows import NotifyWorkflows
from apprise.utils.parse import parse_urls

from ..schemas.errors import ConfigurationError
from ..schemas.value import digest
from ..schemas.watchlist import Markup
from .apprise_guard import Diversion, SendFailure, diverted, is_diverted

ANSWER_SECONDS = 30.0
MAX_URLS = 20

_MARKUP: dict[str, Markup] = {
    **dict.fromkeys(["NotifyJSON", "NotifyXML", "NotifyForm", "NotifyEmail"], "none"),
    **dict.fromkeys(["NotifyDiscord", "NotifyGuilded", "NotifyFluxer", "NotifyMattermost", "NotifyZulip"], "markdown"),
}
TEAMS_BYTES = 28_000
"""Of a message to Teams. Apprise's own figure is 1,000 characters."""

_TRANSPORTS = ("requests", "socket", "subprocess", "SocketTransport")

_loading = threading.Lock()

# Apprise logs URLs and tokens, and even its private form keeps a path.
logging.getLogger("apprise").addFilter(lambda _: not is_diverted())


@dataclass(frozen=True, slots=True)
class Destination:
    label: str
    """Its service, with a number after the first: `Slack`, `Slack 2`."""
    plugin: Any = field(repr=False)
    fingerprint: str
    """Enough of a hash to tell a variable's URLs apart, and too little to confirm a guess at a password."""

    @property
    def markup(self) -> Markup:
        if self.plugin.resolve_format("text") == "markdown":  # Apprise would escape the links too
            return "card"
        return _MARKUP.get(type(self.plugin).__name__, "chat")

    @property
    def limit(self) -> int:
        """The largest `size` of a message."""
        return int(self.plugin.body_maxlen)

    def size(self, text: str) -> int:
        """As the service counts: characters, but for Teams bytes, whether as they are sent or in UTF-16."""
        return max(len(json.dumps(text)), 2 * len(text)) if isinstance(self.plugin, NotifyWorkflows) else len(text)

    def send(self, title: str, body: str, message_id: str, allow_hosts: tuple[str, ...]) -> SendFailure | None:
        """In this thread and with no retry. `Apprise.notify` stops waiting for a slow receiver, but goes on sending."""
        body_format = "markdown" if self.markup == "card" else "text"
        diversion = Diversion(allow_hosts, ANSWER_SECONDS, {"Webhook-Id": message_id})
        with diverted(diversion):
            try:
                if self.plugin.notify(body=body, title=title, body_format=body_format, overflow="truncate"):
                    return None
            except Exception as error:  # its text may quote the URL
                return diversion.failure or SendFailure(f"Apprise failed with {type(error).__name__}")
            finally:
                _sign_out(self.plugin)
        return diversion.failure or SendFailure(
            "the service did not take the message; check the URL, and its certificate"
        )


def destinations(variable: str, environment: Mapping[str, str]) -> list[Destination]:
    """Those in a variable, separated by spaces or commas. Makes no request."""
    value = environment.get(variable, "").strip().strip("\"'")
    if not value:
        raise ConfigurationError(f"the environment variable {variable} is not set; put Apprise URLs in it")
    with _loading, diverted(Diversion((), ANSWER_SECONDS, {})):
        urls = list(dict.fromkeys(parse_urls(value)))  # type: ignore[no-untyped-call]
        if not 0 < len(urls) <= MAX_URLS:
            raise ConfigurationError(f"{variable} must hold from 1 to {MAX_URLS} Apprise URLs")
        plugins = [_plugin(url, f"URL {number} in {variable}") for number, url in enumerate(urls, 1)]
    seen: Counter[str] = Counter()
    found = []
    for url, plugin in zip(urls, plugins, strict=True):
        service = str(plugin.service_name)
        seen[service] += 1
        label = service if seen[service] == 1 else f"{service} {seen[service]}"
        found.append(Destination(label, plugin, digest(url)[:6]))
    return found


def _sign_out(plugin: Any) -> None:
    """Matrix and a few others send a request when they are collected, which would be outside the guard."""
    kind = type(plugin)
    if hasattr(kind, "__del__"):
        with suppress(Exception):
            plugin.__del__()
        plugin.__class__ = type(kind.__name__, (kind,), {"__del__": lambda _: None})


def _plugin(url: str, where: str) -> Any:
    scheme = url.partition("://")[0].lower()
    if scheme == "msteams":
        raise ConfigurationError(
            f"{where}: Teams no longer takes msteams://; make a Workflows webhook, and give its own https:// address"
        )
    options = {option.partition("=")[0].strip().lower() for option in _options(url)}
    if "template" in options:
        raise ConfigurationError(f"{where}: a template is not allowed, since it can send any file of this machine")
    asset = AppriseAsset(app_id="Eventwire", app_desc="Eventwire", app_url="", image_url_mask="", image_url_logo="")
    try:
        plugin = Apprise.instantiate(url, asset)
    except Exception:  # its text may quote the URL
        plugin = None
    if plugin is None:
        advice = (
            "for a plain web address write json:// or jsons://" if scheme in ("http", "https") else "check its form"
        )
        raise ConfigurationError(f"{where} is not one that Apprise can use; {advice}")
    if not _is_guarded(plugin):
        raise ConfigurationError(f"{where}: {plugin.service_name} is not sent by HTTP or mail, so it cannot be guarded")
    if isinstance(plugin, NotifyWorkflows):
        plugin.body_maxlen = TEAMS_BYTES
    return plugin


def _options(url: str) -> list[str]:
    return unquote(url.partition("?")[2]).replace(";", "&").split("&")


def _is_guarded(plugin: Any) -> bool:
    """Whether it sends by `requests` or is mail. Others open sockets of their own, or run programs."""
    packages = {".".join(kind.__module__.split(".")[:3]) + "." for kind in type(plugin).__mro__}
    own = tuple(package for package in packages if package.startswith("apprise.plugins."))
    modules = [module for name, module in list(sys.modules.items()) if f"{name}.".startswith(own)]
    uses = {name for module in modules for name in _TRANSPORTS if hasattr(module, name)}
    return type(plugin).__name__ == "NotifyEmail" or uses == {"requests"}
