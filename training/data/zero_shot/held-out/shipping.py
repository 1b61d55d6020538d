"""Accidents and seizures at sea, as a user might write it in a hurry."""

from dataclasses import dataclass
from typing import Literal


@dataclass
class ShipAccident:
    """A vessel has an accident at sea or in port."""

    mention: str
    vessel: list[str]  # the ship
    location: list[str]
    rescued: int | None  # how many people were rescued
    kind: Literal["collision", "grounding", "fire", "sinking"] | None


@dataclass
class CargoSeizure:
    """Authorities confiscate illegal goods."""

    mention: str
    authority: list[str]
    goods: list[str]  # what was taken
    arrests: int | None  # people arrested
    date: list[str]
