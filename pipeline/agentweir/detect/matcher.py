"""Matches rules against one event at a time."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from agentweir.base.progress import Progress, silent
from agentweir.detect import routing
from agentweir.detect.routing import Channel
from agentweir.events.attributes import attribute
from agentweir.events.json_values import as_text
from agentweir.events.model import MAIN_FIELD, Event
from agentweir.patterns.compile_cache import load_or_compile
from agentweir.patterns.model import Pattern
from agentweir.patterns.search import PatternMatches, PatternQuery, Selection, search, select
from agentweir.patterns.text import Span
from agentweir.rules.atr import patterns_of
from agentweir.rules.logic import evaluate, negated_names
from agentweir.rules.model import (
    COMPARISONS,
    NumberCondition,
    Rule,
    SignatureCondition,
    TextCondition,
)
from agentweir.rules.signatures import forms_of

REMEMBERED_CHARACTERS = 16_000_000
_COST_OF_REMEMBERING = 300
_MOST_PLANS = 512


class ConditionMatch(NamedTuple):
    """One condition that matched one text. Without a span, it ran out of budget there."""

    condition: str
    field: str
    span: Span | None


class Hit(NamedTuple):
    rule: Rule
    findings: list[ConditionMatch]
    undecided: bool


class _QueryUse(NamedTuple):
    rule: Rule
    condition: str
    channel_bit: int


class Matcher:
    """Not for two threads at once. ``filtered=False`` skips Hyperscan, to check the filter."""

    def __init__(
        self,
        rules: Iterable[Rule],
        progress: Progress = silent,
        *,
        filtered: bool = True,
        remember_texts: bool = True,
    ) -> None:
        self._filtered = filtered
        self._channel_bits: dict[Channel, int] = {}
        self._readers: defaultdict[PatternQuery, list[_QueryUse]] = defaultdict(list)
        self._textless_rules: list[Rule] = []
        by_origin: defaultdict[str, list[Pattern]] = defaultdict(list)
        for rule in rules:
            # What is switched off is compiled too, so that tuning never causes a compile.
            if not rule.cannot_run:
                by_origin[rule.origin] += [pattern for _, pattern in patterns_of(rule)]
            if rule.runs:
                self._register(rule)
        self.compiled = [
            compiled
            for patterns in by_origin.values()
            for compiled in load_or_compile(patterns, progress)
        ]
        self._plans: dict[tuple[str, ...], list[tuple[str, int]]] = {}
        self._selections: dict[int, list[Selection]] = {}
        # Model APIs resend the whole conversation on every turn.
        self._remembered: dict[tuple[str, int], PatternMatches] = {}
        self._room = self._capacity = REMEMBERED_CHARACTERS if remember_texts else 0

    def _register(self, rule: Rule) -> None:
        if evaluate(rule.logic, {}) or any(
            not isinstance(c, TextCondition) for c in rule.conditions
        ):
            self._textless_rules.append(rule)
        bits = self._channel_bits
        for condition, pattern in patterns_of(rule):
            if condition.name not in rule.conditions_off:
                bit = bits.setdefault(channel_of(rule, condition), 1 << len(bits))
                query = PatternQuery(pattern, rule.skips_code_blocks)
                self._readers[query].append(_QueryUse(rule, condition.name, bit))

    def match(self, event: Event) -> list[Hit]:
        findings = self.findings(event)
        if not findings:
            return []
        hits = [
            hit
            for rule, found in findings.items()
            if (hit := hit_from(rule, found)) and not (event.name_is_borrowed and _only_name(found))
        ]
        return sorted(hits, key=lambda hit: hit.rule.id) if len(hits) > 1 else hits

    def findings(self, event: Event) -> dict[Rule, list[ConditionMatch]]:
        """Each rule that might fire, with those of its conditions that are not plainly false."""
        by_rule: dict[Rule, list[ConditionMatch]] = {}
        for string, channels in self.texts(event).items():
            if not (found := self._search(string, channels)):
                continue
            field = _field_holding(event, string)
            for query, span in found.items():
                for rule, condition, bit in self._readers[query]:
                    if bit & channels:
                        by_rule.setdefault(rule, []).append(ConditionMatch(condition, field, span))
        for rule in self._textless_rules:
            if rule.event_types and event.type not in rule.event_types:
                continue
            numbers = _number_findings(rule, event) + _signature_findings(rule, event)
            if numbers or routing.serves(rule.source_type, event.type):
                by_rule.setdefault(rule, []).extend(numbers)
        return by_rule

    def texts(self, event: Event) -> dict[str, int]:
        """Each distinct text of an event, with the channels that read it."""
        fields = event.fields
        shape = (event.type, *fields, "") if event.metadata else (event.type, *fields)
        plan = self._plans.get(shape)
        if plan is None:
            if len(self._plans) > _MOST_PLANS:
                self._plans.clear()
            plan = self._plans[shape] = self._plan(event)
        texts: dict[str, int] = {}
        for place, channels in plan:
            if string := (fields.get(place) or _metadata(event, place)) if place else event.content:
                texts[string] = texts.get(string, 0) | channels
            if event.more:
                for string in event.more.get(place, ()):
                    texts[string] = texts.get(string, 0) | channels
        return texts

    def _plan(self, event: Event) -> list[tuple[str, int]]:
        plan: defaultdict[str, int] = defaultdict(int)
        for channel, bit in self._channel_bits.items():
            for place in routing.places(channel, event.type, event.fields):
                if event.metadata or not place.startswith(routing.METADATA):
                    plan[place] |= bit
        return sorted(plan.items())

    def selections(self, channels: int) -> list[Selection]:
        selections = self._selections.get(channels)
        if selections is None:
            if len(self._selections) > _MOST_PLANS // 8:
                self._selections.clear()
            queries = {
                query
                for query, readers in self._readers.items()
                if any(reader.channel_bit & channels for reader in readers)
            }
            selections = self._selections[channels] = select(queries, self.compiled)
        return selections

    def rules_asking(self, queries: Iterable[PatternQuery], channels: int) -> set[Rule]:
        readers = (reader for query in queries for reader in self._readers[query])
        return {reader.rule for reader in readers if reader.channel_bit & channels}

    def _search(self, string: str, channels: int) -> PatternMatches:
        selections = self._selections.get(channels) or self.selections(channels)
        if len(string) >= self._capacity // 16:
            return search(string, selections, self._filtered)
        findings = self._remembered.get((string, channels))
        if findings is None:
            findings = search(string, selections, self._filtered)
            if self._room < 0:
                self._remembered.clear()
                self._room = self._capacity
            if None not in findings.values():
                self._remembered[string, channels] = findings
                self._room -= (len(string) + _COST_OF_REMEMBERING) * (1 + len(findings))
        return findings


def hit_from(rule: Rule, findings: list[ConditionMatch]) -> Hit | None:
    results: dict[str, bool | None] = {}
    for finding in findings:
        results[finding.condition] = bool(finding.span) or results.get(finding.condition)
    verdict = evaluate(rule.logic, results)
    return None if verdict is False else Hit(rule, findings, undecided=verdict is None)


def channel_of(rule: Rule, condition: TextCondition) -> Channel:
    # Wherever the rule can fire, what speaks against it must be heard too.
    if condition.name in negated_names(rule.logic):
        return Channel(routing.ANY_SOURCE, condition.field)
    return Channel(rule.source_type, condition.field, rule.event_types)


def _metadata(event: Event, place: str) -> str:
    value = (event.metadata or {}).get(place.removeprefix(routing.METADATA))
    return value if isinstance(value, str) else ""


def _only_name(findings: list[ConditionMatch]) -> bool:
    return bool(findings) and all(finding.field == "tool_name" for finding in findings)


def _field_holding(event: Event, string: str) -> str:
    for name, value in event.fields.items():
        if value == string and name != "tool_name":
            return name
    for name, values in (event.more or {}).items():
        if string in values:
            return name or MAIN_FIELD[event.type]
    if string == event.content:
        return MAIN_FIELD[event.type]
    return "tool_name" if string == event.tool_name else "metadata"


def _number_findings(rule: Rule, event: Event) -> list[ConditionMatch]:
    findings = []
    for condition in rule.conditions:
        if isinstance(condition, NumberCondition) and condition.name not in rule.conditions_off:
            name = condition.field
            holders = (event.metrics, event.fields, event.metadata)
            value = next((holder[name] for holder in holders if holder and name in holder), None)
            try:
                number = float(str(value))
            except ValueError:
                continue
            if COMPARISONS[condition.operator](number, condition.threshold):
                shown = f"{name} = {number:g}"
                findings.append(ConditionMatch(condition.name, name, Span(shown, 0, len(shown))))
    return findings


def _signature_findings(rule: Rule, event: Event) -> list[ConditionMatch]:
    findings = []
    for indicator in rule.conditions:
        if isinstance(indicator, SignatureCondition) and indicator.name not in rule.conditions_off:
            text = as_text(attribute(event, indicator.field))
            if text and indicator.value in forms_of(indicator.kind, text):
                # The indicator stands as evidence, since the artefact itself may be anything.
                known = (
                    indicator.value if len(indicator.value) < 32 else f"{indicator.value[:24]}..."
                )
                shown = " ".join(filter(None, (indicator.kind, known, indicator.description)))
                findings.append(
                    ConditionMatch(indicator.name, indicator.field, Span(shown, 0, len(shown)))
                )
    return findings
