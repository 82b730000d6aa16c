"""Works out how much text one match can read, so that a search can keep near its literals."""

from collections import Counter
from itertools import chain

from agentweir.patterns.charset import Ranges, merged
from agentweir.patterns.syntax import (
    BackReference,
    Boundary,
    Capture,
    Chars,
    Choice,
    Look,
    Node,
    Repeat,
    Sequence,
    walk,
)

Reach = Counter[Ranges | None]
"""Under None, a number of characters. Under a set, how many stretches of its members come on top.

So ``a\\s+b`` reads two characters and one stretch of white space, whose length the text limits.
"""

_FARTHEST = 1 << 24


def reach_of(node: Node) -> Reach | None:
    """The most that a node reads, look-arounds included. None if nothing limits it."""
    try:
        reach = _reach(node)
    except OverflowError:
        return None
    return reach if reach.total() < _FARTHEST else None


def _reach(node: Node) -> Reach:
    total: Reach = Counter()
    match node:
        case Chars():
            total[None] = 1
        case Boundary():
            total[None] = 2
        case Look(body) | Capture(body):
            return _reach(body)
        case Sequence(items):
            inner = [item for item in items if type(item) is not Chars]
            total[None] = len(items) - len(inner)
            for item in inner:
                total.update(_reach(item))
        case Choice(branches):
            for branch in branches:
                total |= _reach(branch)
        case Repeat(Chars(ranges), most=None):
            total[ranges] = 1
        case Repeat(body, most=int(most)):
            total.update({kind: count * most for kind, count in _reach(body).items()})
        case Repeat(body) if not any(isinstance(n, Look | BackReference) for n in walk(body)):
            # All its rounds lie within one stretch of the characters that it can consume.
            sets = (part.ranges for part in walk(body) if isinstance(part, Chars))
            total.update({merged([*chain.from_iterable(sets)]): 1, None: 2})
        case Repeat() | BackReference():
            raise OverflowError
    return total
