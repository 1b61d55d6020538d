"""School closures and gifts, as a user might write it in a hurry."""

from dataclasses import dataclass
from typing import Literal


@dataclass
class SchoolClosure:
    """A school or college shuts, for a while or for good."""

    mention: str
    school: list[str]
    pupils: int | None  # number of students affected
    reason: Literal["weather", "illness", "money", "safety"] | None
    when: list[str]


@dataclass
class Donation:
    """Someone gives money to an institution."""

    mention: str
    donor: list[str]  # who gives
    recipient: list[str]
    amount: list[str]  # how much money
    purpose: list[str]  # what it is for
