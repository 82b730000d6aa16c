"""Decides where sanitised copies go."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from os.path import abspath, commonpath
from pathlib import Path

from agentweir.base.errors import AgentweirError
from agentweir.events.files import STANDARD_INPUT


@dataclass(frozen=True)
class Copies:
    items: Path
    account: Path
    logs: dict[str, Path]
    """By the ``stream`` of their records."""


def plan_copies(output: Path, dataset: Path, logs: Sequence[Path]) -> Copies:
    if output.suffix.lower() in (".csv", ".tsv"):
        raise AgentweirError("sanitised items are JSON Lines: give a folder or a .jsonl file")
    if output.suffix.lower() in (".jsonl", ".json", ".ndjson"):
        items, account = output, output.with_suffix(".removed.jsonl")
        folder = output.with_suffix(".logs")
    else:
        items, account, folder = output / "items.jsonl", output / "removed.jsonl", output / "logs"
    files = [Path(abspath(path)) for path in logs if path != STANDARD_INPUT]
    root = commonpath([path.parent for path in files]) if files else ""
    copies = {str(path): folder / _as_json(path.relative_to(root)) for path in files}
    if STANDARD_INPUT in logs:
        copies["stdin"] = folder / "stdin.jsonl"
    targets = [items, account, *copies.values()]
    if len(set(targets)) < len(targets):
        raise AgentweirError("two logs would have the same copy: rename one")
    inputs = {_identity(path) for path in (dataset, *files)}
    for target in targets:
        if target.exists() and _identity(target) in inputs:
            raise AgentweirError(f"{target} is an input: give another --output")
    for target in targets:
        target.parent.mkdir(parents=True, exist_ok=True)
    return Copies(items, account, copies)


def _as_json(path: Path) -> Path:
    return path if path.suffix in (".json", ".jsonl") else path.with_name(path.name + ".jsonl")


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino
