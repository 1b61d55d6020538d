"""The local agents through the real chain, on a model whose every answer is scripted."""

from dataclasses import replace
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventwire.agents.chain import Chain, Job
from eventwire.agents.strategies.choice import strategy_for
from eventwire.agents.strategies.local.kinds import narrowed
from eventwire.agents.strategies.local.numbers import stated_numbers
from eventwire.agents.strategies.local.phrases import phrase_around, with_particle
from eventwire.agents.strategies.local.ranking import Regression
from eventwire.agents.strategies.local.similarity import Lexicon
from eventwire.agents.strategies.local.spans import fit, head, items
from eventwire.agents.values import Examples, Window
from eventwire.schemas.loading import load_schema, parse_schema
from eventwire.schemas.ontology import Role
from eventwire.settings.method import MethodSettings
from eventwire.settings.snapshot import Snapshot
from eventwire.text.english.words import MAX_SENTENCE, passage_around, passages, words_of
from support.local_model import RECALL, TEXT, WEIGHTS, Scripted


def outcomes(model, text=TEXT, schema=RECALL, prompts=None, **method):
    ontology = parse_schema(schema) if isinstance(schema, str) else schema
    snapshot = Snapshot(
        ontology=ontology, method=MethodSettings(**method), models={}, local=True, prompts=prompts or {}
    )
    strategy = strategy_for(snapshot)
    with patch("eventwire.agents.strategies.local.agents.load_weights", lambda: WEIGHTS):
        agents = strategy.open(SimpleNamespace(local=lambda: model))
    chain = Chain(strategy, agents, lambda: {event_type.name: Examples() for event_type in ontology.types}, None)
    jobs = [Job(stage="retrieve")]
    while jobs:
        job = jobs.pop()
        outcome = chain.run(Window.whole(text), job)
        jobs += outcome.successors
        yield outcome


def run(*arguments, **options):
    return [event for outcome in outcomes(*arguments, **options) for event in outcome.events]


def values(event):
    return {
        role: [argument.text if argument.value is None else argument.value for argument in found]
        for role, found in event.arguments.items()
    }


class Lukewarm(Scripted):
    def _entailment(self, statement):
        return replace(super()._entailment(statement), odds=0.1)


def test_an_example_teaches_its_trigger_and_not_its_participants():
    schema = RECALL + "    examples: [Police withdrew the kettles.]\n"

    class OnlyInTheExample(Scripted):
        def _entailment(self, statement):
            self.triggers = ("withdrew",) if statement.passage == "Police withdrew the kettles." else ()
            return super()._entailment(statement)

    text = "Police said that Tessel withdrew its vans."
    assert run(OnlyInTheExample(), text) == []
    assert [event.trigger.text for event in run(OnlyInTheExample(), text, schema)] == ["withdrew"]


@pytest.mark.parametrize(
    ("model", "advice"),
    [
        (Lukewarm(), 'use "recalled" in the definition'),
        (Scripted(no=["A maker recalls"]), "widen the definition"),
        (Scripted(triggers=()), "no word of it stands out"),
    ],
)
def test_a_near_miss_says_why_and_what_to_add(model, advice):
    steps = list(outcomes(model))
    (note,) = [note for outcome in steps for note in outcome.trace.notes or ()]
    assert not any(outcome.events for outcome in steps)
    assert f"Nearly Recall: «{TEXT}»" in note
    assert advice in note


def test_a_number_that_the_sentence_does_not_tie_to_the_role_is_left_out():
    (event,) = run(Scripted({"how many": "1,200"}, no=["1,200."]))
    assert "units" not in event.arguments


def test_a_choice_cites_its_own_sentence_and_never_the_word_other():
    schema = RECALL.replace("[fire, choking]", "[fire, other]")
    text = "A fire was seen. Norvale recalled the other kettles."
    (event,) = run(Scripted(), text, schema)
    assert [(found.value, found.text) for found in event.arguments["hazard"]] == [("fire", text[17:])]
    (event,) = run(Scripted(no=["fire."]), text, schema)
    assert "hazard" not in event.arguments


@pytest.mark.parametrize(
    "text",
    [
        "a 45-year-old man",
        "a man aged 45",
        "Eric Lund, 61, was there",
        "Eric Lund (61) was there",
        "men aged 29 and 34",
        "eight days ago",
        "for two to three hours",
        "at 6 a.m.",
        "on March 3",
        "on 3 March",
        "in 2016",
        "40% of them",
        "$300",
        "a magnitude 6 quake",
        "12 km away",
        "a father of four",
    ],
)
def test_an_age_a_time_or_a_measure_is_no_count(text):
    deaths = Role(name="deaths", type="int", description="people killed, never an age")
    assert stated_numbers(text, (0, len(text)), deaths) == []


