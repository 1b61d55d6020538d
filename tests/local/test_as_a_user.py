"""The local strategy through the store, the commands and the pages, on a scripted model."""

from pathlib import Path

import pytest
from typer.testing import CliRunner

import eventwire
from eventwire.cli.main import app
from eventwire.llm.local import catalog
from eventwire.profiles import snapshots
from eventwire.settings.profile import Choices
from eventwire.store.database import Store
from eventwire.web.pages.trials import OWN
from support.local_model import RECALL, TEXT, WEIGHTS, Scripted
from support.web import Served, eventually

CHAT_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
ADVICE = "add the sentence to the examples of Recall"


@pytest.fixture
def local(monkeypatch):
    model = Scripted({"who recalls": "Norvale"})
    monkeypatch.setattr("eventwire.llm.local.model.open_local_model", lambda: model)
    monkeypatch.setattr("eventwire.agents.strategies.local.agents.load_weights", lambda: WEIGHTS)
    Path("recall.yaml").write_text(RECALL)
    return model


def test_show_explains_a_near_miss(local):
    local.no = ["A maker recalls"]
    (record,) = eventwire.extract([TEXT], schema="recall.yaml")
    shown = " ".join(CliRunner().invoke(app, ["show", record.id], catch_exceptions=False).stdout.split())
    assert record.events == []
    assert f"Nearly Recall: «{TEXT}»" in shown
    assert ADVICE in shown


def test_the_try_page_explains_a_near_miss(local, model, tmp_path):
    local.no = ["A maker recalls"]
    with Store(f"sqlite:///{tmp_path}/web.db") as store:
        served = Served(store, model, working=True)
        served.settings = type(served.settings)(port=0)
        with served as web:
            form = {"text": TEXT.replace("Norvale", "<b>Norvale</b>"), "choice": OWN, "definition": RECALL}
            address = web.client.post("/try", data=form).headers["location"]
            page = eventually(lambda: "data-every" not in (page := web.client.get(address).text) and page)
    explanation = page.split('id="near-misses"')[1].split("</section>")[0]
    assert "«&lt;b&gt;Norvale" in explanation
    assert ADVICE in explanation


def test_what_the_earlier_default_finished_is_not_read_again(local, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(snapshots, "DEFAULT_MODEL", CHAT_MODEL)
        earlier.setattr(snapshots, "REVISION", 3)
        (before,) = eventwire.extract([TEXT], schema="recall.yaml")
    local.prompts.clear()
    (after,) = eventwire.extract([TEXT], schema="recall.yaml")
    assert before.events
    assert (after.id, after.events, local.prompts) == (before.id, before.events, [])


def test_a_prompted_baseline_says_that_it_needs_a_server():
    with pytest.raises(eventwire.ConfigurationError, match=r"--strategy direct prompts a chat model.*--base-url"):
        eventwire.extract([TEXT], strategy="direct")


def test_a_stored_profile_that_named_the_chat_model_or_its_templates_runs_zero_shot():
    stored = Choices(ontology="casie", models={"local_model": CHAT_MODEL}, prompts={"small_meaning": "{{ text }}?"})
    hosted = Choices(models={"model": "m"})
    snapshot = snapshots.resolve_choices(stored.with_default_model(hosted))
    assert (snapshot.local, snapshot.student, snapshot.chosen.prompts) == (True, None, ())
    assert snapshot.downloads == {source.name: source.revision for source in catalog.ZERO_SHOT}
