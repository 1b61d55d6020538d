import pytest

from eventwire.alerts import watchlists
from eventwire.alerts.sending import flush
from eventwire.schemas.watchlist import WatchedName, Watchlist
from eventwire.settings.all import Settings
from support.receivers import taken
from support.site import Site


class Desk:
    """A store whose watchlist `suppliers` sends to a site on loopback."""

    def __init__(self, store, site):
        self.store, self.site = store, site
        self.settings = Settings(allow_host=(site.host,), public_url="https://desk.example")
        site.pages["/s3cret"] = "ok"

    def watch(self, *names, **options):
        listed = [WatchedName(name=name.split("=")[0], aliases=name.split("=")[1:]) for name in names]
        watchlist = Watchlist(**{"name": "suppliers", "notify_env": "TEAM"} | options)
        return watchlists.add_watchlist(self.store, watchlist, listed or None)

    def send(self):
        """Every message that the site has taken so far."""
        flush(self.store, self.settings)
        return taken(self.site, "/s3cret")

    def titles(self):
        return [message["title"].removeprefix("suppliers: ") for message in self.send()]

    @property
    def state(self):
        return watchlists.get_watchlist(self.store, "suppliers")


@pytest.fixture
def desk(store, monkeypatch):
    with Site() as site:
        monkeypatch.setenv("TEAM", f"json://{site.host}/s3cret")
        yield Desk(store, site)
