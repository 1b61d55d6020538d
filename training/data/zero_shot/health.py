"""Outbreaks and recalls, as a user might write it in a hurry."""

from dataclasses import dataclass
from typing import Literal


@dataclass
class Outbreak:
    """Cases of an infectious disease are reported somewhere."""

    mention: str
    disease: list[str]
    place: list[str]
    cases: int | None  # how many people fell ill
    deaths: int | None  # how many died


@dataclass
class FoodRecall:
    """Food is taken off sale for safety reasons."""

    mention: str
    brand: list[str]  # the maker or shop
    product: list[str]  # the food
    problem: Literal["bacteria", "allergen", "foreign_object"] | None  # what is wrong with it
    date: list[str]
