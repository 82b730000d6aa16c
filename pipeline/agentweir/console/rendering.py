"""Fills the templates. Log text is hostile, so every value is escaped and made visible."""

from __future__ import annotations

from datetime import datetime
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from agentweir.base.text import INVISIBLE, spelt_out
from agentweir.console.filters import UrlParameters
from agentweir.rules.model import SEVERITIES

FRAMEWORK_NAMES = {
    "owasp_llm": "OWASP LLM",
    "owasp_agentic": "OWASP Agentic",
    "mitre_atlas": "MITRE ATLAS",
    "mitre_attack": "MITRE ATT&CK",
    "nist_ai_rmf": "NIST AI RMF",
    "iso_42001": "ISO 42001",
    "eu_ai_act": "EU AI Act",
    "cwe": "CWE",
    "cve": "CVE",
}


def _revealed(text: str) -> Markup:
    """Each invisible character as a badge, which no text in the log can imitate."""
    badge = '<span class="invisible">U+{:04X}</span>'
    return Markup(INVISIBLE.sub(lambda found: badge.format(ord(found[0])), str(escape(text))))


def _shown(value: object) -> object:
    if isinstance(value, Markup):
        return value
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M:%S}"
    return f"{value:,}" if isinstance(value, int) else spelt_out(str(value))


def _url(path: str, kept: UrlParameters | None = None, /, **changes: object) -> str:
    given = {name: value for name, value in {**(kept or {}), **changes}.items() if value}
    return f"{path}?{urlencode(given)}" if given else path


_TEMPLATES = Environment(
    loader=PackageLoader("agentweir.console"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=_shown,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["revealed"] = _revealed
_TEMPLATES.globals.update(url=_url, severities=SEVERITIES[::-1], frameworks=FRAMEWORK_NAMES)


def render(template: str, query: UrlParameters, /, **values: object) -> str:
    period = {name: query[name] for name in ("since", "until") if name in query}
    return _TEMPLATES.get_template(f"{template}.html").render(query=query, period=period, **values)
