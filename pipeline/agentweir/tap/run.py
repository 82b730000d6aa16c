"""Runs a server behind the relay, and delivers its messages until it has ended."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Sequence
from typing import NoReturn

from agentweir.base.text import count
from agentweir.tap.buffer import TapBuffer
from agentweir.tap.relay import Relay
from agentweir.tap.sinks import Warn


def run_tapped(
    command: Sequence[str], buffer: TapBuffer, deliver: Callable[[], None], warn: Warn
) -> NoReturn:
    """Runs the server, and exits with its status. ``deliver`` keeps emptying the buffer."""
    relay = Relay(command, buffer.observer("to_server"), buffer.observer("to_client"))
    threading.Thread(target=deliver, daemon=True).start()
    status = relay.wait()
    try:
        for reason, messages in buffer.close(lambda: relay.was_told_to_end).items():
            warn(f"{count(messages, 'message')} not delivered: {reason}")
    finally:
        # An orderly exit would wait for the Kafka client's threads, and so for an absent broker.
        os._exit(status)
