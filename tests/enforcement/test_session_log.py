import json
import sqlite3
import time
from contextlib import closing

import pytest

from agentweir import AgentweirError
from agentweir.base.digest_key import process_key
from agentweir.detect.scanner import Scanner
from agentweir.enforcement import session_log
from agentweir.enforcement.findings import examine
from agentweir.enforcement.gate import Gate, Occasion
from agentweir.enforcement.session_log import SessionLog
from agentweir.events.model import Record
from agentweir.repository.loader import load_rules
from guard_support import OBEYING, PLANTED, TASK, call, prompt, result


@pytest.fixture(scope="module")
def scanner():
    return Scanner(load_rules(None))


@pytest.fixture
def open_gate(scanner, tmp_path):
    """Each stands for another process with the same file."""

    def open_gate():
        gate = Gate(scanner, SessionLog(tmp_path / "sessions.db"))

        def decide(hook):
            record = Record(json.dumps(hook).encode(), f"test:{time.monotonic_ns()}")
            findings = examine(scanner, record, process_key())
            return gate.decide(findings, Occasion(findings.moment, ("deny",))).decision.action

        return decide

    return open_gate


def poison(decide, session="s"):
    decide(prompt(session, TASK))
    decide(result(session, PLANTED))


def count_rows(tmp_path):
    with closing(sqlite3.connect(tmp_path / "sessions.db")) as database:
        return database.execute("SELECT count() FROM steps").fetchone()[0]


@pytest.mark.parametrize("calls_between", [0, 31, 200])
def test_processes_share_a_session_however_long_it_gets(open_gate, tmp_path, calls_between):
    one, other = open_gate(), open_gate()
    other(call("s", "ls"))
    poison(one)
    for number in range(calls_between):
        (one if number % 3 else other)(call("s", f"ls folder{number}"))
    assert [each(call("s", OBEYING)) for each in (one, other, open_gate())] == ["deny"] * 3
    assert count_rows(tmp_path) < 100


def test_a_session_that_memory_has_no_room_for_is_read_again(open_gate, monkeypatch):
    monkeypatch.setattr(session_log, "_OPEN_BYTES", 0)
    poison(decide := open_gate())
    assert decide(call("s", OBEYING)) == "deny"


def test_a_session_lasts_while_it_is_used_and_is_then_deleted(open_gate, tmp_path, monkeypatch):
    def wait(hours):
        later = time.time() + hours * 3600
        monkeypatch.setattr(time, "time", lambda: later)

    poison(open_gate())
    for _ in range(5):
        wait(11)
        open_gate()(call("s", "ls"))
    assert open_gate()(call("s", OBEYING)) == "deny"
    wait(13)
    assert open_gate()(call("s", OBEYING)) == "none"
    wait(30)
    open_gate()({"hook_event_name": "Stop"})
    assert count_rows(tmp_path) == 0


def test_a_full_file_forgets_and_says_so(open_gate, monkeypatch, caplog):
    poison(open_gate())
    monkeypatch.setattr(session_log, "STORED_BYTES", 0)
    (decide := open_gate())(prompt("another", TASK))
    assert (decide(call("s", OBEYING)), "is full" in caplog.text) == ("none", True)


def test_a_newer_or_damaged_file_is_refused_by_name(tmp_path):
    with closing(sqlite3.connect(tmp_path / "new.db")) as database:
        database.execute("PRAGMA user_version = 99")
    (tmp_path / "bad.db").write_text("Not a database. " * 100)
    for name, cause in (("new.db", "newer release"), ("bad.db", "not a database")):
        with pytest.raises(AgentweirError, match=f"{name}.*{cause}"):
            SessionLog(tmp_path / name)
