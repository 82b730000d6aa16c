"""Texts made from a pattern's own syntax tree: likely matches, and near misses."""

from random import Random

from agentweir.patterns import charset
from agentweir.patterns.charset import Ranges
from agentweir.patterns.syntax import (
    BackReference,
    Capture,
    Chars,
    Choice,
    Look,
    Node,
    Regex,
    Repeat,
    Sequence,
)

_LONGEST = 6000


def fragments(regex: Regex, random: Random, edge_odds: float = 0.2) -> list[str]:
    """The stretches of a likely match, one for each item at the top of the pattern.

    ``edge_odds`` is how often a repeat is taken to one of its bounds, or one step past it.
    """
    captured: dict[int, str] = {}

    def text_of(node: Node) -> str:
        match node:
            case Chars(ranges):
                return _member(ranges, regex.unicode, random)
            case Sequence(items):
                return "".join(map(text_of, items))
            case Choice(branches):
                return text_of(random.choice(branches))
            case Repeat(body, least, most):
                text = ""
                for _ in range(_rounds(least, most, random, edge_odds)):
                    if len(text := text + text_of(body)) > _LONGEST:
                        break
                return text
            case Capture(body, number):
                captured[number] = text_of(body)
                return captured[number]
            case BackReference(number):
                return captured.get(number, "")
            case Look(body, _, False) if random.random() < 0.5:
                return text_of(body)
        return ""

    root = regex.root
    while isinstance(root, Choice):
        root = random.choice(root.branches)
    return [text_of(item) for item in (root.items if isinstance(root, Sequence) else [root])]


def likely_match(regex: Regex, random: Random, edge_odds: float = 0.2) -> str:
    return as_decoded("".join(fragments(regex, random, edge_odds)))


def as_decoded(text: str) -> str:
    """With the halves of each surrogate pair joined, as any JSON reader gives them."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def _rounds(least: int, most: int | None, random: Random, edge_odds: float) -> int:
    if random.random() < edge_odds:
        top = least + 64 if most is None else most
        return random.choice([max(least - 1, 0), least, max(top - 1, 0), top, top, top + 1])
    return random.randint(least, least + 3 if most is None else min(most, least + 3))


def _member(ranges: Ranges, unicode: bool, random: Random) -> str:
    possible = charset.clipped(ranges, 0, charset.MAX_CODE_POINT if unicode else 0xFFFE)
    usual = charset.clipped(ranges, 32, 126) if random.random() < 0.9 else ()
    if not possible:
        return ""
    low, high = random.choice(usual or possible)
    code = random.choice([low, high, random.randint(low, high)])
    return chr(0xFFFE if code == 0xFFFF else code)
