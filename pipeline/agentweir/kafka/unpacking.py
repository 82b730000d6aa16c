"""Turns the bytes that Kafka sent for one partition into messages, in small steps.

A small batch goes to aiokafka's compiled parser. A large one, or one that this parser refuses, is
parsed here as it is decompressed. Kafka's documentation has the layout, under "Message Format".
"""

import struct
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from enum import Enum, auto
from typing import Any

from aiokafka.record.default_records import DefaultRecordBatch
from aiokafka.record.legacy_records import LegacyRecordBatch
from aiokafka.record.util import decode_varint_py as decode_varint

from agentweir.events.model import too_large
from agentweir.kafka.compression import CODECS, Chunks
from agentweir.kafka.records import ENVELOPE_BYTES, Headers, Message

MOST_HEADERS = 10_000

_SMALL_BATCH_BYTES = 1 << 20
_COST_OF_A_HEADER = 150
_TOO_MANY_HEADERS = f"has more than {MOST_HEADERS:,} headers"

_LENGTH = struct.Struct(">8xi")
_MAGIC_AT = 16
_CODEC_AT = 22
_COUNT_AT = 57
_RECORDS_AT = 61
_LONGEST_RECORD_START = 32
_ABORT_MARKER = b"\0\0\0\0"


class Signal(Enum):
    PAUSE = auto()
    """Some work is done, and there is no message yet."""
    LARGE_BATCH = auto()
    """The steps from here to the batch's end take more memory."""


UnpackingStep = Message | Signal | int
"""A number ends a batch, and is the offset that follows it."""


class DamagedBatchError(Exception):
    """A batch is not as its producer sent it, or is of a kind that this release does not know."""


def unpack(
    data: bytes, offset: int, aborted: Sequence[tuple[int, int]], max_bytes: int
) -> Iterator[UnpackingStep]:
    """Yields the committed messages from ``offset`` on.

    ``aborted`` has the producer id and first offset of each aborted transaction.
    """
    upcoming = sorted(aborted, key=lambda transaction: -transaction[1])
    aborting: set[int] = set()
    for raw in _whole_batches(data):
        batch = _checked(raw)
        while upcoming and upcoming[-1][1] < batch.next_offset:
            aborting.add(upcoming.pop()[0])
        if batch.is_control_batch:
            if any(marker.key == _ABORT_MARKER for marker in batch):
                aborting.discard(batch.producer_id)
        elif raw[_MAGIC_AT] < 2:
            yield from _old_messages(batch, offset, max_bytes)
        elif not (batch.is_transactional and batch.producer_id in aborting):
            yield from _messages(batch, raw, offset, max_bytes)
        yield batch.next_offset


def _whole_batches(data: bytes) -> Iterator[memoryview]:
    """Yields each batch but a last one that the broker has cut short."""
    view, start = memoryview(data), 0
    while start + _LENGTH.size <= len(data):
        end = start + _LENGTH.size + max(_LENGTH.unpack_from(data, start)[0], 0)
        if end > len(data):
            return
        yield view[start:end]
        start = end


def _checked(raw: memoryview) -> Any:
    magic = raw[_MAGIC_AT] if len(raw) > _CODEC_AT else None
    if magic == 2 and len(raw) >= _RECORDS_AT:
        batch = DefaultRecordBatch(raw)
    elif magic in (0, 1):
        batch = LegacyRecordBatch(raw, magic)
    else:
        raise DamagedBatchError("unknown format")
    if not batch.validate_crc():
        raise DamagedBatchError("wrong checksum")
    if magic == 2 and batch.compression_type not in CODECS:
        raise DamagedBatchError("unknown compression")
    return batch


def _old_messages(batch: Any, offset: int, max_bytes: int) -> Iterator[Message]:
    """Unpacks the format from before Kafka 0.11, all at once. Kafka 3 and later never write it."""
    try:
        yield from (_message(record, max_bytes) for record in batch if record.offset >= offset)
    except Exception as error:
        raise DamagedBatchError(type(error).__name__) from error


def _messages(batch: Any, raw: memoryview, offset: int, max_bytes: int) -> Iterator[UnpackingStep]:
    # Each parser and decompressor has errors of its own. The second parser names the cause.
    with suppress(Exception):
        is_plain = not batch.compression_type and len(raw) <= _SMALL_BATCH_BYTES
        small = batch if is_plain else (yield from _decompressed_if_small(batch, raw))
        if small is not None:
            for record in small:
                if record.offset >= offset:
                    offset = record.offset + 1
                    yield _message(record, max_bytes)
            return
    small = record = None
    yield Signal.LARGE_BATCH
    try:
        for step in _BatchParser(batch, raw, max_bytes).steps():
            if not isinstance(step, Message):
                yield step
            elif step.offset >= offset:
                offset = step.offset + 1
                yield step
        return
    except Exception as error:
        fault = f"its Kafka batch cannot be unpacked: {error}"
    # The checksum is right, so the producer sent this, and another fetch would bring the same.
    for unread in range(max(offset, batch.base_offset), batch.next_offset):
        yield Message(unread, batch.max_timestamp, fault=fault)


