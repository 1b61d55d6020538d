import gzip
import json
import shutil
import sqlite3
import time
from contextlib import closing
from dataclasses import dataclass

import psycopg
import pytest

from compatibility import RELEASES, newsroom
from support.site import Site


@dataclass
class Released:
    """A store as the release left it, with the site that it polls and sends to."""

    version: str
    answers: dict
    """What the release itself answered about it."""
    site: Site

    @property
    def feeds(self):
        return [f"{self.site.url}/first", f"{self.site.url}/second"]

    def messages(self):
        return [json.loads(visit.body) for visit in self.site.visits if visit.path == "/hook"]


@pytest.fixture(params=RELEASES)
def version(request):
    return request.param


@pytest.fixture
def released(version, db_url, model, monkeypatch, tmp_path):
    folder = RELEASES[version]
    if (folder / "encoder").exists():
        shutil.copytree(folder / "encoder", tmp_path / "encoder")
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    kind, now = db_url.partition(":")[0], time.time()
    model.respond = newsroom.Model()
    with Site() as site:
        site.pages["/first"], site.pages["/second"] = newsroom.feed(*newsroom.FROM_FEED), newsroom.feed("Norvane")
        site.pages["/hook"] = site.pages["/chat"] = "Thank you"
        monkeypatch.setenv("TEAM_CHAT", f"json://{site.host}/chat")
        # As if the feeds and the receiver had moved to this port, and the store were opened a minute after it was left.
        dump = gzip.decompress((folder / f"{kind}.sql.gz").read_bytes()).decode()
        script = f"""{dump.replace(newsroom.STORED_MODEL_URL, model.url)}
            {"SET search_path = public;" if kind == "postgresql" else ""}
            UPDATE feeds SET url = replace(url, '{newsroom.STORED_HOST}', '{site.host}'), next_at = {now};
            UPDATE webhooks SET body = replace(body, '{newsroom.STORED_HOST}', '{site.host}'), paused_until = 0;
            UPDATE stories SET stored_at = {now - 60};
            UPDATE steps SET due_at = {now - 30} WHERE due_at IS NOT NULL;
            UPDATE deliveries SET due_at = {now - 30};
            UPDATE workers SET expires_at = {now - 30};
            {f"UPDATE alerts SET due_at = {now - 30} WHERE due_at IS NOT NULL;" if version != "0.1.0" else ""}
        """
        if kind == "sqlite":
            with closing(sqlite3.connect(db_url.removeprefix("sqlite:///"))) as connection:
                connection.executescript(script)
        else:
            with psycopg.connect(db_url) as connection:
                connection.execute(script)
        settings = {"db": db_url, "base_url": model.url, "allow_host": site.host}
        for name, value in (settings | {"webhook_secret": newsroom.SIGNING_KEY}).items():
            monkeypatch.setenv(f"EVENTWIRE_{name.upper()}", value)
        yield Released(version, json.loads((folder / f"{kind}.json").read_text(encoding="utf-8")), site)
