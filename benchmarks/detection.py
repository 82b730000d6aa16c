"""Detection on joined exchanges, and an estimate of it on traffic from an unseen source."""

from __future__ import annotations

import shutil
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from agentweir.detect.scanner import Scanner
from agentweir.repository.loader import load_rules
from agentweir.repository.sources import pulled_pack
from agentweir.review.evaluation import rate, score
from agentweir.review.suggestions import as_tuning_file, survey
from benchmarks import corpus
from benchmarks.corpus import JsonEvent

RULES = corpus.CHECKOUT / "rules"
MIN_HITS = 2
"""The default of ``rules suggest``."""


class Share(NamedTuple):
    flagged: int
    total: int

    def __str__(self) -> str:
        if not self.total:
            return "none"
        shown = "{flagged:,} of {total:,}, {rate:.2%} ({low:.2%} to {high:.2%})"
        return shown.format_map(rate(self.flagged, self.total))


def flagged(scanner: Scanner, events: Iterable[JsonEvent]) -> Share:
    scores = score(scanner, map(corpus.as_record, events))
    if scores.unscanned:
        raise RuntimeError(f"not every event was scanned: {scores.unscanned[0]}")
    return Share(scores.flagged.total(), scores.totals.total())


def with_tuning(tuning: str) -> Scanner:
    """The shipped sources, with this tuning in place of the shipped one."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary) / "rules"
        shutil.copytree(RULES, folder, ignore=shutil.ignore_patterns("tuning"))
        (folder / "tuning").mkdir()
        (folder / "tuning" / "suggested.yaml").write_text(tuning, encoding="utf-8")
        return Scanner(load_rules(folder))


def tuned_on(untuned: Scanner, benign: Iterable[JsonEvent]) -> Scanner:
    readings = (untuned.reader.read(corpus.as_record(event)) for event in benign)
    found = survey(untuned, (event for reading in readings for event in reading.events), MIN_HITS)
    return with_tuning(as_tuning_file(found.noisy, found.events))


def print_left_out(benign: Sequence[JsonEvent], attack: Sequence[JsonEvent]) -> None:
    untuned = with_tuning("rules: []")
    rows = []
    print("| Source left out | Its benign events flagged | Its attacks caught |\n|---|---|---|")
    for source in sorted({event["source"] for event in (*benign, *attack)}, key=str.lower):
        scanner = tuned_on(untuned, (event for event in benign if event["source"] != source))
        false_alarms, caught = (
            flagged(scanner, (event for event in events if event["source"] == source))
            for events in (benign, attack)
        )
        rows.append((false_alarms, caught))
        print(f"| {source} | {false_alarms} | {caught} |", flush=True)
    false_alarms, caught = (
        Share(sum(share.flagged for share in column), sum(share.total for share in column))
        for column in zip(*rows, strict=True)
    )
    print(f"| All | {false_alarms} | {caught} |")


def main() -> int:
    if not (corpus.FOLDER / "attack.jsonl").exists():
        print(f"No corpus in {corpus.FOLDER}: AGENTWEIR_CORPUS names its folder.", file=sys.stderr)
        return 2
    benign = corpus.read_events(corpus.FOLDER / "benign.jsonl")
    attack = corpus.read_events(corpus.FOLDER / "attack.jsonl")
    print("| Rules | Benign exchanges flagged |\n|---|---|")
    for name, folder in (("Default", RULES), ("Untuned pack", pulled_pack())):
        print(f"| {name} | {flagged(Scanner(load_rules(folder)), corpus.exchanges(benign))} |")
    print()
    print_left_out(benign, attack)
    return 0


if __name__ == "__main__":
    sys.exit(main())
