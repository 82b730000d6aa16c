"""Gets a token from an identity provider, with OAuth's client credentials grant."""

import math
import re
import urllib.request
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote_plus, unquote, urlencode

import orjson
import urllib3
from urllib3 import exceptions
from urllib3.util import Url, parse_url

from agentweir.base.errors import AgentweirError
from agentweir.base.http_access import is_loopback
from agentweir.events.json_values import as_object, first_text
from agentweir.kafka.tokens import BearerToken, TokenError

_TIMEOUT_SECONDS = 8
_LONGEST_ANSWER_BYTES = 1 << 20
_UNSTATED_SECONDS = 60
_TOKEN = re.compile(r"[\w.~+/-]+=*", re.ASCII)
# The rest of a refusal is free text, which may quote the secret.
_ERROR_CODES = {
    *("invalid_request", "invalid_client", "invalid_grant", "invalid_scope", "invalid_resource"),
    *("unauthorized_client", "unsupported_grant_type", "access_denied"),
}


@dataclass(frozen=True, slots=True)
class OidcClient:
    url: str = field(repr=False)
    client_id: str
    secret: str = field(repr=False)
    scope: str | None
    audience: str | None
    ca_file: Path | None

    def __post_init__(self) -> None:
        try:
            url = parse_url(self.url)
        except exceptions.LocationParseError:
            url = Url()
        is_private = url.scheme == "https" or (url.scheme == "http" and _is_loopback(url))
        if not (url.host and is_private) or url.auth:
            raise AgentweirError(
                "kafka_oauth_token_url: expected an https URL with no user or password"
            )

    def fetch(self) -> BearerToken:
        status, answer = self._post()
        if status != 200:
            code = first_text(answer, "error")
            said = f"{status} {code}" if code in _ERROR_CODES else str(status)
            advice = ". Check kafka_oauth_token_url, the client's id and secret, and its scope"
            raise self._failure(f"it answered {said}" + advice * (status < 429))
        token = first_text(answer, "access_token")
        if not _TOKEN.fullmatch(token):
            raise self._failure("its answer has no usable access_token")
        return BearerToken(token, _lifetime(answer.get("expires_in")))

    def _post(self) -> tuple[int, dict[str, object]]:
        form = {"grant_type": "client_credentials", "scope": self.scope, "audience": self.audience}
        login = f"{quote_plus(self.client_id)}:{quote_plus(self.secret)}"
        headers = urllib3.make_headers(basic_auth=login) | {
            "Accept": "application/json",
            "Content-Type": "application/x-www-form-urlencoded",
        }
        try:
            with self._pool() as pool:
                response = pool.request(
                    "POST",
                    self.url,
                    body=urlencode({name: value for name, value in form.items() if value}),
                    headers=headers,
                    timeout=_TIMEOUT_SECONDS,
                    retries=False,
                    redirect=False,
                    preload_content=False,
                )
                with response:
                    body = response.read(_LONGEST_ANSWER_BYTES)
        except exceptions.SSLError as error:
            raise self._failure(f"TLS failed: {error}. Check kafka_oauth_ca_file") from None
        except exceptions.HTTPError as error:
            raise self._failure(f"it cannot be reached ({type(error).__name__})") from None
        try:
            return response.status, as_object(orjson.loads(body))
        except orjson.JSONDecodeError:
            return response.status, {}

    def _pool(self) -> urllib3.PoolManager:
        url, authorities = parse_url(self.url), self.ca_file and str(self.ca_file)
        proxy = urllib.request.getproxies().get("https")
        if not proxy or _is_loopback(url) or urllib.request.proxy_bypass(url.netloc or ""):
            return urllib3.PoolManager(ca_certs=authorities)
        login = parse_url(proxy).auth
        headers = urllib3.make_headers(proxy_basic_auth=login and unquote(login))
        return urllib3.ProxyManager(proxy, proxy_headers=headers, ca_certs=authorities)

    def _failure(self, cause: str) -> TokenError:
        return TokenError(f"no token for Kafka from {parse_url(self.url).netloc}: {cause}")


def _lifetime(expires_in: object) -> float:
    """Some providers write the number as a string, and some leave it out."""
    try:
        seconds = float(str(expires_in))
    except ValueError:
        return _UNSTATED_SECONDS
    return seconds if 0 < seconds < math.inf else _UNSTATED_SECONDS


def _is_loopback(url: Url) -> bool:
    return is_loopback((url.host or "").strip("[]"))
