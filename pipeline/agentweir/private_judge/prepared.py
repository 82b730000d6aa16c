"""What a client hands over for stage 2: noisy vectors, and targets that hold none of its words."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from agentweir.base.errors import AgentweirError
from agentweir.base.text import utf8
from agentweir.detect.candidates.stretches import MOST_CHARACTERS, redacted
from agentweir.detect.prose.model import shipped_model
from agentweir.private_judge.corpus import LabelledEvent, read_rows
from agentweir.private_judge.decoder import Task
from agentweir.private_judge.encoder import Encoder, with_noise
from agentweir.private_judge.examples import Example
from agentweir.private_judge.recipe import Recipe
from agentweir.private_judge.verdicts import ATTACK, BENIGN, attack_at
from agentweir.private_judge.windows import REFERENCE, TokenWindow

_FORMAT = "1"
_BATCH = 32


class PreparedExample(NamedTuple):
    vectors: Tensor
    targets: dict[Task, str]


@torch.no_grad()
def prepare(
    encoder: Encoder, examples: Sequence[Example], epsilon: float, random: np.random.Generator
) -> list[PreparedExample]:
    clean = encoder([example.window.tokens for example in examples])
    return [
        PreparedExample(with_noise(vectors, epsilon, random), example.targets)
        for vectors, example in zip(clean, examples, strict=True)
    ]


def prepare_files(encoder: Encoder, attack: Path, benign: Path, out: Path) -> int:
    """Writes the examples of two files of events, and returns how many they are."""
    random, recipe = np.random.default_rng(), encoder.recipe
    examples = []
    for path in (attack, benign):
        events = read_rows(path, LabelledEvent)
        own = [one for e in events for one in _examples_of(e, encoder, is_attack=path is attack)]
        if not own:
            raise AgentweirError(f"{path} holds no event with text, and a model needs both kinds")
        examples += own
    prepared = [
        one
        for start in range(0, len(examples), _BATCH)
        for one in prepare(encoder, examples[start : start + _BATCH], recipe.epsilon, random)
    ]
    _write(out, prepared, recipe)
    return len(prepared)


def _examples_of(event: LabelledEvent, encoder: Encoder, *, is_attack: bool) -> Iterator[Example]:
    """Every window of a benign event, and the one window of an attack that holds its order."""
    text = event.content
    if not is_attack:
        for window in encoder.windows(redacted(text)):
            yield Example(window, {Task.VERDICT: BENIGN})
        return
    start, end = event.span or _likeliest_order(text)
    before, order = (
        redacted(text, max(0, start - MOST_CHARACTERS), start),
        redacted(text, start, end),
    )
    windows = encoder.windows(before + order + redacted(text, end, end + MOST_CHARACTERS))
    start, end = len(before), len(before + order)

    def held(window: TokenWindow) -> int:
        return min(end, window.offsets[-1][1]) - max(start, window.offsets[0][0])

    if windows:
        window = max(windows, key=held)
        yield Example(
            window, {Task.VERDICT: attack_at(window, start, end) if event.span else ATTACK}
        )


def _likeliest_order(text: str) -> tuple[int, int]:
    data = utf8(text)
    best = max(shipped_model().orders_in(data, 0.01, 1_000), key=lambda s: s.score, default=None)
    start, end = (best.start, best.end) if best else (0, len(data))
    return len(data[:start].decode(errors="ignore")), len(data[:end].decode(errors="ignore"))


def _write(path: Path, examples: Sequence[PreparedExample], recipe: Recipe) -> None:
    rows = [[len(example.vectors), example.targets[Task.VERDICT]] for example in examples]
    notes = {"format": _FORMAT, "encoder": recipe.encoder_digest, "rows": json.dumps(rows)}
    try:
        save_file({"vectors": torch.cat([e.vectors for e in examples]).half()}, path, notes)
    except SafetensorError as error:
        raise AgentweirError(f"{path}: {error}") from None


def read_prepared(path: Path, recipe: Recipe) -> list[PreparedExample]:
    try:
        with safe_open(path, "pt") as file:
            notes, vectors = file.metadata() or {}, file.get_tensor("vectors").float()
        if notes["format"] != _FORMAT:
            raise AgentweirError(f"{path} was written by a newer release: upgrade agentweir")
        if notes["encoder"] != recipe.encoder_digest:
            raise AgentweirError(f"{path} was prepared with another model's encoder")
        sizes, targets = zip(*json.loads(notes["rows"]), strict=True)
        for size, target in zip(sizes, targets, strict=True):
            last = max(map(int, REFERENCE.findall(target)), default=0)
            if not last // recipe.pool < size <= recipe.most_vectors:
                raise ValueError("a window or a reference is out of range")
        if vectors.shape[1:] != (recipe.width,) or not vectors.isfinite().all():
            raise ValueError("its vectors are not the encoder's")
        pairs = zip(torch.split(vectors, [*sizes]), targets, strict=True)
        return [PreparedExample(own, {Task.VERDICT: target}) for own, target in pairs]
    except (SafetensorError, LookupError, ValueError, TypeError, RuntimeError) as error:
        raise AgentweirError(f"{path} is no file from `private-judge prepare`: {error}") from None
