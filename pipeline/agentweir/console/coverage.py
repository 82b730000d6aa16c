"""Which entries of each framework the active rules map to, and which none does."""

from __future__ import annotations

from agentweir.base import paths
from agentweir.base.yaml_files import YamlFile
from agentweir.console.filters import TimeRange, UrlParameters, during
from agentweir.console.rendering import render
from agentweir.console.rule import LAST_LOADED
from agentweir.store import Store

_FRAMEWORKS = ("owasp_llm", "owasp_agentic", "mitre_atlas")
# A sub-technique counts towards its technique, and each rule or alert only once.
_TECHNIQUE = "arrayStringConcat(arraySlice(splitByChar('.', id), 1, 2), '.')"
_RULES = f"""
SELECT framework, {_TECHNIQUE} AS entry, uniqExact(rule_id) AS total
FROM rules ARRAY JOIN mappings.framework AS framework, mappings.id AS id
WHERE ruleset = {LAST_LOADED} AND state = 'active' GROUP BY framework, entry
"""
_ENTRIES = f"SELECT * FROM framework_entries WHERE id = {_TECHNIQUE} ORDER BY id"


def page(store: Store, query: UrlParameters) -> str:
    window = TimeRange.of(query)._asdict()
    rules = {(row["framework"], row["entry"]): row["total"] for row in store.query(_RULES)}
    known = store.query(_ENTRIES)
    entries = {}
    for framework in _FRAMEWORKS:
        alerts = {row["entry"]: row["total"] for row in store.query(_alerts(framework), window)}
        entries[framework] = [
            row
            | {"rules": rules.get((framework, row["id"]), 0), "alerts": alerts.get(row["id"], 0)}
            for row in known
            if row["framework"] == framework
        ]
    # The store has each technique's tactics, but not their order.
    tactics = YamlFile.read(paths.shipped("schemas") / "frameworks.yaml").mapping()["atlas_tactics"]
    return render("coverage", query, entries=entries, tactics=list(tactics))


def _alerts(framework: str) -> str:
    return f"""
    SELECT arrayJoin(arrayDistinct(arrayMap(id -> {_TECHNIQUE}, ids))) AS entry, sum(hits) AS total
    FROM (SELECT {framework} AS ids, count() AS hits FROM alerts WHERE {during()} GROUP BY ids)
    GROUP BY entry
    """
