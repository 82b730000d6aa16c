"""Asks the judge from a command, which waits for each answer."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Iterable, Iterator, Sequence
from typing import Self, TypeVar

from agentweir.base.progress import Progress, silent
from agentweir.detect.candidates.model import CallEnding, Candidate, CandidateKey, JudgeCounts
from agentweir.detect.repeats import RecentKeys
from agentweir.detect.result import ScanResult
from agentweir.judge.budget import CallBudget
from agentweir.judge.calls import Caller, Patience, UnjudgedError
from agentweir.judge.interface import Judge
from agentweir.judge.judging import Judging, VoteResult
from agentweir.rules.questions import Question
from agentweir.settings import Settings

T = TypeVar("T")
KnownAmong = Callable[[list[CandidateKey]], Collection[CandidateKey]]

STEP = "Judging"

_PATIENCE = Patience(away=5, busy=300)
_CANDIDATES_AT_ONCE = 200
_RECORDS_AT_ONCE = 1_000
_BYTES_AT_ONCE = 32 << 20
_REMEMBERED_KEYS = 100_000


class DirectJudge:
    def __init__(
        self,
        judge: Judge,
        settings: Settings,
        progress: Progress = silent,
        *,
        is_measuring: bool = False,
    ) -> None:
        """A measurement has no budget, and settles an event each time that it comes."""
        self.name = judge.name
        self.progress = progress
        self.work = JudgeCounts(tokens=judge.tokens)
        """The calls and tokens so far."""
        wait = settings.judge_wait_seconds
        caller = Caller(judge, _PATIENCE if wait is None else Patience(wait, wait), self._count)
        budget = None if is_measuring else CallBudget(settings.judge_budget)
        self._judge, self._judging = judge, Judging(caller, settings, budget)
        self._seen: RecentKeys[CandidateKey] | None = (
            None if is_measuring else RecentKeys(_REMEMBERED_KEYS)
        )
        self._runner = asyncio.Runner()
        self._done = self._total = 0

    def __enter__(self) -> Self:
        try:
            self._runner.run(self._judge.load())
        except BaseException:
            self._runner.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        with self._runner:
            self._runner.run(self._judge.close())

    def complete(
        self,
        results: Iterable[tuple[T, ScanResult]],
        *,
        is_live: bool = False,
        judged_before: KnownAmong = lambda keys: (),
    ) -> Iterator[tuple[T, ScanResult]]:
        """The results in their order, each with the hits and judgements of its candidates.

        With ``is_live``, as for a pipe, no record waits for the next.
        """
        waiting: list[tuple[T, ScanResult]] = []
        candidates = size = 0
        for pair in results:
            if not (waiting or pair[1].candidates):
                yield pair
                continue
            waiting.append(pair)
            candidates += len(pair[1].candidates)
            size += pair[1].size
            is_full = len(waiting) >= _RECORDS_AT_ONCE or size >= _BYTES_AT_ONCE
            if is_live or is_full or candidates >= _CANDIDATES_AT_ONCE:
                self._settle([result for _, result in waiting], judged_before)
                yield from waiting
                waiting, candidates, size = [], 0, 0
        if waiting:
            self._settle([result for _, result in waiting], judged_before)
            yield from waiting

    def decide(self, asked: Sequence[tuple[Question, Sequence[str]]]) -> list[VoteResult | str]:
        """For each question with its redacted texts, the decision or why there is none."""

        async def decide(question: Question, texts: Sequence[str]) -> VoteResult | str:
            try:
                return await self._judging.decide(question, texts)
            except UnjudgedError as error:
                return error.cause

        return self._all([decide(question, texts) for question, texts in asked])

    def _settle(self, results: list[ScanResult], judged_before: KnownAmong) -> None:
        new: list[tuple[ScanResult, Candidate]] = []
        for result in results:
            new += [(result, c) for c in result.candidates if self._is_new(c)]
            result.candidates = []
        known = judged_before([candidate.key for _, candidate in new])
        new = [pair for pair in new if pair[1].key not in known]
        settled = self._all([self._judging.settle(candidate) for _, candidate in new])
        for (result, _), (judgement, hit) in zip(new, settled, strict=True):
            result.judgements = [*result.judgements, judgement]
            result.hits += [hit] if hit else []

    def _is_new(self, candidate: Candidate) -> bool:
        return self._seen is None or self._seen.is_new(candidate.key)

    def _all(self, jobs: Sequence[Awaitable[T]]) -> list[T]:
        async def counted(job: Awaitable[T]) -> T:
            found = await job
            self._done += 1
            self.progress(STEP, self._done, self._total)
            return found

        async def gathered() -> list[T]:
            return await asyncio.gather(*map(counted, jobs))

        if not jobs:
            return []
        self._total += len(jobs)
        self.progress(STEP, self._done, self._total)
        return self._runner.run(gathered())

    def _count(self, result: CallEnding, seconds: float) -> None:
        self.work.calls[result] += 1
