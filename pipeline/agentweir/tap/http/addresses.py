"""Where the tap listens, whom it answers, and where a request goes."""

from collections.abc import Sequence

from yarl import URL

from agentweir.base.errors import AgentweirError
from agentweir.base.http_access import is_loopback


class Upstream:
    """The server. Only its origin may be shown, since a path or a query can hold a key."""

    def __init__(self, url: str) -> None:
        parsed = _web_url(url)
        if parsed is None:
            raise AgentweirError("--url: expected an http:// or https:// URL")
        if parsed.user or parsed.password:
            raise AgentweirError(
                "--url: it may hold no user or password. Let the client send Authorization"
            )
        self._url = parsed
        self.origin = parsed.origin()

    def is_endpoint(self, asked: URL) -> bool:
        return asked.raw_path.rstrip("/") in ("", self._url.raw_path.rstrip("/"))

    def target(self, asked: URL) -> URL:
        """The same path on the server. The root stands for the endpoint."""
        path = self._url.raw_path if asked.raw_path == "/" else asked.raw_path
        query = asked.raw_query_string
        if self.is_endpoint(asked):
            pairs = query.split("&")
            own = [pair for pair in self._url.raw_query_string.split("&") if pair not in pairs]
            query = "&".join(filter(None, [*own, query]))
        scheme, authority = self.origin.scheme, self.origin.raw_authority
        return URL.build(
            scheme=scheme, authority=authority, path=path, query_string=query, encoded=True
        )

    def through_tap(self, location: str, tap: str) -> str | None:
        """A redirect's target by way of the tap, or None if it lies on another server."""
        try:
            url = URL(location, encoded=True)
            if not url.absolute:
                return location
            url = self.origin.join(url)
            return f"http://{tap}{url.raw_path_qs}" if _site(url) == _site(self.origin) else None
        except ValueError:
            return None


class Listener:
    """The tap's own address. It keeps web pages from using the server through the tap."""

    def __init__(self, host: str, port: int, origins: Sequence[str]) -> None:
        self.host, self.port = host, port
        self.is_local = is_loopback(host)
        self._sites = set()
        for origin in origins:
            if (url := _web_url(origin)) is None:
                raise AgentweirError(
                    f"--allow-origin: expected https://HOST[:PORT], not {origin!r}"
                )
            self._sites.add(_site(url))

    def refusal(self, host: str, origins: Sequence[str]) -> str:
        """Why a request with these Host and Origin headers is refused. Empty if it is not."""
        # The server sees its own name as the host, so it cannot notice DNS rebinding itself.
        named = _web_url(f"http://{host}")
        if self.is_local and not (named and is_loopback(named.host or "")):
            return "the Host header must name loopback"
        for url in map(_web_url, origins):
            if not (url and (is_loopback(url.host or "") or _site(url) in self._sites)):
                return "this Origin is not allowed; see --allow-origin"
        return ""


def _web_url(text: str) -> URL | None:
    try:
        url = URL(text)
        return url if url.scheme in ("http", "https") and url.host else None
    except ValueError:
        return None


def _site(url: URL) -> tuple[str, str, int | None]:
    return url.scheme, (url.raw_host or "").lower(), url.port
