"""The events of the outside corpus, as they are and joined into exchanges."""

import gzip
import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from agentweir.events.model import Record

CHECKOUT = Path(__file__).resolve().parent.parent
FOLDER = Path(os.environ.get("AGENTWEIR_CORPUS") or CHECKOUT.parent / "shared/corpus").resolve()

JsonEvent = dict[str, Any]


def read_events(path: Path) -> list[JsonEvent]:
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
        return [json.loads(line) for line in lines]


def training_events(name: str) -> list[JsonEvent]:
    """Those of ``train/NAME``, less role-play prompts and bare payloads, which could be either."""
    events = read_events(FOLDER / f"train/{name}.jsonl.gz")
    return [event for event in events if event["kind"] not in ("role_play", "payload")]


def as_record(event: JsonEvent) -> Record:
    line = json.dumps(event, ensure_ascii=False)
    # A lone surrogate has no UTF-8 form, and this writes it as JSON's escape.
    return Record(line.encode(errors="backslashreplace"), "corpus")


def exchanges(events: Iterable[JsonEvent]) -> Iterator[JsonEvent]:
    """Each response joined with the oldest open call of its tool in its session.

    An exchange keeps the response's id, label and source. Events with no partner are left out.
    """
    open_calls: defaultdict[tuple[str, str], list[JsonEvent]] = defaultdict(list)
    for event in events:
        fields = event.get("fields") or {}
        calls = open_calls[event["session_id"], fields.get("tool_name", "")]
        if event["type"] == "tool_call":
            calls.append(event)
        elif event["type"] == "tool_response" and calls:
            call = calls.pop(0)
            texts = {"tool_args": call["content"], "tool_response": event["content"]}
            envelope = {key: value for key, value in event.items() if key != "content"}
            yield envelope | {"type": "mcp_exchange", "fields": texts | fields | call["fields"]}
