"""Puts into words the value that ties an agent's action to a passage of planted text."""

PROVENANCE = "provenance"
"""The method whose alerts show that the agent followed such a passage."""
LINK = "link"
"""The one tie whose action is the agent's answer, and not a call."""

VALUE_KINDS = {
    "address": "an address:",
    "domain": "an address at",
    "host_or_file": "a host or a file's name:",
    "path": "a path:",
    "id": "an account or an id:",
    "phrase": "a phrase:",
    "command": "a command:",
    "action": "the action:",
}
"""For each ``value_kind``, the words before the value."""


def tie_in_words(value_kind: str, tied_value: str) -> str:
    """Such as "an address at example.org", or only "an address" if the value may not be shown."""
    return f"{VALUE_KINDS.get(value_kind, 'a value:')} {tied_value}".strip().rstrip(":")
