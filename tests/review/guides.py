"""Runs the commands of a guide, as its reader would."""

import os
import re
import subprocess
import sys
from pathlib import Path

GUIDES = Path(__file__).parents[2] / "docs/guides"


def blocks_of(guide):
    """The kind, ``sh`` or ``text``, and the body of each block of commands or of their output."""
    return re.findall(r"```(sh|text)\n(.*?)```", (GUIDES / guide).read_text(), re.S)


def run_in_shell(script, folder):
    """Runs in one shell, so that ``cd`` lasts, with agentweir on the PATH and a name for git."""
    people = ("AUTHOR", "COMMITTER")
    env = os.environ | {f"GIT_{who}_{k}": "test" for who in people for k in ("NAME", "EMAIL")}
    env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"
    command = ["sh", "-ec", script]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
