"""Applies exceptions to hits."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from msgspec.structs import replace

from agentweir.base.progress import Progress, silent
from agentweir.detect.excused_text import ExcusedText
from agentweir.detect.hits import ConditionMatch, Hit, hit_from
from agentweir.detect.mentioned_text import MentionedText
from agentweir.events.analysis import Analysis
from agentweir.events.model import Event
from agentweir.patterns.compile_cache import load_or_compile
from agentweir.patterns.json_strings import is_json
from agentweir.patterns.model import Pattern
from agentweir.patterns.search import PatternQuery, Selection, search, select
from agentweir.rules.model import Exemption, matches_any, names_any

Suppressed = tuple[str, str]
"""The id of an exception, and of the rule whose hit it suppressed."""


class Suppressor:
    def __init__(self, exemptions: Sequence[Exemption], progress: Progress = silent) -> None:
        self._by_rule: defaultdict[str, list[Exemption]] = defaultdict(list)
        for exemption in exemptions:
            for rule_id in exemption.rules:
                self._by_rule[rule_id].append(exemption)
        queries = {e.id: PatternQuery(Pattern(e.text), False) for e in exemptions if e.text}
        compiled = load_or_compile([query.pattern for query in queries.values()], progress)
        self._texts = {name: select({query}, compiled) for name, query in queries.items()}

    def apply(
        self, hits: list[Hit], analysis: Analysis, source_tool: str = ""
    ) -> tuple[list[Hit], list[Suppressed]]:
        """Splits hits into those that stand and those that are suppressed.

        A hit stands if its rule still fires on the matches that no exception covers.
        ``source_tool`` gave the text that the event acts on, where that may be an expected flow.
        """
        kept, suppressed = [], []
        texts, mentioned = _TextScopes(self._texts), MentionedText(analysis)
        for hit in hits:
            applied: list[Exemption] = []
            standing: Hit | None = hit
            for exemption in self._by_rule.get(hit.rule.id, ()):
                if standing and not mismatch(exemption, hit.rule.id, analysis.event, source_tool):
                    applied.append(exemption)
                    standing = _without_covered(standing, applied, texts, mentioned)
                    if standing is None:
                        suppressed.append((exemption.id, hit.rule.id))
            if standing:
                kept.append(standing)
        return kept, suppressed


class _TextScopes:
    """Applies the ``text`` of exceptions to one event. Its hits share the work on each text."""

    def __init__(self, patterns: Mapping[str, Sequence[Selection]]) -> None:
        self._patterns = patterns
        self._found: dict[tuple[str, str], bool] = {}
        self._excused: dict[tuple[str, ...], ExcusedText] = {}

    def unexcused(
        self, match: ConditionMatch, exemptions: Sequence[Exemption]
    ) -> list[ConditionMatch]:
        """The match, another in the same text that no exception excuses, or nothing.

        All but the last of the exceptions have been applied to the match already.
        """
        # Undecided on either side suppresses nothing.
        if not match.span:
            return [match]
        text = match.search.text if match.search else match.span.text
        if not self._is_found(exemptions[-1], text):
            return [match]
        if not match.search or not is_json(text):
            return []
        key = (text, *(exemption.id for exemption in exemptions))
        if key not in self._excused:
            patterns = [pattern for e in exemptions for pattern in self._patterns[e.id]]
            self._excused[key] = ExcusedText(text, patterns)
        found = self._excused[key].search(select({match.search.query}, match.search.compiled))
        return [replace(match, span=span) for span in found.values()]

    def _is_found(self, exemption: Exemption, text: str) -> bool:
        key = (exemption.id, text)
        if key not in self._found:
            self._found[key] = any(search(text, self._patterns[exemption.id]).values())
        return self._found[key]


def _without_covered(
    hit: Hit, applied: Sequence[Exemption], texts: _TextScopes, mentioned: MentionedText
) -> Hit | None:
    """Applies the last of the exceptions to what the others have left of a hit."""
    exemption = applied[-1]
    if (
        not (exemption.fields or exemption.text or exemption.within)
        and exemption.conditions is None
    ):
        return None
    left = []
    for match in hit.matches:
        if match.condition in hit.rule.negated or not _in_scope(exemption, hit.rule.id, match):
            left.append(match)
        elif exemption.within:
            left += mentioned.unexcused(match, exemption.within)
        elif exemption.text:
            # One exception must not bring back a string that an earlier one excused.
            in_scope = [e for e in applied if e.text and _in_scope(e, hit.rule.id, match)]
            left += texts.unexcused(match, in_scope)
    return hit if left == hit.matches else hit_from(hit.rule, left)


def _in_scope(exemption: Exemption, rule_id: str, match: ConditionMatch) -> bool:
    conditions = exemption.conditions
    if conditions is not None and (rule_id, match.condition) not in conditions:
        return False
    return not exemption.fields or match.field in exemption.fields


def mismatch(exemption: Exemption, rule_id: str, event: Event, source_tool: str = "") -> str:
    """Why an exception does not apply to this rule and event. Empty if it may."""
    if rule_id not in exemption.rules:
        return "it is for other rules"
    if not matches_any(event.agent_id, exemption.agents):
        return "it is for other agents"
    if not matches_any(event.tool_name, exemption.tools):
        return "it is for other tools"
    if not names_any(event.user_id, exemption.users):
        return "it is for other users"
    if not names_any(event.server, exemption.servers):
        return "it is for other servers"
    if not names_any(source_tool, exemption.source_tools):
        return "it is for the text of other tools"
    if exemption.expires and exemption.has_expired(datetime.now(UTC).date()):
        return f"it expired on {exemption.expires}"
    return ""
