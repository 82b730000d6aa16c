"""Kafka's messages as log records, and how many of them make a full batch."""

from collections.abc import Sequence
from dataclasses import dataclass

from aiokafka import TopicPartition

from agentweir.events.model import Record

FULL_BATCH_RECORDS = 5_000
FULL_BATCH_BYTES = 4 << 20
ENVELOPE_BYTES = 1 << 20
"""The room that a record of the largest size has for its key, its headers and Kafka's framing."""

Headers = Sequence[tuple[str, bytes | None]]


@dataclass(slots=True, repr=False)
class Message:
    offset: int
    timestamp: int | None
    key: bytes | None = None
    value: bytes | None = None
    headers: Headers = ()
    size: int = 0
    """Roughly the memory that its key, value and headers take."""
    fault: str = ""
    """Why it was left in Kafka. It then has no key, value or headers."""
    omitted_bytes: int = 0


class OmittedRecord(Record):
    """A broken record whose content was left in Kafka."""

    omitted_bytes: int = 0
    """The size of its value, or 0 if that is unknown."""


def stream_of(partition: TopicPartition) -> str:
    return f"kafka:{partition.topic}/{partition.partition}"


def as_records(partition: TopicPartition, messages: list[Message]) -> list[Record]:
    stream = stream_of(partition)
    return [
        _omitted(message, stream)
        if message.fault
        else Record(
            message.value or b"",
            f"{stream}/{message.offset}",
            stream,
            message.key,
            message.headers,
            message.timestamp,
        )
        for message in messages
    ]


def _omitted(message: Message, stream: str) -> OmittedRecord:
    return OmittedRecord(
        b"",
        f"{stream}/{message.offset}",
        stream,
        timestamp_ms=message.timestamp,
        fault=message.fault,
        omitted_bytes=message.omitted_bytes,
    )
