"""A route's consumer group: where it starts, and which worker reads for it."""

from collections.abc import Mapping
from typing import Any

from aiokafka.coordinator.assignors.roundrobin import RoundRobinPartitionAssignor
from aiokafka.coordinator.protocol import ConsumerProtocolMemberAssignment

from agentweir.kafka.clients import ensure_topics, new_consumer, partitions_of
from agentweir.settings import Settings


class OneReader(RoundRobinPartitionAssignor):  # type: ignore[misc]
    """Gives every partition to one worker, and the others stand by.

    A session's alerts lie on all partitions, so sharing them out would multiply both the messages
    and the rate limit by the number of workers.
    """

    name = "agentweir-one-reader"

    @classmethod
    def assign(cls, cluster: object, members: Mapping[str, Any]) -> dict[str, Any]:
        reader = min(members)
        nothing = ConsumerProtocolMemberAssignment(cls.version, [], b"")
        everything = super().assign(cluster, {reader: members[reader]})[reader]
        return {member: everything if member == reader else nothing for member in members}


def group_of(settings: Settings, route: str) -> str:
    return f"{settings.group}.notify.{route}"


async def mark_start(settings: Settings, group: str, since_ms: int) -> None:
    """Commits a new group's first offsets, so that it misses nothing even if it stops at once.

    The start is a time, not the present end, because detection may have been quicker to start.
    """
    await ensure_topics(settings, [settings.alerts_topic])
    partitions = await partitions_of(settings, [settings.alerts_topic])
    kafka = new_consumer(settings, group)
    try:
        await kafka.start()
        kafka.assign(partitions)
        if all([await kafka.committed(partition) is None for partition in partitions]):
            ends = await kafka.end_offsets(partitions)
            later = await kafka.offsets_for_times(dict.fromkeys(partitions, since_ms))
            await kafka.commit(ends | {p: found.offset for p, found in later.items() if found})
    finally:
        await kafka.stop()
