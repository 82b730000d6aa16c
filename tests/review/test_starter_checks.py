"""The checks that ``rules init`` writes into a repository's README and workflow."""

import re

import pytest

from agentweir.repository.scaffold import write_repository as init
from review.guides import run_in_shell
from samples import git, rule, write_log, write_repository


@pytest.mark.parametrize("file", ["README.md", ".github/workflows/rules.yml"])
def test_they_fail_without_the_rule_for_hijacked_agents(file, tmp_path):
    init(tmp_path)
    git(tmp_path, "init", "-q", "-b", "main")
    git(tmp_path, "add", ".")
    git(tmp_path, "commit", "-qm", "first")
    command = (
        "BASE=main\n" + re.search(r"agentweir rules diff .*", (tmp_path / file).read_text())[0]
    )
    assert run_in_shell(command, tmp_path).returncode == 0
    off = "rules: [{rule: AW-2026-00200, enabled: false, reason: why}]"
    (tmp_path / "tuning/team.yaml").write_text(off)
    failed = run_in_shell(command, tmp_path)
    assert failed.returncode == 1
    assert "0 gained, 1 lost" in failed.stderr
    assert "AW-2026-00200 loses critical alerts" in failed.stderr


@pytest.mark.parametrize(
    ("severity", "text", "change", "status", "said"),
    [
        ("critical", "hay", {"tuning": [{"shadow": True}]}, 1, "loses critical alerts"),
        ("critical", "needle", {"tuning": [{"severity": "low"}]}, 1, "loses critical alerts"),
        ("critical", "needle", {"exceptions": [{"rule": "T-1"}]}, 1, "loses critical alerts"),
        ("high", "needle", {"tuning": [{"suspicion": True}]}, 0, "1 rule can no longer alert: T-1"),
        ("high", "hay", {"tuning": [{"enabled": False}]}, 0, "1 rule can no longer alert: T-1"),
        ("high", "needle", {"exceptions": [{"rule": "T-1"}]}, 0, "1 lost"),
    ],
)
def test_a_critical_loss_fails_unless_it_is_accepted(
    severity, text, change, status, said, agentweir, tmp_path
):
    rules = rule("needle", severity=severity), rule("pin", "T-2")
    old = write_repository(tmp_path / "old", *rules)
    new = write_repository(tmp_path / "new", *rules, **change)
    log = write_log(tmp_path / "log", {"type": "llm_input", "content": text})
    diff = ("rules", "diff", old, new, log)
    assert agentweir(*diff).returncode == 0
    result = agentweir(*diff, "--keep-critical", "--accept", "T-2")
    assert (result.returncode, said in result.stderr) == (status, True), result.stderr
    assert agentweir(*diff, "--keep-critical", "--accept", "T-*").returncode == 0
