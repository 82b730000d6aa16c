"""Prints one rule for ``rules show``."""

from rich.table import Table
from rich.text import Text

from agentweir.base.text import visible
from agentweir.cli.options import Format
from agentweir.cli.output import console, print_json
from agentweir.rules.catalogue import moves
from agentweir.rules.mappings import FRAMEWORKS
from agentweir.rules.model import Condition, Rule, TextCondition
from agentweir.rules.states import Standing
from agentweir.rules.tuner import fingerprint, reference


def print_rule(rule: Rule, standing: Standing, output: Format) -> None:
    detection = rule.detection
    facts: dict[str, str | list[str]] = {
        "id": rule.id,
        "title": rule.title,
        "state": standing.state,
        "reason": standing.reason,
        "severity": rule.severity,
        "category": rule.category,
        "status": rule.status,
        "maturity": rule.maturity,
        "source_type": rule.source_type,
        "description": " ".join(rule.description.split()),
        "condition": str(detection.get("condition", "any")),
        "conditions": [_described(rule, condition) for condition in rule.conditions],
        "across_events": rule.stateful.model_dump_json(exclude_defaults=True, by_alias=True)
        if rule.stateful
        else "",
        "judge": _asked_of_a_judge(rule),
        "fingerprint": fingerprint(rule),
        "tuning": [str(entry) for entry in rule.tuning],
        "actions": list(rule.actions),
        **{name: [e.id for e in rule.mappings if e.framework == name] for name in FRAMEWORKS},
        "moved_ids": [f"{e.id} is now {moves()[e.id]}" for e in rule.mappings if e.id in moves()],
        "false_positives": [str(known) for known in detection.get("false_positives") or ()],
        "file": rule.path,
    }
    if output == "json":
        print_json([facts])
        return
    sheet = Table.grid(padding=(0, 2))
    sheet.add_column(style="bold", no_wrap=True)
    sheet.add_column(overflow="fold")
    for name, value in facts.items():
        separator = "\n" if name in ("conditions", "tuning", "false_positives") else ", "
        if value:
            lines = [value] if isinstance(value, str) else value
            sheet.add_row(name, Text(separator.join(map(visible, lines))))
    console().print(sheet)


def _asked_of_a_judge(rule: Rule) -> list[str]:
    asked = ["each hit, to confirm it"] * rule.confirm
    if rule.reads_passages:
        asked.append("suspect passages")
    elif rule.semantic:
        share = "a sample" if rule.sample is None else f"{100 * rule.sample:g}%"
        asked.append(f"its suspicions, and {share} of its events")
    return asked


def _described(rule: Rule, condition: Condition) -> str:
    if isinstance(condition, TextCondition):
        test = "matches " + " or ".join(pattern.source for pattern in condition.patterns)
    else:
        test = condition.test
    return f"{reference(condition)}{_tuned_state(rule, condition.name)}: {condition.field} {test}"


def _tuned_state(rule: Rule, name: str) -> str:
    if name in rule.conditions_off:
        return " (off)"
    states = ["suspicion"] if rule.only_suspects or name in rule.conditions_suspect else []
    for state, pairs in (("off", rule.off_in), ("suspicion", rule.suspect_in)):
        if fields := sorted(field for condition, field in pairs if condition == name):
            states.append(f"{state} in {', '.join(fields)}")
    return f" ({'; '.join(states)})" if states else ""
