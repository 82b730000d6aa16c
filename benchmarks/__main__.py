"""Compares the engines and checks the limits. Exits with 1 if a target is missed."""

import argparse
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from agentweir.detect.scanner import Scanner
from agentweir.repository.loader import load_rules
from agentweir.repository.sources import pulled_pack
from benchmarks import corpus, engines, limits, provenance_cost, report, speed, workloads
from benchmarks.engines import OUTPUT
from benchmarks.limits import Limit
from benchmarks.speed import FLOOR, OURS, PCRE2, PYATR, ROUTED, SINGLY, TYPESCRIPT, Comparison

_PARTS = ["speed", "workloads", "limits", "filter", "provenance"]
_ON_THE_PAGE = ("machine", "engines", "workloads")
_EVENTS_PER_EXCHANGE = 5


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", choices=_PARTS)
    parser.add_argument("--sample", type=int, default=400, help="events for the slow engines")
    parser.add_argument("--write-docs", action="store_true", help="update docs/measurements.md")
    options = parser.parse_args()
    parts = [options.only] if options.only else _PARTS
    if parts != ["limits"] and not (corpus.FOLDER / "benign.jsonl").exists():
        print(f"No corpus in {corpus.FOLDER} (AGENTWEIR_CORPUS): only the limits are checked.")
        parts = ["limits"]
    OUTPUT.mkdir(exist_ok=True)
    pack = pulled_pack()
    scanner = Scanner(load_rules(pack), remember_texts=False)
    sections: dict[str, str] = {}
    checked: list[Limit] = []

    def show(name: str, content: str) -> None:
        sections[name] = content
        print(f"## {name}\n\n{content}\n", flush=True)

    def check(name: str, results: Iterator[Limit]) -> None:
        found = list(results)
        checked.extend(found)
        show(name, report.limits_table(found))

    if "speed" in parts:
        events, exchanges = _compare(scanner, pack, options.sample)
        show("machine", report.machine())
        show("engines", report.speed_table(events, exchanges))
        check("ratios", _ratios(events, exchanges))
        for folder in [OUTPUT, report.PAGE.parent] if options.write_docs else [OUTPUT]:
            (folder / report.CHART).write_text(report.chart(events))
    if "workloads" in parts:
        show("workloads", report.workloads_table(workloads.measure()))
    if "limits" in parts:
        file = corpus.FOLDER / "attack.jsonl"
        large = limits.large_records(
            Scanner(load_rules(None)), corpus.read_events(file) if file.exists() else []
        )
        matching = chain(limits.growth(scanner), large, limits.ceilings(scanner))
        check("limits", chain(matching, limits.compiling(), limits.start_up(pack)))
    if "filter" in parts:
        files = [corpus.FOLDER / name for name in ("benign.jsonl", "attack.jsonl")]
        check("filter", limits.verdicts(scanner, [*chain(*map(corpus.read_events, files))]))
    if "provenance" in parts:
        check("provenance", provenance_cost.added_cost())
    (OUTPUT / "results.md").write_text("".join(f"## {n}\n\n{c}\n\n" for n, c in sections.items()))
    if options.write_docs:
        report.rewrite(report.PAGE, {n: c for n, c in sections.items() if n in _ON_THE_PAGE})
    return 0 if all(limit.is_met for limit in checked) else 1


def _compare(scanner: Scanner, pack: Path, sample: int) -> tuple[Comparison, Comparison]:
    events = corpus.read_events(corpus.FOLDER / "benign.jsonl")
    with engines.typescript(pack) as typescript:
        contenders = {
            PYATR: engines.pyatr(pack),
            TYPESCRIPT: typescript,
            PCRE2: engines.pcre2_loop(scanner, routed=False),
            ROUTED: engines.pcre2_loop(scanner, routed=True),
            OURS: engines.agentweir(scanner),
            SINGLY: engines.agentweir_singly(scanner),
            FLOOR: engines.floor(scanner),
        }
        exchanges = list(corpus.exchanges(events))
        speed.warm_up(contenders.values(), events + exchanges)
        return (
            speed.compare(contenders, events, sample),
            speed.compare(contenders, exchanges, sample // _EVENTS_PER_EXCHANGE),
        )


def _ratios(events: Comparison, exchanges: Comparison) -> Iterator[Limit]:
    for name, compared, target in (("events", events, 1000), ("exchanges", exchanges, 700)):
        ratio = compared.ratio(TYPESCRIPT)
        yield Limit(f"Against ATR's TypeScript engine, on {name}", ratio, target, "times", True)
    ratio = events.ratio(PCRE2)
    yield Limit("Against the PCRE2 loop, on events", ratio, 80, "times", is_minimum=True)


if __name__ == "__main__":
    sys.exit(main())
