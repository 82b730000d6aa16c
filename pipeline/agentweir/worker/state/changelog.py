"""The table's changelog. It is written and read in batches, since Faust pays by the entry."""

import struct
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial

from aiokafka import TopicPartition

from agentweir.detect.across_events.shard import Entries, Entry
from agentweir.kafka.publisher import KafkaMessage, Publisher
from agentweir.kafka.ranges import RangeReader
from agentweir.kafka.records import Message
from agentweir.settings import Settings
from agentweir.worker.state.shard import LoggedShard
from agentweir.worker.state.topics import internal_name

# In a header, since a deletion has no value.
_ABOUT_NAME = "about"
_ABOUT = struct.Struct("<qdII")
"""The entry's version, when its group began, and its two owners."""

_BATCH_BYTES = 512 << 10
_FRAMING_BYTES = 150


class Changelog:
    def __init__(self, settings: Settings) -> None:
        """Needs a running event loop."""
        self._topic = internal_name(settings, "changelog")
        self._publisher = Publisher(settings, self._topic, batch_bytes=_BATCH_BYTES)
        self._reader = RangeReader(settings)

    async def start(self) -> None:
        await self._publisher.start()
        await self._reader.start()

    async def stop(self) -> None:
        await self._reader.stop()
        await self._publisher.stop()

    async def write(
        self, partition: int, shard: LoggedShard, entries: Entries, is_owner: Callable[[], bool]
    ) -> None:
        """Writes to Kafka and then to the shard, so a successor finds all that the shard held."""

        async def send(part: Entries) -> None:
            if not is_owner():
                return
            messages = [_message(group, entry) for group, entry in part.items()]
            last_offset = await self._publisher.append(partition, messages)
            if is_owner():
                shard.note_written(part, last_offset)

        for part in _parts(entries):
            await self._publisher.through_outages(partial(send, part))

    async def catch_up(self, shards: Mapping[int, LoggedShard]) -> None:
        """Reads into the shards what others have written since. No write may be under way."""
        ends = await self._reader.ends([TopicPartition(self._topic, number) for number in shards])
        for partition, end in ends.items():
            shard = shards[partition.partition]
            async for records in self._reader.read(partition, shard.offset + 1, end):
                restore(shard, records)
            shard.offset = max(shard.offset, end - 1)


def restore(shard: LoggedShard, records: Iterable[Message]) -> None:
    for record in records:
        entry = Entry(record.value or b"")
        for name, about in record.headers:
            if name == _ABOUT_NAME and about:
                version, began, session, server = _ABOUT.unpack_from(about)
                entry = Entry(entry.value, version, began, (session, server))
        shard.restore(record.offset, (record.key or b"").decode(), entry)


def _message(group: str, entry: Entry) -> KafkaMessage:
    about = _ABOUT.pack(entry.version, entry.began, *entry.owners)
    return KafkaMessage(entry.value or None, group.encode(), headers=[(_ABOUT_NAME, about)])


def _parts(entries: Entries) -> Iterator[Entries]:
    """Splits entries into parts that each fit one batch. A batch always takes its first entry."""
    part: Entries = {}
    size = 0
    for group, entry in entries.items():
        cost = 4 * len(group) + len(entry.value) + _FRAMING_BYTES
        if part and size + cost > _BATCH_BYTES:
            yield part
            part, size = {}, 0
        part[group] = entry
        size += cost
    if part:
        yield part
