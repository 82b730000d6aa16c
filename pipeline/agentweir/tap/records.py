"""The records that a tap writes: one for each message, and one in place of those that it lost."""

import socket
import time
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import orjson

from agentweir.base.json_bytes import json_bytes
from agentweir.events.json_values import as_object, first_text
from agentweir.events.model import LONGEST_ID

LossCause = Literal["too_large", "unreadable", "buffer_full", "refused", "undelivered"]


@dataclass(slots=True)
class TapConnection:
    """One client's connection to the server, within which requests are numbered."""

    session_id: str
    client_name: str = ""
    id: str = field(default_factory=lambda: uuid.uuid4().hex)


class TappedLine(NamedTuple):
    number: int
    time: float
    session_id: str
    connection: TapConnection
    direction: str
    line: bytes
    decision: Mapping[str, object] = {}


class Loss(NamedTuple):
    """What the lost messages that share a record have in common."""

    session_id: str
    client_name: str
    direction: str
    cause: LossCause


class TapRecord(NamedTuple):
    session_id: str
    data: bytes


class RecordMaker:
    def __init__(self, agent_id: str, server: str) -> None:
        self._agent_id = agent_id
        self._server = {"server": server} if server else {}

    def of_message(self, message: TappedLine) -> TapRecord:
        """Also notes the client's name on the connection, if the message gives it."""
        connection = message.connection
        try:
            params = as_object(as_object(orjson.loads(message.line)).get("params"))
        except orjson.JSONDecodeError:
            # As a string, so that a line cannot break out of the envelope.
            body: object = message.line.decode(errors="replace")
        else:
            # A record is one line. In valid JSON, a line break can only be white space.
            body = orjson.Fragment(message.line.strip().translate(None, b"\r\n"))
            if message.direction == "to_server":
                meta = as_object(params.get("_meta"))
                client = params.get("clientInfo") or meta.get("io.modelcontextprotocol/clientInfo")
                name = first_text(as_object(client), "name")[:LONGEST_ID]
                connection.client_name = name or connection.client_name
        decision = {"guard": message.decision} if message.decision else {}
        return self._record(message, {**decision, "message": body})

    def of_loss(self, loss: Loss, messages: int) -> TapRecord:
        """Has every key of a message's record, so that a reader of the log needs no second case."""
        connection = TapConnection(loss.session_id, loss.client_name)
        gap = TappedLine(1, time.time(), loss.session_id, connection, loss.direction, b"")
        lost = {"messages": messages, "cause": loss.cause, "host": socket.gethostname()}
        return self._record(gap, {"message": None, "lost": lost})

    def _record(self, message: TappedLine, content: dict[str, object]) -> TapRecord:
        connection = message.connection
        record = {
            "session_id": message.session_id,
            "connection_id": connection.id,
            "record_id": f"{connection.id}-{message.number}",
            "agent_id": self._agent_id or connection.client_name,
            **self._server,
            "timestamp": message.time,
            "direction": message.direction,
            **content,
        }
        return TapRecord(message.session_id, json_bytes(record))
