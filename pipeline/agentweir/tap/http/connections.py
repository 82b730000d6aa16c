"""Tells which MCP connection and which session an HTTP request belongs to."""

import contextlib
from collections import OrderedDict
from concurrent.futures import Future
from dataclasses import dataclass
from hashlib import sha256

import orjson

from agentweir.base.http_access import is_loopback
from agentweir.base.text import utf8
from agentweir.events.json_values import as_object
from agentweir.tap.http.peers import PeerSessions
from agentweir.tap.records import TapConnection

_MOST_CONNECTIONS = 10_000
_LOOKUP_SECONDS = 2


@dataclass(slots=True, repr=False)
class HttpExchange:
    """One request and its answer."""

    peer_host: str
    peer_session: Future[str] | None
    mcp_session: str
    """The Mcp-Session-Id of the request, or else of the answer. It is a secret."""
    credential: bytes
    """From the Authorization header."""
    connection: TapConnection | None = None
    is_handshake: bool = False
    refusal: bytes = b""
    """What to answer in the server's place."""


class HttpConnections:
    """A connection is an MCP session or, where the server keeps none, all that one client sends."""

    def __init__(self, session: str, peers: PeerSessions | None) -> None:
        """``session`` is for the clients that ``peers`` does not find, or for all without it."""
        self.peers = peers
        self._session = session
        self._known: OrderedDict[bytes, TapConnection] = OrderedDict()

    def of(self, exchange: HttpExchange, direction: str, message: bytes) -> TapConnection:
        if exchange.connection is None:
            exchange.is_handshake = direction == "to_server" and _is_initialize(message)
            exchange.connection = self._find(exchange)
        elif exchange.is_handshake and direction == "to_client":
            # Only now has the server said under which id the client will come back.
            self._keep(_key(exchange, exchange.connection.session_id), exchange.connection)
        return exchange.connection

    def _find(self, exchange: HttpExchange) -> TapConnection:
        found = ""
        if exchange.peer_session:
            with contextlib.suppress(TimeoutError):
                found = exchange.peer_session.result(_LOOKUP_SECONDS)
        session = found or self._guess_session(exchange)
        if exchange.is_handshake:
            return TapConnection(session)
        key = _key(exchange, session)
        connection = self._known.get(key) or TapConnection(session)
        connection.session_id = found or connection.session_id
        self._keep(key, connection)
        return connection

    def _guess_session(self, exchange: HttpExchange) -> str:
        if self.peers is None:
            return self._session
        if is_loopback(exchange.peer_host):
            return self.peers.only_session() or self._session
        return sha256(utf8(f"{self._session} {exchange.peer_host}")).hexdigest()[:32]

    def _keep(self, key: bytes, connection: TapConnection) -> None:
        self._known[key] = connection
        self._known.move_to_end(key)
        if len(self._known) > _MOST_CONNECTIONS:
            self._known.popitem(last=False)


def _key(exchange: HttpExchange, session: str) -> bytes:
    return sha256(utf8(exchange.mcp_session or f"{session} {exchange.peer_host}")).digest()


def _is_initialize(message: bytes) -> bool:
    try:
        return as_object(orjson.loads(message)).get("method") == "initialize"
    except orjson.JSONDecodeError:
        return False
