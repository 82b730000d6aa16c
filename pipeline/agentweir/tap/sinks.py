"""Delivers a buffer in order, in a thread that lasts as long as the process."""

from __future__ import annotations

import asyncio
import os
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from agentweir.settings import Settings
from agentweir.tap.buffer import TapBuffer

Warn = Callable[[str], None]

_RETRY_SECONDS = 1


def to_file(buffer: TapBuffer, path: Path, warn: Warn) -> None:
    while records := buffer.oldest():
        # A write that failed may have left half a line.
        lines = b"\n" * bool(buffer.last_error) + b"\n".join(records) + b"\n"
        try:
            # One appending write, so that several taps can share a file.
            with open(path, "ab", buffering=0, opener=_private) as file:
                if file.write(lines) < len(lines):
                    raise OSError(0, "the disk is full")
        except OSError as error:
            _note(buffer, f"cannot write {path}: {error.strerror}", warn)
            time.sleep(_RETRY_SECONDS)
        else:
            for _ in records:
                buffer.settle()


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def to_kafka(buffer: TapBuffer, settings: Settings, topic: str, warn: Warn) -> None:
    # Imported here, so that the server is already running meanwhile.
    from aiokafka import errors

    from agentweir.base import logs
    from agentweir.kafka import clients

    async def refusal_in(receipt: asyncio.Future[object]) -> str:
        try:
            await receipt
        except errors.KafkaError as error:
            if clients.is_outage(error):
                raise
            return f"refused by Kafka: {type(error).__name__}"
        return ""

    async def deliver() -> None:
        await clients.ensure_topics(settings, [topic])
        producer = clients.new_producer(settings)
        send = partial(clients.enqueue, producer, topic, key=buffer.connection.encode())
        try:
            await producer.start()
            while True:
                records = await asyncio.to_thread(buffer.oldest, _RETRY_SECONDS)
                for record, receipt in [(record, await send(record)) for record in records]:
                    if refusal := await refusal_in(receipt):
                        # Kafka refuses a whole batch at once, and the fault may be a neighbour's.
                        await producer.flush()
                        refusal = await refusal_in(await send(record))
                    if refusal and refusal not in buffer.lost:
                        warn(f"a message of {len(record):,} bytes was {refusal}")
                    buffer.settle(refusal)
        finally:
            await producer.stop()

    logs.silence_libraries()
    while True:
        try:
            asyncio.run(deliver())
        except Exception:
            # Whatever the client raises, this thread must live to try again.
            _note(buffer, f"cannot deliver to {topic} on Kafka at {','.join(settings.kafka)}", warn)
            time.sleep(_RETRY_SECONDS)


def _note(buffer: TapBuffer, error: str, warn: Warn) -> None:
    if error != buffer.last_error:
        buffer.last_error = error
        warn(f"{error}; holding messages and trying again")
