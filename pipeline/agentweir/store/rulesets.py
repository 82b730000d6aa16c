"""Records a rule set, so that an alert can be joined to the rule as it then was."""

import hashlib
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from agentweir.rules.model import Condition, Rule, RuleSet, TextCondition
from agentweir.rules.states import DatedStanding, standings_over_time
from agentweir.rules.tuner import reference
from agentweir.store.connection import Connection, Row, to_json
from agentweir.store.tuning_effects import tuning_effects


def add_ruleset(connection: Connection, ruleset: RuleSet) -> None:
    """Stores which rules the set holds, and each definition that is not stored yet."""
    definitions = [_definition(rule, ruleset) for rule in ruleset.rules]
    stored = {
        row["definition_digest"]
        for row in connection.select("SELECT definition_digest FROM rule_definitions")
    }
    # Definitions go first, so that a failure between the two leaves no member without one.
    connection.insert(
        "rule_definitions", (row for row in definitions if row["definition_digest"] not in stored)
    )
    connection.insert(
        "stale_tuning",
        (
            {
                "digest": ruleset.digest,
                "file": Path(w.path).name,
                "line": w.line,
                "message": w.message,
                "rule_id": w.rule_id,
            }
            for w in ruleset.warnings
            if w.code == "stale-tuning"
        ),
    )
    loaded_at, states = datetime.now(UTC), standings_over_time(ruleset)
    connection.insert(
        "ruleset_members",
        (
            {
                "ruleset": ruleset.version,
                "digest": ruleset.digest,
                "rule_id": rule.id,
                "state": states[rule.id][-1].state,
                "reason": states[rule.id][-1].reason,
                "states": as_states(states[rule.id]),
                "origin": rule.origin,
                "path": rule.path,
                "loaded_at": loaded_at,
                "definition_digest": definition["definition_digest"],
            }
            for rule, definition in zip(ruleset.rules, definitions, strict=True)
        ),
    )


def as_states(standings: Sequence[DatedStanding]) -> list[Row]:
    """The value of the column ``states``."""
    return [one._asdict() for one in standings]


def _definition(rule: Rule, ruleset: RuleSet) -> Row:
    row = {
        "rule_version": rule.version,
        "title": rule.title,
        "description": rule.description,
        "severity": rule.severity,
        "category": rule.category,
        "rule_status": rule.status,
        "maturity": rule.maturity,
        "method": rule.method,
        "source_type": rule.source_type,
        "actions": rule.actions,
        "mappings": [entry._asdict() for entry in rule.mappings],
        "definition": rule.as_json.decode(),
        "rule_conditions": [_condition(rule, condition) for condition in rule.conditions],
        "tuning": [entry.message for entry in rule.tuning],
        "exceptions": [
            {"id": entry.id, "reason": entry.place.message, "expires": str(entry.expires or "")}
            for entry in ruleset.exemptions
            if rule.id in entry.rules
        ],
        "tuning_effects": tuning_effects(rule, ruleset).model_dump_json(exclude_defaults=True),
    }
    # Of the whole row and not only the file, since tuning can change a rule's severity.
    return row | {"definition_digest": hashlib.sha256(to_json(row)).hexdigest()[:32]}


def _condition(rule: Rule, condition: Condition) -> Row:
    if isinstance(condition, TextCondition):
        test = "\n".join(pattern.source for pattern in condition.patterns)
    else:
        test = condition.test
    return {
        "name": condition.name,
        "reference": reference(condition),
        "field": condition.field,
        "test": test,
        "description": condition.description,
        "is_off": condition.name in rule.conditions_off,
    }
