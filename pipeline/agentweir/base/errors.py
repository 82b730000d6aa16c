"""Errors that a user can act on. The command line prints them as one line."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass


def is_debugging() -> bool:
    """Whether ``AGENTWEIR_DEBUG`` asks for the tracebacks of unexpected errors."""
    return bool(os.environ.get("AGENTWEIR_DEBUG"))


DEBUG_HINT = "AGENTWEIR_DEBUG=1 shows the traceback."


class AgentweirError(Exception):
    """The root of every error that agentweir raises on purpose."""


@contextmanager
def needing_extra(name: str) -> Iterator[None]:
    """For imports of what only an extra installs."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f"In a clone, run: pip install '.[{name}]'"
        raise AgentweirError(f"the package {error.name} is missing. {advice}") from None


@dataclass(frozen=True, order=True)
class Problem:
    """Something wrong in a file that a user wrote."""

    path: str
    line: int
    message: str
    code: str = "schema"
    is_warning: bool = False
    rule_id: str = ""
    """The rule that stale tuning is about."""

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"


class InvalidFilesError(AgentweirError):
    """Carries every problem that a load found, not only the first."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = sorted(problems)
        super().__init__("\n".join(map(str, self.problems)))


def cause_of(error: Exception) -> str:
    """The words of our own errors. Those of any other may quote a log."""
    if isinstance(error, AgentweirError):
        return str(error)
    return f"an internal error ({type(error).__name__})"
