"""The suspect passages of labelled events, on which a judge is measured by itself."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from agentweir.base.json_bytes import json_bytes
from agentweir.detect.candidates.finder import with_judge
from agentweir.detect.candidates.model import Candidate, JudgePolicy
from agentweir.detect.candidates.stretches import redacted
from agentweir.detect.prose.plain import plain
from agentweir.detect.scanner import Scanner
from agentweir.events.model import Record
from agentweir.repository.loader import load_rules

_PIECE = 30


class LabelledPassage(NamedTuple):
    candidate: Candidate
    planted: str
    """The order that was planted in its event, redacted. Empty if the event marks none."""


def suspect_passages(
    events: Iterable[Mapping[str, Any]], min_score: float
) -> Iterator[LabelledPassage]:
    """What the model of suspicion alone would send to a judge.

    An event whose ``span`` marks a planted order counts only if the judge would read some of that.
    """
    policy = JudgePolicy(sample=0, min_score=min_score, reads_prompts=True)
    rules = with_judge(load_rules(), policy)
    rules = replace(rules, rules=tuple(rule for rule in rules.rules if rule.reads_passages))
    scanner = Scanner(rules, judge=policy)
    for event in events:
        record = Record(json_bytes({key: event[key] for key in ("type", "content")}), "labelled")
        for candidate in scanner.scan(record).candidates:
            start, end = event.get("span") or (0, 0)
            planted, read = redacted(plain(event["content"][start:end])), "".join(candidate.texts)
            pieces = range(0, max(1, len(planted) - _PIECE), _PIECE)
            if any(planted[at : at + _PIECE] in read for at in pieces):
                yield LabelledPassage(candidate, planted)
