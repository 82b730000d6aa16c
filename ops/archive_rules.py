"""Archives today's rules/ in rules/versions, so that later releases can still run this version."""

import io
import tarfile
from pathlib import Path

from agentweir.repository import shipped_rules
from agentweir.repository.fetch import Files
from agentweir.repository.sources import digest_of


def write_archive(files: Files) -> Path:
    """The same files give the same bytes, since no time or owner is recorded."""
    path = shipped_rules.archive_of(digest_of(files))
    with tarfile.open(path, "w:xz") as archive:
        for name, data in sorted(files.items()):
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return path


if __name__ == "__main__":
    print(f"Commit {write_archive(shipped_rules.installed())}. Never delete a released version.")
