"""Turning settings into a command's options. Nothing heavy is imported until a command runs."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, Optional, get_args, get_origin

import typer

from ..settings.all import OPTIONS, Settings

if TYPE_CHECKING:
    from ..service.database import Store

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]

Command = Callable[..., None]


def uses(*groups: type | str, service: bool = False) -> Callable[[Command], Command]:
    """Give a command the options of these settings classes (or single settings, by name) as its `settings` parameter.

    A `service` logs at the info level by default.
    """
    names = [name for group in groups for name in ([group] if isinstance(group, str) else _own_names(group))]

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**values: Any) -> None:
            from ..settings.loading import load_settings
            from ..workers.logs import configure_logs

            given = {name: values.pop(name) for name in names}
            settings = load_settings(**{name: value for name, value in given.items() if value not in (None, [], ())})
            configure_logs(settings.log_level or ("info" if service else "warning"))
            command(settings=settings, **values)

        signature = inspect.signature(command)
        own = [
            parameter.replace(kind=parameter.KEYWORD_ONLY)
            for parameter in signature.parameters.values()
            if parameter.name != "settings"
        ]
        parameters = [*own, *map(_parameter, names)]
        run.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


def store_of(settings: Settings) -> "Store":
    """Use it in a `with` block."""
    from ..service.database import Store

    return Store(settings.db)


def _own_names(group: type) -> list[str]:
    return [field.name for field in dataclasses.fields(group)]


def _parameter(name: str) -> inspect.Parameter:
    """The option defaults to None, so that a variable or the file decides when it is not given."""
    field = OPTIONS[name]
    flag, kind = "--" + name.replace("_", "-"), field.type
    metavar = field.metadata["metavar"]
    if kind is bool:
        flag += f"/--no-{flag[2:]}"
    elif get_origin(kind) is tuple:
        metavar = metavar or "|".join(get_args(get_args(kind)[0])) or None
        kind = list[str]
    owner = next(group for group in Settings.__mro__[1:] if name in inspect.get_annotations(group))
    default = field.default
    option = typer.Option(
        flag,
        *filter(None, [field.metadata["short"]]),
        help=field.metadata["help"],
        metavar=metavar,
        rich_help_panel=owner.__doc__,
        show_default=False if default in (None, ()) else ("on" if default else "off") if kind is bool else str(default),
    )
    annotation = Annotated[Optional[kind], option]  # type: ignore[valid-type]  # noqa: UP045
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
