"""Sends records that could not be read to the dead-letter topic, so that none is lost unseen."""

import logging
from collections.abc import Sequence

from agentweir.kafka.clients import StreamError
from agentweir.kafka.publisher import TOO_LARGE, KafkaMessage, Publisher
from agentweir.kafka.records import OmittedRecord
from agentweir.settings import Settings
from agentweir.worker.batch import Batch, DeadLetter
from agentweir.worker.delivery import Sink
from agentweir.worker.telemetry.metrics import Metrics

log = logging.getLogger(__name__)

SOURCE = "agentweir.source"
REASON = "agentweir.reason"
TIMESTAMP = "agentweir.timestamp"
OMITTED_BYTES = "agentweir.omitted_bytes"

_LONGEST_REASON = 300


class DeadLetterSink(Sink):
    def __init__(self, settings: Settings, metrics: Metrics) -> None:
        self._only_pointers = settings.evidence == "references"
        self._publisher = Publisher(settings, settings.dead_letter_topic, compress=True)
        self._metrics = metrics

    async def start(self) -> None:
        await self._publisher.start()

    async def stop(self) -> None:
        await self._publisher.stop()

    async def write(self, batch: Batch) -> None:
        """Returns once the broker has acknowledged each letter, or a pointer in its place."""
        if batch.dead_letters:
            await self._send(batch.dead_letters, as_pointers=self._only_pointers)
            self._metrics.dead_letters.inc(len(batch.dead_letters))

    async def _send(self, letters: Sequence[DeadLetter], *, as_pointers: bool) -> None:
        messages = [_message(letter, as_pointer=as_pointers) for letter in letters]
        refusals = await self._publisher.publish_acceptable(messages)
        for index, error in refusals.items():
            source = letters[index].record.source
            if as_pointers or not isinstance(error, TOO_LARGE):
                raise StreamError(
                    f"the topic {self._publisher.topic!r} refuses the dead letter for "
                    f"{source}: {error}"
                ) from error
            log.warning("%s is too large for a dead letter", source)
        if refusals:
            await self._send([letters[index] for index in refusals], as_pointers=True)


def _message(letter: DeadLetter, *, as_pointer: bool) -> KafkaMessage:
    record = letter.record
    headers: list[tuple[str, bytes | None]] = [
        (SOURCE, record.source.encode()),
        # A reason can quote the record, and people print headers on terminals.
        (REASON, letter.reason[:_LONGEST_REASON].encode("unicode_escape")),
    ]
    # Not as the letter's own time, by which an old record's letter would expire at once.
    if record.timestamp_ms is not None:
        headers.append((TIMESTAMP, b"%d" % record.timestamp_ms))
    if as_pointer or isinstance(record, OmittedRecord):
        key, value = None, b""
        size = record.omitted_bytes if isinstance(record, OmittedRecord) else len(record.data)
        headers.append((OMITTED_BYTES, b"%d" % size))
    else:
        key, value = record.key, record.data
        # A producer must not be able to forge an origin.
        headers += [header for header in record.headers if not is_ours(header[0])]
    return KafkaMessage(value, key, headers=headers)


def is_ours(header_name: str) -> bool:
    return header_name.startswith("agentweir.")
