"""From a snapshot to its strategy: the one place that reads `--strategy` and whether the model is local."""

from ...schemas.errors import ConfigurationError
from ...settings.snapshot import Snapshot
from ..rules import default_rules
from .base import Strategy
from .baselines.strategy import BaselineStrategy, EmbeddingStrategy
from .local.strategy import LocalStrategy
from .paper import PaperStrategy, paper_rules
from .remote import RemoteStrategy


def strategy_for(snapshot: Snapshot) -> Strategy:
    """Cheap, and needs no prompts: `templates` says which ones a new snapshot must hold."""
    rules = default_rules(snapshot.method)
    match snapshot.method.strategy:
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
