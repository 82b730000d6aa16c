"""Who may read the console, and in whose name a request changes an incident."""

import re
from collections.abc import Iterable, Mapping

from agentweir.base.errors import AgentweirError
from agentweir.base.http_access import HttpAccess, basic_credentials
from agentweir.base.text import well_formed

LOCAL_AUTHOR = "local user"


class ConsoleAccess(HttpAccess):
    """Checks the host and token of a request, and names its author."""

    def __init__(
        self, host: str, token: str, names: Iterable[str] = (), user_header: str | None = None
    ) -> None:
        """``user_header`` is the header in which a trusted proxy names the user."""
        super().__init__(host, token, "console", names)
        if user_header is not None and not _is_user_header(user_header):
            raise AgentweirError(
                f"--user-header: {user_header!r} is not a header such as X-Forwarded-User"
            )
        self._user_header = user_header
        self.is_local = self.is_local and not user_header

    def author(self, headers: Mapping[str, str]) -> str:
        """Who sent a request that has been admitted. Empty if it should say so and does not."""
        if self._user_header:
            return well_formed(headers.get(self._user_header, "")).strip()
        if self.has_token:
            return basic_credentials(headers.get("Authorization", ""))[0].strip()
        return LOCAL_AUTHOR if self.is_local else ""

    @property
    def why_no_author(self) -> str:
        if self._user_header:
            return f"the proxy did not name you in the header {self._user_header}"
        if self.has_token:
            return "you gave the token without a user name"
        return "the console knows no names: start it with a token or with --user-header"


def is_same_origin(headers: Mapping[str, str]) -> bool:
    """Whether the browser says that one of the console's own pages sent the request.

    Another site can forge neither header. Over plain HTTP to another machine, browsers send only
    the second.
    """
    if "Sec-Fetch-Site" in headers:
        return headers["Sec-Fetch-Site"] == "same-origin"
    host = headers.get("Host", "").lower()
    return headers.get("Origin", "").lower() in (f"http://{host}", f"https://{host}")


def _is_user_header(name: str) -> bool:
    """Not one that holds a credential, which would be stored as the author."""
    is_secret = name.lower().endswith(("authorization", "cookie"))
    return re.fullmatch(r"[\w-]+", name, re.ASCII) is not None and not is_secret
