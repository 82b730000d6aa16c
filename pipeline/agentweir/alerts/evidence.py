"""Evidence: the fragment that matched, in a little context: redacted, referenced or in full."""

from __future__ import annotations

import re
import zlib
from functools import lru_cache
from itertools import pairwise

from agentweir.alerts.model import Evidence
from agentweir.alerts.redaction import Sensitive, find_sensitive
from agentweir.alerts.references import CLOSE, OPEN, Excerpts
from agentweir.base.text import utf8, well_formed
from agentweir.patterns.text import Span

TEXT_NAME = re.compile(rf"{OPEN}#[0-9a-f]{{8}}{CLOSE} ")
CONTEXT = 40
LONGEST_MATCH = 240
# A secret that the excerpt cuts in two is still recognised, by looking this much further.
_LOOK_AROUND = 160
_CUT = "\N{HORIZONTAL ELLIPSIS}"


def evidence_for(span: Span, mode: Evidence = "redacted") -> Span:
    text, start, end = span
    stretches = _STRETCHES[mode]
    first, last = max(0, start - CONTEXT), min(len(text), end + CONTEXT)
    if end - start <= LONGEST_MATCH:
        before, match, after = stretches(text, first, start, end, last)
    else:
        before, head = stretches(text, first, start, start + LONGEST_MATCH // 2)
        tail, after = stretches(text, end - LONGEST_MATCH // 2, end, last)
        match = head + _CUT + tail
    before = (text_name(text) if mode == "references" else "") + _CUT * (first > 0) + before
    whole = before + match + after + _CUT * (last < len(text))
    return Span(whole, len(before), len(before) + len(match))


def keepable(text: str, longest: int, mode: Evidence) -> str:
    """The start of a text, as state may keep it. Under ``references`` that is nothing."""
    return "" if mode == "references" else _STRETCHES[mode](text, 0, min(len(text), longest))[0]


@lru_cache(maxsize=1)
def text_name(text: str) -> str:
    """Says which of a record's texts the references count in."""
    return f"{OPEN}#{zlib.crc32(utf8(text)):08x}{CLOSE} "


def _in_full(text: str, *cuts: int) -> list[str]:
    return [well_formed(text[start:end]) for start, end in pairwise(cuts)]


def _as_references(text: str, *cuts: int) -> list[str]:
    return [_excerpts(text).encode_range(start, end) for start, end in pairwise(cuts)]


# The hits of one event alternate between its raw and its normal form.
@lru_cache(maxsize=2)
def _excerpts(text: str) -> Excerpts:
    return Excerpts(text)


def _redacted(text: str, *cuts: int) -> list[str]:
    """The stretches between the cuts. Each secret shows as one marker, where it first falls."""
    offset = max(0, cuts[0] - _LOOK_AROUND)
    window = well_formed(text[offset : cuts[-1] + _LOOK_AROUND])
    bounds = [cut - offset for cut in cuts]
    pending: list[Sensitive] = [found for found in find_sensitive(window) if found.end > bounds[0]]
    stretches, position = [], bounds[0]
    for bound in bounds[1:]:
        stretch = ""
        while pending and pending[0].start < bound:
            found = pending.pop(0)
            stretch += f"{window[position : found.start]}[REDACTED:{found.kind}]"
            position = found.end
        stretches.append(stretch + window[position:bound])
        position = max(position, bound)
    return stretches


_STRETCHES = {"redacted": _redacted, "references": _as_references, "full": _in_full}
