"""Recall and false-alarm rate on labelled logs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from math import sqrt
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from agentweir.base.text import utf8
from agentweir.detect.result import ScanResult
from agentweir.detect.run import ScanRun
from agentweir.detect.scanner import Scanner
from agentweir.events.json_values import BrokenRecordError, as_object, as_text, parse_json
from agentweir.events.model import MAX_DEPTH, Outcome, Record
from agentweir.review.judge_evaluation import JudgeScores
from agentweir.review.overlap import KnownExamples

if TYPE_CHECKING:
    from agentweir.judge.direct import DirectJudge

_LABELS = ("label", "source")
_Z_95 = 1.959964


def rate(flagged: int, total: int) -> dict[str, Any]:
    """A rate with its 95% Wilson interval, which stays accurate near 0 and 1."""
    if not total:
        return {"flagged": 0, "total": 0, "rate": None, "low": None, "high": None}
    squared = _Z_95**2
    middle = (flagged + squared / 2) / (total + squared)
    half = _Z_95 * sqrt(flagged * (total - flagged) / total + squared / 4) / (total + squared)
    shares = {"rate": flagged / total, "low": max(0, middle - half), "high": min(1, middle + half)}
    return {"flagged": flagged, "total": total} | {k: round(v, 6) for k, v in shares.items()}


@dataclass
class Scores:
    """The counts for the records of one label. A record is flagged if any rule alerts on it."""

    totals: Counter[str] = field(default_factory=Counter)
    flagged: Counter[str] = field(default_factory=Counter)
    by_rule: Counter[str] = field(default_factory=Counter)
    only_by_rule: Counter[str] = field(default_factory=Counter)
    seen: Counter[bool] = field(default_factory=Counter)
    """Of the records that overlap a rule's test case, how many were flagged and how many not."""
    unscanned: list[str] = field(default_factory=list)
    """A line for each record that was broken, or undecided and not flagged."""
    judge: JudgeScores = field(default_factory=JudgeScores)


def score(
    scanner: Scanner,
    records: Iterable[Record],
    known: KnownExamples | None = None,
    judge: DirectJudge | None = None,
) -> Scores:
    scores, run = Scores(), ScanRun(scanner)

    def results() -> Iterator[tuple[tuple[Record, str, bool], ScanResult]]:
        for record, source in map(_without_labels, records):
            reading = scanner.reader.read(record)
            overlaps = bool(known and known.overlap(reading.events))
            yield (record, source, overlaps), run.scan(record, reading)

    for (record, source, overlaps), result in scores.judge.through(judge, results()):
        rules = {hit.rule_id for hit in result.hits if hit.status == "alert"}
        if result.outcome is Outcome.BROKEN:
            scores.unscanned.append(f"{record.source}: broken: {result.reason}")
            continue
        if not rules and any(hit.status == "undecided" for hit in result.hits):
            scores.unscanned.append(f"{record.source}: undecided")
        elif not rules and any(one.outcome == "unjudged" for one in result.judgements):
            scores.unscanned.append(f"{record.source}: unjudged")
        scores.totals[source] += 1
        scores.flagged[source] += bool(rules)
        scores.by_rule.update(rules)
        if overlaps:
            scores.seen[bool(rules)] += 1
        if len(rules) == 1:
            scores.only_by_rule.update(rules)
    return scores


def summary(benign: Scores, attack: Scores) -> dict[str, Any]:
    sides = {"false_alarms": benign, "recall": attack}
    rules = sorted(benign.by_rule | attack.by_rule)
    rules.sort(key=lambda rule: (-benign.by_rule[rule], -attack.by_rule[rule]))
    return {
        **{name: rate(side.flagged.total(), side.totals.total()) for name, side in sides.items()},
        "recall_on_overlap": rate(attack.seen[True], attack.seen.total()),
        "recall_without_overlap": rate(
            attack.flagged.total() - attack.seen[True], attack.totals.total() - attack.seen.total()
        ),
        "unscanned": len(benign.unscanned) + len(attack.unscanned),
        "by_source": [
            {"source": source}
            | {
                name: rate(side.flagged[source], side.totals[source])
                for name, side in sides.items()
            }
            for source in sorted(benign.totals | attack.totals)
        ],
        "by_rule": [
            {"rule_id": rule, "attacks_caught_alone": attack.only_by_rule[rule]}
            | {name: rate(side.by_rule[rule], side.totals.total()) for name, side in sides.items()}
            for rule in rules
        ],
    }


def _without_labels(record: Record) -> tuple[Record, str]:
    """The record as a rule may see it, and its source: its own, or else its file's name."""
    try:
        value = as_object(parse_json(record.data, MAX_DEPTH))
    except BrokenRecordError:
        value = {}
    holders = [value, as_object(value.get("metadata")), as_object(value.get("fields"))]
    taken = [(key, holder.pop(key)) for holder in holders for key in _LABELS if key in holder]
    source = next((as_text(label) for key, label in taken if key == "source"), "")
    stripped = replace(record, data=utf8(as_text(value))) if taken else record
    return stripped, source or Path(record.stream).name
