"""The pattern method: matches rules' text, number and list conditions against an event."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from msgspec.structs import replace

from agentweir.base.progress import Progress, silent
from agentweir.base.text_cache import TextCache
from agentweir.detect.event_method import EventMethod, hits_among
from agentweir.detect.guessed_text import GuessedText
from agentweir.detect.hits import ConditionMatch, Hit, PatternSearch, whole
from agentweir.detect.lists import list_match
from agentweir.events.analysis import Analysis
from agentweir.events.calls.reading import CALLING_TYPES
from agentweir.events.model import MAIN_FIELD, Event
from agentweir.patterns.compile_cache import load_or_compile
from agentweir.patterns.compiled import CompiledPatterns
from agentweir.patterns.model import Pattern
from agentweir.patterns.search import PatternMatches, PatternQuery, Selection, search, select
from agentweir.rules import routing
from agentweir.rules.logic import evaluate
from agentweir.rules.model import (
    COMPARISONS,
    ListCondition,
    NumberCondition,
    Rule,
    patterns_of,
)
from agentweir.rules.routing import Channel, channel_of

REMEMBERED_CHARACTERS = 16_000_000
_MOST_PLANS = 512
_MOST_SELECTIONS = 64
_LONGEST_SHAPE = 1_000


class _QueryUse(NamedTuple):
    """A condition that needs a query's answer, on the texts of its channel."""

    rule: Rule
    condition: str
    channel_bit: int
    is_negated: bool


class _Textless(NamedTuple):
    """The conditions of a rule that read no text, for one type of event."""

    rule: Rule
    numbers: list[NumberCondition]
    lists: list[ListCondition]
    fires_unmatched: bool
    """Whether its logic holds when nothing matches."""


_Finding = tuple[str, int, PatternMatches]
"""A text, the channels that read it, and what matched there."""


