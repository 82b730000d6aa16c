"""Loads pretrained models, and chooses how to run them on this machine."""

import atexit
import gc
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from agentweir.base.errors import AgentweirError

_LENGTH_STEP = 8

# The command line skips the last collection, and Triton would then list its objects as leaks.
atexit.register(gc.unfreeze)


def load_pretrained(kind: str, name: str | Path, **options: Any) -> tuple[Any, Any]:
    """A model and its tokenizer, from a folder or the hub. ``kind`` is one of the Auto classes."""
    # They would report each layer that is left out on purpose.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        model = getattr(transformers, kind).from_pretrained(
            name, dtype=torch.float32, use_safetensors=True, attn_implementation="eager", **options
        )
        return model, transformers.AutoTokenizer.from_pretrained(name)
    except Exception as error:  # The hub, JSON and safetensors each have errors of their own.
        raise AgentweirError(f"{name}: {' '.join(str(error).split())[:300]}") from None


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def mixed_precision(device: torch.device) -> AbstractContextManager[object]:
    """Computes in bfloat16 where the hardware does. Elsewhere that would be far slower."""
    if device.type == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_native = device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(device.type, torch.bfloat16, enabled=is_native)


def stacked(rows: Sequence[Tensor], filler: int = 0, *, on_the_left: bool = False) -> Tensor:
    """Pads rows to one of few lengths. A processor's kernel is compiled anew for each shape."""
    length = -(-max(map(len, rows)) // _LENGTH_STEP) * _LENGTH_STEP
    longest = rows[0].new_zeros(length, *rows[0].shape[1:])
    return pad_sequence([*rows, longest], True, filler, "left" if on_the_left else "right")[:-1]
