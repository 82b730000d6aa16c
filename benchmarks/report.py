"""The results as Markdown and as a chart."""

import math
import os
import platform
import re
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path

from benchmarks.corpus import CHECKOUT
from benchmarks.engines import ATR_VERSION, PYATR_VERSION
from benchmarks.limits import Limit
from benchmarks.speed import FLOOR, OURS, SINGLY, Comparison
from benchmarks.workloads import Workload

PAGE = CHECKOUT / "docs/measurements.md"
CHART = "measurements.svg"


def machine() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    node = subprocess.check_output(["node", "--version"], text=True).strip()
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, "
        f"load average {os.getloadavg()[1]:.1f}; {platform.system()}; "
        f"Python {platform.python_version()}, hyperscan {version('hyperscan')}, "
        f"pcre2 {version('pcre2')}, pyatr {PYATR_VERSION}; "
        f"Node.js {node}, agent-threat-rules {ATR_VERSION}."
    )


def speed_table(events: Comparison, exchanges: Comparison) -> str:
    def cells(compared: Comparison, engine: str) -> list[str]:
        return [_number(1 / compared.seconds[engine]), _number(compared.ratio(engine))]

    head = ["Engine", "Events/s", "Relative time", "Exchanges/s", "Relative time"]
    rows = [[name, *cells(events, name), *cells(exchanges, name)] for name in events.seconds]
    return (
        f"{_table(head, rows)}\n\n"
        f"The sample has {events.sampled:,} events and {exchanges.sampled:,} exchanges. "
        f"On the whole file, agentweir scans {_number(1 / events.ours_on_all)} events or "
        f"{_number(1 / exchanges.ours_on_all)} exchanges a second."
    )


def workloads_table(workloads: Iterable[Workload]) -> str:
    rows = [[name, f"{size:.1f}", f"{seconds:.2f} s"] for name, size, seconds in workloads]
    return _table(["Input", "MB on disk", "CPU time"], rows)


def limits_table(limits: Iterable[Limit]) -> str:
    rows = [
        [
            limit.what,
            f"{_number(limit.measured)} {limit.unit}".strip(),
            f"at {'least' if limit.is_minimum else 'most'} {limit.target:g}",
            "yes" if limit.is_met else "**no**",
        ]
        for limit in limits
    ]
    return _table(["Check", "Measured", "Target", "Met"], rows)


def chart(comparison: Comparison) -> str:
    """Events a second, as dots: on a logarithmic scale a bar's length would mean nothing."""
    rates = {name: 1 / seconds for name, seconds in comparison.seconds.items()}
    first = math.floor(math.log10(min(rates.values())))
    last = math.ceil(math.log10(max(rates.values())))
    bottom = 50 + 32 * len(rates)

    def x(rate: float) -> int:
        return round(190 + 460 * (math.log10(rate) - first) / (last - first))

    def text(left: int, top: int, anchor: str, words: str) -> str:
        return f'<text x="{left}" y="{top}" text-anchor="{anchor}">{words}</text>'

    parts = [text(360, 26, "middle", "Events a second on one core (logarithmic scale)")]
    for tick in (10**power for power in range(first, last + 1)):
        parts.append(f'<path d="M{x(tick)} 44V{bottom}" stroke="#e1e4e8"/>')
        parts.append(text(x(tick), bottom + 18, "middle", f"{tick:,}"))
    for place, (name, rate) in enumerate(rates.items()):
        y = 64 + 32 * place
        fill = {OURS: "#0969da", SINGLY: "#0969da", FLOOR: "#fff"}.get(name, "#6e7781")
        parts.append(text(175, y + 5, "end", name))
        parts.append(f'<circle cx="{x(rate)}" cy="{y}" r="6" fill="{fill}" stroke="#6e7781"/>')
        parts.append(text(x(rate) + 12, y + 5, "start", _number(rate)))
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 {bottom + 32}" '
        'font-family="sans-serif" font-size="13" fill="#24292f">'
    )
    return "\n".join(
        [opening, '<rect width="100%" height="100%" fill="#fff"/>', *parts, "</svg>\n"]
    )


def rewrite(page: Path, sections: Mapping[str, str]) -> None:
    """Replaces what lies between ``<!-- NAME -->`` and the next ``<!-- end -->``."""
    text = page.read_text()
    for name, content in sections.items():
        start = text.index(f"<!-- {name} -->")
        end = text.index("<!-- end -->", start)
        text = f"{text[:start]}<!-- {name} -->\n{content}\n{text[end:]}"
    page.write_text(text)


def _table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    rule = ["---", *["--:"] * (len(head) - 1)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (head, rule, *rows))


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
