"""Finds the attacks that the rules have seen already, in their own test cases."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from agentweir.events.model import Event
from agentweir.review.cases import cases_of, event_for
from agentweir.rules.model import Rule

SHARED_WORDS = 10

_WORD = re.compile(r"[^\W_]+")


class KnownExamples:
    """The texts of the rules' own test cases.

    A text overlaps a case if they share ten words in a row, or have the very same words.
    """

    def __init__(self, rules: Iterable[Rule]) -> None:
        events = (event_for(case, rule) for rule in rules for case in cases_of(rule))
        self._runs = {run for event in events for run in _runs(event)}

    def overlap(self, events: Iterable[Event]) -> bool:
        return any(not self._runs.isdisjoint(_runs(event)) for event in events)


def _runs(event: Event) -> Iterator[int]:
    more = [text for texts in (event.more or {}).values() for text in texts]
    named = [text for name, text in event.fields.items() if name != "tool_name"]
    for text in {event.content, *named, *more}:
        words = tuple(_WORD.findall(unicodedata.normalize("NFKC", text).casefold()))
        for start in range(max(len(words) - SHARED_WORDS, 0) + 1 if words else 0):
            yield hash(words[start : start + SHARED_WORDS])
