"""Imports, enums and wrappers as Python users write them."""

import enum
from dataclasses import dataclass
from typing import NewType

import pytest
from pydantic import BaseModel, RootModel

from eventwire.schemas.errors import SchemaError
from eventwire.schemas.loading import load_schema, parse_schema

COMMON = '''
open("ran", "w")
class Choice(str, Enum): ...
class Level(Choice):
    LOW = "low"
    HIGH = "high"
Names = list[str]
class Located(BaseModel):
    place: Names  # where it happened
class Dated(Located):
    time: list[str]
class Unused(BaseModel):
    """Not an event type of the file that imports this one."""
    table: dict[str, str]
'''


@pytest.fixture
def project(tmp_path):
    def load(source, **others):
        files = {"common": COMMON, "__init__": "from .common import Dated, Level", "schema": source, **others}
        (tmp_path / "src" / "desk").mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (tmp_path / "src" / "desk" / f"{name}.py").write_text(text)
        return load_schema(tmp_path / "src" / "desk" / "schema.py")

    return load


@pytest.mark.parametrize(
    ("imports", "base", "level"),
    [
        ("from common import Dated, Level", "Dated", "Level"),
        ("from common import *", "Dated", "Level"),
        ("from .common import Dated as Base, Level as L", "Base", "'L'"),
        ("import common", "common.Dated", "common.Level"),
        ("from . import common as c", "c.Dated", "c.Level"),
        ("from ..desk.common import Dated, Level", "Dated", "Level"),
        ("import desk.common", "desk.common.Dated", "desk.common.Level"),
        ("from desk import Dated, Level", "Dated", "Level"),
        ("try:\n    from .common import Dated, Level\nexcept ImportError:\n    pass", "Dated", "Level"),
        ("import common\nBase = common.Dated", "Base", "common.Level"),
    ],
)
def test_imported_bases_and_enums_are_read_and_never_run(project, tmp_path, caplog, imports, base, level):
    (recall,) = project(f"{imports}\nclass Recall({base}):\n    level: {level}").types
    assert [(role.name, role.many, role.choices) for role in recall.roles] == [
        ("place", True, ()),
        ("time", True, ()),
        ("level", False, ("low", "high")),
    ]
    assert (recall.parent, recall.role("place").description) == ("Dated", "where it happened")
    assert not (tmp_path / "ran").exists() and not caplog.messages


def test_a_class_may_have_its_imported_bases_name(project):
    (dated,) = project("import common\nclass Dated(common.Dated):\n    who: str").types
    assert [role.name for role in dated.roles] == ["place", "time", "who"]


def test_a_file_that_only_imports_its_event_types(project):
    assert [event_type.name for event_type in project("from common import Dated, Level").types] == ["Dated"]


def test_what_cannot_be_found_is_named(project, caplog):
    project("from elsewhere import Base\nimport broken\nclass Recall(Base): ...", broken="class (")
    assert "schema.py:3: the base class 'Base' was not read, since 'elsewhere' was not found" in caplog.text
    with pytest.raises(SchemaError, match=r"schema.py:3: .*'elsewhere' was not found, so copy"):
        project("from elsewhere import Level\nclass Recall:\n    level: Level")
    with pytest.raises(SchemaError, match=r"broken.py:1: this is not valid Python"):
        project("from broken import Base\nclass Recall(Base): ...")


def test_imports_in_a_circle_end(project):
    with pytest.raises(SchemaError, match="inherits from itself"):
        project("from other import B\nclass A(B): ...", other="from schema import A\nclass B(A): ...")
    with pytest.raises(SchemaError, match="unknown type 'X'"):
        project("from other import *\nclass A:\n    x: X", other="from schema import *")


def test_pasted_text_reads_no_file(tmp_path, caplog):
    (tmp_path / "common.py").write_text(COMMON)
    assert parse_schema("from common import Dated\nclass Recall(Dated): ...").types[0].roles == ()
    assert "was not read" in caplog.text


