"""Finds the secrets that have no name by their shape: vendors' tokens, hex and passwords."""

from agentweir.alerts.random_runs import UUID
from agentweir.base.jit import JitPattern, as_ascii

_HEX, _ALONE = "[0-9a-fA-F]", "(?![A-Za-z0-9])"
# A commit's hash has no vendor's prefix and underscore before it, and does not spell a text.
_COMMIT = r"(?<!_)(?:0x)?(?!(?:[2-7][0-9a-f]){20})[0-9a-f]{40}"
_READABLE_HEX = rf"{UUID}|{_COMMIT}|(?<=sha256[:=])[0-9a-f]++|\d{{1,19}}+(?!-)"
_SHAPES = [
    # Most vendors' keys are found as random runs. With these prefixes, even a short one goes.
    r"\b(?:[sprd]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|hf_|npm_|AIza|ya29\.)"
    r"(?=[\w-]{0,100}?[\dA-Z]|[\w-]{100})[\w-]{12,}",
    r"\b(?:AKIA|ASIA)[A-Z0-9]{16}",
    r"\beyJ(?=[\w-]{100}|[\w-]{6,99}+\.\.?[\w-]{6})[\w-]++"
    r"(?:\.\.?[\w-]++(?:\.[\w-]*+)?(?:\.[\w-]{12,}+)*+)?",
    r"hooks\.slack\.com/services/\K[\w/]+",
    # Hexadecimal digits, in one piece or in groups.
    rf"(?<!{_HEX})(?=[0-9a-fA-Fx-]{{16}})(?:(?<![A-Za-z])(?:(?:{_READABLE_HEX}){_ALONE}(*SKIP)(*FAIL)"
    rf"|{_HEX}{{16,}}+{_ALONE}|{_HEX}{{4,}}+(?:-{_HEX}{{4,}}+){{3,}}+)|{_HEX}{{20,}}+)",
    # A password as people choose them: a word and a number, or letters, a digit and a sign.
    r"(?<![\w/.$@#\\-])(?:(?=\w{8})(?:[A-Z][a-z]{3,}+){1,3}\d{3,6}+!*+"
    r"|(?=[A-Za-z][A-Za-z\d]{0,30}+[!@#$])(?=[^\s\d]{0,30}+\d)(?=[^\sA-Z]{0,30}+[A-Z])"
    r"""(?=[^\sa-z]{0,30}+[a-z])[A-Za-z\d!@#$*]{8,32}+)(?=[\s"'`\\,;)]|\.(?!\w)|\z)""",
]
_PATTERN = JitPattern("|".join(_SHAPES))


def shaped_secrets(text: str) -> list[tuple[int, int]]:
    """The start and end of each."""
    return _PATTERN.spans(as_ascii(text))
