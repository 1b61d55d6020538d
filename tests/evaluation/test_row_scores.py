"""`eventwire eval --happenings`."""

import json

import pytest
from typer.testing import CliRunner

from eventwire.cli.main import app
from eventwire.schemas.errors import ConfigurationError
from support.labels import Labels
from support.web import article

TOLD = {
    "a": "Hackers [Databreach stole] {number_of_data 500} files from {victim Acme} on {time 13 March 2026}.",
    "b": "Hackers [Databreach stole] {number_of_data 70} maps from {victim Globex} on {time 2 March 2026}.",
    "c": "Hackers [Databreach breached] {victim Umbra}.",
    "d": "Initech has had a bad week.",
}
KEY = [
    {"types": ["databreach"], "names": ["ACME"], "main": ["a"], "occurred": ["2026-03"], "figures": [500]},
    {"types": "Databreach", "names": "Globex", "main": "b", "occurred": ["2026-02-01"], "figures": [700]},
    {"types": ["Ransom"], "names": ["Umbra"], "main": ["c"]},
    {"types": ["Databreach"], "names": ["Initech"], "main": ["d"]},
    {"types": ["Databreach"], "names": ["Hooli"], "main": ["an article that was not read"]},
]


@pytest.fixture
def scored(tmp_path, model):
    articles = [article(marked, id=name) for name, marked in TOLD.items()]
    model.respond = Labels(articles)
    (tmp_path / "articles.jsonl").write_text("".join(json.dumps(row | {"events": None}) + "\n" for row in articles))

    def run(key, *flags):
        (tmp_path / "key.jsonl").write_text("".join(json.dumps(line) + "\n" for line in key))
        command = ["eval", "articles.jsonl", "--schema", "casie", "--happenings", "key.jsonl", *flags]
        return (
            CliRunner().invoke(app, [*command, "--model", "m", "--base-url", model.url], catch_exceptions=False).stdout
        )

    return run


def test_rows_dates_and_figures_are_judged_against_the_key(scored):
    scores = json.loads(scored(KEY, "--json"))
    assert (scores["verdicts"], scores["precision"], scores["recall"]) == ({"right": 2, "wrong": 1}, 66.7, 50.0)
    assert scores["dates"] == scores["figures"] == {"right": 1, "given": 2, "stated": 2}
    assert "Databreach: Umbra" in scored(KEY)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (KEY[0] | {"occurred": ["13/03/2026"]}, "key.jsonl:1: .*write '13/03/2026' as 2026-03-13"),
        (KEY[4], "name no `id` of articles.jsonl"),
        (KEY[0] | {"types": ["Recall"]}, "has the type 'Recall'"),
    ],
)
def test_a_key_that_cannot_be_meant_is_refused_before_any_call(scored, model, line, cause):
    with pytest.raises(ConfigurationError, match=cause):
        scored([line])
    assert not model.requests


def test_an_empty_file_of_articles_is_refused(scored, tmp_path):
    (tmp_path / "articles.jsonl").write_text("")
    with pytest.raises(ConfigurationError, match=r"articles\.jsonl: it is empty"):
        scored(KEY)
