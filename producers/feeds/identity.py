"""Which entry of the last polls an entry is. Pure.

No one field can be trusted: guids are regenerated, reused or missing, and links may all lead to the home page.
So entries are matched in rounds, surest evidence first, and each remembered entry is claimed at most once.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from ...net.urls import page_key, web_link
from ...schemas.feed import Entry, Seen
from ...schemas.value import digest
from ...text.similarity import ComparableText, likeness

READER = 2
"""The version of the rules by which markup becomes an entry's text. Raise it when they change, or every entry that
is then read differently will seem edited, and be paid for again."""

_ALIKE = 0.35
_ALIKE_REREAD = 0.2
"""Lower, since one word that is now spelled rightly changes most of a short text's sketch."""
_MAX_NAMES = 200


@dataclass(frozen=True, eq=False)
class Marks:
    """The digests by which an entry is looked up."""

    entry: Entry
    guid: str | None
    link: str | None
    title: str | None
    content: str

    @cached_property
    def wording(self) -> ComparableText:
        return ComparableText(self.entry.text or self.entry.title or "")

    def seen(self, key: str) -> Seen:
        return Seen(
            key=key,
            guid=self.guid,
            link=self.link,
            title=self.title,
            content=self.content,
            published=self.entry.published,
            updated=self.entry.updated,
            sketch=self.wording.sketch,
            names=self.wording.names[:_MAX_NAMES],
            reader=READER,
        )


@dataclass(frozen=True)
class Match:
    marks: Marks
    key: str
    before: Seen | None
    """None for a new entry."""


def mark(entries: Sequence[Entry], home: str | None = None) -> list[Marks]:
    """Each entry's digests. An entry that the feed lists twice is kept once, in its newest version."""
    listed: dict[object, Marks] = {}
    for entry in entries:
        marks = _marks(entry, home)
        versioned = marks.guid and marks.link and entry.title and entry.updated
        twin = (marks.guid, marks.link, entry.title if versioned else marks.content, marks.guid or entry.published)
        first = listed.setdefault(twin, marks).entry
        if first.updated and entry.updated and entry.updated > first.updated:
            listed[twin] = marks
    return list(listed.values())


def _marks(entry: Entry, home: str | None) -> Marks:
    page = page_key(entry.link) if entry.link else None
    at_home = page is not None and (not re.search("[/?#]", page) or (home is not None and page == page_key(home)))
    guid = entry.guid and (page_key(link) if (link := web_link(entry.guid)) else entry.guid)
    return Marks(
        entry,
        guid=digest(guid) if guid else None,
        link=digest(page) if page and not at_home else None,
        # A corrected figure often stands in the headline too.
        title=digest(re.sub(r"\d[\d,.]*", "#", entry.title.casefold())) if entry.title else None,
        content=digest(entry.title, entry.text.split(), None if entry.text or entry.title else page),
    )


def digests_to_recall(current: Sequence[Marks]) -> dict[str, list[str]]:
    """By column, the digests under which the store may remember these entries."""
    columns = ("guid", "link", "title", "content")
    return {column: sorted({getattr(marks, column) for marks in current} - {None}) for column in columns}


