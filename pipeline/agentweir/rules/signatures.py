"""The kinds of indicator that a signature rule can name, and their canonical forms."""

import hashlib
from collections.abc import Callable
from functools import lru_cache
from urllib.parse import urlsplit, urlunsplit

from agentweir.base.text import utf8

_DIGESTS: dict[str, Callable[[bytes], str]] = {
    "sha256": lambda data: hashlib.sha256(data).hexdigest(),
    "sha512": lambda data: hashlib.sha512(data).hexdigest(),
    "blake2b-256": lambda data: hashlib.blake2b(data, digest_size=32).hexdigest(),
}
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}

INDICATOR_TYPES = (*_DIGESTS, "package_name", "registry_url", "skill_id")


def canonical(kind: str, value: str) -> str:
    if kind in _DIGESTS:
        return value.strip().lower().removeprefix("0x").replace(":", "").replace(" ", "")
    if kind != "registry_url":
        return value
    try:
        url = urlsplit(value.strip())
    except ValueError:
        return value
    host = url.netloc.lower().removesuffix(_DEFAULT_PORTS.get(url.scheme, ""))
    return urlunsplit((url.scheme, host, url.path.rstrip("/"), url.query, ""))


@lru_cache(maxsize=4)
def forms_of(kind: str, text: str) -> tuple[str, ...]:
    """What an indicator may equal. A log can hold the artefact itself, or only its digest."""
    return canonical(kind, text), *([_DIGESTS[kind](utf8(text))] if kind in _DIGESTS else ())
