"""Sends records that could not be read to the dead-letter topic, so that none is lost unseen."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Sequence

from aiokafka import errors

from agentweir.base.retry import backoff_delays
from agentweir.kafka.clients import StreamError, enqueue, is_outage, new_producer
from agentweir.settings import Settings
from agentweir.worker.batch import DeadLetter

log = logging.getLogger(__name__)

SOURCE = "agentweir.source"
REASON = "agentweir.reason"
TIMESTAMP = "agentweir.timestamp"
OMITTED_BYTES = "agentweir.omitted_bytes"

_LONGEST_REASON = 300
_TOO_LARGE = (errors.MessageSizeTooLargeError, errors.RecordListTooLargeError)


class DeadLetterTopic:
    def __init__(self, settings: Settings) -> None:
        self._topic = settings.dead_letter_topic
        self._only_pointers = settings.evidence == "references"
        self._producer = new_producer(settings)

    async def start(self) -> None:
        await self._producer.start()

    async def stop(self) -> None:
        await self._producer.stop()

    async def send(self, letters: Sequence[DeadLetter]) -> None:
        """Returns once the broker has acknowledged each letter, or a pointer in its place."""
        receipts = [
            await self._enqueue(letter, as_pointer=self._only_pointers) for letter in letters
        ]
        outcomes = await asyncio.gather(*receipts, return_exceptions=True)
        for letter, outcome in zip(letters, outcomes, strict=True):
            # Kafka refuses a whole batch at once, which says little about any one letter.
            if isinstance(outcome, BaseException):
                await self._send_alone(letter)

    async def _send_alone(self, letter: DeadLetter) -> None:
        as_pointer = self._only_pointers
        for delay in backoff_delays():
            try:
                await (await self._enqueue(letter, as_pointer=as_pointer))
                return
            except errors.KafkaError as error:
                if isinstance(error, _TOO_LARGE) and not as_pointer:
                    log.warning("%s is too large for a dead letter", letter.record.source)
                    as_pointer = True
                elif is_outage(error):
                    log.warning("%s: %s; trying again in %.1f s", self._topic, error, delay)
                    await asyncio.sleep(delay)
                else:
                    raise StreamError(
                        f"the topic {self._topic!r} refuses the dead letter for "
                        f"{letter.record.source}: {error}"
                    ) from error

    async def _enqueue(self, letter: DeadLetter, *, as_pointer: bool) -> asyncio.Future[object]:
        record = letter.record
        headers: list[tuple[str, bytes | None]] = [
            (SOURCE, record.source.encode()),
            # A reason can quote the record, and people print headers on terminals.
            (REASON, letter.reason[:_LONGEST_REASON].encode("unicode_escape")),
        ]
        # Not as the letter's own time, by which an old record's letter would expire at once.
        if record.timestamp_ms is not None:
            headers.append((TIMESTAMP, b"%d" % record.timestamp_ms))
        if as_pointer:
            key, value = None, b""
            headers.append((OMITTED_BYTES, b"%d" % len(record.data)))
        else:
            key, value = record.key, record.data
            # A producer must not be able to forge an origin.
            headers += [header for header in record.headers if not is_ours(header[0])]
        return await enqueue(self._producer, self._topic, value, key=key, headers=headers)


def is_ours(header_name: str) -> bool:
    return header_name.startswith("agentweir.")
