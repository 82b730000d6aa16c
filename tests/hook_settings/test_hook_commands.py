"""Runs the commands of the hooks against a mock guard."""

import json
import os
import shutil
import subprocess
from functools import partial
from pathlib import Path

import pytest

from agentweir.hook_settings.agents import AGENTS
from agentweir.hook_settings.connection import GuardAddress
from agentweir.hook_settings.handlers import settings_for
from hook_settings.mock_guard import DeadGuard, MockGuard

PAYLOAD = json.dumps({"prompt": "héllo $HOME `x`"}, ensure_ascii=False)
DENIAL = json.dumps(
    {"decision": "deny", "reason": 'A "mail"\n%s * $HOME é 200'}, ensure_ascii=False
)
TOKEN = "s3cret $HOME`x`\\\"'%s"
FAILING = {
    "down": DeadGuard,
    "error": partial(MockGuard, DENIAL, 500),
    "redirect": partial(MockGuard, "{}", 302),
    "empty": partial(MockGuard, ""),
    "another-server": partial(MockGuard, "<html></html>"),
}


def handler_of(name, guard, hook=None):
    [entry] = settings_for(AGENTS[name], guard)["hooks"][hook or AGENTS[name].gate]
    return entry.get("hooks", [entry])[0]


@pytest.fixture
def token_file(tmp_path):
    path = tmp_path / "the guard's $token"
    path.write_text(f"{TOKEN}\n")
    return path


@pytest.fixture
def run(tmp_path):
    def run(name, guard, hook=None, payload=PAYLOAD, **env):
        handler = handler_of(name, guard, hook)
        env = {"HOME": str(tmp_path), "USER": "ann", "PATH": os.environ["PATH"]} | env
        command = ["/bin/sh", "-c", handler.get("bash") or handler["command"]]
        return subprocess.run(
            command, input=payload, env=env, capture_output=True, encoding="utf-8"
        )

    return run


@pytest.mark.parametrize("name", AGENTS)
def test_the_guard_gets_the_payload_and_the_agent_gets_its_answer(run, name, token_file):
    with MockGuard(DENIAL) as guard:
        done = run(name, GuardAddress(guard.url + "/", "allow", 5, token_file))
    assert (done.returncode, done.stdout, done.stderr) == (0, DENIAL, "")
    [(path, headers, body)] = guard.requests
    assert (path, body) == (f"/v1/hooks/{name}", PAYLOAD)
    assert headers["Content-Type"] == "application/json"
    assert headers["Authorization"] == f"Bearer {TOKEN}"
    assert (headers["X-User-Id"], headers["X-On-Failure"]) == ("ann", "allow")
    assert headers["X-Agent-Id"] == name.replace("gemini", "gemini-cli")


def test_a_large_payload_arrives_whole(run, token_file):
    payload = json.dumps({"tool_response": "x" * 16_000_000})
    with MockGuard() as guard:
        done = run("codex", GuardAddress(guard.url, "block", 30, token_file), payload=payload)
    assert (done.stdout, len(guard.requests[0][2])) == ("{}", len(payload))


@pytest.mark.parametrize("failure", FAILING)
@pytest.mark.parametrize("name", AGENTS)
def test_block_stops_the_call_with_a_reason(run, name, failure, token_file):
    with FAILING[failure]() as guard:
        done = run(name, GuardAddress(guard.url, "block", 5, token_file))
    reason = f"agentweir: the guard at {guard.url} gave no answer, so this call was stopped."
    assert (done.returncode, done.stderr.splitlines()[-1]) == (2, reason)
    assert json.loads(done.stdout or "null") == {
        "cursor": {"permission": "deny", "user_message": reason, "agent_message": reason},
        "copilot": {"permissionDecision": "deny", "permissionDecisionReason": reason},
    }.get(name)


@pytest.mark.parametrize("failure", FAILING)
@pytest.mark.parametrize("name", AGENTS)
def test_allow_makes_no_objection_and_warns(run, name, failure, token_file):
    with FAILING[failure]() as guard:
        done = run(name, GuardAddress(guard.url, "allow", 5, token_file))
    warning = f"agentweir: the guard at {guard.url} gave no answer, so this step was not checked."
    assert (done.returncode, done.stderr.splitlines()[-1]) == (0, warning)
    assert json.loads(done.stdout) == {
        "cursor": {"permission": "allow"},
        "copilot": {"type": "progress", "message": warning},
    }.get(name, {"systemMessage": warning})


