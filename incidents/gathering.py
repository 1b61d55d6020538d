"""A second look at an article's groups. One misread argument starts a group, which the whole article then explains."""

from collections.abc import Sequence
from dataclasses import replace

from ..schemas.incident import Name
from ..schemas.ontology import Role
from .article import Article
from .entities.names import likeness
from .entities.roles import deciding_roles, leading_role, sides_of
from .grouping.features import joined, named, without_names
from .sides import misplaced
from .subjects import Subjects
from .within_article import LOOK_BACK, Group, may_gather, parties_differ


def gathered(groups: Sequence[Group], article: Article) -> list[Group]:
    """With each aside that is about the main story's parties taken into it, unless something tells the two apart."""
    subjects = Subjects(groups, article)
    heirs: dict[int, Group] = {}
    for group in groups:
        main = subjects.main_of(group)
        if main and main is not group and may_gather(main, group) and _have_one_cast(main, group, subjects, article):
            heirs[id(group)] = main
            main.events += group.events
            main.datings += group.datings
            main.features = joined(main.features, group.features)
    for group in groups:
        group.about = heirs.get(id(group.about), group.about)
    for main in {id(main): main for main in heirs.values()}.values():
        mentions = sorted(zip(main.events, main.datings, strict=True), key=lambda mention: mention[0].trigger.start)
        main.events, main.datings = [event for event, _ in mentions], [dating for _, dating in mentions]
    return sorted((group for group in groups if id(group) not in heirs), key=lambda group: group.start)


def _have_one_cast(main: Group, aside: Group, subjects: Subjects, article: Article) -> bool:
    if not parties_differ(main, aside, article):
        ours, theirs = _leading_name(main, subjects), _leading_name(aside, subjects)
        return bool(ours and theirs and likeness(ours, theirs) == "same")
    return _differ_by_a_slip(main, aside, article)


def _differ_by_a_slip(main: Group, aside: Group, article: Article) -> bool:
    """Whether the parties agree once those are left out that a surer mention contradicts, or that are no party."""
    ours, theirs = _parties(main, article), _parties(aside, article)
    sides = sides_of(main.event_type)
    for role, names in ours.items():
        known = [name for side in sides for name in ours.get(side, ())] if role in sides else names
        if names and not all(any(likeness(name.words, other.words) for other in known) for name in theirs[role]):
            return False
        if 0 < len(theirs[role]) < len(names) and not sides:
            return False  # "Acme and Globex" never joins Acme to Globex
    return any(ours.values()) or any(theirs.values())


def _parties(group: Group, article: Article) -> dict[Role, list[Name]]:
    wrong = misplaced(replace(group, events=group.events[:LOOK_BACK]), article.references)
    features = without_names(group.features, wrong)
    return {
        role: [name for name in named(features, role.name) if role.kind != "party" or article.may_be_a_party(name.key)]
        for role in deciding_roles(group.event_type)
    }


def _leading_name(group: Group, subjects: Subjects) -> tuple[str, ...] | None:
    role = leading_role(group.event_type)
    if role and (names := named(group.features, role.name)):
        return names[0].words
    subject = subjects.of(group)
    return subject.member.words if subject else None
