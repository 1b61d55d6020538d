"""YAML, JSON and plain data as one tree, in which every scalar is text and every node knows its place.

Keeping scalars as text is what lets `no`, `on` and `1.10` be choices and names.
"""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import yaml

from .limits import MAX_DEPTH, MAX_NODES
from .messages import error_at, quoted

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_INDENT = re.compile(r"^[ \t]+(?=\S)", re.MULTILINE)
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"')
_NULLS = ("", "~", "null", "Null", "NULL")


@dataclass(frozen=True)
class Node:
    value: "str | list[Node] | dict[str, Node] | None"
    where: str
    size: int = 1
    """How many nodes it stands for once aliases are expanded."""


def from_yaml(text: str, file: str) -> Node:
    try:
        return _Composer(_spaced(text), file).document()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        advice = "check the indentation, and quote text that holds `: ` (a pattern in 'single quotes')"
        if "\t" in "".join(_INDENT.findall("".join(text.split("\n")[line - 1 : line]))):
            advice = "indent this line with spaces, as the others are, not with a tab"
        raise error_at(f"{file}:{line}", f"this is not valid YAML: {error.problem}; {advice}") from None
    except (yaml.YAMLError, UnicodeError):
        line = next((number for number, row in enumerate(text.split("\n"), 1) if not row.expandtabs().isprintable()), 1)
        raise error_at(f"{file}:{line}", "this is not valid YAML: it holds a control character; remove it") from None


def _spaced(text: str) -> str:
    """YAML forbids tabs in indentation. Beside lines indented with spaces, a tab's width is a guess: refuse it."""
    indents = _INDENT.findall(text)
    if any(indent.startswith(" ") for indent in indents):
        return text
    return _INDENT.sub(lambda indent: indent[0].replace("\t", "  "), text)


def from_json(text: str, file: str) -> Node:
    try:
        json.loads(text, parse_int=str)
    except json.JSONDecodeError as error:
        raise error_at(f"{file}:{error.lineno}", f"this is not valid JSON: {error.msg}") from None
    except RecursionError:
        raise error_at(file, f"it is nested deeper than {MAX_DEPTH} levels") from None
    # YAML's parser gives line numbers, and reads JSON once tabs and surrogate escapes are gone.
    plain = _JSON_STRING.sub(lambda string: json.dumps(json.loads(string[0]), ensure_ascii=False), text)
    return from_yaml(plain.replace("\t", " "), file)


def from_data(data: object, where: str, depth: int = 0) -> Node:
    if depth > MAX_DEPTH:
        raise error_at(where, f"it is nested deeper than {MAX_DEPTH} levels")
    if isinstance(data, Mapping):
        return _sized({str(key): from_data(item, f"{where}.{key}", depth + 1) for key, item in data.items()}, where)
    if isinstance(data, list | tuple):
        return _sized([from_data(item, f"{where}[{index}]", depth + 1) for index, item in enumerate(data)], where)
    if data is None or isinstance(data, str | int | float):
        return Node(None if data is None else str(data), where)
    raise error_at(where, f"a {type(data).__name__} is not data; use text, numbers, lists and mappings")


def _sized(value: list[Node] | dict[str, Node], where: str) -> Node:
    size = 1 + sum(child.size for child in (value.values() if isinstance(value, dict) else value))
    if size > MAX_NODES:
        raise error_at(where, f"it has more than {MAX_NODES:,} values, counting each use of an alias; shorten it")
    return Node(value, where, size)


class _Composer:
    """Builds the tree from parser events, so that depth and aliases are bounded before they cost anything."""

    def __init__(self, text: str, file: str) -> None:
        self._events: Iterator[yaml.Event] = yaml.parse(text, Loader=_LOADER)
        self._file = file
        self._anchors: dict[str, Node] = {}

    def document(self) -> Node:
        roots = [self._node(event, 0) for event in self._events if isinstance(event, yaml.NodeEvent)]
        roots = [root for root in roots if root.value is not None]
        if len(roots) > 1:
            raise error_at(roots[1].where, "a second YAML document starts here; keep all event types in one")
        return roots[0] if roots else Node(None, self._file)

    def _node(self, event: yaml.Event, depth: int) -> Node:
        assert isinstance(event, yaml.NodeEvent) and event.start_mark
        where = f"{self._file}:{event.start_mark.line + 1}"
        if depth > MAX_DEPTH:
            raise error_at(where, f"it is nested deeper than {MAX_DEPTH} levels")
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise error_at(where, f"the alias *{event.anchor} has no anchor before it")
            return self._anchors[event.anchor]
        if isinstance(event, yaml.ScalarEvent):
            node = Node(None if not event.style and event.value in _NULLS else event.value, where)
        elif isinstance(event, yaml.SequenceStartEvent):
            node = _sized(list(self._children(depth)), where)
        else:
            node = _sized(self._mapping(depth), where)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _children(self, depth: int) -> Iterator[Node]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield self._node(event, depth + 1)

    def _mapping(self, depth: int) -> dict[str, Node]:
        merged: dict[str, Node] = {}
        own: dict[str, Node] = {}
        children = self._children(depth)
        for key, child in zip(children, children, strict=True):
            if not isinstance(key.value, str):
                raise error_at(key.where, "a key must be a name")
            if key.value in own:
                raise error_at(key.where, f"{quoted(key.value)} repeats the key at {own[key.value].where}; remove one")
            if key.value != "<<":
                own[key.value] = Node(child.value, key.where, child.size)
                continue
            for source in reversed(child.value) if isinstance(child.value, list) else [child]:
                if not isinstance(source.value, dict):
                    raise error_at(key.where, "`<<` merges mappings only")
                merged |= source.value
        return merged | own
