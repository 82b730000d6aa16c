"""``agentweir hooks``."""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from agentweir.base.errors import AgentweirError
from agentweir.cli.output import say
from agentweir.hook_settings import settings_file
from agentweir.hook_settings.advice import advice
from agentweir.hook_settings.agents import AGENTS, AgentName
from agentweir.hook_settings.connection import FailureChoice, GuardAddress
from agentweir.hook_settings.handlers import settings_for

commands = typer.Typer()


@commands.command()
def hooks(
    name: Annotated[
        AgentName,
        Argument(metavar="AGENT", help="claude-code, codex, gemini, cursor or copilot."),
    ],
    on_failure: Annotated[
        FailureChoice | None,
        Option(help="What becomes of calls while the guard is down or slow. It has no default."),
    ] = None,
    url: Annotated[
        str, Option("--url", metavar="URL", help="The guard's address.")
    ] = "http://127.0.0.1:4319",
    token_file: Annotated[
        Path | None, Option(metavar="FILE", help="Holds the guard's token. Each hook reads it.")
    ] = None,
    timeout: Annotated[
        int, Option(metavar="SECONDS", min=1, max=600, help="How long a hook waits for the guard.")
    ] = 10,
    install: Annotated[
        bool, Option("--install", help="Add the hooks to the agent's settings.")
    ] = False,
    remove: Annotated[bool, Option("--remove", help="Take the guard's hooks out again.")] = False,
    managed: Annotated[
        bool, Option("--managed", help="Use the settings for all users of the machine.")
    ] = False,
    file: Annotated[
        Path | None, Option(metavar="PATH", help="Use this file of settings instead.")
    ] = None,
) -> None:
    """Print or install the hooks that make a coding agent ask the guard.

    Installing keeps the rest of the file, and replaces the hooks that this command wrote before.
    """
    agent = AGENTS[name]
    path = file.expanduser() if file else agent.settings_file(is_managed=managed)
    if install and remove:
        raise AgentweirError("give either --install or --remove")
    if remove:
        was_there = settings_file.remove(agent, path).has_changed
        say(
            f"Removed the guard's hooks from {path}."
            if was_there
            else f"{path} has no hooks of the guard."
        )
        return
    if not on_failure:
        raise AgentweirError(
            "say what happens while the guard is down or slow: "
            "--on-failure block stops every call, and --on-failure allow lets calls run unchecked"
        )
    guard = GuardAddress(url, on_failure, timeout, token_file)
    if not managed:  # A fleet's token may be only on the machines that get these settings.
        guard.check_token()
    settings = settings_for(agent, guard)
    if install:
        update = settings_file.install(agent, path, settings, is_managed=managed)
        done = f"Installed the hooks in {path}. Restart {agent.title} to use them."
        notes = [
            done if update.has_changed else f"{path} already has these hooks.",
            *update.warnings,
        ]
    else:
        print(json.dumps(settings, indent=2), flush=True)
        notes = [f"These settings belong in {path}. --install adds them."]
    for note in (*notes, *advice(agent, guard, is_managed=managed)):
        say(note)
