"""A span or log record, in one shape for OTLP and for the tracers that have their own exports."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from agentweir.events.context import Object
from agentweir.events.formats import otel_keys as keys
from agentweir.events.json_values import as_object, as_text, embedded, json_within, lower_case

_LONGEST_METADATA = 16_384


class SpanEvent(NamedTuple):
    name: str
    attributes: Object
    path: str


class TraceSpan(Struct, gc=False):
    path: str
    attributes: Object
    name: str = ""
    trace_id: str = ""
    span_id: str = ""
    parent_id: str = ""
    start: object = None
    end: object = None
    side: str = ""
    """Client, server or internal. Both ends of a call can report it."""
    error: str = ""
    failed: bool | None = None
    """What its status says."""
    events: Sequence[SpanEvent] = ()
    is_log: bool = False
    body: Any = None
    resource: Object = {}
    """The attributes that it shares with other spans."""
    resource_labels: Object = {}
    """Those of them that name a session, an agent or a user."""
    rest: Object = {}
    """What is swept for text that was not read, by its place below ``path``."""
    places: Mapping[str, str] | None = None
    """Where an export keeps each attribute, below ``path``. Any other is under the key ""."""

    kind: str = ""
    """In its instrumentation's own word, such as ``tool`` or ``generation``."""

    def __post_init__(self) -> None:
        kinds = [lower_case(self.attributes[key]) for key in keys.KIND if key in self.attributes]
        tools = [kind for kind in kinds if kind in keys.TOOL_KINDS]
        self.kind = (tools or kinds or [""])[0]

    def pointer(self, key: str) -> str:
        if self.places is None:
            return f"{self.path}/attributes/{key}"
        return f"{self.path}/{self.places.get(key) or self.places['']}"

    @property
    def source(self) -> str:
        """Tells apart the instrumentations that may each report the same conversation."""
        return (
            f"{'logs' if self.is_log else 'spans'} {'openinference.span.kind' in self.attributes}"
        )

    def labels(self) -> Object:
        """The attributes with the resource's labels, and those that a framework packed as JSON."""
        if (packed := self.attributes.get(keys.METADATA)) is None:
            return self.resource_labels | self.attributes
        if type(packed) is str and len(packed) <= _LONGEST_METADATA:
            packed = embedded(packed)
        own = {f"{keys.METADATA}.{key}": value for key, value in as_object(packed).items()}
        return self.resource_labels | own | self.attributes


def label_of(labels: Object, names: Sequence[str]) -> str:
    """The first of these labels that is set. Langfuse writes its metadata with JSON's quotes."""
    for name in filter(labels.__contains__, names):
        if text := as_text(labels[name]):
            return as_text(json_within(text)) if name.startswith("langfuse.") else text
    return ""
