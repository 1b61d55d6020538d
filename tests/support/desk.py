"""An office whose model answers from marked articles, with shorthands for reviewing them."""

import json

from eventwire.schemas.queries import RecordFilter
from eventwire.service import incidents, records
from support.labels import Labels, write_inputs
from support.office import Office
from support.web import article


def breach(name, victim, more="", day=16):
    return article(
        f"Hackers [Databreach breached] {{victim {victim}}}{more}.", id=name, title=name, published=f"2026-03-{day}"
    )


class Desk(Office):
    def __init__(self, store, model):
        super().__init__(store, model, None)
        self._runs = 0

    def read(self, *articles, schema="casie", unsure=None):
        """`unsure` gives the confidence of the events in the texts that hold a word."""
        self.teach(articles, unsure or {})
        self.run("profiles", "add", "desk", "--schema", schema, "--model", f"m{self._runs}")
        self.run("extract", write_inputs("news.jsonl", articles), "--profile", "desk")

    def teach(self, articles, unsure):
        labels = Labels(articles, drafts=True)

        def respond(asked):
            confidence = next((value for word, value in unsure.items() if word in asked.text), 0.9)
            return labels(asked).replace(", 0.9,", f", {confidence},")

        self.model.respond = respond

    def rerun(self, *articles):
        """With another model, which answers with these articles' events if any are given."""
        self._runs += 1
        if articles:
            self.teach(articles, {})
        calls = len(self.model.requests)
        self.run("profiles", "add", "desk", "--model", f"m{self._runs}")
        self.run("rerun", "--profile", "desk", "--yes")
        assert len(self.model.requests) > calls

    def review(self, *arguments, code=0):
        return self.run("review", *arguments, code=code)

    def record(self, name):
        return next(record for record in records.all_records(self.store, RecordFilter()) if record.source_id == name)

    def event(self, name, number=0):
        return self.record(name).events[number]

    def on(self, command, name, number, *arguments, code=0):
        return self.review(command, name, self.event(name, number).id[:12], *arguments, code=code)

    def home(self, name, number=0):
        return self.event(name, number).incident_id

    def incident(self, incident_id):
        return incidents.get_incident(self.store, incident_id)

    def picture(self):
        """Each incident's title and sources by its id, checked against the records."""
        cited = {}
        for record in records.all_records(self.store, RecordFilter()):
            for event in record.events:
                cited.setdefault(event.incident_id, set()).add(record.source_id)
        found = self.incidents()
        assert {incident.id: incident.sources for incident in found} == {
            key: len(names) for key, names in cited.items()
        }
        return {incident.id: (incident.title, "".join(sorted(cited[incident.id]))) for incident in found}

    def stories(self):
        return sorted(self.picture().values())

    def survives(self):
        """Asserts that a rerun and a rebuild change no incident."""
        before = self.picture()
        self.rerun()
        assert self.picture() == before
        self.run("rebuild")
        assert self.picture() == before

    def log(self):
        return [json.loads(line) for line in self.review("log", "--json").splitlines()]
