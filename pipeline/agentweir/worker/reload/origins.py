"""The places that a worker can follow. Their methods block."""

from __future__ import annotations

import os
from typing import Protocol

from agentweir.base.errors import AgentweirError
from agentweir.base.paths import shipped
from agentweir.repository import fetch
from agentweir.repository.fetch import Tree
from agentweir.repository.git_remote import Remote, remote_at
from agentweir.settings import Settings
from agentweir.worker.reload.folder_origin import FolderOrigin


class RulesOrigin(Protocol):
    location: str
    """Safe to show."""

    def revision(self) -> str:
        """Cheap, and different after any change."""

    def read(self) -> tuple[str, Tree] | None:
        """A revision and its files. None if they are changing."""


class GitOrigin:
    def __init__(self, location: str, settings: Settings) -> None:
        self._url, _, ref = location.partition("#")
        self._ref = ref or "HEAD"
        self._settings = settings
        self.location = remote_at(self._url).url + (f"#{ref}" if ref else "")

    def revision(self) -> str:
        return fetch.latest_commit(remote_with_access(self._url, self._settings), self._ref)

    def read(self) -> tuple[str, Tree]:
        tree = fetch.git_tree(remote_with_access(self._url, self._settings), self._ref)
        return tree.commit, tree


def origin_of(settings: Settings) -> RulesOrigin:
    location = _location(settings)
    if fetch.is_git_url(location):
        return GitOrigin(location, settings)
    if "://" in location:
        raise AgentweirError("the URL of the rules must begin with https, http, ssh, git or file")
    return FolderOrigin(os.path.abspath(os.path.expanduser(location)))


def access_variables(settings: Settings) -> dict[str, str]:
    """Lets git pull pinned sources with the key, and with the token from the rules' own server."""
    return remote_with_access(_location(settings).partition("#")[0], settings).variables


def remote_with_access(url: str, settings: Settings) -> Remote:
    token = settings.rules_token.get_secret_value() if settings.rules_token else ""
    if path := settings.rules_token_file:
        try:
            token = path.expanduser().read_text(errors="replace")
        except OSError as error:
            raise fetch.FetchError(f"cannot read the token in {path}: {error.strerror}") from None
    return remote_at(url, token.strip(), settings.rules_ssh_key, settings.rules_ssh_known_hosts)


def _location(settings: Settings) -> str:
    return settings.rules.get_secret_value() if settings.rules else str(shipped("rules"))
