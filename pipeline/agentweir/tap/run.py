"""Runs a relay, and delivers its messages until it has ended."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NoReturn

from agentweir.tap.buffer import TapBuffer
from agentweir.tap.records import TapConnection
from agentweir.tap.relay import LineWriter, Relay
from agentweir.tap.reporter import Reporter

if TYPE_CHECKING:
    from agentweir.tap.enforcer import Enforcer
    from agentweir.tap.http.relay import HttpRelay

Deliver = Callable[[], None]
"""Keeps emptying the buffer."""


def run_tapped(
    command: Sequence[str],
    session: str,
    buffer: TapBuffer,
    enforcer: Enforcer | None,
    deliver: Deliver,
    reporter: Reporter,
) -> NoReturn:
    """Runs a stdio server, and exits with its status."""
    connection, client = TapConnection(session), LineWriter(1)
    to_server, to_client = (
        enforcer.line_filter(connection, direction, client.insert)
        if enforcer
        else buffer.observer(connection, direction)
        for direction in ("to_server", "to_client")
    )
    relay = Relay(command, to_server, to_client, client)
    _start(deliver, reporter)
    _exit(relay.wait(), reporter, lambda: relay.was_told_to_end)


def run_http_tap(relay: HttpRelay, deliver: Deliver, reporter: Reporter) -> NoReturn:
    """Relays an HTTP server until SIGINT or SIGTERM."""
    relay.serve(on_listening=lambda: _start(deliver, reporter))
    _exit(0, reporter, lambda: False)


def _start(deliver: Deliver, reporter: Reporter) -> None:
    threading.Thread(target=deliver, daemon=True).start()
    reporter.start()


def _exit(status: int, reporter: Reporter, is_hurried: Callable[[], bool]) -> NoReturn:
    try:
        reporter.close(is_hurried)
    finally:
        # An orderly exit would wait for the Kafka client's threads, and so for an absent broker.
        os._exit(status)
