"""Fixtures for the stores and brokers."""

import pytest

from eventwire.store.database import Store


@pytest.fixture(params=["sqlite"])
def db_url(request, tmp_path):
    """An empty database of each kind."""
    return f"sqlite:///{tmp_path}/store.db"


@pytest.fixture
def store(db_url):
    with Store(db_url) as opened:
        yield opened
