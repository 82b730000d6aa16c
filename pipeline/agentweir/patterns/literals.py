"""Finds the literals that a pattern cannot match without, in squeezed text.

The result is a list of terms, one of which must hold. A term holds when each of its clauses does,
and a clause when one of its literals occurs. A term with no clause always holds.
"""

from collections.abc import Iterable
from functools import lru_cache, reduce
from math import prod
from typing import NamedTuple

from agentweir.base.text import utf8
from agentweir.patterns import _native, charset
from agentweir.patterns.charset import Ranges
from agentweir.patterns.syntax import (
    Boundary,
    Capture,
    Chars,
    Choice,
    Look,
    Node,
    Regex,
    Repeat,
    Sequence,
)
from agentweir.patterns.text import Text
from agentweir.patterns.unicode import surrogate_pair

Clause = frozenset[bytes]
Term = tuple[Clause, ...]

_EMPTY: Clause = frozenset([b""])
_MOST_LITERALS = 48
_MOST_IN_A_PATTERN = 2000
_MOST_TERMS = 16
_MOST_CLAUSES = 4
_MOST_CLAUSES_TO_WEIGH = 64
_MOST_PARTS = 24
_LONGEST_LITERAL = _native.LONGEST_LITERAL
_LARGEST_CLASS = 12
_UNROLLED = 8
# Expected occurrences in a kilobyte of text.
_RARE_ENOUGH = 2e-4
_NOT_WORTH_ADDING = 1.0
_TOO_COMMON = 5.0
_SELECTIVE = 2e-3
"""Clauses that are this rare together need no more, each of which slows the filter."""

_ODDS = {"etaoinsr0": 0.25, 'hldcump.,":/-_': 0.15, "bfgjkqvwxyz": 0.08}
_ASCII_ODDS = [
    next((odds for group, odds in _ODDS.items() if chr(byte) in group), 0.02) for byte in range(128)
]
_BYTE_ODDS = [1e-4] * 32 + _ASCII_ODDS[32:] + [0.04] * 128


class _Facts(NamedTuple):
    """What is known about the squeezed text that a node matches."""

    exact: Clause | None
    """Every squeezed text that the node can match, where they are few."""
    prefixes: Clause
    """Each match begins with one of these."""
    suffixes: Clause
    """Each match ends with one of these."""
    terms: list[Term]
    """One of these holds in any text in which the node matches."""


_UNKNOWN = _Facts(None, _EMPTY, _EMPTY, [()])


def required_literals(regex: Regex, branches: Iterable[Node] = ()) -> list[list[Term]]:
    """The terms of each branch, or of the whole pattern: it can match only where one holds."""
    nodes = branches or [regex.root]
    each = [{*map(_most_selective, _facts(node, regex.unicode).terms)} for node in nodes]
    length = _LONGEST_LITERAL
    # Compile time grows with the literals. Shorter ones are fewer, and only widen the filter.
    while len(_union(c for terms in each for term in terms for c in term)) > _MOST_IN_A_PATTERN:
        length //= 2
        each = [{_cut(term, length) for term in terms} for terms in each]
    return [[()] if () in terms else list(terms) for terms in each]


def _cut(term: Term, length: int) -> Term:
    return tuple(frozenset(literal[:length] for literal in clause) for clause in term)


def frequency(clause: Clause) -> float:
    """A guess at how often a kilobyte of prose or JSON meets a clause. It affects speed only."""
    return sum(map(_literal_frequency, clause))


@lru_cache(maxsize=1 << 16)
def _literal_frequency(literal: bytes) -> float:
    odds = [_BYTE_ODDS[byte] for byte in literal]
    # The later letters of a word follow from the first few, so they count for less.
    return float(100 * prod(odds[:4]) * prod(odds[4:]) ** 0.55)


def _exactly(texts: Clause) -> _Facts:
    return _Facts(texts, texts, texts, [()] if b"" in texts else [(texts,)])


