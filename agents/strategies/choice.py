"""From a snapshot to its strategy: the one place that reads `--strategy` and whether the model is local."""

from collections.abc import Collection
from dataclasses import replace

from ...schemas.errors import ConfigurationError
from ...settings.snapshot import Snapshot
from ..rules import default_rules
from .base import Strategy
from .baselines.strategy import BaselineStrategy, EmbeddingStrategy
from .local.strategy import LocalStrategy
from .paper import PaperStrategy, paper_rules
from .remote import RemoteStrategy
from .student.strategy import HandOverStrategy, StudentStrategy

REMOTE_MIN_CONFIDENCE = 0.4
"""docs/accuracy.md says how it was chosen."""


def resolved(snapshot: Snapshot, own_prompts: Collection[str], own_coding_model: bool) -> Snapshot:
    """A new snapshot with the values that its strategy decides. A stored snapshot keeps those that it has."""
    method = snapshot.method
    is_remote_default = method.strategy == "eventwire" and not snapshot.local
    wants_coder = method.separate_calls or own_coding_model or "planning" in own_prompts or "coding" in own_prompts
    if method.min_confidence is None:
        method = replace(method, min_confidence=REMOTE_MIN_CONFIDENCE if is_remote_default else 0.0)
    drafts = is_remote_default and not wants_coder
    wants_json = "planning_drafts" in own_prompts and "planning_code" not in own_prompts
    return snapshot.model_copy(update={"method": method, "drafts": drafts, "code_form": drafts and not wants_json})


def strategy_for(snapshot: Snapshot) -> Strategy:
    """Cheap, and needs no prompts: `templates` says which ones a new snapshot must hold."""
    rules = default_rules(snapshot.method)
    match snapshot.method.strategy:
        case "eventwire" if snapshot.student and snapshot.local:
            return StudentStrategy(snapshot, replace(rules, attempts=1), snapshot.student)
        case "eventwire" if snapshot.student:
            return HandOverStrategy(snapshot, rules, snapshot.student)
        case "eventwire":
            return (LocalStrategy if snapshot.local else RemoteStrategy)(snapshot, rules)
        case "paper":
            return (LocalStrategy if snapshot.local else PaperStrategy)(snapshot, paper_rules(rules))
        case "embedding":
            if not snapshot.local:
                raise ConfigurationError("--strategy embedding runs on the local model only; leave out --model")
            return EmbeddingStrategy(snapshot, rules)
        case _:
            return BaselineStrategy(snapshot, rules)
