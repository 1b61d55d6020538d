"""The small agents through the real chain, on a model whose every answer is scripted."""

import zlib
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventwire.agents.chain import Chain, Job
from eventwire.agents.strategies.choice import strategy_for
from eventwire.agents.strategies.local.agents import LocalAgents
from eventwire.agents.strategies.local.fitting import fit, head, items
from eventwire.agents.strategies.local.phrases import phrase_around, with_particle
from eventwire.agents.values import Examples
from eventwire.schemas.loading import load_schema, parse_schema
from eventwire.schemas.local import Answer
from eventwire.schemas.model import Reply
from eventwire.schemas.ontology import Role
from eventwire.settings.method import MethodSettings
from eventwire.settings.snapshot import Snapshot
from eventwire.text.english.words import MAX_SENTENCE, content_words, stem, words_of

RECALL = r"""
types:
  Recall:
    description: A maker recalls a product.
    roles:
      company: who recalls it
      product: what is recalled
      units: {description: how many, type: int, many: false}
      price: {description: how much each cost, type: float}
      batch: {description: which batch, pattern: 'B-\d+'}
      voluntary: {description: whether the recall is voluntary, type: bool, many: false}
      hazard: {choices: [fire, choking], many: false}
"""
TEXT = "Norvale recalled 1,200 kettles and toasters of batch B-17, sold at $19.50."


class Scripted:
    """Embeds a text as its bag of stems, says yes unless told otherwise, and answers from a table."""

    def __init__(self, answers=None, no=(), seconds=None):
        self.seconds = seconds or {}
        self.answers = answers or {}
        self.no = no
        self.prompts = []

    def finish_lines(self, agent, beginnings, max_tokens):
        lists = [Reply(" recalled, recalled, the, withdr", True), Reply(" Recall."), Reply(" buyback")]
        return [*lists, Reply(" A maker recalled toys.")]

    def embed(self, texts):
        def vector(text):
            stems = [stem(word) for word in content_words(text)] or [""]
            total = sum(np.random.default_rng(zlib.crc32(each.encode())).normal(size=256) for each in stems)
            return total / np.linalg.norm(total)

        return np.array([vector(text) for text in texts], np.float32)

    def choose(self, agent, prompts, options):
        self.prompts += prompts
        if "Yes" not in options:
            return np.array([[self._odds(prompt, option) for option in options] for prompt in prompts], np.float32)
        noes = [any(words in prompt for words in self.no) for prompt in prompts]
        return np.array([[-9, -9, 0, 0] if no else [0, 0, -4, -4] for no in noes], np.float32).reshape(-1, 4)

    def _odds(self, prompt, option):
        favoured = [words for asked, words in self.seconds.items() if asked in prompt]
        return -2 if not favoured else 0 if option in favoured else -20

    def answer(self, agent, questions):
        return [
            [
                Answer(at, at + len(words), 8.0)
                for asked, words in self.answers.items()
                if asked in question.text.lower() and (at := question.passage.find(words)) >= 0
            ]
            + [Answer(0, 0, -20.0)]
            for question in questions
        ]


def run(model, text=TEXT, schema=RECALL, prompts=None, **method):
    ontology = parse_schema(schema) if isinstance(schema, str) else schema
    snapshot = Snapshot(
        ontology=ontology, method=MethodSettings(**method), models={}, local=True, prompts=prompts or {}
    )
    strategy = strategy_for(snapshot)
    agents = strategy.open(SimpleNamespace(local=lambda _: model))
    written = "retrieval" not in snapshot.method.without
    examples = {each.name: agents.write_examples(each) if written else Examples() for each in ontology.types}
    chain = Chain(strategy, agents, lambda: examples, None)
    jobs, events = [Job(stage="retrieve")], []
    while jobs:
        job = jobs.pop()
        outcome = getattr(chain, job.stage)(text, job)
        jobs += outcome.successors
        events += outcome.events
    return events


def values(event):
    return {
        role: [each.text if each.value is None else each.value for each in found]
        for role, found in event.arguments.items()
    }


def test_examples_are_checked():
    schema = parse_schema(RECALL)
    agents = LocalAgents(Snapshot(ontology=schema, models={}, prompts={}), Scripted())
    assert agents.write_examples(schema.types[0]) == Examples(
        sentences=("A maker recalled toys.",), cues=("recalled", "recall", "buyback")
    )


