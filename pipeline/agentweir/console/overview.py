"""The overview: what was raised, what was read, and what could not be seen."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from agentweir.console.charts import chart, step_of
from agentweir.console.filters import TimeRange, UrlParameters, during
from agentweir.console.rendering import render
from agentweir.rules.model import SEVERITIES
from agentweir.store import Store
from agentweir.store.connection import Row

_ALERTS = f"""
SELECT intDiv(toUnixTimestamp(detected_at), {{step:UInt32}}) AS slot, severity AS series,
    count() AS total
FROM alerts WHERE {during()} GROUP BY slot, series
"""
_TRAFFIC = f"""
SELECT intDiv(toUnixTimestamp(minute), {{step:UInt32}}) AS slot, outcome AS series,
    sum(records) AS total
FROM traffic WHERE {during("minute")} GROUP BY slot, series
"""
_RULES = f"""
SELECT rule_id AS name, any(title) AS label, max(severity) AS worst, count() AS total
FROM alerts WHERE {during()} GROUP BY name ORDER BY total DESC, name LIMIT 7
"""
_WORKERS = """
SELECT worker, running, outcome, reason, time FROM deployments
ORDER BY time DESC LIMIT 1 BY worker LIMIT 20
"""
_UNDECIDED = f"SELECT count() AS total FROM undecided WHERE {during()}"
_SUPPRESSED = f"SELECT sum(hits) AS total FROM suppressed_hits WHERE {during('minute')}"


def page(store: Store, query: UrlParameters) -> str:
    window = TimeRange.of(query)
    exact = window._asdict() | {"step": step_of(window)}
    by_minute = exact | {"since": window.since.replace(second=0, microsecond=0)}
    alerts, traffic = store.query(_ALERTS, exact), store.query(_TRAFFIC, by_minute)
    return render(
        "overview",
        query,
        alerts=_totals(alerts),
        records=_totals(traffic),
        alert_chart=chart(alerts, SEVERITIES[::-1], window),
        traffic_chart=chart([r for r in traffic if r["series"] == "scanned"], ["scanned"], window),
        rules=store.query(_RULES, exact),
        agents=store.query(_most_alerted("agent_id"), exact),
        tools=store.query(_most_alerted("tool_name"), exact),
        undecided=store.query(_UNDECIDED, exact)[0]["total"],
        suppressed=store.query(_SUPPRESSED, by_minute)[0]["total"],
        workers=store.query(_WORKERS),
    )


def _most_alerted(column: str) -> str:
    return f"""
    SELECT {column} AS name, count() AS total FROM alerts WHERE {during()} AND name != ''
    GROUP BY name ORDER BY total DESC, name LIMIT 7
    """


def _totals(rows: Sequence[Row]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for row in rows:
        totals[row["series"]] += row["total"]
    return totals
