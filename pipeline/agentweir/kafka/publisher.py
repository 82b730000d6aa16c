"""Sends to Kafka until it has acknowledged."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple, TypeVar

from aiokafka import AIOKafkaProducer, errors

from agentweir.base.retry import backoff_delays
from agentweir.kafka.clients import StreamError, enqueue, is_outage

log = logging.getLogger(__name__)

T = TypeVar("T")


class KafkaMessage(NamedTuple):
    value: bytes
    key: bytes | None = None
    partition: int | None = None


async def through_outages(topic: str, attempt: Callable[[], Awaitable[T]]) -> T:
    """Raises only on a refusal that waiting cannot mend."""
    delays = backoff_delays()
    while True:
        try:
            return await attempt()
        except errors.KafkaError as error:
            if not is_outage(error):
                raise StreamError(f"the topic {topic!r} refuses a message: {error}") from error
            delay = next(delays)
            log.warning("%s: %s; trying again in %.1f s", topic, error, delay)
            await asyncio.sleep(delay)


async def send_all(
    producer: AIOKafkaProducer, topic: str, messages: Sequence[KafkaMessage]
) -> None:
    """At least once: after a failure, all of them are sent again."""

    async def attempt() -> None:
        receipts = []
        for value, key, partition in messages:
            receipts.append(await enqueue(producer, topic, value, key=key, partition=partition))
            # With the broker away, each further one would wait for a timeout of its own.
            if receipts[-1].done() and receipts[-1].exception():
                break
        for outcome in await asyncio.gather(*receipts, return_exceptions=True):
            if isinstance(outcome, BaseException):
                raise outcome

    await through_outages(topic, attempt)
