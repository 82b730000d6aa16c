"""What a reader may know beyond the value in front of it, and the interface of a reader."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from agentweir.events.memory import Conversation, Memories
from agentweir.events.model import Event
from agentweir.events.speakers import Marker

Object = dict[str, Any]


class Context(Struct, gc=False):
    """What a record's surroundings say of its events.

    The session, agent and time come from wrappers or Kafka, for events that lack their own.
    """

    memories: Memories
    read_inner: Callable[[Any, Context], list[Event] | None]
    """The events of a record within this one, or None if it is in no known format."""
    stream: str
    session_id: str = ""
    agent_id: str = ""
    time: object = None
    depth: int = 0
    user_id: str = ""
    server: str = ""
    connection_id: str = ""
    """Tells apart the MCP connections of one session, each of which numbers its own requests."""
    missing: list[str] = []
    """Says which text the record only points to. Every copy of a context shares this list."""

    def copy(self) -> Context:
        return replace(self)

    @property
    def conversation(self) -> Conversation:
        return Conversation(self.stream, self.session_id)


class LogFormat(NamedTuple):
    name: str
    recognises: Callable[[Object], bool]
    read: Callable[[Object, Context], list[Event]]
    """Must take any JSON object, however mangled, without raising.

    It may put a record's labels on the context, for the events that the sweep adds.
    """
    is_payload: bool = False
    """Written by the party under watch and not by a logger, so its own time is not trusted."""
    is_swept: bool = True
    """False if ``read`` itself sweeps the record for the strings that it did not take."""
    markers: Sequence[Marker] = ()
    """Those of its producer. They count in every format, since its prompts come by other routes."""