class Matcher(EventMethod):
    """Searches each distinct text of an event once, for all the conditions that read it."""

    name = "pattern"

    def __init__(
        self,
        rules: Iterable[Rule],
        progress: Progress = silent,
        *,
        filtered: bool = True,
        remember_texts: bool = True,
    ) -> None:
        """``filtered=False`` skips Hyperscan, to check the filter."""
        rules = list(rules)
        super().__init__(rules)
        self._filtered = filtered
        self._channel_bits: dict[Channel, int] = {}
        self._uses: defaultdict[PatternQuery, list[_QueryUse]] = defaultdict(list)
        self._readers: defaultdict[PatternQuery, int] = defaultdict(int)
        """The bits of the channels that use each query."""
        self._textless_rules: dict[str, list[_Textless]] = {kind: [] for kind in MAIN_FIELD}
        """For each type of event, the rules that may fire although no pattern matches."""
        patterns: list[Pattern] = []
        for rule in rules:
            # What is switched off is compiled too, so that tuning never causes a compile.
            if not rule.cannot_run:
                patterns += [pattern for _, pattern in patterns_of(rule)]
            if rule.runs:
                self._register(rule)
        self.compiled = load_or_compile(patterns, progress)
        self._channels = {bit: channel for channel, bit in self._channel_bits.items()}
        self._plans: dict[tuple[str, ...], list[tuple[str, int]]] = {}
        # Not a bound method, whose cycle would keep the old rules in memory after a reload.
        self.selections = lru_cache(_MOST_SELECTIONS)(
            partial(_select, self._readers, self.compiled)
        )
        # Model APIs resend the whole conversation on every turn.
        self._remembered: TextCache[PatternMatches] = TextCache(
            REMEMBERED_CHARACTERS * remember_texts
        )

    def _register(self, rule: Rule) -> None:
        on = [each for each in rule.conditions if each.name not in rule.conditions_off]
        numbers = [condition for condition in on if isinstance(condition, NumberCondition)]
        lists = [condition for condition in on if isinstance(condition, ListCondition)]
        holds_unmatched = bool(evaluate(rule.logic, {}))
        for kind in MAIN_FIELD if numbers or holds_unmatched else CALLING_TYPES if lists else ():
            if not rule.event_types or kind in rule.event_types:
                fires = holds_unmatched and routing.serves(rule.source_type, kind)
                self._textless_rules[kind].append(_Textless(rule, numbers, lists, fires))
        bits = self._channel_bits
        for condition, pattern in patterns_of(rule):
            if condition.name not in rule.conditions_off:
                is_negated = condition.name in rule.negated
                bit = bits.setdefault(channel_of(rule, condition), 1 << len(bits))
                query = PatternQuery(pattern, rule.skips_code_blocks)
                self._uses[query].append(_QueryUse(rule, condition.name, bit, is_negated))
                self._readers[query] |= bit

    def condition_matches(self, analysis: Analysis) -> dict[Rule, list[ConditionMatch]]:
        return self._conditions(analysis, self._findings(self.texts(analysis.event)))

    def match_batch(self, analyses: Sequence[Analysis]) -> list[list[Hit]]:
        findings = [self._findings(self.texts(each.event)) for each in analyses]
        hits: list[list[Hit]] = []
        for analysis, own in zip(analyses, findings, strict=True):
            may_fire = own or self._textless_rules[analysis.event.type]
            by_rule = may_fire and self._conditions(analysis, own)
            hits.append(hits_among(by_rule, analysis.event) if by_rule else [])
        return hits

    def _findings(self, texts: dict[str, int]) -> list[_Finding]:
        return [
            (string, channels, found)
            for string, channels in texts.items()
            if (found := self._search(string, channels))
        ]

    def _search(self, string: str, channels: int) -> PatternMatches:
        key, cache = (string, channels), self._remembered
        if (found := cache.values.get(key)) is None:
            found = search(string, self.selections(channels), self._filtered, decoding=True)
            if len(string) < cache.longest and None not in found.values():
                cache.keep(key, found, len(string), 1 + len(found))
        return found

    def _conditions(
        self, analysis: Analysis, findings: list[_Finding]
    ) -> dict[Rule, list[ConditionMatch]]:
        event = analysis.event
        by_rule: dict[Rule, list[ConditionMatch]] = {}
        fields = _fields_by_text(event) if findings else {}
        for string, channels, found in findings:
            field = fields.get(string, "metadata")
            guess = None
            if event.guessed_key and string == event.content:
                guess = GuessedText(event, found, partial(self._search, channels=channels))
            for query, span in found.items():
                searched = PatternSearch(string, query, self.compiled)
                for rule, condition, bit, is_negated in self._uses[query]:
                    # Decoding may only add hits, so disguised text never speaks against a rule.
                    if bit & channels and not (is_negated and span and span.decoding):
                        match = ConditionMatch(condition, field, span, searched)
                        if guess:
                            match = guess.with_role(match, rule, self._channels[bit])
                        elif routing.reads_as_tool_output(self._channels[bit], event, field):
                            match = replace(match, field="tool_response")
                        if (condition, match.field) not in rule.off_in:
                            by_rule.setdefault(rule, []).append(match)
        for rule, numbers, lists, fires_unmatched in self._textless_rules[event.type]:
            others = _number_matches(numbers, event) if numbers else []
            for listing in lists:
                if listed := list_match(listing, analysis):
                    others.append(listed)
            if others or fires_unmatched:
                by_rule.setdefault(rule, []).extend(others)
        return by_rule

    def texts(self, event: Event) -> dict[str, int]:
        """Each distinct text of an event, with the channels that read it."""
        fields = event.fields
        shape = (event.type, *fields, "") if event.metadata else (event.type, *fields)
        if event.also_read_as:
            shape = ("", str(len(shape)), *shape, *event.also_read_as)
        plan = self._plans.get(shape)
        if plan is None:
            if len(self._plans) > _MOST_PLANS:
                self._plans.clear()
            plan = self._plan(event)
            # A log chooses the names of its fields, and could fill the memory with them.
            if sum(map(len, shape)) <= _LONGEST_SHAPE:
                self._plans[shape] = plan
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
            for place in routing.places_in(channel, event):
                if event.metadata or not place.startswith(routing.METADATA):
                    plan[place] |= bit
        return sorted(plan.items())

    def rules_asking(self, queries: Iterable[PatternQuery], channels: int) -> set[Rule]:
        uses = (use for query in queries for use in self._uses[query])
        return {use.rule for use in uses if use.channel_bit & channels}


def _select(
    readers: Mapping[PatternQuery, int], sets: Sequence[CompiledPatterns], channels: int
) -> list[Selection]:
    """The queries to try on a text that these channels read."""
    return select({query for query, bits in readers.items() if bits & channels}, sets)


def _metadata(event: Event, place: str) -> str:
    value = (event.metadata or {}).get(place.removeprefix(routing.METADATA))
    return value if isinstance(value, str) else ""


def _fields_by_text(event: Event) -> dict[str, str]:
    """The field that an alert names for each text, other than those of ``metadata``."""
    main = MAIN_FIELD[event.type]
    # Of the places that hold one text, the last one here counts.
    holders = {event.tool_name: "tool_name", event.content: main}
    for name, texts in reversed((event.more or {}).items()):
        holders |= dict.fromkeys(texts, name or main)
    for name, text in reversed(event.fields.items()):
        if name != "tool_name":
            holders[text] = name
    return holders


def _number_matches(conditions: list[NumberCondition], event: Event) -> list[ConditionMatch]:
    matches = []
    for condition in conditions:
        name = condition.field
        holders = (event.metrics, event.fields, event.metadata)
        value = next((holder[name] for holder in holders if holder and name in holder), None)
        try:
            number = float(str(value))
        except ValueError:
            continue
        if COMPARISONS[condition.operator](number, condition.threshold):
            matches.append(ConditionMatch(condition.name, name, whole(f"{name} = {number:g}")))
    return matches
