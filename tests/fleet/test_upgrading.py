"""Processes of this release, while a newer one migrates their store."""

import pytest
from sqlalchemy import text

from eventwire.schemas.errors import ConfigurationError
from eventwire.settings.loading import load_settings
from eventwire.store.database import Store
from eventwire.workers.runtime import Runtime
from support.fleet import Processes, until


def migrate_further(store):
    store.run(lambda connection: connection.execute(text("UPDATE eventwire_version SET version_num = '9999'")))


def test_each_service_stops_and_says_why(postgres_url, redis_url, tmp_path):
    with Store(postgres_url) as store, Processes(tmp_path, db=postgres_url, broker=redis_url) as fleet:
        worker, server = fleet.start("worker"), fleet.start("serve", "--port", 0)
        until(lambda: "worker ready" in fleet.log(worker) and '"web": ' in fleet.log(server))
        migrate_further(store)
        for process in (worker, server):
            assert process.wait(30) == 2
            assert "written by a newer release" in fleet.log(process)


def test_a_command_that_waits_for_results_stops_too():
    with Store("sqlite://") as store, Runtime(load_settings(), store) as runtime:
        migrate_further(store)
        with pytest.raises(ConfigurationError, match="written by a newer release"):
            until(runtime.check_alive, 10)
