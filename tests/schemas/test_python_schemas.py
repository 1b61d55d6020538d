import textwrap

import pytest

from eventwire.schemas.errors import SchemaError
from eventwire.schemas.loading import load_schema, parse_schema

RECALL = '''\
@dataclass
class Recall:
    """A maker or regulator withdraws a product from sale."""
    mention: str
    company: List[str]  # who recalls it
    product: List[str]  # what is recalled, café or not
    units: List[int]    # how many
'''


def parse(source):
    return parse_schema(textwrap.dedent(source), "python", "mine.py")


def role(line, preamble=""):
    return parse(f"{preamble}\nclass Event:\n    {line}").types[0].roles[0]


def test_docstrings_and_comments_are_the_definitions():
    (recall,) = parse(RECALL).types
    assert recall.description == "A maker or regulator withdraws a product from sale."
    assert [(each.name, each.type, each.kind, each.identifies, each.required) for each in recall.roles] == [
        ("company", "text", "party", True, False),
        ("product", "text", None, True, False),
        ("units", "int", "count", False, False),
    ]
    assert recall.role("units").description == "how many"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("x: str", ("text", False, True)),
        ("x: str = ''", ("text", False, False)),
        ("x: typing.Optional[int]", ("int", False, False)),
        ("x: float | None", ("float", False, False)),
        ("x: Union[int, float, None]", ("float", False, False)),
        ("x: 'list[bool]'", ("bool", True, False)),
        ("x: Optional[List[str]] = None", ("text", True, False)),
        ("x: tuple[int, ...] = ()", ("int", True, False)),
        ("x: list = field(default_factory=list)", ("text", True, False)),
        ("x: str | list[str]", ("text", True, False)),
        ("x: str = Field(..., description='d')", ("text", False, True)),
        ("x: str = Field(None)", ("text", False, False)),
        ("x: Annotated[int, Field(default=3)]", ("int", False, False)),
        ("x: list[str] = Field(min_length=1)", ("text", True, True)),
        ("x: conlist(str, min_length=1)", ("text", True, True)),
        ("x: list[str] = field(metadata={'required': True})", ("text", True, True)),
        ("x: NotRequired[Literal['a', 'b']]", ("choice", False, False)),
    ],
)
def test_annotations(line, expected):
    found = role(line)
    assert (found.type, found.many, found.required) == expected


def test_enums_aliases_and_constants():
    preamble = "class Level(str, Enum):\n    LOW = 'minor'\n    HIGH = auto()\nCODE = r'[A-Z]{3}'\nLevels = list[Level]"
    assert role("x: Levels", preamble).choices == ("minor", "high")
    assert role("x: str = Field(pattern=CODE)", preamble).pattern == "[A-Z]{3}"
    assert role("x: list[Annotated[str, Field(pattern='\\d+')]]").pattern == r"\d+"
    assert role("x: Optional[datetime.date]").kind == "time"


def test_every_place_for_a_definition():
    (event,) = parse('''
        # Said above.
        class Event(BaseModel):
            model_config = ConfigDict(frozen=True)
            trigger: str  # the verb
            a: List[str]  # beside,
                          # and running on
            # above
            b: List[str]
            c: List[str]
            """below"""
            d: List[str] = Field(description="in # Field")  # loses
            e: Annotated[List[str], "annotated"]
            f: List[str]  # noqa: E501
            examples = ["It happened."]
            counter_examples: ClassVar[list[str]] = ["It did not."]
            def method(self): ...
    ''').types
    assert (event.description, event.mention) == ("Said above.", "the verb")
    assert [each.description for each in event.roles] == [
        "beside, and running on", "above", "below", "in # Field", "annotated", "",
    ]  # fmt: skip
    assert (event.examples, event.counter_examples) == (("It happened.",), ("It did not.",))


def test_a_base_class_lends_its_roles_and_is_no_type_unless_it_says_so():
    source = """
        class Base:
            place: List[str]
            size: List[str]
        class Flood(Base):
            size: List[int]
        class Fire(Unknown): ...
    """
    flood, fire = parse(source).types
    assert [(each.name, each.type) for each in flood.roles] == [("place", "text"), ("size", "int")]
    assert (flood.parent, fire.parent) == ("Base", "Unknown")
    kept = parse(source.replace("place: List[str]", "abstract = False"))
    assert [each.name for each in kept.types] == ["Base", "Flood", "Fire"]


def test_a_file_is_never_run(tmp_path):
    path = tmp_path / "schema.py"
    path.write_text(f"import missing\nopen({str(tmp_path / 'ran')!r}, 'w')\n{RECALL}", encoding="utf-8")
    assert load_schema(path).event_type("Recall")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_files_as_editors_save_them(tmp_path, encoding, newline):
    path = tmp_path / "mine.py"
    path.write_bytes(RECALL.replace("\n    ", "\n\t").replace("\n", newline).encode(encoding))
    assert load_schema(str(path)) == parse(RECALL)


def test_another_code_page_is_read(tmp_path):
    path = tmp_path / "mine.py"
    path.write_bytes('class Отзыв:\n    """Отзыв товара."""\n'.encode("cp1251"))
    assert load_schema(path).types[0].name == "Отзыв"
    path.write_bytes(b"# coding: cp1251\n" + path.read_bytes())
    assert load_schema(path).types[0].name == "Отзыв"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("class A:\n    x: List[str\n", "mine.py:2: this is not valid Python"),
        ("class A:\n    mention: str\n    x: Money", "mine.py:3: role 'x' has the unknown type 'Money'"),
        ("class A:\n    x: Dict[str, str]", "mine.py:2: .*unknown type 'Dict'"),
        ("class A:\n    x: List[List[str]]", "mine.py:2: .*list of lists"),
        ("class A:\n    x: B\nclass B: ...", "mine.py:2: .*holds the class B"),
        ("class A:\n    x = 3", "mine.py:2: the field 'x' has no type"),
        ("class A:\n    x: str\n    X: int", "mine.py:3: the role 'X' repeats 'x'"),
        ("class A: ...\nclass A: ...", "mine.py:2: the event type 'A' repeats"),
        ("class A(B): ...\nclass B(A): ...\nclass C(A): ...", "inherits from itself"),
        ("class A:\n    x: str = Field(pattern='(')", "mine.py:2: .*not a regular expression"),
        ("class A:\n    x: str = Field(pattern='((a{999}){999}){999}')", "mine.py:2: .*repeats more than"),
        ("class A:\n    x: int = Field(pattern='1')", "only text can have a pattern"),
        ("class A:\n    x: str = Field(description=f())", "mine.py:2: 'f\\(\\)' would have to be run"),
        ("class A:\n    x: str = field(metadata={'kind': 'plase'})", "did you mean 'place'"),
        ("X = X | X\nclass A:\n    x: X", "mine.py:3: .*nested deeper"),
        ("class A:\n    x: " + "List[" * 500 + "str" + "]" * 500, "mine.py:2"),
        ("trigger_extent = 'long'\nclass A: ...", "mine.py:1: trigger_extent"),
        ("x = 1", "defines no event type"),
        ("".join(f"class A{n}: ...\n" for n in range(1001)), "the limit is 1,000"),
        ("#" * 1_000_001, "larger than 1,000,000 bytes"),
    ],
    ids=range(20),
)
def test_faults_give_file_line_and_cause(source, message):
    with pytest.raises(SchemaError, match=message):
        parse(source)


def test_a_missing_file_lists_the_built_in_schemas():
    with pytest.raises(SchemaError, match=r"nwes: no such file.*casie.*news"):
        load_schema("nwes")
