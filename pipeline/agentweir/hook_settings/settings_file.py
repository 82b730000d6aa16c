"""Puts our hooks into an agent's settings, and takes them out again."""

import json
import os
import re
import stat
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from agentweir.base.errors import AgentweirError
from agentweir.hook_settings.agents import Agent
from agentweir.hook_settings.handlers import Json, is_ours
from agentweir.hook_settings.json_text import JsonPlace, JsonText

_TO_INTAKE = re.compile(r"/v1/records|agentweir-hook|agentweir produce")


class SettingsUpdate(NamedTuple):
    has_changed: bool
    warnings: list[str]


def install(agent: Agent, path: Path, settings: Json, *, is_managed: bool) -> SettingsUpdate:
    return _update(agent, path, settings, is_managed)


def remove(agent: Agent, path: Path) -> SettingsUpdate:
    return _update(agent, path, {}, is_managed=False)


def _update(agent: Agent, path: Path, settings: Json, is_managed: bool) -> SettingsUpdate:
    old = _read(path)
    try:
        document = JsonText(old if old.strip() else "{}\n", allows_comments=agent.allows_comments)
        _check_shape(document)
        before = document.text
        _merge(document, settings)
        warnings = [f"{path}:{warning}" for warning in _warnings(document, agent)]
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        if error.doc[error.pos :].startswith(("]", "}")) and error.doc[
            : error.pos
        ].rstrip().endswith(","):
            cause = "A comma comes before this bracket"
        place = f"{path}:{error.lineno}:{error.colno}"
        raise AgentweirError(f"{place}: {cause}. The file was left as it is.") from None
    if document.text != before:
        _write(path, document.text, is_managed)
    return SettingsUpdate(document.text != before, warnings)


def _check_shape(document: JsonText) -> None:
    if not isinstance(document.value, dict):
        raise document.error_at((), "The settings must be an object")
    if not isinstance(document.value.get("hooks", {}), dict):
        raise document.error_at(("hooks",), '"hooks" must be an object')


def _merge(document: JsonText, settings: Json) -> None:
    """Makes the hooks in ``settings`` the only ones of ours."""
    for key, value in settings.items():
        if key not in document.value:
            document.add((), value, key)
    wanted = settings.get("hooks", {})
    for hook in [*document.value.get("hooks", {})]:
        if hook not in wanted:
            _remove_ours(document, hook)
    for hook, [entry] in wanted.items():
        entries = document.value["hooks"].get(hook)
        if hook not in document.value["hooks"]:
            document.add(("hooks",), [entry], hook)
        elif not isinstance(entries, list):
            raise document.error_at(("hooks", hook), f'"{hook}" must be a list')
        else:
            # An entry keeps its position, by which Codex remembers its trust in those after it.
            index = next((i for i, old in enumerate(entries) if _is_all_ours(old)), len(entries))
            if index == len(entries):
                document.add(("hooks", hook), entry)
            elif entries[index] != entry:
                document.replace(("hooks", hook, index), entry)
            _remove_ours(document, hook, but=index)


def _remove_ours(document: JsonText, hook: str, but: int | None = None) -> None:
    entries = document.value["hooks"][hook]
    if not isinstance(entries, list):
        return
    if but is None and entries and all(map(_is_all_ours, entries)):
        document.remove(("hooks", hook))
        return
    for index in reversed([i for i in range(len(entries)) if i != but]):
        if _is_all_ours(entries[index]):
            document.remove(("hooks", hook, index))
            continue
        for place, handler in reversed(_handlers(entries[index])):
            if is_ours(handler):
                document.remove(("hooks", hook, index, *place))


def _handlers(entry: Any) -> list[tuple[JsonPlace, Any]]:
    """Those of a group, or else the entry itself, each with its place in the entry."""
    if isinstance(entry, dict) and isinstance(entry.get("hooks"), list):
        return [(("hooks", index), handler) for index, handler in enumerate(entry["hooks"])]
    return [((), entry)]


def _is_all_ours(entry: Any) -> bool:
    return {is_ours(handler) for _, handler in _handlers(entry)} == {True}


def _warnings(document: JsonText, agent: Agent) -> Iterator[str]:
    settings = document.value
    hooks = settings.get("hooks", {})
    if doubled := [hook for hook in agent.hooks if _TO_INTAKE.search(json.dumps(hooks.get(hook)))]:
        yield (
            f"{document.line_of(('hooks', doubled[0]))}: other entries send {', '.join(doubled)} "
            "to the intake or Kafka. Remove them, or an attack can alert twice."
        )
    if settings.get("disableAllHooks") is True:
        yield f"{document.line_of(('disableAllHooks',))}: disableAllHooks keeps the hooks off."
    if isinstance(config := settings.get("hooksConfig"), dict) and config.get("enabled") is False:
        yield f"{document.line_of(('hooksConfig',))}: hooksConfig.enabled keeps the hooks off."


def _read(path: Path) -> str:
    try:
        # A byte-order mark is not written back, because Codex and Gemini CLI fail on one.
        return path.read_bytes().decode("utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise AgentweirError(f"{path}:{line}: Not UTF-8. The file was left as it is.") from None


def _write(path: Path, text: str, is_managed: bool) -> None:
    """Replaces the file, or the one that it links to, in one step."""
    target = path.resolve()
    if target.exists() and not os.access(target, os.W_OK):
        raise AgentweirError(f"{path}: you may not write to this file")
    for folder in reversed(target.parents):
        if not folder.exists():
            folder.mkdir()
            # Whatever the administrator's umask, every user's agent must read managed settings.
            folder.chmod(0o755 if is_managed else 0o700)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".agentweir-") as scratch:
        new = Path(scratch, target.name)
        with new.open("wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            old = target.stat()
            os.chown(new, old.st_uid, old.st_gid)
            new.chmod(stat.S_IMODE(old.st_mode))
        else:
            new.chmod(0o644 if is_managed else 0o600)
        new.replace(target)
