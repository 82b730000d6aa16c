"""A histogram of the ages of records, filled a batch at a time."""

import time
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from prometheus_client.core import HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

_BOUNDS_SECONDS = (0.05, 0.1, 0.25, 0.5, 0.75, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0, 300.0, 3600.0)


class Latency(Collector):
    def __init__(self) -> None:
        # One value, so that a scrape from another thread never sees half of a batch.
        self._counts_and_sum = [0] * (len(_BOUNDS_SECONDS) + 1), 0.0

    def observe_since(self, timestamps_ms: Sequence[int]) -> None:
        now_ms = time.time() * 1000
        times = sorted(timestamps_ms)
        # Kafka writes -1 for no time. One from a clock that is ahead counts as no delay.
        times = times[bisect_left(times, 0) :]
        past = times[: bisect_left(times, now_ms)]
        within = [len(times) - bisect_left(times, now_ms - 1000 * s) for s in _BOUNDS_SECONDS]
        counts, seconds = self._counts_and_sum
        self._counts_and_sum = (
            [old + new for old, new in zip(counts, [*within, len(times)], strict=True)],
            seconds + (now_ms * len(past) - sum(past)) / 1000,
        )

    def collect(self) -> Iterator[Metric]:
        counts, seconds = self._counts_and_sum
        yield HistogramMetricFamily(
            "agentweir_latency_seconds",
            "From a record's Kafka timestamp to its commit.",
            buckets=list(zip([*map(str, _BOUNDS_SECONDS), "+Inf"], counts, strict=True)),
            sum_value=seconds,
        )
