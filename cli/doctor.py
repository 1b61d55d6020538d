"""`eventwire doctor`."""

import typer

from ..settings.all import Settings
from ..settings.method import MethodSettings, TaskSettings
from ..settings.model import ModelSettings
from ..settings.runtime import StoreSettings
from .options import uses
from .terminal import plain


@uses(TaskSettings, ModelSettings, MethodSettings, "model_timeout", "extra_body", StoreSettings)
def doctor(settings: Settings) -> None:
    """Check the schema, store, broker and model, and say how to mend each. A remote model extracts one sentence."""
    from ..service.diagnosis import diagnose

    healthy = True
    for finding in diagnose(settings):
        healthy &= finding.healthy
        lines = [plain(line) for line in finding.message.splitlines()]
        print(f"{'ok' if finding.healthy else 'FAIL':<5}{finding.part:<8}" + f"\n{'':13}".join(lines), flush=True)
    if not healthy:
        raise typer.Exit(1)
