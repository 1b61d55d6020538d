"""One call for an article: the planner drafts the arguments, and every check still runs."""

import json
import re

import pytest

import eventwire
from eventwire.agents.planning import questions
from eventwire.agents.prompting.templates import builtin_templates
from eventwire.agents.strategies.choice import strategy_for
from eventwire.agents.values import Examples, Window
from eventwire.profiles.snapshots import make_snapshot
from eventwire.schemas.ontology import EventType, Role, Schema
from eventwire.settings.all import Settings
from eventwire.settings.snapshot import Snapshot
from eventwire.store.database import Store
from eventwire.store.documents import records
from support.labels import Labels, invented_article, signature
from support.model_server import SENTENCES, completion, script

T = "Hackers stole 500 records from Acme and from Beta on Friday."
PATCH = 'h1 = Databreach(mention="stole", victim=["Acme"])'


def draft(arguments, trigger="stole", event_type="Databreach", confidence=0.9, **more):
    return {"trigger": trigger, "event_type": event_type, "confidence": confidence, "arguments": arguments, **more}


def reply(*mentions, **more):
    return json.dumps({"mentions": mentions, **more})


def values(event):
    return {role: [argument.text for argument in found] for role, found in event.arguments.items()}


def calls(model):
    return [asked.agent for asked in model.requests if asked.agent != "retrieval"]


def stages(tmp_path, record):
    with Store(f"sqlite:///{tmp_path}/eventwire.db") as store, store.reading() as connection:
        return [step.stage for step in records.trace_of(connection, records.current_extraction(connection, record.id))]


def test_a_draft_passes_all_four_agents_in_one_call(model, extract, tmp_path):
    model.respond = script(planning=reply(draft({"victim": ["Acme"]})))
    (record,) = extract(T)
    assert ([values(event) for event in record.events], calls(model)) == ([{"victim": ["Acme"]}], ["planning"])
    assert stages(tmp_path, record)[:4] == ["retrieve", "plan", "code", "verify"]


def test_every_form_of_arguments_is_read(model, extract):
    forms = [
        {"victim": "Acme", "tool": [], "place": None},
        {"Victim": [{"text": "Acme"}]},
        [{"role": "victim", "text": "Acme"}],
        [{"role": "victim", "text": "acme", "value": None}, {"role": "tool", "text": ""}],
        [{"role": "victim", "text": ["Acme"]}],
    ]
    model.respond = script(planning=lambda asked: reply(draft(forms[int(asked.text[-1])])))
    found = extract([f"{T} {number}" for number in range(len(forms))])
    assert [[values(event) for event in record.events] for record in found] == [[{"victim": ["Acme"]}]] * len(forms)
    assert set(calls(model)) == {"planning"}


@pytest.mark.parametrize("code", [True, False])
def test_forty_articles_with_one_draft_in_ten_invented(model, extract, code):
    articles = [invented_article(3 * number) for number in range(40)]
    honest = Labels(articles, drafts=True, code=code)
    spoilers = {row["text"]: Labels([row], spoil=1, drafts=True, code=code) for row in articles[::10]}
    model.respond = lambda asked: (spoilers.get(asked.text, honest) if asked.agent == "planning" else honest)(asked)
    found = extract([row["text"] for row in articles])
    assert sum(labels.spoiled for labels in spoilers.values()) == 4
    assert [signature(record.model_dump()["events"]) for record in found] == [
        signature(row["events"]) for row in articles
    ]
    assert "Zorvex" not in "".join(record.model_dump_json() for record in found)
    assert sorted(calls(model)) == ["coding"] * 4 + ["planning"] * 40
    assert len(calls(model)) / len(articles) <= 1.2


def test_a_plain_reply_takes_three_calls(model, extract):
    article = invented_article(2)
    model.respond = Labels([article], plain=True)
    (record,) = extract(article["text"])
    assert signature(record.model_dump()["events"]) == signature(article["events"])
    assert calls(model) == ["planning", "coding", "verification"]


def test_only_a_mention_without_a_draft_goes_to_the_coder(model, extract):
    model.respond = script(
        planning=reply(draft({"victim": ["Acme"]}), draft("see above", trigger="records")),
        coding='h2 = Databreach(mention="records", victim=["Beta"])',
    )
    assert [values(event) for event in extract(T)[0].events] == [{"victim": ["Acme"]}, {"victim": ["Beta"]}]
    (coding,), (judging,) = model.asked("coding"), model.asked("verification")
    assert 'trigger "stole"' not in coding.user + judging.user


def test_two_drafts_on_one_trigger_stay_two_events(model, extract):
    drafts = [draft({"victim": ["Acme"]}), draft({"victim": ["Beta"]}, confidence=0.8), draft({"victim": ["Acme"]})]
    model.respond = script(planning=reply(*drafts, draft({}, event_type="Ransom", confidence=0.7)))
    events = extract(T)[0].events
    assert [values(event) for event in events] == [{"victim": ["Acme"]}, {"victim": ["Beta"]}, {}]
    assert calls(model) == ["planning"]


