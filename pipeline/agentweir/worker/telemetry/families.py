"""Turns numbers that are kept elsewhere into metrics with labels, at the time of a scrape."""

from collections.abc import Iterable, Mapping
from typing import Any

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric


def counter(
    name: str, meaning: str, labels: str, counts: Mapping[Any, int], always: Iterable[Any] = ()
) -> Metric:
    """``labels`` has a word for each part of a key. The keys in ``always`` show even at 0.

    A series that appears with its first count would show no increase.
    """
    family = CounterMetricFamily(name, meaning, labels=labels.split())
    return _filled(family, dict.fromkeys(always, 0) | dict(counts))


def gauge(name: str, meaning: str, labels: str, values: Mapping[Any, int]) -> Metric:
    return _filled(GaugeMetricFamily(name, meaning, labels=labels.split()), values)


def _filled(family: CounterMetricFamily | GaugeMetricFamily, numbers: Mapping[Any, int]) -> Metric:
    for key, number in numbers.items():
        family.add_metric([*map(str, key if isinstance(key, tuple) else [key])], number)
    return family
