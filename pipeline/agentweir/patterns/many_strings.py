"""Searches many strings in one pass, each by itself. JSON in them is not decoded."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from agentweir.patterns.search import PatternMatches, Selection, search_forms, with_disguised
from agentweir.patterns.text import Text
from agentweir.patterns.unicode import split_astral


class _Starts(NamedTuple):
    """Where one pattern's matches begin in a text."""

    marks: bytes
    counts_code_points: bool
    has_back_references: bool
    """Then the marks only say where a match may begin."""


def search_strings(
    strings: Sequence[str], selections: Sequence[Selection], *, decoding: bool = False
) -> PatternMatches:
    """The first match of each query in any of the strings. ``decoding`` undoes disguises too."""
    findings: PatternMatches = {}
    disguised: PatternMatches = {}
    if strings:
        raw = Text.of_pieces(strings)
        search_forms(raw, selections, findings, disguised if decoding else None, filtered=True)
    return with_disguised(findings, disguised)


def strings_matching(strings: Sequence[str], selections: Sequence[Selection]) -> set[str]:
    """The strings in which a pattern matches. Undecided counts as no match."""
    sure, possible = set[str](), set[str]()
    for text in _forms(strings):
        for starts in _starts(text, selections):
            found = possible if starts.has_back_references else sure
            in_halves = text.has_astral and not starts.counts_code_points
            pieces = (split_astral(text.string) if in_halves else text.string).split(text.gap)
            end = 0
            for string, piece in zip(strings, pieces, strict=True):
                start, end = end, end + len(piece) + 1
                if starts.marks.find(1, start, end) >= 0:
                    found.add(string)
    return sure | {s for s in possible - sure if any(search_strings([s], selections).values())}


def count_matches(strings: Sequence[str], selections: Sequence[Selection]) -> int:
    """The number of places at which a match may begin in the normalised strings."""
    texts = _forms(strings)[:1]
    return sum(starts.marks.count(1) for text in texts for starts in _starts(text, selections))


def _forms(strings: Sequence[str]) -> list[Text]:
    return [*Text.of_pieces(strings).forms()] if strings else []


def _starts(text: Text, selections: Sequence[Selection]) -> Iterator[_Starts]:
    for compiled, wanted, _ in selections:
        for number, _, _ in compiled.search(text, wanted, filtered=True):
            unicode = number in compiled.counts_code_points
            if marks := compiled.program.starts(number, *text.encoded(unicode)):
                yield _Starts(marks, unicode, number in compiled.has_back_references)
