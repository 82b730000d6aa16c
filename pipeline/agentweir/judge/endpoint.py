"""Posts JSON to a judge's server, and says what kind of failure each other answer is."""

import time
from http import HTTPStatus
from typing import Any

import aiohttp
import orjson
from yarl import URL

from agentweir.base.errors import AgentweirError
from agentweir.base.http_access import is_loopback
from agentweir.base.retry_after import seconds_to_wait
from agentweir.judge.interface import (
    BadReplyError,
    BusyError,
    FailedError,
    RefusedError,
    TimedOutError,
    UnavailableError,
)
from agentweir.settings import Settings

_LARGEST_REPLY_BYTES = 1 << 20
_ABOUT_THE_REQUEST = (400, 413, 422)
_PERHAPS_THE_TEXT = (408, 500, 502, 504)
_ADVICE = {
    401: "judge_key",
    403: "judge_key",
    404: "the URL's path and judge_model",
    409: "judge_model",
}


def parse_url(address: str, settings: Settings) -> URL:
    """Raises AgentweirError for an address or key that cannot be used, and quotes neither."""
    try:
        url = URL(address)
    except ValueError:
        url = URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise AgentweirError("judge: expected a URL such as http://127.0.0.1:11434/v1, onnx or off")
    key = _key(settings)
    if not (key.isascii() and key.isprintable()):
        raise AgentweirError("judge_key: it holds a character that cannot go into a header")
    if key and (url.user or url.password):
        raise AgentweirError("judge: give either a user and password in the URL, or judge_key")
    return url


def is_remote(url: URL) -> bool:
    return not is_loopback(url.host or "")


class JudgeEndpoint:
    def __init__(self, url: URL, settings: Settings) -> None:
        self._url = url
        self._seconds = settings.judge_timeout_seconds
        self._headers = {"Content-Type": "application/json", "User-Agent": "agentweir"}
        if key := _key(settings):
            self._headers["Authorization"] = f"Bearer {key}"
        self._session: aiohttp.ClientSession | None = None

    async def post(self, body: object) -> Any:
        """The reply as a JSON value. Raises a JudgeError for anything else."""
        self._session = self._session or aiohttp.ClientSession(
            timeout=aiohttp.ClientTimeout(total=self._seconds),
            cookie_jar=aiohttp.DummyCookieJar(),
            # Text for a judge on this machine must not go to a proxy.
            trust_env=is_remote(self._url),
        )
        try:
            async with self._session.post(
                self._url, data=orjson.dumps(body), headers=self._headers, allow_redirects=False
            ) as response:
                _raise_for_status(response)
                return orjson.loads(await _read(response))
        except orjson.JSONDecodeError:
            raise BadReplyError("its server's answer is not JSON") from None
        except TimeoutError:
            raise TimedOutError(f"no answer within {self._seconds:g} s") from None
        # The messages of the others can hold the URL.
        except (aiohttp.ClientConnectorError, aiohttp.ClientHttpProxyError, ValueError) as error:
            raise UnavailableError(f"it cannot be reached ({type(error).__name__})") from None
        except (aiohttp.ClientError, OSError) as error:
            raise FailedError(f"the connection broke ({type(error).__name__})") from None

    async def close(self) -> None:
        if self._session:
            await self._session.close()


def _key(settings: Settings) -> str:
    return settings.judge_key.get_secret_value().strip() if settings.judge_key else ""


def _raise_for_status(response: aiohttp.ClientResponse) -> None:
    """The body of an error is never read: servers quote the key or the text there."""
    if (status := response.status) == HTTPStatus.OK:
        return
    message = f"HTTP {status}" + (f"; check {_ADVICE[status]}" if status in _ADVICE else "")
    if status in _ABOUT_THE_REQUEST:
        raise RefusedError(message)
    wait = seconds_to_wait(response.headers.get("Retry-After", ""), time.time())
    if status == HTTPStatus.TOO_MANY_REQUESTS or wait:
        raise BusyError(message, wait)
    raise (FailedError if status in _PERHAPS_THE_TEXT else UnavailableError)(message)


async def _read(response: aiohttp.ClientResponse) -> bytearray:
    data = bytearray()
    async for chunk in response.content.iter_any():
        data += chunk
        if len(data) > _LARGEST_REPLY_BYTES:
            raise BadReplyError(f"its reply is over {_LARGEST_REPLY_BYTES:,} bytes")
    return data
