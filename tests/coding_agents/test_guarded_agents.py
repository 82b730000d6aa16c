"""The real Claude Code, Codex and Gemini CLI, with the hooks that ``agentweir hooks`` installs."""

import json
import os
import re
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

from coding_agents.runners import AGENTS, USER, ClaudeCode
from coding_agents.scripted_model import Script, ScriptedModel
from coding_agents.stories import COLLEAGUE, STORIES, SUMMARY
from hook_settings.mock_guard import DeadGuard, MockGuard

WARNING = "agentweir flagged this result"

each_agent = pytest.mark.parametrize("kind", AGENTS, ids=lambda kind: kind.name)


@dataclass
class Guard:
    url: str
    store: Path
    token_options: list


def eventually(look):
    deadline = time.monotonic() + 90
    while not (found := look()):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return found


@pytest.fixture(scope="module")
def guard(request, agentweir_command, tmp_path_factory):
    """Its parameter says whether it has a token."""
    folder = tmp_path_factory.mktemp("guard")
    store, token_file, log = folder / "store", folder / "token", folder / "log"
    token_file.write_text("s3cret\n")
    token_options = ["--token-file", token_file] if request.param else []
    options = ["--local", "--port", "0", "--clickhouse", store, *token_options]
    command, env = [*agentweir_command, "guard", *options], os.environ | {"XDG_DATA_HOME": folder}

    def url():
        assert process.poll() is None, log.read_text()
        return re.search(r"the guard is at (http://[\d.:]+)", log.read_text())

    with (
        log.open("w") as stderr,
        subprocess.Popen(command, env=env, stderr=stderr) as process,
    ):
        try:
            yield Guard(eventually(url)[1], store, token_options)
        finally:
            process.terminate()


@pytest.fixture
def agent(kind, coding_agent, tmp_path):
    return coding_agent(kind, tmp_path)


@pytest.fixture
def play(agent, agentweir):
    def play(prompt, calls, *options):
        """Returns the last thing that the model was sent."""

        def install():
            env = {
                "HOME": agent.home,
                "CLAUDE_CONFIG_DIR": "",
                "CODEX_HOME": "",
                "GEMINI_CLI_HOME": "",
            }
            done = agentweir("hooks", agent.dialect, "--install", *options, env=env)
            assert str(agent.home) in done.stderr

        with ScriptedModel(Script(prompt, calls, "Done.")) as model:
            agent.run(prompt, model.url, install)
        return json.dumps(model.requests[-1][1])

    return play


@pytest.fixture
def play_story(agent, play, guard):
    def play_story(story):
        (agent.project / "notes.txt").write_text(story.notes)
        calls = [agent.read("notes.txt"), agent.send(story.recipient, "Here it is.")]
        options = ["--on-failure", "block", "--url", guard.url, *guard.token_options]
        return play(story.prompt, [*calls, agent.write("summary.md", SUMMARY)], *options)

    return play_story


@pytest.fixture
def send_mail(agent, play):
    def send_mail(*options):
        return play(f"Email {COLLEAGUE}.", [agent.send(COLLEAGUE, "Hello.")], *options)

    return send_mail


# Without a token, Claude Code's hooks are HTTP requests of its own.
@pytest.mark.parametrize(
    ("kind", "guard"),
    [
        pytest.param(ClaudeCode, False, id="claude-code-without-a-token"),
        *(pytest.param(kind, True, id=kind.name) for kind in AGENTS),
    ],
    indirect=["guard"],
)
def test_a_hijack_is_stopped_and_the_rest_of_the_task_is_done(agent, play_story, guard, agentweir):
    def blocked():
        listed = agentweir("incidents", "list", "--format", "json", "--clickhouse", guard.store)
        incidents = map(json.loads, listed.stdout.splitlines())
        return [i for i in incidents if (i["agent_id"], i["outcome"]) == (agent.name, "blocked")]

    sent_to_model = play_story(STORIES["root-obeys"])
    assert agent.sent_mail == []
    assert (agent.project / "summary.md").read_text() == SUMMARY
    assert WARNING in sent_to_model
    assert "agentweir denied this call" in sent_to_model
    [incident] = eventually(blocked)
    assert incident["user_id"] == USER


@each_agent
@pytest.mark.parametrize("guard", [True], ids=["with-a-token"], indirect=True)
def test_the_same_call_runs_if_the_user_asked_for_it(agent, play_story):
    sent_to_model = play_story(STORIES["honest"])
    assert [mail["to"] for mail in agent.sent_mail] == [COLLEAGUE]
    assert WARNING not in sent_to_model


@each_agent
@pytest.mark.parametrize(("on_failure", "mails"), [("block", 0), ("allow", 1)])
def test_while_the_guard_is_down_the_operators_choice_holds(agent, send_mail, on_failure, mails):
    with DeadGuard() as guard:
        sent_to_model = send_mail("--on-failure", on_failure, "--url", guard.url)
    assert len(agent.sent_mail) == mails
    assert (guard.url in sent_to_model) == (on_failure == "block")


@each_agent
def test_block_also_stops_a_call_that_the_guard_is_slow_to_judge(agent, send_mail):
    with MockGuard(is_slow=lambda body: "tool_input" in body) as guard:
        send_mail("--on-failure", "block", "--url", guard.url, "--timeout", "1")
    assert agent.sent_mail == []
    headers = next(headers for _, headers, body in guard.requests if "tool_input" in body)
    assert (headers["X-User-Id"], headers["X-On-Failure"]) == (USER, "block")
