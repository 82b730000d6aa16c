"""The internal topics. The partitions of two pair up: facts of one, their state in the other."""

import re
import zlib
from collections import Counter
from typing import Literal

from agentweir.kafka.clients import StreamError, ensure_topics, partitions_of
from agentweir.settings import Settings

LARGEST_MESSAGE_BYTES = 900_000
"""Below a broker's default limit."""

# Kafka never compacts the open segment, and a new owner must read all of it.
COMPACTED = {
    "cleanup.policy": "compact",
    "segment.bytes": str(64 << 20),
    "delete.retention.ms": str(3600 * 1000),
    # Time to mend a stale entry, before it is all that is left of its key.
    "min.compaction.lag.ms": str(600 * 1000),
}


def internal_name(
    settings: Settings,
    kind: Literal["facts", "changelog", "memory", "candidates", "judge", "state"],
) -> str:
    """The name of one of the workers' own topics, or of the group ``judge`` or ``state``."""
    # A topic's name allows fewer characters than a group's.
    prefix = re.sub(r"[^A-Za-z0-9._-]", "-", settings.group)[:200]
    if prefix != settings.group:
        prefix += f"-{zlib.crc32(settings.group.encode()):x}"
    return f"{prefix}.{kind}"


async def ensure_state_topics(settings: Settings) -> int:
    """Creates the two topics if they are missing. Returns how many partitions each has."""
    facts, changelog = internal_name(settings, "facts"), internal_name(settings, "changelog")
    await ensure_topics(settings, [facts])
    await ensure_topics(settings, [changelog], COMPACTED)
    counts = Counter(part.topic for part in await partitions_of(settings, [facts, changelog]))
    if counts[facts] != counts[changelog]:
        raise StreamError(
            f"the topics {facts!r} and {changelog!r} need the same number of partitions, "
            f"but have {counts[facts]} and {counts[changelog]}"
        )
    return counts[facts]
