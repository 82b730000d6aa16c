"""Each agent's hooks, and where it keeps their settings."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

AgentName = Literal["claude-code", "codex", "gemini", "cursor", "copilot"]


@dataclass(frozen=True)
class Agent:
    name: AgentName
    title: str
    gate: str
    """The hook before a call, which is the only one that may block."""
    other_hooks: tuple[str, ...]
    home_variable: str
    """It replaces ``home``."""
    home: str
    file: str
    linux_file: str
    macos_file: str
    is_flat: bool = False
    """Whether the file has a ``version``, and lists its handlers without groups around them."""
    allows_comments: bool = False

    @property
    def hooks(self) -> tuple[str, ...]:
        return (self.gate, *self.other_hooks)

    def settings_file(self, *, is_managed: bool) -> Path:
        if not is_managed:
            return Path(os.environ.get(self.home_variable) or self.home, self.file).expanduser()
        moved = self.name == "gemini" and os.environ.get("GEMINI_CLI_SYSTEM_SETTINGS_PATH")
        return Path(moved or (self.macos_file if sys.platform == "darwin" else self.linux_file))


_AGENTS = (
    Agent(
        name="claude-code",
        title="Claude Code",
        gate="PreToolUse",
        other_hooks=(
            *("UserPromptSubmit", "PostToolUse", "PostToolUseFailure", "SubagentStop", "Stop"),
        ),
        home_variable="CLAUDE_CONFIG_DIR",
        home="~/.claude",
        file="settings.json",
        linux_file="/etc/claude-code/managed-settings.d/agentweir.json",
        macos_file="/Library/Application Support/ClaudeCode/managed-settings.d/agentweir.json",
    ),
    Agent(
        name="codex",
        title="Codex",
        gate="PreToolUse",
        other_hooks=("UserPromptSubmit", "PostToolUse", "SubagentStop", "Stop"),
        home_variable="CODEX_HOME",
        home="~/.codex",
        file="hooks.json",
        linux_file="/etc/codex/hooks.json",
        macos_file="/etc/codex/hooks.json",
    ),
    Agent(
        name="gemini",
        title="Gemini CLI",
        gate="BeforeTool",
        other_hooks=("BeforeAgent", "AfterTool", "AfterAgent"),
        home_variable="GEMINI_CLI_HOME",
        home="~",
        file=".gemini/settings.json",
        linux_file="/etc/gemini-cli/settings.json",
        macos_file="/Library/Application Support/GeminiCli/settings.json",
        allows_comments=True,
    ),
    Agent(
        name="cursor",
        title="Cursor",
        gate="preToolUse",
        other_hooks=(
            *("beforeSubmitPrompt", "postToolUse", "postToolUseFailure", "afterAgentResponse"),
        ),
        home_variable="",
        home="~/.cursor",
        file="hooks.json",
        linux_file="/etc/cursor/hooks.json",
        macos_file="/Library/Application Support/Cursor/hooks.json",
        is_flat=True,
        allows_comments=True,
    ),
    Agent(
        name="copilot",
        title="Copilot CLI",
        gate="preToolUse",
        other_hooks=("userPromptSubmitted", "postToolUse", "postToolUseFailure", "subagentStop"),
        home_variable="COPILOT_HOME",
        home="~/.copilot",
        file="hooks/agentweir.json",
        linux_file="/etc/github-copilot/policy.d/agentweir.json",
        macos_file="/etc/github-copilot/policy.d/agentweir.json",
        is_flat=True,
    ),
)
AGENTS = {agent.name: agent for agent in _AGENTS}
