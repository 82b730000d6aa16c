"""Names what a call asked for, so that a story can say where a poisoned output came from."""

import re

_LONGEST = 300
# A stored text may be cut short, so it is searched and not parsed.
_NAMED = re.compile(
    r'"(?:[a-z]{1,20}[_-]?)?(?:url|uri|link|page|path|file|filename)"\s*+:\s*+"((?:[^"\\]|\\.)++)',
    re.IGNORECASE,
)
_URL = re.compile(r"""\b(?:https?|ftp|file)://[^\s"'<>\\]++""", re.IGNORECASE)


def asked_for(arguments: str) -> str:
    """The URL or file in a call's arguments, or an empty string."""
    if named := _NAMED.search(arguments):
        return named[1][:_LONGEST]
    return found[0][:_LONGEST] if (found := _URL.search(arguments)) else ""
