"""Reads a password, token or key from a file."""

from __future__ import annotations

from pathlib import Path

from agentweir.base.errors import AgentweirError


class SecretError(AgentweirError):
    """A secret cannot be had. The message quotes no path or name, which may be the secret."""


def read_secret(path: Path, *, may_be_empty: bool = False) -> str:
    """The file's text, without a byte-order mark or the line break at its end."""
    try:
        text = path.expanduser().read_text(encoding="utf-8-sig").removesuffix("\n")
    except OSError as error:
        raise SecretError(f"cannot read the file: {error.strerror}") from None
    except UnicodeDecodeError:
        raise SecretError("the file is not UTF-8 text") from None
    if not (text.strip() or may_be_empty):
        raise SecretError("the file is empty")
    return text
