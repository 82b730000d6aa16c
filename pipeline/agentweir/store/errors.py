"""Turns the driver's exceptions into one line, and says whether a retry can help."""

import re
import ssl
from collections.abc import Iterator
from contextlib import contextmanager

from clickhouse_connect.driver.exceptions import ClickHouseError, OperationalError
from urllib3.exceptions import HTTPError

from agentweir.base.errors import AgentweirError

_MAX_MESSAGE = 400
_ERROR_NAME = re.compile(r"\(([A-Z][A-Z_]{3,})\)(?= \(version |\.?\s*$)")
_ENGINE_MESSAGE = re.compile(
    r".*?(?:Code: \d+\. DB::\w*Exception: )+(.*?)"
    r"(?: Expected one of: | \([A-Z][A-Z_]{3,}\)(?: \(version |\.?\s*$)|$)",
    re.DOTALL,
)
_NOT_TLS = ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE")
_AWAITING_QUORUM = ("REPLICA_IS_NOT_IN_QUORUM", "UNSATISFIED_QUORUM_FOR_PREVIOUS_WRITE")
_TEMPORARY_FAULTS = frozenset(
    {
        "ABORTED",
        "ALL_CONNECTION_TRIES_FAILED",
        "CANNOT_ALLOCATE_MEMORY",
        "CANNOT_ASSIGN_ALTER",
        "CANNOT_FSYNC",
        "CANNOT_READ_ALL_DATA",
        "CANNOT_SCHEDULE_TASK",
        "CANNOT_WRITE_TO_FILE_DESCRIPTOR",
        "DEADLOCK_AVOIDED",
        "KEEPER_EXCEPTION",
        "MEMORY_LIMIT_EXCEEDED",
        "NETWORK_ERROR",
        "NOT_ENOUGH_SPACE",
        "NO_ZOOKEEPER",
        "QUERY_WAS_CANCELLED",
        "QUOTA_EXCEEDED",
        "SERVER_OVERLOADED",
        "SOCKET_TIMEOUT",
        "TABLE_IS_READ_ONLY",
        "TIMEOUT_EXCEEDED",
        "TOO_FEW_LIVE_REPLICAS",
        "TOO_MANY_PARTS",
        "TOO_MANY_SIMULTANEOUS_QUERIES",
        "UNFINISHED",
        "UNKNOWN_STATUS_OF_INSERT",
    }
)


class StoreError(AgentweirError):
    """The store refused, and would refuse again."""


class StoreUnavailableError(StoreError):
    """The store is away or overloaded. The same call may succeed later."""


class ReplicaBusyError(StoreUnavailableError):
    """Another writer's insert is still on its way to the replicas."""


@contextmanager
def store_errors(place: str) -> Iterator[None]:
    """Raises any failure of the driver as a StoreError whose message starts with ``place``."""
    try:
        yield
    except (ClickHouseError, HTTPError, OSError) as error:
        raise _explain(place, error) from error


def _explain(place: str, error: Exception) -> StoreError:
    text = str(error)
    if from_engine := _ENGINE_MESSAGE.match(text):
        names = _ERROR_NAME.findall(text)
        name = names[-1] if names else getattr(error, "name", None)
        kind = StoreUnavailableError if name in _TEMPORARY_FAULTS else StoreError
        if name in _AWAITING_QUORUM:
            kind = ReplicaBusyError
        if name in ("AUTHENTICATION_FAILED", "REQUIRED_PASSWORD"):
            return kind(f"{place}: the user name or password is wrong")
        return kind(f"{place}: {_one_line(from_engine[1])}" + (f" ({name})" if name else ""))
    if status := re.search(r"HTTP status (\d+)", text):
        is_temporary = int(status[1]) >= 500 or int(status[1]) in (408, 429)
        kind = StoreUnavailableError if is_temporary else StoreError
        return kind(f"{place}: the answer was HTTP {status[1]}, and not from ClickHouse")
    cause = _first_cause(error)
    if isinstance(cause, ssl.SSLCertVerificationError):
        return StoreError(
            f"{place}: the TLS handshake failed: {cause.verify_message.rstrip('.')}. Set "
            "clickhouse_ca_file to the authority that signed the server's certificate, and use a "
            "host name that it lists"
        )
    if isinstance(cause, ssl.SSLError) and cause.reason in _NOT_TLS:
        return StoreError(f"{place}: the TLS handshake failed: this port does not speak TLS")
    if isinstance(error, OperationalError | HTTPError | OSError):
        reason = getattr(cause, "strerror", None) or str(cause)
        return StoreUnavailableError(f"{place} is unavailable: {_one_line(reason)}")
    return StoreError(f"{place}: {_one_line(text)}")


def _first_cause(error: BaseException) -> BaseException:
    while cause := error.__cause__ or error.__context__:
        error = cause
    return error


def _one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _MAX_MESSAGE else line[:_MAX_MESSAGE] + "..."
