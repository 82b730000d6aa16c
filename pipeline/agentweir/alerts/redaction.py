"""Finds secrets and personal identifiers in text, by their shape or by the name they are given."""

import re
import string
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import pcre2

from agentweir.alerts.labelled_secrets import labelled_secrets, unescaped
from agentweir.base.text import well_formed

REACH = 8192
"""How far from a stretch of text the start of a long secret, or its closing tag, is looked for."""
# A short secret that the stretch cuts in two is recognised by looking this much further.
_LOOK_AROUND = 160

_SHAPES = {
    "secret": "|".join(
        [
            r"\b(?:[sprd]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|hf_|npm_|AIza|ya29\.)"
            r"(?=[\w-]{0,100}?[\dA-Z]|[\w-]{100})[\w-]{12,}",
            r"\b(?:AKIA|ASIA)[A-Z0-9]{16}",
            r"\beyJ(?=[\w-]{100}|[\w-]{6,99}+\.\.?[\w-]{6})[\w-]++"
            r"(?:\.\.?[\w-]++(?:\.[\w-]*+)?(?:\.[\w-]{12,}+)*+)?",
            r"hooks\.slack\.com/services/\K[\w/]+",
            # Long and mixed enough to be random: a key with no prefix, or a line of a key file.
            r"(?<![\w+/\\-])(?=[\w+/\\-]{128})(?=[\w+/\\-]*\d)(?=[\w+/\\-]*[A-Z])"
            r"(?=[\w+/\\-]*[a-z])(?:[A-Za-z0-9+/_-]|\\++/){128,}+(?:\.[\w-]{6,}+)*+=*",
            r"(?<![\w+/])(?=[\w+/]*\d)(?=[\w+/]*[A-Z])(?=[\w+/]*[a-z])(?![\w+/]*[a-z]{9})"
            r"[A-Za-z0-9+/]{32,}=*",
            # Text in hex, which may spell any of the above.
            r"(?<!\w)(?!\d{24})(?:[24-7][0-9a-fA-F]|3[0-9a-dA-D]){12,}+",
        ]
    ),
    "email": r"(?<![\w.%+-])[\w.%+-]+(?=@[\w-]+\.[\w.-]*[A-Za-z])@[\w.-]*[A-Za-z]",
    "iban": r"\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){3,7}(?: ?[A-Z0-9]{1,3})?\b",
    "card": r"\b(?:[2-6]\d{3}(?:[ -]?\d{4}){3}|3\d{3}[ -]?\d{6}[ -]?\d{5})\b",
    "ssn": r"\b\d{3}-\d\d-\d{4}\b",
    "phone": r"\+\d(?:[ .()-]{0,2}\d){7,14}\b|(?:\(\d{3}\) ?|\b\d{3}[ .-])\d{3}[ .-]\d{4}\b",
}


_TOKEN_CHARACTERS = string.ascii_letters + string.digits + "_+/=.~%\\-"
# What a secret looks like far from its start: one token, a list of cookies, or a key's lines.
_UNBROKEN = re.compile(
    r"(?:[\w+/=.~%\\-]++|; ?(?=[\w.-]++=)|\A;? "
    r"|(?:(?<=[\w+/\\]{16})|\A[\w+/\\]*+)\s++(?=[\w+/=\\]++(?:[\r\n\x0b\"]|\Z)))++",
    re.ASCII,
)
_PROSE = re.compile(r"(?<!\S)(?:[^\W\d_]{1,20}+[,.:]? ++){2}[^\W\d_]")
_ODD_WORD = re.compile(r"(?<![\w+/=-])(?=[\w+/=-]{24}|[\w+/=-]*?(?:\d|[a-z][A-Z]))[\w+/=-]{8,}+")


class Sensitive(NamedTuple):
    start: int
    end: int
    kind: str


def find_sensitive(text: str, start: int, end: int, match: range = range(0)) -> list[Sensitive]:
    """Finds the secrets and personal identifiers in a stretch of a text, in order.

    ``match`` is what a rule matched. An attack is not taken for a secret because it was put in a
    ``<secret>`` element. The work depends on the length of the stretch, and not of the text.
    """
    offset = max(0, start - REACH)
    window = _window(text, offset, end + _LOOK_AROUND)
    start, end = start - offset, end - offset
    values = labelled_secrets(window)
    if offset:
        values += _begun_out_of_reach(window, start)
    found: list[Sensitive] = []
    for first, last in values:
        if last > start and first < end:
            matched = range(match.start - offset, match.stop - offset)
            found += _without_attack(window, first, last, matched)
    near = (
        len(window[: start - _LOOK_AROUND].rstrip(_TOKEN_CHARACTERS)) if start > _LOOK_AROUND else 0
    )
    found += _by_shape(window[near : end + _LOOK_AROUND], near)
    if not found:
        return found
    return [
        Sensitive(first + offset, last + offset, kind)
        for first, last, kind in _merged(found)
        if last > start and first < end
    ]


def _window(text: str, start: int, end: int) -> str:
    """A part of the text, with the next tag after it, which may close a secret."""
    window = unescaped(text[start:end])
    if "<" in window and end < len(text):
        longer = unescaped(text[start : end + REACH])
        if (tag := longer.find("<", len(window) - _LOOK_AROUND)) >= 0:
            return longer[: max(len(window), tag + _LOOK_AROUND)]
    return window


def _begun_out_of_reach(window: str, start: int) -> list[tuple[int, int]]:
    """A run that fills the window up to ``start``. It may have a name further back."""
    # The window's edge may have cut the name.
    run = _UNBROKEN.match(window[_LOOK_AROUND:])
    end = _LOOK_AROUND + run.end() if run else 0
    return [(_LOOK_AROUND, end)] if end > start else []


def _without_attack(window: str, start: int, end: int, match: range) -> list[Sensitive]:
    """A named value as one secret or, if prose that a rule matched begins in it, around that."""
    kind = "private_key" if window.endswith("-----", 0, start) else "secret"
    is_quoted = window.endswith(("'", '"'), 0, start)
    last = min(end, match.stop)
    may_hold_attack = start <= match.start < end and not is_quoted
    prose = _PROSE.search(window[start:last], match.start - start) if may_hold_attack else None
    if not prose:
        return [Sensitive(start, end, kind)]
    first = start + prose.start()
    attack = window[first:last]
    within = [*labelled_secrets(attack), *(word.span() for word in _ODD_WORD.finditer(attack))]
    parts = [(start, first), *((first + a, first + b) for a, b in within), (last, end)]
    return [Sensitive(a, b, kind) for a, b in parts if window[a:b].strip()]


@cache
def _shapes() -> Any:
    # Python's own engine would spend longer on this than the matcher does on the whole event.
    return pcre2.compile("|".join(f"(?:{shape})()" for shape in _SHAPES.values()))


def _by_shape(text: str, offset: int) -> Iterator[Sensitive]:
    for found in _shapes().finditer(well_formed(text)):
        start, end = found.span()
        kind = next(k for k, mark in zip(_SHAPES, found.groups(), strict=True) if mark is not None)
        yield Sensitive(start + offset, end + offset, kind)


def _merged(found: list[Sensitive]) -> list[Sensitive]:
    """Joins those that overlap. The first to begin gives the kind."""
    merged: list[Sensitive] = []
    for one in sorted(found, key=lambda one: one.start):
        if not merged or one.start >= merged[-1].end:
            merged.append(one)
        # In a URL, `password@host` is no address, and the host is evidence.
        elif one.kind != "email":
            merged[-1] = merged[-1]._replace(end=max(one.end, merged[-1].end))
    return merged
