"""``agentweir hooks``, in a home of its own."""

import json
import sys
from pathlib import Path

import pytest

from agentweir.hook_settings.agents import AGENTS


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in [agent.home_variable for agent in AGENTS.values() if agent.home_variable]:
        monkeypatch.delenv(name, raising=False)
    return tmp_path


@pytest.mark.parametrize(
    ("name", "usual", "variable", "moved"),
    [
        ("claude-code", ".claude/settings.json", "CLAUDE_CONFIG_DIR", "/x/settings.json"),
        ("codex", ".codex/hooks.json", "CODEX_HOME", "/x/hooks.json"),
        ("gemini", ".gemini/settings.json", "GEMINI_CLI_HOME", "/x/.gemini/settings.json"),
        ("cursor", ".cursor/hooks.json", "CODEX_HOME", ".cursor/hooks.json"),
        ("copilot", ".copilot/hooks/agentweir.json", "COPILOT_HOME", "/x/hooks/agentweir.json"),
    ],
)
def test_each_agents_file_is_found(home, monkeypatch, name, usual, variable, moved):
    assert AGENTS[name].settings_file(is_managed=False) == home / usual
    monkeypatch.setenv(variable, "/x")
    assert AGENTS[name].settings_file(is_managed=False) == home / moved


def test_managed_settings_are_where_the_system_has_them(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert AGENTS["cursor"].settings_file(is_managed=True).is_relative_to("/Library")
    monkeypatch.setenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH", "/x.json")
    assert AGENTS["gemini"].settings_file(is_managed=True) == Path("/x.json")


def test_it_prints_installs_and_removes_without_showing_the_token(agentweir, home):
    (home / "token").write_text("s3cret\n")
    (home / "token").chmod(0o644)
    command, path = ["hooks", "codex", "--on-failure", "block"], home / ".codex/hooks.json"
    printed = agentweir(*command, "--token-file", "token", cwd=home)
    assert not path.parent.exists()
    installed = agentweir(*command, "--token-file", home / "token", "--install")
    assert (installed.returncode, installed.stdout, path.read_text()) == (0, "", printed.stdout)
    assert "s3cret" not in printed.stdout + printed.stderr + installed.stderr
    for advice in (str(path), "Codex runs no tool calls", "open /hooks", "chmod 600"):
        assert advice in installed.stderr
    assert agentweir("hooks", "codex", "--remove").stderr.startswith("Removed")
    assert json.loads(path.read_text()) == {"hooks": {}}


def test_a_fleets_settings_need_no_token_on_this_machine(agentweir, home):
    options = ["--url", "http://guard.example", "--token-file", "/etc/agentweir/guard-token"]
    options += ["--managed", "--install", "--file", home / "fleet.json"]
    done = agentweir("hooks", "copilot", "--on-failure", "allow", *options)
    for advice in ("runs calls unchecked", "cloud agent has no managed hooks", "Without https"):
        assert advice in done.stderr
    assert "</etc/agentweir/guard-token" in (home / "fleet.json").read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "--on-failure block stops every call"),
        ("--remove", "either --install or --remove"),
        ("--on-failure block --url http://ann:s3cret@localhost", "without a password"),
        ("--on-failure block --url http://localhost/v1/hooks/codex", "the guard's address"),
        ("--on-failure block --token-file s3cret", "--token-file: cannot read the file"),
        ("--on-failure block --token-file ~/two-lines", "one line of ASCII"),
    ],
)
def test_a_mistake_installs_nothing(agentweir, home, options, message):
    (home / "two-lines").write_text("s3cret\nmore\n")
    done = agentweir("hooks", "codex", "--install", *options.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert "s3cret" not in done.stderr
    assert not (home / ".codex").exists()
