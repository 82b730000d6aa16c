"""Finds the noisy rules on traffic believed benign, and the narrowest tuning that quiets each."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

import yaml

from agentweir.detect.scanner import Scanner
from agentweir.detect.suspicion import split_hits
from agentweir.events.model import Event
from agentweir.rules.logic import narrowest_cut
from agentweir.rules.model import Rule, TextCondition
from agentweir.rules.states import can_alert
from agentweir.rules.tuner import fingerprint, reference


@dataclass
class Noise:
    rule: Rule
    events: int = 0
    conditions: set[str] = field(default_factory=set)
    """Those that must be off to quiet it."""
    fields: set[str] = field(default_factory=set)
    """Where they matched."""

    def tuning(self, total: int) -> dict[str, Any]:
        """One entry for a tuning file. Its reason says what it gives up."""
        rule = self.rule
        noisy = [c for c in rule.conditions if c.name in self.conditions]
        change: dict[str, Any] = {"conditions_off": [*map(reference, noisy)]}
        if all(isinstance(condition, TextCondition) for condition in noisy):
            change["field"] = sorted(self.fields)
            tuned = replace(rule, off_in=rule.off_in | {*product(self.conditions, self.fields)})
        else:
            tuned = replace(rule, conditions_off=rule.conditions_off | self.conditions)
        loss = "Attacks that need these conditions go unseen too."
        if not noisy or not can_alert(tuned):
            change = {"written_for": fingerprint(rule), "shadow": True}
            loss = "No narrower change quiets it, so it alerts on no attack either."
        reason = f"Fired on {self.events:,} of {total:,} events believed benign. {loss}"
        return {"rule": rule.id, "reason": reason} | change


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
        hits, _ = scanner.match(event)
        hits = [hit for hit in split_hits(hits)[0] if hit.takes_effect]
        combinations[frozenset(hit.rule for hit in hits)] += 1
        for hit in hits:
            rule, matches = hit.rule, hit.matches
            found = noise.setdefault(rule, Noise(rule))
            found.events += 1
            cut = narrowest_cut(rule.logic, {m.condition for m in matches} - rule.negated)
            found.conditions.update(cut)
            found.fields.update(m.field for m in matches if m.condition in cut)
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
