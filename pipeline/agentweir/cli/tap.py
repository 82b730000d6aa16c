"""``agentweir tap``."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from agentweir.cli.options import KafkaOption
from agentweir.cli.output import say

commands = typer.Typer()


@commands.command(context_settings={"allow_interspersed_args": False})
def tap(
    command: Annotated[list[str], typer.Argument(metavar="-- COMMAND...", help="The MCP server.")],
    kafka: KafkaOption = None,
    topic: Annotated[
        str | None, typer.Option(metavar="NAME", help="Default: the first of AGENTWEIR_TOPICS.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Append here, not to Kafka."),
    ] = None,
    agent: Annotated[
        str, typer.Option(metavar="ID", help="The agent id. Default: the name the client gives.")
    ] = "",
) -> None:
    """Run a stdio MCP server, and copy its messages to Kafka or a file.

    Every byte passes through unchanged, whether or not Kafka answers. What could not be delivered
    is reported on standard error. The exit status is the server's.
    """
    import contextlib
    import sys
    from functools import partial

    from agentweir.settings import load_settings
    from agentweir.tap import sinks
    from agentweir.tap.buffer import TapBuffer
    from agentweir.tap.run import run_tapped

    def warn(message: str) -> None:
        # With standard error closed, Python would print into the protocol instead.
        with contextlib.suppress(OSError):
            if sys.stderr:
                say(f"agentweir tap: {message}")

    settings = load_settings(kafka=kafka)
    buffer = TapBuffer(agent, settings.max_record_bytes)
    if output:
        deliver = partial(sinks.to_file, buffer, output, warn)
    else:
        deliver = partial(sinks.to_kafka, buffer, settings, topic or settings.topics[0], warn)
    run_tapped(command, buffer, deliver, warn)
