"""The people in the fault drill: a watchlist that must alert once for each firm, and a reviewer who keeps deciding."""

import json
import random
import re
import threading
from collections import defaultdict

from eventwire.review.deciding import decide
from eventwire.schemas.decision import Join, Judge
from eventwire.schemas.errors import Conflict, StoreUnavailable
from eventwire.service.records import current_extractions, read_record

MOST_WATCHED = 400
DECIDE_EVERY = 0.25
_FIRM = re.compile(r"\w+ \d+ Freight")


class Desk:
    def __init__(self, articles, site):
        self._site = site
        site.pages["/alerts"] = "ok"
        self.address = f"json://{site.host}/alerts"
        self._every = max(7, len(articles) // MOST_WATCHED)
        self.watched = [_FIRM.search(row["text"])[0] for row in articles[:: self._every]]
        self.unreviewed = []
        """The ids of documents that are submitted, and not watched: a join would rightly spare a firm its alert."""
        self.decided = []
        self._stopped = threading.Event()

    def take(self, articles, submitted):
        pairs = zip(articles, submitted, strict=True)
        self.unreviewed += [each.document_id for row, each in pairs if int(row["id"]) % self._every]

    def review(self, store):
        """Until `stop`, confirm an event and join two incidents in turn, among the latest articles to be finished."""
        rng = random.Random(0)
        while not self._stopped.wait(DECIDE_EVERY):
            try:
                chosen = rng.sample(self.unreviewed[-2000:], min(6, len(self.unreviewed)))
                done = [record for key in chosen if (record := _record(store, key)).status == "done"][:2]
                if len(done) == 2:
                    self._decide(store, *done)
            except (StoreUnavailable, Conflict):  # a conflict: it was committed just as the database crashed
                continue

    def stop(self):
        self._stopped.set()

    def lost_decisions(self, store):
        def stands(documents):
            first, *others = (_record(store, key).events[0] for key in documents)
            return first.incident_id == others[0].incident_id if others else first.review == "confirmed"

        return sum(not stands(documents) for documents in self.decided)

    def alerts(self):
        """For each watched firm, the ids of the alerts that the receiver has taken. One sent again has the same."""
        told = defaultdict(list)
        for visit in list(self._site.visits):
            for firm in set(_FIRM.findall(json.loads(visit.body)["title"])):
                told[firm].append(visit.headers["webhook-id"])
        return [told[firm] for firm in self.watched]

    def _decide(self, store, first, second):
        self.unreviewed.remove(first.id)
        self.unreviewed.remove(second.id)
        incidents = [record.events[0].incident_id for record in (first, second)]
        if len(self.decided) % 2 and len(set(incidents)) == 2:
            decide(store, Join(reviewer="drill", incidents=incidents))
            self.decided.append((first.id, second.id))
        else:
            decide(store, Judge(reviewer="drill", document=first.id, event=first.events[0].id, mark="right"))
            self.decided.append((first.id,))


def _record(store, document_id):
    [extraction_id] = current_extractions(store, document_id).values()
    return read_record(store, extraction_id)
