"""What the names in a Python file stand for. Files that it imports are parsed too, and none is ever run."""

import ast
import sys
import textwrap
import tokenize
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from .comments import Comments, assignment
from .limits import MAX_DEPTH, MAX_FILES
from .messages import error_at

_LIBRARIES = {*sys.stdlib_module_names, "pydantic", "typing_extensions", "annotated_types", "attr", "attrs", "msgspec"}


def parse_python(source: str, mode: str = "exec") -> ast.AST:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # a pattern such as "\d+" is an "invalid escape sequence"
        return ast.parse(source, mode=mode)


def last_name(node: ast.expr) -> str:
    """`List` for `List`, `typing.List`, `List[str]` and `List(...)`."""
    node = _subject(node)
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


def _subject(node: ast.expr) -> ast.expr:
    while isinstance(node, ast.Subscript | ast.Call):
        node = node.value if isinstance(node, ast.Subscript) else node.func
    return node


def _dotted(node: ast.expr) -> list[str]:
    """The parts of `a.b.c`."""
    node, names = _subject(node), []
    while isinstance(node, ast.Attribute):
        names.append(node.attr)
        node = node.value
    return [node.id, *reversed(names)] if isinstance(node, ast.Name) else []


class Definition(NamedTuple):
    module: "Module"
    node: ast.ClassDef | ast.expr
    """A class, or the value that was assigned to the name."""


class _Import(NamedTuple):
    level: int
    """How many dots it begins with."""
    path: tuple[str, ...]


class Files:
    """The files of one schema, each read once."""

    def __init__(self, read: Callable[[Path], str]) -> None:
        self._read = read
        self._modules: dict[Path, Module] = {}

    def module(self, path: Path, source: str | None = None) -> "Module":
        if (real := path.resolve()) not in self._modules:
            if len(self._modules) >= MAX_FILES:
                raise error_at(str(path), f"the schema imports more than {MAX_FILES} files; gather them into fewer")
            self._modules[real] = Module(self._read(path) if source is None else source, str(path), self)
        return self._modules[real]


class Module:
    """One file. Without `files`, as for text that was pasted, no import is followed."""

    def __init__(self, source: str, file: str, files: Files | None = None) -> None:
        self.file, self._files = file, files
        source = textwrap.dedent(source)
        try:
            tree = parse_python(source)
            self.comments = Comments(source)
        except SyntaxError as error:
            raise error_at(f"{file}:{error.lineno or 1}", f"this is not valid Python: {error.msg}") from None
        except (ValueError, tokenize.TokenError) as error:
            raise error_at(file, f"this is not valid Python: {error}") from None
        assert isinstance(tree, ast.Module)
        self.tree = tree
        self.classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
        self._imports: dict[str, _Import] = {}
        self._stars: list[_Import] = []
        for node in _statements(tree.body):
            self._note_import(node)
        values = (assignment(node) for node in tree.body)
        self._defined: dict[str, ast.ClassDef | ast.expr] = {name: value for name, value in values if name and value}
        inner = [node for outer in self.classes for node in outer.body if isinstance(node, ast.ClassDef)]
        self._defined |= {node.name: node for node in (*inner, *self.classes)}

    def where(self, node: ast.stmt | ast.expr) -> str:
        return f"{self.file}:{node.lineno}"

    def name(self, node: ast.expr) -> str:
        """`last_name`, as it was before any `import ... as`."""
        names = _dotted(node)
        is_imported = len(names) == 1 and names[0] in self._imports and names[0] not in self._defined
        return self._imports[names[0]].path[-1] if is_imported else last_name(node)

    def find(self, node: ast.expr) -> Definition | None:
        return self._find(_dotted(node), set())

    def imported_classes(self) -> list[Definition]:
        found = (self._find([name], set()) for name in self._imports)
        return [entry for entry in found if entry and isinstance(entry.node, ast.ClassDef)]

    def missing_import(self, node: ast.expr) -> str | None:
        """The module that a name comes from, if it may be the user's own and was not found."""
        names = _dotted(node)
        if not names or self.find(node):
            return None
        if direct := self._imports.get(names[0]):
            sources = [_Import(direct.level, (*direct.path, *names[1:-1]) if names[1:] else direct.path[:-1])]
        else:
            sources = [star for star in self._stars if not self._module_at(star)]
        own = ("." * source.level + ".".join(source.path) for source in sources if not _is_library(source))
        return next(own, None)

    def _find(self, names: list[str], seen: set[tuple[str, str]]) -> Definition | None:
        if not names or (self.file, ".".join(names)) in seen or len(seen) > MAX_DEPTH * MAX_FILES:
            return None
        seen.add((self.file, ".".join(names)))
        if names[0] in self._imports and names[0] not in self._defined:
            level, path = self._imports[names[0]]
            path = (*path, *names[1:])
            for cut in range(len(path) - 1, -1, -1):
                module = self._module_at(_Import(level, path[:cut]))
                if module and (found := module._find(list(path[cut:]), seen)):
                    return found
            return None
        if names[-1] in self._defined:  # also `Recall.Level`, an enum inside a class
            return Definition(self, self._defined[names[-1]])
        modules = filter(None, map(self._module_at, reversed(self._stars)))
        return next(filter(None, (module._find(names, seen) for module in modules)), None)

    def _module_at(self, source: _Import) -> "Module | None":
        if self._files is None or _is_library(source):
            return None
        folder = Path(self.file).parent
        upward = [folder, *folder.resolve().parents]
        if source.level:
            roots = upward[source.level - 1 : source.level]
        else:
            # Beside the file; at the top of the package that holds it; where the command runs.
            packages = [inner.resolve().parent for inner in upward if inner.resolve().name == source.path[0]]
            roots = [folder, *packages, Path()]
        for root in roots:
            base = root.joinpath(*source.path)
            for path in (*([base.with_name(f"{base.name}.py")] if source.path else []), base / "__init__.py"):
                if _is_file(path):
                    return self._files.module(path)
        return None

    def _note_import(self, node: ast.stmt) -> None:
        if isinstance(node, ast.Import):
            for alias in node.names:
                path = tuple(alias.name.split("."))
                self._imports[alias.asname or path[0]] = _Import(0, path if alias.asname else path[:1])
        elif isinstance(node, ast.ImportFrom):
            path = tuple(node.module.split(".")) if node.module else ()
            for alias in node.names:
                if alias.name == "*":
                    self._stars.append(_Import(node.level, path))
                else:
                    self._imports[alias.asname or alias.name] = _Import(node.level, (*path, alias.name))


def _is_library(source: _Import) -> bool:
    return not source.level and (not source.path or source.path[0] in _LIBRARIES)


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # a name too long for a file, or a folder that may not be entered
        return False


def _statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The top level, with what stands under `if TYPE_CHECKING:` and `try:`."""
    for node in body:
        yield node
        if isinstance(node, ast.If | ast.Try):
            yield from _statements(node.body)
