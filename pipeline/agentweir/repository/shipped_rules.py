"""Each version of the rules and tuning that ship with agentweir, as files.

The installed folder is the newest. Earlier ones are archives beside it, so that a lock which
names one still holds after an upgrade, with no cache and no network.
"""

from pathlib import Path

from agentweir.base.paths import shipped
from agentweir.repository.fetch import FetchError, Files, unpacked
from agentweir.repository.folders import list_folder, read_files
from agentweir.repository.manifest import LOCK, short_digest

RULES = "local/"
TUNING = "tuning/"


class UnknownVersionError(FetchError):
    """The lock names a version that this package does not carry."""


def installed() -> Files:
    root = shipped("rules")
    files = read_files(list_folder(root, root))
    return {name: data for name, data in files.items() if name.startswith((RULES, TUNING))}


def archive_of(digest: str) -> Path:
    return shipped("rules") / "versions" / f"{short_digest(digest)}.tar.xz"


def archived(digest: str) -> Files:
    if not archive_of(digest).exists():
        raise UnknownVersionError(
            f"{LOCK} names version {short_digest(digest)} of the shipped rules, which this "
            "agentweir does not have. If a newer one wrote the lock, upgrade agentweir here. Or "
            "run `agentweir rules update` to lock the version that is installed."
        )
    return _read(archive_of(digest))


def every_version() -> list[Files]:
    return [installed(), *map(_read, sorted(shipped("rules").glob("versions/*.tar.xz")))]


def _read(archive: Path) -> Files:
    return unpacked(archive.read_bytes(), str(archive)).files
