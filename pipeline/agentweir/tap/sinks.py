"""Delivers a buffer in order, in a thread that lasts as long as the process."""

import asyncio
import os
from collections.abc import Callable
from pathlib import Path

from agentweir.base.errors import AgentweirError
from agentweir.base.retry import Retry
from agentweir.settings import Settings
from agentweir.tap.buffer import TapBuffer

Warn = Callable[[str], None]

_RETRY_SECONDS = 1


def to_file(buffer: TapBuffer, path: Path, warn: Warn) -> None:
    def deliver() -> None:
        while records := buffer.oldest():
            # A write that failed may have left half a line.
            lines = b"\n" * bool(buffer.last_error)
            lines += b"".join(record.data + b"\n" for record in records)
            # One appending write, so that several taps can share a file.
            with open(path, "ab", buffering=0, opener=_private) as file:
                if file.write(lines) < len(lines):
                    raise OSError(0, "the disk is full")
            for _ in records:
                buffer.settle()

    def note(error: OSError, seconds: float) -> None:
        _note(buffer, f"cannot write {path}: {error.strerror}", warn)

    Retry(OSError, wait=lambda _: _RETRY_SECONDS, on_retry=note).call(deliver)


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def to_kafka(buffer: TapBuffer, settings: Settings, topic: str, warn: Warn) -> None:
    # Imported here, so that the server is already running meanwhile.
    from agentweir.base import logs
    from agentweir.kafka.clients import ensure_topics
    from agentweir.kafka.publisher import KafkaMessage, Publisher

    async def deliver() -> None:
        await ensure_topics(settings.model_copy(update={"topics": [topic]}), [topic])
        async with Publisher(settings, topic, compress=True) as publisher:
            while True:
                records = await asyncio.to_thread(buffer.oldest, _RETRY_SECONDS)
                messages = [KafkaMessage(data, session.encode()) for session, data in records]
                receipts = [await publisher.enqueue(message) for message in messages]
                for record, message, receipt in zip(records, messages, receipts, strict=True):
                    refusal = await publisher.confirm(message, receipt)
                    reason = f"refused by Kafka: {type(refusal).__name__}" if refusal else ""
                    if reason and reason not in buffer.lost:
                        warn(f"a message of {len(record.data):,} bytes was {reason}")
                    buffer.settle(reason)

    def note(error: Exception, seconds: float) -> None:
        failure = f"cannot deliver to {topic} on Kafka at {','.join(settings.kafka)}"
        # A refused login will not mend itself, so its cause has to be told.
        cause = f" ({error})" if isinstance(error, AgentweirError) else ""
        _note(buffer, failure, warn, cause)

    logs.silence_libraries()
    # Whatever the client raises, this thread must live to try again.
    retry = Retry(Exception, wait=lambda _: _RETRY_SECONDS, on_retry=note)
    retry.call(lambda: asyncio.run(deliver()))


def _note(buffer: TapBuffer, error: str, warn: Warn, cause: str = "") -> None:
    if error != buffer.last_error:
        buffer.last_error = error
        warn(f"{error}{cause}; holding messages and trying again")
