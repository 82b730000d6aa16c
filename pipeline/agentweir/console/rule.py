"""The list of rules, and one rule."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

import yaml

from agentweir.console.alerts import latest
from agentweir.console.filters import (
    PageError,
    TimeRange,
    UrlParameters,
    during,
    is_within_entry,
    required,
)
from agentweir.console.names import named_mappings
from agentweir.console.rendering import FRAMEWORK_NAMES, render
from agentweir.store import Store

LAST_LOADED = "(SELECT argMax(ruleset, loaded_at) FROM ruleset_members)"
_RULE = """
SELECT * FROM rules WHERE rule_id = {id:String} AND {ruleset:String} IN ('', ruleset)
ORDER BY loaded_at DESC LIMIT 1
"""
_INDEX = f"""
SELECT rule_id, title, severity, state, category, total FROM rules
LEFT JOIN (SELECT rule_id, count() AS total FROM alerts WHERE {during()} GROUP BY rule_id) AS counts
    USING (rule_id)
WHERE ruleset = {LAST_LOADED} AND ({{entry:String}} = '' OR arrayExists(
    one -> one.1 = {{framework:String}} AND {is_within_entry("one.2")}, mappings))
ORDER BY total DESC, state, rule_id
"""
_ACROSS_EVENTS = ("source_rules", "correlation_logic", "detection")


def index(store: Store, query: UrlParameters) -> str:
    entry = {name: query.get(name, "") for name in ("framework", "entry")}
    return render("rules", query, rules=store.query(_INDEX, TimeRange.of(query)._asdict() | entry))


def page(store: Store, query: UrlParameters) -> str:
    wanted = required(query, "id")
    found = store.query(_RULE, {"id": wanted, "ruleset": query.get("ruleset", "")})
    if not found:
        raise PageError(f"No stored rule set has the rule {wanted}.", "No such rule", 404)
    rule = found[0]
    written = json.loads(rule["definition"])
    cases, detection = _mapping(written.get("test_cases")), _mapping(written.get("detection"))
    ids = {
        name: [entry["id"] for entry in rule["mappings"] if entry["framework"] == name]
        for name in FRAMEWORK_NAMES
    }
    references = _mapping(written.get("references"))
    return render(
        "rule",
        query,
        rule=rule,
        author=written.get("author", ""),
        logic=detection.get("condition", "any"),
        across_events=_text({key: written[key] for key in _ACROSS_EVENTS if key in written}),
        mappings=named_mappings(store, ids),
        references=_texts(*(value for key, value in references.items() if key not in ids)),
        triggers=_examples(cases.get("true_positives"), cases.get("true_positive_streams")),
        passes=_examples(cases.get("true_negatives"), cases.get("true_negative_streams")),
        evasions=_texts(written.get("evasion_tests"), cases.get("evasion_tests")),
        false_positives=_texts(detection.get("false_positives"), written.get("false_positives")),
        hits=latest(store, _hits_of(rule["rule_id"], rule["state"], query), 10),
    )


def _hits_of(rule_id: str, state: str, query: UrlParameters) -> UrlParameters:
    return {**query, "rule": rule_id, "status": "shadow" if state == "shadow" else "alert"}


def _mapping(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}


def _items(*lists: object) -> list[object]:
    """Rule authors write these parts in many shapes."""
    given = [items if isinstance(items, list) else [items] for items in lists if items]
    return [item for items in given for item in items]


def _texts(*lists: object) -> list[str]:
    return [_text(item) for item in _items(*lists)]


def _examples(*lists: object) -> list[str]:
    """Without what is expected of each, which the heading says."""
    texts = []
    for case in _items(*lists):
        said = {key: value for key, value in _mapping(case).items() if key != "expected"}
        texts.append(_text(said["input"] if said.keys() == {"input"} else said or case))
    return texts


def _text(value: object) -> str:
    if not isinstance(value, dict | list):
        return str(value)
    return yaml.safe_dump(value, sort_keys=False, allow_unicode=True, width=1000).strip()
