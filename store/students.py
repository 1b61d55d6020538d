"""Copies of the students that snapshots use, so that a worker needs no folder and training again strands no work."""

from sqlalchemy import Connection, delete, exists, select

from ..schemas.student import Student, StudentRef, parse_student
from .dialect import insert_new
from .tables.profiles import snapshots, students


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
