"""How Flower is set up. Apart from flower.py, so that a worker does not import Flower."""

import ipaddress
import os

from ..schemas.errors import ConfigurationError
from ..settings.monitoring import MonitoringSettings

AUTH_VARIABLE = "FLOWER_BASIC_AUTH"
TOKEN_USER = "eventwire"
"""The user name that goes with the web page's token."""
OPTIONS = {
    "tasks_columns": "name,args,state,result,received,runtime,worker",
    "max_tasks": 10_000,
    "purge_offline_workers": 3600,
}


def flower_logins(settings: MonitoringSettings) -> list[str]:
    logins = [login for login in os.environ.get(AUTH_VARIABLE, "").split(",") if login]
    if not all(login.isascii() and all(login.partition(":")) for login in logins):
        raise ConfigurationError(f"{AUTH_VARIABLE}: write user:password in ASCII, and put commas only between logins")
    if not logins and not is_loopback(settings.flower_host):
        raise ConfigurationError(
            f"Flower on {settings.flower_host!r} would be open to the network; set {AUTH_VARIABLE}=user:password"
        )
    return logins


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"
