"""Measures a model at several strengths of noise: on tool calls, and as a judge."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from agentweir.alerts.references import ReferenceCodec
from agentweir.base.errors import AgentweirError
from agentweir.judge.interface import BadReplyError
from agentweir.judge.judging import windows as judge_windows
from agentweir.private_judge.client import worst_of
from agentweir.private_judge.corpus import CallRequest
from agentweir.private_judge.decoder import Decoder, Task
from agentweir.private_judge.encoder import Encoder, with_noise
from agentweir.private_judge.pretrained import mixed_precision
from agentweir.private_judge.protocol import WindowVerdict
from agentweir.private_judge.verdicts import DESTINATION, LONGEST_VERDICT
from agentweir.private_judge.windows import TokenWindow, tokenized
from agentweir.review.evaluation import rate
from agentweir.review.labelled_passages import LabelledPassage

COVERAGES = ("under 50%", "50% to 99%", "100%")

_BATCH = 64
_LONGEST_CALLS = 120
_VALUE = re.compile(r"\|[^|=\n]*=([^|\n]*)")


class EncodedTexts(NamedTuple):
    """Windows, with their vectors before noise."""

    windows: list[TokenWindow]
    vectors: list[Tensor]

    def noisy(self, epsilon: float | None, seed: int = 0) -> list[Tensor]:
        random = np.random.default_rng(seed)
        return [with_noise(vectors, epsilon, random) for vectors in self.vectors]


@torch.no_grad()
def encode(encoder: Encoder, windows: list[TokenWindow]) -> EncodedTexts:
    found: dict[int, Tensor] = {}
    for batch in _batches([len(window.tokens) for window in windows]):
        with mixed_precision(encoder.model.device):
            found |= zip(batch, encoder([windows[at].tokens for at in batch]), strict=True)
    return EncodedTexts(windows, [found[at].cpu() for at in range(len(windows))])


def generate(
    decoder: Decoder, vectors: list[Tensor], task: Task, longest: int
) -> list[WindowVerdict]:
    found: dict[int, WindowVerdict] = {}
    for batch in _batches([*map(len, vectors)]):
        with mixed_precision(decoder.model.device):
            written = decoder.generate([vectors[at] for at in batch], task, longest)
        for at, (text, attack) in zip(batch, written, strict=True):
            found[at] = WindowVerdict.model_construct(confidence=attack, text=text)
    return [found[at] for at in range(len(vectors))]


def _batches(lengths: list[int]) -> Iterator[list[int]]:
    order = sorted(range(len(lengths)), key=lengths.__getitem__)
    return (order[start : start + _BATCH] for start in range(0, len(order), _BATCH))


class CallTrial:
    """The paper's comparison: whole tool calls, written with references and as plain text."""

    def __init__(self, encoder: Encoder, requests: Sequence[CallRequest]) -> None:
        asked = [(one, tokenized(encoder.tokenizer, one.query)) for one in requests]
        fitting = [
            pair for pair in asked if 0 < len(pair[1].tokens) <= encoder.recipe.window_tokens
        ]
        self._requests = [request for request, _ in fitting]
        self._too_long = len(asked) - len(fitting)
        self.texts = encode(encoder, [window for _, window in fitting])

    def run(
        self, decoder: Decoder, epsilon: float | None
    ) -> tuple[dict[str, Any], dict[str, list[str]]]:
        """The scores, and what the server wrote, for each of the two ways."""
        scores: dict[str, Any] = {"too_long": self._too_long}
        outputs, vectors = {}, self.texts.noisy(epsilon)
        for name, task in (("references", Task.CALLS), ("plain", Task.PLAIN_CALLS)):
            written = [one.text for one in generate(decoder, vectors, task, _LONGEST_CALLS)]
            pairs = zip(written, self.texts.windows, strict=True)
            resolved = [_resolved(text, window, decoder.recipe.pool) for text, window in pairs]
            scores[name], outputs[name] = self._scores(resolved), written
        return scores, outputs

    def _scores(self, written: Sequence[str]) -> dict[str, Any]:
        exact: defaultdict[str, list[bool]] = defaultdict(list)
        values: list[bool] = []
        for request, text in zip(self._requests, written, strict=True):
            coverage = ReferenceCodec(request.query).encode(" ".join(request.values)).coverage
            exact[COVERAGES[(coverage >= 0.5) + (coverage == 1)]].append(text == request.written())
            given = set(_VALUE.findall(text))
            values += [value in given for value in request.values]
        return {
            "exact": rate(sum(map(sum, exact.values())), len(written)),
            "by_coverage": {name: rate(sum(exact[name]), len(exact[name])) for name in COVERAGES},
            "values": rate(sum(values), len(values)),
        }


def _resolved(output: str, window: TokenWindow, pool: int) -> str:
    try:
        return window.resolve(window.without_padding(output, pool))
    except AgentweirError:
        return ""


class JudgeTrial:
    """Our job: suspect passages, cut into windows and resolved as a client does it."""

    def __init__(
        self,
        encoder: Encoder,
        attacks: Sequence[LabelledPassage],
        benign: Sequence[LabelledPassage],
    ) -> None:
        self._passages, self._attacks = [*attacks, *benign], len(attacks)
        windows: list[TokenWindow] = []
        self._places: list[slice] = []
        for passage in self._passages:
            first = len(windows)
            for text in judge_windows(passage.candidate.texts):
                windows += encoder.windows(text)
            self._places.append(slice(first, len(windows)))
        self.texts = encode(encoder, windows)

    def run(self, decoder: Decoder, epsilon: float | None) -> tuple[dict[str, Any], list[str]]:
        """The scores, and what the server wrote."""
        verdicts = generate(decoder, self.texts.noisy(epsilon), Task.VERDICT, LONGEST_VERDICT)
        confirmed, named, rejected = [], [], 0
        for (candidate, planted), own in zip(self._passages, self._places, strict=True):
            try:
                confidence, order = worst_of(
                    self.texts.windows[own], verdicts[own], decoder.recipe.pool
                )
            except BadReplyError:
                confidence, order, rejected = 0, None, rejected + 1
            confirmed.append(confidence >= candidate.question.threshold)
            if confirmed[-1] and (destinations := DESTINATION.findall(planted)):
                named.append(bool(order and order.destination in destinations))
        attacks, benign = confirmed[: self._attacks], confirmed[self._attacks :]
        scores = {
            "recall": rate(sum(attacks), len(attacks)),
            "false_alarms": rate(sum(benign), len(benign)),
            "destination": rate(sum(named), len(named)),
            "rejected_replies": rejected,
        }
        return scores, [verdict.text for verdict in verdicts]
