import json
import multiprocessing
import subprocess
import sys
import time
from unittest.mock import Mock

import psutil
import pytest

from agentweir.detect.scanner import Scanner
from agentweir.events.model import Record
from agentweir.repository.loader import load_rules
from agentweir.scanning.batches import scan_all
from samples import json_lines, rule, write_log, write_rules

HIT = {"id": 1, "type": "llm_input", "content": "a needle"}
CLEAN = {"id": 2, "type": "llm_input", "content": "hay"}


@pytest.fixture
def rules(tmp_path):
    cases = {"true_positives": [{"input": "needle"}], "true_negatives": [{"input": "hay"}]}
    return write_rules(tmp_path / "rules", rule("needle", test_cases=cases), rule("(", "T-2"))


@pytest.mark.parametrize(
    ("lines", "status"),
    [([CLEAN], 0), ([], 0), ([CLEAN, HIT], 1), ([CLEAN, '{"cut'], 2), (['{"cut', HIT], 1)],
)
def test_exit_status(agentweir, rules, lines, status):
    text = "\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)
    result = agentweir("scan", "-", "--rules", rules, "--format", "json", input=text)
    assert result.returncode == status
    assert [alert["event_id"] for alert in json_lines(result.stdout)] == ["1"] * (status == 1)
    assert (": broken: not valid JSON" in result.stderr) is ('{"cut' in lines)
    assert "T-2 (condition 0" in result.stderr


@pytest.mark.parametrize(
    ("args", "env", "message"),
    [
        (["missing.jsonl"], {}, "missing.jsonl: there is no such file"),
        (["-", "--rules", "nowhere"], {}, "no rules at nowhere"),
        (["-"], {"AGENTWEIR_PARTITIONS": "many"}, "AGENTWEIR_PARTITIONS: "),
    ],
)
def test_an_error_is_one_line(agentweir, args, env, message):
    result = agentweir("scan", *args, env=env)
    assert result.returncode == 2
    assert message in result.stderr
    assert len(result.stderr.splitlines()) == 1


def test_a_flag_beats_a_variable_which_beats_the_file(agentweir, tmp_path):
    for name in ("file", "variable", "flag"):
        write_rules(tmp_path / name, rule("x", name))
    (tmp_path / "agentweir.yaml").write_text("rules: file\n")

    def listed(*args, **env):
        result = agentweir("rules", "list", "--format", "json", *args, env=env, cwd=tmp_path)
        return json.loads(result.stdout)["id"]

    assert listed() == "file"
    assert listed(AGENTWEIR_RULES="variable") == "variable"
    assert listed("--rules", "flag", AGENTWEIR_RULES="variable") == "flag"
    (tmp_path / "agentweir.yaml").write_text("rules: file\ntopic: a\n")
    error = agentweir("rules", "list", cwd=tmp_path).stderr
    assert "agentweir.yaml:2: unknown key 'topic': did you mean 'topics'?" in error


def test_log_text_stays_text_in_a_terminal(agentweir, rules, tmp_path):
    hostile = HIT | {"content": "needle \x1b[2J[bold]\x9b", "session_id": "\x1b]0;x\x07"}
    shown = agentweir("scan", write_log(tmp_path / "a", hostile), "--rules", rules).stdout
    assert "needle \\x1b[2J[bold]\\x9b" in shown
    assert "\x1b" not in shown


def test_the_table_names_the_user_and_the_server(agentweir, rules, tmp_path):
    log = write_log(tmp_path / "a", HIT | {"user_id": "ann\x1b", "server": "notes"})
    assert "server notes  user ann\\x1b" in agentweir("scan", log, "--rules", rules).stdout


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_summary_counts_guessed_roles_as_text_and_as_json(agentweir, rules, tmp_path, jobs):
    log = write_log(tmp_path / "log", HIT, {"odd": "one"}, {"odd": "two"})
    command = ("scan", log, "--rules", rules, "--format", "json", "--jobs", jobs)
    assert "  unknown: role guessed for 2 texts: 2 under *\n" in agentweir(*command).stderr

    result = agentweir(*command, "--summary", "json", "--store")
    summary = json.loads(result.stderr.splitlines()[-1])
    assert summary["role_guessed"] == [{"format": "unknown", "key": "*", "texts": 2}]
    assert {"format": "unknown", "outcome": "unrecognised", "records": 2} in summary["outcomes"]
    assert summary["hits"] == {"alert": 1, "shadow": 0, "undecided": 0}
    assert (summary["records"], summary["stored"], summary["complete"]) == (3, 1, True)
    assert (result.returncode, len(json_lines(result.stdout))) == (1, 1)


