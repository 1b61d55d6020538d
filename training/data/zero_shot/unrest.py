"""A codebook of protests and violence, as a researcher might write it in a hurry."""

from dataclasses import dataclass
from typing import Literal


@dataclass
class Demonstration:
    """People gather in public to protest."""

    mention: str
    group: list[str]  # who protests
    issue: list[str]  # what it is about
    crowd: int | None  # number of participants
    location: list[str]


@dataclass
class Violence:
    """Someone physically attacks other people."""

    mention: str
    perpetrator: list[str]
    target: list[str]  # who was attacked
    deaths: int | None  # people killed, never an age
    injuries: int | None
    weapon: Literal["firearm", "knife", "explosive", "vehicle", "other"] | None
    location: list[str]
