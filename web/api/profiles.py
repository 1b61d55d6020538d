"""Reading profiles and snapshots. Only the command line changes them, since they name models and servers."""

from typing import Any

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field

from ...schemas.errors import ConfigurationError
from ...service.profiles import find_snapshot, snapshot_details, summaries
from ..site import ThisSite

router = APIRouter()


class ProfileItem(BaseModel):
    name: str
    schema_name: str
    implicit: bool = Field(description="Whether it was made for a command that named no profile.")
    feeds: int
    records: dict[str, int] = Field(description="Its current records, by the id of the snapshot that made them.")


class ProfileList(BaseModel):
    items: list[ProfileItem]


@router.get("/profiles")
def list_profiles(site: ThisSite) -> ProfileList:
    """The names that `profile` takes in other routes."""
    return ProfileList(
        items=[
            ProfileItem(
                name=summary.profile.name,
                schema_name=summary.profile.choices.event_schema().name,
                implicit=summary.profile.implicit,
                feeds=summary.feeds,
                records=summary.records,
            )
            for summary in summaries(site.store)
        ]
    )


@router.get("/snapshots/{id}")
def get_snapshot(site: ThisSite, id: str) -> dict[str, Any]:
    """What made a record: the schema, the models and their revisions, settings, prompts and Eventwire's version."""
    try:
        snapshot = find_snapshot(site.store, id)
    except ConfigurationError as error:
        raise HTTPException(404, str(error)) from None
    if snapshot is None:
        raise HTTPException(404, "No snapshot has this id.")
    return snapshot_details(snapshot)
