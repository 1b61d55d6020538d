"""A schema on sport, as a user might write it in a hurry."""

from dataclasses import dataclass


@dataclass
class Transfer:
    """A football club signs a player from another club."""

    mention: str
    player: list[str]  # the player who moves
    buyer: list[str]  # the club that signs the player
    seller: list[str]  # the club that the player leaves
    fee: list[str]  # the transfer fee


@dataclass
class Injury:
    """An athlete gets hurt."""

    mention: str
    athlete: list[str]  # who is injured
    body_part: list[str]  # which part of the body


@dataclass
class Victory:
    """A team wins a match against another."""

    mention: str
    winner: list[str]
    loser: list[str]
    score: list[str]
