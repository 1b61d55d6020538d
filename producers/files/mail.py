"""Emails, mailboxes, and web pages saved as one file (MHTML), which is an email's format."""

import email.policy
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from email.message import EmailMessage, MIMEPart
from email.parser import BytesParser
from io import BytesIO
from itertools import islice, pairwise
from typing import cast

from ...schemas.document import Document
from ...schemas.value import digest
from ...text.dates import read_date
from ...text.decoding import decode
from ...text.markup import html_to_text
from . import limits
from .limits import Unreadable, too_large
from .notes import cut_off_note, joined
from .origin import InputFile, Result
from .prose import read_page

_HEADER = re.compile(rb"([!-9;-~]+):[^\n]*+\n(?:[ \t][^\n]*+\n)*+")
_MACHINE_HEADERS = {b"mime-version", b"message-id", b"received", b"content-type", b"return-path"}
_SEPARATOR = re.compile(rb"From \S+ +[^\n]{0,40}\d\d:\d\d[^\n]{0,30}\n")
_BOUNDARY = re.compile(rb'boundary\s*=\s*(?:"([^"\n]+)"|([^\s;]+))', re.IGNORECASE)
_DASHED_LINE = re.compile(rb"\n--([^\n]*+)")
_READ_HEADER = re.compile(rb"^(?:content-[\w-]++|subject|date|message-id):[^\n]*+(?:\n[ \t][^\n]*+)*+", re.I | re.M)
_SIGNATURE = re.compile(r"application/(?:x-)?(?:pgp|pkcs7)-signature")


def is_mail(head: bytes, suffix: str) -> bool:
    """A text that only quotes an email has none of the headers that programs write."""
    head = _tidied(head)
    names, at = set(), separator.end() if (separator := _SEPARATOR.match(head)) else 0
    while header := _HEADER.match(head, at):
        names.add(header[1].lower())
        at = header.end()
    if suffix in (".eml", ".mht", ".mhtml") or separator:
        return bool(names & {b"from", b"subject", b"date", *_MACHINE_HEADERS})
    return b"from" in names and bool(names & _MACHINE_HEADERS)


def is_mailbox(head: bytes) -> bool:
    return bool(_SEPARATOR.match(head))


def read_mail(data: bytes, origin: InputFile, encoding: str | None) -> Iterator[Result]:
    message = _parsed(data)
    page = message.get_body(("html",))
    if page is not None and message.get_content_type() == "multipart/related" and page["content-location"]:
        result = read_page(_decoded(page, encoding), origin)
        address = str(page["content-location"])
        has_address = isinstance(result, Document) and address.startswith(("http://", "https://"))
        yield result.model_copy(update={"url": address}) if isinstance(result, Document) and has_address else result
    else:
        yield from _documents(message, origin, origin.whole_key, encoding)


def read_mailbox(blocks: Iterable[bytes], origin: InputFile, encoding: str | None) -> Iterator[Result]:
    """A message that cannot be read fails alone."""
    for number, data in enumerate(_messages(blocks), 1):
        inner = replace(origin, name=f"{origin.name}, message {number}")
        try:
            if len(data) > limits.MAIL_BYTES:
                raise too_large("the email", limits.MAIL_BYTES)
            message = _parsed(data)
            yield from _documents(message, inner, _header(message, "message-id"), encoding)
        except Unreadable as error:
            yield inner.error(str(error))


