"""Fetching and converting models: once, whole or not at all, and with nothing reported to anyone."""

import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from eventwire.llm.local.catalog import ZERO_SHOT, HubModel
from eventwire.llm.local.doctor import describe
from eventwire.llm.local.download import ensure


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("eventwire.llm.local.catalog.user_cache_path", lambda *_, **__: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.fixture
def folder(tmp_path):
    path = tmp_path / "mine"
    path.mkdir()
    for name in ("config.json", "tokenizer.json"):
        (path / name).write_text(json.dumps({"model_type": "mamba"}))
    return path


def test_a_model_is_converted_once_and_an_interruption_leaves_nothing(folder):
    source, calls = HubModel(str(folder), "tests"), []

    def interrupted(published, partial):
        (partial / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ensure(source, interrupted)
    assert not source.converted.exists()
    with ThreadPoolExecutor(4) as pool:
        (converted,) = set(pool.map(lambda _: ensure(source, lambda *paths: calls.append(paths)), range(4)))
    assert len(calls) == 1
    assert sorted(path.name for path in converted.iterdir()) == ["config.json", "tokenizer.json"]


def test_describing_downloads_nothing(cache):
    assert "will be downloaded on first use (378 MB)" in describe()
    assert sum(source.megabytes for source in ZERO_SHOT) < 800
    assert not cache.exists()


def test_a_failed_download_says_what_to_do_and_nothing_is_reported(tmp_path):
    seen = []

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append((self.path, self.headers["User-Agent"]))
            self.send_error(404)

        do_HEAD = do_GET

    script = """
import sys
reached = set()
sys.addaudithook(lambda event, args: reached.add(args[0]) if event == "socket.getaddrinfo" else None)
from eventwire.llm.local.model import open_local_model
try:
    open_local_model().prepare()
except Exception as error:
    print(type(error).__name__, error)
assert reached == {"127.0.0.1"}, reached
"""
    home = tmp_path / "home"
    home.mkdir()
    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        environment = {
            "PATH": os.environ["PATH"],
            "PYTHONPATH": os.environ.get("PYTHONPATH", ""),
            "HOME": str(home),
            "XDG_CACHE_HOME": str(tmp_path / "cache"),
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        }
        done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
        hub.shutdown()
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("ConfigurationError Cannot download the model sentence-transformers/")
    assert "run the command again" in done.stdout
    assert seen
    assert all(path.startswith("/sentence-transformers/") and "torch" not in agent for path, agent in seen)


def test_every_default_network_is_fetched_at_a_pinned_commit(monkeypatch, folder):
    asked = []

    def download(name, file, revision):
        asked.append(revision)
        return folder / file

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    for source in ZERO_SHOT:
        for name in source.files:
            (folder / name).touch()
        ensure(source, lambda *_: None)
        assert len(source.revision) == 40
        assert set(asked) == {source.revision}
        asked.clear()
