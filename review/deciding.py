"""Making a decision: one transaction checks it, logs it, and changes all that follows from it."""

import getpass
from dataclasses import replace
from functools import partial

from ..alerts.matching import raise_alerts_for
from ..schemas.decision import (
    Add,
    Alias,
    Complete,
    Correct,
    Decision,
    Dismiss,
    Join,
    Judge,
    Request,
    SetNews,
    SetSubject,
    Split,
    Undo,
)
from ..schemas.errors import Conflict, InputError
from ..schemas.queries import DecisionFilter
from ..store.database import Connection, Store
from ..store.incidents import entities, incidents
from ..store.review import decisions, rulings
from . import aliases, conflicts, events, happenings, membership
from .applying import republish
from .articles import ArticleReader, ReviewedArticle
from .log import decision_numbered, entry_numbered
from .proposal import Proposal, check_size, ruling_on


def decide(store: Store, request: Request) -> Decision:
    """Raises InputError or Conflict, and has then changed nothing."""
    return store.run(partial(_decide, request=request))


def login_name() -> str | None:
    """None for a user without one, as in many containers."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return None


def _decide(connection: Connection, request: Request) -> Decision:
    incidents.lock(connection)
    incidents.reserve(connection, 1)  # a page that is cached by the last change is made again
    reader = ArticleReader(connection)
    proposal = _proposal(reader, request)
    conflicts.check_unseen(connection, request, proposal.rulings)
    return _carry_out(reader, request, proposal)


def _proposal(reader: ArticleReader, request: Request) -> Proposal:
    match request:
        case Correct():
            return events.correct(_undisturbed(reader, request), request)
        case Add():
            return events.add(reader.asked_for(request), request, decisions.last_number(reader.connection))
        case Judge():
            return events.judge(reader.asked_for(request), request)
        case Complete():
            return events.complete(reader.asked_for(request))
        case Dismiss():
            return membership.dismiss(reader, request)
        case Join():
            return membership.join(reader, request)
        case Split():
            return membership.split(reader, request, decisions.last_number(reader.connection))
        case SetSubject():
            return happenings.set_subject(reader, request)
        case SetNews():
            return happenings.set_news(reader, request)
        case Alias():
            return aliases.declare(reader.connection, request)
        case Undo():
            return _undo(reader, request)


def _undisturbed(reader: ArticleReader, request: Correct) -> ReviewedArticle:
    """A conflict is reported first, since it may be why a correction no longer makes sense."""
    reviewed = reader.asked_for(request)
    conflicts.check_unseen(reader.connection, request, [ruling_on(reviewed, reviewed.find(request.event), "change")])
    return reviewed


def _undo(reader: ArticleReader, request: Undo) -> Proposal:
    connection = reader.connection
    if request.decision is not None:
        entry = entry_numbered(connection, request.decision)
    elif last := decisions.entries(connection, DecisionFilter(standing=True), 1):
        entry = last[0]
    else:
        raise InputError("undo", "no decision stands")
    if entry.kind == "undo":
        raise InputError(f"decision {entry.number}", "it is an undo; make the first decision again instead")
    if entry.undone_by:
        by = entry_numbered(connection, entry.undone_by).reviewer
        raise Conflict(f"{by} has undone decision {entry.number} already, in decision {entry.undone_by}.")
    undone = rulings.of_decision(connection, entry.number)
    conflicts.check_undo(connection, entry.number, undone)
    proposal = Proposal()
    if entry.kind == "alias":
        proposal = aliases.take_back(connection, entry)
    elif entry.kind == "correct":
        reviewed_articles = filter(None, map(reader.published, {filed.article for filed in undone}))
        corrected = undone[0].ruling.event_id
        homes = (
            reviewed.home(item)
            for reviewed in reviewed_articles
            for item in reviewed.review.judged
            if item.event.id == corrected
        )
        proposal = Proposal(loosened={home or "" for home in homes})
    moved = [filed for filed in undone if filed.ruling.action == "moved"]
    changed = [filed.article for filed in undone if filed.ruling.action != "pin"]
    return replace(
        proposal,
        articles=list(dict.fromkeys([*changed, *proposal.articles])),
        returned={(filed.article, filed.ruling.event_id): filed.ruling.incident or "" for filed in moved},
        incident=entry.incident,
        undoes=entry.number,
    )


def _carry_out(reader: ArticleReader, request: Request, proposal: Proposal) -> Decision:
    connection = reader.connection
    check_size(request.kind, len(proposal.articles))
    before = [reviewed for article in proposal.articles if (reviewed := reader.published(article))]
    check_size(request.kind, len(before), sum(len(reviewed.extracted) for reviewed in before))
    number = decisions.begin(connection, request.reviewer, request.kind, proposal.undoes)
    decisions.overrule(connection, proposal.overrules, number)
    rulings.add(connection, number, proposal.rulings)
    entities.count_spellings(connection, proposal.spellings)
    revived = entry_numbered(connection, proposal.undoes).effects.retired if proposal.undoes else {}
    outcome = republish(reader, before, proposal, revived)
    # A join, a split or an undo only rearranges what the watchlists have heard of.
    is_news = request.kind in ("correct", "add", "subject", "news", "alias")
    former = {event.incident_id for old in before for event in old.published.values() if event.incident_id}
    raise_alerts_for(connection, set(outcome.homes.values()), former, is_news)
    own = rulings.of_decision(connection, proposal.undoes) if proposal.undoes else list(proposal.rulings)
    if not proposal.undoes:
        rulings.add(connection, number, outcome.moved)
    on_one_event = request.kind in ("correct", "add", "mark")
    incident_id = outcome.homes.get(own[0].ruling.event_id) if on_one_event else proposal.incident
    effects = proposal.effects.model_copy(update={"retired": outcome.retired, "moved_to": outcome.moved_to})
    decisions.finish(connection, number, incident_id, effects)
    return decision_numbered(connection, number)
