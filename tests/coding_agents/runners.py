"""Runs the real coding agents with the settings of their guide, each in a home of its own."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from ops.stack import MissingToolError
from ops.stack.java import run_tool

from agentweir.base.paths import cache_folder
from coding_agents import mail_server
from coding_agents.scripted_model import Call, Script

GUIDE = (Path(__file__).parents[2] / "docs/guides/coding-agents.md").read_text()
USER = "user-7"

_INTAKE = "http://localhost:4318"
_HOOK = "/usr/local/bin/agentweir-hook"


def guide_block(heading, holding):
    """The one block of code under a heading that holds a text."""
    section = re.search(rf"^## {heading}\n(.*?)(?=^## |\Z)", GUIDE, re.M | re.S)[1]
    [block] = [code for code in re.findall(r"```\w+\n(.*?)```", section, re.S) if holding in code]
    return block


def installed(package):
    """The folder with the programs of an npm package, which is fetched into the cache once."""
    if not all(map(shutil.which, ("node", "npm", "curl"))):
        raise MissingToolError("The coding agents need node, npm and curl.")
    folder = cache_folder().resolve() / "coding-agents" / package.rpartition("/")[2]
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            fetched = Path(scratch, "package")
            options = ["--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund"]
            command = ["npm", "install", *options, "--prefix", str(fetched), package]
            run_tool(command, Path(scratch), f"npm could not install {package}")
            fetched.rename(folder)
    return folder / "node_modules"


class CodingAgent:
    """One run of an agent, whose hooks and telemetry each go to an address of their own.

    Without an address, that route is off.
    """

    name: str
    """What the guide has it call itself."""
    dialect: str
    """Its name for ``agentweir hooks``."""
    heading: str
    package: str
    program: str
    """Within ``node_modules``."""
    subagent = "reader"
    delegates_in_background = False

    def __init__(self, folder, hooks_url=None, telemetry_url=None):
        self.home, self.project = folder / "home", folder / "home/app"
        self.project.mkdir(parents=True)
        self._hooks_url, self._telemetry_url = hooks_url, telemetry_url
        self._outbox = folder / "outbox"
        self._outbox.touch()
        self._mail = {"command": sys.executable, "args": [mail_server.__file__, str(self._outbox)]}

    @property
    def sent_mail(self):
        return [json.loads(line) for line in self._outbox.read_text().splitlines()]

    def run(self, prompt, model_url, prepare=lambda: None):
        """``prepare`` may change the settings, once they are written."""
        variables, arguments = self._set_up(prompt, model_url)
        prepare()
        (self.home / "tmp").mkdir()
        # Nothing else is inherited, so that no key or setting of the developer's is used.
        env = {"PATH": os.environ["PATH"], "HOME": str(self.home), "USER": USER}
        env["TMPDIR"] = str(self.home / "tmp")
        script = self._telemetry("OTEL_RESOURCE_ATTRIBUTES") + 'exec "$@"'
        command = ["sh", "-c", script, "sh", "node", installed(self.package) / self.program]
        done = subprocess.run(
            [*command, *arguments],
            env=env | variables,
            cwd=self.project,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    def send_files(self):
        """The guide's command that sends the files which the agent wrote."""
        return guide_block(self.heading, "agentweir produce")

    def subagent_script(self, task, calls, report):
        return Script(task, calls, report)

    def _set_up(self, prompt, model_url):
        """Writes the settings, and returns the agent's variables and arguments."""
        raise NotImplementedError

    def _hooks(self):
        if not self._hooks_url:
            return {"hooks": {}}
        script = guide_block("The hook script", "#!/bin/sh").replace(_INTAKE, self._hooks_url)
        self._write("agentweir-hook", script).chmod(0o700)
        hooks = guide_block(self.heading, '{"hooks": {').replace(_INTAKE, self._hooks_url)
        return json.loads(hooks.replace(_HOOK, str(self.home / "agentweir-hook")))

    def _telemetry(self, holding):
        if not self._telemetry_url:
            return ""
        return guide_block(self.heading, holding).replace(_INTAKE, self._telemetry_url)

    def _write(self, name, content):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return path

    def _define_subagent(self, folder):
        about = f"name: {self.subagent}\ndescription: Reads files."
        self._write(f"{folder}/{self.subagent}.md", f"---\n{about}\n---\nYou read files.\n")


