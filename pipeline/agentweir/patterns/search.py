"""Finds which patterns match one string, in each of the forms that the string is tried in."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from agentweir.patterns.compiled import CompiledPatterns
from agentweir.patterns.disguises import Revealed, revealed
from agentweir.patterns.json_strings import decoded_strings
from agentweir.patterns.model import Pattern
from agentweir.patterns.text import Span, Text, in_one_case

_WORTH_NARROWING = 1000


class PatternQuery(NamedTuple):
    pattern: Pattern
    skips_code_blocks: bool


PatternMatches = dict[PatternQuery, Span | None]
"""The queries that matched, and with None those that ran out of budget."""


class Selection(NamedTuple):
    """The queries that one compiled set answers, by pattern number."""

    compiled: CompiledPatterns
    wanted: bytes
    queries: Mapping[int, Sequence[PatternQuery]]


def select(queries: set[PatternQuery], sets: Sequence[CompiledPatterns]) -> list[Selection]:
    """Assigns each query to the first compiled set that holds its pattern."""
    selections = []
    for compiled in sets:
        by_number: dict[int, list[PatternQuery]] = {}
        for query in queries:
            if (number := compiled.numbers.get(query.pattern)) is not None:
                by_number.setdefault(number, []).append(query)
        if by_number:
            wanted = bytearray(len(compiled.patterns))
            for number in by_number:
                wanted[number] = 1
            selections.append(Selection(compiled, bytes(wanted), by_number))
            queries = queries.difference(*by_number.values())
    return selections


def forms(string: str) -> Iterator[Text]:
    """Every form that ``search`` tries a rule's patterns on."""
    pieces = decoded_strings(string)
    for raw in [Text.of_pieces(pieces), Text.of(string)] if pieces else [Text.of(string)]:
        yield from raw.forms()
        yield from (form.text for form in revealed(raw))


def search(
    string: str, selections: Sequence[Selection], filtered: bool = True, decoding: bool = False
) -> PatternMatches:
    """Tries the selected queries on a string's decoded strings, if it is JSON, and then on itself.

    The first form to match counts. With ``decoding``, what no plain form matches is also sought
    behind disguises.
    """
    findings: PatternMatches = {}
    disguised: PatternMatches | None = {} if decoding else None
    # A form of a long text takes many times its size, so each is dropped before the next is made.
    if '"' in string and (pieces := decoded_strings(string)):
        decoded = Text.of_pieces(pieces)
        del pieces
        search_forms(decoded, selections, findings, disguised, filtered)
        del decoded
    search_forms(Text.of(string), selections, findings, disguised, filtered)
    return with_disguised(findings, disguised) if disguised else findings


def search_forms(
    raw: Text,
    selections: Sequence[Selection],
    findings: PatternMatches,
    disguised: PatternMatches | None,
    filtered: bool,
) -> None:
    """Searches a text normalised and then raw. What it holds in disguise goes to ``disguised``."""
    if raw.unusual and (normal := raw.normalised()):
        search_text(normal, selections, findings, filtered)
        del normal
    search_text(raw, selections, findings, filtered)
    if disguised is not None:
        for form in revealed(raw):
            _search_revealed(form, selections, findings, disguised, filtered)
            del form


def _search_revealed(
    form: Revealed,
    selections: Sequence[Selection],
    plain: PatternMatches,
    disguised: PatternMatches,
    filtered: bool,
) -> None:
    """Adds to ``disguised`` the queries that match this form, and have matched no other."""
    known = {query: span for own in (plain, disguised) for query, span in own.items() if span}
    found: PatternMatches = dict(known)
    search_text(form.text, selections, found, filtered)
    if len(found) == len(known):
        return
    if spans := {query: span for query, span in found.items() if span and query not in known}:
        names = form.decodings_of([span.text[span.start : span.end] for span in spans.values()])
        for (query, span), name in zip(spans.items(), names, strict=True):
            if name:
                disguised[query] = span._replace(decoding=name)
    disguised |= {query: None for query, span in found.items() if not span}


def with_disguised(findings: PatternMatches, disguised: PatternMatches) -> PatternMatches:
    """Both together. A match in plain text makes the better evidence."""
    return findings | {query: span for query, span in disguised.items() if not findings.get(query)}


def search_text(
    text: Text, selections: Sequence[Selection], findings: PatternMatches, filtered: bool
) -> None:
    """Adds to ``findings`` the queries that match one form of a string."""
    encodings = text.encodings or text.encode()
    for selection in selections:
        compiled, wanted, queries = selection
        if findings and len(text.string) > _WORTH_NARROWING:
            wanted = _still_wanted(selection, findings)
        for number, start, end in compiled.program.search(wanted, encodings, filtered):
            for query in queries[number]:
                if findings.get(query) is None:
                    try:
                        if span := _settled(compiled, number, query, text, start, end):
                            findings[query] = span
                    except TimeoutError:
                        findings[query] = None


def _still_wanted(selection: Selection, findings: PatternMatches) -> bytes:
    """The selection's wanted patterns, less those that matched an earlier form of the string."""
    wanted = bytearray(selection.wanted)
    for query in findings:
        number = selection.compiled.numbers.get(query.pattern, -1)
        if number in selection.queries and all(map(findings.get, selection.queries[number])):
            wanted[number] = 0
    return bytes(wanted)


def _settled(
    compiled: CompiledPatterns, number: int, query: PatternQuery, text: Text, start: int, end: int
) -> Span | None:
    """Checks a match against back-references and code blocks, and returns its span if it stands.

    Raises TimeoutError if the budget runs out.
    """
    if end < 0:
        raise TimeoutError
    unicode = number in compiled.counts_code_points
    relaxed = number in compiled.has_back_references
    if relaxed or query.skips_code_blocks:
        units = text.encoded(unicode)
        starts = compiled.program.starts(number, *units)
        if starts is None:
            raise TimeoutError
        if query.skips_code_blocks:
            starts = _only_within(starts, text.outside_code(unicode))
        if (start := starts.find(1)) < 0:
            return None
        if relaxed:
            units = in_one_case(text, unicode) if query.pattern.caseless else units
            if (found := compiled.program.backtrack(number, *units, starts)) is None:
                return None
            start, end = found
            if end < 0:
                raise TimeoutError
        else:
            end = max(start, compiled.program.end(number, *units, start))
    if text.unusual:
        start, end = text.index(start, unicode), text.index(end, unicode)
    return text.span(start, end)


def _only_within(marks: bytes, ranges: Sequence[tuple[int, int]]) -> bytes:
    kept = bytearray(len(marks))
    for start, end in ranges:
        kept[start:end] = marks[start:end]
    return bytes(kept)