def test_the_words_before_a_trigger_pin_it(model, extract):
    text = "An attack hit Acme. Beta saw no attack."
    model.respond = script(planning=reply(draft({"victim": ["Acme"]}, trigger="saw no [[attack]]")))
    assert [(event.trigger.text, event.trigger.start) for event in extract(text)[0].events] == [("attack", 32)]


@pytest.mark.parametrize(
    ("arguments", "diagnostic"),
    [
        ({"victim": ["Zorvex"]}, "'Zorvex' is not in the text"),
        ({"victim": [1234]}, "expected List[str], found int 1234"),
        ({"x=open('ran', 'w')), y(z": ["Acme"], "mention": ["Acme"]}, "expected a role of Databreach"),
        ({"victim": [[["Acme"]], float("nan"), 10**30, "\x00\ud800\n```"]}, "is not in the text"),
    ],
)
def test_a_faulty_draft_is_patched_with_no_further_question(model, extract, tmp_path, arguments, diagnostic):
    model.respond = script(planning=reply(draft(arguments)), coding=PATCH)
    (record,) = extract(T)
    assert [(values(event), event.dropped) for event in record.events] == [({"victim": ["Acme"]}, [])]
    assert calls(model) == ["planning", "coding"]
    assert diagnostic in model.asked("coding")[0].user
    assert stages(tmp_path, record)[2:6] == ["code", "verify", "code", "verify"]


def test_a_trigger_that_the_coder_supplied_is_checked(model, extract):
    model.respond = script(planning=reply(draft({"victim": ["Acme"]}, trigger="robbed")), coding=PATCH)
    assert [event.trigger.text for event in extract(T)[0].events] == ["stole"]
    assert calls(model) == ["planning", "coding", "verification"]


def test_a_doubted_trigger_is_checked_and_falls_back_without_its_rationale(model, extract):
    other = {"trigger": "stole", "event_type": "Databreach", "confidence": 0.45}
    doubted = draft({}, event_type="Ransom", confidence=0.5, rationale="A ransom.", alternatives=[other])
    model.respond = script(planning=reply(doubted), coding=PATCH, verification=['["1: no ransom"]', "[]"])
    (event,) = extract(T)[0].events
    assert (event.event_type, event.rationale) == ("Databreach", "")
    assert calls(model) == ["planning", "verification", "coding", "verification"]


def test_the_verifier_sees_each_trigger_marked_once_in_its_context(model, extract):
    text = "It rained. Thieves broke in. That attack affects Acme and affects Beta. Nothing more."
    triggers = ("attack [[affects]]", "and [[affects]]", "That attack")
    model.respond = script(planning=reply(*(draft({}, trigger, confidence=0.5) for trigger in triggers)))
    extract(text)
    assert re.findall("«(.*)»", model.asked("verification")[0].user) == [
        "Thieves broke in. [[That attack]](1) [[affects]](2) Acme and [[affects]](3) Beta."
    ]


def test_happenings_and_names_are_kept_where_the_text_bears_them_out(model, extract):
    text = "Acme makes anvils. Thieves stole files from the company, and leaked them. Beta says the company was hacked."
    company = [{"role": "victim", "text": "the company"}]
    mentions = [
        draft([*company, {"role": "tool", "text": "Zorvex"}], happening=1),
        draft({"attacker": [{"text": "Thieves", "name": "Zorvex Gang"}]}, "leaked", happening=1),
        draft(company, "was hacked", happening=2),
    ]
    names = [{"happening": number, "text": "The company", "name": name} for number, name in ((1, "Acme"), (2, "Beta"))]
    model.respond = script(
        planning=reply(*mentions, names=names), coding='h1 = Databreach(mention="stole", victim=["the company"])'
    )
    events = extract(text)[0].events
    assert [event.happening for event in events] == ["0:1", "0:1", "0:2"]
    meant = [argument.refers_to for event in events for (argument,) in event.arguments.values()]
    assert [span and (span.text, span.start) for span in meant] == [("Acme", 0), None, ("Beta", text.index("Beta"))]


def test_a_later_window_is_shown_where_names_are_given(model, extract):
    text = "Acme makes anvils.\n\n" + "The weather was mild all week. " * 30 + "Thieves stole its files."
    model.respond = script(
        planning=lambda asked: reply(draft({"victim": ["Acme"]})) if "stole" in asked.text else reply()
    )
    (event,) = extract(text, window_size=500)[0].events
    assert event.arguments["victim"][0].start == 0
    assert all("Acme makes anvils." in asked.user for asked in model.asked("planning"))


def test_typed_roles_are_drafted(model, extract):
    roles = (
        Role(name="units", type="int"),
        Role(name="voluntary", type="bool", many=False),
        Role(name="risk", type="choice", choices=("low", "high")),
    )
    arguments = [
        {"role": "units", "text": "two million", "value": 2_000_000},
        {"role": "voluntary", "text": "chose to", "value": True},
        {"role": "risk", "text": "", "value": "high"},
    ]
    model.respond = script(planning=reply(draft(arguments, "recall", "Recall")))
    schema = Schema(name="s", types=(EventType(name="Recall", roles=roles),))
    (event,) = extract("Acme chose to recall two million kettles over a high risk.", schema)[0].events
    assert [argument.value for (argument,) in event.arguments.values()] == [2_000_000, True, "high"]
    assert 'risk: List[Literal["low", "high"]]' in model.asked("planning")[0].prompt


