import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventwire.schemas.errors import SchemaError
from eventwire.schemas.loading import parse_schema, schema_from_data

RECALL = """\
types:
  product recall:
    description: A maker withdraws a product.
    roles:
      Recalling-Company: who recalls it
      units: {type: int, many: no, required: yes}
      voluntary: [yes, no, 1.10]
      on: bool
      from: where it was sold
      modality: {type: "list[str]", pattern: '\\d+'}
    counter-examples: She recalled her childhood.
"""


def parse(text, language="yaml"):
    return parse_schema(text, language, "mine.yaml")


def test_names_become_usable_and_scalars_stay_as_written():
    (recall,) = parse(RECALL).types
    assert recall.name == "ProductRecall"
    assert [(each.name, each.type, each.many, each.required) for each in recall.roles] == [
        ("recalling_company", "text", True, False),
        ("units", "int", False, True),
        ("voluntary", "choice", False, False),
        ("on", "bool", False, False),
        ("from_", "text", True, False),
        ("modality_", "text", True, False),
    ]
    assert recall.role("voluntary").choices == ("yes", "no", "1.10")
    assert recall.role("from").kind == "place"
    assert recall.counter_examples == ("She recalled her childhood.",)


@pytest.mark.parametrize(
    "text",
    [
        "Sale: [buyer, price]",
        "```yaml\nSale:\n\xa0\xa0roles:\xa0[buyer, price]\n```",
        "events:\n- name: Sale\n  arguments:\n  - name: buyer\n  - price:",
        "- Sale:\n    fields: [buyer, price]",
        "---\ntypes:\n\tSale:\n\t\troles:\n\t\t\tbuyer:\n\t\t\tprice:\n---\n",
        "Deal: {abstract: true, roles: &r {buyer: }}\nSale:\n  roles: {<<: *r, price: }",
    ],
)
def test_other_layouts(text):
    assert parse(text) == parse("types:\n  Sale:\n    roles:\n      buyer:\n      price:")


def test_extents():
    schema = parse("trigger_extent: phrase\nargument_extent: head\ntypes: [Sale]")
    assert (schema.trigger_extent, schema.argument_extent) == ("phrase", "head")
    assert parse("TRIGGER_EXTENT = 'phrase'\nargument_extent = 'head'\nclass Sale: ...", "python") == schema
    with pytest.raises(SchemaError, match=r"mine\.yaml:2: argument_extent is 'word'; use phrase or head"):
        parse("types: [Sale]\nargument_extent: word")


def test_json_with_tabs_and_escapes():
    data = {"types": {"减持": {"description": "Shares \U0001f4c9 a/b", "roles": ["sub-org"]}}}
    assert parse(json.dumps(data, indent="\t"), "json").types == schema_from_data(data).types
    assert schema_from_data(data).types[0].description == "Shares \U0001f4c9 a/b"


@pytest.mark.parametrize(
    ("name", "description", "kind"),
    [
        ("closing_date", "", "time"),
        ("jail_time", "", None),
        ("amount", "the money raised", "amount"),
        ("amount", "how much oil was spilled", None),
        ("number_of_jobs", "", "count"),
        ("flight_number", "", None),
        ("companies", "", "party"),
        ("drug", "what was approved", None),
        ("host", "who holds it", "party"),
        ("case_id", "", "identifier"),
    ],
)
def test_kinds_are_inferred_only_when_clear(name, description, kind):
    assert schema_from_data({"A": {"roles": {name: description}}}).types[0].roles[0].kind == kind


def test_declared_identity_switches_inference_off():
    def identifying(**product):
        roles = {"regulator": "", "company": "", "product": product}
        return [each.name for each in schema_from_data({"A": {"roles": roles}}).types[0].roles if each.identifies]

    assert identifying() == ["company", "product"]
    assert identifying(identifies=True) == ["product"]


BOMB = "a0: &a0 [x, x, x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 30))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A:\n  descripton: x", "mine.yaml:2: unknown key 'descripton'; did you mean 'description'"),
        ("A:\n  roles:\n    x: a\n    x: b", "mine.yaml:4: 'x' repeats the key at mine.yaml:3"),
        ("A:\n  roles:\n    a-b:\n    a_b:", "mine.yaml:4: the role 'a_b' repeats"),
        ("A:\n  roles:\n    x:\n      type: money", "mine.yaml:4: .*unknown type 'money'"),
        ("A:\n  roles:\n    x:\n      required: maybe", "mine.yaml:4: expected true or false"),
        ("A:\n  roles:\n    x: {type: choice}", "mine.yaml:3: .*nothing to choose"),
        ("A:\n  roles:\n    2fa:", "mine.yaml:3: '2fa' cannot be a name"),
        ("A:\n  description: one: two", "mine.yaml:2: this is not valid YAML"),
        ("A:\n  description: \x07", "mine.yaml:2: .*control character"),
        ("A: x\n---\nB: y", "mine.yaml:3: a second YAML document"),
        ("A:\n  roles:\n\tx:", "mine.yaml:3: .*not with a tab"),
        ("A: &a [*a]", "has no anchor before it"),
        (BOMB, "counting each use of an alias"),
        ("[" * 100_000, "nested deeper|not valid YAML"),
        ("just words", "found plain text"),
        ("", "defines no event type"),
    ],
    ids=range(16),
)
def test_faults_give_file_line_and_cause(text, message):
    with pytest.raises(SchemaError, match=message):
        parse(text)


def test_a_fault_in_data_gives_its_path():
    with pytest.raises(SchemaError, match=r"schema\.types\[0\]\.roles\.x\.many: expected true or false"):
        schema_from_data({"types": [{"name": "A", "roles": {"x": {"many": 3}}}]})


WORDS = st.sampled_from(["types", "roles", "name", "type", "choices", "pattern", "parent", "kind", "A", "list[int]"])
DATA = st.recursive(
    st.none() | st.booleans() | st.integers() | WORDS | st.text(st.characters(), max_size=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS | st.text(max_size=3), inner, max_size=3),
    max_leaves=10,
)


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(DATA)
def test_any_data_gives_a_storable_schema_or_a_schema_error(data):
    for whole in ({"types": data}, {"A": {"roles": {"x": data}}}):
        for load in (schema_from_data, lambda data: parse(json.dumps(data), "json")):
            try:
                schema = load(whole)
            except SchemaError as error:
                assert str(error).encode()
            else:
                assert schema.model_validate_json(schema.model_dump_json()) == schema
