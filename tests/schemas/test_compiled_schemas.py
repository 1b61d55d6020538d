import ast
import json
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from eventwire.schemas.compile import compile_type
from eventwire.schemas.errors import SchemaError
from eventwire.schemas.loading import builtin_names, load_schema, parse_schema, schema_from_data
from eventwire.schemas.source import class_source, schema_source

NAMES = Path(__file__).parents[3] / "shared/data/ontology-names.json"


def event_type(**roles):
    return schema_from_data({"Sale": {"roles": roles}}).types[0]


def errors(model, **values):
    with pytest.raises(ValidationError) as caught:
        model.model_validate({"mention": "sold", **values})
    return [each["type"] for each in caught.value.errors()]


def test_types_are_strict_and_roles_default_to_empty():
    model = compile_type(event_type(buyer="", units="list[int]", price="float | None", size=["big"]))
    assert model(mention="sold", price=3).model_dump() == {
        "mention": "sold", "buyer": [], "units": [], "price": 3.0, "size": None,
    }  # fmt: skip
    assert errors(model, units=["3", True]) == ["int_type", "int_type"]
    assert errors(model, buyer="Acme") == ["list_type"]
    assert errors(model, price=float("nan")) == ["finite_number"]
    assert errors(model, size="huge") == ["literal_error"]
    assert errors(model, seller=[]) == ["extra_forbidden"]


def test_required_roles():
    model = compile_type(event_type(buyer={"required": True}, seller={"required": True, "many": False}))
    assert errors(model, buyer=[]) == ["too_short", "missing"]


def test_a_pattern_matches_the_whole_value_and_cannot_hang():
    model = compile_type(event_type(code={"pattern": r"\d+"}, slow={"pattern": r"(a|aa)+b\1"}))
    assert model(mention="sold", code=["12"]).code == ["12"]
    assert errors(model, code=["12\n"], slow=["a" * 80 + "bc"]) == ["string_pattern_mismatch"] * 2


@pytest.mark.filterwarnings("error")
def test_roles_may_share_a_name_with_pydantics_own():
    values = {"copy": ["a"], "schema": ["b"], "model_config": ["c"], "self": ["d"], "model_number": ["e"]}
    model = compile_type(schema_from_data({"Sale": list(values)}).types[0])
    assert model.model_validate({"mention": "sold", **values}).model_dump() == {"mention": "sold", **values}


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.text(st.characters(categories=["L", "Pd", "Zs", "Mn"]), max_size=6), st.text("\"'\\\n\r\x00\x1b\u2028#a{"))
def test_names_are_usable_in_a_call_and_definitions_stay_text(name, text):
    roles = [{"name": name, "description": text, "choices": [f"x{text}"]}]
    try:
        schema = schema_from_data({"types": [{"name": name, "description": text, "roles": roles, "examples": [text]}]})
    except SchemaError:
        assume(False)
    (found,) = schema.types
    call = ast.parse(f"{found.name}(mention='a', {found.roles[0].name}=1)").body[0].value
    assert (call.func.id, call.keywords[1].arg) == (found.name, found.roles[0].name)
    (node,) = ast.parse(class_source(found)).body
    assert (ast.get_docstring(node) or "") == found.description
    assert len(node.body) == 2 + bool(found.description)
    assert parse_schema(schema_source(schema)).types[0].examples == found.examples


@pytest.mark.parametrize("name", builtin_names())
def test_a_built_in_schema_is_defined_throughout_and_survives_both_round_trips(name):
    schema = load_schema(name)
    assert all(part.description for each in schema.types for part in (each, *each.roles))
    assert parse_schema(schema_source(schema), "python", name) == schema
    assert schema_from_data(schema.model_dump(mode="json")) == schema


@pytest.mark.skipif(not NAMES.exists(), reason="the list of the paper's names is absent")
def test_the_papers_ontologies_have_the_papers_names():
    for name, types in json.loads(NAMES.read_text()).items():
        found = {f"{e.name}({e.parent or 'Event'})": sorted(r.name for r in e.roles) for e in load_schema(name).types}
        assert found == {key: sorted(roles) for key, roles in types.items()}
