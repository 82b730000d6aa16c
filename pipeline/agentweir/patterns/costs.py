"""Guesses at what a pattern costs on ordinary text. They affect speed only, never a verdict."""

from functools import lru_cache

from agentweir.patterns import charset
from agentweir.patterns.charset import Ranges
from agentweir.patterns.syntax import Boundary, Chars, Choice, Look, Node, Repeat, Sequence

_SHARES = {" ": 0.15, "etaoinsr": 0.06, "hldcum": 0.025, 'pfgwyb.,"\n': 0.012}
_ASCII_SHARES = [
    next((share for group, share in _SHARES.items() if chr(code) in group), 0.002)
    for code in range(128)
]
_UNLIKELY = 1e-9
_MOST_CUTS = 12


@lru_cache(maxsize=4096)
def share_of_text(ranges: Ranges) -> float:
    """Guesses what share of the characters of ordinary text is in a set."""
    ascii_codes = charset.members(charset.clipped(ranges, 0, 127))
    return min(0.99, 1e-4 + sum(_ASCII_SHARES[code] for code in ascii_codes))


def cheapest_tail(node: Node) -> Node:
    """An ending that every match has, and that is quicker to rule out than the whole.

    In ``(?:list|show|print|tell me).{0,20}system prompt``, one literal does the work of four.
    """
    if isinstance(node, Choice):
        return Choice(tuple(map(cheapest_tail, node.branches)))
    if not isinstance(node, Sequence):
        return node
    items = node.items
    cuts = [i for i in range(1, len(items)) if not isinstance(items[i - 1], Chars)]
    best, (least_work, density) = node, _estimate(node, 1.0)
    for cut in cuts[:_MOST_CUTS]:
        tail = Sequence(items[cut:])
        work, tail_density = _estimate(tail, 1.0)
        if tail_density > max(_UNLIKELY, 4 * density):
            break
        if work < 0.8 * least_work:
            best, least_work = tail, work
    return best


def _estimate(node: Node, density: float) -> tuple[float, float]:
    """Guesses a node's work for each 64 characters, and the share of positions that get past it."""
    busy = min(1.0, 64 * density)
    match node:
        case Chars(ranges):
            return busy / 2, density * share_of_text(ranges)
        case Sequence(items):
            total = 0.0
            for item in items:
                work, density = _estimate(item, density)
                total += work
            return total, density
        case Choice(branches):
            works, densities = zip(*(_estimate(part, density) for part in branches), strict=True)
            return sum(works), min(1.0, sum(densities))
        case Repeat(Chars(ranges), least, most):
            share = share_of_text(ranges)
            spread = min(1 / (1 - share), 100 if most is None else most - least + 1)
            return 2 * busy, min(1.0, density * share**least * spread)
        case Repeat(body, least):
            work, after = _estimate(body, density)
            return work + busy, after if least else density
        case Look(body):
            return _estimate(body, 1.0)[0] * busy + busy, density / 2
        case Boundary():
            return busy, density / 3
    return busy, density
