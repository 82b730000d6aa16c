"""What can be told about a pattern from its tree alone."""

from collections.abc import Iterator
from itertools import pairwise

from agentweir.patterns import charset
from agentweir.patterns.literals import required_literals
from agentweir.patterns.model import Pattern
from agentweir.patterns.parser import parse
from agentweir.patterns.syntax import (
    Boundary,
    Capture,
    Chars,
    Choice,
    Look,
    Node,
    Repeat,
    Sequence,
    children,
    shortest,
    walk,
)

_MOST_STEPS = 5_000


def pattern_faults(pattern: Pattern) -> Iterator[tuple[str, str]]:
    """The code of each fault, and what to say of it."""
    regex = parse(pattern.source, caseless=pattern.caseless)
    if _is_impossible(regex.root):
        yield "never-fires", "can match no text"
        return
    if required_literals(regex) == [[()]]:
        yield "unfiltered-pattern", "needs no telling literal, so it is run on every text"
    if _steps(regex.root) > _MOST_STEPS:
        yield "slow-pattern", f"repeats unroll to over {_MOST_STEPS:,} steps: lower their bounds"
    elif any(_rescans(node) for node in walk(regex.root)):
        yield "slow-pattern", "repeats a group that itself spans any length: bound one of the two"
    elif regex.has_back_references and any(
        _is_unbounded(part)
        for node in walk(regex.root)
        if isinstance(node, Capture)
        for part in walk(node)
    ):
        yield "slow-pattern", "refers back to a group of any length: bound the group"


def _is_unbounded(node: Node) -> bool:
    return isinstance(node, Repeat) and node.most is None


def _steps(node: Node) -> int:
    if isinstance(node, Repeat):
        if isinstance(node.body, Chars):
            return 1 + node.least
        return max(1, node.least) * _steps(node.body)
    return 1 if isinstance(node, Chars) else sum(map(_steps, children(node)))


def _rescans(node: Node) -> bool:
    """Whether a repeat can read the same text many times.

    As in ``(a+)+`` or ``(.*x)*``: each round can run over the text that the next round reads.
    """
    if not isinstance(node, Repeat) or node.most is not None or isinstance(node.body, Chars):
        return False
    sets = [part.ranges for part in walk(node.body) if isinstance(part, Chars)]
    return any(
        isinstance(inner, Repeat)
        and inner.most is None
        and isinstance(inner.body, Chars)
        and all(_overlap(inner.body.ranges, other) for other in sets)
        for inner in walk(node.body)
    )


def _is_impossible(node: Node) -> bool:
    match node:
        case Chars(ranges):
            return not ranges
        case Choice(branches):
            return all(map(_is_impossible, branches))
        case Repeat(body, least):
            return least > 0 and _is_impossible(body)
        case Capture(body) | Look(body, _, False):
            return _is_impossible(body)
        case Look(body):
            return body == Sequence(())
        case Sequence(items):
            return any(map(_is_impossible, items)) or _contradicts(items)
    return False


def _contradicts(items: tuple[Node, ...]) -> bool:
    for first, second in pairwise(items):
        for look, other, behind in ((first, second, False), (second, first, True)):
            if isinstance(look, Look) and look.behind == behind and look.negative:
                is_edge = look.body == Chars(charset.ANY)
                if shortest(other) > 0 and (is_edge or look.body == other):
                    return True
    return any(
        isinstance(middle, Boundary)
        and not middle.negative
        and all(_is_within(side, middle.word) for side in (before, after))
        for before, middle, after in zip(items, items[1:], items[2:], strict=False)
    )


def _is_within(node: Node, ranges: charset.Ranges) -> bool:
    return isinstance(node, Chars) and not _overlap(node.ranges, charset.complement(ranges))


def _overlap(left: charset.Ranges, right: charset.Ranges) -> bool:
    return any(charset.clipped(left, low, high) for low, high in right)
