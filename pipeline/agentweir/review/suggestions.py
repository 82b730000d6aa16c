"""Finds the noisy rules on traffic believed benign, and the narrowest tuning that quiets each."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import yaml

from agentweir.detect.scanner import Scanner
from agentweir.detect.suspicion import split_hits
from agentweir.events.model import MAIN_FIELD, Event
from agentweir.rules.logic import can_be_true
from agentweir.rules.model import Rule
from agentweir.rules.tuning import fingerprint, reference

_TYPE_OF_FIELD = {name: kind for kind, name in MAIN_FIELD.items()}
_TYPE_OF_FIELD |= {"tool_name": "tool_call", "tool_description": "tool_response"}


@dataclass
class Noise:
    rule: Rule
    events: int = 0
    conditions: Counter[str] = field(default_factory=Counter)
    event_types: set[str] = field(default_factory=set)

    def tuning(self, total: int) -> dict[str, Any]:
        """One entry for a tuning file."""
        rule = self.rule
        reason = f"Fired on {self.events:,} of {total:,} events believed benign."
        entry: dict[str, Any] = {"rule": rule.id, "reason": reason}
        if can_be_true(rule.logic, rule.conditions_off | self.conditions.keys()):
            noisy = [c for c in rule.conditions if c.name in self.conditions]
            return entry | {"conditions_off": [reference(condition) for condition in noisy]}
        entry["written_for"] = fingerprint(rule)
        # A prompt rule that is noisy only on tool output is still worth having on prompts.
        own = {_TYPE_OF_FIELD.get(condition.field) for condition in rule.conditions}
        own |= {"llm_input", "llm_output"} if rule.source_type == "llm_io" else set()
        quiet = [kind for kind in rule.event_types or MAIN_FIELD if kind in own - self.event_types]
        quiet = sorted(set(quiet) - {"mcp_exchange"})
        return entry | ({"event_types": quiet} if quiet else {"shadow": True})


@dataclass
class Survey:
    events: int
    flagged: int
    flagged_after: int
    noisy: list[Noise]
    """Noisiest first."""


def survey(scanner: Scanner, events: Iterable[Event], min_hits: int) -> Survey:
    noise: dict[Rule, Noise] = {}
    combinations: Counter[frozenset[Rule]] = Counter()
    for event in events:
        hits, _ = scanner.suppressor.apply(scanner.match(event), event)
        hits = [hit for hit in split_hits(hits)[0] if hit.takes_effect]
        combinations[frozenset(hit.rule for hit in hits)] += 1
        for rule, matches, _ in hits:
            found = noise.setdefault(rule, Noise(rule))
            found.events += 1
            found.conditions.update({f.condition for f in matches} - rule.negated)
            found.event_types.add(event.type)
            if event.type == "mcp_exchange":
                found.event_types |= {_TYPE_OF_FIELD.get(f.field, event.type) for f in matches}
    noisy = {rule: found for rule, found in noise.items() if found.events >= min_hits}
    return Survey(
        events=combinations.total(),
        flagged=combinations.total() - combinations[frozenset()],
        flagged_after=sum(n for rules, n in combinations.items() if rules - noisy.keys()),
        noisy=sorted(noisy.values(), key=lambda found: (-found.events, found.rule.id)),
    )


def as_tuning_file(noisy: Sequence[Noise], total: int) -> str:
    lines = ["rules:" if noisy else "rules: []"]
    for found in noisy:
        entry = yaml.safe_dump([found.tuning(total)], sort_keys=False, width=96)
        lines += [f"  # {ascii(found.rule.title)[1:-1]}", *(f"  {n}" for n in entry.splitlines())]
    return "\n".join(lines) + "\n"
