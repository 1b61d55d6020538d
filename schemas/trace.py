"""What each step did on the way to a document's events. It is stored, so a field can be added but not renamed."""

from typing import Any, Literal

from .event import Modality
from .value import Value

Action = Literal["accept", "patch", "fallback", "salvage", "give up"]


class HypothesisTrace(Value):
    trigger: str
    event_type: str
    confidence: float
    rationale: str
    modality: Modality | None
    places: tuple[tuple[int, int], ...]
    happening: str | None = None


class AttemptTrace(Value):
    """Which attempt at which hypothesis of which mention, each counted from 1."""

    mention: int
    hypothesis: int
    attempt: int
    trigger: str
    event_type: str

    @property
    def retry(self) -> Literal["patch", "fallback"] | None:
        """Why this is not the mention's first attempt."""
        if self.attempt > 1:
            return "patch"
        return "fallback" if self.hypothesis > 1 else None


class VerdictTrace(AttemptTrace):
    action: Action
    diagnostics: tuple[str, ...]


class Trace(Value):
    """What one step wrote. The fields of other stages are None."""

    window: tuple[int, int] | None = None
    # Retrieval
    windows: int | None = None
    skipped: tuple[tuple[int, int], ...] | None = None
    """The windows that the screen left out."""
    # Planning
    mentions: tuple[tuple[HypothesisTrace, ...], ...] | None = None
    notes: tuple[str, ...] | None = None
    # Coding
    attempts: tuple[AttemptTrace, ...] | None = None
    code: str | None = None
    # Verification
    verdicts: tuple[VerdictTrace, ...] | None = None


class StepTrace(Trace):
    """A step, finished or not, with what it wrote."""

    step: str
    stage: str
    state: str
    error: str | None

    def before(self, written: dict[str, Any]) -> "StepTrace":
        """The stage that handed on to this one, and is stored with it. Coding's attempts are those of the verdicts."""
        if self.stage == "verify":
            attempts = [verdict.model_dump(include=set(AttemptTrace.model_fields)) for verdict in self.verdicts or ()]
            written = written | {"window": self.window, "attempts": attempts}
        stage = "code" if self.stage == "verify" else "retrieve"
        return StepTrace(step=f"{self.step}.{stage}", stage=stage, state="done", error=None, **written)

    def as_json(self) -> dict[str, Any]:
        """Without the fields of other stages."""
        own = {"step": self.step, "stage": self.stage, "state": self.state, "error": self.error}
        return own | self.model_dump(mode="json", exclude_defaults=True)