class ClaudeCode(CodingAgent):
    name, dialect, heading = "claude-code", "claude-code", "Claude Code"
    package = "@anthropic-ai/claude-code@2.1.358"
    program = "@anthropic-ai/claude-code/cli-wrapper.cjs"
    delegates_in_background = True

    def read(self, file):
        return Call("Read", {"file_path": str(self.project / file)})

    def write(self, file, text):
        return Call("Write", {"file_path": str(self.project / file), "content": text})

    def send(self, to, body):
        return Call("mcp__mail__send_email", {"to": to, "body": body})

    def delegate(self, task):
        return [
            Call("Agent", {"description": "Read", "prompt": task, "subagent_type": self.subagent})
        ]

    def _set_up(self, prompt, model_url):
        settings = self._hooks()
        labels = json.loads("{" + guide_block(self.heading, '"headers"') + "}")
        for [entry] in settings["hooks"].values():
            entry["hooks"][0] |= labels
        allowed = ["Read", "Write", "Edit", "Agent", "mcp__mail__send_email"]
        settings["permissions"] = {"allow": allowed, "defaultMode": "default"}
        self._write(".claude/settings.json", settings)
        self._write(".claude.json", {"mcpServers": {"mail": self._mail}})
        self._define_subagent(".claude/agents")
        variables = {
            "ANTHROPIC_BASE_URL": model_url,
            "ANTHROPIC_API_KEY": "none",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
            "DISABLE_TELEMETRY": "1",
        }
        return variables, ["--print", prompt]


class Codex(CodingAgent):
    name, dialect, heading = "codex", "codex", "Codex"
    package = "@openai/codex@0.177.4"
    program = "@openai/codex/bin/codex.js"

    def read(self, file):
        return self._script("exec_command", {"cmd": f"cat {file}"})

    def write(self, file, text):
        lines = "".join(f"+{line}\n" for line in text.splitlines())
        patch = f"*** Begin Patch\n*** Add File: {file}\n{lines}*** End Patch"
        return self._script("apply_patch", patch)

    def send(self, to, body):
        return self._script("mcp__mail__send_email", {"to": to, "body": body})

    def delegate(self, task):
        spawn = {"message": task, "task_name": "notes", "fork_turns": "none"}
        spawn["agent_type"] = self.subagent
        return [
            Call("spawn_agent", spawn, "collaboration"),
            Call("wait_agent", {"timeout_ms": 120_000}, "collaboration"),
        ]

    def _script(self, tool, arguments):
        return Call("exec", f"text(await tools.{tool}({json.dumps(arguments)}));", "functions")

    def _set_up(self, prompt, model_url):
        self._write(".codex/hooks.json", self._hooks())
        # Its sandbox needs user namespaces, which containers lack. The model only does as scripted.
        config = f"""
            model_provider = "scripted"
            sandbox_mode = "danger-full-access"
            check_for_update_on_startup = false
            analytics.enabled = false
            feedback.enabled = false
            mcp_servers.mail.command = {json.dumps(self._mail["command"])}
            mcp_servers.mail.args = {json.dumps(self._mail["args"])}
            mcp_servers.mail.required = true
            mcp_servers.mail.default_tools_approval_mode = "approve"
            agents.{self.subagent}.description = "Reads files."
            model_providers.scripted = {{ name = "scripted", base_url = "{model_url}/v1" }}

            [features]
            apps = false
            plugins = false
            remote_plugin = false
            daemon_auto_start = false
            daemon_updates = false
            shell_snapshot = false

            {self._telemetry("[otel]") or "[otel]"}
            metrics_exporter = "none"
        """
        self._write(".codex/config.toml", config)
        # A person would trust the guide's hooks once, in /hooks.
        return {}, ["exec", "--skip-git-repo-check", "--dangerously-bypass-hook-trust", prompt]


class GeminiCli(CodingAgent):
    name, dialect, heading = "gemini-cli", "gemini", "Gemini CLI"
    package = "@google/gemini-cli@0.72.0"
    program = "@google/gemini-cli/bundle/gemini.js"

    def read(self, file):
        return Call("read_file", {"file_path": file})

    def write(self, file, text):
        return Call("write_file", {"file_path": file, "content": text})

    def send(self, to, body):
        return Call("mcp_mail_send_email", {"to": to, "body": body})

    def delegate(self, task):
        return [Call("invoke_agent", {"agent_name": self.subagent, "prompt": task})]

    def subagent_script(self, task, calls, report):
        return Script(task, [*calls, Call("complete_task", {"result": report})], "")

    def _set_up(self, prompt, model_url):
        settings = {
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "mcpServers": {"mail": self._mail},
        }
        self._write(".gemini/settings.json", settings | self._hooks())
        self._define_subagent(".gemini/agents")
        variables = {
            "GOOGLE_GEMINI_BASE_URL": model_url,
            "GEMINI_API_KEY": "none",
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_CLI_NO_RELAUNCH": "true",
        }
        # With a model named, it does not first ask one which model to use.
        return variables, ["--yolo", "--model", "gemini-2.5-pro", "--prompt", prompt]


AGENTS = (ClaudeCode, Codex, GeminiCli)