@pytest.mark.parametrize(
    ("text", "name", "value"),
    [
        ("killed 61, police said", "deaths", 61),
        ("some 2000 people", "deaths", 2000),
        ("Eric Lund, 61, was there", "age", 61),
        ("jailed for 14 years", "years", 14),
        ("40% of them", "turnout", 40),
        ("$300", "price_usd", 300),
    ],
)
def test_a_role_takes_the_measure_that_it_asks_for(text, name, value):
    assert [number.value for number in stated_numbers(text, (0, len(text)), Role(name=name, type="int"))] == [value]


def test_every_type_of_role_is_filled():
    answers = {
        "who recalls": "Norvale",
        "what is recalled": "kettles and toasters",
        "how many": "1,200 kettles",
        "how much": "at $19.50.",
        "which batch": "batch B-17",
    }
    (event,) = run(Scripted(answers, no=["fire."]))
    assert (event.trigger.text, event.trigger.start, event.dropped) == ("recalled", 8, [])
    assert values(event) == {
        "company": ["Norvale"],
        "product": ["kettles", "toasters"],
        "units": [1200],
        "price": [19.5],
        "batch": ["B-17"],
        "voluntary": [True],
        "hazard": ["choking"],
    }
    assert '"recalled"' in event.rationale


def test_an_answer_of_the_wrong_kind_and_an_unclear_judgement_are_left_out():
    model = Scripted({"how many": "Norvale", "which batch": "kettles"}, no=["voluntary", "hazard"])
    (event,) = run(model, "Norvale recalled kettles.")
    assert event.arguments == {}


def test_a_required_role_is_sought_in_the_sentences_around():
    schema = RECALL.replace("who recalls it", "{description: who recalls it, required: true, many: false}")
    text = "Norvale had a bad week. It recalled kettles."
    (event,) = run(Scripted({"who recalls": "Norvale"}), text, schema)
    assert values(event)["company"] == ["Norvale"]
    assert run(Scripted(), text, schema) == []


def test_the_definition_decides_and_the_embedding_baseline_never_asks():
    model = Scripted(no=["A maker recalls"])
    assert run(model) == []
    model.prompts.clear()
    assert [event.trigger.text for event in run(model, strategy="embedding")] == ["recalled"]
    assert model.prompts == []


def test_words_of_one_clause_are_one_mention():
    events = run(Scripted(), "Norvale recalled kettles in a recall, and Tessel recalled vans.")
    assert sorted(event.trigger.start for event in events) == [8, 49]


def test_the_judge_refuses_what_the_planner_accepted_only_if_neither_definition_nor_name_follows(monkeypatch):
    monkeypatch.setitem(
        globals(), "WEIGHTS", replace(WEIGHTS, confidence=Regression({"": -1, "ranked": 0.5, "like_example": 0}))
    )
    assert len(run(Scripted(no=["A maker recalls"]))) == 1
    model = Scripted(no=["A maker recalls", "reports a recall"])
    assert run(model) == []
    assert len(run(model, without=("verification",))) == 1


def test_planning_and_verification_ask_once_about_a_sentence():
    model = Scripted()
    assert len(run(model)) == 1
    assert model.prompts.count("A maker recalls a product.") == 1


@pytest.mark.parametrize(
    ("description", "statement"),
    [
        ("whether it was ordered", "It was ordered."),
        ("True if it was ordered.", "It was ordered."),
        ("no end date", "No end date."),
        ("", "The recall was voluntary."),
    ],
)
def test_a_flag_is_put_as_a_statement(description, statement):
    schema = RECALL.replace("whether the recall is voluntary", repr(description))
    assert values(*run(Scripted(), schema=schema))["voluntary"] == [True]
    assert "voluntary" not in values(*run(Scripted(no=[statement]), schema=schema))


def test_a_counter_example_refuses_sentences_like_it():
    schema = RECALL + "    counter_examples: [The mayor recalled her childhood.]\n"
    text = "The mayor recalled his childhood."
    assert len(run(Scripted(), text)) == 1
    assert run(Scripted(), text, schema) == []
    assert len(run(Scripted(), TEXT, schema)) == 1


def test_ablations_and_the_users_template():
    model = Scripted()
    (event,) = run(model, prompts={"small_entailment": "{{ event }}!"}, without=("retrieval", "rationales"))
    assert event.rationale == ""
    assert "recall!" in model.prompts


def test_prompts_stay_short_with_a_hundred_types_and_no_full_stop():
    model = Scripted()
    run(model, "the police arrested a man and " * 100, load_schema("fewevent"), without=("retrieval",))
    assert 0 < max(map(len, model.passages)) < 3 * MAX_SENTENCE


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*"'\"\\\n(). ,-İ😀", " recalled ", " and ", "Norvale", " of ", "12"]), max_size=14))
def test_any_text_gives_valid_code_and_true_spans(pieces):
    middle = "".join(pieces)
    text = f"Norvale recalled {middle} today."
    for event in run(Scripted({"what is recalled": middle, "how many": middle}), text):
        assert event.dropped == []
        for span in (event.trigger, *(argument for found in event.arguments.values() for argument in found)):
            assert text[span.start : span.end] == span.text != ""


