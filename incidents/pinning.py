"""Bending an article's groups of mentions to the incidents that a reviewer has put them in."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce

from ..schemas.event import Event
from .article import Article
from .dating import Dating
from .grouping.features import features_of, joined
from .within_article import Group

Mention = tuple[Event, Dating]


def regrouped(groups: Sequence[Group], pins: Mapping[str, str], article: Article) -> list[Group]:
    """Mentions pinned to one incident become one group. An unpinned mention follows the nearest pinned in its own."""
    gathered: dict[object, tuple[Group, list[Mention]]] = {}
    heirs: dict[int, object] = {}
    for group in groups:
        pinned = [event for event in group.events if event.id in pins]
        for event, dating in zip(group.events, group.datings, strict=True):
            key = (_pin_of(event, pinned, pins), event.event_type, event.modality) if pinned else id(group)
            gathered.setdefault(key, (group, []))[1].append((event, dating))
            heirs.setdefault(id(group), key)
    made = {key: _group(first, mentions, article) for key, (first, mentions) in gathered.items()}
    for group in made.values():
        group.about = made[heirs[id(group.about)]] if group.about else None
    return sorted(made.values(), key=lambda group: group.start)


def _pin_of(event: Event, pinned: Sequence[Event], pins: Mapping[str, str]) -> str:
    return pins.get(event.id) or pins[min(pinned, key=lambda other: abs(other.trigger.start - event.trigger.start)).id]


def _group(first: Group, mentions: list[Mention], article: Article) -> Group:
    mentions.sort(key=lambda mention: (mention[0].trigger.start, mention[0].trigger.end, mention[0].id))
    features = (features_of(event, first.event_type, article.references, dating) for event, dating in mentions)
    return replace(
        first,
        events=[event for event, _ in mentions],
        datings=[dating for _, dating in mentions],
        features=reduce(joined, features),
    )
