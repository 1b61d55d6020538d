"""The built-in students' reports of labelled articles, in the order in which they might arrive."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from ...evaluation.key import KeyedHappening, by_article, read_key
from ...incidents.grouping.traits import Traits, of_whole_article
from ...incidents.reports import Origin, Report, read_reports
from ...incidents.summary.sums import amended
from ...schemas.loading import load_schema
from ...schemas.ontology import EventType
from ...schemas.record import Record
from ...service.library import extract
from ...text.windows import sentences
from ..builtin_data import Row, read_lines

LABELS = Path(__file__).resolve().parents[1] / "data" / "grouping"
FOLDS = 3
TEST_TOPICS = ("12", "19", "20", "32", "37")

_ANY = EventType(name="Any", roles=())
_STORED = datetime(2026, 1, 1, tzinfo=UTC)
"""Stands in for a missing date."""

Labelled = tuple[Traits, str | None]
"""A report and its happening. One with none is neither fitted on nor scored, but competes for incidents."""


@dataclass(frozen=True, slots=True)
class Stream:
    name: str
    fold: int
    """No happening is in two folds."""
    articles: Sequence[Sequence[Labelled]]
    weight: float = 1.0


class Sources:
    def __init__(self, data: Path, work: Path) -> None:
        """Records are kept in `work`, and read from there the next time."""
        self._data, self._work = data, work

    def streams(self) -> list[Stream]:
        return [*self._ecb(), *self._casie(), *self._summaries(), *self._written()]

    def _ecb(self) -> Iterator[Stream]:
        """Each topic has two happenings that are alike. The set has no dates, so some streams are given a few days."""
        rows = [row for name in ("articles", "more-articles") for row in read_lines(self._data / f"ecb/{name}.jsonl")]
        rows = [row for row in rows if row["happening"][:-1] not in TEST_TOPICS]
        whole = self._reports("ecb", "news", rows)
        teasers = self._reports("ecb-teasers", "news", [row | {"text": _teaser(row["text"])} for row in rows])
        for fold in range(FOLDS):
            typed, others = _of_fold(rows, whole, fold)
            brief, _ = _of_fold(rows, teasers, fold)
            for shuffled in map(random.Random, range(3)):
                yield Stream("ECB+", fold, shuffled.sample(typed, len(typed)), 0.5)
                yield Stream("ECB+, no event", fold, shuffled.sample(others, len(others)), 0.5)
                yield Stream("ECB+, dated", fold, _dated(shuffled.sample(typed, len(typed))), 0.3)
                yield Stream("ECB+, dated teasers", fold, _dated(shuffled.sample(brief, len(brief))), 0.3)

    def _casie(self) -> Iterator[Stream]:
        """Dated articles with many breaches that are alike: whole, without their dates, and cut to a feed's teaser."""
        names = ("articles", "train-articles")
        rows = [row for name in names for row in read_lines(self._data / f"casie/{name}.jsonl")]
        rows = [row for row in rows if len(row["published"] or "") == len("2017-01-03")]
        rows.sort(key=lambda row: row["published"])
        key_file = self._data / "casie/train-happenings.jsonl"
        key = [line.model_copy(update={"id": str(number)}) for number, line in enumerate(read_key(key_file))]
        folds = {article: line["part"] for line in read_lines(key_file) for article in line["main"] + line["recalled"]}
        keyed, rows = by_article(key), [row for row in rows if row["id"] in folds]
        teasers = [row | {"text": _teaser(row["text"])} for row in rows]
        whole = self._reports("casie", "casie", rows)
        forms = {
            "CASIE": whole,
            "CASIE, undated": _undated(whole),
            "CASIE, teasers": self._reports("casie-teasers", "casie", teasers),
        }
        for name, found in forms.items():
            for fold in range(FOLDS):
                own = [(keyed[row["id"]], row, told) for row, told in zip(rows, found, strict=True)]
                articles = [list(_keyed(lines, row, told)) for lines, row, told in own if folds[row["id"]] == fold]
                yield Stream(name, fold, articles, 0.3 if "undated" in name else 1)

    def _summaries(self) -> Iterator[Stream]:
        """One sentence each, where each day's airstrike reads like the last. A summary in no group is a happening."""
        everything = list(read_lines(self._data / "news/current-events.jsonl.gz"))
        for fold, period in enumerate(read_lines(LABELS / "summaries.jsonl")):
            rows = [row for row in everything if period["from"] <= row["published"] <= period["to"]]
            rows = [row for row in rows if row["id"] not in period["unclear"]]
            happenings = {key: group[0] for group in period["groups"] for key in group}
            rows = [row | {"happening": happenings.get(row["id"], row["id"])} for row in rows]
            found = self._reports(f"summaries-{period['from']}", "news", rows)
            yield Stream("Summaries", fold % FOLDS, _by_type(rows, found), 2)
            yield Stream("Summaries, undated", fold % FOLDS, _by_type(rows, _undated(found)), 0.1)

    def _written(self) -> Iterator[Stream]:
        """Invented cases that the public sets are short of, such as one firm's second breach or a later fine."""
        for schema in ("casie", "news"):
            rows = [row for row in read_lines(LABELS / "written.jsonl") if row["schema"] == schema]
            rows.sort(key=lambda row: row["published"])
            yield Stream("Invented", -1, _by_type(rows, self._reports(f"written-{schema}", schema, rows)), 10)

    def _reports(self, name: str, schema_name: str, rows: Sequence[Row]) -> list[list[Report]]:
        """The actual ones of each article."""
        kept = self._work / f"{name}.jsonl"
        texts = [{field: row.get(field) for field in ("id", "title", "published", "text")} for row in rows]
        records = {row["source_id"]: Record.model_validate(row) for row in read_lines(kept)} if kept.exists() else {}
        if unread := [text for text in texts if text["id"] not in records]:
            store = f"sqlite:///{kept.with_suffix('.db')}"
            records |= {record.source_id: record for record in extract(unread, schema_name, db=store)}
            kept.write_text("".join(record.model_dump_json() + "\n" for record in records.values()), encoding="utf-8")
        schema, found = load_schema(schema_name), []
        for record in (records[row["id"]] for row in rows):
            origin = Origin(
                record.id, schema_name, record.text, record.title, record.published, record.published or _STORED
            )
            found.append([report for report in read_reports(origin, record.events, schema) if _is_actual(report)])
        return found


