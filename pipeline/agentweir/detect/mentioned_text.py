"""Finds the matches that an exception's ``within`` leaves in a call's arguments."""

from msgspec.structs import replace

from agentweir.detect.hits import ConditionMatch
from agentweir.events.analysis import Analysis
from agentweir.events.calls.files import Mention
from agentweir.events.calls.mentions import Acts
from agentweir.patterns.search import search, select


class MentionedText:
    """Tries conditions again on what one call does. Its hits share the work on each text."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._acts: dict[tuple[str, tuple[Mention, ...]], tuple[str, dict[str, str]]] = {}

    def unexcused(self, match: ConditionMatch, within: tuple[Mention, ...]) -> list[ConditionMatch]:
        """The match, another in what the call does, or nothing."""
        if match.field != "tool_args" or not match.span or not match.search:
            return [match]
        text, query, compiled = match.search
        if (text, within) not in self._acts:
            acts = Acts(self._analysis.event.tool_name, self._analysis.call, within)
            self._acts[text, within] = acts.of(text), acts.originals
        done, originals = self._acts[text, within]
        if done is text:
            return [match]
        found = search(done, select({query}, compiled), decoding=True)
        if (span := found.get(query)) and span.text in originals:
            return [replace(match, span=span._replace(text=originals[span.text]))]
        return [match] if found else []
