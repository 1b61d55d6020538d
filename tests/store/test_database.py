import importlib
import pkgutil
import subprocess
import sys
import time
from contextlib import ExitStack, closing

import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import make_url, text

from eventwire.schemas.errors import ConfigurationError, StoreUnavailable
from eventwire.store import tables
from eventwire.store.database import Store, end_stalled_sessions
from eventwire.store.tables.base import metadata
from eventwire.store.versions import VERSION_TABLE, known_versions, stored_version
from support.fleet import until
from support.servers import Postgres, free_port
from support.services import started

OPEN_ON_CUE = """
import sys, alembic.command
from eventwire.store.database import Store
print(flush=True)
Store(input())
"""


def test_migrations_build_exactly_the_tables(store):
    for module in pkgutil.iter_modules(tables.__path__, f"{tables.__name__}."):
        importlib.import_module(module.name)

    def is_declared(name, kind, _):
        return kind != "table" or not name.startswith(("incident_search", "article_search"))  # they differ by database

    options = {"version_table": VERSION_TABLE, "include_name": is_declared, "compare_server_default": True}
    with store.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection, opts=options), metadata) == []


def test_processes_may_all_start_at_once_on_an_empty_database(db_url):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    processes = [subprocess.Popen([sys.executable, "-c", OPEN_ON_CUE], **pipes) for _ in range(3)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        print(db_url, file=process.stdin, flush=True)
    assert [(process.communicate()[1], process.returncode) for process in processes] == [("", 0)] * 3
    with Store(db_url) as store, store.reading() as connection:
        assert stored_version(connection) == known_versions()[-1]


def test_a_store_from_a_newer_release_is_refused(store, db_url):
    store.run(lambda connection: connection.execute(text(f"UPDATE {VERSION_TABLE} SET version_num = '9999'")))
    with pytest.raises(ConfigurationError, match=r"newer release of Eventwire \(format 9999"):
        Store(db_url)


def test_a_wrong_login_or_name_is_not_waited_for_and_no_password_is_shown(postgres_url):
    with pytest.raises(ConfigurationError, match="password authentication failed") as refusal:
        Store(postgres_url.replace("@", "mistyped@"))
    assert "mistyped" not in str(refusal.value)
    with pytest.raises(ConfigurationError, match="does not exist"):
        Store(postgres_url + "x")
    with pytest.raises(StoreUnavailable) as refusal:
        Store(f"postgresql://name:hidden@127.0.0.1:{free_port()}/x?password=hidden")
    assert "hidden" not in str(refusal.value)


def test_the_heartbeat_has_a_connection_when_the_pool_is_used_up(postgres_url):
    with Store(postgres_url, pool_size=2) as store, store.transaction(), store.urgently() as connection:
        assert connection.scalar(text("SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()")) == 2


def test_a_frozen_process_loses_all_its_transactions_at_once(postgres_url):
    insert = b"INSERT INTO gates (model) VALUES ('m')"
    with Store(postgres_url) as store, ExitStack() as stack:
        holder, waiter, bystander = (
            stack.enter_context(closing(psycopg.connect(postgres_url, application_name=f"eventwire {name}")))
            for name in ("frozen", "frozen", "blocked")
        )
        pids = [session.info.backend_pid for session in (holder, waiter, bystander)]
        holder.execute(insert)
        holder.pgconn.enter_pipeline_mode()  # as `executemany` does: the server does not count this as idle
        holder.pgconn.send_query_params(b"SELECT 1", None)
        holder.pgconn.send_flush_request()
        waiter.pgconn.send_query(b"BEGIN; " + insert)
        bystander.pgconn.send_query(insert)

        def left_after(seconds):
            with store.urgently() as connection:
                end_stalled_sessions(connection, seconds)
                return set(connection.scalars(text("SELECT pid FROM pg_stat_activity"))) & set(pids)

        time.sleep(0.5)
        assert left_after(60) == set(pids)
        left_after(0.1)
        until(lambda: left_after(60) == {pids[2]}, 5)


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_a_database_that_cannot_hold_every_character_is_refused(postgres_url, encoding):
    with psycopg.connect(postgres_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE in_{encoding} ENCODING '{encoding}' TEMPLATE template0")
    with pytest.raises(ConfigurationError, match="createdb --encoding=UTF8"):
        Store(f"{postgres_url.rpartition('/')[0]}/in_{encoding.lower()}")


def test_an_older_store_in_latin1_opens_and_says_what_it_cannot_hold(postgres_url, monkeypatch):
    with psycopg.connect(postgres_url, autocommit=True) as connection:
        connection.execute("CREATE DATABASE older ENCODING 'LATIN1' TEMPLATE template0")
    url = f"{postgres_url.rpartition('/')[0]}/older"
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(Store, "_check_encoding", lambda store: None)
        Store(url).close()
    with Store(url) as store:
        assert store.run(lambda connection: connection.scalar(text("SELECT 'Zoë'"))) == "Zoë"
        with pytest.raises(ConfigurationError, match="encoding is not UTF8"):
            store.run(lambda connection: connection.scalar(text("SELECT '東京'")))


def test_of_several_hosts_the_one_that_takes_writes_is_used(postgres_url):
    primary = make_url(postgres_url)
    with started(Postgres()) as standby:
        with psycopg.connect(standby.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {primary.database}")
            connection.execute(f"ALTER DATABASE {primary.database} SET default_transaction_read_only = on")
            connection.execute(f"ALTER ROLE eventwire PASSWORD '{primary.password}'")
        url = postgres_url.replace("@", f"@127.0.0.1:{free_port()},127.0.0.1:{standby.port},")
        with Store(url) as store, store.transaction() as connection:
            assert connection.scalar(text("SELECT inet_server_port()")) == primary.port
            assert "127.0.0.1" in store.name and primary.password not in store.name


def test_sqlite_has_a_transaction_on_disk_before_it_returns(tmp_path):
    with Store(f"sqlite:///{tmp_path}/store.db") as store, store.transaction() as connection:
        assert connection.scalar(text("PRAGMA synchronous")) == 2  # FULL


def test_a_connection_that_is_in_use_when_the_store_closes_is_closed_after(postgres_url):
    store = Store(postgres_url)
    with store.reading() as connection:
        in_use = connection.connection.dbapi_connection
        store.close()
    assert in_use.closed
