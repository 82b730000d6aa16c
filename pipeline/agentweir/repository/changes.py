"""Lists what differs between two rule sets, after tuning."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from agentweir.rules.model import Rule, RuleSet
from agentweir.rules.states import RuleState, standings
from agentweir.rules.tuner import fingerprint

_TUNED = (
    "shadow",
    "event_types",
    "conditions_off",
    "only_suspects",
    "conditions_suspect",
    "off_in",
    "suspect_in",
    "confirm",
    "sample",
)


class Change(NamedTuple):
    change: str
    rule_id: str
    """Or an exception's id, or the key of other tuning."""
    what: str
    is_tuned: bool = False
    """By the repository's own tuning."""
    title: str = ""


def changes(before: RuleSet, after: RuleSet) -> Iterator[Change]:
    old, new = ({rule.id: rule for rule in rules.rules} for rules in (before, after))
    stood, stands = standings(before), standings(after)
    excepted = {
        rule_id
        for exemption in before.exemptions
        if exemption.is_local and len(exemption.rules) < len(old)
        for rule_id in exemption.rules
    }
    for rule_id, rule in sorted((old | new).items()):
        is_tuned = rule_id in excepted or any(not place.is_warning for place in rule.tuning)
        if rule_id not in old or rule_id not in new:
            change = "added" if rule_id in new else "removed"
            yield Change(change, rule_id, rule.severity, is_tuned, rule.title)
        elif what := _what(old[rule_id], rule, stood[rule_id].state, stands[rule_id].state):
            yield Change("changed", rule_id, what, is_tuned, rule.title)
    yield from _exception_changes(before, after, frozenset(old.keys() & new.keys()))
    if before.tool_classes != after.tool_classes:
        yield Change("changed", "tools", "tuning")
    if before.outside_text != after.outside_text:
        yield Change("changed", "agents", "tuning")
    if before.suspicion_threshold != after.suspicion_threshold:
        what = f"threshold {before.suspicion_threshold} -> {after.suspicion_threshold}"
        yield Change("changed", "suspicion", what)


def _what(old: Rule, new: Rule, old_state: RuleState, new_state: RuleState) -> str:
    is_rewritten = old.definition != new.definition
    found = ["conditions"] if is_rewritten and fingerprint(old) != fingerprint(new) else []
    values = (
        ("severity", old.severity, new.severity),
        ("state", old_state, new_state),
        ("status", old.status, new.status),
        ("maturity", old.maturity, new.maturity),
    )
    found += [f"{key} {was} -> {now}" for key, was, now in values if was != now]
    if any(getattr(old, key) != getattr(new, key) for key in _TUNED):
        found.append("tuning")
    return ", ".join(found) or "text, mappings or tests" * is_rewritten


def _exception_changes(
    before: RuleSet, after: RuleSet, in_both: frozenset[str]
) -> Iterator[Change]:
    """An exception has not changed just because a rule that it covers has come or gone."""
    old, new = (
        {e.id: replace(e, rules=e.rules & in_both) for e in rules.exemptions}
        for rules in (before, after)
    )
    for name, exemption in sorted((old | new).items()):
        if name not in old or name not in new:
            change = "added" if name in new else "removed"
        elif replace(old[name], place=exemption.place) != exemption:
            change = "changed"
        else:
            continue
        yield Change(change, name, "exception", exemption.is_local, exemption.place.message)
