"""Settles candidates: the cache, the budget, windows and votes, and the fallback."""

import asyncio
import math
import time
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from statistics import fmean
from typing import NamedTuple
from weakref import WeakValueDictionary

from agentweir.detect.candidates.model import (
    Candidate,
    Judgement,
    JudgementOutcome,
    Settled,
    not_judged,
)
from agentweir.detect.candidates.stretches import redacted
from agentweir.events.identity import digest
from agentweir.judge.budget import CallAccount, CallBudget
from agentweir.judge.calls import Caller, UnjudgedError
from agentweir.judge.interface import JudgeVerdict
from agentweir.rules.questions import Question
from agentweir.settings import Settings

WINDOW_CHARACTERS = 4_000

_OVERLAP = 300
_BETWEEN_STRETCHES = "\n...\n"
_LONGEST_REASON = 500
_MOST_CACHED = 20_000


class VoteResult(NamedTuple):
    is_yes: bool
    verdict: JudgeVerdict


class Judging:
    def __init__(self, caller: Caller, settings: Settings, budget: CallBudget | None) -> None:
        self._caller = caller
        self._budget = budget
        self._keeps_words = settings.evidence != "references"
        self._slots = asyncio.Semaphore(settings.judge_concurrency)
        self._cache: OrderedDict[bytes, tuple[float, VoteResult]] = OrderedDict()
        self._asking: WeakValueDictionary[bytes, asyncio.Lock] = WeakValueDictionary()

    async def settle(self, candidate: Candidate) -> Settled:
        """It waits for a judge that is away, as long as the caller's patience lasts."""
        if not candidate.texts:
            return unjudged(candidate, "text_gone")
        account = CallAccount(candidate, self._budget)
        try:
            is_yes, verdict = await self._cached(candidate, account)
        except UnjudgedError as error:
            return unjudged(candidate, error.cause, account.calls)
        if candidate.is_cut and not is_yes:
            return unjudged(candidate, "too_long", account.calls)
        judgement = _judgement(candidate, "confirmed" if is_yes else "dismissed", account.calls)
        judgement.confidence, judgement.judge = verdict.confidence, verdict.judge
        if not is_yes and candidate.kind != "confirmation":
            return Settled(judgement, None)
        hit = replace(
            candidate.alert,
            # A dismissed hit is kept, so that people can see what the judge has silenced.
            status=candidate.alert.status if is_yes else "shadow",
            detected_at=judgement.judged_at,
            confidence=verdict.confidence,
            judge=verdict.judge,
            judge_reason=verdict.reason if self._keeps_words else "",
        )
        # A pattern's hit keeps its own match.
        if (found := verdict.evidence) and self._keeps_words and candidate.kind != "confirmation":
            hit.evidence, hit.match_start, hit.match_end = found.text, found.start, found.end
        return Settled(judgement, hit)

    async def decide(self, question: Question, texts: Sequence[str]) -> VoteResult:
        """Asks about redacted texts, with no cache and no budget. Raises UnjudgedError."""
        async with self._slots:
            return await self._decide(question, [*windows(texts)], CallAccount())

    async def _cached(self, candidate: Candidate, account: CallAccount) -> VoteResult:
        question = candidate.question
        key = digest([repr(question), *candidate.texts])
        # A copy waits for the first one's answer.
        async with self._asking.setdefault(key, asyncio.Lock()):
            expires, known = self._cache.get(key, (0.0, None))
            if known and time.monotonic() < expires:
                return known
            decision = await self._within_budget(candidate, account)
            if question.cache_seconds:
                self._cache[key] = time.monotonic() + question.cache_seconds, decision
                if len(self._cache) > _MOST_CACHED:
                    self._cache.popitem(last=False)
            return decision

    async def _within_budget(self, candidate: Candidate, account: CallAccount) -> VoteResult:
        parts = [*windows(candidate.texts)]
        async with self._slots:
            if not account.reserve(len(parts) * self._votes(candidate.question)):
                raise UnjudgedError("over_budget")
            try:
                return await self._decide(candidate.question, parts, account)
            finally:
                account.release()

    async def _decide(
        self, question: Question, parts: Sequence[str], account: CallAccount
    ) -> VoteResult:
        """Yes if any window is. Padding that upsets the judge must not hide a later window."""
        decisions, lost = [], None
        for part in parts:
            try:
                decisions.append(await self._poll(question, part, account))
            except UnjudgedError as error:
                lost = error
                continue
            if decisions[-1].is_yes:
                return decisions[-1]
        if lost:
            raise lost
        return max(decisions, key=lambda decision: decision.verdict.confidence)

    async def _poll(self, question: Question, text: str, account: CallAccount) -> VoteResult:
        """Takes votes until the rest could not change the outcome."""
        votes = self._votes(question)
        # People write two thirds as 0.67.
        needed = max(1, math.ceil((question.agreement - 0.005) * votes))
        yes: list[JudgeVerdict] = []
        no: list[JudgeVerdict] = []
        while len(yes) < needed and len(no) <= votes - needed:
            verdict = await self._caller.ask(question, text, len(yes) + len(no), account)
            (yes if verdict.meets(question) else no).append(verdict)
        winners = yes if len(yes) >= needed else no
        verdict = JudgeVerdict(
            round(fmean(vote.confidence for vote in winners), 4),
            ", ".join(dict.fromkeys(vote.judge for vote in winners)),
            # The text may have made the judge say anything.
            " ".join(redacted(winners[0].reason, 0, _LONGEST_REASON).split()),
            evidence=winners[0].evidence,
        )
        return VoteResult(winners is yes, verdict)

    def _votes(self, question: Question) -> int:
        return question.votes if self._caller.judge.varies else 1


def windows(texts: Sequence[str]) -> Iterator[str]:
    """The texts together, in pieces that overlap and that a small model can read."""
    text = _BETWEEN_STRETCHES.join(texts)
    for start in range(0, max(1, len(text) - _OVERLAP), WINDOW_CHARACTERS - _OVERLAP):
        yield text[start : start + WINDOW_CHARACTERS]


def unjudged(candidate: Candidate, cause: str, calls: int = 0) -> Settled:
    """The fallback. A hit that waited alerts, and a rule with no patterns is undecided."""
    judgement = _judgement(candidate, "unjudged", calls)
    judgement.cause = cause
    hit = replace(candidate.alert, detected_at=judgement.judged_at, judge_reason=not_judged(cause))
    if candidate.kind == "confirmation":
        return Settled(judgement, hit)
    hit.status, hit.message = "undecided", f"[{hit.rule_id}] {hit.judge_reason}"
    return Settled(judgement, None if candidate.has_fallback else hit)


def _judgement(candidate: Candidate, outcome: JudgementOutcome, calls: int) -> Judgement:
    alert = candidate.alert
    return Judgement(
        alert_id=alert.alert_id,
        rule_id=alert.rule_id,
        kind=candidate.kind,
        outcome=outcome,
        calls=calls,
        session_id=alert.session_id,
        source=alert.source,
        queued_at=alert.detected_at,
        judged_at=datetime.now(UTC),
    )
