"""Hands credentials to git through its environment, since any user can read a command line."""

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
_DEFAULT_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True, slots=True)
class Remote:
    url: str
    """Without a password or token."""
    variables: dict[str, str] = field(repr=False)
    """What git needs in its environment."""


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class GitAccess:
    """The credentials for one rules repository and the sources that it pins."""

    home: str = ""
    """A URL on the rules' own server. No other is offered the token, or this URL's password."""
    token: Callable[[], str] = str
    """Called at each use, so that the token can rotate."""
    ssh_key: Path | None = None
    known_hosts: Path | None = None
    allows_local_sources: bool = False

    def remote(self, url: str) -> Remote:
        """The URL with the credentials that are meant for its server."""
        anonymous = remote_at(url, "", self.ssh_key, self.known_hosts)
        server = _http_server(anonymous.url)
        if not server or server != _http_server(remote_at(self.home).url):
            return anonymous
        if anonymous.url == url:
            # It has no login of its own.
            url = url.replace(urlsplit(url).netloc, urlsplit(self.home).netloc, 1)
        return remote_at(url, self.token(), self.ssh_key, self.known_hosts)


ANONYMOUS = GitAccess()


def _http_server(url: str) -> tuple[str, str | None, int] | None:
    if not url.startswith(("http://", "https://")):
        return None
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.port or _DEFAULT_PORTS[parts.scheme]


def remote_at(
    url: str, token: str = "", ssh_key: Path | None = None, known_hosts: Path | None = None
) -> Remote:
    """Moves the URL's password, or else ``token``, into variables for that server alone."""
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
