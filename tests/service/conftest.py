import pytest

from eventwire.net.client import shared_client
from support.office import Office
from support.site import Site


@pytest.fixture
def office(store, db_url, model, monkeypatch):
    with Site() as site:
        monkeypatch.setenv("EVENTWIRE_DB", db_url)
        monkeypatch.setenv("EVENTWIRE_ALLOW_HOST", site.host)
        monkeypatch.setenv("OPENAI_BASE_URL", model.url)
        monkeypatch.setenv("EVENTWIRE_WEBHOOK_SECRET", "a key for tests only")
        site.pages["/hook"] = "ok"
        shared_client.cache_clear()
        yield Office(store, model, site)
