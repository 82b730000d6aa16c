"""Writes a new rules repository, which starts as a copy of the shipped one."""

from __future__ import annotations

import json
from pathlib import Path

from agentweir.base.errors import AgentweirError
from agentweir.base.paths import shipped
from agentweir.repository.fetch import Files
from agentweir.repository.folders import list_folder, read_files
from agentweir.repository.manifest import MANIFEST

_TEMPLATE = Path(__file__).with_name("template")
_PLACES = {
    "README.md": "README.md",
    "team.yaml": "tuning/team.yaml",
    "events.jsonl": "samples/events.jsonl",
    "workflow.yml": ".github/workflows/rules.yml",
}
_SCHEMA_OF = {"ruleset": MANIFEST, "tuning": "tuning/*.yaml", "rule": "local/**/*.yaml"}


def write_repository(folder: Path) -> list[str]:
    """Writes a new rules repository, and returns the names of its files.

    Never overwrites, except that a README already there is simply kept.
    """
    files = _files()
    if (folder / "README.md").exists():
        del files["README.md"]
    if taken := [name for name in files if (folder / name).exists()]:
        raise AgentweirError(f"{folder / taken[0]} exists already; nothing was written")
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return sorted(files)


def _files() -> Files:
    root = shipped("rules")
    files = read_files(list_folder(root, root))
    files[MANIFEST] = (
        b"# yaml-language-server: $schema=schemas/ruleset.schema.json\n" + files[MANIFEST]
    )
    files |= {place: (_TEMPLATE / name).read_bytes() for name, place in _PLACES.items()}
    schemas = {f"schemas/{kind}.schema.json": glob for kind, glob in _SCHEMA_OF.items()}
    files |= {name: (shipped("schemas") / Path(name).name).read_bytes() for name in schemas}
    settings = {"yaml.schemas": {f"./{name}": glob for name, glob in schemas.items()}}
    return files | {".vscode/settings.json": json.dumps(settings, indent=2).encode() + b"\n"}