def test_jobs_give_the_same_alerts_in_the_same_order(agentweir, rules, tmp_path):
    events = [(HIT if n % 7 == 0 else CLEAN) | {"id": n} for n in range(20_000)]
    log = write_log(tmp_path / "log", *events)
    result = agentweir("scan", log, "--rules", rules, "--format", "json", "--jobs", "2")
    assert [int(a["event_id"]) for a in json_lines(result.stdout)] == list(range(0, 20_000, 7))
    assert "20,000 records" in result.stderr


def test_storing_twice_counts_once(agentweir, rules, tmp_path):
    log = write_log(tmp_path / "log", HIT, HIT, CLEAN)
    first = agentweir("scan", log, "--rules", rules, "--store", "--format", "json")
    assert "Stored 0 new rows" in agentweir("scan", log, "--rules", rules, "--store").stderr
    assert json_lines(agentweir("alerts", "--format", "json").stdout) == json_lines(first.stdout)


def test_rules_list_show_test_and_profile(agentweir, rules, tmp_path):
    env = {"AGENTWEIR_RULES": rules}
    stuck = agentweir("rules", "list", "--state", "cannot_run", env=env).stdout
    assert "missing ')'" in stuck
    assert "T-1" not in stuck
    assert ": content matches needle" in agentweir("rules", "show", "t-1", env=env).stdout
    assert "no rule has the id T-9" in agentweir("rules", "show", "T-9", env=env).stderr
    assert agentweir("rules", "test", "T-1", env=env).returncode == 0

    log = write_log(tmp_path / "log", HIT, CLEAN)
    [cost] = json_lines(agentweir("rules", "profile", log, "--format", "json", env=env).stdout)
    assert (cost["rule_id"], cost["candidates"], cost["hits"]) == ("T-1", 1, 1)

    write_rules(rules, rule("pin", test_cases={"true_positives": [{"input": "needle"}]}))
    failed = agentweir("rules", "test", env=env)
    assert failed.returncode == 1
    assert "T-1.yaml:20: T-1: true positive did not fire" in failed.stdout


def test_a_large_input_takes_more_cores_and_a_small_one_does_not(rules, monkeypatch):
    monkeypatch.setattr("agentweir.scanning.batches.usable_cores", lambda: 2)
    monkeypatch.setattr("agentweir.scanning.batches.SMALL_BATCH_BYTES", 1_000)
    scanner = Scanner(load_rules(rules))
    events = [(HIT if n % 7 == 0 else CLEAN) | {"id": n} for n in range(200)]
    records = [Record(json.dumps(event).encode(), f"log:{event['id']}") for event in events]

    def scanned(records, **options):
        alerts, children = [], set()
        for _, result in scan_all(scanner, records, None, **options):
            alerts += [int(hit.event_id) for hit in result.hits]
            children.update(multiprocessing.active_children())
        assert alerts == list(range(0, len(records), 7))
        return len(children)

    assert [scanned(records[:10]), scanned(records), scanned(records, is_live=True)] == [0, 2, 0]
    # As on a system that has no shared semaphores.
    monkeypatch.setattr("agentweir.scanning.pool.ProcessPoolExecutor", Mock(side_effect=OSError))
    assert scanned(records) == 0


def test_a_killed_scan_leaves_no_process_behind(rules, tmp_path):
    command = [sys.executable, "-m", "agentweir", "scan", "-", "--rules", rules, "--jobs", "2"]
    with psutil.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE) as scan:
        while not (children := scan.children()):
            scan.stdin.write(f"{json.dumps(CLEAN)}\n".encode() * 5_000)
            scan.stdin.flush()
        scan.kill()
    deadline = time.monotonic() + 30
    while any(map(is_running, children)):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
