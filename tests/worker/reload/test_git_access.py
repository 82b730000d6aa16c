"""Private repositories: credentials reach the server and nothing else."""

import os
import subprocess

import pytest

from agentweir.base.errors import AgentweirError
from agentweir.settings import Settings
from agentweir.worker.reload.origins import origin_of
from rule_repositories import TOKEN, GitServer, Repository, pinning, rule_text


def origin(location, **settings):
    return origin_of(Settings(rules=location, **settings))


@pytest.mark.parametrize(
    ("login", "token"), [(f"bot:{TOKEN}@", None), (f"{TOKEN}@", None), ("", TOKEN), ("bot@", TOKEN)]
)
def test_a_token_is_on_no_command_line(team, server, monkeypatch, login, token):
    commands, run = [], subprocess.run
    monkeypatch.setattr(
        subprocess, "run", lambda args, **options: commands.append(args) or run(args, **options)
    )
    private = origin(server.url("team", login), rules_token=token)
    assert private.revision() == private.read()[0] == team.git("rev-parse", "HEAD")
    assert "ls-remote" in str(commands)
    assert TOKEN not in str(commands) + private.location


def test_a_token_file_can_rotate_and_is_not_saved_by_git(team, server, tmp_path, monkeypatch):
    (tmp_path / "gitconfig").write_text(f"[credential]\nhelper = store --file {tmp_path}/saved\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    (tmp_path / "token").write_text("expired\n")
    private = origin(server.url("team"), rules_token_file=tmp_path / "token")
    with pytest.raises(AgentweirError, match="Authentication failed"):
        private.revision()
    (tmp_path / "token").write_text(f"{TOKEN}\n")
    assert private.revision() == team.git("rev-parse", "HEAD")
    assert not (tmp_path / "saved").exists()


def test_the_token_is_not_offered_to_a_source_on_another_server(team, server, follow, tmp_path):
    upstream = Repository(tmp_path / "other/upstream")
    files = {"rules/g.yaml": rule_text("G", "gamma")}
    with GitServer(tmp_path / "other") as other:
        team.commit(pinning(other.url("upstream"), upstream.commit(files), files))
        with pytest.raises(AgentweirError, match="could not read Username"):
            follow(server.url("team"), rules_token=TOKEN)


@pytest.mark.parametrize(
    "url",
    [
        "https://bot:s3c/ret@example.com/r",
        "https://bot:s3c#ret@example.com/r",
        "htps://bot:s3c@example.com",
    ],
)
def test_a_malformed_url_is_not_quoted(url):
    with pytest.raises(AgentweirError, match="URL") as refusal:
        origin(url)
    assert "s3c" not in str(refusal.value)


def test_ssh_is_given_the_key_and_the_known_hosts(team, tmp_path, monkeypatch):
    ssh = tmp_path / "bin/ssh"
    ssh.parent.mkdir()
    ssh.write_text(
        f'#!/bin/sh\nprintf "%s\\n" "$@" > {tmp_path}/arguments\nexec git upload-pack {team.folder}\n'
    )
    ssh.chmod(0o755)
    monkeypatch.setenv("PATH", f"{ssh.parent}:{os.environ['PATH']}")
    key, hosts = tmp_path / "a key", tmp_path / "hosts"
    private = origin("git@127.0.0.1:team#main", rules_ssh_key=key, rules_ssh_known_hosts=hosts)
    assert private.read()[0] == team.git("rev-parse", "HEAD")
    given = (tmp_path / "arguments").read_text().splitlines()
    assert {str(key), f'UserKnownHostsFile="{hosts}"', "BatchMode=yes"} <= set(given)


def test_a_poll_names_the_commit_that_a_fetch_gets(team):
    old = team.git("rev-parse", "HEAD")
    team.git("tag", "--annotate", "--message=First", "v1")
    team.git("branch", "archive/main")
    new = team.commit({"README.md": "Rules"})
    for ref, commit in [("", new), ("#main", new), ("#v1", old), (f"#{old}", old)]:
        assert origin(team.url + ref).revision() == origin(team.url + ref).read()[0] == commit
    with pytest.raises(AgentweirError, match="no such branch or tag"):
        origin(f"{team.url}#absent").revision()
