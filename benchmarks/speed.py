"""Times every engine on the same events, in short rounds so that all meet the same machine."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from random import Random
from statistics import fmean

from benchmarks.corpus import JsonEvent
from benchmarks.engines import Engine, Times

OURS, SINGLY = "agentweir", "agentweir, one at a time"
FLOOR = "Hyperscan literals alone"
TYPESCRIPT, PYATR, PCRE2 = "ATR TypeScript", "pyatr", "PCRE2 JIT loop"
ROUTED = "PCRE2 JIT loop with our routing"

_ROUND = 50
_PASSES = 4
_BETWEEN = 300


@dataclass(frozen=True)
class Comparison:
    seconds: dict[str, float]
    """Each engine's mean for an event of the sample, the fastest first."""
    sampled: int
    """Without the events on which some engine passed the cap. Those are mostly long ones."""
    ours_on_all: float
    """Our mean over all events, sampled or not."""

    def ratio(self, engine: str) -> float:
        return self.seconds[engine] / self.seconds[OURS]


def compare(engines: Mapping[str, Engine], events: list[JsonEvent], size: int) -> Comparison:
    shuffled = Random(0).sample(events, len(events))
    sample, others = shuffled[:size], shuffled[size:]
    quick = {name: engines[name] for name in (OURS, SINGLY, FLOOR)}
    slow = {name: engine for name, engine in engines.items() if name not in quick}
    times: dict[str, list[float]] = {name: [] for name in engines}
    for start in range(0, size, _ROUND):
        batch = dict(enumerate(sample[start : start + _ROUND]))
        seconds = {}
        for name, engine in (slow | quick).items():
            given = list(batch.values())
            measured = _among(others, engine, given) if name in quick else engine(given)
            seconds[name] = dict(zip(batch, measured, strict=True))
            for place in [place for place in batch if seconds[name][place] is None]:
                del batch[place]
        for name in engines:
            times[name] += [seconds[name][place] or 0.0 for place in batch]
    means = {name: fmean(times[name]) for name in sorted(times, key=lambda name: sum(times[name]))}
    on_all = fmean(seconds or 0.0 for seconds in engines[OURS](events))
    return Comparison(means, len(times[OURS]), on_all)


def _among(others: list[JsonEvent], engine: Engine, batch: list[JsonEvent]) -> Times:
    """The mean of a few passes, for an engine that is through a round in milliseconds.

    Other events go before each pass, so that the processor's caches are those of a running worker:
    neither cleared by the last engine, nor holding this batch.
    """
    random, passes = Random(0), []
    for _ in range(_PASSES):
        engine(random.sample(others, _BETWEEN))
        passes.append(engine(batch))
    return [sum(filter(None, seconds)) / _PASSES for seconds in zip(*passes, strict=True)]


def warm_up(engines: Iterable[Engine], events: list[JsonEvent]) -> None:
    """V8 compiles a regex on its second use, once for Latin-1 text and once for other text."""
    kinds = {event["type"]: event for event in events}.values()
    warming = [
        event | {"content": text, "fields": dict.fromkeys(event["fields"], text)}
        for event in kinds
        for text in ("Warming up the engine", "Warming up \u4e2d") * 2
    ]
    for engine in engines:
        # Compiling may itself pass the cap, and then goes on in the next try.
        for _ in range(10):
            if None not in engine(warming):
                break
