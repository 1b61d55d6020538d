"""What every page that takes decisions needs: who is reviewing, what they have seen, and what they just did."""

from dataclasses import dataclass
from typing import Annotated
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from fastapi import Depends, Request

from ...review.articles import last_decision
from ...review.deciding import login_name
from ...review.log import find_decision
from ...schemas.decision import Decision, Number
from ...schemas.incident import Incident
from ...service.incidents import get_incident
from ..site import Site, ThisSite
from .forms import own_page

COOKIE = "eventwire_reviewer"
MAX_LINKS = 3


@dataclass(frozen=True, slots=True)
class Reviewer:
    name: str | None
    seen: int
    """The last decision's number, read before anything else on the page."""
    decided: Decision | None
    """The decision that led here."""
    page: str
    """This page's address, to come back to."""
    moved_to: list[Incident]
    """Where that decision moved events, other than here."""
    undo_to: str | None
    """Where undoing it leads, if the queue has gone on since."""


def name_of(request: Request, site: Site) -> str | None:
    """Without a token, only this machine's users reach the page, and most likely the one who started it."""
    default = None if site.settings.token else site.settings.reviewer or login_name()
    return unquote(request.cookies.get(COOKIE, "")).strip() or default


def with_parameters(address: str, **changes: object) -> str:
    """None removes one."""
    parts = urlsplit(address)
    kept = [(name, value) for name, value in parse_qsl(parts.query) if name not in changes]
    added = [(name, value) for name, value in changes.items() if value is not None]
    return parts._replace(query=urlencode([*kept, *added])).geturl()


def _reviewer(site: ThisSite, request: Request, decided: Number | None = None, undo_to: str | None = None) -> Reviewer:
    seen = last_decision(site.store)
    decision = find_decision(site.store, decided)
    page = with_parameters(f"{request.url.path}?{request.url.query}", decided=None, undo_to=None, edit=None)
    elsewhere = [key for key in decision.moved_to if request.url.path != f"/incidents/{key}"] if decision else []
    moved_to = [incident for key in elsewhere[:MAX_LINKS] if (incident := get_incident(site.store, key))]
    return Reviewer(name_of(request, site), seen, decision, page, moved_to, undo_to and own_page(undo_to))


ThisReviewer = Annotated[Reviewer, Depends(_reviewer)]
