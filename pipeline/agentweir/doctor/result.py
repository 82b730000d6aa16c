"""The result of one check."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class CheckResult:
    check: str
    status: Literal["ok", "warning", "failed"]
    detail: str
    remedy: str = ""


def ok(check: str, detail: str) -> CheckResult:
    return CheckResult(check, "ok", detail)


def warning(check: str, detail: str, remedy: str) -> CheckResult:
    return CheckResult(check, "warning", detail, remedy)


def failed(check: str, detail: object, remedy: str) -> CheckResult:
    return CheckResult(check, "failed", str(detail), remedy)
