"""Why a request gave no usable answer."""

from ..schemas.errors import InputError
from .urls import redact


class FetchError(InputError):
    """A request failed. The message holds the address without its credentials."""

    def __init__(self, url: str, cause: str) -> None:
        super().__init__(redact(url), cause)


class Refused(FetchError):
    """A guard forbids the request. Trying again changes nothing."""


class Unreachable(FetchError):
    """The host gave no answer, or none in time."""


class TimedOut(Unreachable):
    """The host might yet have answered."""


class BadStatus(FetchError):
    """The host answered with something other than success."""

    def __init__(self, url: str, cause: str, status: int, retry_after: float | None) -> None:
        super().__init__(url, cause)
        self.status = status
        self.retry_after = retry_after
