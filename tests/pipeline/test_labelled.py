"""A model that knows the labels must get them through the pipeline. These read public data, if it is at hand."""

import pytest

from support.labels import SHARED, Labels, casie_articles, read_lines

pytestmark = pytest.mark.skipif(not (SHARED / "data").is_dir(), reason="the labelled data is not beside the checkout")


def triggers(events):
    return {(each["event_type"], each["trigger"]["start"], each["trigger"]["end"]) for each in events}


def arguments(events):
    return {
        (each["event_type"], each["trigger"]["start"], role, value["start"], value["end"])
        for each in events
        for role, values in each["arguments"].items()
        for value in values
    }


def whole_events(events):
    return {
        (
            *triggers([each]),
            frozenset((role, value["text"]) for role, values in each["arguments"].items() for value in values),
        )
        for each in events
    }


def kept(measure, articles, records):
    pairs = [
        (measure(row["events"]), measure(record.model_dump()["events"]))
        for row, record in zip(articles, records, strict=True)
    ]
    share = sum(len(gold & found) for gold, found in pairs) / sum(len(gold) for gold, _ in pairs)
    print(measure.__name__, f"{share:.4f} of", sum(len(gold) for gold, _ in pairs))
    return share


def textee(name):
    """The rows of a TextEE file with character offsets, and a schema made of its type and role names."""
    rows, roles = [], {}
    for row in read_lines(SHARED / f"data/{name}/dev.jsonl"):
        text, offsets = row["text"], []
        for token in row["tokens"]:
            start = text.index(token, offsets[-1][1] if offsets else 0)
            offsets.append((start, start + len(token)))

        def span(labelled, text=text, offsets=offsets):
            start, end = offsets[labelled["start"]][0], offsets[labelled["end"] - 1][1]
            return {"text": text[start:end], "start": start, "end": end}

        events = []
        for mention in row["event_mentions"]:
            filled = {}
            for each in mention["arguments"]:
                filled.setdefault(each["role"].lower().replace("-", "_"), []).append(span(each))
            roles.setdefault(mention["event_type"], set()).update(filled)
            events.append(
                {"event_type": mention["event_type"], "trigger": span(mention["trigger"]), "arguments": filled}
            )
        rows.append({"id": row["wnd_id"], "text": text, "events": events})
    classes = (
        f'class {each}:\n    """An event."""\n' + "".join(f"    {role}: list[str]\n" for role in sorted(roles[each]))
        for each in roles
    )
    return rows, "\n".join(classes)


def test_triggers_and_arguments_land_on_their_offsets(model, extract):
    articles = casie_articles()
    model.respond = Labels(articles, drafts=True)
    records = extract(articles)
    assert {each.status for each in records} == {"done"}
    assert kept(triggers, articles, records) >= 0.98
    assert kept(arguments, articles, records) >= 0.98


@pytest.mark.parametrize("plain", [False, True])
def test_patches_recover_spoiled_answers(model, extract, plain):
    articles = casie_articles()[::4]
    model.respond = labels = Labels(articles, plain=plain, spoil=1 / 3)
    records = extract(articles)
    assert labels.spoiled > sum(len(row["events"]) for row in articles) / 4
    for row, record in zip(articles, records, strict=True):
        known = {
            (role, value["text"])
            for each in row["events"]
            for role, values in each["arguments"].items()
            for value in values
        }
        for event in record.events:
            spans = [event.trigger, *(value for values in event.arguments.values() for value in values)]
            assert all(record.text[each.start : each.end] == each.text for each in spans)
            assert {(role, value.text) for role, values in event.arguments.items() for value in values} <= known
    assert kept(whole_events, articles, records) >= (0.93 if plain else 0.99)


@pytest.mark.parametrize("name", ["nerel", "fewfc"])
def test_other_scripts(model, extract, tmp_path, name):
    rows, source = textee(name)
    (tmp_path / "schema.py").write_text(source, encoding="utf-8")
    model.respond = Labels(rows, drafts=True)
    assert kept(whole_events, rows, extract(rows, schema="schema.py")) >= 0.95
