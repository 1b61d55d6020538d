"""Settings that decide what is extracted. They are stored with the work; changing one is new work."""

from dataclasses import dataclass
from typing import Literal

from .option import option

Strategy = Literal["eventwire", "paper", "direct", "guideline", "decompose", "chatie", "embedding"]
Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]
Ablation = Literal["retrieval", "rationales", "verification", "structural"]


@dataclass(frozen=True, kw_only=True)
class MethodSettings:
    """Method"""

    strategy: Strategy = option(
        "eventwire", "`eventwire` finds every event, `paper` is the paper's algorithm, the rest are baselines."
    )
    hypotheses: int = option(3, "Hypotheses tried for each mention (the paper's k).", short="-k", ge=1, le=10)
    attempts: int = option(3, "Coding attempts for each hypothesis (the paper's t).", short="-t", ge=1, le=10)
    batch_size: int = option(50, "Hypotheses in one coding call; 1 is the paper's form.", ge=1, le=200)
    window_size: int = option(12_000, "Characters in a window.", ge=100, le=500_000)
    max_types: int = option(20, "Event types defined in one planning prompt; retrieval picks them.", ge=1, le=1000)
    without: tuple[Ablation, ...] = option((), "Leave out a part of the method (an ablation). Repeatable.")
    min_confidence: float | None = option(
        None, "Leave out events below this confidence. Default: 0.4 when a remote model extracts, else 0.", ge=0, le=1
    )
    separate_calls: bool = option(False, "Plan, code and verify in a remote call each, for a weak model.")
    screen: bool = option(False, "Skip windows that match no event type before any remote call. Can lose events.")
    zero_shot: bool = option(False, "Use no student, not even the built-in one of `news` or `casie`.")
    student_certainty: float = option(
        0.7, "A student beside --model hands on the windows that it is less certain of.", ge=0, le=1
    )
    temperature: float | None = option(
        None, "A remote model's temperature. Default: 0 where it is accepted.", ge=0, le=2
    )
    reasoning_effort: Effort | None = option(None, "How long a remote model reasons. Default: its own choice.")


@dataclass(frozen=True, kw_only=True)
class TaskSettings:
    """What to extract"""

    profile: tuple[str, ...] = option((), "A stored profile, in place of a schema. Repeatable.", metavar="NAME")
    schema: str = option("news", "A built-in schema, or a Python or YAML file.", metavar="NAME|FILE")
    prompts: str | None = option(None, "A folder of templates that replace the agents' own.", metavar="FOLDER")
