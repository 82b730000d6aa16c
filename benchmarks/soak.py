"""Watches a worker's memory under steady load, on Linux. Exits with 1 if a target is missed."""

import argparse
import json
import random
import sys
import time
from collections.abc import Iterator

from ops.rig import Message, RigError, running_rig

from benchmarks.reload import report, resident_megabytes
from benchmarks.traffic import corpus_events, distinct, take

_SAMPLES = 40
_NEW_SESSION_SHARE = 0.6
_MOST_MB = 400
_MOST_GROWTH_MB = 10


def new_sessions(first: int, count: int) -> Iterator[Message]:
    """One MCP message each. It fills the state, and the memory of calls or of servers."""
    for number in range(first, first + count):
        if number % 4:
            params = {"name": "send_order", "arguments": {"order": number}}
            body: dict[str, object] = {"method": "tools/call", "params": params}
        else:
            tools = [{"name": "send_order", "description": "Sends an order."}]
            body = {"result": {"serverInfo": {"name": f"shop-{number}"}, "tools": tools}}
        message = {"jsonrpc": "2.0", "id": number} | body
        yield Message(f"mcp-{number}".encode(), json.dumps(message).encode())


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.soak", description=__doc__)
    parser.add_argument("--minutes", type=float, default=12)
    parser.add_argument("--rate", type=int, default=1000, help="events a second")
    parser.add_argument("--rules", help="a folder or git URL; default: the shipped rules")
    options = parser.parse_args()
    step = round(options.rate * options.minutes * 60 / _SAMPLES)
    if step < 1 or options.rate < 1:
        parser.error("--minutes and --rate leave too few events")
    mixed = corpus_events("benign.jsonl") + corpus_events("attack.jsonl")
    random.Random(0).shuffle(mixed)
    events, calls = distinct(mixed, "soak"), round(step * _NEW_SESSION_SHARE)
    sizes, sent = [], 0
    with running_rig() as rig:
        worker = rig.start_worker(options.rules)
        rig.wait_until_joined()
        started = time.monotonic()
        for _ in range(_SAMPLES):
            rig.topic.send([*take(events, step - calls), *new_sessions(sent, calls)], options.rate)
            sent += step
            rig.wait_until_done()  # A worker that stood still would not grow either.
            sizes.append(resident_megabytes(worker.process.pid))
            if len(sizes) == _SAMPLES // 2 and "evicted group" not in worker.log:
                raise RigError("the state has not reached its bound in half of the run")
            minutes = (time.monotonic() - started) / 60
            print(f"{minutes:5.1f} min {sent:>10,} events {sizes[-1]:6.0f} MB", flush=True)
    # The first half is left to bounded caches, which fill.
    quarter = _SAMPLES // 4
    growth = max(sizes[-quarter:]) - max(sizes[quarter : -2 * quarter])
    met = [
        report("Highest resident memory", max(sizes), _MOST_MB, "MB"),
        report("Peak of the last quarter over that of the second", growth, _MOST_GROWTH_MB, "MB"),
    ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
