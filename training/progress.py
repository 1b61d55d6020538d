"""Showing how far training is, and how long its stage will still take."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

Progress = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]
"""Given a stage's name and its amount of work, gives the function to tell of work done."""

_REDRAW_SECONDS, _LOG_SECONDS = 0.5, 15.0


@contextmanager
def on_stderr(stage: str, total: int) -> Iterator[Callable[[int], None]]:
    """One line that is redrawn on a terminal; elsewhere a line now and then."""
    is_terminal = sys.stderr.isatty()
    started = shown_at = time.monotonic()
    done = 0
    lock = threading.Lock()

    def show(state: str, is_last: bool = False) -> None:
        line = f"{stage}: {state}"
        print(f"\r{line:<60}" if is_terminal else line, end="\n" if is_last or not is_terminal else "", file=sys.stderr)
        sys.stderr.flush()

    def advance(amount: int) -> None:
        nonlocal done, shown_at
        with lock:
            done, now = done + amount, time.monotonic()
            is_due = now - shown_at >= (_REDRAW_SECONDS if is_terminal else _LOG_SECONDS)
            if done and (is_due or (shown_at == started and now - started >= 2)):
                shown_at = now
                show(f"{done / total:.0%}, about {_duration((now - started) * (total - done) / done)} left")

    yield advance
    show(f"done in {_duration(time.monotonic() - started)}", is_last=True)


def _duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 100 else f"{seconds / 60:.0f} min"
