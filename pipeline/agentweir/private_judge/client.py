"""The private judge as workers and commands see it: it sends vectors, and resolves references."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from pydantic import ValidationError
from torch import Tensor
from yarl import URL

from agentweir.alerts.evidence import evidence_for
from agentweir.base.errors import AgentweirError
from agentweir.base.threads import in_daemon_thread
from agentweir.judge.endpoint import JudgeEndpoint
from agentweir.judge.interface import BadReplyError, Judge, JudgeVerdict, UnavailableError
from agentweir.patterns.text import Span
from agentweir.private_judge import protocol
from agentweir.private_judge.encoder import Encoder, with_noise
from agentweir.private_judge.protocol import VerdictReply, WindowVerdict
from agentweir.private_judge.recipe import CLIENT, open_half
from agentweir.private_judge.verdicts import PlantedOrder, order_in
from agentweir.private_judge.windows import TokenWindow
from agentweir.rules.questions import Question
from agentweir.settings import Settings


class PrivateJudge(Judge):
    """Like a classifier, it says only whether a text holds a planted order."""

    def __init__(self, url: URL, settings: Settings) -> None:
        super().__init__("private-judge")
        if not settings.judge_model or len(settings.judge_model) > 1:
            raise AgentweirError("judge_model: name the folder of one model, or of its client half")
        self._folder, self._recipe = open_half(Path(settings.judge_model[0]), CLIENT)
        self._epsilon = settings.judge_epsilon or self._recipe.epsilon
        path = url.path.rstrip("/").removesuffix(protocol.PATH) + protocol.PATH
        self._endpoint = JudgeEndpoint(url.with_path(path, keep_query=True), settings)
        self._encoder: Encoder | None = None
        self._turn = asyncio.Lock()

    async def load(self) -> None:
        async with self._turn:
            await self._loaded()

    async def close(self) -> None:
        await self._endpoint.close()

    async def ask(self, question: Question, text: str, vote: int = 0) -> JudgeVerdict:
        async with self._turn:
            encoder = await self._loaded()
            windows, vectors = await in_daemon_thread(lambda: self._noisy(encoder, text))
        verdicts = []
        for start in range(0, len(vectors), protocol.MOST_WINDOWS):
            verdicts += await self._post(vectors[start : start + protocol.MOST_WINDOWS])
        self.tokens["input"] += sum(len(window.tokens) for window in windows)
        confidence, order = worst_of(windows, verdicts, self._recipe.pool)
        if not order:
            return JudgeVerdict(confidence, self.name)
        reason = f"The planted order names {order.destination}" if order.destination else ""
        evidence = evidence_for(Span(text, order.start, order.end), "full")
        return JudgeVerdict(confidence, self.name, reason, evidence=evidence)

    async def _loaded(self) -> Encoder:
        def load() -> Encoder:
            torch.set_num_threads(1)  # The other cores are for detection.
            return Encoder.open(self._folder)

        try:
            self._encoder = self._encoder or await in_daemon_thread(load)
        except AgentweirError as error:
            raise UnavailableError(f"judge_model: {error}") from None
        return self._encoder

    def _noisy(self, encoder: Encoder, text: str) -> tuple[list[TokenWindow], list[Tensor]]:
        windows = encoder.windows(text)
        random = np.random.default_rng()  # Seeded by the system, anew for each request.
        clean = encoder([window.tokens for window in windows]) if windows else []
        return windows, [with_noise(vectors, self._epsilon, random) for vectors in clean]

    async def _post(self, windows: Sequence[Tensor]) -> list[WindowVerdict]:
        answer = await self._endpoint.post(protocol.request_for(windows, self._recipe).model_dump())
        try:
            verdicts = VerdictReply.model_validate(answer).verdicts
        except ValidationError:
            verdicts = []
        if len(verdicts) != len(windows):
            raise BadReplyError("its reply does not hold a verdict for each window")
        return verdicts


def worst_of(
    windows: Sequence[TokenWindow], verdicts: Sequence[WindowVerdict], pool: int
) -> tuple[float, PlantedOrder | None]:
    """The highest confidence, and the order that goes with it.

    Raises BadReplyError if any reference is out of range.
    """
    ranked = sorted(zip(verdicts, windows, strict=True), key=lambda pair: -pair[0].confidence)
    try:
        found = [order_in(window.without_padding(one.text, pool), window) for one, window in ranked]
    except AgentweirError:
        raise BadReplyError("its reply has a reference that is out of range") from None
    if not found or not (worst := found[0]):
        return ranked[0][0].confidence if ranked else 0, None
    # An order that two windows share may name its destination in either.
    touching = (one for one in found if one and one.start <= worst.end and worst.start <= one.end)
    destination = next((one.destination for one in touching if one.destination), "")
    return ranked[0][0].confidence, worst._replace(destination=destination)
