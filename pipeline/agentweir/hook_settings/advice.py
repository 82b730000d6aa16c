"""What the person who sets up an agent's hooks should know."""

import stat
from collections.abc import Iterator

from agentweir.hook_settings.agents import Agent
from agentweir.hook_settings.connection import GuardAddress

_FOR_ONE_USER = {
    "codex": "Codex skips new or changed hooks until you trust them: start it and open /hooks.",
}
_FOR_A_FLEET = {
    "claude-code": "Settings from Anthropic's console or an MDM profile take this file's place.",
    "codex": "So that users cannot turn hooks off, set features.hooks = true in requirements.toml.",
    "gemini": "Gemini CLI skips the file if anyone but root can change it or its folders. "
    "Users can still turn the hooks off, with /hooks disable.",
    "cursor": "Cursor's cloud agents need the hooks in the repository's .cursor/hooks.json.",
    "copilot": "Copilot's cloud agent has no managed hooks. It reads only .github/hooks/*.json.",
}


def advice(agent: Agent, guard: GuardAddress, *, is_managed: bool) -> Iterator[str]:
    failure = f"If the guard is down, answers an error or takes over {guard.timeout} s"
    if guard.on_failure == "allow":
        yield f"{failure}, {agent.title} runs calls unchecked, under its own permissions."
    else:
        yield f"{failure}, {agent.title} runs no tool calls. Prompts and answers still pass."
        if agent.name == "claude-code":
            yield "That needs Claude Code 2.1.295 or later."
    if note := (_FOR_A_FLEET if is_managed else _FOR_ONE_USER).get(agent.name):
        yield note
    if agent.name == "gemini":
        yield "Gemini CLI runs hooks only in folders that the user has trusted."
    if not guard.is_local and not guard.token_file:
        yield "A guard on another machine needs its token: give --token-file."
    if not guard.is_local and guard.url.startswith("http:"):
        yield "Without https, the token and all that the agent reads cross the network as they are."
    if guard.token_file and is_managed:
        yield "Each hook reads the token's file, so every user must be able to read it."
    elif guard.token_file and guard.token_file.expanduser().stat().st_mode & stat.S_IROTH:
        yield f"Other users may read the token. Run: chmod 600 {guard.token_file}"
