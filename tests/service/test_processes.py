"""What shows only in a process of its own: terminals, pipes, and a disk that is full."""

import json
import os
import pty
import resource
import subprocess
import sys

import pytest

from support.office import FIRMS, THEFT, report

pytestmark = pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)

COMMAND = [sys.executable, "-m", "eventwire"]


def test_prune_asks_on_a_terminal(office):
    office.profile("thefts", THEFT)
    office.run("extract", office.articles(FIRMS[:1]), "--profile", "thefts")
    for answer, code, left in ((b"\n", 1, 1), (b"y\n", 0, 0)):
        keyboard, terminal = pty.openpty()
        os.write(keyboard, answer)
        done = subprocess.run([*COMMAND, "prune", "--older-than", "0"], stdin=terminal, capture_output=True, text=True)
        os.close(keyboard)
        os.close(terminal)
        assert "ALL finished work" in done.stderr
        assert (done.returncode, len(office.rows("export"))) == (code, left)


def test_export_is_quiet_when_its_reader_leaves_and_names_a_full_disk(office):
    office.run("submit", office.articles(FIRMS, text="Long. " * 20_000), "--model", "m")
    with subprocess.Popen([*COMMAND, "export"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as export:
        export.stdout.readline()
        export.stdout.close()
        assert (export.stderr.read(), export.wait()) == (b"", 0)
    if os.path.exists("/dev/full"):
        office.run("export", "-o", "/dev/full", code=1)
        assert "No space left on device" in office.said


def test_extract_stops_with_the_cause_when_the_store_cannot_grow(office):
    office.profile("thefts", THEFT)
    rows = (json.dumps({"text": report(f"Firm{number}")}) for number in range(300))
    command = [*COMMAND, "extract", office.write("many.jsonl", "\n".join(rows)), "--profile", "thefts"]

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_500_000, 1_500_000))

    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit, timeout=100)
    assert done.returncode == 1
    assert "cannot grow" in done.stderr.splitlines()[-1] and "Traceback" not in done.stderr
