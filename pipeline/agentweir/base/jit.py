"""Regexes that PCRE2 compiles to machine code, where Python's own engine would be too slow."""

from functools import cached_property
from typing import Any


def as_ascii(text: str) -> bytes:
    """The text with ``?`` for each other character, so that a position is the same in both."""
    return text.encode("ascii", "replace")


class JitPattern:
    """Reads bytes, of which only ASCII can be letters. It is compiled at its first use."""

    def __init__(self, source: str) -> None:
        self._source = source

    @cached_property
    def _compiled(self) -> Any:
        import pcre2

        return pcre2.compile(self._source.encode(), pcre2.ASCII)

    def occurs_in(self, text: bytes) -> bool:
        return self._compiled.search(text) is not None

    def spans(self, text: bytes) -> list[tuple[int, int]]:
        """The start and end of each match."""
        return [found.span() for found in self._compiled.finditer(text)]

    def sub(self, replacement: bytes, text: bytes) -> bytes:
        replaced: bytes = self._compiled.sub(replacement, text)
        return replaced
