"""One run of LangExtract, in a process that imports nothing of Eventwire's.

    python -P peer.py TASK INPUTS URL SLOTS TUNING

It prints one record for each article.
"""

import json
import sys
import warnings
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import langextract as lx
from langextract.prompt_validation import PromptValidationLevel

WHOLE_ARTICLE = 12_000
"""Characters: Eventwire's window."""


def annotate(task: dict, rows: list[dict], url: str, slots: int, tuning: str) -> Iterable[lx.data.AnnotatedDocument]:
    """`tuned` sends whole articles, one call each.

    LangExtract waits for the slowest call of a batch, and aligns replies only between batches. No setting mends both,
    so it is called from many threads, an article each, which keeps the slots full while it aligns.
    `lean` is `tuned` without its strict JSON schema, so that the model may leave out the roles that are empty.
    """
    examples = [
        lx.data.ExampleData(
            example["text"], [lx.data.Extraction(example["type"], example["trigger"], attributes=example["roles"])]
        )
        for example in task["examples"]
    ]
    provider = {"base_url": url, "api_key": "none", "max_workers": slots}
    config = lx.factory.ModelConfig("simulated", "openai", provider)
    options = {
        "prompt_description": task["description"],
        "examples": examples,
        "model": lx.factory.create_model(config, examples, use_schema_constraints=tuning != "lean"),
        "max_workers": slots,
        "batch_length": slots,
        "show_progress": False,
        "use_schema_constraints": tuning != "lean",
        "prompt_validation_level": PromptValidationLevel.OFF,
        "max_char_buffer": WHOLE_ARTICLE,
    }
    documents = [lx.data.Document(row["text"], document_id=row["id"]) for row in rows]
    # As in Eventwire, a few more threads than slots.
    pool = ThreadPoolExecutor(slots + slots // 8)
    return pool.map(lambda document: lx.extract([document], **options)[0], documents)


def main(task: str, inputs: str, url: str, slots: str, tuning: str) -> None:
    warnings.simplefilter("ignore")
    with open(inputs, encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    for document in annotate(json.loads(Path(task).read_bytes()), rows, url, int(slots), tuning):
        events = [
            {
                "event_type": found.extraction_class,
                "trigger": {
                    "text": found.extraction_text,
                    "start": found.char_interval and found.char_interval.start_pos,
                },
                "arguments": found.attributes,
            }
            for found in document.extractions
        ]
        print(json.dumps({"source_id": document.document_id, "text": document.text, "events": events}))


if __name__ == "__main__":
    main(*sys.argv[1:])
