"""Lint problems as SARIF 2.1.0, which code hosts show beside the lines of a pull request."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from agentweir.alerts.sarif import document, location
from agentweir.base.errors import Problem
from agentweir.review.lint import CHECKS


def as_sarif(problems: Sequence[Problem]) -> dict[str, Any]:
    checks = [{"id": code, "shortDescription": {"text": text}} for code, text in CHECKS.items()]
    return document(checks, map(_result, problems))


def _result(problem: Problem) -> dict[str, Any]:
    return {
        "ruleId": problem.code,
        "level": "warning" if problem.is_warning else "error",
        "message": {"text": problem.message},
        "locations": [location(problem.path, problem.line)],
    }
