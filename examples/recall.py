"""A schema of your own: `eventwire extract --schema examples/recall.py FILE`."""

from dataclasses import dataclass


@dataclass
class Recall:
    """A maker or regulator withdraws a product from sale."""

    mention: str
    company: list[str]  # who recalls it
    product: list[str]  # what is recalled
    units: list[int]  # how many
