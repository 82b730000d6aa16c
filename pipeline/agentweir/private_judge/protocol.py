"""What passes between client and server. Neither message has a place for the client's text."""

import base64
from collections.abc import Sequence

import numpy as np
import torch
from pydantic import BaseModel, Field
from torch import Tensor

from agentweir.private_judge.recipe import Recipe

PATH = "/v1/verdicts"
MOST_WINDOWS = 16
"""In one request."""

_NUMBER = np.dtype("<f2")


class VerdictRequest(BaseModel):
    encoder: str
    """The digest of the encoder that made the vectors."""
    windows: list[str] = Field(min_length=1, max_length=MOST_WINDOWS)
    """The vectors of each, as little-endian floats of 16 bits, in base64."""


class WindowVerdict(BaseModel):
    confidence: float = Field(ge=0, le=1, strict=True)
    text: str = Field(max_length=500)


class VerdictReply(BaseModel):
    verdicts: list[WindowVerdict]


def request_for(windows: Sequence[Tensor], recipe: Recipe) -> VerdictRequest:
    packed = (base64.b64encode(own.numpy().astype(_NUMBER).tobytes()).decode() for own in windows)
    return VerdictRequest(encoder=recipe.encoder_digest, windows=[*packed])


def vectors_in(request: VerdictRequest, recipe: Recipe) -> list[Tensor]:
    """Raises ValueError, which names the window that is wrong."""
    windows = []
    for place, packed in enumerate(request.windows):
        try:
            numbers = np.frombuffer(base64.b64decode(packed, validate=True), _NUMBER)
            vectors = numbers.reshape(-1, recipe.width)
        except ValueError:
            raise ValueError(f"windows.{place}: not vectors of {recipe.width} numbers") from None
        if not 0 < len(vectors) <= recipe.most_vectors or not np.isfinite(vectors).all():
            raise ValueError(f"windows.{place}: expected 1 to {recipe.most_vectors} finite vectors")
        windows.append(torch.from_numpy(vectors.astype(np.float32)))
    return windows


def largest_request_bytes(recipe: Recipe) -> int:
    window = recipe.most_vectors * recipe.width * _NUMBER.itemsize
    return MOST_WINDOWS * (window * 4 // 3 + 64) + 1_024