def _facts(node: Node, unicode: bool) -> _Facts:
    match node:
        case Chars(ranges):
            return _character(ranges, unicode)
        case Look() | Boundary():
            return _exactly(_EMPTY)
        case Capture(body):
            return _facts(body, unicode)
        case Choice(branches):
            return _either([_facts(branch, unicode) for branch in branches])
        case Repeat(body, least, most):
            return _repeated(_facts(body, unicode), least, most)
        case Sequence(items):
            facts = _in_turn([_facts(item, unicode) for item in items])
            for item in items:
                if isinstance(item, Look) and not item.negative:
                    seen = _one_term(_facts(item.body, unicode).terms)
                    facts = facts._replace(exact=None, terms=[t + seen for t in facts.terms])
            return facts
    return _UNKNOWN


@lru_cache(maxsize=4096)
def _character(ranges: Ranges, unicode: bool) -> _Facts:
    """The facts of one character from a set."""
    if not ranges:
        return _UNKNOWN
    if charset.size(ranges) <= 64:
        images = frozenset(Text.of(chr(code)).squeezed() for code in charset.members(ranges))
        hides_non_ascii = b"" in images and ranges[0][0] >= 0x80
        if len(images) <= _LARGEST_CLASS and not hides_non_ascii:
            return _exactly(images)
        if ranges[-1][1] < 0x80 and b"" not in images:
            return _UNKNOWN._replace(terms=[(images,)])
    if ranges[0][0] < 0x80:
        return _UNKNOWN
    units = _first_units(ranges, unicode)
    # Whole characters; else all but the last byte, which 64 characters share; else the first byte.
    for length, step in ((3, 1), (-1, 64), (1, 64)):
        if charset.size(units) // step <= 2048:
            codes = [code for low, high in units for code in (*range(low, high, step), high)]
            openings = frozenset(utf8(chr(code))[:length] for code in codes)
            if len(openings) <= _MOST_LITERALS or length == 1:
                return _UNKNOWN._replace(terms=[(openings,)] if openings else [()])
    return _UNKNOWN


def _first_units(ranges: charset.Ranges, unicode: bool) -> charset.Ranges:
    """The UTF-16 units with which the characters of a set begin."""
    astral = charset.clipped(ranges, 0x10000, charset.MAX_CODE_POINT) if unicode else ()
    high = [(ord(surrogate_pair(chr(a))[0]), ord(surrogate_pair(chr(b))[0])) for a, b in astral]
    return charset.merged([*charset.clipped(ranges, 0, 0xFFFF), *high])


def _either(branches: list[_Facts]) -> _Facts:
    """The facts of a choice between branches."""
    if all(branch.exact is not None for branch in branches):
        texts = _union(branch.prefixes for branch in branches)
        if len(texts) <= 4 * _MOST_LITERALS:
            return _exactly(texts)
    return _Facts(
        None,
        _union(branch.prefixes for branch in branches),
        _union(branch.suffixes for branch in branches),
        [term for branch in branches for term in branch.terms],
    )


def _repeated(body: _Facts, least: int, most: int | None) -> _Facts:
    if body.exact == _EMPTY:
        return body
    if least == 0:
        return _exactly(body.exact | _EMPTY) if most == 1 and body.exact else _UNKNOWN
    count = min(least, _UNROLLED)
    facts = _in_turn([body] * count)
    return facts if most == count else facts._replace(exact=None)


