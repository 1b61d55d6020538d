import pytest

from support.wire import open_wire


@pytest.fixture
def wire(store, db_url):
    with open_wire(store, db_url) as opened:
        yield opened
