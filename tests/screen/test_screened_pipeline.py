"""`--screen` from end to end, with the real embedder."""

import json

import pytest

from support.labels import Labels, invented_article

FAIR = "The choir sang at the summer fair, and a bakery in the town gave out apple cake to the children."
GERMAN = "Der Chor hat auf dem Sommerfest gesungen, und die Kinder haben Kuchen gegessen."


@pytest.mark.local_model
def test_a_skipped_window_costs_no_call_and_is_recorded(model, extract, cli):
    article = invented_article(0)
    model.respond = Labels([article])
    relevant, other, german = extract([article["text"], FAIR, GERMAN], screen=True)
    assert len(relevant.events) == 1
    assert (other.status, len(other.events), german.status) == ("done", 0, "done")
    assert {asked.text for asked in model.asked("planning")} == {article["text"], GERMAN}
    assert "skipped by the screen: 1" in cli("show", other.id).stdout


def test_only_the_screen_needs_the_embedder(model, cli, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    command = ("extract", "-", "--schema", "casie", "--model", "m", "--base-url", model.url)
    row = json.dumps({"text": FAIR})
    assert cli(*command, stdin=row).returncode == 0
    assert len(model.asked("planning")) == 1
    assert not (tmp_path / "cache").exists()
    screened = cli(*command, "--screen", stdin=row)
    assert screened.returncode == 2
    assert "Cannot download the model" in screened.stderr
