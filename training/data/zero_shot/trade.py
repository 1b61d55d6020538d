"""A schema on recalls and fines, as a user might write it in a hurry."""

from dataclasses import dataclass


@dataclass
class Recall:
    """A maker or regulator withdraws a product from sale."""

    mention: str
    company: list[str]  # who recalls it
    product: list[str]  # what is recalled
    units: list[int]  # how many


@dataclass
class Fine:
    """A regulator orders a company to pay a penalty."""

    mention: str
    regulator: list[str]  # who imposes the fine
    company: list[str]  # who must pay
    amount: list[str]  # the size of the fine
