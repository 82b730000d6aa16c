"""One alert."""

from __future__ import annotations

import shlex

from agentweir.alerts.references import OPEN
from agentweir.console.alerts import LISTED
from agentweir.console.exception import exception_for
from agentweir.console.filters import VIEWS, PageError, UrlParameters, choice, required
from agentweir.console.names import named_mappings
from agentweir.console.rendering import FRAMEWORK_NAMES, render
from agentweir.store import Store
from agentweir.store.connection import Row

_CONDITIONS = """
SELECT rule_conditions FROM rules WHERE ruleset = {ruleset:String} AND rule_id = {rule:String}
"""
_RELATED = f"SELECT {LISTED} FROM alerts WHERE alert_id IN {{ids:Array(String)}} ORDER BY timestamp"


def page(store: Store, query: UrlParameters) -> str:
    alert = _find(store, query)
    rules = store.query(_CONDITIONS, {"ruleset": alert["ruleset"], "rule": alert["rule_id"]})
    conditions = [
        condition
        for rule in rules
        for condition in rule["rule_conditions"]
        if condition["name"] in alert["conditions"]
    ]
    related = alert["related_alerts"]
    resolve = shlex.join(["agentweir", "resolve", alert["alert_id"]])
    return render(
        "alert",
        query,
        alert=alert,
        conditions=conditions,
        mappings=named_mappings(store, {name: alert[name] for name in FRAMEWORK_NAMES}),
        related=store.query(_RELATED, {"ids": related}) if related else [],
        exception=exception_for(alert, conditions),
        resolve=resolve if OPEN in alert["evidence"] else "",
    )


def _find(store: Store, query: UrlParameters) -> Row:
    wanted = required(query, "id")
    status = choice(query, "status", VIEWS)
    for view in [VIEWS[status]] if status else VIEWS.values():
        sql = f"SELECT * FROM {view} WHERE alert_id = {{id:String}} LIMIT 1"
        if found := store.query(sql, {"id": wanted}):
            return found[0]
    raise PageError(f"No alert has the id {wanted}. It may have expired.", "No such alert", 404)
