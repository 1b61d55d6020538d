"""Articles labelled by happening, and saved records of them, from JSON Lines files."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict

from ..schemas.document import Document, size_error
from ..schemas.errors import ConfigurationError, InputError
from ..schemas.event import Event
from ..text.dates import read_date
from .happenings import LabelledArticle
from .reading import read_rows, rows_in


class _LabelRow(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_min_length=1)

    id: str | None = None
    text: str
    happening: str = ""
    event_type: str | None = None
    title: str | None = None
    published: str | None = None


class _RecordRow(BaseModel):
    text: str
    events: list[Event]


def is_labelled_by_happening(path: Path) -> bool:
    first = next((row for _, row in rows_in(path) if isinstance(row, dict)), {})
    return "happening" in first


def read_articles(path: Path, errors: list[InputError], labelled: bool = True) -> list[LabelledArticle]:
    """The extractor is given each article's id, text, title and date, and never its labels."""
    articles: dict[str, LabelledArticle] = {}
    for where, row in read_rows(path, _LabelRow, errors):
        published = read_date(row.published) if row.published else None
        document = Document(
            source=f"eval:{path.resolve()}", source_id=row.id, text=row.text, title=row.title, published=published
        )
        if too_long := size_error(where, row.text):
            errors.append(too_long)
        elif labelled and not row.happening:
            errors.append(InputError(where, "it has no `happening`"))
        elif row.published and not published:
            errors.append(InputError(where, f"`published` is not a date: {row.published!r:.80}"))
        elif document.id in articles:
            errors.append(InputError(where, "it has the id of an earlier row; change one"))
        else:
            articles[document.id] = LabelledArticle(document, row.happening, row.event_type)
    if not articles:
        raise ConfigurationError(str(errors[0]) if errors else f"{path}: it is empty")
    return list(articles.values())


def read_events(path: Path, articles: list[LabelledArticle], errors: list[InputError]) -> dict[str, list[Event]]:
    """The events of saved records, by the id of the article that has the same text."""
    by_text = {row.text: row.events for _, row in read_rows(path, _RecordRow, errors)}
    documents = (article.document for article in articles)
    found = {document.id: by_text[document.text] for document in documents if document.text in by_text}
    if not found:
        raise ConfigurationError(f"{path}: none of its records has the text of a labelled article")
    return found
