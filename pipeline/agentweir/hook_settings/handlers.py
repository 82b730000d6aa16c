"""The settings with which each hook asks the guard, and what it does without an answer."""

import json
import shlex
from pathlib import Path
from typing import Any

from agentweir.hook_settings.agents import Agent
from agentweir.hook_settings.connection import GuardAddress

Json = dict[str, Any]

_ON_FAILURE = "X-On-Failure"
_MARGIN_SECONDS = 5
"""Curl must give up first: most agents run the call if they have to end its hook themselves."""
_CURSOR_NO_OBJECTION: dict[str, Json] = {
    "preToolUse": {"permission": "allow"},
    "beforeSubmitPrompt": {"continue": True},
}


def settings_for(agent: Agent, guard: GuardAddress) -> Json:
    handlers = {hook: _handler(agent, hook, guard) for hook in agent.hooks}
    if agent.is_flat:
        return {"version": 1, "hooks": {hook: [each] for hook, each in handlers.items()}}
    return {"hooks": {hook: [{"hooks": [each]}] for hook, each in handlers.items()}}


def is_ours(handler: object) -> bool:
    """Agents may refuse unknown keys, so the header is the mark. Other guards share our route."""
    text = json.dumps(handler)
    return "/v1/hooks/" in text and _ON_FAILURE in text


def _handler(agent: Agent, hook: str, guard: GuardAddress) -> Json:
    blocks = hook == agent.gate and guard.on_failure == "block"
    command, seconds = _command(agent, hook, guard, blocks), guard.timeout + _MARGIN_SECONDS
    handler: Json = {"type": "command", "command": command, "timeout": seconds}
    match agent.name:
        case "claude-code":
            # Its HTTP hooks cannot read a file, and refuse private addresses other than loopback.
            if guard.is_local and not guard.token_file:
                handler = {"type": "http", "url": _url(agent, guard), "timeout": guard.timeout}
                handler |= {"headers": _headers(agent, guard), "allowedEnvVars": ["USER"]}
            return handler | ({"onFailure": "block"} if blocks else {})
        case "codex":
            return handler
        case "gemini":
            # Without a name, its warnings would quote the whole command.
            return {"name": "agentweir"} | handler | {"timeout": seconds * 1000}
        case "cursor":
            return handler | ({"failClosed": True} if blocks else {})
        case "copilot":
            # Its HTTP hooks need HTTPS, and cannot block on failure.
            return {"type": "command", "bash": command, "timeoutSec": seconds}


def _url(agent: Agent, guard: GuardAddress) -> str:
    return f"{guard.url.rstrip('/')}/v1/hooks/{agent.name}"


def _headers(agent: Agent, guard: GuardAddress) -> dict[str, str]:
    name = "gemini-cli" if agent.name == "gemini" else agent.name
    return {"X-Agent-Id": name, "X-User-Id": "$USER", _ON_FAILURE: guard.on_failure}


def _command(agent: Agent, hook: str, guard: GuardAddress, blocks: bool) -> str:
    """Prints the guard's answer if that is an object with status 200, and otherwise our own."""
    outcome = "this call was stopped" if blocks else "this step was not checked"
    message = f"agentweir: the guard at {guard.url} gave no answer, so {outcome}."
    answer = _answer_on_failure(agent, hook, message, blocks)
    steps = [
        *(["exec 4<&0"] if guard.token_file else []),
        # Curl appends the status. Gemini CLI would fill in a plain $reply from its environment.
        f"reply=$({_request(agent, guard)}) && "
        'case ${reply%200} in {*[!0-9]) printf %s "${reply%200}"; exit;; esac',
        f'echo "{message}" >&2',
        *([f"echo {json.dumps(json.dumps(answer))}"] if answer is not None else []),
        "exit 2" if blocks else "exit 0",
    ]
    # Codex uses the user's own shell, which may be fish.
    return shlex.join(["sh", "-c", "; ".join(steps)])


def _request(agent: Agent, guard: GuardAddress) -> str:
    headers = {"Content-Type": "application/json"} | _headers(agent, guard)
    words = [
        # -q keeps ~/.curlrc from changing the output.
        f"curl -q -sSf -m {guard.timeout} -w %{{http_code}}",
        *(['--noproxy "*"'] if guard.is_local else []),
        *(f'-H "{name}: {value}"' for name, value in headers.items()),
        f"--data-binary @- {shlex.quote(_url(agent, guard))}",
    ]
    curl = " ".join(words)
    if not guard.token_file:
        return curl
    # The token goes through a pipe, because any user can read a command's arguments.
    # tr drops a byte-order mark and line ends. The payload waits in descriptor 4.
    token = f'LC_ALL=C tr -cd "[:print:]" <{_shell_path(guard.token_file)}'
    return f'{{ printf "Authorization: Bearer "; {token}; }} | {curl} -H @/dev/fd/3 3<&0 <&4'


def _shell_path(path: Path) -> str:
    if path.is_relative_to("~"):
        return "~/" + shlex.quote(str(path.relative_to("~")))
    return shlex.quote(str(path.expanduser().absolute()))


def _answer_on_failure(agent: Agent, hook: str, message: str, blocks: bool) -> Json | None:
    """Puts the message where the agent shows it. Most hide the stderr of a hook that succeeds."""
    match agent.name:
        case "cursor" if blocks:
            return {"permission": "deny", "user_message": message, "agent_message": message}
        case "cursor":
            return _CURSOR_NO_OBJECTION.get(hook, {})
        case "copilot" if blocks:
            return {"permissionDecision": "deny", "permissionDecisionReason": message}
        case "copilot":
            return {"type": "progress", "message": message}
        case _:
            return None if blocks else {"systemMessage": message}
