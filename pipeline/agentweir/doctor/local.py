"""Checks what lies on this machine: the rules and the cache."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from agentweir.base.errors import AgentweirError, InvalidFilesError
from agentweir.base.paths import cache_folder
from agentweir.detect.scanner import Scanner
from agentweir.doctor.result import CheckResult, failed, ok, warning
from agentweir.events.reader import RecordReader
from agentweir.repository.loader import load_rules
from agentweir.settings import Settings
from agentweir.worker.reload.origins import remote_with_access


def check_cache() -> Iterator[CheckResult]:
    folder = cache_folder()
    if can_be_written(folder):
        yield ok("cache", f"{folder} can be written")
    else:
        remedy = "Set AGENTWEIR_CACHE to a folder that this user can write."
        yield failed("cache", f"{folder} cannot be written", remedy)


def can_be_written(folder: Path) -> bool:
    """Or made, if it is not there yet."""
    folder = folder.absolute()
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    return os.path.isdir(nearest) and os.access(nearest, os.W_OK | os.X_OK)


def check_rules(settings: Settings) -> Iterator[CheckResult]:
    try:
        RecordReader(settings.log_format, settings.log_mapping)
    except (AgentweirError, OSError) as error:
        yield failed("log format", error, "Correct log_format or log_mapping.")
    try:
        location = settings.rules.get_secret_value() if settings.rules else None
        rules = load_rules(location, access=partial(remote_with_access, settings=settings))
        Scanner(rules)
    except InvalidFilesError as error:
        yield failed("rules", error.problems[0], "`agentweir rules lint` lists every problem.")
        return
    except (AgentweirError, OSError) as error:
        yield failed("rules", error, "Point --rules or AGENTWEIR_RULES at rules that can run.")
        return
    running = sum(rule.runs for rule in rules.rules)
    stuck = sum(rule.state == "cannot_run" for rule in rules.rules)
    detail = f"{len(rules.rules):,} loaded, {running:,} compiled, {stuck:,} cannot run"
    if stuck:
        yield warning("rules", detail, "`agentweir rules list --state cannot_run` says why.")
    else:
        yield ok("rules", detail)
