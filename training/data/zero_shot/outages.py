"""Service outages and what they cost, as a user might write it in a hurry."""

from dataclasses import dataclass
from typing import Literal


@dataclass
class Outage:
    """A service or network stops working."""

    mention: str
    service: list[str]  # what went down
    cause: list[str]  # why
    users: int | None  # how many customers were affected
    sector: Literal["power", "telecom", "banking", "transport", "other"] | None


@dataclass
class Loss:
    """A business loses money because of something."""

    mention: str
    company: list[str]
    amount: list[str]  # money lost
    reason: list[str]  # what caused the loss
