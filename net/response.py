"""A whole answer from a server."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http.client import responses

from .errors import BadStatus


@dataclass(frozen=True)
class Response:
    url: str
    """Where the answer came from, after redirects."""
    status: int
    headers: Mapping[str, str]
    """Names are in lower case."""
    body: bytes
    moved_to: str | None = None
    """The address to use from now on, if the first redirects were permanent."""

    @property
    def media_type(self) -> str:
        return self.headers.get("content-type", "").partition(";")[0].strip().lower()

    @property
    def charset(self) -> str | None:
        match = re.search(r"charset\s*=\s*[\"']?([\w.:-]+)", self.headers.get("content-type", ""), re.IGNORECASE)
        return match[1] if match else None

    @property
    def retry_after(self) -> float | None:
        """The seconds that `Retry-After` asks for, given as a number or a date."""
        value = self.headers.get("retry-after", "").strip()
        return float(value) if re.fullmatch(r"[0-9]{1,18}(\.[0-9]+)?", value) else self._seconds_until(value)

    @property
    def fresh_for(self) -> float | None:
        """The seconds for which the server says that this answer holds: `max-age`, or else `Expires`."""
        control = self.headers.get("cache-control", "").lower()
        if "no-cache" in control or "no-store" in control:
            return None
        if match := re.search(r'(?<![\w-])max-age\s*=\s*"?([0-9]{1,18})', control):
            age = re.fullmatch(r"[0-9]{1,18}", self.headers.get("age", ""))
            return max(0.0, float(match[1]) - (float(age[0]) if age else 0))
        return self._seconds_until(self.headers.get("expires", ""))

    def raise_for_status(self) -> "Response":
        if 200 <= self.status < 300:
            return self
        cause = f"the server answered {self.status} {responses.get(self.status, '')}".strip()
        raise BadStatus(self.url, cause, self.status, self.retry_after)

    def _seconds_until(self, value: str) -> float | None:
        # Measured from the server's own clock, which may be wrong.
        then, now = _date(value), _date(self.headers.get("date", "")) or datetime.now(UTC)
        return max(0.0, (then - now).total_seconds()) if then else None


def _date(value: str) -> datetime | None:
    try:
        date = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)
