"""A text to match, in the encodings that the filter and the confirmation read."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from codecs import utf_16_le_encode, utf_32_le_encode
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from agentweir.base.text import utf8
from agentweir.patterns import _native, charset
from agentweir.patterns.code_blocks import outside_code
from agentweir.patterns.unicode import ASTRAL, non_ascii_in, normalise, replace_all, split_astral

GAP = "\uffff"
"""Stands between the strings of a JSON value. No pattern matches it, so each string is matched by
itself although all are scanned in one pass."""
ASCII_GAP = "\xff"
"""The gap in a text that is otherwise ASCII."""

_NOTHING: frozenset[str] = frozenset()


class Span(NamedTuple):
    """Where a pattern matched, within one string."""

    text: str
    start: int
    end: int
    decoding: str = ""
    """The disguise that was undone to show ``text``, if one was."""


Encodings = tuple[bytes, int, str]
"""A text's units, the size of each, and the string itself if any character takes two units."""


class Text:
    """One form of a string. ``unusual`` is the set of its non-ASCII characters."""

    unusual = _NOTHING
    encodings: Encodings | None = None
    """Those of a text that is not ASCII take much room, so ``encode`` makes them when needed."""

    def __init__(self, string: str, is_ascii: bool, gap: str = "") -> None:
        self.string = string
        self.gap = gap
        if is_ascii:
            self.utf8 = string.encode("latin-1")
            self.encodings = self.utf8, 1, ""
        else:
            self.utf8 = utf8(string)
            self.unusual = non_ascii_in(self.utf8)

    @classmethod
    def of(cls, string: str) -> Text:
        if string.isascii():
            return cls(string, True)
        return cls(string.replace(GAP, "\ufffe"), False)

    @classmethod
    def of_pieces(cls, pieces: Sequence[str]) -> Text:
        """Joins strings with gaps, so that one pass matches each of them by itself."""
        if all(map(str.isascii, pieces)):
            return cls(ASCII_GAP.join(pieces), True, ASCII_GAP)
        return cls(GAP.join([piece.replace(GAP, "\ufffe") for piece in pieces]), False, GAP)

    def normalised(self) -> Text | None:
        """The normal form, or None if this text is in it already."""
        string = normalise(self.string, self.unusual) if self.unusual else self.string
        return None if string == self.string else Text(string, string.isascii(), self.gap)

    def forms(self) -> Iterator[Text]:
        """The normal form, if that differs, and then this one."""
        if normal := self.normalised():
            yield normal
            del normal  # The form of a long text takes much room.
        yield self

    def encode(self) -> Encodings:
        if not self.encodings:
            units = utf_16_le_encode(self.string, "surrogatepass")[0]
            self.encodings = units, 2, self.string if len(units) > 2 * len(self.string) else ""
        return self.encodings

    @property
    def has_astral(self) -> bool:
        return bool(self.encode()[2])

    def encoded(self, unicode: bool = False) -> tuple[bytes, int]:
        """The characters as a pattern counts them, and the size of each in bytes."""
        units, size, if_astral = self.encode()
        return (self._utf32, 4) if unicode and if_astral else (units, size)

    @cached_property
    def _utf32(self) -> bytes:
        return utf_32_le_encode(self.string, "surrogatepass")[0]

    @cached_property
    def _astral_offsets(self) -> Sequence[int]:
        found = enumerate(ASTRAL.finditer(self.string))
        return array("q", (character.start() + earlier for earlier, character in found))

    def index(self, offset: int, unicode: bool) -> int:
        """The index in ``string`` of an offset that a pattern counted."""
        if unicode or not self.has_astral:
            return offset
        return offset - bisect_left(self._astral_offsets, offset - 1)

    def outside_code(self, unicode: bool) -> list[tuple[int, int]]:
        """The ranges of the text that are not code, in the offsets that a pattern counts."""
        in_halves = self.has_astral and not unicode
        if in_halves not in self._prose:
            string = split_astral(self.string) if in_halves else self.string
            self._prose[in_halves] = outside_code(string, self.gap)
        return self._prose[in_halves]

    @cached_property
    def _prose(self) -> dict[bool, list[tuple[int, int]]]:
        return {}

    def span(self, start: int, end: int) -> Span:
        """A range of ``string``, cut down to the piece that holds it."""
        if not self.gap:
            return Span(self.string, start, end)
        first = self.string.rfind(self.gap, 0, start) + 1
        last = self.string.find(self.gap, end)
        return Span(self.string[first : last if last >= 0 else None], start - first, end - first)

    def squeezed(self) -> bytes:
        """The text without case, white space or the difference between digits.

        Each character is mapped by itself, so a squeezed match is part of the squeezed text. That
        turns ``ignore\\s+all\\s+rules`` into one long literal, which is quick to find and rare.
        """
        return _native.squeeze(*self.encoded())


def in_one_case(text: Text, unicode: bool) -> tuple[bytes, int]:
    """Encodes as ``Text.encoded`` does, with the case folded as JavaScript folds it."""
    if not text.unusual:
        return text.utf8.upper(), 1
    cases = {c: charset.canonical(c, unicode) for c in text.unusual if unicode or c <= "\uffff"}
    string = replace_all(text.string, {old: new for old, new in cases.items() if old != new})
    string = string.encode("utf-8", "surrogatepass").upper().decode("utf-8", "surrogatepass")
    if unicode and text.has_astral:
        return string.encode("utf-32-le", "surrogatepass"), 4
    return string.encode("utf-16-le", "surrogatepass"), 2