@pytest.mark.parametrize(
    ("text", "word", "phrase"),
    [
        ("The kettles have not been recalled yet.", "recalled", "have not been recalled"),
        ("Norvale later recalled them.", "recalled", "recalled"),
        ("It announced a product recall.", "recall", "a product recall"),
        ("It began the biggest kettle recall yet.", "recall", "the biggest kettle recall"),
        ("Norvale will call off the sale.", "call", "will call off"),
        ("The fault affects Norvale kettles.", "affects", "affects"),
        ("They plan to file a lawsuit.", "file", "file a lawsuit"),
        ("They plan to file a lawsuit.", "lawsuit", "file a lawsuit"),
    ],
)
def test_a_trigger_grows_to_its_group(text, word, phrase):
    words = words_of(text)
    found = phrase_around(text, (0, len(text)), next(token for token in words if token.text == word), {"lawsuit"})
    assert text[slice(*found)] == phrase


@pytest.mark.parametrize(
    ("answer", "kind", "kept"),
    [
        ("on Friday,", "time", "Friday"),
        ("Friday's", "time", "Friday"),
        ("Norvale", "time", None),
        ("in the U.S.", "place", "the U.S."),
        ("at least 12 people", "count", "12"),
        ("$12 million", "count", None),
        ("12 people", "amount", None),
        ("Norvale Holdings (NVH", "party", "Norvale Holdings"),
    ],
)
def test_an_answer_is_fitted_to_its_kind(answer, kind, kept):
    found = fit(answer, (0, len(answer)), Role(name="role", kind=kind))
    assert (found and answer[slice(*found[0])]) == kept


def test_a_headline_is_read_apart_from_the_lead_unless_the_text_is_wrapped():
    def read(text):
        return [text[slice(*place)] for place in passages(text, 0, len(text))]

    lead = "Norvale recalled kettles " + "and pots " * 12 + "on Monday."
    assert read(f"Kettles recalled\r\n{lead}") == ["Kettles recalled", lead]
    assert passage_around(f"Kettles recalled\n{lead}", (8, 16)) == (0, 16)
    wrapped = "The regulator said that it had ordered a recall by\nNorvale on Monday."
    assert read(wrapped) == [wrapped]


def test_heads_and_lists():
    def cut(function, text):
        found = function(text, (0, len(text)))
        return [text[slice(*span)] for span in (found if isinstance(found, list) else [found])]

    assert cut(head, "the armed rebels in the north") == ["rebels"]
    assert cut(head, "the coastal Port Ellery") == ["Port Ellery"]
    assert cut(items, "names, addresses, and card numbers") == ["names", "addresses", "card numbers"]
    assert cut(items, "the Ministry of Trade and Industry") == ["the Ministry of Trade and Industry"]


def test_a_number_is_one_word_and_ends_no_clause():
    assert [word.text for word in words_of("48,000 at $19.50, by 10:30")] == [
        "48,000",
        "at",
        "$",
        "19.50",
        ",",
        "by",
        "10:30",
    ]
    (event,) = run(Scripted(), "Norvale recalled 48,000 recall notices.")
    assert event.trigger.text == "recalled"


@pytest.mark.parametrize(
    ("text", "trigger"),
    [
        ("Norvale laid off its staff.", "laid off"),
        ("Norvale laid out of habit.", "laid"),
        ("Norvale laid off-white tiles.", "laid"),
        ("Norvale laid", "laid"),
    ],
)
def test_a_verb_takes_its_particle(text, trigger):
    assert text[slice(*with_particle(text, (0, len(text)), words_of(text)[1]))] == trigger


KINDS = "types: {Mishap: {description: 'A flood, an explosion or a fire causes harm.'}}"


@pytest.mark.parametrize(
    ("sentence", "definition"),
    [
        ("The explosion wrecked a shed.", "An explosion causes harm."),
        ("A shed stood in the fire.", "A fire causes harm."),
        ("Norvale sells kettles.", "A flood, an explosion or a fire causes harm."),
    ],
)
def test_a_list_of_kinds_is_cut_down_to_the_one_that_a_sentence_comes_near(sentence, definition):
    assert narrowed(Lexicon(Scripted()), parse_schema(KINDS).types[0], sentence).description == definition


def test_near_misses_in_an_articles_lead_add_up_to_its_event(monkeypatch):
    monkeypatch.setitem(
        globals(), "WEIGHTS", replace(WEIGHTS, confidence=Regression({"": -3.7, "ranked": 0.5, "like_example": 0}))
    )
    story = f"{TEXT} Tessel recalled vans."
    assert [round(event.confidence, 2) for event in run(Scripted(), story)] == [0.15]
    assert run(Scripted(), f"{TEXT} Markets were calm.") == []
    assert run(Scripted(), f"Markets were calm. Bonds rose. {story}") == []
