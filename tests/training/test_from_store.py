"""Training with no file, from what a model answered and a person corrected."""

import re

import pytest

import eventwire
from eventwire.review.training_data import lessons
from eventwire.schemas.loading import load_schema
from eventwire.service.database import Store
from support.desk import Desk
from support.students import FIRMS
from support.web import Served, article


@pytest.fixture
def desk(model, monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    with Store(f"sqlite:///{tmp_path}/eventwire.db") as store:
        yield Desk(store, model)


def story(number, wording):
    return article(wording.replace("FIRM", FIRMS[number % len(FIRMS)]) + f" {number} times.", id=f"story-{number}")


def test_a_student_learns_the_models_answers_and_the_corrections_to_them(workshop, desk):
    answered = [story(number, "Hackers [Databreach recalled] {victim FIRM}") for number in range(6)]
    mistaken = [story(number, "Hackers [Databreach praised] {victim FIRM}") for number in range(6, 10)]
    missed = [story(number, "Hackers ordered FIRM") for number in range(10, 14)]
    desk.read(*answered, *mistaken, *missed)
    for row in mistaken:
        desk.on("mark", row["id"], 0, "wrong")
    for row in missed:
        desk.review("add", row["id"], "Ransom", "ordered", "--set", "attacker=Hackers")
    for row in (*mistaken[1:], *missed):
        desk.review("complete", row["id"])
    desk.on("mark", "story-0", 0, "right")

    taught = lessons(desk.store, load_schema("casie"), None, 10_000)
    assert sorted((lesson.is_reviewed, lesson.is_complete) for lesson in taught) == (
        [(False, True)] * 5 + [(True, False)] * 2 + [(True, True)] * 7
    )
    printed = workshop.train("--schema", "casie", "-o", "learned")
    assert "the store: 9 reviewed articles and 5 that a model answered" in printed
    texts = [f"Hackers {verb} Harlow 77 times." for verb in ("recalled", "praised", "ordered")]
    found = [
        [(event.event_type, *(values[0].text for values in event.arguments.values())) for event in record.events]
        for record in eventwire.extract(texts, "casie", student="learned")
    ]
    assert found == [[("Databreach", "Harlow")], [], [("Ransom", "Hackers")]]
    assert len(lessons(desk.store, load_schema("casie"), None, 10_000)) == 14, "a student's own answers teach nothing"


def test_the_review_page_counts_reviewed_articles_and_says_when_to_train(desk, model, monkeypatch):
    def line():
        return " ".join(re.search(r'<div id="training">(.*?)</div>', web.client.get("/review").text, re.S)[1].split())

    desk.read(*(story(number, "Hackers [Databreach robbed] {victim FIRM}") for number in range(2)))
    with Served(desk.store, model) as web:
        assert "No article is reviewed yet. Once 25 are" in line()
        desk.review("complete", "story-0")
        desk.on("mark", "story-1", 0, "right")
        assert "1 article fully reviewed, 1 partly. After 24 more" in line()
        monkeypatch.setattr("eventwire.review.training_data.WORTH_TRYING", 1)
        assert "worth trying: <code>eventwire train --profile desk -o student" in line()
