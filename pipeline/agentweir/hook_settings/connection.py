"""How hooks reach the guard."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from agentweir.base.errors import AgentweirError
from agentweir.base.http_access import is_loopback
from agentweir.base.secret_files import SecretError, read_secret

FailureChoice = Literal["allow", "block"]

_URL = re.compile(r"https?://(?:\[([0-9a-fA-F:.]+)\]|([\w.-]+))(?::\d{1,5})?(?:/[\w.~%/-]*)?", re.A)


@dataclass(frozen=True)
class GuardAddress:
    url: str
    on_failure: FailureChoice
    timeout: int
    token_file: Path | None = None
    """If it starts with ``~``, each user's hooks read the file in that user's home."""

    def __post_init__(self) -> None:
        # The message does not quote the URL, which may hold a password.
        if not _URL.fullmatch(self.url) or "/v1/" in self.url:
            raise AgentweirError(
                "--url: give the guard's address, such as http://127.0.0.1:4319, "
                "without a password, a query or /v1/hooks"
            )

    @property
    def is_local(self) -> bool:
        match = _URL.fullmatch(self.url)
        return bool(match and is_loopback(match[1] or match[2]))

    def check_token(self) -> None:
        """Raises if this user's hooks could not send the token."""
        if not self.token_file:
            return
        try:
            token = read_secret(self.token_file)
        except SecretError as error:
            raise AgentweirError(f"--token-file: {error}") from None
        if not re.fullmatch(r"[!-~][ -~]*", token):
            raise AgentweirError("--token-file: the token must be one line of ASCII, not indented")
