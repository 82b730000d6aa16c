"""Measures a worker on real Kafka and ClickHouse, on Linux. Exits with 1 if a target is missed."""

import argparse
import itertools
import math
import os
import random
import statistics
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter

from ops.rig import Topic, running_rig

from agentweir.detect.scanner import Scanner
from agentweir.repository.loader import load_rules
from benchmarks import corpus, report
from benchmarks.corpus import JsonEvent, as_record
from benchmarks.limits import Limit
from benchmarks.pipeline_bench import PROBE, Bench
from benchmarks.traffic import as_message, corpus_events, distinct, take

_ROUND_EVENTS = 10_000
_PROBES_A_SECOND = 40
_EVENTS_A_DAY = 10**9


@dataclass(frozen=True)
class Rates:
    """Events for each CPU second, but for ``elapsed``."""

    scan: float
    worker: float
    clickhouse: float
    elapsed: float
    event_bytes: float
    alerts_an_event: float


def measure_rates(bench: Bench, events: Iterator[JsonEvent], rounds: int) -> Rates:
    """In turns, because a shared machine's speed swings."""
    scan, alerts, size, costs = 0.0, 0, 0, []
    for _ in range(rounds):
        messages = take(events, _ROUND_EVENTS)
        seconds, found = bench.scan(messages)
        costs.append(bench.work_off(messages, found))
        scan, alerts = scan + seconds, alerts + found
        size += sum(len(message.value) for message in messages)
    count = rounds * _ROUND_EVENTS
    return Rates(
        scan=count / scan,
        worker=count / sum(cost.worker for cost in costs),
        clickhouse=count / sum(cost.clickhouse for cost in costs),
        elapsed=count / sum(cost.elapsed for cost in costs),
        event_bytes=size / count,
        alerts_an_event=alerts / count,
    )


def cost_of_events(
    bench: Bench, without: Bench, events: Iterator[JsonEvent], rounds: int
) -> list[Limit]:
    """Compares two workers on the same records, in turns. Only the first stores events."""
    pairs = []
    for _ in range(rounds + 1):
        messages = take(events, _ROUND_EVENTS)
        # The second finds its alerts stored already, which can only make it faster.
        pairs.append((bench.work_off(messages, None), without.work_off(messages, 0)))
    storing, bare = zip(*pairs[1:], strict=True)  # The first round warms both up.
    return [
        Limit(
            f"The worker's rate {what}, against one that stores no events",
            100 * sum(map(seconds, bare)) / sum(map(seconds, storing)),
            75,
            "%",
            True,
        )
        for what, seconds in [
            ("by CPU time", attrgetter("worker")),
            ("on a backlog", attrgetter("elapsed")),
        ]
    ]


def measure_latency(
    bench: Bench,
    events: Iterator[JsonEvent],
    alerting: Iterator[JsonEvent],
    rate: float,
    seconds: float,
    run: str = "",
) -> list[float]:
    """``run`` tells its timed alerts from those of an earlier measurement in the same store."""
    messages, probes = take(events, round(rate * seconds)), {}
    for place in range(0, len(messages), math.ceil(rate / _PROBES_A_SECOND)):
        name = f"{PROBE}{run}-{place}"
        messages[place], probes[name] = as_message(next(alerting) | {"id": name}), place
    return bench.latencies(messages, probes, rate)


def two_workers(bench: Bench, events: Iterator[JsonEvent], rounds: int) -> float:
    """Adds a worker, and gives the events a second with which the two work off a backlog."""
    bench.add_worker()
    costs = [bench.work_off(take(events, _ROUND_EVENTS), None) for _ in range(rounds + 1)]
    return rounds * _ROUND_EVENTS / sum(cost.elapsed for cost in costs[1:])


def only_alerting(scanner: Scanner, events: Iterator[JsonEvent]) -> Iterator[JsonEvent]:
    """Each is tried as it will be sent, since making it distinct can change its verdict."""
    misses = 0
    for event in events:
        if any(hit.status == "alert" for hit in scanner.scan(as_record(event)).hits):
            misses = 0
            yield event
        elif (misses := misses + 1) > _ROUND_EVENTS:
            raise SystemExit("These rules alert on none of the corpus's attacks.")


def rates_table(usual: Rates, storm: Rates) -> str:
    rows = [
        ("Events a CPU second of the worker", "worker", ",.0f"),
        ("Events a CPU second of ClickHouse", "clickhouse", ",.0f"),
        ("Events a second, working off a backlog", "elapsed", ",.0f"),
        ("Bytes an event", "event_bytes", ",.0f"),
        ("Alerts an event", "alerts_an_event", ".3g"),
    ]
    lines = [
        f"| {what} | {getattr(usual, name):{form}} | {getattr(storm, name):{form}} |"
        for what, name, form in rows
    ]
    return "\n".join(["| | Benign traffic | Every event alerts |", "| --- | --: | --: |", *lines])


