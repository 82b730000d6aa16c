"""Installs and removes the hooks in files that hold other things."""

import json
import os
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agentweir.base.errors import AgentweirError
from agentweir.hook_settings import settings_file
from agentweir.hook_settings.agents import AGENTS
from agentweir.hook_settings.connection import GuardAddress
from agentweir.hook_settings.handlers import settings_for
from agentweir.hook_settings.json_text import JsonText

GUARD = GuardAddress("http://127.0.0.1:4319", "block", 5)
EARLIER = GuardAddress("https://guard.example", "allow", 9)
THEIRS = {"type": "command", "command": "curl http://localhost:8100/v1/hooks/codex"}
COMMENTED = """\
// Mine.
{
\t"theme": "Café \\u00e9 // no comment", /* 1.50 */ "size": 1.50,
\t"hooks": {
\t\t"BeforeTool": [
\t\t\t{"matcher": "x", "hooks": [{"type": "command", "command": "lint"}]} // Keep, "this".
\t\t]
\t}
}
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "settings.json"


def install(path, name="codex", guard=GUARD, is_managed=False):
    agent = AGENTS[name]
    return settings_file.install(agent, path, settings_for(agent, guard), is_managed=is_managed)


@pytest.mark.parametrize("name", AGENTS)
def test_installing_replaces_our_earlier_hooks_and_then_changes_nothing(path, name):
    install(path, name, EARLIER)
    assert install(path, name) == (True, [])
    assert path.read_text() == json.dumps(settings_for(AGENTS[name], GUARD), indent=2) + "\n"
    inode = path.stat().st_ino
    assert (install(path, name), path.stat().st_ino) == ((False, []), inode)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_rest_of_the_file_stays_as_it_was_written(path, newline):
    original = COMMENTED.replace("\n", newline).encode()
    path.write_bytes(original)
    install(path, "gemini")
    text = path.read_bytes().decode()
    assert text.startswith(original.decode().partition(" // Keep")[0] + ', // Keep, "this".')
    assert set(re.findall(r"\r?\n ?", text)) == {newline}
    hooks = JsonText(text, allows_comments=True).value["hooks"]
    assert hooks | {"BeforeTool": hooks["BeforeTool"][1:]} == settings_for(AGENTS["gemini"], GUARD)["hooks"]  # fmt: skip
    settings_file.remove(AGENTS["gemini"], path)
    assert path.read_bytes().split() == original.split()


def test_ours_keep_their_position_and_strays_go(path):
    [old] = settings_for(AGENTS["codex"], EARLIER)["hooks"]["Stop"]
    mixed = {"matcher": "x", "hooks": [*old["hooks"], THEIRS]}
    hooks = {"Stop": [old, mixed, old], "SessionEnd": [old], "SessionStart": [], "note": "x"}
    path.write_text(json.dumps({"hooks": hooks}))
    install(path)
    ours, rest = settings_for(AGENTS["codex"], GUARD)["hooks"], [mixed | {"hooks": [THEIRS]}]
    others = {"SessionStart": [], "note": "x"}
    assert json.loads(path.read_text())["hooks"] == ours | others | {"Stop": ours["Stop"] + rest}
    settings_file.remove(AGENTS["codex"], path)
    assert json.loads(path.read_text())["hooks"] == others | {"Stop": rest}


def test_a_link_stays_a_link_and_its_file_keeps_its_mode_and_owner(path, tmp_path):
    real = tmp_path / "dotfiles.json"
    real.write_text("\ufeff{}", encoding="utf-8")
    real.chmod(0o640)
    owner = 1234 if os.geteuid() == 0 else os.geteuid()
    os.chown(real, owner, -1)
    path.symlink_to(real.name)
    install(path)
    assert path.is_symlink()
    assert (real.stat().st_mode & 0o777, real.stat().st_uid) == (0o640, owner)
    assert json.loads(real.read_text()) == settings_for(AGENTS["codex"], GUARD)
    assert set(tmp_path.iterdir()) == {path, real}


@pytest.mark.parametrize(("is_managed", "modes"), [(False, (0o700, 0o600)), (True, (0o755, 0o644))])
def test_only_managed_settings_are_for_all_to_read(tmp_path, is_managed, modes):
    path = tmp_path / "new/folder/hooks.json"
    install(path, is_managed=is_managed)
    assert (path.parent.stat().st_mode & 0o777, path.stat().st_mode & 0o777) == modes


def test_a_failed_write_leaves_the_file_whole(path, monkeypatch):
    def fail(descriptor):
        raise OSError("No space left on device")

    path.write_text("{}")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match="No space"):
        install(path)
    assert ([*path.parent.iterdir()], path.read_text()) == ([path], "{}")


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b'{\n "a": 1\n "b": 2}', "3:2: Expecting ',' delimiter"),
        (b'{"a": "b', "1:7: Unterminated string"),
        (b"{\n// Mine\n}", "2:1: This agent allows no comments"),
        (b'{"a": [1],\n}', "2:1: A comma comes before this bracket"),
        (b"[]", "1:1: The settings must be an object"),
        (b'{"hooks": []}', '1:11: "hooks" must be an object'),
        (b'{"hooks": {"Stop": {}}}', '1:20: "Stop" must be a list'),
        (b'{"hooks": {},\n"hooks": {}}', '2:1: "hooks" is there twice'),
        (b'{\n"a": "caf\xe9"}', "2: Not UTF-8"),
    ],
)
def test_a_file_that_cannot_be_read_is_left_alone(path, content, problem):
    path.write_bytes(content)
    with pytest.raises(AgentweirError) as raised:
        install(path)
    assert str(raised.value) == f"{path}:{problem}. The file was left as it is."
    assert path.read_bytes() == content


def test_hooks_that_go_to_the_intake_or_are_off_are_pointed_out(path):
    to_intake = [{"hooks": [{"type": "http", "url": "http://localhost:4318/v1/records"}]}]
    hooks = {"Stop": to_intake, "SessionEnd": to_intake}
    path.write_text(json.dumps({"disableAllHooks": True, "hooks": hooks}, indent=1))
    doubled, off = install(path, "claude-code").warnings
    assert doubled.startswith(f"{path}:4: other entries send Stop to the intake")
    assert off == f"{path}:2: disableAllHooks keeps the hooks off."
    assert json.loads(path.read_text())["hooks"]["Stop"][:1] == to_intake


@settings(deadline=None)
@given(st.lists(st.sampled_from(["", " ", "\n", "/*,]*/", ' //,"\n', "//\r\n "]), min_size=14, max_size=14), st.integers(0, 2))  # fmt: skip
def test_edits_keep_comments_wherever_they_are(gaps, index):
    tokens = ["[", "1", ",", "{", '"a"', ":", "[", "]", "}", ",", '"]"', "]"]
    text = "".join(gap + token for gap, token in zip(gaps, [*tokens, "", ""], strict=True))
    document, expected = JsonText(text, allows_comments=True), [1, {"a": [4]}, "]", 5]
    document.add((1, "a"), 4)
    document.add((), 5)
    document.replace((index,), expected[index])
    assert document.value == expected
    while expected:
        document.remove((index % len(expected),))
        del expected[index % len(expected)]
        assert document.value == expected
    assert document.text.count("/") == text.count("/")
