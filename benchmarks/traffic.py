"""Endless traffic from a fixed set of events, in which no id, session or text comes twice."""

import itertools
from collections.abc import Iterable, Iterator

from ops.rig import Message

from benchmarks import corpus
from benchmarks.corpus import JsonEvent, as_record


def corpus_events(name: str) -> list[JsonEvent]:
    if not (path := corpus.FOLDER / name).exists():
        raise SystemExit(f"No corpus in {corpus.FOLDER}; AGENTWEIR_CORPUS names its folder.")
    return corpus.read_events(path)


def distinct(events: Iterable[JsonEvent], name: str) -> Iterator[JsonEvent]:
    """Repeated texts would be answered from the matcher's memory, and repeated ids not stored."""
    events = list(events)
    for number, event in enumerate(itertools.cycle(events)):
        fields = {
            field: text if field == "tool_name" else _marked(text, number)
            for field, text in (event.get("fields") or {}).items()
        }
        yield event | {
            "id": f"{name}-{number}",
            "session_id": f"{name}-{number // len(events)}-{event['session_id']}",
            "content": _marked(event["content"], number),
            "fields": fields,
        }


def as_message(event: JsonEvent) -> Message:
    return Message(event["session_id"].encode(), as_record(event).data)


def take(events: Iterator[JsonEvent], count: int) -> list[Message]:
    return [as_message(event) for event in itertools.islice(events, count)]


def _marked(text: str, number: int) -> str:
    # JSON must stay JSON, since decoding it is part of the work.
    if text.startswith('{"'):
        return f'{{"n": {number}, {text[1:]}'
    if text.startswith(('["', "[{")):
        return f"[{number}, {text[1:]}"
    return f"{text} {number}"
