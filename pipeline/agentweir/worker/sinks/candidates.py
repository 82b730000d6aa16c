"""Sends candidates to their topic. The judge reads them there, in its own time."""

from agentweir.detect.candidates.model import CandidateKey
from agentweir.detect.repeats import RecentKeys
from agentweir.kafka.publisher import Publisher
from agentweir.settings import Settings
from agentweir.worker.batch import Batch
from agentweir.worker.delivery import Sink
from agentweir.worker.judging.messages import as_message
from agentweir.worker.state.topics import internal_name
from agentweir.worker.telemetry.metrics import Metrics

_BATCH_BYTES = 256 << 10
_REMEMBERED_KEYS = 50_000


class CandidateSink(Sink):
    def __init__(self, settings: Settings, metrics: Metrics) -> None:
        self._with_text = settings.evidence != "references"
        self._metrics = metrics
        topic = internal_name(settings, "candidates")
        self._publisher = Publisher(settings, topic, batch_bytes=_BATCH_BYTES, compress=True)
        # A model API sends the whole conversation again on each turn.
        self._sent: RecentKeys[CandidateKey] = RecentKeys(_REMEMBERED_KEYS)

    async def start(self) -> None:
        await self._publisher.start()

    async def stop(self) -> None:
        await self._publisher.stop()

    async def write(self, batch: Batch) -> None:
        # A key is noted before Kafka has it, which is safe since no batch follows a failed one.
        if new := [candidate for candidate in batch.candidates if self._sent.is_new(candidate.key)]:
            await self._publisher.publish([as_message(c, with_text=self._with_text) for c in new])
            self._metrics.judge.candidates.update(candidate.kind for candidate in new)
