"""Reads a URL's parameters. Their values reach SQL only as bound parameters."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from agentweir.base.errors import AgentweirError
from agentweir.base.times import parse_time_or_age
from agentweir.rules.mappings import FRAMEWORKS
from agentweir.rules.model import SEVERITIES
from agentweir.store.connection import Row

UrlParameters = Mapping[str, str]

VIEWS = {"alert": "alerts", "shadow": "shadow_alerts", "undecided": "undecided"}
_TESTS = {
    "severity": "severity >= {severity:String}",
    "rule": "rule_id = {rule:String}",
    "session": "session_id = {session:String}",
    "agent": "agent_id = {agent:String}",
    "tool": "tool_name = {tool:String}",
    "text": "positionCaseInsensitiveUTF8(evidence, {text:String}) > 0",
}


class PageError(Exception):
    def __init__(self, message: str, title: str = "Check the address", status: int = 400) -> None:
        super().__init__(message)
        self.title = title
        self.status = status


class TimeRange(NamedTuple):
    since: datetime
    until: datetime

    @classmethod
    def of(cls, query: UrlParameters) -> TimeRange:
        try:
            since = parse_time_or_age("since", query.get("since", "24h"))
            until = min(parse_time_or_age("until", query.get("until", "0s")), datetime.now(UTC))
        except AgentweirError as error:
            raise PageError(str(error)) from None
        if since >= until:
            raise PageError("since must be in the past, and earlier than until")
        return cls(since, until)


def during(column: str = "detected_at") -> str:
    """The test that a window's fields are the parameters of."""
    return f"{column} BETWEEN {{since:DateTime64(6, 'UTC')}} AND {{until:DateTime64(6, 'UTC')}}"


def is_within_entry(column: str) -> str:
    """An ATLAS technique stands for its sub-techniques too."""
    return f"({column} = {{entry:String}} OR startsWith({column}, concat({{entry:String}}, '.')))"


def choice(query: UrlParameters, name: str, options: Collection[str], default: str = "") -> str:
    if name in query and query[name] not in options:
        raise PageError(f"{name} must be one of {', '.join(options)}")
    return query.get(name, default)


def required(query: UrlParameters, name: str) -> str:
    if name not in query:
        raise PageError(f"this page needs the parameter {name}")
    return query[name]


def selection(query: UrlParameters) -> tuple[str, Row]:
    """A view with a WHERE clause, and its parameters."""
    choice(query, "severity", SEVERITIES)
    given = {name: query[name] for name in _TESTS if name in query}
    tests = [during(), *(_TESTS[name] for name in given)]
    if "entry" in query:
        required(query, "framework")
        framework = choice(query, "framework", FRAMEWORKS)
        tests.append(f"arrayExists(id -> {is_within_entry('id')}, {framework})")
        given["entry"] = query["entry"]
    view = VIEWS[choice(query, "status", VIEWS, "alert")]
    return f"{view} WHERE {' AND '.join(tests)}", given | TimeRange.of(query)._asdict()
