"""Where shipped data, caches, the digest key and the embedded store live."""

import os
from hashlib import sha256
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent.parent


def shipped(folder: str) -> Path:
    """The folder ``rules`` or ``schemas``, in the installed package or else in the checkout."""
    installed = _PACKAGE / "shipped" / folder
    return installed if installed.is_dir() else _PACKAGE.parent.parent / folder


def cache_folder() -> Path:
    return Path(os.environ.get("AGENTWEIR_CACHE") or platformdirs.user_cache_dir("agentweir"))


def config_folder() -> Path:
    return Path(platformdirs.user_config_dir("agentweir"))


def data_folder() -> Path:
    return Path(platformdirs.user_data_dir("agentweir"))


def private_folder(root: Path, purpose: str) -> Path:
    """Makes a folder that only this user can enter, and that is the same for the same purpose."""
    folder = root.expanduser().resolve() / sha256(os.fsencode(purpose)).hexdigest()[:16]
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
