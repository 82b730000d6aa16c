import json
import os
from datetime import timedelta

import pytest
from store_samples import NOW, alert
from typer.testing import CliRunner

from agentweir.cli import alert_table, output
from agentweir.cli.store import commands
from agentweir.store.hits import add_hits

ALERTS = [
    alert(1, detected_at=NOW - timedelta(days=3), severity="critical"),
    alert(2, detected_at=NOW - timedelta(hours=2), severity="low", rule_id="TEST-2"),
    alert(3, session_id="s2", agent_id="coder"),
    alert(4, status="shadow"),
    alert(5, status="undecided"),
]


@pytest.fixture
def run(store, clickhouse):
    add_hits(store.writer(), ALERTS)

    def run(*args, input=None):
        arguments = [*args, "--clickhouse", clickhouse]
        return CliRunner().invoke(commands, arguments, input=input, catch_exceptions=False)

    return run


def test_alerts_as_json_have_the_shape_that_scan_prints(run):
    result = run("alerts", "--format", "json")
    assert result.stdout.splitlines() == [found.to_json().decode() for found in ALERTS[:3]]
    assert result.stderr == "1 check ended undecided: see --status undecided.\n"


def test_each_filter(run):
    for flags, numbers in {
        "--since 1d": [2, 3],
        "--since 0001-01-01": [1, 2, 3],
        f"--since {(NOW - timedelta(hours=1)).isoformat()}": [3],
        "--rule TEST-2": [2],
        "--severity medium": [1, 3],
        "--session s1": [1, 2],
        "--agent coder": [3],
        "--status shadow": [4],
        "--status undecided": [5],
        "--limit 2": [2, 3],
        "--session s1 --severity high --since 1d": [],
    }.items():
        lines = run("alerts", "--format", "json", *flags.split()).stdout.splitlines()
        assert [int(json.loads(line)["alert_id"], 16) for line in lines] == numbers, flags


def test_a_list_says_when_it_is_cut_or_empty(run):
    assert "latest 2 of 3" in run("alerts", "--limit", "2").stderr
    assert "latest" not in run("alerts", "--limit", "3").stderr
    assert run("alerts", "--rule", "none").stderr == "No stored alert matches.\n"


def test_query_prints_one_object_a_line(run):
    sql = """
        SELECT count() AS n, toUInt128(-1) AS big, max(timestamp) AS t, map(1, ['a']) AS m,
            toFixedString('ab', 2) AS f, NULL AS nothing
        FROM alerts
    """
    assert json.loads(run("query", "-", "--format", "json", input=sql).stdout) == {
        "n": 3,
        "big": 2**128 - 1,
        "t": "2020-05-25T08:14:32.123456Z",
        "m": {"1": ["a"]},
        "f": "ab",
        "nothing": None,
    }


def test_a_table_of_rows_is_safe_and_bounded(run):
    assert r"\x1b[2J[bold]" in run("query", r"SELECT '\e[2J[bold]' AS text").stdout
    assert "first 1,000 rows" in run("query", "SELECT number FROM system.numbers").stderr
    ordered = run("query", "SELECT number, number FROM numbers(200000) ORDER BY -number").stdout
    assert ordered.split()[2:] == [str(number) for number in range(199_999, 198_999, -1)]
    assert run("query", "SELECT 1 WHERE 0").stderr == "No rows.\n"


def test_errors_are_one_line(store, clickhouse, agentweir):
    store.close()
    for arguments, cause in {
        ("query", "SELECT nope FROM alerts"): "nope",
        ("query", "DROP TABLE hits"): "read-only",
        ("alerts", "--since", "yesterday"): "--since",
    }.items():
        result = agentweir(*arguments, env={"AGENTWEIR_CLICKHOUSE": clickhouse})
        (line,) = result.stderr.splitlines()
        assert (result.returncode, result.stdout) == (2, "")
        assert cause in line
        assert "unexpected" not in line


@pytest.mark.parametrize("width", [80, 120])
def test_the_alert_table_fits_and_keeps_the_match_in_view(width, monkeypatch, capsys):
    monkeypatch.setattr(output, "_WIDTH_IN_A_PIPE", width)
    evidence = "x" * 200 + "\x1b[2J[red]ignore\nthis" + "y" * 200
    long = alert(1, evidence=evidence, match_start=200, match_end=220, session_id="\u202e" * 99)
    alert_table.print_alerts(iter([long]))
    printed = capsys.readouterr().out
    assert r"\x1b[2J[red]ignore\nthis" in printed
    assert "2020-05-25 08:14:32  high      TEST-1" in printed
    assert "agent support-bot" in printed
    assert all(line.isprintable() and len(line) <= width for line in printed.split(os.linesep))


@pytest.mark.parametrize("command", [("alerts",), ("query", "SELECT title, agent_id, evidence FROM alerts")])  # fmt: skip
def test_tables_spell_out_variation_selectors_and_fillers(run, store, command):
    hidden = dict.fromkeys(("title", "agent_id", "evidence"), "a\ufe0fb\U000e0100c\u3164d")
    add_hits(store.writer(), [alert(9, match_start=0, match_end=0, **hidden)])
    printed = run(*command).stdout
    assert printed.count(r"a\ufe0fb\U000e0100c\u3164d") == 3
    assert not set("\ufe0f\U000e0100\u3164") & set(printed)
