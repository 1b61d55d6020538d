"""The structural check: generated code is parsed into constructor calls, and never run."""

import ast
import re
import threading
import warnings
from dataclasses import dataclass, field
from typing import Any

from ..values import Diagnostic

MAX_CHARACTERS = 400_000
MAX_CALLS = 2000
MAX_FAULTS = 12
MAX_DEPTH = 6
FIELDS = ("event_type", "trigger", "arguments")

_FENCE = re.compile(r"^[ \t]*```[\w+-]*[ \t]*\n(.*?)(?:^[ \t]*```|\Z)", re.DOTALL | re.MULTILINE)
_STATEMENT = re.compile(
    r"^[ \t]*+(?=(?:\w++(?:[ \t]*+:[ \t]*+[\w\[\]]++)?[ \t]*+=[ \t]*+)?\w++\(|h\d\w*+[ \t]*+=)", re.M
)
_CALL_IN_PROSE = re.compile(r"(?:\bh\d\w*+\s*+=\s*+)?\b\w++\(\s*+(?:mention|event_type|trigger)\s*+=")
_CODE_IN_PROSE = re.compile(r"^[ \t]*(?:import \w|from [\w.]+ import |(?:for|while|def|class) [^\n]*:[ \t]*$)", re.M)
_NUMBERED = re.compile(r"\s*h(\d{1,6})(?![\d])")
_CONSTANTS = {"true": True, "false": False, "null": None}
_FILENAME = "<reply>"
# Before Python 3.11.8, parsing in two threads at once can raise SystemError.
_PARSING = threading.Lock()
# A backslash in a quoted span is no reason to write to the user's terminal.
warnings.filterwarnings("ignore", module=_FILENAME)


@dataclass
class Construction:
    """One constructor call. Its values are whatever the model wrote: nothing is checked against the schema yet."""

    source: str
    number: int | None = None
    """The mention that it was assigned to, as in `h3 = ...`."""
    event_type: Any = None
    trigger: Any = None
    arguments: dict[str, Any] = field(default_factory=dict)
    faults: list[Diagnostic] = field(default_factory=list)
    declined: bool = False
    """`h3 = None`: the coder finds no such event."""
    readable: bool = True


@dataclass
class Program:
    constructions: list[Construction] = field(default_factory=list)
    faults: list[Diagnostic] = field(default_factory=list)
    """Faults of the reply as a whole, which fail every call in it."""


class NotLiteral(Exception):
    """Its message says what was found in place of a literal."""


def parse_program(reply: str) -> Program:
    """Read a coding reply. One broken line spoils only itself."""
    if len(reply) > MAX_CHARACTERS:
        return Program(faults=[_fault("too-long", f"the reply is longer than {MAX_CHARACTERS:,} characters")])
    program = _read_program(reply)
    if len(program.constructions) > MAX_CALLS:
        return Program(faults=[_fault("too-long", f"the reply holds more than {MAX_CALLS:,} calls")])
    del program.faults[MAX_FAULTS:]
    return program


def _read_program(reply: str) -> Program:
    program = Program()
    source = unfenced(reply)
    tree = parse(source)
    if isinstance(tree, ast.Module):
        _read_module(tree, program)
        return program
    if found := _CODE_IN_PROSE.search(source):
        program.faults.append(_forbidden(repr(found.group().strip()[:40])))
    starts = [match.end() for match in _STATEMENT.finditer(source)]
    starts = starts or [match.start() for match in _CALL_IN_PROSE.finditer(source)]
    for start, end in zip(starts, [*starts[1:], len(source)], strict=False):
        _read_piece(source[start:end].strip(), program)
        if len(program.constructions) > MAX_CALLS:
            break
    if not starts and source:
        program.constructions.append(_unreadable(source, tree))
    return program


def unfenced(reply: str) -> str:
    return ("\n".join(_FENCE.findall(reply)) or reply).strip().strip("`")


def literal(source: str) -> Any:
    """The value of a Python or JSON literal, or None."""
    tree = parse(source[:MAX_CHARACTERS])
    if isinstance(tree, ast.Module) and len(tree.body) == 1 and isinstance(tree.body[0], ast.Expr):
        try:
            return literal_value(tree.body[0].value)
        except NotLiteral:
            pass
    return None


def parse(source: str) -> ast.Module | str:
    """The tree, or why there is none."""
    try:
        with _PARSING:
            return ast.parse(source, _FILENAME)
    except SyntaxError as error:
        return f"{error.msg} (line {error.lineno}, column {error.offset})"
    except (ValueError, RecursionError, MemoryError):
        return "it is nested too deeply or holds characters that Python does not allow"


def parse_statement(piece: str) -> ast.Module | str:
    """One statement, perhaps with prose or a comma after it; or why there is none."""
    ends = [match.end() for match in re.finditer(r"\)|None", piece)]
    for end in [len(piece), *reversed(ends[-3:]), *ends[:3]]:
        if isinstance(tree := parse(piece[:end]), ast.Module):
            return tree
    return parse(piece)


