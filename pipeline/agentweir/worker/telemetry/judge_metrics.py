"""The metrics of the judge's stage."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import get_args

from prometheus_client import Histogram
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from agentweir.detect.candidates.model import (
    UNJUDGED_CAUSES,
    CallEnding,
    JudgeCounts,
    JudgementOutcome,
    Kind,
)
from agentweir.worker.telemetry.families import counter

_BUCKETS = (0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)


class JudgeMetrics(Collector):
    def __init__(self, counts: JudgeCounts) -> None:
        self.candidates: Counter[str] = Counter()
        self.backlog = 0
        self.problem: Callable[[], str] | None = None
        """Says why candidates cannot be judged. None if no judge is named."""
        self._counts = counts
        self._seconds = Histogram(
            "agentweir_judge_call_seconds", "The time of a call.", buckets=_BUCKETS, registry=None
        )

    def note_call(self, result: CallEnding, seconds: float) -> None:
        self._counts.calls[result] += 1
        self._seconds.observe(seconds)

    def collect(self) -> Iterator[Metric]:
        counts = self._counts
        kinds, outcomes, endings = map(get_args, (Kind, JudgementOutcome, CallEnding))
        yield counter("agentweir_candidates", "Candidates queued.", "kind", self.candidates, kinds)
        yield counter(
            "agentweir_judgements", "Candidates settled.", "outcome", counts.outcomes, outcomes
        )
        yield counter(
            "agentweir_unjudged",
            "Candidates with no verdict.",
            "cause",
            counts.unjudged,
            UNJUDGED_CAUSES,
        )
        yield counter(
            "agentweir_judge_calls", "Calls to the judge.", "result", counts.calls, endings
        )
        yield counter(
            "agentweir_judge_tokens",
            "Tokens used.",
            "direction",
            counts.tokens,
            ("input", "output"),
        )
        yield from self._seconds.collect()
        yield GaugeMetricFamily("agentweir_judge_backlog", "Candidates that wait.", self.backlog)
        is_failing = bool(self.problem and self.problem())
        yield GaugeMetricFamily("agentweir_judge_failing", "1 while the judge is away.", is_failing)
