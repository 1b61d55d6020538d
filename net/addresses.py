"""Which addresses may be reached. Pure: nothing here resolves a name or opens a socket."""

import re
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from ..schemas.errors import ConfigurationError

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
# Older Pythons call most of the first range global. The second is a cloud's host agent on a public number.
_NOT_PUBLIC = (ip_network("192.0.0.0/24"), ip_network("168.63.129.16/32"))
_LOCAL_NAME = re.compile(r"[^.]*|.*\.(?:localhost|local|localdomain|internal|lan|home\.arpa|\d+|0x[0-9a-f]*)")


def is_public(address: str) -> bool:
    """Whether an IP address is on the public internet, looking through IPv6 forms that wrap an IPv4 address."""
    ip = ip_address(address.partition("%")[0])
    if isinstance(ip, IPv6Address):
        inner = ip.ipv4_mapped or ip.sixtofour or (IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else None)
        if inner is None:
            return ip in _GLOBAL_UNICAST and ip.is_global
        ip = inner
    return ip.is_global and not ip.is_multicast and not any(ip in network for network in _NOT_PUBLIC)


def looks_private(host: str) -> bool:
    """Whether a host is private by its spelling alone. Numbers in any but the usual form count as private."""
    try:
        return not is_public(host)
    except ValueError:
        return bool(_LOCAL_NAME.fullmatch(_plain(host)))


class AllowList:
    """The hosts that `--allow-host` names: `host` for any port, or `host:port`."""

    def __init__(self, hosts: Iterable[str] = ()) -> None:
        self._allowed = {_parse(host) for host in hosts}

    def names(self, host: str, port: int) -> bool:
        return not self._allowed.isdisjoint({(_plain(host), None), (_plain(host), port)})

    def permits(self, host: str, port: int, address: str) -> bool:
        """Whether `host` may be reached at one of the addresses that it resolves to."""
        return is_public(address) or self.names(host, port) or self.names(address, port)


def _plain(host: str) -> str:
    try:
        return str(ip_address(host))
    except ValueError:
        return host.lower().rstrip(".")


def _parse(value: str) -> tuple[str, int | None]:
    text = value.strip()
    if text.count(":") > 1 and "[" not in text and "/" not in text:
        text = f"[{text}]"
    try:
        parts = urlsplit(text if "://" in text else f"//{text}")
        if parts.hostname and not parts.path.strip("/") and not re.search(r"[*\s,@]", parts.netloc):
            return _plain(parts.hostname.encode("idna").decode()), parts.port
    except ValueError:
        pass
    raise ConfigurationError(f"--allow-host {value!r} is not one host; write it as intranet.example or 10.0.0.5:8080")
