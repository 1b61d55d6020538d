import os
import shutil
from contextlib import ExitStack

import pytest

from eventwire.store.database import Store
from support.model_server import ModelServer
from support.web import Served


@pytest.fixture
def serve(model):
    """Serve a store on loopback. Documents are extracted only if `working`, by the `model` server."""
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
def browser():
    if not (path := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH; `apt-get install chromium`")
    from playwright.sync_api import sync_playwright

    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=path, args=offline)
        yield launched
        launched.close()


@pytest.fixture
def page(browser):
    """Fails the test on any script error or breach of the Content-Security-Policy."""
    faults = []
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        opened = context.new_page()
        opened.on("pageerror", lambda fault: faults.append(str(fault)))
        opened.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        opened.clock.install()
        yield opened
    assert faults == []
