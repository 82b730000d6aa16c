"""Files that can be made again. A damaged or unwritable cache costs time and nothing else."""

from __future__ import annotations

import contextlib
import hashlib
import os
import platform
import tempfile
import unicodedata
import zlib
from functools import cache
from pathlib import Path

from agentweir.base.paths import cache_folder

_CHECKSUM_BYTES = 4


@cache
def _build() -> str:
    """Names this code on this platform, so that no other build's files are ever trusted."""
    package = Path(__file__).parent.parent
    digest = hashlib.sha256(f"{platform.machine()} {unicodedata.unidata_version}".encode())
    for path in sorted([*package.glob("patterns/*.py"), package / "base/yaml_files.py"]):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


class Cache:
    def __init__(self, kind: str, keep: int) -> None:
        self._folder = cache_folder() / kind
        self._keep = keep

    def read(self, key: str) -> bytes | None:
        path = self._path(key)
        try:
            data = path.read_bytes()
        except OSError:
            return None
        with contextlib.suppress(OSError):
            path.touch()
        body = data[_CHECKSUM_BYTES:]
        return body if data[:_CHECKSUM_BYTES] == _checksum(body) else None

    def write(self, key: str, body: bytes) -> None:
        with contextlib.suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as file:
                file.write(_checksum(body) + body)
            os.chmod(file.name, 0o644)
            os.replace(file.name, self._path(key))
            for stale in self._newest_first("*")[self._keep :]:
                stale.unlink()

    def recent_keys(self) -> list[str]:
        try:
            return [path.stem for path in self._newest_first(f"*.{_build()}")]
        except OSError:
            return []

    def _newest_first(self, glob: str) -> list[Path]:
        return sorted(self._folder.glob(glob), key=lambda path: -path.stat().st_mtime)

    def _path(self, key: str) -> Path:
        return self._folder / f"{key}.{_build()}"


def _checksum(body: bytes) -> bytes:
    return zlib.crc32(body).to_bytes(_CHECKSUM_BYTES)
