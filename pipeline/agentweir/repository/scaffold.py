"""Writes a new rules repository, which refers to the shipped rules and to their pack."""

import json
from pathlib import Path

from agentweir.base.errors import AgentweirError
from agentweir.base.paths import shipped
from agentweir.base.yaml_files import YamlFile
from agentweir.repository import shipped_rules
from agentweir.repository.editing import with_shipped_source
from agentweir.repository.fetch import Files
from agentweir.repository.manifest import LOCK, MANIFEST, read_lock
from agentweir.repository.sources import digest_of

_TEMPLATE = Path(__file__).with_name("template")
_PLACES = {
    "README.md": "README.md",
    "team.yaml": "tuning/team.yaml",
    "example.yaml": "local/example.yaml",
    "events.jsonl": "samples/events.jsonl",
    "hijacked.jsonl": "samples/hijacked.jsonl",
    "workflow.yml": ".github/workflows/rules.yml",
}
_SCHEMAS = {
    "schemas/ruleset.schema.json": MANIFEST,
    "schemas/tuning.schema.json": "tuning/*.yaml",
    "schemas/rule.schema.json": "local/**/*.yaml",
}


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


def template(name: str) -> bytes:
    return (_TEMPLATE / name).read_bytes()


def editor_schemas() -> Files:
    return {name: (shipped("schemas") / Path(name).name).read_bytes() for name in _SCHEMAS}


def _files() -> Files:
    root = shipped("rules")
    files = editor_schemas() | {place: template(name) for name, place in _PLACES.items()}
    heading = b"# yaml-language-server: $schema=schemas/ruleset.schema.json\n"
    files[MANIFEST] = heading + with_shipped_source(YamlFile.read(root / MANIFEST))
    files[LOCK] = read_lock(root).with_shipped(digest_of(shipped_rules.installed())).as_file()
    settings = {"yaml.schemas": {f"./{name}": glob for name, glob in _SCHEMAS.items()}}
    return files | {".vscode/settings.json": json.dumps(settings, indent=2).encode() + b"\n"}
