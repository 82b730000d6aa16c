"""Decides which matches on a text of unknown role may alert. The others only raise suspicion.

A match alerts if it would in a tool's result, and tuning knows of no role in which it is noise.
Rules for results must bear prose, code and mail by any author, so they are safe on a guess. Rules
for calls, descriptions or prompts alone are not: they alert only where a key names their role.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

from msgspec.structs import replace

from agentweir.detect.hits import ConditionMatch, PatternSearch
from agentweir.events.guesses import named_roles
from agentweir.events.model import Event
from agentweir.patterns.search import PatternMatches, PatternQuery
from agentweir.patterns.text import Span
from agentweir.rules.model import Rule
from agentweir.rules.routing import Channel, roles_read

_FirstMatches = dict[PatternQuery, tuple[str, Span]]


class GuessedText:
    """Gives a role to each match on one guessed event. Its matches share the work."""

    def __init__(
        self, event: Event, found: PatternMatches, search: Callable[[str], PatternMatches]
    ) -> None:
        """``found`` is what ``search`` gave for the event's whole text."""
        self._event, self._found, self._search = event, found, search

    def with_role(self, match: ConditionMatch, rule: Rule, channel: Channel) -> ConditionMatch:
        """The match in a role in which it alerts. If there is none, it is doubtful."""
        if not (roles := roles_read(channel)) or not (searched := match.search):
            return match
        match, name = replace(match, field=roles[0]), match.condition
        # These never alert, so their role does not matter.
        if name in rule.negated or name in rule.conditions_suspect or rule.only_suspects:
            return match
        tuned_down = rule.off_in | rule.suspect_in
        alerting = tuple(role for role in roles if (name, role) not in tuned_down)
        untuned = roles_read(channel._replace(event_types=frozenset()))
        if "tool_response" in alerting and alerting == untuned:
            return match
        _, query, compiled = searched
        for role in alerting:
            if found := self._named[role].get(query):
                text, span = found
                return ConditionMatch(name, role, span, PatternSearch(text, query, compiled))
        return replace(match, is_doubtful=True)

    @cached_property
    def _named(self) -> defaultdict[str, _FirstMatches]:
        """For each role, what matches in the strings whose keys name it."""
        by_role: defaultdict[str, _FirstMatches] = defaultdict(dict)
        for role, text in dict.fromkeys(named_roles(self._event)):
            found = self._found if text is self._event.content else self._search(text)
            for query, span in found.items():
                if span:
                    by_role[role].setdefault(query, (text, span))
        return by_role
