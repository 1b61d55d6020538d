import pytest

from support.desk import Desk


@pytest.fixture
def desk(store, db_url, model, monkeypatch):
    monkeypatch.setenv("EVENTWIRE_DB", db_url)
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    monkeypatch.setenv("EVENTWIRE_REVIEWER", "first")
    return Desk(store, model)
