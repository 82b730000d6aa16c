"""Compares the CPU time of this checkout with that of any git revision, on Linux.

The two take turns on each job. Exits with 1 if the checkout is not as fast as is asked.
"""

import argparse
import statistics
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from ops.rig import running_rig

from benchmarks import corpus, interfaces, report
from benchmarks.limits import Limit
from benchmarks.programs import THIS, Program


def compare(
    jobs: Iterable[tuple[str, interfaces.Job]], other: Program, options: argparse.Namespace
) -> Iterator[Limit]:
    """For each job, the round with the median ratio. One before those fills the caches."""
    for name, job in jobs:
        if options.only.lower() not in name.lower():
            continue
        pairs = [(job(THIS), job(other)) for _ in range(options.rounds + 1)][1:]
        by_ratio = {theirs / ours: (ours, theirs) for ours, theirs in pairs}
        ours, theirs = by_ratio[ratio := statistics.median_low(by_ratio)]
        what = f"{name}: {ours:.2f} s against {theirs:.2f} s"
        print(f"{what}, {ratio:.2f} times as fast", file=sys.stderr, flush=True)
        yield Limit(what, ratio, options.at_least, "times", is_minimum=True)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.against", description=__doc__)
    parser.add_argument("revision")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", default="", metavar="WORDS", help="of a job's name")
    parser.add_argument("--at-least", type=float, default=0.9, help="times the revision's speed")
    parser.add_argument("--no-servers", action="store_true", help="leave out what needs Kafka")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if not (corpus.FOLDER / "benign.jsonl").exists():
        parser.error(f"no corpus in {corpus.FOLDER}; AGENTWEIR_CORPUS names its folder")
    other = Program.of(options.revision)
    with tempfile.TemporaryDirectory() as folder:
        ratios = [*compare(interfaces.without_servers(Path(folder)), other, options)]
    if not options.no_servers:
        with running_rig() as rig:
            ratios += compare(interfaces.with_servers(rig, [THIS, other]), other, options)
    if not ratios:
        parser.error(f"no job's name has {options.only!r}")
    print(f"## Speed against {other.name}\n\n{report.limits_table(ratios)}")
    return 0 if all(limit.is_met for limit in ratios) else 1


if __name__ == "__main__":
    sys.exit(main())
