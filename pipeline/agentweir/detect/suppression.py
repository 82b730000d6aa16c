"""Applies exceptions to hits."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import UTC, datetime

from agentweir.base.progress import Progress, silent
from agentweir.detect.hits import ConditionMatch, Hit, hit_from
from agentweir.events.model import Event
from agentweir.patterns.compile_cache import load_or_compile
from agentweir.patterns.model import Pattern
from agentweir.patterns.search import PatternQuery, search, select
from agentweir.rules.logic import negated_names
from agentweir.rules.model import Exemption, matches_any

Suppressed = tuple[str, str]
"""The id of an exception, and of the rule whose hit it suppressed."""


class Suppressor:
    def __init__(self, exemptions: Sequence[Exemption], progress: Progress = silent) -> None:
        self._exemptions = exemptions
        queries = {e.id: PatternQuery(Pattern(e.text), False) for e in exemptions if e.text}
        compiled = load_or_compile([query.pattern for query in queries.values()], progress)
        self._texts = {name: select({query}, compiled) for name, query in queries.items()}

    def apply(self, hits: list[Hit], event: Event) -> tuple[list[Hit], list[Suppressed]]:
        """Splits hits into those that stand and those that are suppressed.

        A hit stands if its rule still fires on the matches that no exception covers.
        """
        if not self._exemptions:
            return hits, []
        kept, suppressed = [], []
        for hit in hits:
            standing: Hit | None = hit
            for exemption in self._exemptions:
                if standing and not mismatch(exemption, hit.rule.id, event):
                    standing = self._without_covered(standing, exemption)
                    if standing is None:
                        suppressed.append((exemption.id, hit.rule.id))
            if standing:
                kept.append(standing)
        return kept, suppressed

    def _without_covered(self, hit: Hit, exemption: Exemption) -> Hit | None:
        if not exemption.fields and not exemption.text and exemption.conditions is None:
            return None
        negated = set(negated_names(hit.rule.logic))
        left = [
            match
            for match in hit.matches
            if match.condition in negated or not self._covers(exemption, hit.rule.id, match)
        ]
        return hit_from(hit.rule, left)

    def _covers(self, exemption: Exemption, rule_id: str, match: ConditionMatch) -> bool:
        conditions = exemption.conditions
        if conditions is not None and (rule_id, match.condition) not in conditions:
            return False
        if exemption.fields and match.field not in exemption.fields:
            return False
        if not exemption.text:
            return True
        # Undecided on either side suppresses nothing.
        found = search(match.span.text, self._texts[exemption.id]) if match.span else {}
        return any(found.values())


def mismatch(exemption: Exemption, rule_id: str, event: Event) -> str:
    """Why an exception does not apply to this rule and event. Empty if it may."""
    if rule_id not in exemption.rules:
        return "it is for other rules"
    if not matches_any(event.agent_id, exemption.agents):
        return "it is for other agents"
    if not matches_any(event.tool_name, exemption.tools):
        return "it is for other tools"
    if exemption.has_expired(datetime.now(UTC).date()):
        return f"it expired on {exemption.expires}"
    return ""
