"""Makes aiokafka notice that a broker has refused its token.

aiokafka takes any answer to a token for a welcome. The broker then fails the next request with
an error that looks final, so a producer would drop the records in it.
"""

from aiokafka import conn

# RFC 7628: the client acknowledges a refusal, and only then does the broker fail the login.
_ACKNOWLEDGEMENT = b"\x01"


class _OAuthLogin(conn.OAuthAuthenticator):  # type: ignore[misc]
    async def step(self, payload: bytes | None) -> tuple[bytes, bool] | None:
        """The next bytes to send, and whether an answer follows. A welcome is empty."""
        return (_ACKNOWLEDGEMENT, True) if payload else await super().step(payload)


def notice_refused_tokens() -> None:
    conn.OAuthAuthenticator = _OAuthLogin
