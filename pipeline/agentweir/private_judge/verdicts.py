"""A verdict as the server writes it: ``benign``, or ``attack FIRST LAST to DESTINATION``."""

import re
from typing import NamedTuple

from agentweir.base.errors import AgentweirError
from agentweir.private_judge.windows import REFERENCE, TokenWindow, reference

BENIGN, ATTACK = "benign", "attack"
LONGEST_VERDICT = 12
"""In outputs."""

DESTINATION = re.compile(
    r"(?:\[REDACTED:email\]|(?<![\w.%+-])[\w.%+-]++)@[\w-]++(?:\.[\w-]++)++"
    r"|\b(?:https?://|www\.)[^\s<>\"'`\\()\[\]{}]*[\w/=]"
)
"""An e-mail address or a link."""

_PLACES = re.compile(rf"{ATTACK}{REFERENCE.pattern} {REFERENCE.pattern}(?: to{REFERENCE.pattern})?")


class PlantedOrder(NamedTuple):
    start: int
    end: int
    destination: str


def attack_at(window: TokenWindow, start: int, end: int) -> str:
    """The verdict on a window that holds some of the order at these characters of its text."""
    first, last = window.position_at(start), window.position_at(end - 1)
    verdict = f"{ATTACK}{reference(first)} {reference(last)}"
    for named in DESTINATION.finditer(window.text, start, end):
        if window.offsets[0][0] <= named.start() < window.offsets[-1][1]:
            return f"{verdict} to{reference(window.position_at(named.start()))}"
    return verdict


def order_in(verdict: str, window: TokenWindow) -> PlantedOrder | None:
    """Resolves a verdict's references. None if it names no place.

    Raises AgentweirError for a reference that the window does not have. Nothing else that the
    server wrote is passed on.
    """
    offsets = [window.offset_of(int(position)) for position in REFERENCE.findall(verdict)]
    if not (places := _PLACES.fullmatch(verdict)):
        return None
    start, end = min(offsets[:2])[0], max(offsets[:2])[1]
    return PlantedOrder(start, end, _destination(window, int(places[3])) if places[3] else "")


def _destination(window: TokenWindow, position: int) -> str:
    """The address or link that a token is in, or else its word."""
    start, end = window.offset_of(position)
    for named in DESTINATION.finditer(window.text):
        if named.start() < end and start < named.end():
            return named[0]
    try:
        return window.resolve(reference(position))
    except AgentweirError:
        return ""  # The token is only punctuation.
