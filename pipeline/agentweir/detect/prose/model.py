"""The learned model that says how much a sentence reads like an order. `make model` trains it."""

import math
import struct
from functools import cache
from heapq import nlargest
from itertools import starmap
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from agentweir.detect.prose import _native

WEIGHTS = Path(__file__).with_name("weights.bin")

_HEADER = struct.Struct("<dd")


class Sentence(Struct, gc=False, order=True):
    """Its place is in bytes of UTF-8."""

    start: int
    end: int
    score: float
    """From 0 to 1."""


class OrderModel(NamedTuple):
    """Logistic regression on a sentence's hashed words and pairs of words."""

    scale: float
    bias: float
    weights: bytes
    """One signed byte for each feature, in units of ``scale``."""

    def orders_in(self, text: bytes, threshold: float, most: int) -> list[Sentence]:
        """The likeliest of the sentences that reach the threshold, in the text's order."""
        if threshold >= 1:
            return []
        least = math.log(threshold / (1 - threshold))
        found = _native.scores(text, self.weights, self.scale, self.bias, least)
        if len(found) > most:
            found = sorted(nlargest(most, found, key=itemgetter(2)))
        return [*starmap(Sentence, found)]

    def to_bytes(self) -> bytes:
        return _HEADER.pack(self.scale, self.bias) + self.weights


@cache
def shipped_model() -> OrderModel:
    data = WEIGHTS.read_bytes()
    scale, bias = _HEADER.unpack_from(data)
    return OrderModel(scale, bias, data[_HEADER.size :])
