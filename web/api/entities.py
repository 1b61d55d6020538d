"""Reading entities, and their incidents over time."""

from dataclasses import replace
from datetime import date
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from ...schemas.entity import Entity
from ...service import entities, incidents
from ..queries import Parameters, known_entity
from ..site import ThisSite
from .incidents import IncidentPage, IncidentQuery, page_of

router = APIRouter()


class NameQuery(Parameters, extra="forbid"):
    name: str = Field(max_length=300, description="A name or an alias, whole. Case and legal forms do not matter.")


class EntityList(BaseModel):
    items: list[Entity]


class EntityIncidents(IncidentPage):
    days: dict[date, int] = Field(description="How many were first reported on each day, over all pages.")


@router.get("/entities")
def find_entities(site: ThisSite, query: Annotated[NameQuery, Query()]) -> EntityList:
    """The entities that go by a name. A surname or initials may stand for several."""
    return EntityList(items=entities.find_entities(site.store, query.name))


@router.get("/entities/{id}")
def get_entity(site: ThisSite, id: str) -> Entity:
    """One entity. The id of an alias leads to it too, so the answer's `id` may differ."""
    return known_entity(site.store, id)


@router.get("/entities/{id}/incidents")
def list_entity_incidents(site: ThisSite, id: str, query: Annotated[IncidentQuery, Query()]) -> EntityIncidents:
    """The incidents in which an entity has a part under any of its names, newest first by their first report."""
    wanted = replace(query.filter, entities=[known_entity(site.store, id).id])
    return EntityIncidents(**dict(page_of(site.store, wanted, query)), days=incidents.count_by_day(site.store, wanted))
