"""Sends records to a topic as they are, keeping each session on one partition."""

from __future__ import annotations

import asyncio
import contextlib
import queue
import zlib
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import orjson
from aiokafka import errors

from agentweir.events.model import Record
from agentweir.events.reader import RecordReader
from agentweir.kafka.clients import (
    StreamError,
    enqueue,
    explaining_kafka_errors,
    is_outage,
    new_producer,
)
from agentweir.settings import Settings

_RECORDS_READ_AHEAD = 500
_IDLE_SECONDS = 0.005

OnFailure = Callable[[Record, str], None]


@dataclass(slots=True)
class Produced:
    sent: int = 0
    failed: int = 0


def produce(
    records: Iterable[Record], settings: Settings, topic: str, on_failure: OnFailure
) -> Produced:
    """Goes on after a record that is unreadable or refused, but not after losing Kafka."""
    # Reading can block, as on `tail -f`, while earlier records still have to go out.
    waiting: queue.Queue[Record | None] = queue.Queue(_RECORDS_READ_AHEAD)

    async def send() -> Produced:
        return await _RecordProducer(settings, topic, on_failure).send_all(waiting)

    with explaining_kafka_errors(settings), ThreadPoolExecutor(1) as thread:
        sending = thread.submit(asyncio.run, send())

        def hand_over(record: Record | None) -> bool:
            while not sending.done():
                with contextlib.suppress(queue.Full):
                    waiting.put(record, timeout=0.1)
                    return True
            return False

        try:
            for record in records:
                if not hand_over(record):
                    break
        finally:
            hand_over(None)
        return sending.result()


def session_key(data: bytes) -> bytes | None:
    """None without a session id: the worker would read any other key as one."""
    try:
        document = orjson.loads(data)
    except orjson.JSONDecodeError:
        return None
    if isinstance(document, dict):
        for name in ("session_id", "sessionId"):
            session = document.get(name)
            if type(session) in (str, int) and session != "":
                return str(session).encode()
    return None


class _RecordProducer:
    def __init__(self, settings: Settings, topic: str, on_failure: OnFailure) -> None:
        self._producer = new_producer(settings)
        self._topic = topic
        self._on_failure = on_failure
        self._partitions: list[int] = []
        self._unconfirmed: deque[tuple[Record, asyncio.Future[object]]] = deque()
        self._counts = Produced()

    async def send_all(self, waiting: queue.Queue[Record | None]) -> Produced:
        try:
            await self._producer.start()
            self._partitions = sorted(await self._producer.partitions_for(self._topic))
            while record := await self._next(waiting):
                if record.fault:
                    self._fail(record, record.fault)
                else:
                    self._unconfirmed.append((record, await self._enqueue(record)))
            while self._unconfirmed:
                await self._confirm_oldest()
        finally:
            await self._producer.stop()
        return self._counts

    async def _next(self, waiting: queue.Queue[Record | None]) -> Record | None:
        while True:
            while self._unconfirmed and self._unconfirmed[0][1].done():
                await self._confirm_oldest()
            try:
                return waiting.get_nowait()
            except queue.Empty:
                await asyncio.sleep(_IDLE_SECONDS)

    async def _enqueue(self, record: Record) -> asyncio.Future[object]:
        key, partition = session_key(record.data), None
        if key is None and RecordReader.uses_memory(record):
            # A result or a streamed fragment is understood through the records before it.
            stream = zlib.crc32(record.stream.encode(errors="replace"))
            partition = self._partitions[stream % len(self._partitions)]
        return await enqueue(self._producer, self._topic, record.data, key=key, partition=partition)

    async def _confirm_oldest(self) -> None:
        record, receipt = self._unconfirmed.popleft()
        refusal = await self._refusal(record, receipt)
        if refusal:
            # Kafka refuses a whole batch at once, and the fault may be a neighbour's.
            await self._producer.flush()
            refusal = await self._refusal(record, await self._enqueue(record))
        if refusal:
            self._fail(record, f"refused by Kafka ({len(record.data):,} bytes): {refusal}")
        else:
            self._counts.sent += 1

    async def _refusal(self, record: Record, receipt: asyncio.Future[object]) -> str:
        try:
            await receipt
        except errors.KafkaError as error:
            if is_outage(error) or isinstance(error, errors.TopicAuthorizationFailedError):
                raise StreamError(
                    f"{record.source}: {error}. This record and later ones may not be in Kafka."
                ) from error
            return type(error).__name__
        return ""

    def _fail(self, record: Record, reason: str) -> None:
        self._counts.failed += 1
        self._on_failure(record, reason)
