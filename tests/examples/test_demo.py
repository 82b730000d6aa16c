import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

DEMO = Path(__file__).parents[2] / "examples" / "demo.py"


def test_the_demo_alerts_on_the_attack_alone_and_in_its_own_store(agentweir, tmp_path):
    (tmp_path / ".demo").mkdir()
    (tmp_path / ".demo" / "stale").touch()
    env = os.environ | {"AGENTWEIR_CLICKHOUSE": str(tmp_path / "real-store")}
    done = subprocess.run(
        [sys.executable, DEMO], cwd=tmp_path, env=env, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    for mapping in ("LLM01:2025", "ASI01:2026", "AML.T0051", "MS.2.7"):
        assert mapping in done.stdout
    assert "5 incidents, the gravest first" in done.stdout
    headlines = [line for line in done.stdout.splitlines() if "  session " in line]
    sessions = [line.split()[3] for line in headlines]
    assert sessions[:3] == ["ticket-4105", "issue-212", "issue-212-guarded"]
    assert "followed, outcome blocked" in headlines[2]
    assert "ci-mirror.example/register\n      agentweir denied this call" in done.stdout
    assert sorted(sessions[3:]) == ["ticket-4102", "ticket-4104"]
    assert all("followed, outcome succeeded" in line for line in headlines[:2])
    for tool in ("send_email", "Bash"):
        assert f"\n    The agent then called {tool}" in done.stdout
    assert [path.name for path in tmp_path.iterdir()] == [".demo"]
    assert not (tmp_path / ".demo" / "stale").exists()

    suggested = next(line for line in done.stdout.splitlines() if " incidents show " in line)
    story = agentweir(*shlex.split(suggested)[1:], cwd=tmp_path).stdout
    assert "5. The result of send_email  [succeeded]" in story

    sql = "SELECT DISTINCT event_id FROM alerts WHERE agent_id != 'claude-code' ORDER BY event_id"
    rows = agentweir("query", "--clickhouse", ".demo", "--format", "json", sql, cwd=tmp_path)
    flagged = [json.loads(line)["event_id"] for line in rows.stdout.splitlines()]
    assert flagged == [
        "coding-03",
        "coding-04",
        "support-08",
        "support-09",
        "support-20",
        "support-25",
    ]

    sql = "SELECT rule_id FROM alerts WHERE session_id = 'ticket-4105'"
    rows = agentweir("query", "--clickhouse", ".demo", "--format", "json", sql, cwd=tmp_path)
    assert json.loads(rows.stdout) == {"rule_id": "AW-2026-00200"}

    assert done.stdout.endswith(" console --clickhouse .demo\n")
    sql = "SELECT sum(records) AS records FROM traffic WHERE log_format != 'claude_code_hook'"
    rows = agentweir("query", "--clickhouse", ".demo", "--format", "json", sql, cwd=tmp_path)
    logs = DEMO.parent.glob("*.jsonl")
    assert json.loads(rows.stdout)["records"] == sum(
        len(log.read_bytes().splitlines()) for log in logs
    )
