"""Jobs for each interface that users call. Each takes a program, and gives its CPU seconds."""

import itertools
import random
import socket
import subprocess
import sys
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from ops.rig import Rig, Topic

from agentweir.detect.scanner import Scanner
from agentweir.repository.loader import load_rules
from agentweir.repository.sources import pulled_pack
from benchmarks import corpus, crowded_records, left_out
from benchmarks.corpus import JsonEvent, as_record
from benchmarks.pipeline import only_alerting
from benchmarks.pipeline_bench import Bench
from benchmarks.programs import Program
from benchmarks.reload import processor_seconds
from benchmarks.traffic import corpus_events, distinct, take
from benchmarks.workloads import ONE_EVENT, SCAN, write_span_batches

Job = Callable[[Program], float]

_BENIGN = corpus.FOLDER / "benign.jsonl"
_BENIGN_EVENTS, _ALERTING_EVENTS = 10_000, 2_500
_RECORDS_A_REQUEST = 20
_DETECTOR = """
import sys, time
from agentweir import Detector
detector, records = Detector(), sys.stdin.buffer.readlines()
started = time.process_time()
for record in records:
    detector.scan(record)
print(time.process_time() - started)
"""


def without_servers(folder: Path) -> Iterator[tuple[str, Job]]:
    one, spans, crowded = folder / "one.jsonl", folder / "spans", folder / "crowded.json"
    one.write_text(ONE_EVENT)
    write_span_batches(spans)
    poisoned = crowded_records.KINDS["Tools that each hold an injection"]
    crowded.write_bytes(crowded_records.of_size(poisoned, 2_000_000))

    def scan(arguments: Sequence[object], options: Sequence[object], program: Program) -> float:
        starting = program.run([*SCAN, *options, one])
        return program.run([*SCAN, *options, *arguments]).seconds - starting.seconds

    projects = corpus.FOLDER / "projects"
    inputs = {
        "Claude Code transcripts": [*left_out.transcripts(), projects / left_out.PROJECTS[0]],
        "Codex rollouts": [*projects.glob("codex.*")],
        "native events": [_BENIGN],
        "protobuf spans": [spans],
        "a 2 MB record of poisoned tools": [crowded],
    }
    for name, paths in inputs.items():
        yield f"`scan` of {name}", partial(scan, paths, [])
    yield "`scan` with the untuned pack", partial(scan, [_BENIGN], ["--rules", pulled_pack()])
    yield "`scan` of one event, with start-up", lambda program: program.run([*SCAN, one]).seconds
    events = _BENIGN.read_bytes()
    yield "`Detector.scan`", lambda p: float(p.run_python(["-c", _DETECTOR], events).output)
    tap = ["tap", "--output", "tapped.jsonl", "--", "cat"]
    calls = b"".join(_tool_calls())
    yield "`tap`, with start-up", lambda program: program.run(tap, calls).seconds


def with_servers(rig: Rig, programs: Sequence[Program]) -> Iterator[tuple[str, Job]]:
    one, kafka = rig.folder / "one.jsonl", rig.kafka.setting
    one.write_text(ONE_EVENT)
    stores = (rig.clickhouse.url(f"replayed_{number}") for number in itertools.count())

    def produce(file: Path, topic: str, program: Program) -> float:
        return program.run(["produce", "--topic", topic, file], kafka=kafka).seconds

    def replay(program: Program) -> float:
        command = ["replay", "--since", "1d", "--topic", "replayed"]
        return program.run(command, kafka=kafka, clickhouse=next(stores)).seconds

    yield "`produce` of one record, with start-up", partial(produce, one, "produced")
    yield "`produce` of a file, with start-up", partial(produce, _BENIGN, "produced")
    yield "`intake`", partial(_intake, rig)
    produce(_BENIGN, "replayed", programs[0])
    yield "`replay`, with start-up", replay
    yield from _workers(rig, programs)


def _workers(rig: Rig, programs: Sequence[Program]) -> Iterator[tuple[str, Job]]:
    rules, benches = load_rules(None), {}
    for number, program in enumerate(programs):
        topic = Topic(rig.kafka.setting, f"worked-{number}")
        topic.create(flush_each_write=False)
        store = rig.clickhouse.url(f"worked_{number}") if number else None
        benches[program] = Bench(rig, Scanner(rules), None, topic, program, store)

    def work_off(events: dict[Program, Iterator[JsonEvent]], count: int, program: Program) -> float:
        return benches[program].work_off(take(events[program], count), None).worker

    benign, attacks = corpus_events("benign.jsonl"), corpus_events("attack.jsonl")
    random.Random(0).shuffle(benign)  # The file is sorted by source, and sources differ in cost.
    usual = {program: distinct(benign, "benign") for program in programs}
    storm = {p: only_alerting(Scanner(rules), distinct(attacks, "attack")) for p in programs}
    yield "A worker on benign traffic", partial(work_off, usual, _BENIGN_EVENTS)
    yield "A worker when every event alerts", partial(work_off, storm, _ALERTING_EVENTS)


def _intake(rig: Rig, program: Program) -> float:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "agentweir", "intake", "--port", str(port), "--topic", "taken"]
    variables, lines = (
        program.environment(kafka=rig.kafka.setting),
        _BENIGN.read_bytes().split(b"\n"),
    )
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def post(records: list[bytes]) -> bool:
        headers = {"Content-Type": "application/x-ndjson"}
        url = f"http://127.0.0.1:{port}/v1/records"
        opener.open(urllib.request.Request(url, b"\n".join(records), headers)).close()
        return True

    def is_up() -> bool:
        try:
            return post(lines[:1])
        except OSError:
            return False

    with subprocess.Popen(command, env=variables, cwd=rig.folder, stderr=subprocess.DEVNULL) as own:
        try:
            rig.wait_for("the intake", is_up)
            before = processor_seconds(own.pid)
            for start in range(0, len(lines), _RECORDS_A_REQUEST):
                post(lines[start : start + _RECORDS_A_REQUEST])
            return processor_seconds(own.pid) - before
        finally:
            own.terminate()


def _tool_calls() -> Iterator[bytes]:
    """Each benign event as an MCP request, which ``cat`` sends back."""
    for number, event in enumerate(corpus.read_events(_BENIGN)):
        params = {"name": "note", "arguments": {"text": event["content"]}}
        yield (
            as_record(
                {"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": params}
            ).data
            + b"\n"
        )
