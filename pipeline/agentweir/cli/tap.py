"""``agentweir tap``."""

import contextlib
import sys
from pathlib import Path
from typing import Annotated

import typer

from agentweir.base.errors import AgentweirError
from agentweir.cli.options import DryRunOption, KafkaOption, RulesOption
from agentweir.cli.output import say

commands = typer.Typer()

_LOOPBACK = "127.0.0.1"


@commands.command(context_settings={"allow_interspersed_args": False})
def tap(
    command: Annotated[
        list[str] | None, typer.Argument(metavar="[-- COMMAND...]", help="A stdio MCP server.")
    ] = None,
    url: Annotated[
        str | None, typer.Option("--url", metavar="URL", help="A Streamable HTTP MCP server.")
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=65535, help="With --url: the port to listen on."),
    ] = None,
    host: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="With --url: where to listen. Default: 127.0.0.1."),
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(metavar="ORIGIN", help="With --url: a web origin that may use the tap."),
    ] = None,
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
    session: Annotated[
        str, typer.Option(metavar="ID", help="The session id. Default: one for each client.")
    ] = "",
    server: Annotated[
        str, typer.Option(metavar="NAME", help="The server's name. Default: the one it gives.")
    ] = "",
    enforce: Annotated[
        bool, typer.Option("--enforce", help="Answer a denied call with a tool error.")
    ] = False,
    dry_run: DryRunOption = False,
    rules: RulesOption = None,
) -> None:
    """Stand between an MCP client and its server, and copy their messages to Kafka or a file.

    Give a stdio server's command after --, or an HTTP server with --url and --port. Messages pass
    unchanged unless --enforce denies one, whether or not Kafka answers. What could not be delivered
    is reported on standard error and in the log. With a command, the exit status is the server's.
    """
    from functools import partial

    from agentweir.settings import load_settings
    from agentweir.tap import sinks
    from agentweir.tap.buffer import TapBuffer
    from agentweir.tap.reporter import Reporter
    from agentweir.tap.run import run_http_tap, run_tapped
    from agentweir.tap.session import parent_session

    if bool(command) == (url is not None):
        raise AgentweirError("give either a server's command after --, or --url")
    if command and (port is not None or host or allow_origin):
        raise AgentweirError("--port, --host and --allow-origin go with --url, not with a command")
    if not enforce and (dry_run or rules):
        raise AgentweirError("--dry-run and --rules go with --enforce")
    for flag, label in (("--agent", agent), ("--session", session), ("--server", server)):
        if not label.isprintable():
            raise AgentweirError(f"{flag}: expected printable UTF-8 text")
    settings = load_settings(kafka=kafka, rules=rules)
    buffer = TapBuffer(agent, settings.max_record_bytes, server)
    if output:
        deliver = partial(sinks.to_file, buffer, output)
        destination = str(output.absolute())
    else:
        topic = topic or settings.topics[0]
        deliver = partial(sinks.to_kafka, buffer, settings, topic)
        destination = f"{topic} on Kafka at {','.join(settings.kafka)}"
    reporter = Reporter(buffer, destination, _warn)
    enforcer = None
    if enforce:
        from agentweir.tap.enforcer import Enforcer  # The scanner is slow to import.

        enforcer = Enforcer(settings, buffer, _warn, is_dry_run=dry_run)
    if command:
        session = session or parent_session(over_stdio=True)
        run_tapped(command, session, buffer, enforcer, deliver, reporter)
    if port is None:
        raise AgentweirError("--url needs --port, on which the client will find the tap")

    # Imported here, so that a stdio server does not wait for aiohttp.
    from agentweir.tap.http.addresses import Listener, Upstream
    from agentweir.tap.http.connections import HttpConnections
    from agentweir.tap.http.peers import PeerSessions
    from agentweir.tap.http.recorder import BodyRecorder
    from agentweir.tap.http.relay import HttpRelay

    upstream, listener = Upstream(url or ""), Listener(host or _LOOPBACK, port, allow_origin or [])
    own_session = session or parent_session(over_stdio=False)
    connections = HttpConnections(own_session, None if session else PeerSessions(own_session))
    relay = HttpRelay(upstream, listener, BodyRecorder(buffer, connections, enforcer), _warn)
    run_http_tap(relay, deliver, reporter)


def _warn(message: str) -> None:
    # With standard error closed, Python would print into the protocol instead.
    with contextlib.suppress(OSError):
        if sys.stderr:
            say(f"agentweir tap: {message}")
