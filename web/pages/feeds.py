"""Where the news comes from: adding, pausing and removing feeds, and uploading files."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response, UploadFile
from pydantic import Field

from ...exports.wording import counted
from ...producers import uploads
from ...producers.feeds.discovery import read_opml
from ...producers.files.origin import Result
from ...schemas.document import Document
from ...schemas.errors import ConfigurationError, InputError
from ...service import feeds
from ...service.intake import take_in
from ...service.status import clock
from ..guard import MAX_API_BYTES, MAX_FORM_BYTES
from ..queries import Parameters
from ..rendering import render
from ..site import ThisSite
from . import notices
from .forms import File, Id, Name, chosen_files
from .notices import Notice

router = APIRouter()

MAX_FEEDS = 1000
"""In one form."""
FAULTS_SHOWN = 5

# A comma within an address is part of it.
_BETWEEN_ADDRESSES = re.compile(r"[,;]?(?:\s|$)|[,;](?=https?://)")
_ADVICE = {
    "choose one with --text-field": "type one under “A table's column of text”",
    "pass --date-order dmy or mdy": "choose Day first or Month first",
    "add them with `eventwire feeds import`": "choose it under “Add feeds”",
}
"""The readers' advice for a command, and the same for this page."""


class FeedsForm(Parameters):
    addresses: str = ""
    opml: File = None
    reader: Name = ""


class FilesForm(Parameters):
    files: list[UploadFile | str] = Field([])
    reader: Name = ""
    text_field: Name | None = None
    date_order: Literal["dmy", "mdy"] | None = None


@router.get("/feeds")
def feeds_page(request: Request) -> Response:
    return notices.forget(_page(request, notices.received(request)))


@router.post("/feeds")
def add(site: ThisSite, request: Request, form: Annotated[FeedsForm, Form()]) -> Response:
    """A typed feed that is there takes the chosen reader. An imported one stays as it is, as with `feeds import`."""
    typed = dict.fromkeys(filter(None, _BETWEEN_ADDRESSES.split(form.addresses)))
    try:
        listed = [url for name, data in chosen_files([form.opml]) for url in read_opml(data, name) if url not in typed]
        if not 0 < (count := len(typed) + len(listed)) <= MAX_FEEDS:
            advice = f"type an address or choose an OPML file, with up to {MAX_FEEDS:,} feeds at a time"
            raise InputError(f"The form has {counted(count, 'feed')}", advice)
        options = site.reception.feed_options(form.reader)
        results = [
            result
            for addresses, how in ((typed, options), (listed, replace(options, only_if_new=True)))
            for result in feeds.add_feeds(site.store, addresses, how, site.settings, takes_keys=False)
        ]
    except (ConfigurationError, InputError) as error:
        return refusal_page(request, 422, str(error))
    added = [result for result in results if not isinstance(result, InputError)]
    outcomes = Counter(feed.outcome for feed in added)
    said: list[Notice] = [("good", f"{outcome} {counted(count, 'feed')}") for outcome, count in outcomes.items()]
    said += _first_few("bad", [f"Not added: {result}" for result in results if isinstance(result, InputError)])
    said += _first_few("warn", list(dict.fromkeys(caution for feed in added for caution in feed.cautions)))
    return notices.redirect("/feeds", said) if added else _page(request, said, 422)


@router.post("/feeds/{feed_id}/{action}")
def change(site: ThisSite, feed_id: Id, action: Literal["pause", "resume", "remove"]) -> Response:
    try:
        said: list[Notice] = [("good", line) for line in feeds.change_feeds(site.store, [feed_id], action)]
    except InputError:
        said = [("warn", "This feed has been removed")]
    return notices.redirect("/feeds", said)


@router.post("/files")
def upload(site: ThisSite, request: Request, form: Annotated[FilesForm, Form()]) -> Response:
    settings = replace(site.settings, text_field=form.text_field, date_order=form.date_order)
    try:
        if not (files := chosen_files(form.files)):
            raise InputError("No file was sent", "choose one or more")
        targets = site.reception.targets(form.reader)
    except (ConfigurationError, InputError) as error:
        return refusal_page(request, 422, str(error))
    faults, is_new = [], dict[str, bool]()
    notes: dict[str, str] = {}

    def noting() -> Iterator[Result]:
        """Keeps the first note of each kind, such as that a date is ambiguous."""
        for result in uploads.read_uploads(files, settings):
            if isinstance(result, Document) and result.note:
                kind = re.sub(r"'.*?'|\d+", "", result.note)
                notes.setdefault(kind, f"In {result.source.rpartition('/')[2]}: {result.note}")
            yield result

    for batch in take_in(noting(), site.store, targets, None):
        for item in batch:
            if isinstance(item, InputError):
                faults.append(f"Not read: {item}")
            else:
                is_new[item.document_id] = is_new.get(item.document_id, False) or item.is_new
    if not is_new:
        return _page(request, _first_few("bad", faults), 422)
    new = sum(is_new.values())
    known = f"; {len(is_new) - new:,} already stored" if new < len(is_new) else ""
    remarks = _first_few("bad", faults) + _first_few("warn", list(notes.values()))
    return notices.redirect("/feeds", [("good", f"Queued {counted(new, 'article')}{known}"), *remarks])


def refusal_page(request: Request, status: int, problem: str) -> Response:
    """What was typed is not shown again, since an address may hold a key."""
    return _page(request, [("bad", problem)], status)


def _first_few(tone: Literal["warn", "bad"], texts: Sequence[str]) -> list[Notice]:
    more = [f"And {len(texts) - FAULTS_SHOWN:,} more"] if texts[FAULTS_SHOWN:] else []
    shown = texts[:FAULTS_SHOWN]
    for for_command, for_page in _ADVICE.items():
        shown = [text.replace(for_command, for_page) for text in shown]
    return [(tone, text) for text in (*shown, *more)]


def _page(request: Request, said: Sequence[Notice], status: int = 200) -> Response:
    site = request.app.state.site
    return render(
        request,
        "feeds",
        status,
        notices=said,
        feeds=feeds.list_feeds(site.store),
        now=clock(site.store),
        readers=site.reception.readers(),
        limits={"feeds": MAX_FEEDS, "form": MAX_FORM_BYTES, "upload": MAX_API_BYTES, "articles": uploads.MAX_DOCUMENTS},
    )
