"""What a server can learn of the text. Each figure has a baseline, scored against another text."""

import random
import re
from collections.abc import Callable, Collection, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from agentweir.private_judge.encoder import Encoder
from agentweir.private_judge.evaluation import EncodedTexts, encode
from agentweir.private_judge.pretrained import mixed_precision
from agentweir.private_judge.windows import TokenWindow

# Shorter words are in nearly every text.
_WORD = re.compile(r"[^\W_]{4,}")
_BATCH = 512
_INVERTER_WIDTH = 512
_INVERTER_TOKENS = 8_000
_INVERTER_PASSES = 3


def words_in(window: TokenWindow) -> set[str]:
    return set(_WORD.findall(window.text[window.offsets[0][0] : window.offsets[-1][1]].lower()))


def words_in_outputs(windows: Sequence[TokenWindow], outputs: Sequence[str]) -> dict[str, float]:
    """The share of each text's words that the server's own output for it holds."""
    written = [set(_WORD.findall(output.lower())) for output in outputs]
    return _against_shuffled(windows, written, lambda word, own: word in own)


class Attacker:
    """A server that has the encoder, knows the strength of the noise, and has public text."""

    def __init__(self, encoder: Encoder, public: list[TokenWindow]) -> None:
        self._tokenizer, self._pool = encoder.tokenizer, encoder.recipe.pool
        self._public = encode(encoder, public)
        alone = [TokenWindow("", [token], []) for token in range(len(encoder.tokenizer))]
        dictionary = torch.cat(encode(encoder, alone).vectors)
        # What all vectors share says nothing about any.
        self._dictionary = functional.normalize(dictionary - dictionary.mean(dim=0), dim=-1)
        self._middle = torch.cat(self._public.vectors).mean(dim=0)

    def by_nearest_neighbour(self, texts: EncodedTexts, epsilon: float | None) -> dict[str, float]:
        """Takes for each vector the tokens whose own vectors are nearest."""
        return self._recovered(
            texts, epsilon, lambda own: (own - self._middle) @ self._dictionary.T
        )

    def by_inverter(self, texts: EncodedTexts, epsilon: float | None) -> dict[str, float]:
        """Trains a network on public text, with the same noise, to name each vector's tokens."""
        torch.manual_seed(0)
        pool, windows = self._pool, self._public.windows
        padded = ([*w.tokens, *[w.tokens[-1]] * pool] for w in windows)
        rows = zip(padded, self._public.vectors, strict=True)
        tokens = torch.cat([torch.tensor(own[: len(v) * pool]) for own, v in rows]).view(-1, pool)
        counts = torch.bincount(tokens.flatten(), minlength=len(self._dictionary))
        known = counts.topk(min(_INVERTER_TOKENS, len(counts))).indices
        classes = torch.full_like(counts, -100).index_put((known,), torch.arange(len(known)))
        width = self._dictionary.shape[1]
        inverter = nn.Sequential(
            nn.LayerNorm(width),
            nn.Linear(width, _INVERTER_WIDTH),
            nn.GELU(),
            nn.Linear(_INVERTER_WIDTH, len(known)),
        )
        optimizer = torch.optim.AdamW(inverter.parameters(), lr=3e-3, fused=True)
        for turn in range(_INVERTER_PASSES):
            vectors = torch.cat(self._public.noisy(epsilon, seed=1 + turn))
            for batch in torch.split(torch.randperm(len(vectors)), _BATCH):
                with mixed_precision(vectors.device):
                    scores = inverter(vectors[batch]).float().log_softmax(dim=-1)
                losses = [functional.nll_loss(scores, own) for own in classes[tokens[batch]].T]
                torch.autograd.backward(torch.stack(losses).nan_to_num().sum())
                optimizer.step()
                optimizer.zero_grad()

        def scores_of(own: Tensor) -> Tensor:
            return torch.full((len(own), len(counts)), -torch.inf).index_copy(
                1, known, inverter(own)
            )

        return self._recovered(texts, epsilon, scores_of)

    @torch.no_grad()
    def _recovered(
        self, texts: EncodedTexts, epsilon: float | None, scores_of: Callable[[Tensor], Tensor]
    ) -> dict[str, float]:
        """A word is recovered if all its tokens are among the guesses, one for each token sent."""
        guesses = [
            set(scores_of(vectors).topk(self._pool).indices.flatten().tolist())
            for vectors in texts.noisy(epsilon)
        ]
        words = {word for window in texts.windows for word in words_in(window)}
        spelt = {word: self._tokenizer.encode(word, add_special_tokens=False) for word in words}
        return _against_shuffled(texts.windows, guesses, lambda word, own: own >= {*spelt[word]})


def _against_shuffled(
    windows: Sequence[TokenWindow],
    found: Sequence[Collection[Any]],
    has: Callable[[str, Any], bool],
) -> dict[str, float]:
    words = [words_in(window) for window in windows]
    order = random.Random(0).sample(range(len(windows)), len(windows))

    def share(others: list[int]) -> float:
        pairs = zip(order, others, strict=True)
        hits = sum(has(word, found[other]) for own, other in pairs for word in words[own])
        return round(hits / max(1, sum(map(len, words))), 4)

    return {"own": share(order), "shuffled": share(order[1:] + order[:1])}