def _decompressed_if_small(batch: Any, raw: memoryview) -> Generator[Signal, None, Any]:
    """Returns the batch as if it had been sent without compression, or None if it is large."""
    plain = bytearray(raw[:_RECORDS_AT])
    plain[_CODEC_AT] &= ~batch.CODEC_MASK
    for chunk in CODECS[batch.compression_type](raw[_RECORDS_AT:]):
        plain += chunk
        if len(plain) > _SMALL_BATCH_BYTES:
            return None
        if not chunk:
            yield Signal.PAUSE
    return DefaultRecordBatch(plain)


def _message(record: Any, max_bytes: int) -> Message:
    """Makes a message of a record from either parser, and applies the limits."""
    key, value, headers = record.key, record.value, record.headers
    value_bytes = len(value or b"")
    if value_bytes > max_bytes or len(headers) > MOST_HEADERS:
        fault = too_large(max_bytes) if value_bytes > max_bytes else _TOO_MANY_HEADERS
        return Message(record.offset, record.timestamp, fault=fault, omitted_bytes=value_bytes)
    size = value_bytes + len(key or b"")
    for name, content in headers:
        size += len(name) + len(content or b"") + _COST_OF_A_HEADER
    return Message(record.offset, record.timestamp, key, value, tuple(headers), size)


class _BatchParser:
    """Parses one batch, and holds no more of it than one record of a legal size."""

    def __init__(self, batch: Any, raw: memoryview, max_bytes: int) -> None:
        self._batch = batch
        self._count = int.from_bytes(raw[_COUNT_AT:_RECORDS_AT])
        self._max_bytes = max_bytes
        self._chunks: Chunks = CODECS[batch.compression_type](raw[_RECORDS_AT:])
        self._buffer = bytearray()
        self._position = 0
        self._end_reason = "it ends before its last record"

    def steps(self) -> Iterator[Message | Signal]:
        batch = self._batch
        for _ in range(self._count):
            if len(self._buffer) - self._position < _LONGEST_RECORD_START:
                yield from self._fill_numbers()
            length = self._number()
            start = self._position
            self._position += 1  # The attributes, which are unused.
            timestamp = batch.first_timestamp + self._number()
            if batch.timestamp_type:  # The broker's time.
                timestamp = batch.max_timestamp
            offset = batch.base_offset + self._number()
            message = Message(offset, None if timestamp == -1 else timestamp)
            rest = length - (self._position - start)
            if length > self._max_bytes + ENVELOPE_BYTES:
                yield from self._omit(message, rest)
            else:
                yield from self._fill(rest)
                message = self._read(message, rest)
            yield message

    def _read(self, message: Message, size: int) -> Message:
        end = self._position + size
        message.key, message.value = self._bytes(), self._bytes()
        # One more than the limit is enough to have the record refused.
        count = min(self._number(), MOST_HEADERS + 1)
        message.headers = self._headers(count)
        if self._position != end and count <= MOST_HEADERS:
            raise ValueError("a record is not as long as it says")
        del self._buffer[:end]
        self._position = 0
        return _message(message, self._max_bytes)

    def _headers(self, count: int) -> Headers:
        return [
            ((self._bytes() or b"").decode(errors="replace"), self._bytes()) for _ in range(count)
        ]

    def _omit(self, message: Message, size: int) -> Iterator[Signal]:
        """Passes over a record, and notes only the size of its value."""
        start = self._position
        key_bytes = max(self._number(), 0)
        size -= self._position - start + key_bytes
        yield from self._skip(key_bytes)
        yield from self._fill_numbers()
        start = self._position
        message.fault, message.omitted_bytes = too_large(self._max_bytes), max(self._number(), 0)
        yield from self._skip(size - (self._position - start))

    def _number(self) -> int:
        try:
            number, self._position = decode_varint(self._buffer, self._position)
        except IndexError:
            raise ValueError(self._end_reason) from None
        return int(number)

    def _bytes(self) -> bytes | None:
        if (size := self._number()) < 0:
            return None
        self._position += size
        return bytes(memoryview(self._buffer)[self._position - size : self._position])

    def _fill_numbers(self) -> Iterator[Signal]:
        """Reads ahead by a few numbers. A short last record has fewer, and junk may follow it."""
        try:
            yield from self._fill(_LONGEST_RECORD_START)
        except Exception as error:
            self._end_reason = str(error)

    def _fill(self, size: int) -> Iterator[Signal]:
        while len(self._buffer) - self._position < size:
            self._buffer += self._next_chunk()
            yield Signal.PAUSE

    def _skip(self, size: int) -> Iterator[Signal]:
        self._position += max(size, 0)
        while self._position > len(self._buffer):
            self._position -= len(self._buffer)
            self._buffer = bytearray(self._next_chunk())
            yield Signal.PAUSE

    def _next_chunk(self) -> bytes | memoryview:
        if (chunk := next(self._chunks, None)) is None:
            raise ValueError(self._end_reason)
        return chunk
