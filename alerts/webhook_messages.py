"""What a webhook receives, and its signature, in the form of the Standard Webhooks specification."""

import base64
import binascii
import hmac
import json
from collections.abc import Mapping

from ..schemas.errors import ConfigurationError
from ..schemas.event import Event
from ..schemas.incident import Incident, Notice
from ..schemas.work import DocumentInfo
from ..text.windows import sentence_around

_OF_INCIDENT = {
    "id", "story_id", "schema_name", "profile", "about", "title", "subject", "background", "occurred",
    "first_reported", "sources",
}  # fmt: skip


def message_body(
    message_id: str, event: Event, incident: Incident, is_new: bool, document: DocumentInfo, text: str
) -> str:
    """`is_new` marks the one event that opened the incident, for receivers that want one alert per incident."""
    start, end = sentence_around(text, event.trigger.start, event.trigger.end)
    return json.dumps(
        {
            "id": message_id,
            "type": "event",
            "event": event.model_dump(mode="json"),
            "sentence": {"text": text[start:end], "start": start, "end": end},
            "incident": incident.model_dump(mode="json", include=_OF_INCIDENT) | {"new": is_new},
            "document": {
                "id": document.document_id,
                "revision": document.revision,
                "profile": document.profile,
                "snapshot": document.snapshot_id,
                "source": document.source,
                "title": document.title,
                "url": document.url,
                "published": document.published and document.published.isoformat(),
            },
        }
    )


def change_body(message_id: str, notice: Notice, incident: Incident) -> str:
    """It quotes no article, since the cause may be that one was deleted."""
    fields = {"id", "schema_name", "profile", "event_type", "modality", "merged_into"}
    return json.dumps({"id": message_id, "type": notice, "incident": incident.model_dump(mode="json", include=fields)})


def signing_key(variable: str, environment: Mapping[str, str]) -> bytes:
    """The key in an environment variable: base64 after `whsec_`, or else the value's own bytes."""
    value = environment.get(variable, "").strip()
    try:
        key = base64.b64decode(value[6:], validate=True) if value.startswith("whsec_") else value.encode()
    except (binascii.Error, ValueError):
        raise ConfigurationError(f"the signing key in {variable} is not text, or not base64 after whsec_") from None
    if not key:
        raise ConfigurationError(f"the environment variable {variable} is not set; put the webhook's signing key in it")
    return key


def signed_headers(message_id: str, body: bytes, key: bytes, now: int) -> dict[str, str]:
    signature = hmac.digest(key, f"{message_id}.{now}.".encode() + body, "sha256")
    return {
        "Content-Type": "application/json",
        "Webhook-Id": message_id,
        "Webhook-Timestamp": str(now),
        "Webhook-Signature": "v1," + base64.b64encode(signature).decode(),
    }