@pytest.mark.parametrize(("on_failure", "status"), [("allow", 0), ("block", 2)])
def test_a_slow_guard_is_a_failure(run, on_failure, status):
    with MockGuard(is_slow=lambda body: True) as guard:
        done = run("codex", GuardAddress(guard.url, on_failure, 1))
    assert done.returncode == status
    assert "timed out" in done.stderr


def test_so_is_a_machine_without_curl(run, tmp_path):
    (tmp_path / "sh").symlink_to("/bin/sh")
    with MockGuard() as guard:
        assert run("codex", GuardAddress(guard.url, "block", 5), PATH=str(tmp_path)).returncode == 2


@pytest.mark.parametrize("name", AGENTS)
def test_the_agent_waits_longer_than_curl(name, token_file):
    handler = handler_of(name, GuardAddress("http://127.0.0.1:1", "block", 7, token_file))
    assert " -m 7 " in json.dumps(handler)
    assert handler.get("timeoutSec", handler.get("timeout")) == (12_000 if name == "gemini" else 12)


@pytest.mark.parametrize("name", AGENTS)
def test_only_the_hook_before_a_call_can_block(run, name, token_file):
    with DeadGuard() as dead:
        guard = GuardAddress(dead.url, "block", 5, token_file)
        for hook in AGENTS[name].other_hooks:
            assert handler_of(name, guard, hook).keys().isdisjoint(["onFailure", "failClosed"])
            done = run(name, guard, hook)
            assert done.returncode == 0
            assert json.loads(done.stdout).keys() <= {
                "systemMessage",
                "type",
                "message",
                "continue",
            }


@pytest.mark.parametrize(("name", "key"), [("claude-code", "onFailure"), ("cursor", "failClosed")])
def test_an_agent_that_can_block_on_failure_itself_is_told_to(name, key):
    assert key in handler_of(name, GuardAddress("http://127.0.0.1:1", "block", 5))
    assert key not in handler_of(name, GuardAddress("http://127.0.0.1:1", "allow", 5))


@pytest.mark.parametrize(
    ("url", "token", "kind"),
    [("http://[::1]:1", None, "http"), ("http://localhost:1", Path("token"), "command"), ("https://guard.example", None, "command")],
)  # fmt: skip
def test_claude_code_uses_http_where_that_works(url, token, kind):
    assert handler_of("claude-code", GuardAddress(url, "allow", 5, token))["type"] == kind


def test_neither_a_proxy_nor_curls_settings_come_between(run, tmp_path):
    (tmp_path / ".curlrc").write_text("include\n")
    with MockGuard() as guard, MockGuard() as proxy:
        connection = GuardAddress(guard.url, "block", 5)
        done = run("gemini", connection, http_proxy=proxy.url, ALL_PROXY=proxy.url)
    assert (done.stdout, proxy.requests) == ("{}", [])


def test_the_token_is_read_at_each_hook_and_is_in_no_argument(run, tmp_path):
    for program in ("curl", "tr"):
        spy = f'#!/bin/sh\necho "$@" >> "$HOME/arguments"\nexec {shutil.which(program)} "$@"\n'
        (tmp_path / program).write_text(spy)
        (tmp_path / program).chmod(0o700)
    with MockGuard() as guard:
        connection = GuardAddress(guard.url, "block", 5, Path("~/a token"))
        for text in ("s3cret-1", "\ufeffs3cret-2\r\n\r\n"):
            (tmp_path / "a token").write_text(text, encoding="utf-8")
            run("codex", connection, PATH=f"{tmp_path}:{os.environ['PATH']}")
    sent = [headers["Authorization"] for _, headers, _ in guard.requests]
    assert sent == ["Bearer s3cret-1", "Bearer s3cret-2"]
    assert "s3cret" not in (tmp_path / "arguments").read_text()
