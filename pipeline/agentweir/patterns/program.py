"""Writes patterns and their required literals as the tables that the C module reads."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby

from agentweir.patterns import charset
from agentweir.patterns.back_references import instructions
from agentweir.patterns.charset import Ranges
from agentweir.patterns.costs import cheapest_tail, share_of_text
from agentweir.patterns.literals import Clause, required_literals
from agentweir.patterns.syntax import (
    Boundary,
    Chars,
    Choice,
    Look,
    Node,
    Regex,
    Repeat,
    Sequence,
    shortest,
    without_back_references,
)

LONGEST_SHORT_LITERAL = 7
"""The C module finds literals of up to this many bytes, and Hyperscan the longer ones."""

_RUN, _SEQUENCE, _CHOICE, _SPAN, _LOOP, _LOOK, _PEEK, _BOUNDARY = range(8)
_UNBOUNDED = -1
_LONGEST_RUN = 32
_PROBES = 4
_TABLES = 6


class ProgramWriter:
    def __init__(self) -> None:
        self._code = array("i", [0] * _TABLES)
        self._offsets: dict[tuple[int, ...], int] = {}
        self._classes: dict[Ranges, int] = {}
        self._patterns: list[int] = []
        self._count = 0
        self._clauses: dict[Clause, int] = {}
        self._terms_led_by: defaultdict[int | None, list[int]] = defaultdict(list)

    def add(self, regex: Regex) -> None:
        """Adds a pattern. Patterns are numbered from zero, in the order of adding."""
        root = without_back_references(regex)
        exact = self._write(*instructions(regex, self._class)) if regex.has_back_references else 0
        self._patterns += [self._node(root), self._node(cheapest_tail(root)), exact]
        self._patterns += [regex.unicode, min(shortest(root), 1 << 30)]
        for term in required_literals(regex):
            clauses = [self._clauses.setdefault(clause, len(self._clauses)) for clause in term]
            rarest = clauses[0] if clauses else None
            self._terms_led_by[rarest] += [self._count, len(clauses[1:]), *clauses[1:]]
        self._count += 1

    def finish(self) -> tuple[bytes, dict[bytes, int]]:
        """The code, and each literal with the number under which it must be reported."""
        clauses_of: defaultdict[bytes, list[int]] = defaultdict(list)
        for clause, number in self._clauses.items():
            for literal in clause:
                clauses_of[literal].append(number)
        # Literals that meet the same clauses share a number, and so are reported only once.
        groups: dict[tuple[int, ...], int] = {}
        literals = {
            literal: groups.setdefault(tuple(clauses_of[literal]), len(groups))
            for literal in sorted(clauses_of)
        }
        short = [literal for literal in literals if len(literal) <= LONGEST_SHORT_LITERAL]
        tables = [
            [self._list(_split_at_ascii(ranges)) for ranges in self._classes],
            self._patterns,
            [self._list(group) for group in groups],
            [self._list(self._terms_led_by[number]) for number in self._clauses.values()],
            self._terms_led_by[None],
            [self._list([literals[literal], *literal]) for literal in short],
        ]
        self._code[:_TABLES] = array("i", [self._list(table) for table in tables])
        return self._code.tobytes(), literals

    def _write(self, *numbers: int) -> int:
        """Appends numbers to the code, unless they were written before. Returns their offset."""
        if numbers not in self._offsets:
            self._offsets[numbers] = len(self._code)
            self._code.extend(numbers)
        return self._offsets[numbers]

    def _list(self, items: Iterable[int]) -> int:
        items = list(items)
        return self._write(len(items), *items)

    def _class(self, ranges: Ranges) -> int:
        return self._classes.setdefault(ranges, len(self._classes))

    def _node(self, node: Node) -> int:
        """Writes a node and its children, in the layout that ``run`` in positions.h reads."""
        match node:
            case Chars():
                return self._sequence((node,))
            case Sequence(items):
                return self._sequence(items)
            case Choice(branches):
                return self._write(_CHOICE, len(branches), *map(self._node, branches))
            case Repeat(Chars(ranges), least, most):
                limit = _UNBOUNDED if most is None else most
                return self._write(_SPAN, self._class(ranges), least, limit)
            case Repeat(body, least, most):
                limit = _UNBOUNDED if most is None else most
                return self._write(_LOOP, self._node(body), least, limit)
            case Look(Chars(ranges), behind, negative):
                return self._write(_PEEK, self._class(ranges), behind, negative)
            case Look(body, behind, negative):
                return self._write(_LOOK, self._node(body), behind, negative)
            case Boundary(word, negative):
                return self._write(_BOUNDARY, self._class(word), negative)
        raise AssertionError(f"back-references were relaxed away: {node}")

    def _sequence(self, items: tuple[Node, ...]) -> int:
        steps: list[int] = []
        for is_run, group in groupby(items, lambda item: isinstance(item, Chars)):
            if not is_run:
                steps += map(self._node, group)
                continue
            sets = [item.ranges for item in group if isinstance(item, Chars)]
            for start in range(0, len(sets), _LONGEST_RUN):
                steps.append(self._run(sets[start : start + _LONGEST_RUN]))
        return steps[0] if len(steps) == 1 else self._write(_SEQUENCE, len(steps), *steps)

    def _run(self, sets: list[Ranges]) -> int:
        """Writes a run: its length, the places of its rarest characters, and its classes."""
        by_rarity = sorted(range(len(sets)), key=lambda place: share_of_text(sets[place]))
        probes = (by_rarity * _PROBES)[:_PROBES]
        return self._write(_RUN, len(sets), *probes, *map(self._class, sets))


def _split_at_ascii(ranges: Ranges) -> list[int]:
    parts = charset.clipped(ranges, 0, 127) + charset.clipped(ranges, 128, charset.MAX_CODE_POINT)
    return [bound for pair in parts for bound in pair]
