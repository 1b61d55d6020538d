"""Dates and times in a command's options."""

from datetime import UTC, date, datetime, timedelta

from ..schemas.errors import ConfigurationError


def read_moment(flag: str, text: str, day_ends: bool = False) -> datetime:
    """In UTC unless it says. With `day_ends`, a day without a time stands for its end."""
    try:
        moment = datetime.fromisoformat(text)
        if day_ends and len(text) <= len(date.min.isoformat()):
            moment += timedelta(days=1)
    except (ValueError, OverflowError):
        raise ConfigurationError(f"{flag} {text!r}: write a date as 2026-03-16 or 2026-03-16T09:00Z") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
