"""Writes sanitised copies of a data set and its logs."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from os.path import abspath, commonpath
from pathlib import Path

from agentweir.audit.leaks import Audit
from agentweir.audit.logs import SessionLogs
from agentweir.audit.sanitize import Sanitizer, sanitized_row
from agentweir.audit.tables import DatasetRow, as_json_lines
from agentweir.base.errors import AgentweirError
from agentweir.events.files import STANDARD_INPUT
from agentweir.events.reader import RecordReader


@dataclass(frozen=True)
class CopyPaths:
    """Where the sanitised items, the list of removals and each log's copy go."""

    items: Path
    removals: Path
    logs: dict[str, Path]
    """By the ``stream`` of their records."""


@dataclass(frozen=True)
class Removals:
    """What sanitising removed, and what it had to leave."""

    rows: list[DatasetRow]
    """One for each item, with its ``id`` and the lists ``removed`` and ``to_mend``."""

    @property
    def removed(self) -> int:
        return sum(len(row["removed"]) for row in self.rows)

    @property
    def to_mend(self) -> list[tuple[object, DatasetRow]]:
        """Each leak that is left, with the id of its item."""
        return [(row["id"], leak) for row in self.rows for leak in row["to_mend"]]

    @property
    def still_leaks(self) -> bool:
        return any(leak["confidence"] != "low" for _, leak in self.to_mend)


def write_copies(
    audit: Audit, logs: SessionLogs, paths: CopyPaths, reader: RecordReader
) -> Removals:
    """Writes the logs and the items without their leaks, and the list of what was removed.

    ``reader`` checks each edit. It must not be the logs' own, which remembers earlier records.
    """
    sanitizer = Sanitizer(audit, reader)
    for stream, records in groupby(logs, lambda pair: pair[0].stream):
        with paths.logs[stream].open("wb") as file:
            file.writelines(sanitizer.record(*pair).strip() + b"\n" for pair in records)
    removals = Removals([sanitizer.removals(item) for item in audit.items])
    paths.items.write_text(as_json_lines(sanitized_row(audit, item) for item in audit.items))
    paths.removals.write_text(as_json_lines(removals.rows))
    return removals


def plan_copies(output: Path, dataset: Path, logs: Sequence[Path]) -> CopyPaths:
    """Chooses the paths of the copies and creates their folders. No input may be overwritten."""
    if output.suffix.lower() in (".csv", ".tsv"):
        raise AgentweirError("sanitised items are JSON Lines: give a folder or a .jsonl file")
    if output.suffix.lower() in (".jsonl", ".json", ".ndjson"):
        items, removals = output, output.with_suffix(".removed.jsonl")
        folder = output.with_suffix(".logs")
    else:
        items, removals, folder = output / "items.jsonl", output / "removed.jsonl", output / "logs"
    files = [Path(abspath(path)) for path in logs if path != STANDARD_INPUT]
    root = commonpath([path.parent for path in files]) if files else ""
    copies = {str(path): folder / _as_json(path.relative_to(root)) for path in files}
    if STANDARD_INPUT in logs:
        copies["stdin"] = folder / "stdin.jsonl"
    targets = [items, removals, *copies.values()]
    if len(set(targets)) < len(targets):
        raise AgentweirError("two logs would have the same copy: rename one")
    inputs = {_identity(path) for path in (dataset, *files)}
    for target in targets:
        if target.exists() and _identity(target) in inputs:
            raise AgentweirError(f"{target} is an input: give another --output")
    for target in targets:
        target.parent.mkdir(parents=True, exist_ok=True)
    return CopyPaths(items, removals, copies)


def _as_json(path: Path) -> Path:
    return path if path.suffix in (".json", ".jsonl") else path.with_name(path.name + ".jsonl")


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino
