"""Reads the alerts that earlier releases wrote. Nothing else takes our own sentences apart.

Migration 0013 gives stored rows the same fields, in SQL.
"""

import re
from dataclasses import replace

from agentweir.alerts.messages import PLACEHOLDER, UNFILLED, masked, without_claims
from agentweir.alerts.model import Alert
from agentweir.alerts.ties import LINK, PROVENANCE, VALUE_KINDS

_TIES = ("destination", "value", "phrase", "action", "link")
_PASSAGE = re.compile(r"Passage at (.+?[0-9]) \(([^()]*)\)(?:: (.*))?")


def upgraded(alert: Alert) -> Alert:
    """An alert from a topic, as this release would have written it."""
    if alert.method:
        return alert
    alert = replace(with_true_message(alert), method=_method(alert))
    return _with_tie(alert) if alert.method == PROVENANCE else alert


def with_true_message(alert: Alert) -> Alert:
    """The alert without the claims and unfilled placeholders that release 6581e1b wrote."""
    if not alert.message or alert.status == "undecided":
        return alert
    match = alert.evidence[alert.match_start : alert.match_end]
    names = (alert.session_id, alert.agent_id, alert.user_id, alert.tool_name, alert.server)
    log_texts = (alert.evidence, match, *names)
    message = without_claims(alert.message, alert.rule_id, alert.title, log_texts)
    for found in [*PLACEHOLDER.finditer(masked(message, log_texts))][::-1]:
        message = message[: found.start()] + UNFILLED + message[found.end() :]
    return alert if message == alert.message else replace(alert, message=message)


def _method(alert: Alert) -> str:
    """A signature's hit, and that of a semantic rule's own patterns, look like a pattern's."""
    only = alert.conditions[0] if len(alert.conditions) == 1 else ""
    if alert.field or not alert.conditions:
        return "semantic" if only == "semantic" else "pattern"
    if only in _TIES and alert.evidence.startswith("Tied by "):
        return PROVENANCE
    if only in ("behavioral", "tool_change"):
        return only
    return "trace" if only.startswith(("forbid.", "require.", "invariant.")) else "correlation"


def _with_tie(alert: Alert) -> Alert:
    first, action, last, *_ = *alert.evidence.removeprefix("Tied by ").split("\n"), "", ""
    kind = next((k for k, words in VALUE_KINDS.items() if f"{first}:".startswith(words)), "")
    tie = alert.conditions[0]
    label = "Answer:" if tie == LINK else f"Call: {' '.join(alert.tool_name.split()) or 'a tool'}"
    found = _PASSAGE.fullmatch(last)
    source, suspected_by, passage = found.groups("") if found else ("", "", "")
    return replace(
        alert,
        tie=tie,
        value_kind=kind,
        tied_value=first[len(VALUE_KINDS[kind]) + 1 :] if kind else "",
        action_text=action[len(label) + 1 :],
        passage_source=source,
        passage_text=passage,
        suspected_by=suspected_by,
    )
