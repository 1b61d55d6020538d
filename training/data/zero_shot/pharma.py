"""A schema on public health, as a user might write it in a hurry."""

from dataclasses import dataclass


@dataclass
class DrugApproval:
    """A health authority approves a medicine for use."""

    mention: str
    authority: list[str]  # the agency that approves
    drug: list[str]  # the medicine
    disease: list[str]  # the condition that it treats


@dataclass
class Outbreak:
    """A disease spreads among people or animals in some place."""

    mention: str
    disease: list[str]  # name of the disease
    place: list[str]  # where
    cases: list[int]  # number of cases
