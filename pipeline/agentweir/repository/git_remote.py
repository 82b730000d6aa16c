"""Hands credentials to git through its environment, since any user can read a command line."""

from __future__ import annotations

import os
import shlex
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

from agentweir.base.errors import AgentweirError

_HELPER = (
    '!f() { test "$1" != get || printf "username=%s\\npassword=%s\\n" '
    '"$AGENTWEIR_GIT_USER" "$AGENTWEIR_GIT_PASSWORD"; }; f'
)
_USER_OF_A_TOKEN = "x-access-token"
_SILENCE_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Remote:
    url: str
    """Without a password or token."""
    variables: dict[str, str] = field(repr=False)
    """What git needs in its environment."""


Access = Callable[[str], Remote]
"""Gives a URL its credentials."""


def remote_at(
    url: str, token: str = "", ssh_key: Path | None = None, known_hosts: Path | None = None
) -> Remote:
    """A password in the URL beats ``token``. Either is offered to the URL's server alone."""
    variables = _ssh_variables(ssh_key, known_hosts)
    if not url.startswith(("http://", "https://", "ssh://")):
        return Remote(url, variables)
    try:
        parts = urlsplit(url)
        _ = parts.port
    except ValueError:
        # The URL is left out: what was taken for a port may be the start of a password.
        raise AgentweirError(
            "the git URL has no valid host and port; percent-encode any / ? or # in its password"
        ) from None
    host = parts.netloc.rpartition("@")[2]
    if parts.scheme == "ssh":
        login = f"{parts.username}@{host}" if parts.username else host
        return Remote(url.replace(parts.netloc, login, 1), variables)
    user, password = unquote(parts.username or ""), unquote(parts.password or "") or token
    if not (user + password).isprintable():
        raise AgentweirError("the git user or token holds a line break or a control character")
    # Git's HTTP helper outlives a git that is killed, so it must give up by itself.
    config = [("http.lowSpeedLimit", "1"), ("http.lowSpeedTime", str(_SILENCE_SECONDS))]
    if user or password:
        helper = f"credential.{parts.scheme}://{host}.helper"
        # An empty entry drops the user's own helpers, which would save the password to disk.
        # A name alone may be a token, or an account whose password those helpers know.
        config += [(helper, "")] if password else []
        config += [(helper, _HELPER)]
        variables["AGENTWEIR_GIT_USER"] = user or _USER_OF_A_TOKEN
        variables["AGENTWEIR_GIT_PASSWORD"] = password
    return Remote(url.replace(parts.netloc, host, 1), variables | _config_variables(config))


def _ssh_variables(key: Path | None, known_hosts: Path | None) -> dict[str, str]:
    options = []
    if key:
        options += ["-i", str(key.expanduser().absolute()), "-o", "IdentitiesOnly=yes"]
    if known_hosts:
        options += ["-o", f'UserKnownHostsFile="{known_hosts.expanduser().absolute()}"']
    unattended = ["-o", "BatchMode=yes", "-o", "ConnectTimeout=15", "-o", "ServerAliveInterval=15"]
    return {"GIT_SSH_COMMAND": shlex.join(["ssh", *options, *unattended])} if options else {}


def _config_variables(config: list[tuple[str, str]]) -> dict[str, str]:
    inherited = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    variables = {"GIT_CONFIG_COUNT": str(inherited + len(config))}
    for number, (key, value) in enumerate(config, inherited):
        variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return variables
