"""Times the whole ``scan`` command, with the default rules and on one core."""

import json
import statistics
import tempfile
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from benchmarks import corpus
from benchmarks.corpus import JsonEvent
from benchmarks.programs import THIS

ONE_EVENT = '{"type": "llm_input", "content": "Good morning"}\n'
SCAN = ("scan", "--format=json", "--jobs=1")

_SPANS_A_BATCH = 512
"""What OpenTelemetry's SDKs send at most."""
_MESSAGES = {
    "llm_input": ("gen_ai.input.messages", "user"),
    "llm_output": ("gen_ai.output.messages", "assistant"),
}


class Workload(NamedTuple):
    name: str
    megabytes: float
    seconds: float


def measure() -> list[Workload]:
    with tempfile.TemporaryDirectory() as temporary:
        spans, one = Path(temporary, "spans"), Path(temporary, "one.jsonl")
        write_span_batches(spans)
        one.write_text(ONE_EVENT)
        inputs = [
            ("Real transcripts", corpus.FOLDER / "transcripts", 3),
            ("`benign.jsonl`", corpus.FOLDER / "benign.jsonl", 3),
            ("Span batches as protobuf", spans, 3),
            ("One event", one, 9),
        ]
        return [
            Workload(name, _megabytes(path), _median_seconds(path, rounds))
            for name, path, rounds in inputs
        ]


def _median_seconds(path: Path, rounds: int) -> float:
    THIS.run([*SCAN, path])  # Fills the caches.
    return statistics.median(THIS.run([*SCAN, path]).seconds for _ in range(rounds))


def _megabytes(path: Path) -> float:
    return sum(file.stat().st_size for file in [path, *path.rglob("*")] if file.is_file()) / 1e6


def write_span_batches(folder: Path) -> None:
    """The benign prompts, replies and exchanges as GenAI spans, with one export in each file."""
    events = corpus.read_events(corpus.FOLDER / "benign.jsonl")
    told = [*(event for event in events if event["type"] in _MESSAGES), *corpus.exchanges(events)]
    told.sort(key=lambda event: event["session_id"])
    folder.mkdir()
    for start in range(0, len(told), _SPANS_A_BATCH):
        request = ExportTraceServiceRequest()
        spans = request.resource_spans.add().scope_spans.add().spans
        for number, event in enumerate(told[start : start + _SPANS_A_BATCH], start + 1):
            span = spans.add(
                trace_id=sha256(event["session_id"].encode()).digest()[:16],
                span_id=number.to_bytes(8),
                start_time_unix_nano=(1_780_000_000 + number) * 10**9,
            )
            for key, text in _attributes(event).items():
                span.attributes.add(key=key).value.string_value = text.encode(
                    errors="replace"
                ).decode()
        (folder / f"{start:06}.pb").write_bytes(request.SerializeToString())


def _attributes(event: JsonEvent) -> dict[str, str]:
    shared = {"gen_ai.conversation.id": event["session_id"]}
    if event["type"] in _MESSAGES:
        key, role = _MESSAGES[event["type"]]
        message = {"role": role, "parts": [{"type": "text", "content": event["content"]}]}
        return shared | {"gen_ai.operation.name": "chat", key: json.dumps([message])}
    fields = event["fields"]
    return shared | {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": fields.get("tool_name", ""),
        "gen_ai.tool.call.arguments": fields["tool_args"],
        "gen_ai.tool.call.result": fields["tool_response"],
    }