def test_every_type_of_role_is_filled():
    answers = {
        "who recalls": "Norvale",
        "what is recalled": "kettles and toasters",
        "how many": "1,200 kettles",
        "how much": "at $19.50.",
        "which batch": "batch B-17",
    }
    (event,) = run(Scripted(answers, no=['"fire"']))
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


def test_the_scorer_decides_and_the_embedding_baseline_never_asks():
    model = Scripted(no=["in this sentence"])
    assert run(model) == []
    model.prompts.clear()
    assert [event.trigger.text for event in run(model, strategy="embedding")] == ["recalled"]
    assert model.prompts == []


def test_words_of_one_clause_are_one_mention():
    events = run(Scripted(), "Norvale recalled kettles in a recall, and Tessel recalled vans.")
    assert sorted(event.trigger.start for event in events) == [8, 49]


def test_the_judge_refuses_what_the_planner_accepted():
    model = Scripted(no=["say that a maker recalls"])
    assert run(model) == []
    assert len(run(model, without=("verification",))) == 1


def test_a_counter_example_refuses_sentences_like_it():
    schema = RECALL + "    counter_examples: [The mayor recalled her childhood.]\n"
    text = "The mayor recalled his childhood."
    assert len(run(Scripted(), text)) == 1
    assert run(Scripted(), text, schema) == []
    assert len(run(Scripted(), TEXT, schema)) == 1


def test_ablations_and_the_users_template():
    model = Scripted()
    (event,) = run(model, prompts={"small_planning": "{{ trigger }}!"}, without=("retrieval", "rationales"))
    assert event.rationale == ""
    assert "recalled!" in model.prompts


def test_prompts_stay_short_with_a_hundred_types_and_no_full_stop():
    model = Scripted()
    run(model, "the police arrested a man and " * 100, load_schema("fewevent"), without=("retrieval",))
    assert 0 < max(map(len, model.prompts)) < 3 * MAX_SENTENCE


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*"'\"\\\n(). ,-İ😀", " recalled ", " and ", "Norvale", " of ", "12"]), max_size=14))
def test_any_text_gives_valid_code_and_true_spans(pieces):
    middle = "".join(pieces)
    text = f"Norvale recalled {middle} today."
    for event in run(Scripted({"what is recalled": middle, "how many": middle}), text):
        assert event.dropped == []
        for span in (event.trigger, *(each for found in event.arguments.values() for each in found)):
            assert text[span.start : span.end] == span.text != ""


@pytest.mark.parametrize(
    ("text", "word", "phrase"),
    [
        ("The kettles have not been recalled yet.", "recalled", "have not been recalled"),
        ("Norvale later recalled them.", "recalled", "recalled"),
        ("It announced a product recall.", "recall", "a product recall"),
        ("They plan to file a lawsuit.", "file", "file a lawsuit"),
        ("They plan to file a lawsuit.", "lawsuit", "file a lawsuit"),
    ],
)
def test_a_trigger_grows_to_its_group(text, word, phrase):
    words = words_of(text)
    kin = {each for each in words if each.text in ("file", "lawsuit")}
    found = phrase_around(text, (0, len(text)), next(each for each in words if each.text == word), kin)
    assert text[slice(*found)] == phrase


@pytest.mark.parametrize(
    ("answer", "kind", "kept"),
    [
        ("on Friday,", "time", "Friday"),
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


def test_heads_and_lists():
    def cut(function, text):
        found = function(text, (0, len(text)))
        return [text[slice(*each)] for each in (found if isinstance(found, list) else [found])]

    assert cut(head, "the armed rebels in the north") == ["rebels"]
    assert cut(head, "the coastal Port Ellery") == ["Port Ellery"]
    assert cut(items, "names, addresses, and card numbers") == ["names", "addresses", "card numbers"]
    assert cut(items, "the Ministry of Trade and Industry") == ["the Ministry of Trade and Industry"]


def test_a_number_is_one_word_and_ends_no_clause():
    assert [each.text for each in words_of("48,000 at $19.50, by 10:30")] == [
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


@pytest.mark.parametrize("company", ["Norvale", "Tidewell"])
def test_the_scorer_settles_what_the_reader_cannot(company):
    model = Scripted({"who recalls": "Norvale", "recalls it": "Tidewell"}, seconds={"Who recalls": company})
    schema = "types: {Recall: {description: A maker recalls a product., roles: {company: who recalls it}}}"
    (event,) = run(model, "Norvale recalled Tidewell.", schema)
    assert values(event) == {"company": [company]}
