from functools import cache

import pytest
import typer.testing

from support.desk import Desk

# Typer builds every command's options anew for each call, which takes longer than most commands.
_command = cache(typer.main.get_command)


@pytest.fixture
def desk(store, db_url, model, monkeypatch):
    monkeypatch.setenv("EVENTWIRE_DB", db_url)
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    monkeypatch.setenv("EVENTWIRE_REVIEWER", "first")
    monkeypatch.setattr(typer.testing, "_get_command", _command)
    return Desk(store, model)
