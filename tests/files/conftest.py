import pytest

from eventwire.producers.inputs import read_inputs
from eventwire.schemas.errors import InputError
from eventwire.settings.all import Settings


class Read:
    def __init__(self, inputs, **settings):
        results = list(read_inputs([str(name) for name in inputs], Settings(**settings)))
        self.documents = [result for result in results if not isinstance(result, InputError)]
        self.errors = [str(result) for result in results if isinstance(result, InputError)]
        self.texts = [document.text for document in self.documents]
        self.ids = [document.id for document in self.documents]
        self.dates = [document.published and document.published.isoformat()[:16] for document in self.documents]

    @property
    def error(self):
        (only,) = self.errors
        return only


@pytest.fixture
def read_names():
    return lambda *inputs, **settings: Read(inputs, **settings)


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Save the content under a name, and read it."""
    monkeypatch.chdir(tmp_path)

    def read(name, content, **settings):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return Read([name], **settings)

    return read