def _in_turn(items: list[_Facts]) -> _Facts:
    """The facts of a sequence of items."""
    # A run is a stretch of the match whose parts are all known; an inexact item ends it.
    runs: list[list[Clause]] = [[]]
    terms: list[Term] = [()]

    def extend(texts: Clause) -> None:
        run = runs[-1]
        if run and len(texts) == 1 == len(run[-1]):
            run[-1] = _joined(run[-1], texts)
        elif texts != _EMPTY:
            run.append(texts)

    for item in items:
        extend(item.prefixes)
        if item.exact is None:
            runs.append([])
            extend(item.suffixes)
            if () not in item.terms:
                too_many = len(terms) * len(item.terms) > _MOST_TERMS
                inner = [_one_term(item.terms)] if too_many else item.terms
                terms = [term + more for term in terms for more in inner]
    if len(runs) == 1 and prod(map(len, runs[0])) <= _MOST_LITERALS:
        whole = reduce(_joined, runs[0], _EMPTY)
        if max(map(len, whole)) <= 4 * _LONGEST_LITERAL:
            return _exactly(whole)
    clauses = tuple(c for run in runs for c in _clauses(run[:_MOST_PARTS]) if b"" not in c)
    return _Facts(
        None,
        frozenset(text[:_LONGEST_LITERAL] for text in _grown(runs[0])[0]),
        frozenset(text[-_LONGEST_LITERAL:] for text in _grown(runs[-1], backwards=True)[0]),
        [_pruned(term + clauses) for term in terms],
    )


def _grown(run: list[Clause], backwards: bool = False) -> tuple[Clause, int]:
    """Joins parts from one end of a run while that pays, and says how many it took."""
    texts, taken = _EMPTY, 0
    for part in reversed(run) if backwards else run:
        multiplies = taken and len(part) > 1
        if multiplies and (
            len(texts) * len(part) > _MOST_LITERALS or frequency(texts) < _RARE_ENOUGH
        ):
            break
        texts = _joined(part, texts) if backwards else _joined(texts, part)
        taken += 1
    return texts, taken


def _clauses(run: list[Clause]) -> list[Clause]:
    """The rarest stretch of a run, and the same again for what lies on either side."""
    if not run:
        return []
    options = [(start, *_grown(run[start:])) for start in range(len(run))]
    start, texts, taken = min(options, key=lambda o: frequency(o[1]) + len(o[1]) * 1e-5)
    return [texts, *_clauses(run[:start]), *_clauses(run[start + taken :])]


def _pruned(term: Term) -> Term:
    """Drops a term's repeated and surplus clauses, which nested repeats would multiply."""
    return tuple(dict.fromkeys(term))[:_MOST_CLAUSES_TO_WEIGH]


def _one_term(terms: list[Term]) -> Term:
    """Merges alternative terms into one that holds whenever any of them does."""
    if len(terms) == 1:
        return terms[0]
    return () if () in terms else (_union(min(term, key=frequency) for term in terms),)


def _most_selective(term: Term) -> Term:
    """Keeps a term's few rarest clauses, the rarest first."""
    kept: list[Clause] = []
    for clause in sorted(set(map(_shortened, term)), key=lambda c: (frequency(c), sorted(c))):
        # However common in its own script, a foreign character rules out all other text.
        is_foreign = not kept and not any(map(bytes.isascii, clause))
        limit = _NOT_WORTH_ADDING if kept else _TOO_COMMON
        if len(kept) == _MOST_CLAUSES or (frequency(clause) > limit and not is_foreign):
            break
        if prod(map(frequency, kept)) < _SELECTIVE:
            break
        if not any(_implies(earlier, clause) for earlier in kept):
            kept.append(clause)
    return tuple(kept)


@lru_cache(maxsize=1024)
def _shortened(clause: Clause) -> Clause:
    """Cuts long literals short, and drops those that contain another of the clause."""
    kept: list[bytes] = []
    for literal in sorted({literal[:_LONGEST_LITERAL] for literal in clause}, key=len):
        if not any(map(literal.__contains__, kept)):
            kept.append(literal)
    return frozenset(kept)


def _implies(first: Clause, second: Clause) -> bool:
    """Whether each text that meets the first clause also meets the second."""
    return all(any(map(literal.__contains__, second)) for literal in first)


def _joined(heads: Clause, tails: Clause) -> Clause:
    return frozenset([head + tail for head in heads for tail in tails])


def _union(clauses: Iterable[Clause]) -> Clause:
    return frozenset(literal for clause in clauses for literal in clause)
