"""Every command gives a pinned source the credentials that a worker gives it."""

import json
import os

import pytest

from agentweir.base.errors import AgentweirError
from agentweir.doctor.local import check_rules
from agentweir.repository.git_remote import GitAccess
from agentweir.scanning.builder import build_scanner
from agentweir.settings import Settings
from rule_repositories import TOKEN, GitServer, Repository, pinning, rule_text
from samples import write_log

UPSTREAM = {"rules/g.yaml": rule_text("G", "gamma")}


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("AGENTWEIR_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def server(tmp_path):
    with GitServer(tmp_path / "served") as server:
        yield server


@pytest.fixture
def team_pinning(tmp_path, server):
    """Makes a repository, cloned from the server, that pins a source at the given URL."""

    def make(url, upstream=tmp_path / "served/upstream"):
        team = Repository(tmp_path / "served/team")
        pinned = pinning(url, Repository(upstream).commit(UPSTREAM), UPSTREAM)
        team.commit(pinned | {"local/a.yaml": rule_text("A", "alpha")})
        team.git("remote", "add", "origin", server.url("team"))
        return team

    return make


def rule_ids(location, **settings):
    return [
        rule.id for rule in build_scanner(Settings(rules=str(location), **settings)).rules.rules
    ]


def test_a_source_on_the_same_server_gets_the_token(team_pinning, server):
    team_pinning(server.url("upstream"))
    assert rule_ids(server.url("team"), rules_token=TOKEN) == ["A", "G"]


def test_it_gets_the_password_of_the_url_too(team_pinning, server):
    team_pinning(server.url("upstream"))
    assert rule_ids(server.url("team", f"bot:{TOKEN}@")) == ["A", "G"]


def test_doctor_gives_it_the_token(team_pinning, server):
    team_pinning(server.url("upstream"))
    (result,) = check_rules(Settings(rules=server.url("team"), rules_token=TOKEN))
    assert (result.status, result.detail) == ("ok", "2 loaded, 2 compiled, 0 cannot run")


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("scan LOG", 1),
        ("rules pull", 0),
        ("rules lint", 0),
        ("rules test", 0),
        ("rules update --to main", 0),
        ("rules diff HEAD main LOG", 0),
    ],
)
def test_each_command_gives_it_the_token_in_a_clone(
    team_pinning, server, agentweir, tmp_path, command, status
):
    team = team_pinning(server.url("upstream"))
    log = write_log(tmp_path / "log.jsonl", {"type": "llm_input", "content": "gamma"})
    words = [log if word == "LOG" else word for word in command.split()]
    result = agentweir(*words, "--rules", team.folder, env={"AGENTWEIR_RULES_TOKEN": TOKEN})
    assert result.returncode == status, result.stderr
    assert TOKEN not in result.stdout + result.stderr
    assert list((tmp_path / "cache/sources").glob("*/g.yaml"))


def test_a_source_on_another_server_does_not(team_pinning, server, tmp_path):
    with GitServer(tmp_path / "other") as other:
        team = team_pinning(other.url("upstream"), tmp_path / "other/upstream")
        for location in (server.url("team"), team.folder):
            with pytest.raises(AgentweirError, match="could not read Username"):
                rule_ids(location, rules_token=TOKEN)


def test_a_folder_that_is_no_clone_has_no_server_for_the_token(team_pinning, server):
    team = team_pinning(server.url("upstream"))
    team.git("remote", "remove", "origin")
    with pytest.raises(AgentweirError, match="could not read Username"):
        rule_ids(team.folder, rules_token=TOKEN)


@pytest.mark.parametrize(
    ("url", "is_offered"),
    [
        ("https://GIT.example.com:443/other", True),
        ("https://bot@git.example.com/other", True),
        ("http://git.example.com/other", False),
        ("https://git.example.com:8443/other", False),
        ("https://git.example.com.example.org/other", False),
        ("https://git.example.com@example.org/other", False),
    ],
)
def test_the_server_is_its_scheme_host_and_port(url, is_offered):
    remote = GitAccess(home="https://git.example.com/rules", token=lambda: TOKEN).remote(url)
    assert (TOKEN in json.dumps(remote.variables)) == is_offered


def test_a_source_gets_the_ssh_key(team_pinning, tmp_path, monkeypatch):
    team = team_pinning("git@127.0.0.1:upstream")
    ssh, key = tmp_path / "bin/ssh", tmp_path / "key"
    ssh.parent.mkdir()
    ssh.write_text(
        f'#!/bin/sh\ncase "$*" in *{key}*) exec git upload-pack {tmp_path}/served/upstream; esac\nexit 255\n'
    )
    ssh.chmod(0o755)
    monkeypatch.setenv("PATH", f"{ssh.parent}:{os.environ['PATH']}")
    with pytest.raises(AgentweirError, match="cannot fetch"):
        rule_ids(team.folder)
    assert rule_ids(team.folder, rules_ssh_key=key) == ["A", "G"]
