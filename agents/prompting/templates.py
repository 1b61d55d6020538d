"""Prompt templates: the agents' own, and the user's in their place."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from jinja2 import StrictUndefined, Template, TemplateError, TemplateSyntaxError, meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from ...schemas.errors import ConfigurationError
from ...settings.snapshot import Snapshot
from ...text.decoding import decode

# Templates are stored with the work and rendered by any worker, hence the sandbox.
_ENVIRONMENT = ImmutableSandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


@cache
def builtin_templates() -> dict[str, str]:
    paths = sorted(Path(__file__).parents[1].glob("**/prompts/*.jinja"))
    return {path.stem: path.read_text(encoding="utf-8") for path in paths}


def load_templates(folder: str | None) -> dict[str, str]:
    """Every template's source by name, with those in `folder` replacing the built-in ones."""
    templates = dict(builtin_templates())
    if folder is None:
        return templates
    root = Path(folder).expanduser()
    if not root.is_dir():
        raise ConfigurationError(f"--prompts {folder}: no such folder")
    paths = [path for path in sorted(root.iterdir()) if path.suffix in (".jinja", ".j2", ".txt")]
    if not paths:
        raise ConfigurationError(f"--prompts {folder}: no template in it; name one such as planning.jinja")
    for path in paths:
        if path.stem not in templates:
            raise ConfigurationError(f"{path}: no agent uses this template; the names are {', '.join(templates)}")
        templates[path.stem] = _checked(path, templates[path.stem])
    return templates


def render(snapshot: Snapshot, name: str, **values: Any) -> str:
    return _render(name, _template(snapshot, name), values)


def render_messages(snapshot: Snapshot, name: str, **values: Any) -> tuple[str, str]:
    """A template's `system` and `user` blocks. One without blocks is all user message."""
    template = _template(snapshot, name)
    if "user" not in template.blocks:
        return "", _render(name, template, values)
    system = _render(name, template, values, "system") if "system" in template.blocks else ""
    return system, _render(name, template, values, "user")


def _render(name: str, template: Template, values: dict[str, Any], block: str | None = None) -> str:
    try:
        if block is None:
            return template.render(values).strip()
        return "".join(template.blocks[block](template.new_context(values))).strip()
    except (TemplateError, TypeError, ValueError, ArithmeticError) as error:
        raise ConfigurationError(f"the prompt template {name!r} cannot be filled: {error}") from error


def _template(snapshot: Snapshot, name: str) -> Template:
    return _compile(snapshot.prompts.get(name) or builtin_templates()[name])


@lru_cache(maxsize=128)
def _compile(source: str) -> Template:
    return _ENVIRONMENT.from_string(source)


def _checked(path: Path, builtin: str) -> str:
    source = decode(path.read_bytes()).replace("\r\n", "\n")
    try:
        used = meta.find_undeclared_variables(_ENVIRONMENT.parse(source))
    except TemplateSyntaxError as error:
        raise ConfigurationError(f"{path}:{error.lineno}: {error.message}") from error
    offered = meta.find_undeclared_variables(_ENVIRONMENT.parse(builtin))
    if unknown := used - offered:
        raise ConfigurationError(f"{path}: unknown variable {min(unknown)!r}; it has {', '.join(sorted(offered))}")
    if "text" in offered and "text" not in used:
        raise ConfigurationError(f"{path}: the model would never see the document; add {{{{ text }}}}")
    return source
