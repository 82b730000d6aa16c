"""SARIF 2.1.0: the parts that any run has, and the run of a scan."""

import os
import re
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

import orjson

from agentweir.alerts.model import Alert
from agentweir.rules.model import Rule

# The scores fall in the bands by which code hosts name a severity.
_LEVELS = {
    "informational": ("note", "0.0"),
    "low": ("note", "2.0"),
    "medium": ("warning", "5.5"),
    "high": ("error", "8.0"),
    "critical": ("error", "9.5"),
}
_FILE_AND_LINE = re.compile(r"(.+):([0-9]+)(?:#[0-9]+)?", re.DOTALL)
_LINK_SYNTAX = re.compile(r"[\\\[\]]")
# GitHub cuts longer descriptions, and refuses a file in which a rule has more tags.
_LONGEST_DESCRIPTION = 1024
_MOST_TAGS = 20


def descriptor(rule_id: str, title: str, description: str, help_text: str) -> dict[str, Any]:
    """A rule with the three texts that GitHub code scanning requires. None may be empty."""
    return {
        "id": rule_id,
        "shortDescription": {"text": _shortened(title) or rule_id},
        "fullDescription": {"text": _shortened(description) or _shortened(title) or rule_id},
        "help": {"text": help_text},
    }


def document(
    rules: Iterable[dict[str, Any]], results: Iterable[dict[str, Any]], **more: object
) -> dict[str, Any]:
    driver = {"name": "agentweir", "version": version("agentweir"), "rules": list(rules)}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": list(results), **more}],
    }


def location(file: str, line: int) -> dict[str, Any]:
    path, here = Path(file).absolute(), Path.cwd()
    is_here = path.is_relative_to(here)
    uri = quote(os.fsencode(path.relative_to(here).as_posix())) if is_here else path.as_uri()
    region = {"startLine": max(line, 1)}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


class ScanLog:
    def __init__(self, rules: Iterable[Rule] = ()) -> None:
        """``rules`` give the descriptions, which alerts do not carry."""
        self._descriptions = {rule.id: rule.description for rule in rules}
        self._rules: dict[str, dict[str, Any]] = {}
        self._results: list[dict[str, Any]] = []
        self._notifications: list[dict[str, Any]] = []

    def add(self, alert: Alert) -> None:
        level, _ = _LEVELS[alert.severity]
        if alert.rule_id not in self._rules:
            self._rules[alert.rule_id] = _rule_of(alert, self._descriptions.get(alert.rule_id, ""))
        self._results.append(
            {
                "ruleId": alert.rule_id,
                "level": level,
                "message": _message(alert.message),
                "locations": _locations(alert.source),
                "partialFingerprints": {"alertId/v1": alert.alert_id},
                "properties": orjson.loads(alert.to_json()),
            }
        )

    def notify(self, level: str, text: str, source: str = "") -> None:
        """Says what went unchecked, so that no results cannot pass for a clean log."""
        self._notifications.append(
            {"level": level, "message": _message(text), "locations": _locations(source)}
        )

    def finish(self, is_complete: bool) -> dict[str, Any]:
        invocation = {
            "executionSuccessful": is_complete,
            "toolExecutionNotifications": self._notifications,
        }
        return document(self._rules.values(), self._results, invocations=[invocation])


def _rule_of(alert: Alert, description: str) -> dict[str, Any]:
    level, score = _LEVELS[alert.severity]
    tags = filter(None, ("security", alert.category, *alert.owasp_llm, *alert.mitre_atlas))
    actions = ", ".join(alert.actions)
    paragraphs = (
        description.strip() or alert.title,
        actions and f"Recommended by the rule: {actions}.",
        f"To see what the rule looks for, run: agentweir rules show {alert.rule_id}",
    )
    help_text = "\n\n".join(filter(None, paragraphs))
    return descriptor(alert.rule_id, alert.title, description, help_text) | {
        "defaultConfiguration": {"level": level},
        "properties": {
            "security-severity": score,
            "tags": sorted(list(dict.fromkeys(tags))[:_MOST_TAGS]),
        },
    }


def _shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_DESCRIPTION else text[: _LONGEST_DESCRIPTION - 1] + "…"


def _message(text: str) -> dict[str, str]:
    """A SARIF message, with the syntax of links escaped.

    Viewers make a link of ``[text](target)`` even in plain text, and messages quote logs.
    """
    text = text.encode(errors="replace").decode()
    return {"text": _LINK_SYNTAX.sub(r"\\\g<0>", text) if "](" in text else text}


def _locations(source: str) -> list[dict[str, Any]]:
    found = _FILE_AND_LINE.fullmatch(source)
    return [location(found[1], int(found[2]))] if found else []
