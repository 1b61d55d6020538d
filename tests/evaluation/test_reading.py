import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventwire.evaluation.alignment import align
from eventwire.evaluation.comparisons import variants
from eventwire.evaluation.naming import check_coverage, read_types, restrict, same_name
from eventwire.evaluation.pairing import pair
from eventwire.evaluation.reading import read_labels, read_predictions, sample
from eventwire.evaluation.scoring import score
from eventwire.schemas.errors import ConfigurationError
from eventwire.schemas.loading import load_schema
from eventwire.settings.all import Settings

TEXT = "Police held two men, and later held the mayor's aide"
WINDOW = {
    "doc_id": "d",
    "wnd_id": "d_0",
    "text": TEXT,
    "tokens": ["Police", "held", "two", "men", ",", "and", "later", "held", "the", "mayor's", "aide", "."],
    "entity_mentions": [{"id": "e", "start": 9, "end": 10}],
    "event_mentions": [
        {
            "event_type": "Justice:Arrest-Jail",
            "trigger": {"start": 7, "end": 8},
            "arguments": [{"entity_id": "e", "role": "Person"}],
        }
    ],
}


@pytest.fixture
def file(tmp_path):
    def write(*rows, name="labels.jsonl"):
        path = tmp_path / name
        path.write_text("".join(f"{row if isinstance(row, str) else json.dumps(row)}\n" for row in rows))
        return path

    return write


def event(start, text="held", **more):
    return {"event_type": "ArrestJail", "trigger": {"text": text, "start": start, "end": start + len(text)}, **more}


def counts(labels, predictions, metric):
    found = score([pair(read_labels(labels), read_predictions(predictions), "run")])[0].scores[metric]
    return found.predicted, found.labelled, found.matched


@pytest.mark.parametrize(
    ("text", "tokens", "expected"),
    [
        ('He said "stop" now.', ["He", "said", "``", "stop", "''", "now", "."], 'He|said|"|stop|"|now|.'),
        ("It fell hard. Then rose", ["It", "fell", ".", "hard", ".", "Then", "rose"], "It|fell||hard|.|Then|rose"),
        ("Acme (the firm) won't pay", ["acme", "wo", "n't", "pay"], "Acme|wo|n't|pay"),
        ("甲减持 股份", list("甲减持 股份"), "甲|减|持||股|份"),
    ],
)
def test_tokens_that_do_not_spell_the_text(text, tokens, expected):
    assert "|".join(text[start:end] for start, end in align(text, tokens)) == expected


@settings(derandomize=True, deadline=None, database=None)
@given(st.text("abİ. \n", max_size=30), st.lists(st.text("abİ. ", max_size=4), max_size=10))
def test_aligned_tokens_are_in_order_and_inside_the_text(text, tokens):
    if (found := align(text, tokens)) is not None:
        edges = [0, *(edge for token in found for edge in token), len(text)]
        assert len(found) == len(tokens)
        assert edges == sorted(edges)
    assert [text[start:end] for start, end in align(text, text.split())] == text.split()


def test_records_are_scored_on_the_tokens_that_they_touch(file):
    found = event(31, arguments={"person": [{"text": "mayor", "start": 40, "end": 45}]})
    predictions = file({"text": TEXT, "events": [found, event(7)]}, name="found.jsonl")
    assert counts(file(WINDOW), predictions, "TC") == (2, 1, 1)
    assert counts(file(WINDOW), predictions, "AC+") == (1, 1, 1)


def test_the_extractor_gets_the_text_alone(file):
    document = read_labels(file(WINDOW)).passages[0].document
    assert document.model_dump(exclude_defaults=True).keys() == {"source", "source_id", "text"}


def test_a_correction_needs_no_offsets(file):
    stale = {"text": "the mayor's aide", "start": 12, "end": 19}
    row = {"text": TEXT, "events": [event(31, arguments={"person": [stale], "agent": "Police"})]}
    (label,) = read_labels(file(row)).passages[0].events
    assert [TEXT[start:end] for _, (start, end) in label.arguments] == ["the mayor's aide", "Police"]


def test_two_spellings_are_one_type(file):
    labels = file({"text": TEXT, "events": [event(7), event(31, event_type="arrest-jail")]})
    assert counts(labels, file({"text": TEXT, "events": [event(7), event(31)]}, name="found.jsonl"), "TC") == (2, 2, 2)


def test_an_invented_prediction_is_wrong_and_counted(file):
    predictions = file({"text": TEXT, "events": [event(31), event(31, "took"), event(31, "kept")]}, name="found.jsonl")
    assert counts(file(WINDOW), predictions, "TI") == (3, 1, 1)
    effort = read_predictions(predictions).passages[0].effort
    assert (effort.invented_published, effort.published) == (2, 3)


