"""Finds the session of the process at the other end of a TCP connection."""

import contextlib
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor

import psutil

from agentweir.tap.session import process_session

Endpoint = tuple[str, int]

_MOST_LOOKUPS = 64
_MOST_CLIENTS = 8


class PeerSessions:
    """Looks in a thread of its own, and may come too late for a connection that closes at once."""

    def __init__(self, hidden_session: str) -> None:
        """``hidden_session`` is for a process that this user may not look into."""
        self._hidden_session = hidden_session
        self._thread = ThreadPoolExecutor(1)
        self._room = threading.Semaphore(_MOST_LOOKUPS)
        self._clients: dict[psutil.Process, str] = {}
        """The latest last. It is replaced and never changed, since two threads read it."""

    def look_up(self, theirs: Endpoint, ours: Endpoint) -> Future[str] | None:
        """Ends with the session, or with an empty string. None if too many are waiting."""
        if not self._room.acquire(blocking=False):
            return None
        lookup = self._thread.submit(self._session, theirs, ours)
        lookup.add_done_callback(lambda _: self._room.release())
        return lookup

    def only_session(self) -> str:
        """The session of the one known client that still runs. Empty unless there is just one."""
        running = {session for process, session in self._clients.items() if process.is_running()}
        return running.pop() if len(running) == 1 else ""

    def _session(self, theirs: Endpoint, ours: Endpoint) -> str:
        with contextlib.suppress(psutil.Error, OSError):
            for process in self._owners(theirs, ours):
                if process is None:
                    return self._hidden_session
                session = self._clients.get(process) or process_session(process)
                others = [pair for pair in self._clients.items() if pair[0] != process]
                self._clients = dict([*others, (process, session)][-_MOST_CLIENTS:])
                return session
        return ""

    def _owners(self, theirs: Endpoint, ours: Endpoint) -> Iterator[psutil.Process | None]:
        def is_it(local: tuple[object, ...], remote: tuple[object, ...]) -> bool:
            return (_plain(local), _plain(remote)) == (theirs, ours)

        # Known clients come first, since a search of all processes takes far longer.
        for process in reversed(self._clients):
            with contextlib.suppress(psutil.Error):
                if any(is_it(one.laddr, one.raddr) for one in process.net_connections("tcp")):
                    yield process
        for one in psutil.net_connections("tcp"):
            if is_it(one.laddr, one.raddr) and (one.pid or one.status == psutil.CONN_ESTABLISHED):
                yield psutil.Process(one.pid) if one.pid else None


def _plain(address: tuple[object, ...]) -> tuple[object, ...]:
    """Java, for one, reaches an IPv4 address through an IPv6 socket."""
    return (str(address[0]).removeprefix("::ffff:"), address[1]) if address else ()
