"""Errors, by what the caller does next: stop, skip one input, reschedule, or fail one document."""

from .model import ModelId


class EventwireError(Exception):
    """The base of every error that Eventwire raises on purpose. Its message is written for the user."""


class ConfigurationError(EventwireError):
    """Nothing can run until the user changes something. The command exits with 2."""


class NotFound(ConfigurationError):
    """The store has nothing of the name that was given."""


class SchemaError(ConfigurationError):
    """A faulty schema. The message gives file, line and cause."""


class InputError(EventwireError):
    """One file, row or address cannot be read. The rest goes on."""

    def __init__(self, where: str, cause: str) -> None:
        super().__init__(f"{where}: {cause}")
        self.where = where
        self.cause = cause


class Conflict(EventwireError):
    """A decision was not made, because what it concerns has changed since its reviewer looked."""

    def __init__(self, message: str, decision: int | None = None) -> None:
        super().__init__(message)
        self.decision = decision
        """The one that stands in the way, if any does."""


class StoreUnavailable(EventwireError):
    """The database cannot be reached just now."""


class Postponed(EventwireError):
    """The step cannot run now, through no fault of its own. It is rescheduled and uses no attempt."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after
        self.model: ModelId | None = None
        """The model that the step waits for, if it waits for one."""


class ModelUnavailable(Postponed):
    """A connection error, a timeout, a 5xx or a malformed reply."""


class ModelThrottled(ModelUnavailable):
    """A 429."""


class ModelTimedOut(ModelUnavailable):
    """The server was silent for too long."""


class ModelDenied(Postponed, ConfigurationError):
    """The key, the model's name or the quota is wrong: every call fails until the user acts."""


class DocumentFailure(EventwireError):
    """The model will not or cannot answer for this text. Other documents are unaffected."""


class ContextOverflow(DocumentFailure):
    """The prompt does not fit the model's context. A smaller window may."""
