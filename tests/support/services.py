"""Fixtures for the stores and brokers. Each pytest process starts servers of its own when a test first needs them."""

import os
import uuid
from contextlib import ExitStack, contextmanager, suppress

import psycopg
import pytest

from eventwire.store import database
from eventwire.store.connecting import sqlite_engine
from eventwire.store.database import Store
from eventwire.store.scratch import empty_store
from support.servers import Certificate, NotInstalled, Postgres, RabbitMQ, Redis


def unavailable(reason):
    """Skip a test for want of a program; in CI that is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@contextmanager
def started(server):
    with ExitStack() as stack:
        try:
            stack.enter_context(server)
        except NotInstalled as error:
            unavailable(str(error))
        yield server


@pytest.fixture(scope="session")
def _postgres():
    with started(Postgres()) as server:
        yield server


def _is_about_migrating(request):
    return request.path.parent.name in ("store", "compatibility")


@pytest.fixture(autouse=True)
def _copied_stores(request, monkeypatch):
    """A new SQLite store starts as a copy of a migrated one, which spares most tests most of their time."""

    def engine_of(url):
        with suppress(OSError), open(url.database, "xb") as file:
            file.write(empty_store())
        return sqlite_engine(url)

    if not _is_about_migrating(request):
        monkeypatch.setattr(database, "sqlite_engine", engine_of)


@pytest.fixture(scope="session")
def _migrated(_postgres):
    """The name of a database to copy, for the same reason."""
    with psycopg.connect(_postgres.url, autocommit=True) as connection:
        connection.execute("CREATE DATABASE migrated")
    Store(f"{_postgres.url.rpartition('/')[0]}/migrated").close()
    return "migrated"


@pytest.fixture
def postgres_url(_postgres, _migrated, request):
    """An empty database. To stop a server, start your own: `with started(Postgres()) as server`."""
    name = f"test_{uuid.uuid4().hex}"
    template = _migrated if "store" in request.fixturenames and not _is_about_migrating(request) else "template1"
    with psycopg.connect(_postgres.url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    yield f"{_postgres.url.rpartition('/')[0]}/{name}"
    with psycopg.connect(_postgres.url, autocommit=True) as connection:
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def redis_server():
    """This test's own, to stop and start."""
    with started(Redis()) as server:
        yield server


@pytest.fixture
def redis_url(redis_server):
    return redis_server.url


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    try:
        return Certificate(tmp_path_factory.mktemp("tls"))
    except NotInstalled as error:
        unavailable(str(error))


@pytest.fixture(scope="module")
def rabbitmq(certificate):
    """It takes several seconds to start, so a file's tests share it."""
    with started(RabbitMQ(tls=certificate)) as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def db_url(request, tmp_path):
    """An empty database of each kind."""
    return f"sqlite:///{tmp_path}/store.db" if request.param == "sqlite" else request.getfixturevalue("postgres_url")


@pytest.fixture
def store(db_url):
    with Store(db_url) as opened:
        yield opened
