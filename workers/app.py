"""The app for Celery's own command: `celery -A eventwire.workers.app worker`, `beat` or `flower`.

It is configured by `EVENTWIRE_*` variables and eventwire.toml.
"""

import os
from typing import Any

from celery import signals

from ..settings.loading import load_settings
from .broker import Broker
from .flower_options import OPTIONS, flower_logins
from .logs import configure_logs
from .membership import enlist

_settings = load_settings(broker=os.environ.get("CELERY_BROKER_URL") or None)  # where Celery puts its -b
_broker = Broker(_settings)
enlist(_broker)
app = _broker.app


@signals.setup_logging.connect  # type: ignore[untyped-decorator]
def _set_up_logs(**_: Any) -> None:
    configure_logs(_settings.log_level or "info")


# Flower reads these, and would otherwise listen on every interface with every control open.
_flower = OPTIONS | {"address": _settings.flower_host, "port": _settings.flower_port}
for _name, _value in (_flower | {"read_only": not flower_logins(_settings)}).items():
    os.environ.setdefault(f"FLOWER_{_name.upper()}", str(_value))
