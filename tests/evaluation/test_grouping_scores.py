import json

from typer.testing import CliRunner

from eventwire.cli.main import app
from eventwire.evaluation.happenings import BCubed, b_cubed
from eventwire.evaluation.tfidf import group_by_wording
from support.labels import Labels
from support.web import article


def test_b_cubed_on_a_small_case():
    assert b_cubed("aaab", "xxyy") == BCubed(75.0, 66.7, 70.6)


def test_the_baseline_goes_by_shared_rare_words():
    texts = ["the Eastmoor quake", "the Westmoor fire", "the Eastmoor toll", "the Westmoor mill"]
    assert group_by_wording(texts) == [0, 1, 0, 1]


def test_eval_scores_grouping_and_shows_the_extractor_no_label(tmp_path, model):
    told = [
        ("first-label", "Hackers [Databreach robbed] {victim Acme}."),
        ("first-label", "{victim Acme Corp.} was [Databreach breached]."),
        ("first-label", "Acme has had a bad week."),
        ("second-label", "Hackers [Databreach robbed] {victim Globex}."),
    ]
    articles = [article(marked, happening=happening, event_type="Databreach") for happening, marked in told]
    model.respond = Labels(articles)
    labels, records = tmp_path / "labels.jsonl", tmp_path / "records.jsonl"
    labels.write_text("".join(json.dumps({**row, "events": None}) + "\n" for row in articles))
    records.write_text("".join(json.dumps(row) + "\n" for row in articles))

    def run(*flags):
        result = CliRunner().invoke(app, ["eval", str(labels), "--schema", "casie", *flags])
        assert result.exit_code == 0, result.output
        return result.stdout

    scores = json.loads(run("--model", "m", "--base-url", model.url, "--json"))["grouping"]
    assert scores["mean"] == scores["ceiling"] == {"precision": 100.0, "recall": 66.7, "f1": 80.0}
    assert (scores["with_an_event"], scores["shuffles"][0]["main_incidents"]) == (3, 1)
    assert model.requests and not any("-label" in asked.prompt for asked in model.requests)
    assert "80.0" in run("--predictions", str(records))
