"""A tool call, taken apart."""

from typing import NamedTuple

from msgspec import Struct

from agentweir.events.calls.vocabulary import CallClass, Hazard


class Argument(NamedTuple):
    name: str
    """The key that it is under. The items of a list all have the list's."""
    text: str


class Destination(NamedTuple):
    value: str
    """An e-mail address or a host, in lower case."""
    argument: Argument
    written: str


class Culprit(NamedTuple):
    script: str
    start: int
    end: int


class Call(Struct, gc=False):
    arguments: list[Argument]
    classes: tuple[CallClass, ...] = ()
    """Empty if nothing says what the tool does."""
    destinations: list[Destination] = []
    commands: list[str] | None = None
    """Of a shell: each simple command that does more than read."""
    hazards: tuple[Hazard, ...] = ()
    culprits: dict[Hazard, Culprit] | None = None
    """Of a shell: the pipeline in which each hazard arises."""