def identify(current: Sequence[Marks], known: Sequence[Seen]) -> list[Match]:
    """Pair a poll's entries with remembered ones, in the feed's order. `known` is newest first."""
    shared = {
        value
        for group in (current, known)
        for value, count in Counter(value for item in group for value in {item.guid, item.link}).items()
        if count > 1
    }

    def both_ids(new: Marks, old: Seen) -> bool:
        if new.link != old.link:
            return False
        return (new.link is not None and not shared >= {new.link, new.guid}) or _edited(new, old)

    def guid(new: Marks, old: Seen) -> bool:
        if new.guid in shared:
            return False
        if new.link and old.link and new.link != old.link:
            return _edited(new, old) or (_retold(new, old) and not _names_swapped(new, old))
        return _edited(new, old) or _retold(new, old)

    def link(new: Marks, old: Seen) -> bool:
        if new.link in shared:
            return new.title == old.title and _edited(new, old) and not _dates_differ(new, old)
        no_guids = new.guid is None and old.guid is None
        return _retold(new, old) or _edited(new, old) or (no_guids and not _dates_differ(new, old))

    def headline(new: Marks, old: Seen) -> bool:
        return new.link == old.link and not _dates_differ(new, old) and _edited(new, old) and not guids_differ(new, old)

    def guids_differ(new: Marks, old: Seen) -> bool:
        # Unless the feed has shown that it regenerates them, another guid is another entry.
        regenerated = any(marks.guid != seen.guid for marks, seen in found.items())
        return new.guid != old.guid and not regenerated

    rounds: list[tuple[str, Callable[[Marks, Seen], bool]]] = [
        ("content", lambda new, old: (new.guid, new.link, new.entry.published) == (old.guid, old.link, old.published)),
        ("content", lambda new, old: bool({new.guid, new.link} & {old.guid, old.link} - {None} - shared)),
        ("content", lambda new, old: not _dates_differ(new, old) or (new.guid, new.link) == (old.guid, old.link)),
        ("guid", both_ids),
        ("guid", guid),
        ("link", link),
        ("title", headline),
    ]
    found: dict[Marks, Seen] = {}
    claimed: set[str] = set()
    for field, accepts in rounds:
        waiting = defaultdict(list)
        for old in known:
            if old.key not in claimed and getattr(old, field):
                waiting[getattr(old, field)].append(old)
        for new in current:
            candidates = [] if new in found else waiting.get(getattr(new, field), [])
            if before := next((old for old in candidates[:50] if accepts(new, old)), None):
                found[new] = before
                claimed.add(before.key)
                candidates.remove(before)
    outdated = [old for old in known if old.reader < READER and old.key not in claimed]
    for new in current:
        if new not in found and (before := next((old for old in outdated if _reread(new, old)), None)):
            found[new] = before
            outdated.remove(before)
    return [Match(new, found[new].key if new in found else _new_key(new), found.get(new)) for new in current]


def file_keys(current: Sequence[Marks]) -> list[str]:
    """Keys for a feed that is read from a file, with no memory: the guid, else the link, else the content."""
    counts = Counter(value for marks in current for value in {marks.guid, marks.link})
    return [next((v for v in (m.guid, m.link) if v and counts[v] == 1), _new_key(m)) for m in current]


def _reread(new: Marks, old: Seen) -> bool:
    """Whether an older reader may have made `old` of this entry, with another title, text or link."""
    if new.guid != old.guid or _dates_differ(new, old):
        return False
    if new.link != old.link:
        return new.wording.sketch == old.sketch
    alike = likeness(new.wording.sketch, old.sketch) >= _ALIKE_REREAD and not _names_swapped(new, old)
    return new.guid is not None or alike


def _new_key(marks: Marks) -> str:
    published = marks.entry.published
    return digest(marks.guid, marks.link, marks.content, published and published.isoformat())


def _retold(new: Marks, old: Seen) -> bool:
    """The same headline and date, whatever became of the text."""
    return new.title == old.title and not _dates_differ(new, old) and (new.title is not None or _alike(new, old))


def _alike(new: Marks, old: Seen) -> bool:
    return likeness(new.wording.sketch, old.sketch) >= _ALIKE


def _dates_differ(new: Marks, old: Seen) -> bool:
    return bool(new.entry.published and old.published and new.entry.published != old.published)


def _edited(new: Marks, old: Seen) -> bool:
    return _alike(new, old) and not _names_swapped(new, old)


def _names_swapped(new: Marks, old: Seen) -> bool:
    """An edit adds or drops names. One template filled in again replaces them."""
    now, before = set(new.wording.names[:_MAX_NAMES]), set(old.names)
    return bool(now - before and before - now)