def _of_fold(
    rows: Sequence[Row], found: Sequence[list[Report]], fold: int
) -> tuple[list[list[Labelled]], list[list[Labelled]]]:
    """The articles that gave a report, and those of topics that the schema has no type for."""
    topics: dict[int, list[tuple[Row, list[Report]]]] = {}
    for row, reports in zip(rows, found, strict=True):
        topics.setdefault(int(row["happening"][:-1]), []).append((row, reports))
    articles = [article for topic in sorted(topics)[fold::FOLDS] for article in _of_topic(topics[topic])]
    typed = [article for article in articles if article[0][0].event_type is not _ANY]
    return typed, [article for article in articles if article[0][0].event_type is _ANY]


def _of_topic(articles: Sequence[tuple[Row, list[Report]]]) -> Iterator[list[Labelled]]:
    """The reports of the topic's type. Where that is not most articles' news, each article as a whole."""
    types = Counter(
        kind for _, reports in articles for kind in {report.event_type for report in reports if _fullness(report)[0]}
    )
    [(event_type, count)] = types.most_common(1) or [(_ANY, 0)]
    for row, reports in articles:
        if 2 * count < len(articles):
            kind = {"id": row["id"], "schema_name": "", "event_type": _ANY.name, "modality": "actual"}
            whole = of_whole_article(kind, None, row["text"], _STORED, is_dated=False)
            yield [(Traits(whole, _ANY), row["happening"])]
        elif own := [report for report in reports if report.event_type == event_type]:
            chief, *others = sorted(own, key=_fullness, reverse=True)
            yield [(_traits(chief), row["happening"]), *((_traits(report), None) for report in others)]


def _keyed(lines: Sequence[KeyedHappening], row: Row, reports: Sequence[Report]) -> Iterator[Labelled]:
    """A report that the key does not name is of the article's only news of its type, if it is the article's news."""
    taken = set()
    for report in sorted(reports, key=_fullness, reverse=True):
        incident = report.summary.incident
        typed = [line for line in lines if incident.event_type in line.types]
        named = [line for line in typed if incident.subject and line.is_named(incident.subject)]
        meant = named or [line for line in typed if row["id"] in line.main and not incident.background]
        if len(meant) == 1 and (happening := f"{meant[0].id} {incident.event_type}") not in taken:
            taken.add(happening)
            yield _traits(report), happening


def _teaser(text: str) -> str:
    return text[: next((end for _, end in sentences(text, 0, len(text)) if end > 100), None)]


def _by_type(rows: Sequence[Row], found: Sequence[list[Report]]) -> list[list[Labelled]]:
    """For each type, an article's fullest report."""
    articles: list[list[Labelled]] = []
    for row, reports in zip(rows, found, strict=True):
        fullest = {report.event_type.name: report for report in sorted(reports, key=_fullness)}
        articles.append([(_traits(report), f"{row['happening']} {kind}") for kind, report in fullest.items()])
    return articles


def _dated(articles: Sequence[list[Labelled]]) -> list[list[Labelled]]:
    """Spread over the same three days, so that the dates tell no two happenings apart."""

    def dated(traits: Traits, day: datetime) -> Traits:
        summary = amended(traits.summary, first_reported=day, last_reported=day, occurred=None)
        return Traits(summary.model_copy(update={"dated": True}), traits.event_type)

    days = (_STORED + timedelta(3 * number // len(articles)) for number in range(len(articles)))
    return [
        [(dated(traits, day), happening) for traits, happening in article]
        for article, day in zip(articles, days, strict=True)
    ]


def _undated(found: Sequence[list[Report]]) -> list[list[Report]]:
    def undated(report: Report) -> Report:
        summary = amended(report.summary, first_reported=_STORED, last_reported=_STORED, occurred=None)
        return replace(report, summary=summary.model_copy(update={"dated": False}))

    return [list(map(undated, reports)) for reports in found]


def _is_actual(report: Report) -> bool:
    return report.summary.incident.modality == "actual"


def _fullness(report: Report) -> tuple[bool, int]:
    return not report.summary.incident.background, len(report.events)


def _traits(report: Report) -> Traits:
    return Traits(report.summary, report.event_type)
