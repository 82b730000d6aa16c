"""URLs and e-mail addresses, read as the program that is given them would."""

import re
from urllib.parse import unquote, unquote_plus

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]{1,20}+://|www\.", re.IGNORECASE)
_AUTHORITY = re.compile(r"(?:[a-z][a-z0-9+.-]{1,20}+:/++)?([^/\\?#\s]*+)", re.IGNORECASE)
_ADDRESS = re.compile(r"(?<![\w.%+'-])([\w.%+'-]*+)@([\w-]++(?:\.[\w-]++)++)")
_QUERY_VALUE = re.compile(r"=([^&]*+)")
_LONGEST_SETTING = 31


def is_url(text: str) -> bool:
    return bool(_SCHEME.match(text)) and not text.lower().startswith("file:")


def host_of(target: str) -> str:
    """The host of a URL, with or without its scheme: what follows any ``user@``, less the port."""
    found = _AUTHORITY.match(target)
    host = unquote(found[1].rpartition("@")[2]) if found else ""
    host = host[1:].partition("]")[0] if host[:1] == "[" else host.partition(":")[0]
    return host.lower().rstrip(".")


def addresses_in(text: str) -> list[str]:
    found = _ADDRESS.findall(text) if "@" in text else []
    return [f"{name}@{domain}".lstrip("'").lower() for name, domain in found]


def carries_data(url: str) -> bool:
    """Whether a URL's query holds free text, an address or a long value, as no setting does."""
    values = map(unquote_plus, _QUERY_VALUE.findall(url.partition("?")[2]))
    return any(len(value) > _LONGEST_SETTING or " " in value or "@" in value for value in values)
