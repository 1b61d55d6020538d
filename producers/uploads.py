"""Files that a visitor sends, to documents. A file's name is only a label, and never reaches the file system."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from ..schemas.document import Document
from ..settings.files import FileSettings
from .files.origin import InputFile, Result
from .files.reading import read_bytes

MAX_DOCUMENTS, MAX_CHARACTERS = 10_000, 100_000_000
"""In one upload, which may be compressed. A row that cannot be read counts too."""


def read_uploads(files: Iterable[tuple[str, bytes]], settings: FileSettings) -> Iterator[Result]:
    count = characters = 0
    for name, data in files:
        # Two people's "report.pdf" must not replace each other, so the content is part of the source.
        source = f"upload/{hashlib.sha256(data).hexdigest()[:12]}/{name}"
        origin = InputFile(name, source, tuple(PurePosixPath(name.lower()).suffixes))
        for result in read_bytes([data], origin, settings):
            count += 1
            characters += len(result.text) if isinstance(result, Document) else 0
            if count > MAX_DOCUMENTS or characters > MAX_CHARACTERS:
                limit = f"an upload holds {MAX_DOCUMENTS:,} articles and {MAX_CHARACTERS:,} characters"
                yield origin.error(f"{limit}, so the rest was left out; split it, or use `eventwire submit`")
                return
            yield result