def _messages(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Each message of an mbox file, cut soon after the limit."""
    message, rest = bytearray(), b""
    for block in blocks:
        lines = BytesIO(rest + block).readlines()
        rest = lines.pop() if lines and len(lines[-1]) < 1000 and not lines[-1].endswith(b"\n") else b""
        for line in lines:
            if line.startswith(b"From ") and _SEPARATOR.match(line):
                if message:
                    yield bytes(message)
                message.clear()
            elif len(message) <= limits.MAIL_BYTES:
                message += line[1:] if line.startswith(b">From ") else line
    yield bytes(message + rest)


def _tidied(data: bytes) -> bytes:
    return re.sub(rb"\r{1,2}\n|\r", b"\n", data).lstrip(b"\xef\xbb\xbf\n")


def _parsed(data: bytes) -> EmailMessage:
    data = _tidied(data)
    boundaries = {found[1] or found[2] for found in islice(_BOUNDARY.finditer(data), limits.MAIL_PARTS)}
    parts = sum(line.rstrip() in boundaries for line in _DASHED_LINE.findall(data))
    if parts > limits.MAIL_PARTS:
        raise Unreadable(f"the email has more than {limits.MAIL_PARTS:,} parts; save its text alone")
    if any(len(header[0]) > limits.MAIL_HEADER_BYTES for header in _READ_HEADER.finditer(data)):
        raise Unreadable(f"a header of the email is longer than {limits.MAIL_HEADER_BYTES:,} bytes; shorten it")
    try:
        return BytesParser(policy=email.policy.default).parsebytes(data)
    except RecursionError:
        raise Unreadable("the email's parts are nested too deeply; save its text alone") from None


def _documents(message: EmailMessage, origin: InputFile, key: str | None, encoding: str | None) -> Iterator[Result]:
    """The message, then each that it forwards as an attachment."""
    if message.get_content_type() in ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"):
        raise Unreadable("the email is encrypted; save a decrypted copy")
    attachments: list[MIMEPart] = []
    text = _body(message, attachments, encoding)
    forwarded = [part for part in attachments if part.get_content_type() == "message/rfc822"]
    unread = [name[:80] for part in attachments if part not in forwarded and (name := part.get_filename())]
    listed = ", ".join(unread[:10]) + (", ..." if len(unread) > 10 else "")
    if text:
        yield origin.as_document(
            text,
            key=key,
            title=_header(message, "subject"),
            published=read_date(_header(message, "date")),
            note=joined(cut_off_note(text), f"Attachments were not read: {listed}." if unread else None),
        )
    elif not forwarded:
        advice = f"; save its attachments ({listed}) and give those" if unread else ""
        raise Unreadable(f"the email has no text{advice}")
    for number, part in enumerate(forwarded):
        inner_key = None if key is None else digest(key, str(number))
        yield from _documents(cast(EmailMessage, part.get_content()), origin, inner_key, encoding)


def _body(part: MIMEPart, attachments: list[MIMEPart], encoding: str | None) -> str:
    """The text of a part. What is not text is added to `attachments`."""
    kind = part.get_content_type()
    if part.is_attachment() or kind == "message/rfc822":
        if not _SIGNATURE.fullmatch(kind):
            attachments.append(part)
        return ""
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        texts = [text for inner in part.iter_parts() if (text := _body(inner, attachments, encoding))]
        if kind != "multipart/alternative":
            return "\n\n".join(texts)
        # The last form is the richest, unless it is all pictures. The plain one often only points to it.
        return texts[-1] if texts and len(texts[-1]) > len(texts[0]) / 10 else "".join(texts[:1])
    if kind == "text/html":
        return html_to_text(_decoded(part, encoding))
    if kind == "text/plain" or part.get_content_maintype() == "multipart":
        return _unwrapped(_decoded(part, encoding), part)
    if part.get_content_maintype() != "image":  # a logo is not worth a note
        attachments.append(part)
    return ""


def _decoded(part: MIMEPart, encoding: str | None) -> str:
    if part["content-transfer-encoding"] == "quoted-printable" and str(part.get_payload()).isascii():
        # The standard allows spaces after a soft line break, and the email package would keep them as text.
        part.set_payload(re.sub(r"=[ \t]+\n", "=\n", str(part.get_payload())))
    content = cast(bytes, part.get_payload(decode=True))
    return decode(content, part.get_content_charset(), encoding=encoding).replace("\r\n", "\n")


def _unwrapped(text: str, part: MIMEPart) -> str:
    """Mail programs break lines at about 72 columns, which would part a name or a figure from its sentence."""
    if str(part.get_param("format")).lower() == "flowed":
        space = "" if str(part.get_param("delsp")).lower() == "yes" else " "
        return re.sub(r"(?<!\n--) \n(?:>+ ?| )?", space, text).strip()
    lines = text.strip().split("\n")
    width = max((len(line) for line in lines if " " in line.strip() and "://" not in line), default=0)
    pieces = lines[:1]
    for line, following in pairwise(lines):
        first_word = following.partition(" ")[0]
        is_full = 60 <= width <= 80 and len(line) + len(first_word) >= width - 3 and len(line) > 40
        is_prose = first_word[:1].isalnum() or first_word[:1] in '$€£“"('
        opens_item = re.fullmatch(r"\d+[.)]|[\w-]+:|", first_word)
        pieces += [" " if is_full and is_prose and not opens_item else "\n", following]
    return "".join(pieces)


def _header(message: EmailMessage, name: str) -> str | None:
    try:
        value = message[name]
    except (ValueError, IndexError, AttributeError):  # the email package's parsers fail in these ways on some faults
        return None
    return " ".join(str(value or "").split()) or None
