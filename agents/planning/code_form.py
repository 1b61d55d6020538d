"""Reading a planning reply that is code. It is parsed and never run, and gives the items that JSON would.

h1 = Happening(Databreach, subject="Acme", main=True, occurred="Friday")
Databreach("stole", 0.9, h1, victim=["the company"])
"""

import ast
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...schemas.ontology import Schema
from ..prompting.replies import shown
from ..values import HappeningDraft
from ..verification import syntax
from .drafts import scalar

MAX_STATEMENTS = 2000

_STATEMENT = re.compile(r"^[ \t]*+(?:[-*] |\d++\. )?+`?+(?=(?:\w++[ \t]*+=[ \t]*+)?\w++\()", re.MULTILINE)
_NOTHING = re.compile(r"\s*+(?:#[^\n]*+\s*+)*+(?:pass|None)\.?\s*+(?:#[^\n]*+\s*+)*+")


class Words(NamedTuple):
    """The form's own words, which give way to a schema's."""

    happening: str
    modality: str
    why: str
    otherwise: str


def words_for(schema: Schema) -> Words:
    types = [event_type.name for event_type in schema.types]
    roles = [role.name for event_type in schema.types for role in event_type.roles]
    return Words(_unused("Happening", types), *(_unused(word, roles) for word in Words._fields[1:]))


def _unused(word: str, names: Collection[str]) -> str:
    while word in names:
        word += "_"
    return word


@dataclass
class CodeReply:
    items: list[dict[str, Any]] = field(default_factory=list)
    """One for each mention. Its `happening` is a key of `happenings`."""
    happenings: dict[str, HappeningDraft] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    """One for each statement that was set aside."""


def read_code(reply: str, schema: Schema, truncated: bool = False) -> CodeReply | None:
    """None if the reply does not try to be code. One broken statement spoils only itself."""
    source = syntax.unfenced(reply[: syntax.MAX_CHARACTERS])
    if _NOTHING.fullmatch(source):
        return CodeReply()
    reader = _Reader(schema)
    tree = syntax.parse(source)
    if isinstance(tree, ast.Module) and any(isinstance(node, ast.Call) for node in ast.walk(tree)):
        reader.read(tree)
        return reader.finish()
    starts = [match.end() for match in _STATEMENT.finditer(source)][: MAX_STATEMENTS + 1]
    for start, end in zip(starts, [*starts[1:], len(source)], strict=False):
        piece = source[start:end].strip()
        tree = syntax.parse_statement(piece)
        if isinstance(tree, ast.Module):
            reader.read(tree)
        elif not (truncated and end == len(source)):
            reader.set_aside(piece, f"it does not compile: {tree}")
    return reader.finish() if starts else None


class _Reader:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._words = words_for(schema)
        self._reply = CodeReply()
        self._labels: dict[str, str] = {}
        """By variable, the happening that it was last assigned."""
        self._early: list[tuple[dict[str, Any], str]] = []
        """Mentions that name a variable before it is assigned."""

    def read(self, tree: ast.Module) -> None:
        for statement in tree.body:
            if isinstance(statement, ast.Pass):
                continue
            if not isinstance(statement, ast.Assign | ast.Expr):
                self.set_aside(f"{type(statement).__name__.lower()} statement", "only constructor calls are allowed")
                continue
            target = statement.targets[0] if isinstance(statement, ast.Assign) else None
            for node in _elements(statement.value):
                if self._is_happening(node):
                    self._labels[target.id if isinstance(target, ast.Name) else ""] = self._happening(node)
                elif item := self._mention(node):
                    self._reply.items.append(item)

    def finish(self) -> CodeReply:
        for item, variable in self._early:
            item["happening"] = self._labels.get(variable, variable)
        return self._reply

    def set_aside(self, source: str, reason: str) -> None:
        self._reply.notes.append(f"set aside {shown(source)}: {reason}")

    def _is_happening(self, node: ast.expr) -> bool:
        return _called(node) == self._words.happening

    def _happening(self, node: ast.expr) -> str:
        """Record it, and return its label."""
        positional, named = _parts(node)
        given = dict(zip(("subject", "main", "occurred"), positional[1:], strict=False)) | named
        values = {name: _value(value) for name, value in given.items()}
        label = str(len(self._reply.happenings) + 1)
        self._reply.happenings[label] = HappeningDraft(
            subject=scalar(_only(values.get("subject"))),
            main=values.get("main") not in (False, "False", "false"),
            occurred=scalar(_only(values.get("occurred"))),
        )
        return label

    def _mention(self, node: ast.expr, is_alternative: bool = False) -> dict[str, Any] | None:
        name = _called(node)
        if name is None:
            if not isinstance(node, ast.Constant | ast.Name):
                self.set_aside(syntax.unparse(node), "only constructor calls are allowed")
            return None
        positional, named = _parts(node)
        event_type = self._schema.event_type(name)
        for word in ("mention", "trigger", "confidence", "happening"):
            if word in named and not (event_type and event_type.role(word)):
                positional.append(named.pop(word))
        item: dict[str, Any] = {"event_type": name}
        for value in positional:
            if isinstance(value, ast.Name) and value.id in self._labels:
                item["happening"] = self._labels[value.id]
            elif isinstance(value, ast.Name):
                self._early.append((item, value.id))
            elif self._is_happening(value):
                item["happening"] = self._happening(value)
            elif (literal := _value(value)) is not None:
                item.setdefault("confidence" if "trigger" in item else "trigger", literal)
        modality, why, otherwise = (named.pop(word, None) for word in self._words[1:])
        if modality or not is_alternative:
            item["modality"] = _value(modality) if modality else "actual"
        if why:
            item["rationale"] = _value(why)
        if otherwise and not is_alternative:
            item["alternatives"] = [self._mention(other, is_alternative=True) for other in _elements(otherwise)]
        # An alternative's arguments are left to the coder, unless it has some of its own.
        if named or not is_alternative:
            item["arguments"] = {role: _value(value) for role, value in named.items()}
        return item


def _called(node: ast.expr) -> str | None:
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else None


def _parts(node: ast.expr) -> tuple[list[ast.expr], dict[str, ast.expr]]:
    """A call's positional values and its named ones."""
    assert isinstance(node, ast.Call)
    return list(node.args), {keyword.arg or "**": keyword.value for keyword in node.keywords}


def _elements(node: ast.expr) -> list[ast.expr]:
    return node.elts if isinstance(node, ast.List | ast.Tuple) else [node]


def _only(value: Any) -> Any:
    return next(iter(value), None) if isinstance(value, list) and len(value) < 2 else value


def _value(node: ast.expr) -> Any:
    """What is no literal is described in words, which then fail the checks like any invented value."""
    try:
        return syntax.literal_value(node)
    except syntax.NotLiteral as error:
        return f"<{error}>"
