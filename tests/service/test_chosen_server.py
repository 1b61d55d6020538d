"""Stored articles go to no server that nobody chose for them. A second loopback server stands for OpenAI's."""

import pytest

from support.model_server import ModelServer, completion
from support.office import FIRMS, LOOT, THEFT, reader

pytestmark = pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)


@pytest.mark.parametrize(
    "command",
    [["rerun", "--profile", "thefts", "--yes"], ["rerun", "--profile", "thefts", "--diff"], ["retry"]],
    ids=" ".join,
)
def test_a_key_alone_does_not_send_what_a_private_service_read_to_openai(office, monkeypatch, command):
    monkeypatch.delenv("OPENAI_BASE_URL")
    office.profile("thefts", THEFT)
    office.run("submit", office.articles(FIRMS[:2]), "--profile", "thefts")
    office.model.respond = lambda asked: completion(None, refusal="No.") if FIRMS[0] in asked.user else reader(asked)
    office.work(base_url=office.model.url)
    office.model.respond = reader
    office.profile("thefts", LOOT)
    before = office.rows("export")

    with ModelServer(reader) as openai:
        monkeypatch.setattr("eventwire.llm.endpoint.OPENAI", openai.url)
        monkeypatch.setenv("OPENAI_API_KEY", "a key for tests only")
        office.run(*command, code=2)
        assert "--base-url" in office.said and office.rows("export") == before
        calls = len(office.model.requests)
        office.run(*command, "--base-url", office.model.url)
        assert len(office.model.requests) > calls and openai.requests == []