def test_marks(file):
    marked = file(
        {"id": "a", "text": TEXT, "events": [event(7, mark="right"), event(12, "two", mark="wrong"), event(31)]},
        {"id": "b", "text": TEXT + ".", "events": [event(7)]},
    )
    assert [each.id for each in read_labels(marked).passages] == ["a"]
    assert counts(marked, marked, "TC") == (2, 1, 1)


def test_an_unextracted_record_is_no_label(file):
    rows = [{"text": TEXT, "status": status, "events": []} for status in ("done", "failed", "queued", "duplicate")]
    assert [each.id for each in read_labels(file(*rows)).passages] == ["1"]


def test_a_bad_row_fails_alone(file):
    dataset = read_labels(
        file(
            '{"text": "cut',
            WINDOW,
            WINDOW,
            {**WINDOW, "wnd_id": "d_1", "tokens": WINDOW["tokens"][:3]},
            {**WINDOW, "wnd_id": "d_2", "text": "Another text"},
            {"text": TEXT, "events": [{"event_type": "A", "trigger": "held"}]},
            {"text": TEXT, "events": [event(0, "freed")]},
            {"text": TEXT, "events": [event(7, mark="maybe")]},
            {"text": TEXT},
            "[" * 400_000,
        )
    )
    assert [each.id for each in dataset.passages] == ["d_0"]
    causes = ["not JSON", "that of line 2", "its 3 tokens", "do not spell", "2 times", "not in its text", "mark"]
    causes += ["expected an object", "nested too deeply"]
    assert [each.where.rsplit(":", 1)[1] for each in dataset.errors] == ["1", *map(str, range(3, 11))]
    assert all(cause in each.cause for cause, each in zip(causes, dataset.errors, strict=True))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_indented_array_from_an_editor(tmp_path, encoding):
    path = tmp_path / "labels.json"
    rows = [WINDOW, {**WINDOW, "wnd_id": "d_1"}]
    path.write_bytes(("\n\n" + json.dumps(rows, indent=1)).replace("\n", "\r\n").encode(encoding))
    dataset = read_labels(path)
    assert ([each.id for each in dataset.passages], dataset.errors) == (["d_0", "d_1"], [])


def test_a_sample_is_seeded_and_holds_the_smaller_ones(file):
    def chosen(size, seed):
        dataset = read_labels(file(*({**WINDOW, "wnd_id": f"d_{n}"} for n in range(40))))
        sample(dataset, size, seed)
        return {each.id for each in dataset.passages}

    assert len(chosen(5, 1)) == 5
    assert chosen(5, 2) != chosen(5, 1) < chosen(10, 1)


@pytest.mark.parametrize(
    ("name", "known", "expected"),
    [
        ("Attack:Databreach", ["Attack", "Databreach"], "Databreach"),
        ("ArrestJail", ["Justice:Arrest-Jail"], "Justice:Arrest-Jail"),
        ("People.Place-Lived", ["PlaceLived"], "PlaceLived"),
        ("Life:Die", ["LifeDie", "Die"], "LifeDie"),
        ("Life:Die", ["Crime:Die"], None),
        ("Die", ["Life:Die", "Crime:Die"], None),
    ],
)
def test_names(name, known, expected):
    assert same_name(name, known) == expected


def test_an_ontology_file_restricts_types_and_roles(file):
    ontology = file({"Justice:Arrest-Jail": ["Person", "Police"]}, name="ontology.json")
    schema = restrict(load_schema("ace05"), read_types(str(ontology)))
    assert [(each.name, [role.name for role in each.roles]) for each in schema.types] == [("ArrestJail", ["person"])]
    assert schema.event_type("Die") is schema.types[0].role("agent") is None
    assert [each.name for each in restrict(load_schema("ace05"), read_types("meet, Die")).types] == ["Die", "Meet"]
    with pytest.raises(ConfigurationError, match="no type 'Flood'"):
        restrict(schema, read_types("Flood"))


def test_a_schema_that_can_match_no_label_is_refused(file):
    with pytest.raises(ConfigurationError, match="none of its types"):
        check_coverage(read_labels(file(WINDOW)), load_schema("casie"))


def test_all_comparisons_and_none_twice():
    runs = variants(Settings(model="m"), ["all", "k=1,direct"])
    assert list(runs) == [
        "eventwire", "paper", "direct", "guideline", "decompose", "chatie",
        "no-retrieval", "no-rationales", "no-verification", "no-structural", "k1", "k5", "t1", "t5",
    ]  # fmt: skip
    assert list(variants(Settings(), ["baselines"])) == ["eventwire", "embedding"]
    assert (runs["k5"].hypotheses, runs["t1"].attempts, runs["no-structural"].without) == (5, 1, ("structural",))
    with pytest.raises(ConfigurationError, match="a baseline has no such part"):
        variants(Settings(strategy="direct"), ["ablations"])