def _read_piece(piece: str, program: Program) -> None:
    if isinstance(tree := parse_statement(piece), ast.Module):
        _read_module(tree, program)
    else:
        program.constructions.append(_unreadable(piece, tree))


def _unreadable(source: str, cause: str) -> Construction:
    fault = _fault("syntax", f"the code does not compile: {cause}")
    return Construction(source[:2000], _number(source), faults=[fault], readable=False)


def _read_module(tree: ast.Module, program: Program) -> None:
    for statement in tree.body:
        target = None
        if isinstance(statement, ast.Assign) and len(statement.targets) == 1:
            target = statement.targets[0]
        elif isinstance(statement, ast.AnnAssign):
            target = statement.target
        value = statement.value if isinstance(statement, ast.Assign | ast.AnnAssign | ast.Expr) else None
        if value is None or not (target is None or isinstance(target, ast.Name)):
            program.faults.append(_forbidden(f"{type(statement).__name__.lower()} statement (line {statement.lineno})"))
            continue
        number = _number(target.id) if isinstance(target, ast.Name) else None
        nodes = value.elts if isinstance(value, ast.List | ast.Tuple) else [value]
        nodes = [node for node in nodes if not _is_inert(node)]
        if not nodes and number is not None:
            program.constructions.append(Construction(f"h{number} = None", number, declined=True))
        for node in nodes:
            if _is_constructor(node):
                program.constructions.append(_read_construction(node, number))
            else:
                program.faults.append(_forbidden(f"{unparse(node)[:60]!r} (line {node.lineno})"))


def _is_inert(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant | ast.Name)


def _is_constructor(node: ast.expr) -> bool:
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        return bool(node.keywords) or not node.func.id[0].islower()
    return isinstance(node, ast.Dict)


def _read_construction(node: ast.expr, number: int | None) -> Construction:
    found = Construction(unparse(node), number)
    name = "EventObject"
    pairs: list[tuple[object, ast.expr]] = []
    if isinstance(node, ast.Dict):
        pairs = [(getattr(key, "value", None), value) for key, value in zip(node.keys, node.values, strict=True)]
    elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        name = node.func.id
        pairs = [(keyword.arg, keyword.value) for keyword in node.keywords]
        if node.args:
            found.faults.append(_fault("positional", "every value needs its field's name, as in mention=..."))
    values: dict[str, Any] = {}
    for key, value in pairs:
        try:
            if not isinstance(key, str):
                raise NotLiteral("unpacking")
            if key in values:
                found.faults.append(_fault("repeated-field", f"field {key!r} is given twice", key))
            values[key] = literal_value(value)
        except NotLiteral as error:
            found.faults.append(_fault("not-literal", f"field {key!r}: expected a literal value, found {error}"))
    if name == "EventObject" or ("event_type" in values and "mention" not in values):
        _read_event_object(found, values)
    else:
        found.event_type = name
        found.trigger = values.pop("mention") if "mention" in values else values.pop("trigger", None)
        found.arguments = values
    return found


def _read_event_object(found: Construction, values: dict[str, Any]) -> None:
    found.event_type, found.trigger = values.get("event_type"), values.get("trigger")
    for key in values:
        if key not in FIELDS:
            found.faults.append(_fault("extra-field", f"field {key!r}: expected only {', '.join(FIELDS)}", key))
    arguments = values.get("arguments")
    if isinstance(arguments, dict):
        found.arguments = arguments
    else:
        kind = "none" if arguments is None else type(arguments).__name__
        found.faults.append(_fault("arguments", f"field 'arguments': expected a dict of roles, found {kind}", "*"))


def literal_value(node: ast.expr, depth: int = 0) -> Any:
    if depth > MAX_DEPTH:
        raise NotLiteral(f"nesting deeper than {MAX_DEPTH} levels")
    match node:
        case ast.Constant(value=int() as number) if number.bit_length() > 63:
            raise NotLiteral("a number too large to store")
        case ast.Constant(value=str() | int() | float() | None as value):
            return value
        case ast.Name(id=name) if name in _CONSTANTS:
            return _CONSTANTS[name]
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float()) as operand):
            return -literal_value(operand, depth)
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return [literal_value(item, depth + 1) for item in items]
        case ast.Dict(keys=keys, values=values):
            names = [key.value if isinstance(key, ast.Constant) else None for key in keys]
            if all(isinstance(name, str) for name in names):
                return {name: literal_value(value, depth + 1) for name, value in zip(names, values, strict=True)}
    raise NotLiteral(f"an expression ({type(node).__name__})")


def unparse(node: ast.expr) -> str:
    try:
        return ast.unparse(node)
    except (RecursionError, ValueError):
        return "(unprintable code)"


def _number(name: str) -> int | None:
    match = _NUMBERED.match(name)
    return int(match.group(1)) if match else None


def _forbidden(found: str) -> Diagnostic:
    return _fault("forbidden", f"expected only constructor calls with literal values, found {found}")


def _fault(code: str, message: str, role: str | None = None) -> Diagnostic:
    return Diagnostic(check="structural", code=code, message=message, role=role)
