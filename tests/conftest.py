import os
import subprocess
import tempfile
from pathlib import Path

import loopback_only
import pytest

import eventwire
from support.forking import Command
from support.model_server import ModelServer

pytest_plugins = ["support.services"]


@pytest.fixture(autouse=True)
def own_user(tmp_path, monkeypatch):
    """No test sees the developer's settings, key or default store. The model cache is shared, being large."""
    for name in list(os.environ):
        if name.startswith(("EVENTWIRE_", "OPENAI_")) and not name.startswith("EVENTWIRE_TEST"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("EVENTWIRE_DB", f"sqlite:///{tmp_path}/eventwire.db")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session", autouse=True)
def _guarded():
    """The file in which this process, and each that it starts, notes a socket that was refused."""
    with tempfile.NamedTemporaryFile() as notes, pytest.MonkeyPatch.context() as patch:
        patch.setenv(loopback_only.REFUSALS, notes.name)
        for folder in (Path(__file__).parent, Path(loopback_only.__file__).parent):
            patch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
        yield Path(notes.name)


@pytest.fixture(autouse=True)
def refusals(_guarded, request, monkeypatch):
    """A test fails if it tries to reach anything but loopback. Only one with a real model may, to download it."""
    if request.node.get_closest_marker("local_model"):
        monkeypatch.delenv(loopback_only.REFUSALS)
    yield _guarded
    tried = set(_guarded.read_text().split())
    _guarded.write_text("")
    assert not tried, "tests may reach only loopback"


@pytest.fixture
def model():
    """A loopback model server. Set `model.respond`."""
    with ModelServer() as server:
        yield server


@pytest.fixture
def extract(model):
    """`eventwire.extract` against the `model` server."""
    return lambda texts, schema="casie", **settings: eventwire.extract(
        texts, schema, **{"model": "m", "base_url": model.url, **settings}
    )


@pytest.fixture
def cli():
    """Run the real command in a forked process of its own."""

    def run(*arguments, stdin=None, timeout=120):
        with tempfile.TemporaryDirectory() as folder:
            streams = [Path(folder, name) for name in ("in", "out", "err")]
            for stream, text in zip(streams, (stdin or "", "", ""), strict=True):
                stream.write_text(text, encoding="utf-8")
            command = Command(arguments, os.environ, Path.cwd(), *streams)
            try:
                code = command.wait(timeout)
            finally:
                command.kill()
            printed = (stream.read_text(encoding="utf-8") for stream in streams[1:])
            return subprocess.CompletedProcess(command.args, code, *printed)

    return run
