"""The ``agentweir`` command."""

from __future__ import annotations

import gc
import io
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from agentweir.base.errors import DEBUG_HINT, AgentweirError, InvalidFilesError, is_debugging
from agentweir.cli.output import say

_MODULES = (
    *("scan", "stream", "intake", "tap", "store"),
    *("resolve", "console", "report", "migrate", "doctor"),
)
_GROUPS = ("incidents", "rules", "audit")
_STARTED_OFTEN = {"scan": "scan", "produce": "stream", "tap": "tap"}
"""The commands that hooks and scripts start again and again, each with its module."""
# Python's own thresholds have it search the heap many times while modules and rules are loaded.
_COLLECTOR_THRESHOLDS = 100_000, 2, 2


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("agentweir", version("agentweir"))
        raise typer.Exit


def main(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Find attacks in AI-agent and MCP logs with Agent Threat Rules."""


def _app(first_word: str) -> typer.Typer:
    """The command line, with all its commands unless it names one that must start quickly."""
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(main)
    only = _STARTED_OFTEN.get(first_word)
    # Pydantic would search all installed packages for plugins. The tap's server inherits variables.
    if only and only != "tap":
        os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    for name in [only] if only else _MODULES + _GROUPS:
        commands = import_module(f"agentweir.cli.{name}").commands
        if name in _GROUPS:
            app.add_typer(commands, name=name)
        else:
            app.add_typer(commands)
    if not only:
        from importlib.metadata import entry_points

        for plugin in entry_points(group="agentweir.commands"):
            app.add_typer(plugin.load(), name=plugin.name)
    return app


def run() -> None:
    gc.set_threshold(*_COLLECTOR_THRESHOLDS)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Under an ASCII locale, one accent in a log must not end the command.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        _app(sys.argv[1] if sys.argv[1:] else "")(prog_name="agentweir")
    except InvalidFilesError as error:
        for problem in error.problems:
            say(f"agentweir: {problem}")
        sys.exit(2)
    except (AgentweirError, OSError) as error:
        say(f"agentweir: {error}")
        sys.exit(2)
    except Exception as error:
        # Python would exit with 1, which from `scan` means "alerts".
        if is_debugging():
            raise
        say(f"agentweir: unexpected {error!r}. {DEBUG_HINT}")
        sys.exit(2)
    finally:
        gc.freeze()  # Or Python would search the whole heap once more as it exits.
