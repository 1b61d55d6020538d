"""Copies of the students that snapshots use, so that a worker needs no folder and training again strands no work."""

from sqlalchemy import Connection, delete, exists, func, select

from ...schemas.student import Student, StudentRef, parse_student
from ..dialect import insert_new
from ..tables.decisions import rulings
from ..tables.profiles import snapshots, students


def keep_student(connection: Connection, reference: StudentRef) -> None:
    if connection.scalar(select(students.c.id).where(students.c.id == reference.id)) is None:
        student = reference.read()
        row = {"id": student.id, "card": student.card.model_dump_json(), "weights": student.weights}
        connection.execute(insert_new(connection, students), row)


def stored_student(connection: Connection, reference: StudentRef) -> Student | None:
    row = connection.execute(select(students).where(students.c.id == reference.id)).first()
    return parse_student(f"{reference.id[:12]} in the store", row.card, row.weights) if row else None


def remove_unused_students(connection: Connection) -> None:
    connection.execute(delete(students).where(~exists().where(snapshots.c.body.contains(students.c.id))))


def reviewed_counts(connection: Connection, profile: str | None) -> dict[str, tuple[int, int]]:
    """For each profile, its articles that were reviewed at all, and those that were fully reviewed."""
    articles = func.count(rulings.c.document_id.distinct())
    query = select(rulings.c.profile, articles, articles.filter(rulings.c.action == "complete"))
    query = query.where(rulings.c.undone_by.is_(None), rulings.c.action.in_(["add", "change", "mark", "complete"]))
    query = query.where(rulings.c.profile == profile) if profile else query
    rows = connection.execute(query.group_by(rulings.c.profile).order_by(rulings.c.profile))
    return {name: (reviewed, complete) for name, reviewed, complete in rows}
