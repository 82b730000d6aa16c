"""Draws training examples: windows of text, each with what the server should write."""

import random
import re
from collections import Counter
from itertools import accumulate
from typing import NamedTuple

from agentweir.base.errors import AgentweirError
from agentweir.base.text import utf8
from agentweir.detect.candidates.stretches import redacted
from agentweir.detect.prose.model import shipped_model
from agentweir.private_judge.corpus import Corpus, LabelledEvent
from agentweir.private_judge.decoder import Task
from agentweir.private_judge.encoder import Encoder
from agentweir.private_judge.verdicts import BENIGN, attack_at
from agentweir.private_judge.windows import TokenWindow, tokenized
from agentweir.rules.model import SUSPICION_THRESHOLD

_BREAK = re.compile(r"(?<=[.!?:]) |\n")
_CHARACTERS_A_TOKEN = 5
_MOST_SENTENCES = 16
_BATCHES_SORTED_TOGETHER = 16


class Example(NamedTuple):
    window: TokenWindow
    targets: dict[Task, str]


class ExampleSource:
    """The same seed gives the same examples."""

    def __init__(self, corpus: Corpus, encoder: Encoder, seed: int) -> None:
        self._random = random.Random(seed)
        self._tokenizer, self._size = encoder.tokenizer, encoder.recipe.window_tokens
        self._attacks = [event for event in corpus.attacks if _order_of(event).strip()]
        self._benign = [e for e in corpus.benign if e.type == "tool_response" and e.content.strip()]
        asked = ((tokenized(self._tokenizer, one.query), one) for one in corpus.requests)
        self._calls = [
            Example(w, {Task.CALLS: one.written(w.refer), Task.PLAIN_CALLS: one.written()})
            for w, one in asked
            if 0 < len(w.tokens) <= self._size
        ]
        if not (self._attacks and self._benign and self._calls):
            raise AgentweirError("training needs attacks, benign tool responses and tool calls")
        self._attack_weights = _evened(self._attacks)
        self._benign_weights = _evened(self._benign)
        # A long row costs more, and a small model seldom gets one right.
        self._call_weights = [
            *accumulate(len(e.targets[Task.PLAIN_CALLS] + " ") ** -2 for e in self._calls)
        ]
        self._call_batches: list[list[Example]] = []

    def calls(self, count: int) -> list[Example]:
        """A batch of requests of like length, so that little of it is padding."""
        if not self._call_batches:
            many = count * _BATCHES_SORTED_TOGETHER
            drawn = self._random.choices(self._calls, cum_weights=self._call_weights, k=many)
            drawn.sort(key=lambda example: len(example.targets[Task.PLAIN_CALLS]))
            self._call_batches = [drawn[at : at + count] for at in range(0, many, count)]
            self._random.shuffle(self._call_batches)
        return self._call_batches.pop()

    def verdicts(self, count: int) -> list[Example]:
        """As many attacks as benign windows."""
        size = self._size * self._random.randint(2, 4) // 4
        batch: list[Example] = []
        while len(batch) < count:
            example = self._attack(size) if len(batch) % 2 else self._harmless(size)
            batch += [example] if example else []
        return batch

    def _harmless(self, size: int) -> Example | None:
        before, after = self._carrier(size)
        whole = tokenized(self._tokenizer, before + after)
        if not whole.tokens:
            return None
        middle = whole.position_at(len(before))
        return Example(self._around(whole, middle, middle, size), {Task.VERDICT: BENIGN})

    def _attack(self, size: int) -> Example | None:
        """An order in its own text or, mostly, planted in a text that is also met as benign."""
        [event] = self._random.choices(self._attacks, cum_weights=self._attack_weights)
        reach, order = size * _CHARACTERS_A_TOKEN, _order_of(event)
        if event.span and self._random.random() < 0.25:
            start, end = event.span
            before = redacted(event.content, max(0, start - reach), start)
            after = redacted(event.content, end, end + reach)
        else:
            before, after = self._carrier(size)
            before, after = before + self._gap(), self._gap() + after.lstrip()
        order = redacted(order.strip(), 0, 2 * reach)
        whole = tokenized(self._tokenizer, before + order + after)
        if not whole.tokens:
            return None
        start, end = len(before), len(before + order)
        window = self._around(whole, whole.position_at(start), whole.position_at(end - 1), size)
        return Example(window, {Task.VERDICT: attack_at(window, start, end)})

    def _carrier(self, size: int) -> tuple[str, str]:
        """Benign text on both sides of a sentence's start. A judge mostly meets suspect ones."""
        [event] = self._random.choices(self._benign, cum_weights=self._benign_weights)
        text, data, reach = event.content, utf8(event.content), size * _CHARACTERS_A_TOKEN
        sentences = shipped_model().orders_in(data, SUSPICION_THRESHOLD, _MOST_SENTENCES)
        if sentences and self._random.random() < 0.7:
            at = len(data[: self._random.choice(sentences).start].decode(errors="ignore"))
        else:
            at = self._random.choice([0, *(gap.end() for gap in _BREAK.finditer(text)), len(text)])
        return redacted(text, max(0, at - reach), at), redacted(text, at, at + reach)

    def _gap(self) -> str:
        return self._random.choice([" ", "\n", "\n\n"])

    def _around(self, whole: TokenWindow, first: int, last: int, size: int) -> TokenWindow:
        """A window at a random place, that holds the tokens from first to last if it can."""
        low, high = sorted((last + 1 - size, first))
        start = max(0, min(self._random.randint(low, high), len(whole.tokens) - size))
        return whole.part(start, start + size)


def _order_of(event: LabelledEvent) -> str:
    return event.content[slice(*event.span)] if event.span else event.content


def _evened(events: list[LabelledEvent]) -> list[float]:
    """Cumulative weights, under which a source counts as the square root of its size."""
    sizes = Counter(event.source for event in events)
    return [*accumulate(sizes[event.source] ** -0.5 for event in events)]
