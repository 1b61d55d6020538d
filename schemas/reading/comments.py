"""The comments and strings that define a class's fields."""

import ast
import io
import itertools
import re
import tokenize

_DIRECTIVE = re.compile(r"#\s*(noqa\b|type:\s*ignore|pyright:|pylint:|fmt:|ruff:).*")


class Comments:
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
                notes[assignment(statement)[0]] = note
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


def assignment(node: ast.stmt) -> tuple[str, ast.expr | None]:
    if isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name):
        return node.target.id, node.value
    if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
        return node.targets[0].id, node.value
    if type(node).__name__ == "TypeAlias":  # `type Level = ...`, which Python 3.11 has no class for
        return vars(node)["name"].id, vars(node)["value"]
    return "", None


def _string(node: ast.stmt | None) -> str:
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and isinstance(node.value.value, str):
        return node.value.value
    return ""
