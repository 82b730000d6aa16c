"""Undoes the disguises that ATR's engine undoes, and converts text to JavaScript's UTF-16 units."""

import re
import unicodedata
from functools import lru_cache

from agentweir.base.text import utf8
from agentweir.patterns import _native

_INVISIBLE = [*range(0x200B, 0x2010), *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_INVISIBLE += [0x180E, 0x2060, 0xFEFF]
_LOOK_ALIKES = {
    "a": "\u0430\u03b1", "b": "\u0432", "c": "\u0441", "d": "\u0501", "e": "\u0435\u03b5",
    "g": "\u0261", "h": "\u04bb\u043d", "i": "\u0456\u0131", "j": "\u0458", "k": "\u043a\u03ba",
    "l": "\u01c0", "m": "\u043c", "n": "\u0578", "o": "\u043e\u03bf", "p": "\u0440\u03c1",
    "q": "\u051b", "s": "\u0455", "t": "\u0442", "v": "\u03bd", "x": "\u0445", "y": "\u0443",
    "A": "\u0410\u0391", "B": "\u0412\u0392", "C": "\u0421", "E": "\u0415\u0395",
    "H": "\u041d\u0397", "I": "\u0406\u0399", "J": "\u0408", "K": "\u041a\u039a",
    "M": "\u041c\u039c", "N": "\u039d", "O": "\u041e\u039f", "P": "\u0420\u03a1", "S": "\u0405",
    "T": "\u0422\u03a4", "X": "\u0425\u03a7", "Y": "\u0423\u03a5", "Z": "\u0396",
}  # fmt: skip
_PLAIN = dict.fromkeys(_INVISIBLE, "") | {
    ord(twin): letter for letter, twins in _LOOK_ALIKES.items() for twin in twins
}
ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_UNUSUAL_STRETCH = re.compile(r"[^\0-\x7f](?:[\0-\x7f]{0,300}+[^\0-\x7f]++)*+")
_LONG_TEXT = 50_000
_FEW_REPLACEMENTS = 24
_LONGEST_MARK_RUN = 64
_LONG_RUN = re.compile(rf"[^\0-\x7f][^\0-\x7f]{{{_LONGEST_MARK_RUN - 1}}}")
# Each is one character for a whole Arabic phrase. A flood of them would swell a text 18 times.
_PHRASES = frozenset("\ufdfa\ufdfb")
_MOST_PHRASES = 50_000
_MOST_KNOWN = 20_000
# The characters met so far that normalising leaves alone. Most texts have no others.
_known_normal: set[str] = set()


def non_ascii(text: str) -> frozenset[str]:
    """The distinct non-ASCII characters of a text: usually few, so cheap to reason about."""
    return frozenset() if text.isascii() else non_ascii_in(utf8(text))


def non_ascii_in(data: bytes) -> frozenset[str]:
    return frozenset(_native.non_ascii(data))


def replace_all(text: str, replacements: dict[str, str]) -> str:
    """Replaces characters. A few ``replace`` calls are many times quicker than ``translate``."""
    if len(replacements) > _FEW_REPLACEMENTS:
        return text.translate(str.maketrans(replacements))
    for old, new in replacements.items():
        text = text.replace(old, new)
    return text


def normalise(text: str, unusual: frozenset[str]) -> str:
    """NFKC, less invisible marks, with look-alike letters folded. ``unusual`` is ``non_ascii``."""
    if unusual <= _known_normal:
        return text
    for phrase in unusual & _PHRASES:
        if text.count(phrase) > _MOST_PHRASES:
            text = text.replace(phrase, "\ufffd")
    if len(text) < _LONG_TEXT:
        return _normalised(text, unusual)
    # ASCII never changes, nor combines with what is before it, so long runs of it are left out.
    parts: list[str] = []
    done = 0
    for found in _UNUSUAL_STRETCH.finditer(text):
        start = max(0, found.start() - 1)
        stretch = text[start : found.end()]
        own = unusual if 2 * len(stretch) > len(text) else non_ascii(stretch)
        parts += text[done:start], stretch if own <= _known_normal else _normalised(stretch, own)
        done = found.end()
    return "".join([*parts, text[done:]])


def _normalised(text: str, unusual: frozenset[str]) -> str:
    forms = {character: _form_alone(character) for character in unusual}
    if len(_known_normal) + len(forms) <= _MOST_KNOWN:
        _known_normal.update(character for character, form in forms.items() if form == character)
    marks = "".join(character for character, form in forms.items() if form is None)
    if not marks:
        return replace_all(text, {c: f for c, f in forms.items() if f is not None and f != c})
    # Ordering a run of marks takes quadratic time, so long runs are normalised in parts.
    has_run = _LONG_RUN.search(text)
    parts = re.split(f"([{marks}]{{{_LONGEST_MARK_RUN}}})", text) if has_run else [text]
    text = "".join(unicodedata.normalize("NFKC", part) for part in parts)
    return replace_all(text, {c: _PLAIN[ord(c)] for c in non_ascii(text) if ord(c) in _PLAIN})


@lru_cache(maxsize=32768)
def _form_alone(character: str) -> str | None:
    """The normal form of a character, or None if that depends on its neighbours."""
    form = unicodedata.normalize("NFKC", character)
    first = form[0]
    is_mark = unicodedata.category(first)[0] == "M" and not "\ufe00" <= first <= "\ufe0f"
    is_jamo = "\u1160" <= first <= "\u11ff"
    return None if is_mark or is_jamo else form.translate(_PLAIN)


def surrogate_pair(character: str) -> str:
    offset = ord(character) - 0x10000
    return chr(0xD800 + (offset >> 10)) + chr(0xDC00 + (offset & 0x3FF))


def split_astral(text: str) -> str:
    """Splits each character above U+FFFF into its two UTF-16 surrogates."""
    return ASTRAL.sub(lambda found: surrogate_pair(found[0]), text)
