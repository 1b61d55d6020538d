"""Refuses a socket to anything but loopback before a packet leaves, and notes it for the test to fail on.

The note is needed because the code under test takes a refusal for an outage, and carries on.
"""

import ipaddress
import os
import socket
import sys
from contextlib import suppress

REFUSALS = "EVENTWIRE_TEST_REFUSALS"
"""Names the file of notes. Without it, nothing is refused."""

_SENDING = ("socket.connect", "socket.sendto", "socket.sendmsg")
_LOOKING_UP = ("socket.getaddrinfo", "socket.gethostbyname")


def _address(host):
    """None for a name. The system takes short forms such as 127.1 for addresses too."""
    with suppress(OSError, ValueError):
        return ipaddress.IPv4Address(socket.inet_aton(host))
    with suppress(ValueError):
        address = ipaddress.IPv6Address(host)
        return address.ipv4_mapped or address
    return None


def _refuse(error, place):
    with open(os.environ[REFUSALS], "a", encoding="utf-8") as notes:
        print(place, file=notes)
    raise error


def _check(event, arguments):
    if event in _SENDING and REFUSALS in os.environ and isinstance(arguments[1], tuple):
        host = arguments[1][0]
        address = _address(host)
        if not (address.is_loopback if address else host == "localhost"):
            _refuse(ConnectionRefusedError(f"a test may not reach {host}"), host)
    elif event in _LOOKING_UP and REFUSALS in os.environ and arguments[0]:
        name = os.fsdecode(arguments[0])
        unknown = socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        if name.endswith(".invalid"):  # reserved, so that a test can have a name which nobody knows
            raise unknown
        if not _address(name) and name not in ("localhost", socket.gethostname()):
            _refuse(unknown, name)


sys.addaudithook(_check)
