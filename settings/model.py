"""Settings that choose a model and say how it may be used."""

from dataclasses import dataclass

from .option import option


@dataclass(frozen=True, kw_only=True)
class ModelSettings:
    """Model"""

    model: str | None = option(None, "A model on an OpenAI-compatible server. Default: the local one.", metavar="NAME")
    base_url: str | None = option(None, "The model server's address. Default: OPENAI_BASE_URL.", metavar="URL")
    student: str | None = option(
        None, "A student from `train`, or `casie`. With --model it answers what it is sure of.", metavar="FOLDER"
    )
    retrieval_model: str | None = option(None, "Another model on the same server, for retrieval.", metavar="NAME")
    planning_model: str | None = option(None, "Likewise for planning.", metavar="NAME")
    coding_model: str | None = option(None, "Likewise for coding.", metavar="NAME")
    verification_model: str | None = option(None, "Likewise for verification.", metavar="NAME")


@dataclass(frozen=True, kw_only=True)
class LimitSettings:
    """Limits and cost"""

    concurrency: int = option(16, "The most calls in flight to each remote model from this process.", ge=1, le=1024)
    model_timeout: float = option(180.0, "Seconds that a model call may go without a sign of life.", gt=0)
    extra_body: str | None = option(None, "A JSON object to add to every request. It is never stored.", metavar="JSON")
    patience: float = option(120.0, "Seconds of model outage after which a one-off command stops.", gt=0)
    requests_per_minute: int | None = option(None, "A limit for each model, across all workers.", ge=1)
    tokens_per_minute: int | None = option(None, "A limit for each model, across all workers.", ge=1)
    prompt_price: float = option(0.0, "Price of a million prompt tokens.", ge=0)
    completion_price: float = option(0.0, "Price of a million completion tokens.", ge=0)
    cached_price: float | None = option(None, "Price of a million cached prompt tokens. Default: as uncached.", ge=0)
    model_price: tuple[str, ...] = option(
        (), "One model's own prices. Repeatable.", metavar="NAME=PROMPT/COMPLETION[/CACHED]"
    )
    daily_budget: float | None = option(None, "Pause until midnight UTC once this much is spent.", ge=0)