def test_the_rule_for_typed_roles_is_not_sent_to_a_schema_without_them(model, extract):
    model.respond = script(planning=reply(draft({"victim": ["Zorvex"]})), coding=PATCH)
    extract(T)
    assert not any('"value"' in asked.prompt for asked in model.requests)


def test_who_drafts_and_who_has_a_confidence_floor(tmp_path):
    def chosen(own_prompt=None, **settings):
        if own_prompt:
            settings["prompts"] = str(tmp_path / own_prompt)
            (tmp_path / own_prompt).mkdir()
            (tmp_path / own_prompt / f"{own_prompt}.jinja").write_text(builtin_templates()[own_prompt] + " ")
        snapshot = make_snapshot(Settings(**{"model": "m", **settings}))
        return snapshot.drafts, snapshot.method.min_confidence

    assert chosen() == chosen("verification") == chosen("planning_drafts") == chosen(planning_model="p") == (True, 0.4)
    assert chosen("planning") == chosen("coding") == chosen(coding_model="c") == (False, 0.4)
    assert chosen(separate_calls=True) == (False, 0.4)
    assert chosen(min_confidence=0) == (True, 0)
    assert chosen(model=None) == chosen(strategy="paper") == chosen(strategy="direct") == (False, 0)


def test_a_snapshot_stored_before_drafts_asks_as_it_did():
    schema = {"name": "s", "types": [{"name": "A"}]}
    strategy = strategy_for(Snapshot.model_validate({"ontology": schema, "models": {}, "prompts": {}}))
    assert ("planning" in strategy.templates, strategy.rules.min_confidence) == (True, 0)


def test_separate_calls_leave_the_arguments_to_the_coder(model, extract):
    model.respond = script(planning=reply(draft({"victim": ["Beta"]})), coding=PATCH)
    assert [values(event) for event in extract(T, separate_calls=True)[0].events] == [{"victim": ["Acme"]}]
    assert calls(model) == ["planning", "coding", "verification"]
    assert not model.asked("planning")[0].wants_drafts


@pytest.mark.parametrize("count", [1, 120, 1000])
@pytest.mark.parametrize("ask", [questions.for_drafts, questions.for_mentions])
def test_the_reply_schema_is_strict_at_any_size(ask, count):
    types = [EventType(name=f"T{number}", roles=(Role(name=f"r{number}", type="int"),)) for number in range(count)]
    snapshot = Snapshot(ontology=Schema(name="s", types=tuple(types)), models={}, prompts={})
    forms, choices = [ask(snapshot, Window(T, 0, len(T)), {kind.name: Examples() for kind in types}).form], 0
    for form in forms:
        choices += len(form.get("enum", ()))
        if form.get("type") == "object":
            assert (form["required"], form["additionalProperties"]) == (list(form["properties"]), False)
            forms += form["properties"].values()
        forms += [form["items"]] if "items" in form else []
    assert 0 < choices <= 1000


@pytest.mark.parametrize(
    ("code", "cause"), [("", "was empty"), ("```python\n```", "was empty"), ("#" * 400_001, "longer than")], ids=len
)
def test_no_usable_coding_reply_is_asked_for_again_and_is_no_result(model, extract, code, cause):
    model.respond = script(planning=reply(draft(None)), coding=code)
    (record,) = extract(T)
    assert (record.status, cause in record.error, len(model.asked("coding"))) == ("failed", True, 2)


def test_too_many_mentions_split_the_window_or_make_it_partial(model, extract, monkeypatch):
    monkeypatch.setattr("eventwire.agents.planning.agent.MAX_MENTIONS", 10)
    model.respond = script(
        planning=lambda asked: reply(*(draft({}, trigger) for trigger in re.findall(r"hack\d+", asked.text)))
    )
    words = [f"hack{number}" for number in range(16)]
    long, short = extract([" ".join(f"There was a {word} in the night once more." for word in words), " ".join(words)])
    assert (long.status, len(long.events)) == ("done", 16)
    assert (short.status, len(short.events), "mentions" in short.error) == ("partial", 10, True)


@pytest.mark.parametrize("failure", ["", completion(None, refusal="No.")], ids=["empty", "refused"])
def test_a_failure_to_write_examples_is_not_stored(model, extract, failure):
    model.respond = script(retrieval=failure)
    assert [record.status for record in extract([T, "More."])] == ["done", "done"]
    assert len(model.asked("retrieval")) == 5
    model.respond = script(retrieval=SENTENCES)
    eventwire.extract("Another.", "casie", model="m", base_url=model.url)
    assert "Example: Zorvex Holdings [[announced]]" in model.asked("planning")[-1].prompt
