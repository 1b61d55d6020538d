"""A list of incidents as an Atom feed. All its text is plain text."""

import uuid
from collections.abc import Sequence
from datetime import UTC, datetime
from xml.etree.ElementTree import Element, SubElement, tostring

from ..schemas.incident_detail import IncidentDetail
from .stix_objects import NAMESPACE
from .wording import ascii_link, evidence_of, one_line, outlet, roles_of, spaced, values_in


def feed_of(details: Sequence[IncidentDetail], page: str, query: str, own_address: str, scope: str) -> bytes:
    """`query` is the list's filters as its address has them, and `scope` the same in words."""
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    updated = max((detail.changed for detail in details), default=datetime(1970, 1, 1, tzinfo=UTC))
    _add(feed, id=uuid.uuid5(NAMESPACE, f"feed {query}").urn, title=f"Eventwire. {scope}", updated=_time(updated))
    _add(SubElement(feed, "author"), name="Eventwire")
    SubElement(feed, "link", rel="self", type="application/atom+xml", href=own_address)
    SubElement(feed, "link", rel="alternate", type="text/html", href=f"{page}/?{query}")
    for detail in details:
        _add_entry(SubElement(feed, "entry"), detail, page)
    document: bytes = tostring(feed, encoding="utf-8", xml_declaration=True)
    return document


def _add_entry(entry: Element, detail: IncidentDetail, page: str) -> None:
    incident = detail.incident
    values = [
        f"{spaced(role.name)}: {', '.join(found[:3])}"
        for role in roles_of(detail)
        if (found := values_in(detail, role))
    ]
    evidence = evidence_of(detail, [incident.sentence])
    outlets = ", ".join(dict.fromkeys(map(outlet, detail.quotes)))
    _add(
        entry,
        id=uuid.uuid5(NAMESPACE, f"entry {incident.id}").urn,
        title=incident.title + ("" if incident.modality == "actual" else f" ({incident.modality})"),
        published=_time(incident.first_reported),
        updated=_time(detail.changed),
        summary=" · ".join([f"“{incident.sentence}”", *values, *evidence, f"Source: {outlets}"]),
    )
    SubElement(entry, "category", term=one_line(incident.event_type))
    SubElement(entry, "link", rel="alternate", type="text/html", href=f"{page}/incidents/{incident.id}")
    for quote in detail.quotes:
        if link := ascii_link(quote.url):
            SubElement(entry, "link", rel="via", href=link, title=one_line(quote.title or outlet(quote), 200))


def _add(parent: Element, **children: str) -> None:
    for tag, text in children.items():
        SubElement(parent, tag).text = one_line(text, 4000)


def _time(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds")
