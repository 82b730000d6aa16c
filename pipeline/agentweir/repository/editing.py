"""Changes a rules repository's files, and keeps the comments and layout of its manifest."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from agentweir.base.yaml_files import YamlFile
from agentweir.repository.manifest import SHIPPED_SOURCE


@contextmanager
def restored_on_failure(paths: Iterable[Path]) -> Iterator[None]:
    """Puts these files back as they were if the block raises."""
    saved = {path: _bytes_of(path) for path in paths}
    try:
        yield
    except BaseException:
        for path, data in saved.items():
            if _bytes_of(path) != data:
                write_or_delete(path, data)
        raise


def write_or_delete(path: Path, data: bytes | None) -> None:
    if data is None:
        path.unlink()
    else:
        path.write_bytes(data)


def with_value(manifest: YamlFile, index: int, key: str, value: str) -> bytes:
    """The manifest with one value of one source rewritten."""
    start, end = manifest.value_range(("sources", index, key))
    text, encoding = _decoded(manifest)
    is_plain = text[start] not in "\"'" and re.fullmatch(r"(\d+\.\d+\.|v\d)[\w.+-]*", value)
    return (text[:start] + (value if is_plain else json.dumps(value)) + text[end:]).encode(encoding)


def with_shipped_source(manifest: YamlFile, without: Sequence[str] = ()) -> bytes:
    """The manifest with the shipped rules as its first source."""
    start, _ = manifest.value_range(("sources",))
    text, encoding = _decoded(manifest)
    if text[start] == "[":
        source = {"name": SHIPPED_SOURCE, "shipped": True, "without": without}
        at, added = start + 1, json.dumps({k: v for k, v in source.items() if v}) + ", "
    else:
        lines = [
            "# The rules and tuning that ship with agentweir, at the version in the lock.",
            f"- name: {SHIPPED_SOURCE}",
            "  shipped: true",
            *["  without:"] * bool(without),
            *(f"    - {name}" for name in without),
        ]
        *above, indent = (text[:start] + "-").splitlines(keepends=True)
        # The comments above the first source belong to it.
        while above[-1].strip()[:1] in ("", "#"):
            above.pop()
        at, newline = len("".join(above)), above[-1][len(above[-1].rstrip("\r\n")) :]
        added = "".join(indent[:-1] + line + newline for line in lines)
    return (text[:at] + added + text[at:]).encode(encoding)


def _decoded(file: YamlFile) -> tuple[str, str]:
    encoding = json.detect_encoding(file.data)
    return file.data.decode(encoding), encoding


def _bytes_of(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None
