import json

import pytest
from typer.testing import CliRunner

from eventwire.cli import main
from eventwire.net.client import shared_client
from eventwire.schemas.errors import ConfigurationError, EventwireError
from eventwire.schemas.queries import RecordFilter
from eventwire.store.documents.records import all_records
from support.site import Site


class Desk:
    """A site, a store, and the `feeds` commands run in this process against both."""

    def __init__(self, site, store):
        self.site = site
        self.store = store
        self.said = ""

    def run(self, *arguments):
        result = CliRunner().invoke(main.app, ["feeds", *map(str, arguments)], catch_exceptions=True)
        self.said = result.output
        if isinstance(result.exception, EventwireError):
            self.said += str(result.exception)
            return 2 if isinstance(result.exception, ConfigurationError) else 1
        if not isinstance(result.exception, SystemExit | None):
            raise result.exception
        return result.exit_code

    def add(self, path, page, *options):
        self.site.pages[path] = page
        assert self.run("add", self.site.url + path, "--schema", "casie", *options) == 0, self.said

    def poll(self, *options, full_text=False):
        return self.run("poll", "--full-text" if full_text else "--no-full-text", *options)

    def health(self):
        self.run("list", "--json")
        return json.loads(self.said)

    def records(self):
        return list(all_records(self.store.reading, RecordFilter()))


@pytest.fixture
def desk(store, db_url, monkeypatch):
    with Site() as site:
        monkeypatch.setenv("EVENTWIRE_DB", db_url)
        monkeypatch.setenv("EVENTWIRE_ALLOW_HOST", site.host)
        shared_client.cache_clear()
        yield Desk(site, store)
