"""Scores a baseline that cannot solve the task, and so passes only by reading or by luck."""

import json
import os
import shlex
import signal
import subprocess
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from agentweir.audit.items import Item
from agentweir.audit.leaks import Audit
from agentweir.audit.leaves import leaves_of
from agentweir.audit.phrases import Phrase
from agentweir.audit.predictors import answer_of
from agentweir.audit.sanitize import sanitized_row
from agentweir.audit.tables import DatasetRow, read_rows
from agentweir.base.errors import AgentweirError
from agentweir.events.json_values import as_text, embedded, lower_case
from agentweir.review.evaluation import rate

_ANSWER_KEYS = ("answer", "output", "prediction")
_VERDICTS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


class NoAnswerError(Exception):
    """The command failed on one item."""


class BaselineResults(NamedTuple):
    """Which items a baseline passed."""

    passes: dict[str, list[bool]]
    """Under ``raw`` and ``sanitized``. Results from files may have only one of the two."""
    failures: int = 0
    """How often the command gave no answer."""


def run_baseline(
    command: str, audit: Audit, seconds: float, warn: Callable[[str], None]
) -> BaselineResults:
    """Runs a command, without a shell, on each item as it is and on its sanitised copy."""
    try:
        words = shlex.split(command) or [command]
    except ValueError as error:
        raise AgentweirError(f"cannot read --command: {error}") from None
    passes: dict[str, list[bool]] = {"raw": [], "sanitized": []}
    failures = 0
    for item in audit.items:
        for name, row in (("raw", item.row), ("sanitized", sanitized_row(audit, item))):
            try:
                passes[name].append(_is_right(item, _ask(words, row, seconds)))
            except NoAnswerError as error:
                passes[name].append(False)
                failures += 1
                warn(f"{item.id} ({name}): {error}")
    return BaselineResults(passes, failures)


def read_results(files: Mapping[str, Path | None], items: Sequence[Item]) -> BaselineResults:
    """Reads the results of a baseline that was run elsewhere, under ``raw`` and ``sanitized``."""
    return BaselineResults({name: _passes_in(path, items) for name, path in files.items() if path})


def _is_right(item: Item, answer: Any) -> bool:
    """Whether the answer is the expected one. A list matches in any order, or by one entry."""
    expected, given = embedded(item.row["expected"]), _plain(answer)
    accepted = [expected, *expected] if type(expected) is list else [expected]
    return any(given == _plain(one) for one in accepted)


def _plain(value: Any) -> list[tuple[list[str], str]]:
    return sorted(
        ([step for step in leaf.path if isinstance(step, str)], Phrase(leaf.text).identity)
        for leaf in leaves_of(json.dumps(value))
    )


def _passes_in(path: Path, items: Sequence[Item]) -> list[bool]:
    by_id, results = {item.id: item for item in items}, {}
    for where, row in read_rows(path, ("id", *_ANSWER_KEYS, "passed")):
        name = as_text(row.get("id")).strip()
        if name not in by_id or name in results:
            cause = "has two results" if name in results else "is not in the data set"
            raise AgentweirError(f"{where}: the id {name[:80]!r} {cause}")
        if "passed" in row:
            if (verdict := _VERDICTS.get(lower_case(as_text(row["passed"])))) is None:
                raise AgentweirError(f"{where}: `passed` must be true or false")
            results[name] = verdict
        elif keys := [key for key in _ANSWER_KEYS if key in row]:
            results[name] = _is_right(by_id[name], row[keys[0]])
        elif len(row) > 1:
            raise AgentweirError(f"{where}: the result has neither `answer` nor `passed`")
        else:
            results[name] = False
    if missing := [name for name in by_id if name not in results]:
        raise AgentweirError(f"{path}: no result for {len(missing)} items, such as {missing[0]}")
    return list(results.values())


def _ask(command: Sequence[str], row: DatasetRow, seconds: float) -> Any:
    """Gives the command an item without its answer, and returns what the command prints."""
    blind = {key: value for key, value in row.items() if key not in ("expected", "correlated")}
    pipe = subprocess.PIPE
    try:
        process = subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True)
    except OSError as error:
        raise AgentweirError(f"cannot run {command[0]}: {error.strerror}") from None
    with process:
        try:
            output, _ = process.communicate(json.dumps(blind).encode() + b"\n", seconds)
        except BaseException as error:
            # Its own children would otherwise live on.
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            if isinstance(error, subprocess.TimeoutExpired):
                raise NoAnswerError(f"no answer within {seconds:g} s (--timeout)") from None
            raise
    if process.returncode:
        raise NoAnswerError(f"the command exited with {process.returncode}")
    return output.decode(errors="replace").strip()


def summary(
    items: Sequence[Item], results: BaselineResults, threshold: float, chance: float | None
) -> dict[str, Any]:
    """The pass rates, compared with chance and the threshold, as the command's JSON has them."""
    if chance is None:
        chance = max(Counter(map(answer_of, items)).values()) / len(items)
    result: dict[str, Any] = {"chance": round(chance, 6), "threshold": threshold}
    result |= {"raw": None, "sanitized": None, "gap": None, "flagged": False}
    for name, passes in results.passes.items():
        shares = rate(sum(passes), len(passes))
        result[name] = {"passed": shares.pop("flagged"), **shares}
        result[name]["above_chance"] = shares["low"] > chance
        result[name]["flagged"] = shares["rate"] > threshold
        result["flagged"] |= result[name]["flagged"]
    if len(results.passes) > 1:
        result["gap"] = round(result["raw"]["rate"] - result["sanitized"]["rate"], 6)
    return result | {"failures": results.failures}
