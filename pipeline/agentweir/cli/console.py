"""``agentweir console``."""

import os
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from agentweir.base.errors import AgentweirError
from agentweir.base.secret_files import SecretError, read_secret
from agentweir.base.times import parse_duration
from agentweir.cli.options import (
    ClickHouseOption,
    HostOption,
    KafkaOption,
    PortOption,
)
from agentweir.cli.output import say

commands = typer.Typer()

_LONGEST_QUIET = timedelta(days=3650)


@commands.command()
def console(
    clickhouse: ClickHouseOption = None,
    host: HostOption = "127.0.0.1",
    port: PortOption = 8080,
    token_file: Annotated[
        Path | None,
        Option(metavar="FILE", help="Holds the password. Default: AGENTWEIR_CONSOLE_TOKEN."),
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        Option(
            metavar="NAME", help="Also answer to this host name, such as a proxy's. Repeatable."
        ),
    ] = None,
    user_header: Annotated[
        str | None,
        Option(metavar="NAME", help="Trust this header of your proxy to name a change's author."),
    ] = None,
    source_text: Annotated[
        Literal["off", "redacted", "full"] | None,
        Option(help="Show full texts from Kafka or files. Default: redacted if local, else off."),
    ] = None,
    quiet_after: Annotated[
        str,
        Option(metavar="AGE", help="Say that logs have stopped after this long. 0s never does."),
    ] = "5m",
    kafka: KafkaOption = None,
) -> None:
    """Serve a web console in which to work incidents and look into alerts and rules."""
    import asyncio

    from agentweir.console.access import ConsoleAccess
    from agentweir.console.server import ConsoleOptions, serve
    from agentweir.settings import load_settings

    access = ConsoleAccess(host, _token(token_file), allow_host or (), user_header)
    settings = load_settings(clickhouse=clickhouse, kafka=kafka)
    if source_text is None:
        # Others would read the logs with this process's rights, which takes a decision.
        is_private = access.is_local and settings.evidence != "references"
        source_text = "redacted" if is_private else "off"
    options = ConsoleOptions(_duration(quiet_after), source_text)
    asyncio.run(serve(settings, access, port, options, lambda url: say(f"The console is at {url}")))


def _duration(text: str) -> timedelta:
    try:
        return timedelta(seconds=min(parse_duration(text), _LONGEST_QUIET.total_seconds()))
    except ValueError as error:
        raise AgentweirError(f"--quiet-after: {error}") from None


def _token(file: Path | None) -> str:
    if file is None:
        token = os.environ.get("AGENTWEIR_CONSOLE_TOKEN")
        # A secret that failed to expand must not leave the console open.
        if token is not None and not token.strip():
            raise AgentweirError("AGENTWEIR_CONSOLE_TOKEN is blank: give it a token, or unset it")
        return (token or "").strip()
    try:
        return read_secret(file).strip()
    except SecretError as error:
        raise AgentweirError(f"--token-file: {file}: {error}") from None
