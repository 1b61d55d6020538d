"""A schema on launches and power cuts, as a user might write it in a hurry."""

from dataclasses import dataclass


@dataclass
class Launch:
    """A rocket carries a satellite or spacecraft into space."""

    mention: str
    operator: list[str]  # who launches it
    payload: list[str]  # what is carried
    site: list[str]  # the launch site
    date: list[str]  # when


@dataclass
class PowerOutage:
    """Homes or businesses lose electricity."""

    mention: str
    area: list[str]  # the area affected
    customers: list[int]  # how many customers lost power
    cause: list[str]  # what caused it
