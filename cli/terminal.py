"""Speaking to a person. A document's text is never read as a terminal command."""

import re
import sys

from ..schemas.errors import EventwireError

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def plain(text: object) -> str:
    """Control characters become spaces, one for one, so that offsets hold."""
    return _CONTROL.sub(" ", str(text))


def complain(message: str) -> None:
    print("eventwire:", "\n".join(map(plain, message.split("\n"))), file=sys.stderr)


def say(message: str) -> None:
    print(plain(message), file=sys.stderr)


def confirm(question: str, yes: bool) -> None:
    """Ask on a terminal, and stop unless the answer is yes. A script is not asked."""
    if yes or not (sys.stdin and sys.stdin.isatty()):
        return
    print(f"{plain(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise EventwireError("nothing was changed")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def waiting(messages: int, error: str | None) -> str:
    return f"{messages:,} waiting" + (f"; last error: {error}" if error else "")
