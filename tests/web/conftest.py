import os
import shutil
from contextlib import ExitStack

import pytest

from eventwire.store.database import Store
from support.model_server import ModelServer
from support.web import Served


@pytest.fixture
def serve(model, request):
    """Serve a store on loopback. Documents are extracted only if `working`, by the `model` server."""
    # So that the store outlasts the server: a worker whose database has gone tries for three seconds to sign off.
    for name in {"store", "sqlite"}.intersection(request.fixturenames):
        request.getfixturevalue(name)
    with ExitStack() as stack:
        yield lambda store, **settings: stack.enter_context(Served(store, model, **settings))


@pytest.fixture
def sqlite(tmp_path):
    with Store(f"sqlite:///{tmp_path}/web.db") as store:
        yield store


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """One working server for a module's tests, each of which brings names of its own."""
    path = tmp_path_factory.mktemp("shared") / "web.db"
    with (
        ModelServer() as model,
        Store(f"sqlite:///{path}") as store,
        Served(store, model, working=True, reviewer="analyst") as web,
    ):
        yield web


@pytest.fixture(scope="module")
def tab():
    """One for a module's tests: a new one takes Chromium more than a second, which is longer than most tests."""
    if not (path := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH; `apt-get install chromium`")
    from playwright.sync_api import sync_playwright

    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=path, args=offline)
        opened = launched.new_page()
        opened.clock.install()
        yield opened
        launched.close()


@pytest.fixture
def page(tab):
    """Fails the test on any script error or breach of the Content-Security-Policy."""
    faults = []
    listeners = {
        "pageerror": lambda fault: faults.append(str(fault)),
        "console": lambda line: "Content Security Policy" in line.text and faults.append(line.text),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.set_viewport_size({"width": 1440, "height": 900})
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    tab.unroute_all()
    if tab.url != "about:blank":
        tab.evaluate("localStorage.clear(), sessionStorage.clear()")
        tab.goto("about:blank")
    tab.context.clear_cookies()
    assert faults == []
