"""The places that a worker can follow. Their methods block."""

import os
from typing import Protocol

from agentweir.base.errors import AgentweirError
from agentweir.base.paths import shipped
from agentweir.repository import fetch
from agentweir.repository.fetch import Tree
from agentweir.repository.git_remote import remote_at
from agentweir.scanning.builder import git_access
from agentweir.settings import Settings
from agentweir.worker.reload.folder_origin import FolderOrigin

_READS_OF_A_CHANGING_FOLDER = 10


class RulesOrigin(Protocol):
    location: str
    """Where the rules are, without credentials."""

    def revision(self) -> str:
        """A value that is cheap to get, and differs after any change to the rules."""

    def read(self) -> tuple[str, Tree] | None:
        """A revision and its files. None if they are changing."""


class GitOrigin:
    def __init__(self, location: str, settings: Settings) -> None:
        self._url, _, ref = location.partition("#")
        self._ref = ref or "HEAD"
        self._access = git_access(settings)
        self.location = remote_at(self._url).url + (f"#{ref}" if ref else "")

    def revision(self) -> str:
        return fetch.latest_commit(self._access.remote(self._url), self._ref)

    def read(self) -> tuple[str, Tree]:
        tree = fetch.git_tree(self._access.remote(self._url), self._ref)
        return tree.commit, tree


def origin_of(settings: Settings) -> RulesOrigin:
    location = settings.rules_location or str(shipped("rules"))
    if fetch.is_git_url(location):
        return GitOrigin(location, settings)
    if "://" in location:
        raise AgentweirError("the URL of the rules must begin with https, http, ssh, git or file")
    return FolderOrigin(os.path.abspath(os.path.expanduser(location)))


def read_at_rest(origin: RulesOrigin) -> tuple[str, Tree]:
    """A revision and its files, from a moment at which they were not changing."""
    for _ in range(_READS_OF_A_CHANGING_FOLDER):
        if found := origin.read():
            return found
    raise fetch.FetchError(f"{origin.location} keeps changing")
