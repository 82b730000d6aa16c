"""The engines under comparison. Each takes events and gives the CPU seconds of each."""

import importlib
import json
import logging
import signal
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import pcre2

from agentweir.detect.scanner import Scanner
from agentweir.events.reader import RecordReader
from agentweir.patterns.compiler import literal_database
from agentweir.patterns.model import Pattern
from agentweir.patterns.parser import parse
from agentweir.patterns.program import ProgramWriter
from agentweir.patterns.text import Text
from agentweir.scanning.batches import scan_all
from benchmarks.corpus import CHECKOUT, JsonEvent, as_record

OUTPUT = CHECKOUT / ".bench"
ATR_VERSION = "4.0.0"
PYATR_VERSION = "0.3.1"
CAP_SECONDS = 2.0
_EVERY_CHANNEL = -1

Times = list[float | None]
"""None stands for an event that passed the cap."""
Engine = Callable[[Sequence[JsonEvent]], Times]


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.thread_time()
    work()
    return time.thread_time() - started


def agentweir(scanner: Scanner) -> Engine:
    """In batches, as ``scan`` and workers run it. Each event is given an equal share."""

    def run(events: Sequence[JsonEvent]) -> Times:
        records = [as_record(event) for event in events]
        seconds = cpu_seconds(lambda: deque(scan_all(scanner, records), maxlen=0))
        return [seconds / len(records) for _ in records]

    return run


def agentweir_singly(scanner: Scanner) -> Engine:
    def run(events: Sequence[JsonEvent]) -> Times:
        records = [as_record(event) for event in events]
        return [cpu_seconds(partial(scanner.scan, record)) for record in records]

    return run


def floor(scanner: Scanner) -> Engine:
    """Hyperscan alone with every literal, on texts already read and squeezed, reporting no hit."""
    writer = ProgramWriter()
    for pattern in {p for compiled in scanner.matcher.compiled for p in compiled.patterns}:
        writer.add(parse(pattern.source, caseless=pattern.caseless))
    database: Any = literal_database(writer.finish()[1])

    def scan(texts: list[bytes]) -> None:
        for text in texts:
            database.scan(text)

    def run(events: Sequence[JsonEvent]) -> Times:
        inputs = [[Text.of(text).squeezed() for text in _texts(scanner, e)] for e in events]
        return [cpu_seconds(partial(scan, texts)) for texts in inputs]

    return run


def pcre2_loop(scanner: Scanner, *, routed: bool) -> Engine:
    """Every pattern in turn on each raw text or, if routed, only on those that its rule reads."""

    @cache
    def compiled(pattern: Pattern) -> Any:
        with suppress(pcre2.PatternError):  # A few are too large for it, which only flatters it.
            return pcre2.compile(pattern.source, pcre2.ASCII | pcre2.IGNORECASE)
        return None

    @cache
    def searches(channels: int) -> list[Callable[[str], object]]:
        selections = scanner.matcher.selections(channels)
        patterns = [s.compiled.patterns[number] for s in selections for number in s.queries]
        return [regex.search for regex in map(compiled, patterns) if regex]

    def loop(work: list[tuple[str, list[Callable[[str], object]]]]) -> None:
        for text, its_searches in work:
            for search in its_searches:
                try:
                    search(text)
                except pcre2.LibraryError:
                    continue  # Past its match limit or its stack.

    def run(events: Sequence[JsonEvent]) -> Times:
        texts = [_texts(scanner, event).items() for event in events]
        work = [
            [(text, searches(bits if routed else _EVERY_CHANNEL)) for text, bits in t]
            for t in texts
        ]
        return [_capped(partial(loop, item)) for item in work]

    return run


def pyatr(pack: Path) -> Engine:
    folder = OUTPUT / "python"
    if not (folder / f"pyatr-{PYATR_VERSION}.dist-info").exists():
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--upgrade"]
        subprocess.run([*pip, "--target", str(folder), f"pyatr=={PYATR_VERSION}"], check=True)
    sys.path.append(str(folder))
    # It warns of each pattern that it cannot compile, and so does not run.
    logging.getLogger("pyatr").setLevel(logging.ERROR)
    module = importlib.import_module("pyatr")
    engine = module.ATREngine()
    engine.load_rules_from_directory(pack)

    def run(events: Sequence[JsonEvent]) -> Times:
        given = [module.AgentEvent(e["content"], e["type"], e["fields"]) for e in _for_atr(events)]
        return [_capped(partial(engine.evaluate, event)) for event in given]

    return run


@contextmanager
def typescript(pack: Path) -> Iterator[Engine]:
    folder = OUTPUT / f"atr-{ATR_VERSION}"
    engine = folder / "node_modules/agent-threat-rules/dist/engine.js"
    if not engine.exists():
        npm = ["npm", "install", "--silent", "--ignore-scripts", "--no-audit", "--prefix"]
        subprocess.run([*npm, str(folder), f"agent-threat-rules@{ATR_VERSION}"], check=True)
    script = Path(__file__).with_name("atr_engine.mjs")
    command = ["node", *map(str, (script, engine, pack, CAP_SECONDS))]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as node:

        def run(events: Sequence[JsonEvent]) -> Times:
            assert node.stdin is not None
            assert node.stdout is not None
            print(json.dumps(_for_atr(events)), file=node.stdin, flush=True)
            return list(json.loads(node.stdout.readline()))

        yield run


def _for_atr(events: Sequence[JsonEvent]) -> list[JsonEvent]:
    """ATR's engines need a content, so an exchange gets its response as one."""
    return [{"content": event["fields"].get("tool_response", "")} | event for event in events]


def _texts(scanner: Scanner, event: JsonEvent) -> dict[str, int]:
    events = RecordReader().read(as_record(event)).events
    return scanner.matcher.texts(events[0]) if events else {}


def _capped(work: Callable[[], object]) -> float | None:
    def interrupt(*_: object) -> None:
        raise TimeoutError

    signal.signal(signal.SIGVTALRM, interrupt)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, CAP_SECONDS)
        seconds = cpu_seconds(work)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except TimeoutError:
        return None
    return seconds
