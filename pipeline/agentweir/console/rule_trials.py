"""Runs a stored rule again, to see what its tuning or a new exception does to an example."""

import json
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from pydantic import ValidationError

from agentweir.base.errors import Problem
from agentweir.detect.scanner import Scanner
from agentweir.detect.suspicion import split_hits
from agentweir.events.model import Event
from agentweir.review.cases import TESTED_AS, cases_of, event_for, skill_event_for
from agentweir.review.self_test import untuned
from agentweir.rules.atr import build_rule
from agentweir.rules.model import Exemption, Rule, RuleSet
from agentweir.store.stored_rules import StoredRule
from agentweir.store.tuning_effects import ExceptionScope, TuningEffects


def restored(stored: StoredRule) -> Rule | None:
    """The rule with its tuning. None unless it ran, and can be tried on a single event."""
    if stored.state not in ("active", "shadow"):
        return None
    try:
        rule = build_rule(json.loads(stored.definition), stored.origin, stored.path, 0)
    except ValidationError:
        return None
    effects = stored.tuning_effects or TuningEffects()
    tuned = replace(
        rule,
        conditions_off=frozenset(one.name for one in stored.rule_conditions if one.is_off),
        event_types=frozenset(effects.event_types),
        only_suspects=effects.only_suspects,
        conditions_suspect=frozenset(effects.conditions_suspect),
        off_in=frozenset(effects.off_in),
        suspect_in=frozenset(effects.suspect_in),
    )
    return tuned if rule.runs and not rule.stateful else None


def as_exemption(rule: Rule, name: str, scope: ExceptionScope, expires: str = "") -> Exemption:
    conditions = frozenset((rule.id, condition) for condition in scope.condition or ())
    return Exemption(
        id=name,
        place=Problem("", 0, ""),
        rules=frozenset({rule.id}),
        agents=scope.agent,
        tools=scope.tool,
        users=scope.user,
        servers=scope.server,
        fields=scope.field,
        conditions=None if scope.condition is None else conditions,
        text=scope.text,
        within=scope.within,
        expires=date.fromisoformat(expires) if expires else None,
        suppresses=(),
        keeps=(),
    )


def scanner_for(rule: Rule, exemptions: Sequence[Exemption] = ()) -> Scanner:
    return Scanner(RuleSet((rule,), "", exemptions=tuple(exemptions)), remember_texts=False)


def silenced_examples(stored: StoredRule) -> dict[int, str]:
    """What tuning has made of each true positive that no longer alerts, by its place."""
    rule = restored(stored) if stored.tuning or stored.exceptions else None
    if rule is None:
        return {}
    rule = replace(rule, source_type=TESTED_AS.get(rule.source_type, rule.source_type))
    scopes = stored.tuning_effects.scopes if stored.tuning_effects else {}
    exemptions = [
        as_exemption(rule, one.id, scopes[one.id], one.expires)
        for one in stored.exceptions
        if one.id in scopes
    ]
    as_written, tuned = scanner_for(untuned(rule)), scanner_for(rule, exemptions)
    fates = {}
    for place, case in enumerate(c for c in cases_of(rule) if c.kind == "true_positive"):
        events = [*filter(None, (event_for(case, rule), skill_event_for(case, rule)))]
        if any(map(as_written.match, events)):
            # A case names no type of event, so it may be of any that tuning has left.
            events += [Event(kind, events[0].content) for kind in rule.event_types]
            if fate := _fate(tuned, events):
                fates[place] = fate
    return fates


def _fate(scanner: Scanner, events: Sequence[Event]) -> str:
    fate = "silenced by our tuning"
    for event in events:
        hits, suppressed = scanner.suppressor.apply(scanner.match(event), event)
        alerting, suspecting = split_hits(hits)
        if alerting:
            return ""
        if suspecting:
            fate = "only marks a passage as suspect"
        elif suppressed:
            fate = f"silenced by the exception {suppressed[0][0]}"
    return fate
