"""A remote model answers in code, with its happenings."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventwire.agents.planning.code_form import read_code, words_for
from eventwire.agents.prompting.templates import builtin_templates
from eventwire.agents.strategies.choice import strategy_for
from eventwire.llm.completion import is_looping
from eventwire.profiles.snapshots import make_snapshot
from eventwire.schemas.ontology import EventType, Role, Schema
from eventwire.settings.all import Settings
from eventwire.settings.snapshot import Snapshot
from support.model_server import completion, script

ARTICLE = {
    "title": "Acme Anvils is robbed",
    "published": "2026-03-16",
    "text": "Hackers stole files from Acme on Friday. It blamed a gang for the attack. Gangs often steal files.",
}
CODE = """h1 = Happening(Databreach, subject="Acme", main=True, occurred="Friday")
Databreach("stole", 0.9, h1, victim=["Acme"])
Databreach("for [[the attack]]", 0.5, h1, why="the theft", otherwise=[Ransom("the attack", 0.3)])
Databreach("steal", 0.5, modality="generic")"""
JSON = json.dumps({"mentions": [{"trigger": "stole", "event_type": "Databreach", "confidence": 1, "arguments": {}}]})


def calls(model):
    return [asked.agent for asked in model.requests if asked.agent != "retrieval"]


def test_one_call_gives_events_with_their_happening(model, extract, cli):
    model.respond = script(planning=f"Here it is:\n```python\n{CODE}\n```")
    (record,) = extract([ARTICLE])
    first, second, remark = record.events
    assert calls(model) == ["planning"]
    assert ARTICLE["title"] in model.asked("planning")[0].user
    assert "response_format" not in model.asked("planning")[0].body
    assert (first.happening, first.report) == (second.happening, second.report)
    assert (first.report.subject.start, first.report.main, first.report.occurred.value) == (25, True, "2026-03-13")
    assert (second.confidence, second.rationale) == (0.5, "the theft")
    assert (remark.modality, remark.happening, remark.report) == ("generic", None, None)
    assert 'Databreach: Acme, news, Friday = 2026-03-13; from "stole", "the attack"' in cli("show", record.id).stdout


def test_a_faulty_happening_costs_one_patch_for_all_its_mentions(model, extract):
    patch = 'h1 = Databreach(mention="stole", _happening=[{"subject": "Acme Anvils", "occurred": "Friday"}])'
    model.respond = script(planning=CODE.replace('subject="Acme"', 'subject="Acme Inc"'), coding=patch)
    subjects = [event.report.subject for event in extract([ARTICLE])[0].events[:2]]
    assert [(subject.text, subject.field) for subject in subjects] == [("Acme Anvils", "title")] * 2
    assert calls(model) == ["planning", "coding"]
    assert "'Acme Inc' is not in the text or the headline" in model.asked("coding")[0].user
    assert ARTICLE["title"] in model.asked("coding")[0].user


@pytest.mark.parametrize("wrong", ['"Monday"', '"robbed"', "2026", "today()"])
def test_the_last_resort_is_the_happening_without_the_value(model, extract, wrong):
    model.respond = script(planning=CODE.replace('"Friday"', wrong), coding="h1 = None")
    first, second, _ = extract([ARTICLE])[0].events
    assert (first.report.subject.text, first.report.occurred, second.report) == ("Acme", None, first.report)
    assert "'occurred'" in first.dropped[0]


def test_a_faulty_happening_is_no_reason_to_try_another_type(model, extract):
    code = (
        'h1 = Happening(Databreach, subject="Zorvex")\nDatabreach("stole", 0.7, h1, otherwise=[Ransom("stole", 0.5)])'
    )
    model.respond = script(
        planning=code, coding=lambda asked: "h1 = None" if asked.is_patch else 'Ransom(mention="stole")'
    )
    (event,) = extract([ARTICLE])[0].events
    assert (event.event_type, event.report.subject) == ("Databreach", None)


def test_only_a_happenings_sole_evidence_is_asked_about_and_falls_back(model, extract):
    code = CODE.replace('Databreach("stole", 0.9, h1, victim=["Acme"])\n', "").replace("0.3", "0.45")
    model.respond = script(planning=code, verification=['["1: no"]', "[]"], coding='Ransom(mention="the attack")')
    event, _ = extract([ARTICLE])[0].events
    assert (event.event_type, event.report.subject.text) == ("Ransom", "Acme")
    assert calls(model) == ["planning", "verification", "coding", "verification"]


def test_a_model_that_cannot_write_code_is_soon_asked_only_for_json(model, extract):
    model.respond = script(planning=lambda asked: "Databreach(stole from Acme)" if asked.wants_code else JSON)
    for number in range(3):
        assert len(extract(f"{ARTICLE['text']} {number}")[0].events) == 1
    assert [asked.wants_code for asked in model.asked("planning")] == [True, False, True, False, False]


def test_one_accident_does_not_end_the_code_form(model, extract):
    model.respond = script(planning=["Sorry.", JSON, "pass", "Sorry.", JSON, CODE])
    assert [len(extract(f"{ARTICLE['text']} {number}")[0].events) for number in range(4)] == [1, 0, 1, 3]
    assert model.asked("planning")[-1].wants_code


@pytest.mark.parametrize(
    "line", ['Databreach("stole", 0.9, h{})\n', '{{"trigger":"stole","event_type":"Databreach"}},']
)
@pytest.mark.parametrize(("again", "status"), [(None, "partial"), (CODE, "done")], ids=["twice", "once"])
def test_a_loop_costs_one_more_call(model, extract, line, again, status):
    loop = completion("[" * ("{{" in line) + "".join(map(line.format, range(300)))[:-9], "length")
    model.respond = script(planning=[loop, again or loop], coding='Databreach(mention="stole")')
    (record,) = extract(ARTICLE["text"] + " The weather was mild all week." * 100)
    assert (record.status, len(model.asked("planning")), record.events[0].trigger.text) == (status, 2, "stole")


def test_a_short_reply_or_a_long_list_is_no_loop():
    assert not any(map(is_looping, ("", "[", "[" * 30)))
    assert not is_looping("".join(f'Flaw("found", 0.9, h{number}, cve=["CVE-1-{number}"])\n' for number in range(99)))


def test_a_schema_may_use_the_forms_own_words(model, extract):
    roles = tuple(Role(name=name) for name in ("why", "otherwise", "happening", "subject", "confidence"))
    schema = Schema(name="s", types=(EventType(name="Happening", roles=roles),))
    fields = ", ".join(f'{role.name}=["files"]' for role in roles)
    code = f'h1 = Happening_(Happening, subject="Acme")\nHappening("stole", 0.9, h1, {fields}, why_="sure")'
    model.respond = script(planning=code)
    (event,) = extract([ARTICLE], schema)[0].events
    assert (len(event.arguments), event.rationale, event.report.subject.text) == (5, "sure", "Acme")
    assert all(word in model.asked("planning")[0].prompt for word in ("Happening_(", "why_=", "otherwise_="))


def test_an_own_json_template_and_a_stored_snapshot_are_asked_as_before(tmp_path):
    (tmp_path / "planning_drafts.jinja").write_text(builtin_templates()["planning_drafts"] + " ")
    assert not make_snapshot(Settings(model="m", prompts=str(tmp_path))).code_form
    new = make_snapshot(Settings(model="m"))
    stored = new.model_dump(exclude={"code_form": True, "prompts": {"planning_code"}})
    old = Snapshot.model_validate(stored)
    assert (new.code_form, "planning_code" in strategy_for(old).templates) == (True, False)
    assert new.honours_choices_of(old)


seeded = settings(derandomize=True, deadline=None, max_examples=100, database=None)
SCHEMA = Schema(name="s", types=(EventType(name="A", roles=(Role(name="r"),)),))
PIECES = [*"[](){}\"',:=\\\n#*\x00 ", "h1", "A(", "Happening(", "otherwise=", "r=", "None", "```", "1", "import x"]
mentions = st.lists(st.tuples(st.text(min_size=1), st.floats(0, 1), st.lists(st.text())), min_size=1, max_size=4)


def written(subject, drafts):
    lines = [f"A({trigger!r}, {confidence}, h1, r={values!r})" for trigger, confidence, values in drafts]
    return [f"h1 = Happening(A, subject={subject!r}, main=False)", *lines]


def read(code):
    return [(item["trigger"], item["confidence"], item["arguments"]["r"]) for item in code.items]


@seeded
@given(st.text(st.characters(categories=["L", "P", "Zs"])), mentions, st.booleans(), st.randoms())
def test_values_survive_in_any_order_and_beside_a_broken_line(subject, drafts, broken, random):
    lines = written(subject, drafts) + ["A('x', ]"] * broken
    random.shuffle(lines)
    code = read_code("\n".join(lines), SCHEMA)
    assert (sorted(read(code)), len(code.notes)) == (sorted(drafts), broken)
    happenings = [code.happenings[item["happening"]] for item in code.items]
    assert {(happening.subject, happening.main) for happening in happenings} == {(subject, False)}


@seeded
@given(mentions, st.data())
def test_a_cut_reply_gives_only_whole_mentions(drafts, data):
    reply = "\n".join(written("s", drafts))
    code = read_code(reply[: data.draw(st.integers(0, len(reply)))], SCHEMA, truncated=True)
    assert code is None or (read(code), code.notes) == (drafts[: len(code.items)], [])


@seeded
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_noise_gives_only_plain_data(noise):
    code = read_code(noise, SCHEMA)
    assert code is None or json.loads(json.dumps(code.items)) == code.items


@seeded
@given(st.sets(st.sampled_from(["Happening", "Happening_", "why", "why_", "otherwise", "modality"])))
def test_the_forms_words_are_never_a_schemas(names):
    types = tuple(EventType(name=name, roles=(Role(name=name),)) for name in names)
    assert names.isdisjoint(words_for(Schema(name="s", types=types)))


def test_nothing_runs(tmp_path):
    opening = f"open({str(tmp_path / 'ran')!r}, 'w')"
    code = read_code(f"import os\nfor x in y: A('a')\n{opening}.close()\nA('a', r=[{opening}])", SCHEMA)
    assert (len(code.notes), code.items[0]["arguments"]) == (3, {"r": "<an expression (Call)>"})
    assert not (tmp_path / "ran").exists()
