"""A rule's framework mappings as bare ids, however the rule spells them."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from agentweir.rules.model import FrameworkEntry

_IDS = {
    "owasp_llm": re.compile(r"\b(LLM) ?(\d\d?)(?::(\d{4}))?"),
    "owasp_agentic": re.compile(r"\b(ASI) ?(\d\d?)(?::(\d{4}))?"),
    "mitre_atlas": re.compile(r"AML\.(?:TA|T|CS|M)\d{4}(?:\.\d{3})?"),
    "nist_ai_rmf": re.compile(r"\b(GV|MP|MS|MG|GOVERN|MAP|MEASURE|MANAGE)[-. ]?(\d+(?:\.\d+)?)"),
    "iso_42001": re.compile(r"(?<![\d:])(?:[AB]\.)?\d\d?(?:\.\d+)*(?!\d)"),
    "eu_ai_act": re.compile(r"(?<![\d/])\d{1,3}(?![\d/])"),
    "mitre_attack": re.compile(r"\bT\d{4}(?:\.\d{3})?"),
    "cwe": re.compile(r"CWE[- ]?(\d+)|^(\d+)$"),
    "cve": re.compile(r"CVE-\d{4}-\d{4,}"),
    "nist_csf": re.compile(r"\b((?:GV|ID|PR|DE|RS|RC)\.[A-Z]{2})(?:-(\d\d?))?\b"),
    "owasp_ast": re.compile(r"\b(AST) ?(\d\d?)(?::(\d{4}))?"),
    "ghsa": re.compile(r"\bGHSA((?:-[0-9A-Z]{4}){3})\b"),
}
FRAMEWORKS = tuple(_IDS)

# For an id without a year. They never change, since a later list gives its numbers to other risks.
_EDITIONS = {"LLM": "2025", "ASI": "2026", "AST": "2026"}
# The ATR pack lists some advisories that have no CVE under `cve`.
_ALSO_HOLDS = {"cve": ("ghsa",)}
_NIST_FUNCTIONS = {"GOVERN": "GV", "MAP": "MP", "MEASURE": "MS", "MANAGE": "MG"}
_ID_KEYS = ("id", "article", "subcategory", "clause")


def mappings_of(definition: Mapping[str, Any]) -> tuple[FrameworkEntry, ...]:
    entries: dict[tuple[str, str], FrameworkEntry] = {}
    # `compliance` comes last, so that its strength and context replace a bare reference.
    for section in (definition.get("references"), definition.get("compliance")):
        for key, items in section.items() if isinstance(section, dict) else ():
            for framework in (key, *_ALSO_HOLDS.get(key, ())) if key in _IDS else ():
                for entry in _entries(framework, items if isinstance(items, list) else [items]):
                    entries[framework, entry.id] = entry
    return tuple(entries.values())


def _entries(framework: str, items: list[Any]) -> Iterator[FrameworkEntry]:
    for item in items:
        details = item if isinstance(item, dict) else {"id": item}
        spelt = next((details[key] for key in _ID_KEYS if key in details), "")
        if bare := _bare_id(framework, str(spelt)):
            strength, context = details.get("strength") or "", details.get("context") or ""
            yield FrameworkEntry(framework, bare, str(strength), str(context).strip())


@lru_cache(maxsize=4096)
def _bare_id(framework: str, spelt: str) -> str:
    found = _IDS[framework].search(spelt.upper())
    if not found:
        return ""
    if framework.startswith("owasp"):
        return f"{found[1]}{int(found[2]):02}:{found[3] or _EDITIONS[found[1]]}"
    if framework == "nist_ai_rmf":
        return f"{_NIST_FUNCTIONS.get(found[1], found[1])}.{found[2]}"
    if framework == "nist_csf":
        return f"{found[1]}-{int(found[2]):02}" if found[2] else found[1]
    if framework == "ghsa":
        return f"GHSA{found[1].lower()}"
    return f"CWE-{found[1] or found[2]}" if framework == "cwe" else found[0]
