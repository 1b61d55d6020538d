"""Running the command in a fork of a process that has already imported it. Imports were half of the suite's time.

Tests of start-up, pipes and terminals start a new interpreter themselves.
"""

import multiprocessing
import os
import subprocess
import sys

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(["support.preloaded"])


class Command:
    """As much of `subprocess.Popen` as the tests use. Its streams are the paths of files."""

    def __init__(self, arguments, environment, cwd, stdin=os.devnull, stdout=os.devnull, stderr=os.devnull):
        self.args = list(map(str, arguments))
        self._process = _forks.Process(target=_run, args=(self.args, dict(environment), cwd, stdin, stdout, stderr))
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    returncode = property(poll)

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.returncode is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode

    def send_signal(self, number):
        if self.returncode is None:
            os.kill(self.pid, number)

    def terminate(self):
        self._process.terminate()

    def kill(self):
        self._process.kill()


def _run(arguments, environment, cwd, stdin, stdout, stderr):
    from eventwire.cli.main import main

    os.environ.clear()
    os.environ.update(environment)
    os.chdir(cwd)
    for number, path in enumerate((stdin, stdout, stderr)):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND if number else os.O_RDONLY), number)
    sys.stdin = open(0, encoding="utf-8", closefd=False)  # noqa: SIM115
    sys.stdout = open(1, "w", encoding="utf-8", closefd=False)  # noqa: SIM115
    sys.stderr = open(2, "w", 1, encoding="utf-8", errors="backslashreplace", closefd=False)  # noqa: SIM115
    sys.argv = ["eventwire", *arguments]
    main()
