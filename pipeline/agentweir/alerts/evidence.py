"""Evidence: the fragment that matched, in a little context: redacted, referenced or in full."""

import re
import zlib
from functools import lru_cache
from itertools import pairwise

from agentweir.alerts.model import Evidence
from agentweir.alerts.redaction import find_sensitive
from agentweir.alerts.references import CLOSE, OPEN, Excerpts
from agentweir.base.digest_key import DigestKey, process_key
from agentweir.base.text import utf8, well_formed
from agentweir.patterns.disguises import garbles_its_context
from agentweir.patterns.text import Span

TEXT_NAME = re.compile(rf"{OPEN}#[0-9a-f]{{8}}{CLOSE} ")
CONTEXT = 40
LONGEST_MATCH = 240
_LONGEST_HELD = 2_500
CUT = "\N{HORIZONTAL ELLIPSIS}"


def evidence_for(
    span: Span,
    mode: Evidence = "redacted",
    context: int = CONTEXT,
    longest: int = LONGEST_MATCH,
    key: DigestKey | None = None,
) -> Span:
    """A match with ``context`` characters on each side. A longer one loses its middle.

    References can be resolved only by someone who has ``key``.
    """
    text, start, end, decoding = span
    stretches, matched = _STRETCHES[mode], range(start, end)
    context = 0 if garbles_its_context(decoding) else context
    first, last = max(0, start - context), min(len(text), end + context)
    if end - start <= longest:
        before, match, after = stretches(text, matched, first, start, end, last)
    else:
        before, head = stretches(text, matched, first, start, start + longest // 2)
        tail, after = stretches(text, matched, end - longest // 2, end, last)
        match = head + CUT + tail
    name = text_name(text, key or process_key()) if mode == "references" else ""
    before = name + (f"[decoded: {decoding}] " if decoding else "") + CUT * (first > 0) + before
    whole = before + match + after + CUT * (last < len(text))
    return Span(whole, len(before), len(before) + len(match))


def keepable(text: str, longest: int, mode: Evidence, start: int = 0) -> str:
    """A stretch of a text, as state may keep it. Under ``references`` that is nothing."""
    if mode == "references":
        return ""
    return _STRETCHES[mode](text, range(0), start, min(len(text), start + longest))[0]


class Unredacted:
    """The arguments of ``keepable``, for a text that only this process's memory holds so far.

    It is a class that no serialiser knows, so that none can write it out by mistake.
    """

    __slots__ = ("arguments",)

    def __init__(self, text: str, longest: int, mode: Evidence, start: int) -> None:
        self.arguments = text, longest, mode, start

    def __reduce__(self) -> tuple[object, ...]:
        return Unredacted, self.arguments

    def as_json(self) -> object:
        """Still unredacted. ``kept`` takes this form too."""
        return well_formed(self.arguments[0]), *self.arguments[1:]


def keepable_later(text: str, longest: int, mode: Evidence, start: int = 0) -> Unredacted | str:
    """Puts off redaction until the text is shown or stored, as most never is."""
    if len(text) > _LONGEST_HELD or mode != "redacted":
        return keepable(text, longest, mode, start)
    return Unredacted(text, longest, mode, start)


def kept(text: Unredacted | str) -> str:
    if isinstance(text, str):
        return text
    return keepable(*(text.arguments if isinstance(text, Unredacted) else text))


@lru_cache(maxsize=1)
def text_name(text: str, key: DigestKey) -> str:
    """Says which of a record's texts the references count in."""
    return f"{OPEN}#{key.keyed(zlib.crc32(utf8(text)).to_bytes(4)).hex()}{CLOSE} "


def _in_full(text: str, match: range, *cuts: int) -> list[str]:
    return [well_formed(text[start:end]) for start, end in pairwise(cuts)]


def _as_references(text: str, match: range, *cuts: int) -> list[str]:
    return [_excerpts(text).encode_range(start, end) for start, end in pairwise(cuts)]


# The hits of one event alternate between its raw and its normal form.
@lru_cache(maxsize=2)
def _excerpts(text: str) -> Excerpts:
    return Excerpts(text)


def _redacted(text: str, match: range, *cuts: int) -> list[str]:
    """The stretches between the cuts. Each secret shows as one marker, where it first falls."""
    pending = find_sensitive(text, cuts[0], cuts[-1], match)[::-1]
    if not pending:
        return _in_full(text, match, *cuts)
    stretches, position = [], cuts[0]
    for cut in cuts[1:]:
        stretch = ""
        while pending and pending[-1].start < cut:
            found = pending.pop()
            stretch += f"{text[position : found.start]}[REDACTED:{found.kind}]"
            # A policy on domains has matched this one, and the mailbox alone names a person.
            is_domain = (
                found.kind == "email" and found.start < match.start < match.stop == found.end
            )
            position = match.start if is_domain and text[match.start] == "@" else found.end
        stretches.append(well_formed(stretch + text[position:cut]))
        position = max(position, cut)
    return stretches


_STRETCHES = {"redacted": _redacted, "references": _as_references, "full": _in_full}
