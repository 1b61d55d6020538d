"""From `--db` to SQLAlchemy's engines."""

import re
import sqlite3
import time
from typing import Any
from urllib.parse import urlsplit

from sqlalchemy import URL, Engine, create_engine, event, exc, make_url
from sqlalchemy.util import LRUCache

from ..schemas.errors import ConfigurationError

BUSY_SECONDS = 30
IDLE_TRANSACTION_SECONDS = 10
"""PostgreSQL ends a transaction that is silent this long, so that a frozen worker's locks do not stop the fleet."""

_SEVERAL_HOSTS = re.compile(r"(?P<start>postgres[\w+]*://(?:[^/?]*@)?)(?P<hosts>[^/?@]*,[^/?@]*)(?P<end>[/?][^@]*)?")


def read_url(given: str) -> URL:
    """SQLAlchemy's form, or libpq's with several hosts: `postgresql://first:5432,second:5432/name`."""
    try:
        several = _SEVERAL_HOSTS.fullmatch(given)
        if not several:
            return make_url(given)
        url = make_url(several["start"] + (several["end"] or ""))
        servers = [urlsplit(f"//{server}") for server in several["hosts"].split(",")]
        hosts = ",".join(server.hostname or "" for server in servers)
        ports = ",".join(str(server.port or 5432) for server in servers)
    except (exc.ArgumentError, ValueError):
        raise ConfigurationError("--db is not a URL; write sqlite:///FILE or postgresql://HOST/NAME") from None
    return url.update_query_dict({"host": hosts, "port": ports})


def without_secrets(url: URL) -> str:
    hosts = url.host or ",".join(url.normalized_query.get("host", ()))
    return url.set(host=hosts or None, query={}).render_as_string()


class _SharedStatements(LRUCache[Any, Any]):
    """Compiled SQL for all of a process's SQLite engines. Compiling it anew was half of a short `extract()` call.

    SQLAlchemy begins each key with the engine's own dialect object, and these are all alike.
    """

    def get(self, key: Any, default: Any = None) -> Any:
        return super().get(key[1:], default)

    def __setitem__(self, key: Any, value: Any) -> None:
        super().__setitem__(key[1:], value)


_STATEMENTS = _SharedStatements(500)


def sqlite_engine(url: URL) -> Engine:
    arguments = {"timeout": BUSY_SECONDS, "isolation_level": None, "check_same_thread": False}
    engine = create_engine(
        url,
        connect_args=arguments,
        execution_options={"compiled_cache": _STATEMENTS},
        pool_size=12,  # a new connection first parses every table's definition
        max_overflow=-1,
        pool_use_lifo=True,
        hide_parameters=True,
        insertmanyvalues_page_size=50,  # sqlite3 caches a statement for each batch size, and long ones are large
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.execute("PRAGMA secure_delete=ON")  # `delete` counts on it, and only some builds have it by default
        for remaining in reversed(range(100)):
            try:
                connection.execute("PRAGMA journal_mode=WAL")
                break
            except sqlite3.OperationalError as error:  # switching to WAL does not honour the busy timeout
                if not remaining or "locked" not in str(error):
                    raise
                time.sleep(0.05)

    return engine


def postgresql_engine(url: URL, client: str, pool_size: int) -> Engine:
    defaults = {
        "connect_timeout": 10,
        "keepalives_idle": 30,
        "tcp_user_timeout": 30_000,
        "application_name": client,
        "client_encoding": "utf8",
    }
    if "," in ",".join(url.normalized_query.get("host", ())):
        defaults["target_session_attrs"] = "read-write"  # the first host that answers may be a standby
    arguments = {key: value for key, value in defaults.items() if key not in url.query}
    engine = create_engine(url, connect_args=arguments, pool_size=pool_size, max_overflow=0, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.execute(f"SET idle_in_transaction_session_timeout = '{IDLE_TRANSACTION_SECONDS}s'")
        connection.commit()

    return engine
