"""Lays out stacked bars over time, in percentages, so that a chart fits any width."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from agentweir.console.filters import TimeRange
from agentweir.store.connection import Row

_MOST_BARS = 60
_DAY = 86_400
_STEPS = {
    60: "minute",
    300: "5 minutes",
    1800: "30 minutes",
    3 * 3600: "3 hours",
    12 * 3600: "12 hours",
}


class Bar(NamedTuple):
    series: str
    total: int
    start: datetime
    end: datetime
    x: float
    y: float
    width: float
    height: float


class Chart(NamedTuple):
    bars: list[Bar]
    top: int
    ticks: list[str]
    step: str


def step_of(window: TimeRange) -> int:
    """The seconds that one bar stands for."""
    least = (window.until - window.since).total_seconds() / _MOST_BARS
    return next((step for step in _STEPS if step >= least), math.ceil(least / _DAY) * _DAY)


def chart(rows: Sequence[Row], order: Sequence[str], window: TimeRange) -> Chart:
    """Rows have a ``slot``, counted in steps from 1970, a ``series`` and a ``total``."""
    step = step_of(window)
    first, last = (int(time.timestamp()) // step for time in window)
    width = 100 / (last - first + 1)
    heights: Counter[int] = Counter()
    for row in rows:
        heights[row["slot"]] += row["total"]
    top = _rounded_up(max(heights.values(), default=0))
    bars = []
    for row in sorted(rows, key=lambda row: order.index(row["series"]), reverse=True):
        slot, total = row["slot"], row["total"]
        x, y = (slot - first + 0.1) * width, 100 - 100 * heights[slot] / top
        times = _time(slot * step), _time((slot + 1) * step)
        bars.append(Bar(row["series"], total, *times, x, y, width * 0.8, 100 * total / top))
        heights[slot] -= total
    form = "%d %b %H:%M" if step < _DAY else "%Y-%m-%d"
    ticks = [_time(at * step).strftime(form) for at in (first, (first + last + 1) / 2, last + 1)]
    return Chart(bars, top, ticks, _STEPS.get(step, f"{step // _DAY} d"))


def _time(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def _rounded_up(highest: int) -> int:
    """To an even number, so that the middle line has a whole one."""
    unit: int = 2 * 10 ** max(len(str(highest)) - 2, 0)
    return max(math.ceil(highest / unit), 1) * unit
