"""Sends messages to a topic, and says for each whether Kafka has it."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, Self, TypeVar

from aiokafka import AIOKafkaProducer, errors

from agentweir.base.retry import Retry
from agentweir.kafka.clients import (
    StreamError,
    client_options,
    fitting_message_bytes,
    is_outage,
)
from agentweir.kafka.request_limit import Receipt, RequestLimit
from agentweir.settings import Settings

log = logging.getLogger(__name__)
T = TypeVar("T")

TOO_LARGE = (errors.MessageSizeTooLargeError, errors.RecordListTooLargeError)
"""The refusals that a smaller message would not meet."""
# Far above the usual limit of a topic, so that the broker decides what is too large.
_LARGEST_REQUEST_BYTES = 64 << 20
# The most that Kafka's framing adds to a message in a batch of its own, and to each header.
_MESSAGE_FRAMING_BYTES, _HEADER_FRAMING_BYTES = 128, 10


class KafkaMessage(NamedTuple):
    value: bytes | None
    key: bytes | None = None
    partition: int | None = None
    headers: list[tuple[str, bytes | None]] | None = None

    def size(self) -> int:
        """The most that it adds to a request, before compression."""
        headers = sum(
            len(name.encode()) + len(value or b"") + _HEADER_FRAMING_BYTES
            for name, value in self.headers or ()
        )
        return len(self.key or b"") + len(self.value or b"") + headers + _MESSAGE_FRAMING_BYTES


class Publisher:
    """Delivers at least once.

    ``publish`` waits out outages. A caller that has to act on one itself uses ``enqueue`` and
    ``confirm``.
    """

    def __init__(
        self, settings: Settings, topic: str, *, batch_bytes: int = 16 << 10, compress: bool = False
    ) -> None:
        """Needs a running event loop. ``compress`` applies the setting ``kafka_compression``."""
        self.topic = topic
        codec = settings.kafka_compression if compress else "none"
        # Not idempotent: aiokafka's sequence numbers do not recover from a refused batch.
        self._producer = AIOKafkaProducer(
            **client_options(settings),
            acks="all",
            compression_type=None if codec == "none" else codec,
            max_request_size=max(_LARGEST_REQUEST_BYTES, fitting_message_bytes(settings)),
            max_batch_size=batch_bytes,
        )
        most = settings.kafka_max_request_bytes
        self._limit = RequestLimit(most) if most else None

    async def start(self) -> None:
        await self._producer.start()

    async def stop(self) -> None:
        await self._producer.stop()

    async def __aenter__(self) -> Self:
        try:
            await self.start()
        except BaseException:
            await self.stop()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.stop()

    async def partitions(self) -> list[int]:
        return sorted(await self._producer.partitions_for(self.topic))

    async def publish(self, messages: Sequence[KafkaMessage]) -> None:
        """Returns once Kafka has them all. Raises StreamError if it refuses one."""
        for refusal in (await self.publish_acceptable(messages)).values():
            raise self._refused(refusal) from refusal

    async def publish_acceptable(
        self, messages: Sequence[KafkaMessage]
    ) -> dict[int, errors.KafkaError]:
        """Returns once Kafka has taken or refused each, with the refusals by their index."""
        waiting, refusals = dict(enumerate(messages)), {}

        async def attempt() -> None:
            receipts = {}
            for index, message in waiting.items():
                receipts[index] = receipt = await self.enqueue(message)
                # With the broker away, each further one would wait for a timeout of its own.
                if receipt.done() and _stops_every_message(receipt.exception()):
                    break
            await asyncio.gather(*receipts.values(), return_exceptions=True)
            # Those that Kafka has come first, so that an outage does not send them again.
            for index in sorted(receipts, key=lambda i: receipts[i].exception() is not None):
                if refusal := await self.confirm(waiting[index], receipts[index]):
                    refusals[index] = refusal
                del waiting[index]

        await self.through_outages(attempt)
        return refusals

    async def enqueue(self, message: KafkaMessage) -> Receipt:
        """Hands a message to the client, without waiting for the broker."""
        receipt: Receipt
        try:
            send = partial(self._producer.send, self.topic, **message._asdict())
            receipt = await self._within_limit([message], send)
        except errors.KafkaError as error:
            receipt = asyncio.get_running_loop().create_future()
            receipt.set_exception(error)
        return receipt

    async def confirm(self, message: KafkaMessage, receipt: Receipt) -> errors.KafkaError | None:
        """None once Kafka has the message, or why it refuses it. An outage is raised."""
        if await _refusal_in(receipt) is None:
            return None
        # Kafka refuses a whole batch at once, and the fault may be a neighbour's.
        await self._producer.flush()
        return await _refusal_in(await self.enqueue(message))

    async def append(self, partition: int, messages: Sequence[KafkaMessage]) -> int:
        """Tries once to write messages that fit one batch. Returns the offset of the last."""
        batch, stamp = self._producer.create_batch(), int(time.time() * 1000)
        for message in messages:
            headers = message.headers or []
            batch.append(key=message.key, value=message.value, timestamp=stamp, headers=headers)
        send = partial(self._producer.send_batch, batch, self.topic, partition=partition)
        written: Any = await (await self._within_limit(messages, send))
        return int(written.offset) + len(messages) - 1

    async def through_outages(self, attempt: Callable[[], Awaitable[T]]) -> T:
        """Repeats the attempt while Kafka is away. Raises StreamError for any other refusal."""

        def warn(error: Exception, seconds: float) -> None:
            log.warning("%s: %s; trying again in %.1f s", self.topic, error, seconds)

        try:
            return await Retry(errors.KafkaError, is_outage, on_retry=warn).call_async(attempt)
        except errors.KafkaError as error:
            raise self._refused(error) from error

    def _within_limit(
        self, messages: Sequence[KafkaMessage], send: Callable[[], Awaitable[Receipt]]
    ) -> Awaitable[Receipt]:
        if self._limit is None:
            return send()
        return self._limit.admit(sum(message.size() for message in messages), send)

    def _refused(self, error: errors.KafkaError) -> StreamError:
        return StreamError(f"the topic {self.topic!r} refuses a message: {error}")


async def _refusal_in(receipt: Receipt) -> errors.KafkaError | None:
    try:
        await receipt
    except errors.KafkaError as error:
        if _stops_every_message(error):
            raise
        return error
    return None


def _stops_every_message(error: BaseException | None) -> bool:
    is_forbidden = isinstance(error, errors.TopicAuthorizationFailedError)
    return is_forbidden or (isinstance(error, errors.KafkaError) and is_outage(error))
