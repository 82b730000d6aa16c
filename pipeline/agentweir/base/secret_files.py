"""Reads a password, token or key from a file."""

import re
from pathlib import Path

from agentweir.base.errors import AgentweirError


class SecretError(AgentweirError):
    """A secret cannot be had. The message quotes no path or name, which may be the secret."""


def read_secret(path: Path, *, may_be_empty: bool = False) -> str:
    """The file's text, without a byte-order mark or the line break and blank lines at its end.

    Spaces on its own line stay, since a password may have them.
    """
    try:
        text = path.expanduser().read_text(encoding="utf-8-sig")
    except OSError as error:
        raise SecretError(f"cannot read the file: {error.strerror}") from None
    except UnicodeDecodeError:
        raise SecretError("the file is not UTF-8 text") from None
    if not (text.strip() or may_be_empty):
        raise SecretError("the file is empty")
    return re.sub(r"\n\s*\Z", "", text)
