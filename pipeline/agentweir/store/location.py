"""Reads the ``clickhouse`` setting. It can hold a password, so no message repeats it."""

import re
import ssl
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import unquote, urlsplit

from agentweir.base import paths
from agentweir.settings import Settings
from agentweir.store.errors import StoreError

DEFAULT_DATABASE = "agentweir"

_DEFAULT_PORTS = {"http": 8123, "https": 8443}
_DATABASE_NAME = re.compile(r"[A-Za-z0-9_-]+")
# Also a URL that lacks its scheme, which must not become a folder named after a password.
_MEANT_AS_URL = re.compile(r"://|^https?:|^[^/]*:.*@|^[\w.-]+:\d+(/|$)", re.IGNORECASE)
_EXPECTED = (
    "the ClickHouse setting must be a folder or http(s)://USER:PASSWORD@HOST:PORT/DATABASE, "
    "with the password percent-encoded and only letters, digits, _ and - in the database"
)


@dataclass(frozen=True, slots=True)
class Server:
    """A database on a ClickHouse server, and how to log in to it."""

    scheme: str
    host: str
    port: int
    user: str
    password: str = field(repr=False)
    database: str
    ca_file: Path | None = None

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"ClickHouse at {self.scheme}://{host}:{self.port}/{self.database}"


@dataclass(frozen=True, slots=True)
class Folder:
    """The folder of the embedded engine, which only one process can use at a time."""

    path: Path
    database: str = DEFAULT_DATABASE

    @property
    def holds_a_store(self) -> bool:
        return (self.path / "metadata").is_dir()

    def __str__(self) -> str:
        return f"embedded ClickHouse in {self.path}"


StoreLocation = Server | Folder


def locate(settings: Settings) -> StoreLocation:
    """The server or folder that the settings name, or else the default folder."""
    setting = settings.clickhouse.get_secret_value().strip() if settings.clickhouse else ""
    if _MEANT_AS_URL.search(setting):
        return _secured(_server(setting), settings)
    if not setting:
        return Folder(paths.data_folder() / "clickhouse")
    if "?" in setting:
        raise StoreError("the embedded engine cannot use a folder with a ? in its name")
    return Folder(Path(setting).expanduser().resolve())


def _secured(server: Server, settings: Settings) -> Server:
    """The server with the password and the certificate authority of their own settings."""
    if settings.clickhouse_password:
        server = replace(server, password=settings.clickhouse_password.get_secret_value())
    if ca_file := settings.clickhouse_ca_file:
        if server.scheme != "https":
            raise StoreError("clickhouse_ca_file is set, so the ClickHouse URL must be https://")
        try:
            # Left to the driver, a bad file would look like an outage.
            ssl.create_default_context(cafile=ca_file)
        except OSError as error:
            raise StoreError(
                f"clickhouse_ca_file: cannot read PEM certificates from {ca_file}: {error.strerror}"
            ) from None
    return replace(server, ca_file=ca_file)


def _server(url: str) -> Server:
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        raise StoreError(_EXPECTED) from None
    database = parts.path.strip("/") or DEFAULT_DATABASE
    if (
        parts.scheme not in _DEFAULT_PORTS
        or not parts.hostname
        or parts.query
        or parts.fragment
        or not _DATABASE_NAME.fullmatch(database)
    ):
        raise StoreError(_EXPECTED)
    return Server(
        scheme=parts.scheme,
        host=parts.hostname,
        port=port or _DEFAULT_PORTS[parts.scheme],
        user=unquote(parts.username or "default"),
        password=unquote(parts.password or ""),
        database=database,
    )
