"""A student alone, and a student in front of a remote model."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from ....schemas.student import StudentRef
from ....settings.snapshot import Snapshot
from ...rules import Rules
from ...values import Window
from ..base import Agents, ModelSource, ModelUse, Strategy
from ..remote import RemoteStrategy

if TYPE_CHECKING:
    from .answers import StudentAnswer

SCREEN_EMPTINESS = 0.9
"""With `--screen`, a window is skipped if it is this likely to have no event."""


class StudentStrategy(Strategy):
    in_process = True
    network_stages = ("plan",)
    templates = ()

    def __init__(self, snapshot: Snapshot, rules: Rules, student: StudentRef) -> None:
        super().__init__(snapshot, rules)
        self._student = student

    def open(self, source: ModelSource) -> Agents:
        from .agents import StudentAgents  # imports numpy, which most commands never need

        return StudentAgents(_answering(self.snapshot, self._student, source))

    def models(self) -> list[ModelUse]:
        return _uses(self._student)

    def prepare(self, source: ModelSource) -> None:
        source.student(self._student).prepare()

    def screen(self, source: ModelSource) -> Callable[[Window], bool] | None:
        """There is no call to save."""
        return lambda window: True


class HandOverStrategy(RemoteStrategy):
    """With `--screen` the student only skips empty windows, and every event is the remote model's."""

    def __init__(self, snapshot: Snapshot, rules: Rules, student: StudentRef) -> None:
        super().__init__(snapshot, rules)
        self._student = student

    def open(self, source: ModelSource) -> Agents:
        from .agents import HandOverAgents

        remote, method = super().open(source), self.snapshot.method
        if method.screen:
            return remote
        # A step that waits for the remote model is run again, and need not read its window again.
        answer = lru_cache(maxsize=64)(_answering(self.snapshot, self._student, source))
        return HandOverAgents(answer, method.student_certainty, remote)

    def models(self) -> list[ModelUse]:
        return [*(ModelUse(agent, name) for agent, name in self.snapshot.models.items()), *_uses(self._student)]

    def prepare(self, source: ModelSource) -> None:
        source.student(self._student).prepare()

    def screen(self, source: ModelSource) -> Callable[[Window], bool] | None:
        answer = _answering(self.snapshot, self._student, source)
        return lambda window: answer(window).emptiness < SCREEN_EMPTINESS


def _answering(snapshot: Snapshot, student: StudentRef, source: ModelSource) -> Callable[[Window], "StudentAnswer"]:
    from .answers import answer

    return partial(answer, source.student(student), snapshot.ontology)


def _uses(student: StudentRef) -> list[ModelUse]:
    return [ModelUse("student", student.name), ModelUse("encoder", student.encoder.name, student.encoder.revision)]
