"""Finds runs of characters that look random, as keys and generated passwords do.

Each piece of letters and digits is priced in bits twice: as words and numbers, and as characters
drawn evenly from its alphabet. A stretch is random where the second price is much the lower.
Nearly every vendor's key is a prefix and such a run, so no list of vendors is needed.
"""

import re
import string
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product
from math import log2
from pathlib import Path

from agentweir.base.jit import JitPattern, as_ascii

SPELLING = Path(__file__).with_name("spelling.bin")
"""For each of ``triples()``, the price of its last letter after the other two, in one byte."""
UNITS_A_BIT = 8
EDGE = " "
"""Stands for the start and the end of a word."""
WORD = re.compile(r"[A-Z]?[a-z]{1,40}|[A-Z]{1,40}(?![a-z])|[0-9]{1,40}")

_SHORTEST = 12
_ENOUGH_BITS = 20
_BITS_A_WORD = 2
_BITS_A_GAP = 6
_RARE_BETWEEN_WORDS = "!#$%&*@^~+"
_BITS_OF_DOUBT = 1
"""For each character of a piece that is several words. Names in code save far less than that."""
# A key's own punctuation, and a slash that JSON has escaped.
_RUN = JitPattern(rf"[A-Za-z0-9%](?:[\w+/=.~!#$%&*@^-]|\\++(?=/)){{{_SHORTEST - 1},}}+")
UUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
_HEX = r"(?:0x)?[0-9a-f]{7,}"
_TIME = r"\d\dT\d\d(?:\d{4}Z?)?"
_PIECE = re.compile(
    rf"(?P<readable>{UUID}|{_HEX}|{_TIME})(?![A-Za-z0-9])|%[0-9A-F]{{2}}|(?P<text>[A-Za-z0-9]+)"
)
_ALPHABETS = [frozenset(a) for a in (string.digits, string.ascii_lowercase, string.ascii_uppercase)]
_LONGEST_CACHED = 200


def triples() -> Iterator[str]:
    return map("".join, product(EDGE + string.ascii_lowercase, repeat=3))


def triples_of(word: str) -> Iterator[str]:
    padded = f"{EDGE}{EDGE}{word.lower()}{EDGE}"
    return (padded[start : start + 3] for start in range(len(word) + 1))


def random_runs(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each. UUIDs and hexadecimal digits are left out."""
    for start, end in _RUN.spans(as_ascii(text)):
        find = _recent_stretches if end - start <= _LONGEST_CACHED else _stretches
        for first, last in find(text[start:end]):
            yield start + first, start + last


def _stretches(run: str) -> list[tuple[int, int]]:
    """The stretches of whole pieces that save the most bits by being taken for random."""
    ends: dict[int, int] = {}
    start, total, best = 0, 0.0, 0.0
    for piece in _PIECE.finditer(run):
        if run[piece.start() - 1] not in _RARE_BETWEEN_WORDS:
            total -= _BITS_A_GAP
        if total <= 0:
            start, total, best = piece.start(), 0, _ENOUGH_BITS
        total = 0 if piece["readable"] else total + _bits_saved(piece["text"] or "0")
        if total > best:
            ends[start], best = piece.end(), total
    return [(start, end) for start, end in ends.items() if end - start >= _SHORTEST]


_recent_stretches = lru_cache(maxsize=8192)(_stretches)


def _bits_saved(piece: str) -> float:
    size = sum(len(alphabet) for alphabet in _ALPHABETS if not alphabet.isdisjoint(piece))
    words = WORD.findall(piece)
    saved = sum(map(_bits_of, words)) - len(piece) * log2(size)
    if len(words) > 2:
        return saved + _BITS_OF_DOUBT * len(piece)
    # Paths and hosts are full of abbreviations and foreign words, which must not add up.
    return min(saved, _BITS_A_GAP) if len(piece) < _SHORTEST and piece.islower() else saved


@lru_cache(maxsize=16_384)
def _bits_of(word: str) -> float:
    if word.isdigit():
        return _BITS_A_WORD + len(word) * log2(10)
    return _BITS_A_WORD + sum(map(_prices().__getitem__, triples_of(word))) / UNITS_A_BIT


@cache
def _prices() -> dict[str, int]:
    return dict(zip(triples(), SPELLING.read_bytes(), strict=True))
