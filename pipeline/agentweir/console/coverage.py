"""The coverage page: which entries of each framework have an active rule, and which have none."""

from __future__ import annotations

from agentweir.console.filters import UrlParameters, time_range
from agentweir.console.rendering import render
from agentweir.store import alert_counts, frameworks, stored_rules
from agentweir.store.alerts import AlertFilter
from agentweir.store.connection import Connection

_FRAMEWORKS = ("owasp_llm", "owasp_agentic", "mitre_atlas")


def page(reader: Connection, query: UrlParameters) -> str:
    """Shows each entry with the number of its active rules and of its alerts in the period."""
    wanted = AlertFilter.during(time_range(query))
    rules = stored_rules.active_by_technique(reader)
    known = frameworks.top_level_entries(reader)
    entries = {}
    for framework in _FRAMEWORKS:
        alerts = alert_counts.by_technique(reader, wanted, framework)
        entries[framework] = [
            one._asdict()
            | {"rules": rules.get((framework, one.id), 0), "alerts": alerts.get(one.id, 0)}
            for one in known
            if one.framework == framework
        ]
    return render("coverage", query, entries=entries, tactics=frameworks.atlas_tactics())
