"""Finds secrets and personal identifiers in text, by their shape or by the name they are given."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import pcre2

_SECRET_NAME = (
    r"(?i:pass(?:word|wd|phrase)|pwd|secret|token|credentials?|authorization|cookie"
    r"|(?:api|access|private|secret|account|auth)[ _-]?key)"
)
# `\K` keeps what comes before it: the name of a secret is evidence, and only its value is not.
_SHAPES = {
    "private_key": r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----\K[^-]+",
    "secret": "|".join(
        [
            r"\b(?:[sprd]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|hf_|npm_|AIza|ya29\.)"
            r"(?=[\w-]*[\dA-Z])[\w-]{12,}",
            r"\b(?:AKIA|ASIA)[A-Z0-9]{16}",
            r"\beyJ[\w-]{6,}\.[\w-]{6,}(?:\.[\w-]*)?",
            r"""://[^\s:/@"']*:\K[^\s/"']+(?=@)""",
            r"hooks\.slack\.com/services/\K[\w/]+",
            r"\b(?i:bearer|basic) +\K(?=[\w.~+/=-]*[\d=])[\w.~+/=-]{8,}",
            _SECRET_NAME
            + r"""\\?["']? *[:=] *(?:\\?"\K[^"\\\n]{3,}|'\K[^'\n]{3,}"""
            + r"""|(?i:(?:bearer|basic) +)?\K[^\s"'\\&,;$<{(][^\s"'\\&,;]{3,})""",
            _SECRET_NAME + r"""(?: is)? +["']?\K(?=[^\s"']*\d)[^\s"']{6,}""",
            # Long and mixed enough to be random: a key with no prefix, or a line of a key file.
            r"(?<![\w+/])(?=[\w+/]*\d)(?=[\w+/]*[A-Z])(?=[\w+/]*[a-z])(?![\w+/]*[a-z]{9})"
            r"[A-Za-z0-9+/]{32,}=*",
        ]
    ),
    "email": r"(?<![\w.%+-])[\w.%+-]+(?=@[\w-]+\.[\w.-]*[A-Za-z])@[\w.-]*[A-Za-z]",
    "iban": r"\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){3,7}(?: ?[A-Z0-9]{1,3})?\b",
    "card": r"\b(?:[2-6]\d{3}(?:[ -]?\d{4}){3}|3\d{3}[ -]?\d{6}[ -]?\d{5})\b",
    "ssn": r"\b\d{3}-\d\d-\d{4}\b",
    "phone": r"\+\d(?:[ .()-]{0,2}\d){7,14}\b|(?:\(\d{3}\) ?|\b\d{3}[ .-])\d{3}[ .-]\d{4}\b",
}


class Sensitive(NamedTuple):
    start: int
    end: int
    kind: str


@cache
def _pattern() -> Any:
    # Python's own engine would spend longer on this than the matcher does on the whole event.
    return pcre2.compile("|".join(f"(?:{shape})()" for shape in _SHAPES.values()))


def find_sensitive(text: str) -> Iterator[Sensitive]:
    """Finds the secrets and personal identifiers in a short, well-formed text."""
    pattern, position = _pattern(), 0
    while found := pattern.search(text, position):
        start, position = found.span()
        kind = next(k for k, mark in zip(_SHAPES, found.groups(), strict=True) if mark is not None)
        yield Sensitive(start, position, kind)
