"""Reads a schema from Python source, without running any of it."""

import ast
import io
import itertools
import re
import textwrap
import tokenize

from .annotations import Scope, last_name, parse_python
from .messages import error_at, quoted
from .specs import EXTENTS, RoleSpec, SchemaSpec, TypeSpec

FRAMEWORK_BASES = {"object", "BaseModel", "ABC", "Generic", "TypedDict", "NamedTuple", "Protocol"}
_ENUM_BASES = {"Enum", "StrEnum", "IntEnum"}
_DIRECTIVE = re.compile(r"#\s*(noqa\b|type:\s*ignore|pyright:|pylint:|fmt:|ruff:).*")


def read_python(source: str, name: str, file: str) -> SchemaSpec:
    source = textwrap.dedent(source)
    try:
        module = parse_python(source)
        assert isinstance(module, ast.Module)
        return _Reader(source, file).schema(module, name)
    except SyntaxError as error:
        raise error_at(f"{file}:{error.lineno or 1}", f"this is not valid Python: {error.msg}") from None
    except (RecursionError, MemoryError):
        raise error_at(file, "an expression is nested too deeply for Python's parser; simplify it") from None
    except (ValueError, tokenize.TokenError) as error:
        raise error_at(file, f"this is not valid Python: {error}") from None


def field_notes(source: str) -> dict[str, str]:
    """The comment or docstring of each field of the one class in `source`."""
    source = f"if True:\n{source}" if source[:1].isspace() else source
    node = next(node for node in ast.walk(parse_python(source)) if isinstance(node, ast.ClassDef))
    return _Comments(source).of_fields(node)


def add_field(spec: TypeSpec, role: RoleSpec, has_default: bool, names: list[str]) -> None:
    """Add a class's field as a role, unless it stands for the trigger or the type's own name."""
    is_trigger = role.name == "trigger" and "mention" not in names and not role.many
    if role.type == "text" and (role.name == "mention" or is_trigger):
        spec.mention = role.description
    elif not (role.name == "event_type" and (role.type == "text" or len(role.choices) == 1)):
        role.required = role.required or not (role.many or role.nullable or has_default)
        spec.roles.append(role)


def set_attribute(spec: TypeSpec, name: str, value: object, where: str) -> None:
    """Apply `examples`, `counter_examples` or `abstract`."""
    if name == "abstract":
        if not isinstance(value, bool):
            raise error_at(where, "abstract must be True or False")
        spec.abstract = value
        return
    sentences = [value] if isinstance(value, str) else value
    if not isinstance(sentences, list | tuple) or not all(isinstance(sentence, str) for sentence in sentences):
        raise error_at(where, f"{name} must be a list of sentences")
    setattr(spec, name, list(sentences))


ATTRIBUTES = ("examples", "counter_examples", "abstract")


class _Comments:
    def __init__(self, source: str) -> None:
        self._beside: dict[int, tuple[int, str]] = {}
        self._alone: dict[int, tuple[int, str]] = {}
        for token in tokenize.generate_tokens(io.StringIO(source).readline):
            if token.type == tokenize.COMMENT:
                line, column = token.start
                found = self._beside if token.line[:column].strip() else self._alone
                found[line] = column, _DIRECTIVE.sub("", token.string).lstrip("#:").strip()

    def of_fields(self, node: ast.ClassDef) -> dict[str, str]:
        notes = {}
        for statement, following in itertools.zip_longest(node.body, node.body[1:]):
            if isinstance(statement, ast.AnnAssign):
                note = _string(following) or self._after(statement) or self.above(statement.lineno, statement)
                notes[last_name(statement.target)] = note
        return notes

    def above(self, line: int, node: ast.stmt) -> str:
        lines: list[str] = []
        while (line := line - 1) in self._alone and self._alone[line][0] <= node.col_offset:
            lines.insert(0, self._alone[line][1])
        return " ".join(lines).strip()

    def _after(self, node: ast.stmt) -> str:
        last = node.end_lineno or node.lineno
        lines = [self._beside[line][1] for line in range(node.lineno, last + 1) if line in self._beside]
        # A comment that runs on is indented past its field; one level with the field belongs to the next.
        while lines and (last := last + 1) in self._alone and self._alone[last][0] > node.col_offset:
            lines.append(self._alone[last][1])
        return " ".join(lines).strip()


class _Reader:
    def __init__(self, source: str, file: str) -> None:
        self._file = file
        self._comments = _Comments(source)
        self._scope = Scope()

    def schema(self, module: ast.Module, name: str) -> SchemaSpec:
        spec = SchemaSpec(name, self._file, ast.get_docstring(module) or "")
        classes = [node for node in module.body if isinstance(node, ast.ClassDef)]
        for node in module.body:
            target, value = _assignment(node)
            if target.lower() in EXTENTS and value:
                where = self._where(node)
                spec.extents[target.lower()] = str(self._scope.literal(value, where)), where
            elif target and value:
                self._scope.aliases[target] = value
        for node in (inner for outer in classes for inner in (outer, *outer.body)):
            if isinstance(node, ast.ClassDef) and _is_enum(node):
                self._scope.enums[node.name] = self._choices(node)
        events = [node for node in classes if not _is_enum(node)]
        self._scope.classes = {node.name for node in events}
        spec.types = [self._type(node) for node in events]
        return spec

    def _type(self, node: ast.ClassDef) -> TypeSpec:
        first_line = node.decorator_list[0].lineno if node.decorator_list else node.lineno
        spec = TypeSpec(
            node.name,
            self._where(node),
            ast.get_docstring(node) or self._comments.above(first_line, node),
            bases=[name for base in node.bases if (name := last_name(base)) and name not in FRAMEWORK_BASES],
            abstract=True if node.name.startswith("_") else None,
        )
        notes = self._comments.of_fields(node)
        for statement in node.body:
            name, value = _assignment(statement)
            where = self._where(statement)
            annotation = statement.annotation if isinstance(statement, ast.AnnAssign) else None
            is_field = annotation is not None and last_name(annotation) not in ("ClassVar", "KW_ONLY")
            if not name or name.startswith("_") or name == "model_config":
                continue
            if name in ATTRIBUTES and value and (not is_field or getattr(value, "elts", None)):
                set_attribute(spec, name, self._scope.literal(value, where), where)
            elif annotation is None:
                raise error_at(where, f"the field {quoted(name)} has no type; write `{name}: List[str]`")
            elif is_field:
                role = RoleSpec(name, where)
                self._scope.read(role, annotation)
                has_default = value is not None and self._scope.read_default(role, value)
                role.description = role.description or notes[name]
                add_field(spec, role, has_default, list(notes))
        return spec

    def _choices(self, node: ast.ClassDef) -> list[str]:
        members = [_assignment(statement) for statement in node.body]
        return [
            value.value if isinstance(value, ast.Constant) and isinstance(value.value, str) else name.lower()
            for name, value in members
            if name and value and not name.startswith("_")
        ]

    def _where(self, node: ast.stmt) -> str:
        return f"{self._file}:{node.lineno}"


def _is_enum(node: ast.ClassDef) -> bool:
    return any(last_name(base) in _ENUM_BASES for base in node.bases)


def _assignment(node: ast.stmt) -> tuple[str, ast.expr | None]:
    if isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name):
        return node.target.id, node.value
    if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
        return node.targets[0].id, node.value
    return "", None


def _string(node: ast.stmt | None) -> str:
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and isinstance(node.value.value, str):
        return node.value.value
    return ""
