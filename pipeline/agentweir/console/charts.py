"""Lays out stacked bars over time, in percentages, so that a chart fits any width."""

import math
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from agentweir.store.time_range import SlotCount, TimeRange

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
    """One series' part of a stacked bar. Its place and size are percentages of the chart."""

    series: str
    total: int
    start: datetime
    end: datetime
    """The last moment that it counts."""
    x: float
    y: float
    width: float
    height: float


class Chart(NamedTuple):
    """The bars, the top of the scale, the labels of the time axis, and a bar's time in words."""

    bars: list[Bar]
    top: int
    ticks: list[str]
    step: str


def seconds_per_bar(window: TimeRange) -> int:
    """The shortest round step that divides the period into few enough bars."""
    least = (window.until - window.since).total_seconds() / _MOST_BARS
    return next((step for step in _STEPS if step >= least), math.ceil(least / _DAY) * _DAY)


def lay_out_chart(rows: Sequence[SlotCount], order: Sequence[str], window: TimeRange) -> Chart:
    """Stacks the counts of each step, with the first series of ``order`` at the bottom."""
    step = seconds_per_bar(window)
    first, last = (int(time.timestamp()) // step for time in window)
    width = 100 / (last - first + 1)
    heights: Counter[int] = Counter()
    for row in rows:
        heights[row.slot] += row.total
    top = _rounded_up(max(heights.values(), default=0))
    bars = []
    for row in sorted(rows, key=lambda row: order.index(row.series), reverse=True):
        slot, total = row.slot, row.total
        x, y = (slot - first + 0.1) * width, 100 - 100 * heights[slot] / top
        whole = TimeRange.without_end(_time(slot * step), _time((slot + 1) * step))
        times = max(whole.since, window.since), min(whole.until, window.until)
        bars.append(Bar(row.series, total, *times, x, y, width * 0.8, 100 * total / top))
        heights[slot] -= total
    form = "%d %b %H:%M" if step < _DAY else "%Y-%m-%d"
    ticks = [_time(at * step).strftime(form) for at in (first, (first + last + 1) / 2, last + 1)]
    return Chart(bars, top, ticks, _STEPS.get(step, f"{step // _DAY} d"))


def _time(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def _rounded_up(highest: int) -> int:
    """Rounds up to an even number, so that the middle line has a whole one."""
    unit: int = 2 * 10 ** max(len(str(highest)) - 2, 0)
    return max(math.ceil(highest / unit), 1) * unit
