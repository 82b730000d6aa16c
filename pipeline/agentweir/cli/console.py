"""``agentweir console``."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from agentweir.base.errors import AgentweirError
from agentweir.base.secret_files import SecretError, read_secret
from agentweir.cli.options import ClickHouseOption
from agentweir.cli.output import say

commands = typer.Typer()


@commands.command()
def console(
    clickhouse: ClickHouseOption = None,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Any but a loopback address needs a token.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 takes a free one.")] = 8080,
    token_file: Annotated[
        Path | None,
        Option(metavar="FILE", help="Holds the password. Default: AGENTWEIR_CONSOLE_TOKEN."),
    ] = None,
) -> None:
    """Serve a read-only web console over the stored alerts."""
    import asyncio

    from agentweir.console.access import ConsoleAccess
    from agentweir.console.server import serve
    from agentweir.settings import load_settings

    access = ConsoleAccess(host, _token(token_file))
    settings = load_settings(clickhouse=clickhouse)
    asyncio.run(serve(settings, access, port, lambda url: say(f"The console is at {url}")))


def _token(file: Path | None) -> str:
    if file is None:
        return os.environ.get("AGENTWEIR_CONSOLE_TOKEN", "").strip()
    try:
        return read_secret(file).strip()
    except SecretError as error:
        raise AgentweirError(f"--token-file: {file}: {error}") from None
