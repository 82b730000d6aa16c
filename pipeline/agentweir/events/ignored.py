"""The strings that no rule needs to read. docs/reference/logs.md has this list in words."""

import re
from functools import lru_cache

from agentweir.events import _native

MASKED = frozenset(
    {"", "__REDACTED__", "redacted-by-litellm", "<REDACTED>", "[REDACTED]", "<elided>"}
)
"""What loggers write in place of a text."""

_URL = re.compile(r"[a-z][a-z0-9+.-]{1,20}://[!#-;=?-_a-~]*+")
_BINARY = re.compile(r"data:[\w/+.;=-]{0,200};base64,[\w+/=-]*+|[A-Za-z0-9+/_-]{1024,}+={0,2}")
_TIME = re.compile(r"[\d :.,+/TZ-]{1,40}|\w{3}, \d\d \w{3} \d{4} [\d:]{8} GMT")
_WORDS_OF_A_KEY = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_TEXT_WORDS = {
    *("prompt", "input", "output", "message", "content", "completion", "response", "result"),
    *("arg", "argument", "text", "body", "command", "cmd", "query", "description", "stdout"),
}
_LABEL_WORDS = {
    *("id", "uuid", "name", "title", "type", "kind", "role", "status", "reason", "model", "tag"),
    *("version", "provider", "source", "user", "agent", "server", "session", "alias", "msg"),
    *("path", "file", "filename", "cwd", "dir", "root", "branch", "url", "uri", "node", "edge"),
    *("key", "token", "secret", "authorization", "cookie", "header", "stop", "sequence"),
}
_MACHINE_KEYS = ("process.", "os.", "host.", "user_agent.")
_OPAQUE_WORDS = {"encrypted", "signature"}


def is_ignored(key: str, text: str) -> bool:
    """Whether a string is an id, a label, a time or binary data, given the key that it is under."""
    if text in MASKED or _BINARY.fullmatch(text) or _TIME.fullmatch(text):
        return True
    if key.startswith(_MACHINE_KEYS):
        return True
    if _native.is_word(text) or _URL.fullmatch(text):
        return len(text) < _native.SHORTEST_TEXT or not names_text(key[-_native.LONGEST_KEY :])
    return _names_label(key[-_native.LONGEST_KEY :]) and _native.is_label(text)


@lru_cache(maxsize=4096)
def names_text(key: str) -> bool:
    """Whether a key says that its value is text, as ``tool_output`` does."""
    words = _words(key)
    return words[-1] in _TEXT_WORDS and _OPAQUE_WORDS.isdisjoint(words)


@lru_cache(maxsize=4096)
def _names_label(key: str) -> bool:
    return _words(key)[-1] in _LABEL_WORDS


def _words(key: str) -> list[str]:
    words = [word.lower() for word in _WORDS_OF_A_KEY.findall(key)] or [""]
    return [word if word in _LABEL_WORDS else word.removesuffix("s") for word in words]
