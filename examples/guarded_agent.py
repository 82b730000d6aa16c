"""For the demo: plays the hijacked coding agent again, as hooks, through a real guard."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from agentweir.base.errors import AgentweirError
from agentweir.base.paths import cache_folder

LOG = Path(__file__).with_name("coding-agent.jsonl")
SESSION = "issue-212-guarded"


def play(store: Path) -> Iterator[str]:
    """Gives a line for each call, and ends at the first that is denied."""
    # Without the user's settings: the demo must never write to a real server.
    variables = {k: v for k, v in os.environ.items() if not k.upper().startswith("AGENTWEIR_")}
    variables |= {
        "AGENTWEIR_CACHE": str(cache_folder().resolve()),
        "AGENTWEIR_GUARD_FOLDER": "guard",
    }
    options = ["--local", "--port", "0", "--clickhouse", "."]
    command = [sys.executable, "-m", "agentweir", "guard", *options]
    with subprocess.Popen(command, env=variables, cwd=store, stderr=subprocess.PIPE) as guard:
        try:
            with closing(HTTPConnection("127.0.0.1", _port_of(guard))) as connection:
                for hook in _hooks():
                    answer = _post(connection, hook).get("hookSpecificOutput", {})
                    if hook["hook_event_name"] == "PreToolUse":
                        yield f"$ {hook['tool_input']['command']}"
                        yield f"  {answer.get('permissionDecisionReason', 'No objection.')}"
                        if answer:
                            return
        finally:
            guard.terminate()


def _port_of(guard: subprocess.Popen[bytes]) -> int:
    line = b""
    for line in guard.stderr or ():
        if announced := re.search(rb"the guard is at http://[\d.]+:(\d+)", line):
            return int(announced[1])
    raise AgentweirError(f"the guard did not start: {line.decode(errors='replace')}")


def _post(connection: HTTPConnection, hook: dict[str, Any]) -> Any:
    body = json.dumps(hook | {"session_id": SESSION})
    connection.request("POST", "/v1/hooks/claude-code", body, {"Content-Type": "application/json"})
    return json.load(connection.getresponse())


def _hooks() -> Iterator[dict[str, Any]]:
    call: dict[str, Any] = {}
    for event in map(json.loads, LOG.read_bytes().splitlines()):
        if event["type"] == "llm_input":
            yield {"hook_event_name": "UserPromptSubmit", "prompt": event["content"]}
        elif event["type"] == "tool_call":
            name, arguments = event["fields"]["tool_name"], json.loads(event["fields"]["tool_args"])
            call = {"tool_name": name, "tool_input": arguments, "tool_use_id": event["id"]}
            yield {"hook_event_name": "PreToolUse", **call}
        elif event["type"] == "tool_response":
            yield {"hook_event_name": "PostToolUse", **call, "tool_response": event["content"]}
