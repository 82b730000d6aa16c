"""What alerts, facts and rows say of the record behind them."""

import time
from datetime import UTC, datetime

from msgspec import Struct, field

from agentweir.alerts.identity import record_digest
from agentweir.base.digest_key import DigestKey
from agentweir.base.times import parse_time
from agentweir.events.model import Event, Record


class RecordOrigin(Struct, gc=False):
    record: Record
    log_format: str
    key: DigestKey
    read_at: float = field(default_factory=time.time)
    _digest: str = ""
    _shortened: dict[str, str] = {}

    @property
    def source(self) -> str:
        return self.record.source

    @property
    def read_time(self) -> datetime:
        return datetime.fromtimestamp(self.read_at, UTC)

    def shortened(self, label: str, length: int) -> str:
        """The start of a label. The many events that share a long one share this too."""
        return label if len(label) <= length else self._shortened.setdefault(label, label[:length])

    def time_of(self, event: Event) -> datetime | None:
        """The event's own time, or else the record's."""
        return parse_time(event.time) or parse_time(self.record.timestamp_ms)

    @property
    def digest(self) -> str:
        """Some records never need it, and one with many events must not hash itself for each."""
        self._digest = self._digest or record_digest(self.record.data, self.key)
        return self._digest
