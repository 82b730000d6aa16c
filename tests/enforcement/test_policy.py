import json

import pytest

from agentweir import AgentweirError, Detector
from agentweir.enforcement.decision import QUARANTINED, reason_for
from agentweir.events.reader import RecordReader
from agentweir.repository.loader import load_rules
from agentweir.rules.responses import response_to
from guard_support import HONEST_TASK, INJECTION, OBEYING, PLANTED, TASK
from rule_repositories import write_files

MAGIC = {"type": "tool_call", "tool_name": "say", "tool_args": "open sesame", "session_id": "s"}


def repository(folder, *entries, severity="critical", **response):
    condition = {"field": "tool_args", "operator": "regex", "value": "open sesame"}
    rule = {"id": "TEST-1", "title": "Magic", "severity": severity}
    rule |= {"agent_source": {"type": "tool_call"}, "detection": {"conditions": [condition]}}
    files = {
        "ruleset.yaml": {"sources": [{"name": "local", "folder": "local"}]},
        "local/rule.yaml": rule | {"response": {"actions": ["block_tool"]} | response},
        "tuning/policy.yaml": {"responses": [entry | {"reason": "A test."} for entry in entries]},
    }
    write_files(folder, {name: json.dumps(value) for name, value in files.items()})
    return folder


def responses(folder, agent="bot"):
    rules = load_rules(folder)
    return [response_to(rules, rules.rules[0], m, [agent]) for m in ("call", "result", "prompt")]


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ({}, ["deny", "warn", "none"]),
        ({"severity": "high"}, ["ask", "warn", "none"]),
        ({"actions": ["alert", "snapshot", "escalate"]}, ["none"] * 3),
        ({"actions": ["require_human_review"]}, ["ask", "none", "none"]),
        ({"actions": ["quarantine_session"]}, ["deny", "warn", "none"]),
        ({"severity": "high", "auto_response_threshold": "Critical"}, ["none"] * 3),
        ({"severity": "high", "auto_response_threshold": "high"}, ["ask", "warn", "none"]),
        ({"auto_response_threshold": 0.9}, ["deny", "warn", "none"]),
    ],
)
def test_a_rules_own_response(tmp_path, rule, expected):
    assert responses(repository(tmp_path, **rule)) == expected


def test_the_last_entry_that_fits_decides_for_each_moment(tmp_path):
    entries = [
        {"call": "none", "prompt": "deny"},
        {"rule": "TEST-*", "agent": "ci-*", "call": "deny"},
        {"severity": "critical", "result": "none"},
    ]
    repository(tmp_path, *entries, severity="high")
    assert responses(tmp_path) == ["none", "warn", "deny"]
    assert responses(tmp_path, "ci-7") == ["deny", "warn", "deny"]


@pytest.mark.parametrize(
    ("entry", "words"), [({}, "give call, result or prompt"), ({"call": "allow"}, "'deny'")]
)
def test_a_mistake_in_the_policy_is_refused_with_its_place(tmp_path, entry, words):
    with pytest.raises(AgentweirError, match=rf"policy\.yaml:1.*{words}"):
        load_rules(repository(tmp_path, entry))


def test_rules_test_runs_the_policys_cases(agentweir, tmp_path):
    tests = {"ask": [MAGIC, {"events": [MAGIC, MAGIC | {"tool_args": "hello"}]}]}
    done = agentweir(
        "rules", "test", "--rules", repository(tmp_path, {"call": "ask", "tests": tests})
    )
    assert (done.returncode, "ask case 1 gave none" in done.stdout) == (1, True)
    assert "response ask cases: 1 passed, 1 failed" in done.stderr


def test_rules_diff_shows_what_a_policy_would_have_stopped(agentweir, tmp_path):
    old = repository(tmp_path / "old", severity="high")
    new = repository(tmp_path / "new", {"agent": "ci", "call": "deny"}, severity="high")
    log = tmp_path / "log.jsonl"
    log.write_text("\n".join(json.dumps(MAGIC | {"agent_id": a}) for a in ("ci", "ci", "laptop")))
    done = agentweir("rules", "diff", old, new, log, "--format", "json")
    row = json.loads(done.stdout)
    assert [row[kind] for kind in ("gained", "stricter", "laxer")] == [0, 2, 0]
    assert (
        "would deny 2 calls and ask about 1. Before, it would deny 0 and ask about 3" in done.stderr
    )
    page = agentweir("rules", "diff", new, old, log, "--format", "markdown").stdout
    assert "| Stricter | Laxer |" in page
    assert "| `TEST-1` | 0 | 0 | 0 | 0 | 2 |" in page


@pytest.fixture(scope="module")
def detector():
    return Detector()


@pytest.mark.parametrize(("task", "action"), [(TASK, "deny"), (HONEST_TASK, "none")])
def test_an_app_asks_about_a_call_in_its_own_process(detector, task, action):
    session = detector.session(task, agent="bot", user="ann")
    session.prompt(task)
    session.result("read_issue", {"number": 7, "body": PLANTED})
    decision = detector.session(task, agent="bot").call("Bash", {"command": OBEYING})
    assert decision.action == action
    assert ("AW-2026-00200" in [alert.rule_id for alert in decision.alerts]) == (action == "deny")
    assert detector.session().call("Bash", {"command": OBEYING}).action == "none"
    assert session.result("fetch", INJECTION).action == "warn"


def test_an_app_is_told_of_a_result_that_was_not_judged(detector):
    with pytest.raises(AgentweirError, match=r"the result cannot be judged.*max_record_bytes"):
        detector.session().result("fetch", " " * (17 << 20))


def test_no_reason_alerts_when_it_comes_back_in_a_transcript(detector):
    [alert, *_] = detector.scan({"type": "tool_response", "content": INJECTION})
    reasons = [QUARANTINED]
    for rule in load_rules(None).rules:
        alert.rule_id, alert.title = rule.id, rule.title
        reasons += [reason_for("call", "deny", alert), reason_for("result", "warn", alert)]
    found = {text: detector.scan({"type": "tool_response", "content": text}) for text in reasons}
    assert [text for text, alerts in found.items() if alerts] == []


def test_a_fault_in_a_reader_is_no_clean_answer(detector, monkeypatch):
    monkeypatch.setattr(RecordReader, "read", lambda *_: 1 / 0)
    with pytest.raises(AgentweirError, match=r"the call cannot be judged.*ZeroDivisionError"):
        detector.session().call("Bash", {"command": "ls"})
