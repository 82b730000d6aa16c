"""What a reader may know beyond the value in front of it, and the interface of a reader."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple

from agentweir.events.model import Event

Object = dict[str, Any]


class Memory:
    """Short texts from earlier records, the oldest forgotten first."""

    def __init__(self, entries: int, longest: int) -> None:
        self._texts: OrderedDict[int, str] = OrderedDict()
        self._entries = entries
        self._longest = longest

    def put(self, key: Hashable, text: str) -> None:
        # Keys come from logs and can be of any size, so only their hashes are kept.
        self._texts[hash(key)] = text[-self._longest :]
        self._texts.move_to_end(hash(key))
        if len(self._texts) > self._entries:
            self._texts.popitem(last=False)

    def get(self, key: Hashable) -> str:
        return self._texts.get(hash(key), "")

    def take(self, key: Hashable) -> str:
        return self._texts.pop(hash(key), "")


@dataclass(slots=True)
class Context:
    """What a record's surroundings say of its events.

    The session, agent and time come from wrappers or Kafka, for events that lack their own.
    """

    tool_names: Memory
    stream_tails: Memory
    read_inner: Callable[[Any, Context], list[Event] | None]
    """The events of a record within this one, or None if it is in no known format."""
    stream: str
    session_id: str = ""
    agent_id: str = ""
    time: object = None
    depth: int = 0

    @property
    def connection(self) -> str:
        """The scope within which a request's id names its response."""
        return self.session_id or self.stream


class LogFormat(NamedTuple):
    name: str
    recognises: Callable[[Object], bool]
    read: Callable[[Object, Context], list[Event]]
    """Must take any JSON object, however mangled, without raising."""
