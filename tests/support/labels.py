"""A stand-in model that answers from labels. It shows whether the pipeline keeps answers, and is no accuracy."""

import json
import random
import re
import zlib
from pathlib import Path

from support.model_server import SENTENCES

SHARED = Path(__file__).resolve().parents[3] / "shared"

RATIONALE = "states that it happened"

_MODALITIES = {"Generic": "generic", "Other": "hypothetical"}
_UNSURE = 0.6
_INVENTED_TIME = "Zorvex Day"
_SUBJECT_ROLES = ("victim", "cve", "vulnerable_system", "trusted_entity", "target", "acquired", "company")
_HYPOTHESIS = re.compile(r'^h(\d+): (\w+), trigger (".*?")(?:, at (".*"))?$', re.MULTILINE)


def casie_articles():
    """Rows with `id`, `title`, `published`, `text` and `events`, as in Eventwire's records."""
    labels = {row["id"]: row["events"] for row in read_lines(SHARED / "data/casie/article-events.jsonl")}
    return [row | {"events": labels[row["id"]]} for row in read_lines(SHARED / "data/casie/articles.jsonl")]


def compact(value):
    """JSON as a server in strict mode writes it."""
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def read_lines(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").split("\n") if line]


def write_inputs(path, articles):
    """The articles as JSON Lines, without their labels."""
    rows = ({key: value for key, value in row.items() if key != "events"} for row in articles)
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def invented_article(number):
    """A labelled article for the `casie` schema, different for each number, with one to three events."""
    rng = random.Random(number)
    firm = "".join(
        rng.choice(("Bel", "Cor", "Dun", "Fen", "Gal", "Hol", "Jas", "Kel", "Lor", "Mar")) for _ in range(3)
    ).capitalize()
    firm = f"{firm} {number} Freight"
    parts = [
        (
            "Databreach",
            f"Intruders stole {rng.randrange(200, 900)} customer files from {firm} on Friday.",
            "stole",
            {"victim": firm, "time": "Friday"},
        ),
        (
            "Ransom",
            f"A gang later demanded ${rng.randrange(10, 90)},000 from {firm}.",
            "demanded",
            {"attacker": "A gang", "victim": firm},
        ),
        (
            "PatchVulnerability",
            f"{firm} has patched a flaw in its booking portal.",
            "patched",
            {"vulnerable_system": "booking portal"},
        ),
    ]
    text, events = "", []
    for event_type, sentence, trigger, arguments in parts[: 1 + number % 3]:
        spans = {role: [_span(sentence, value, len(text))] for role, value in arguments.items()}
        events.append({"event_type": event_type, "trigger": _span(sentence, trigger, len(text)), "arguments": spans})
        text += sentence + " "
    return {"id": str(number), "published": "2026-03-16", "text": text + "Deliveries ran on time.", "events": events}


def _span(sentence, value, offset):
    start = offset + sentence.index(value)
    return {"text": value, "start": start, "end": start + len(value)}


def signature(events):
    """What two lists of events must share to be the same."""
    return sorted(
        (
            each["event_type"],
            each["trigger"]["start"],
            sorted((role, value["text"]) for role, values in each["arguments"].items() for value in values),
        )
        for each in events
    )


def _as_code(mentions):
    """Labels name no subject, so it is a happening's first name in a role that could be one. All are news."""
    happenings, lines = {}, []
    for mention in mentions:
        roles = {}
        for argument in mention["arguments"]:
            roles.setdefault(argument["role"], []).append(argument["text"])
        fields = [repr(mention["trigger"]), str(mention["confidence"])]
        if mention["modality"] != "generic":
            fields.append(f"h{mention['happening']}")
            _, known = happenings.setdefault(fields[-1], (mention["event_type"], {}))
            for role, values in roles.items():
                known.setdefault(role, []).extend(value for value in values if value != _INVENTED_TIME)
        if mention["modality"] != "actual":
            fields.append(f"modality={mention['modality']!r}")
        fields += [f"{role}={values!r}" for role, values in roles.items()]
        if mention["confidence"] < _UNSURE:
            fields.append(f"why={mention['rationale']!r}")
        lines.append(f"{mention['event_type']}({', '.join(fields)})")
    declared = []
    for label, (event_type, known) in happenings.items():
        candidates = [value for role in _SUBJECT_ROLES for value in sorted(known.get(role, ()))]
        subject = min(candidates, key=str.islower, default=None)
        dated = f", occurred={min(known['time'])!r}" if known.get("time") else ""
        declared.append(f"{label} = Happening({event_type}, subject={subject!r}, main=True{dated})")
    return "\n".join([*declared, *lines]) or "pass"


class Labels:
    """A `respond` function for `ModelServer`. Replies are shuffled; `plain` ones are in the paper's form.

    With `drafts` it gives them in the form that is asked for, or always as JSON without `code`.
    `spoil` is the share of drafts and first coding answers made wrong. Drafts draw from `confidences`.
    """

    def __init__(self, articles, plain=False, spoil=0.0, drafts=False, code=True, confidences=(0.9,)):
        self._whole = {row["text"].strip(): row for row in articles}
        self._plain = plain
        self._spoil = spoil
        self._drafts = drafts
        self._writes_code = code
        self._confidences = confidences
        self.spoiled = 0

    def __call__(self, asked):
        if asked.agent == "retrieval":
            return SENTENCES
        if asked.agent == "verification":
            return "[]"
        text, events = self.find(asked.text)
        rng = random.Random(zlib.crc32(asked.user.encode()))
        events = rng.sample(events, len(events))
        if asked.agent == "coding":
            return self._code(asked, text, events, rng)
        if not (self._drafts and (asked.wants_code or asked.wants_drafts)):
            return self._plan(text, events)
        mentions = self._draft(text, events, rng)
        return (
            _as_code(mentions)
            if asked.wants_code and self._writes_code
            else compact({"mentions": mentions, "names": []})
        )

    def find(self, window):
        """The article that a window is of, and the events whose triggers are in the window."""
        if row := self._whole.get(window.strip()):
            return row["text"], row["events"]
        for row in self._whole.values():
            if (start := row["text"].find(window)) >= 0:
                return row["text"], [
                    each for each in row["events"] if start <= each["trigger"]["start"] < start + len(window)
                ]
        return window, []

    def _plan(self, text, events):
        items = [
            {
                "trigger": each["trigger"]["text"],
                "event_type": each["event_type"],
                "confidence": 0.9,
                "rationale": RATIONALE,
            }
            for each in events
        ]
        if self._plain:
            return json.dumps(items)
        for item, each in zip(items, events, strict=True):
            start, end = each["trigger"]["start"], each["trigger"]["end"]
            before, after = (
                re.search(r"(?:\S{1,12}\s*){0,4}$", text[max(0, start - 40) : start]),
                re.match(r"(?:\s*\S{1,12}){0,4}", text[end : end + 40]),
            )
            item |= {"quote": f"{before[0]}[[{text[start:end]}]]{after[0]}", "modality": "actual", "alternatives": []}
        return compact({"mentions": items})

    def _draft(self, text, events, rng):
        """Every key of the strict form. A trigger whose words recur comes with the words before it."""
        happenings, mentions = {}, []
        for event in events:
            trigger, start = event["trigger"]["text"], event["trigger"]["start"]
            if text.count(trigger) > 1:
                before = re.search(r"(?:\S+\s*){0,3}$", text[max(0, start - 30) : start])[0]
                trigger = f"{before}[[{trigger}]]"
            arguments = [
                {"role": role, "text": value["text"]} for role, values in event["arguments"].items() for value in values
            ]
            if rng.random() < self._spoil:
                self.spoiled += 1
                arguments.append({"role": "time", "text": _INVENTED_TIME})
            mentions.append(
                {
                    "trigger": trigger,
                    "event_type": event["event_type"],
                    "rationale": RATIONALE,
                    "modality": _MODALITIES.get(event.get("realis"), "actual"),
                    "confidence": random.Random(f"{start} {len(text)}").choice(self._confidences),
                    "happening": happenings.setdefault(event.get("group", start), len(happenings) + 1),
                    "arguments": arguments,
                    "alternatives": [],
                }
            )
        return mentions

    def _code(self, asked, text, events, rng):
        lines = {}
        for number, event_type, trigger, quote in _HYPOTHESIS.findall(asked.user):
            alike = [
                each
                for each in events
                if each["event_type"] == event_type and each["trigger"]["text"] == json.loads(trigger)
            ]
            if quote and not self._plain:
                before, _, rest = json.loads(quote).rpartition(f"[[{json.loads(trigger)}]]")
                alike = [
                    each
                    for each in alike
                    if text.endswith(before, 0, each["trigger"]["start"])
                    and text.startswith(rest, each["trigger"]["end"])
                ]
            for each in alike:
                arguments = {role: [value["text"] for value in values] for role, values in each["arguments"].items()}
                spoil = not asked.is_patch and rng.random() < self._spoil
                lines.setdefault(
                    id(each) if self._plain else (number, id(each)), self._line(number, each, arguments, spoil, rng)
                )
        return "\n".join(rng.sample(list(lines.values()), len(lines)))

    def _line(self, number, event, arguments, spoil, rng):
        trigger, ending = event["trigger"]["text"], ")"
        if spoil:
            self.spoiled += 1
            role = next(iter(arguments), "time")
            match rng.randrange(5):
                case 0:
                    arguments[role] = [1234]
                case 1:
                    arguments["mastermind"] = [trigger]
                case 2:
                    arguments[role] = [*arguments.get(role, []), "Zorvex Holdings"]
                case 3:
                    trigger = "zorvexed"
                case 4:
                    ending = ", ["
        if self._plain:
            fields = f"event_type={event['event_type']!r}, trigger={trigger!r}, arguments={arguments!r}"
            return f"event = EventObject({fields}{ending}"
        values = "".join(f", {role}={each!r}" for role, each in arguments.items())
        return f"h{number} = {event['event_type']}(mention={trigger!r}{values}{ending}"