@pytest.mark.parametrize(
    ("preamble", "annotation"),
    [
        ("L = Enum('L', 'low high')", "L"),
        ("L = enum.Enum('L', names='LOW, HIGH')", "L"),
        ("L = StrEnum('L', {'A': 'low', 'B': 'high'})", "L"),
        ("L = IntEnum('L', [('LOW', 1), ('HIGH', 2)])", "L"),
        ("NAMES = ('low', 'high')\nL = Enum('L', NAMES, type=str)", "L"),
        ("", "Enum('L', ['low', 'high'])"),
        ("from enum import Enum as E\nclass L(E):\n    LOW = 1\n    HIGH = 2", "L"),
        ("class L(Flag):\n    LOW = auto()\n    HIGH = auto()", "L"),
        ("class B(Enum): ...\nL = B('L', 'low high')", "L"),
        ("TOP = 'high'\nclass L(Enum):\n    A = 'low'\n    B = TOP", "L"),
        ("class L(Enum):\n    A = 'low'\n    B = 'high'\n    C = 'other'", "Literal[L.A, L.B.value]"),
        ("NAMES = ['low', 'high']", "Literal[*NAMES]"),
        ("NAMES = ['low', 'high']", "Literal[tuple(NAMES)]"),
        ("Low = Literal['low']", "Literal[Low, 'high']"),
        ("from typing import Literal as Lit\nL: TypeAlias = Lit['low', 'high']", "L"),
        ("class L(RootModel[Literal['low', 'high']]): ...", "L"),
        ("L = NewType('L', Literal['low', 'high'])", "L"),
    ],
)
def test_every_way_to_write_choices(preamble, annotation):
    (recall,) = parse_schema(f"{preamble}\nclass Recall:\n    level: {annotation}").types
    assert recall.role("level").choices == ("low", "high")


def test_members_that_are_computed_are_refused_with_their_line():
    with pytest.raises(SchemaError, match=r"schema:1: the members of .* list them"):
        parse_schema("L = Enum('L', {n: n for n in NAMES})\nclass Recall:\n    level: L")


@pytest.mark.parametrize(
    "wrapper",
    [
        "class Recalls:\n    found: list[Recall]\n    total: int",
        "class Found:\n    reasoning: str\n    events: list[Recall | Layoff]",
        "class ExtractionResult:\n    recalls: 'List[Recall]'\n    layoff: Optional[Layoff] = None",
        "Any = Annotated[Union[Recall, Layoff], Field(discriminator='kind')]\nclass News:\n    items: list[Any]",
        "class Everything(RootModel[list[Recall]]): ...",
        "class Recalls:\n    recalls: list[Recall]\nclass Response:\n    data: Recalls",
    ],
)
def test_a_wrapper_is_no_event_type(wrapper):
    schema = parse_schema(f"class Recall:\n    company: str\nclass Layoff:\n    jobs: int\n{wrapper}")
    assert [event_type.name for event_type in schema.types] == ["Recall", "Layoff"]


@pytest.mark.parametrize("fields", ["companies: list[Company]", "items: list[Company]\n    maker: str"])
def test_a_class_that_may_be_a_roles_value_is_not_taken_for_an_event_type(fields):
    with pytest.raises(SchemaError, match=r"schema:4: .*delete the class that holds it.*make each of its fields"):
        parse_schema(f"class Company:\n    name: str\nclass Recall:\n    {fields}")


def test_the_same_habits_in_live_classes():
    class Code(str):
        pass

    @dataclass
    class Recall:
        code: Code
        maker: NewType("Maker", str)
        lots: RootModel[list[int]]
        level: enum.Enum("Level", "low high")

    class Recalls(BaseModel, arbitrary_types_allowed=True):
        recalls: list[Recall]

    (recall,) = load_schema(Recalls).types
    assert [(role.type, role.many) for role in recall.roles] == [
        ("text", False), ("text", False), ("int", True), ("choice", False),
    ]  # fmt: skip


@pytest.mark.parametrize("written", ["low, high", "low | high", "low; high", "low, or high"])
def test_yaml_choices_on_one_line(written):
    source = "types:\n  Recall:\n    roles:\n      level:\n        choices: {}"
    assert parse_schema(source.format(written)).types[0].roles[0].choices == ("low", "high")
    with pytest.raises(SchemaError, match=r"schema:5: .*write a list"):
        parse_schema(source.format("low/high"))
