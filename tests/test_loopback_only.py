"""The guard is given the events that Python's sockets raise, and no socket, so a broken one lets no packet out."""

import socket
import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("event", "arguments"),
    [
        ("socket.connect", (None, ("192.0.2.1", 443))),
        ("socket.sendto", (None, ("::ffff:192.0.2.1", 53, 0, 0))),
        ("socket.getaddrinfo", ("news.example", 443, 0, 0, 0)),
    ],
)
def test_another_host_is_refused_and_noted(refusals, event, arguments):
    with pytest.raises(OSError):
        sys.audit(event, *arguments)
    child = subprocess.run(
        [sys.executable, "-c", f"import sys; sys.audit({event!r}, *{arguments})"], capture_output=True
    )
    assert child.returncode == 1
    assert len(refusals.read_text().split()) == 2
    refusals.write_text("")


def test_loopback_is_reached(refusals):
    with socket.create_server(("127.0.0.1", 0)) as server, socket.create_connection(server.getsockname()):
        assert refusals.read_text() == ""
