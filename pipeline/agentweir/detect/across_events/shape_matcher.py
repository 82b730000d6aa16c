"""Matches span shapes against events."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from agentweir.base.progress import Progress
from agentweir.events.analysis import KIND, Analysis
from agentweir.events.attributes import CALL_LISTS, attribute
from agentweir.events.json_values import as_text
from agentweir.patterns.compile_cache import load_or_compile
from agentweir.patterns.model import Pattern
from agentweir.patterns.search import PatternQuery, search, select
from agentweir.rules.shapes import Predicate, Shape

_PLACEHOLDER = re.compile(r"\$\{span\.attributes\.(.+)\}")
_SHORT_ENOUGH_TO_REMEMBER = 200


class ShapeMatcher:
    def __init__(self, shapes: Iterable[Shape], progress: Progress) -> None:
        shapes = list(shapes)
        self._tests = {id(shape): _tests_of(shape) for shape in shapes}
        self._shapes = shapes  # Their ids must stay their own.
        sources = {p.regex for shape in shapes for p in shape.attributes.values() if p.regex}
        queries = {
            s: PatternQuery(Pattern(s, caseless=s.startswith("(?i")), False) for s in sources
        }
        compiled = load_or_compile([query.pattern for query in queries.values()], progress)
        selections = {source: select({query}, compiled) for source, query in queries.items()}

        def finds(source: str, text: str) -> bool:
            return bool(search(text, selections[source]))

        self._finds = finds
        # The same few tool names come again and again.
        self._finds_in_short = lru_cache(maxsize=4096)(finds)

    def matches(self, shape: Shape, analysis: Analysis) -> bool:
        kinds, tests = self._tests.get(id(shape)) or _tests_of(shape)
        if kinds and analysis.span_kind not in kinds:
            return False
        for path, predicate in tests:
            value = attribute(analysis, path)
            if path in CALL_LISTS and type(value) is list:
                if not any(self._holds(predicate, item, analysis) for item in value):
                    return False
            elif not self._holds(predicate, value, analysis):
                return False
        return True

    def _holds(self, predicate: Predicate, value: Any, analysis: Analysis) -> bool:
        if predicate.exists is not None and predicate.exists != (value is not None):
            return False
        if predicate.among is not None and not _is_among(value, predicate.among, analysis):
            return False
        if predicate.equals is not None and not _is_among(value, [predicate.equals], analysis):
            return False
        if predicate.not_in is not None and _is_among(value, predicate.not_in, analysis):
            return False
        if predicate.not_equals is not None and _is_among(value, [predicate.not_equals], analysis):
            return False
        if predicate.regex:
            text = as_text(value)
            finds = self._finds if len(text) > _SHORT_ENOUGH_TO_REMEMBER else self._finds_in_short
            return value is not None and finds(predicate.regex, text)
        return True


def _kinds_of(shape: Shape) -> frozenset[str]:
    """The only kinds that a shape matches. Empty unless it lists them as plain words."""
    test = shape.attributes.get(KIND)
    listed = (test.among or [test.equals]) if test else []
    is_plain = all(type(kind) is str and not kind.startswith("${") for kind in listed)
    return frozenset(listed if is_plain else ())


def may_match(shapes: Iterable[Shape], span_kind: str) -> bool:
    """Whether an event of this kind could match one of the shapes."""
    return any(not kinds or span_kind in kinds for kinds in map(_kinds_of, shapes))


def _tests_of(shape: Shape) -> tuple[frozenset[str], list[tuple[str, Predicate]]]:
    """The shape's kinds, which rule out most events at once, and what else it tests."""
    kinds, tests = _kinds_of(shape), dict(shape.attributes)
    if kinds and len(tests[KIND].model_dump(exclude_none=True, exclude_defaults=True)) == 1:
        del tests[KIND]
    return kinds, [*tests.items()]


def counts_once(analysis: Analysis) -> bool:
    """Whether this is the one event that stands for something which has just happened.

    A span gives several events, yet must count once. A tool's span counts through its call.
    """
    event = analysis.event
    if event.is_history:
        return False
    if event.is_span:
        return analysis.span_kind != "TOOL"
    return not event.within_span or event.type == "tool_call"


def _is_among(value: Any, options: list[Any], analysis: Analysis) -> bool:
    """Whether the value equals one of the options.

    As text, since many exporters can write ``true`` and ``5`` only as strings.
    """
    if value is None:
        return False
    for option in options:
        if type(option) is str and option[:2] == "${" and (named := _PLACEHOLDER.fullmatch(option)):
            option = attribute(analysis, named[1])
        if option == value or (
            type(option) is not type(value) and as_text(option) == as_text(value)
        ):
            return True
    return False
