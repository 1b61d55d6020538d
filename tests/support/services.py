"""Fixtures for the stores and brokers. Each pytest process starts servers of its own when a test first needs them."""

import os
import uuid
from contextlib import ExitStack, contextmanager

import psycopg
import pytest

from eventwire.store.database import Store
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


@pytest.fixture
def postgres_url(_postgres):
    """An empty database. To stop a server, start your own: `with started(Postgres()) as server`."""
    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(_postgres.url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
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