def sizing(usual: Rates, storm: Rates) -> str:
    rate = _EVENTS_A_DAY / 86_400
    lines = ["| Load | Events a second | Worker processes | ClickHouse cores | Into Kafka |"]
    lines.append("| --- | --: | --: | --: | --: |")
    for what, load, rates in [
        ("The day's mean", rate, usual),
        ("A peak of three times the mean", 3 * rate, usual),
        ("The mean, if every event alerts", rate, storm),
    ]:
        workers, cores = (math.ceil(2 * load / each) for each in (rates.worker, rates.clickhouse))
        megabytes = load * rates.event_bytes / 1e6
        lines.append(f"| {what} | {load:,.0f} | {workers} | {cores} | {megabytes:.0f} MB/s |")
    return "\n".join(lines) + (
        f"\n\nA day of benign traffic is {_EVENTS_A_DAY * usual.event_bytes / 1e12:.1f} TB in "
        f"Kafka before compression and replication, and "
        f"{_EVENTS_A_DAY * usual.alerts_an_event / 1e6:.1f} million alerts."
    )


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pipeline", description=__doc__)
    parser.add_argument("--rules", help="a folder or git URL; default: the shipped rules")
    parser.add_argument("--rounds", type=int, default=6, help=f"of {_ROUND_EVENTS:,} events")
    parser.add_argument("--seconds", type=float, default=15, help="of load, for the latency")
    parser.add_argument("--write", action="store_true", help="update docs/measurements.md")
    options = parser.parse_args()
    if options.rounds < 1 or options.seconds < 1:
        parser.error("--rounds and --seconds must be at least 1")
    if not (corpus.FOLDER / "benign.jsonl").exists():
        print(f"No corpus in {corpus.FOLDER} (AGENTWEIR_CORPUS): the pipeline is not measured.")
        return 0
    benign = corpus_events("benign.jsonl")
    random.Random(0).shuffle(benign)  # The file is sorted by source, and sources differ in cost.
    events, rules = distinct(benign, "benign"), load_rules(options.rules)
    # A scanner of its own, or the timed one would remember these texts.
    attacks = only_alerting(Scanner(rules), distinct(corpus_events("attack.jsonl"), "attack"))
    attacks = itertools.chain([next(attacks)], attacks)  # Fails before the servers start.
    with running_rig() as rig:
        bench = Bench(rig, Scanner(rules), options.rules, rig.topic)
        # First, while neither worker holds more state than the other.
        second = Topic(rig.kafka.setting, "no-events")
        second.create(flush_each_write=False)
        without = Bench(rig, Scanner(rules), options.rules, second, store_events="false")
        of_events = cost_of_events(bench, without, events, options.rounds)
        rig.workers.pop().kill()
        measure_rates(bench, events, 1)  # Warms both sides up.
        usual = measure_rates(bench, events, options.rounds)
        load = usual.elapsed / 2
        delays = measure_latency(bench, events, attacks, load, options.seconds)
        storm = measure_rates(bench, attacks, 1)
        of_two = two_workers(bench, events, options.rounds)
    p99 = statistics.quantiles(delays, n=100, method="inclusive")[-1]
    limits = [
        Limit(
            "The worker's rate against that of `scan --store`",
            100 * usual.worker / usual.scan,
            75,
            "%",
            True,
        ),
        Limit(f"p99 from produce to queryable, of {len(delays)} timed alerts", p99, 1, "s"),
        *of_events,
    ]
    setting = (
        f"One worker with {'the given' if options.rules else 'the shipped'} rules, Kafka, "
        f"ClickHouse and the sender shared {os.cpu_count()} cores, at a load average of "
        f"{os.getloadavg()[0]:.1f}."
    )
    notes = (
        f"Two workers work off {of_two:,.0f} benign events a second. "
        f"At {load:,.0f} events a second, an alert can be queried "
        f"{statistics.median(delays):.2f} s after its event is sent (median), or {p99:.2f} s (p99)."
    )
    sections = {
        "pipeline": "\n\n".join([setting, rates_table(usual, storm), notes]),
        "sizing": sizing(usual, storm),
    }
    printed = sections | {"targets": report.limits_table(limits)}
    print("\n".join(f"## {name}\n\n{content}\n" for name, content in printed.items()))
    if options.write:
        report.rewrite(report.PAGE, sections)
    return 0 if all(limit.is_met for limit in limits) else 1


if __name__ == "__main__":
    sys.exit(main())
