"""`eventwire review`: the queue, an article's events, the log and the export."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from ..settings.all import Settings
from .options import store_of, uses
from .output import opened
from .terminal import counted, plain, say

if TYPE_CHECKING:
    from ..review.queue import Item

reading = uses("db", "log_level", "output")

Document = Annotated[str, typer.Argument(metavar="DOCUMENT", help="Its id, as for `show`.")]
Profile = Annotated[str | None, typer.Option(metavar="NAME", help="Needed if the document has several.")]
OneProfile = Annotated[str | None, typer.Option(metavar="NAME", help="Only this profile.")]
Json = Annotated[bool, typer.Option("--json", help="Print what the API gives, a line for each.")]
Count = Annotated[int, typer.Option(min=1, max=500, metavar="N", help="How many.")]


@reading
def queue(settings: Settings, limit: Count = 20, profile: OneProfile = None, as_json: Json = False) -> None:
    """List the least certain events that nobody has judged, those on watched names first."""
    from ..review.queue import least_certain

    with store_of(settings) as store:
        items = least_certain(store, profile, limit)
    _print_items(settings, items, as_json)
    if not items:
        say("No event waits for review.")


@reading
def sample(
    settings: Settings,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="The same seed draws the same events.")] = 1,
    size: Count = 50,
    profile: OneProfile = None,
    last_record: Annotated[
        int | None, typer.Option(min=0, max=2**53, metavar="N", help="Leave out the articles stored after this one.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List a random sample of events, and say how many of those judged so far were right."""
    from ..review import queue

    with store_of(settings) as store:
        drawn = queue.sample(store, seed, size, profile, last_record)
    _print_items(settings, drawn.items, as_json)
    verdicts = f"{drawn.right} right, {drawn.corrected} corrected, {drawn.wrong} wrong"
    say(f"Judged {drawn.judged} of {len(drawn.items)}, in order: {verdicts}.")
    if drawn.interval:
        low, high = drawn.interval
        say(f"Wholly right: {drawn.right / drawn.judged:.0%} (95% interval {low:.0%} to {high:.0%}).")
    say(f"--seed {seed} --last-record {drawn.last_record} draws these again, whatever arrives.")


@reading
def show(settings: Settings, document: Document, profile: Profile = None) -> None:
    """Print an article's events with their ids, the removed ones too."""
    from ..review.articles import current_reviewed
    from .drawing import console, print_event

    with store_of(settings) as store:
        reviewed = current_reviewed(store, document, profile)
    with opened(settings) as file:
        out = console(file)
        state = "  fully reviewed" if reviewed.review.complete else ""
        out.print(
            f"{plain(reviewed.document.title or 'Untitled')}  {reviewed.document.document_id[:12]}{state}", style="bold"
        )
        for item in reviewed.review.judged:
            event = reviewed.shown(item)
            place = f"removed: {item.removal}" if item.removal else f"incident {(event.incident_id or 'none')[:12]}"
            out.print(
                f"\nevent {event.id[:12]}  at {event.trigger.start}  {place}", style="red" if item.removal else "dim"
            )
            print_event(out, event, reviewed.text)


@reading
def log(
    settings: Settings,
    limit: Annotated[int | None, typer.Option(min=1, max=10**9, metavar="N", help="Only the last N.")] = None,
    document: Annotated[str | None, typer.Option(metavar="ID", help="Only those on this document.")] = None,
    by: Annotated[str | None, typer.Option(metavar="NAME", help="Only this reviewer's.")] = None,
    as_json: Json = False,
) -> None:
    """List the decisions, oldest first."""
    from ..review.log import list_decisions
    from ..schemas.queries import DecisionFilter
    from ..service.records import find_document

    with store_of(settings) as store:
        wanted = DecisionFilter(document=document and find_document(store, document), reviewer=by)
        found = list_decisions(store, wanted, limit)
    with opened(settings) as file:
        for decision in reversed(found):
            undone = f" (undone by {decision.undone_by})" if decision.undone_by else ""
            signature = f"{decision.time:%Y-%m-%d %H:%M}Z  {decision.reviewer}"
            line = f"{decision.number:>4}  {signature}  {decision.summary}{undone}"
            print(decision.model_dump_json() if as_json else plain(line), file=file)
    if not found:
        say("No decisions.")


@reading
def export(
    settings: Settings,
    profile: OneProfile = None,
    complete: Annotated[bool, typer.Option("--complete", help="Only fully reviewed articles.")] = False,
) -> None:
    """Write the reviewed articles as JSON Lines that `eval` reads as labels."""
    from ..review.labels import reviewed_articles

    count = whole = 0
    with store_of(settings) as store, opened(settings) as file:
        for article in reviewed_articles(store, profile):
            if article.complete or not complete:
                print(json.dumps(article.as_labels(), ensure_ascii=False), file=file)
                count, whole = count + 1, whole + article.complete
    say(f"Exported {counted(count, 'article')}, {whole:,} of them fully reviewed.")


def _print_items(settings: Settings, items: "list[Item]", as_json: bool) -> None:
    from .drawing import console, print_table

    rows = [
        [
            item.document_id[:12],
            item.event.id[:12],
            item.verdict or f"{item.event.confidence:.2f}{' watched' if item.watched else ''}",
            f"{item.event.event_type} “{item.event.trigger.text}”",
            item.sentence[:200],
        ]
        for item in items
    ]
    with opened(settings) as file:
        if as_json:
            file.writelines(item.model_dump_json() + "\n" for item in items)
        elif items:
            print_table(console(file), "", ["Document", "Event", "Confidence", "Found", "Sentence"], rows)
