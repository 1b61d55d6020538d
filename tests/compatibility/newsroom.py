"""The invented articles, feeds and model that the released stores were made from, and that their tests use again."""

import json
import re
import threading
from dataclasses import dataclass

from support.model_server import SENTENCES, Raw, completion
from support.site import breach, item, rss

SIGNING_KEY = "whsec_" + "c2lnbmluZyBrZXkgZm9yIHRlc3Rz"
CHOICES = ("--schema", "casie", "--model", "m")
STORED_HOST = "news.invalid"
"""Stands in the dumps for the loopback site that served the feeds and took the webhooks."""
STORED_MODEL_URL = "http://model.invalid/v1"


@dataclass
class Recall:
    """A maker or regulator withdraws a product from sale."""

    mention: str
    company: list[str]  # who recalls it


RECALL_TEXT = "Ostrava Kettleworks recalled its kettles on Monday."

# Each firm has one article, so a prompt, a record or a message is known by the firm that it names.
FROM_FEED = ("Norvane", "Kelder")
PIPED = ("Patchford", "Refusia", "Quietby")
"""Its first code needs a patch; the model refuses it; it has no event."""
PIPED_AND_KILLED = "Halfway"
POSTED = ("Revisia", "Unsentia")
STOPPED_AT = {
    "Planwick": "planning",
    "Codeham": "coding",
    "Mendlow": "patch",
    "Verrity": "verification",
    "Twicely": "second verification",
    "Finchley": "finish",
    PIPED_AND_KILLED: "coding",
}
STOPPED_AT_RETRIEVAL = "Retford"
NOT_STARTED = ("Queueville", "Paperton", "Ownwords")
"""With the usual choices; with `--strategy paper`; with a planning prompt of the user's own."""
OWN_PROMPT = "Find {{ types[0].name }}, in the house style.\n<text>\n{{ text }}\n</text>"

# The rest are in stores from release 0.2.0 on.
WAITING_FOR = {"Solvay": "resolve", "Endcott": "finish", "Checkley": "verify", "Buildon": "code", "Draftham": "plan"}
"""Each is drafted in one call, and no worker has begun that task for it."""
REVIEWED = ("Corrigan", "Addley", "Wholeby", "Dismay", "Joinby", "Unionby", "Splitby", "Undonne")
ALERTED = "Alertby"
STUDENT_TEXTS = (
    "Harlow voluntarily recalled 731 kettles that smoke.",
    "Quillon voluntarily recalled 640 ladders that snap.",
)
"""The student has read the first, and the second is queued for it."""
WATCHED = (ALERTED, "Norvane", "Unsentia", "Solvay", "Queueville")
"""By two watchlists: one with single alerts, one with a digest."""

_FIRST = (*FROM_FEED, *PIPED, *POSTED, "Ostrava", *STOPPED_AT, STOPPED_AT_RETRIEVAL, *NOT_STARTED)
FIRMS = (*_FIRST, *WAITING_FOR, *REVIEWED, ALERTED, "Harlow", "Quillon")
"""A firm's place is in its stored text, so add new ones at the end."""


def text_about(firm, count=None):
    if firm == "Quietby":
        return "Quietby opened a flower market by the river."
    return f"Intruders stole {count or 100 + FIRMS.index(firm)} customer files from {firm} on Friday."


def rows(*firms):
    """JSON Lines, for standard input."""
    articles = ({"id": firm, "published": "2026-03-16", "text": text_about(firm)} for firm in firms)
    return "".join(json.dumps(article) + "\n" for article in articles)


def feed(*firms):
    date = "Mon, 16 Mar 2026 09:00:00 GMT"
    return rss(*(item(breach(firm, 100 * len(firm)), f"Theft at {firm}", firm, date=date) for firm in firms))


def firm_in(text):
    return next((firm for firm in FIRMS if firm in text), None)


class Model:
    """A `respond` function. While `stalling`, it leaves unanswered the calls that `STOPPED_AT` names."""

    def __init__(self, stalling=False):
        self.stalling = stalling
        self.stalled = set()
        self.released = threading.Event()
        self._judged_twicely = 0

    def __call__(self, asked):
        firm = firm_in(asked.user)
        if self.stalling and self._stops(asked, firm):
            self.stalled.add(firm or STOPPED_AT_RETRIEVAL)
            self.released.wait()
            return Raw(503)
        if asked.agent == "retrieval":
            return SENTENCES
        if asked.agent == "planning":
            return self._plan(asked, firm)
        if asked.agent == "coding":
            return self._code(asked, firm)
        # An error without a number makes the verifier ask about each hypothesis alone, and keep its replies.
        return '["One of these does not fit."]' if "\n2. " in asked.user else "[]"

    def _stops(self, asked, firm):
        if asked.agent == "retrieval":
            return "Walkout" in asked.prompt
        call = "patch" if asked.is_patch else asked.agent
        if firm == "Twicely" and call == "verification":
            self._judged_twicely += 1
            call = "second verification" if self._judged_twicely > 1 else call
        return STOPPED_AT.get(firm) == call

    def _plan(self, asked, firm):
        if firm == "Refusia":
            return completion(None, refusal="I cannot help with that.")
        found = [("recalled", "Recall")] if " recalled " in asked.text else []
        if " stole " in asked.text and "Databreach" in asked.prompt:
            found = [("stole", "Databreach"), *[("Intruders", "Databreach")] * (firm == "Twicely")]
        rationale = {"confidence": 0.9, "rationale": "It says so."}
        if firm in (*WAITING_FOR, *REVIEWED, ALERTED):
            arguments = {"victim": [firm], "time": ["Friday"]}
            draft = {"trigger": "stole", "event_type": "Databreach", "confidence": 0.9, "arguments": arguments}
            return json.dumps({"mentions": [draft]})
        return json.dumps([{"trigger": word, "event_type": name, **rationale} for word, name in found])

    def _code(self, asked, firm):
        if firm == "Ostrava":
            return "Recall(mention='recalled', company=['Ostrava Kettleworks'])"
        count, victim = re.search(r"stole (\S+) customer files from (\w+)", asked.text).groups()
        if firm in ("Patchford", "Mendlow") and not asked.is_patch:
            victim = "Somebody Else"
        code = f"Databreach(mention='stole', victim=[{victim!r}], number_of_data=[{count!r}], time=['Friday'])"
        return code + "\nDatabreach(mention='Intruders')" * (firm == "Twicely")
