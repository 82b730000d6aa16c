"""Processes that take turns at the embedded engine's folder."""

import subprocess
import sys
import time
from contextlib import closing, contextmanager

import pytest
from store_samples import alert

from agentweir.settings import Settings
from agentweir.store import Store, StoreError, folder_turns
from agentweir.store.diagnostics import connect_as_writer_if_allowed
from agentweir.store.folder_turns import FolderInUseError
from agentweir.store.hits import add_hits
from agentweir.store.location import locate
from agentweir.store.shared import SharedStore

PRELUDE = """
import select, sys
from agentweir.settings import Settings
from agentweir.store import Store
from agentweir.store.shared import SharedStore
settings = Settings(clickhouse=sys.argv[1])
shared = SharedStore(settings, write=True)
"""
WORKER = "with Store.open(settings, write=True): print(flush=True); sys.stdin.read()"
IDLE = "with shared.use(): pass\nprint(flush=True); sys.stdin.read(); shared.close()"
STUCK = "with shared.use(): print(flush=True); sys.stdin.read()\nshared.close()"
BUSY = """
with shared.use(): print(flush=True)
while not select.select([sys.stdin], [], [], 0)[0]:
    with shared.use() as store:
        store.writer().insert("incident_changes", [{"incident_id": "busy", "severity": "low"}])
shared.close()
"""


@pytest.fixture
def embedded(tmp_path):
    return Settings(clickhouse=str(tmp_path / "store"))


@contextmanager
def holder(settings, script):
    command = [sys.executable, "-c", PRELUDE + script, settings.clickhouse.get_secret_value()]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"\n"
        yield process


def test_the_store_is_opened_on_demand_and_kept(settings):
    with closing(SharedStore(settings, write=False)) as shared:
        with pytest.raises(StoreError, match="nothing is stored yet"), shared.use():
            pass
        Store.open(settings, write=True).close()
        with shared.use() as first, shared.use() as nested:
            assert nested is first
        time.sleep(0.2)
        with shared.use() as second:
            assert second is first
            assert second.query("SELECT count() AS n FROM alerts") == [{"n": 0}]


def test_commands_run_beside_an_idle_holder_which_then_goes_on(embedded, agentweir):
    folder = embedded.clickhouse.get_secret_value()
    with closing(SharedStore(embedded, write=True)) as shared:
        for number in 1, 2:
            with shared.use() as store:
                add_hits(store.writer(), [alert(number)])
            sql = "SELECT count() AS n FROM alerts"
            done = agentweir("query", sql, "--format", "json", "--clickhouse", folder)
            assert (done.stdout, done.stderr) == (f'{{"n":{number}}}\n', "")


def test_an_idle_holder_lets_go_at_once(embedded):
    with holder(embedded, IDLE):
        started = time.monotonic()
        with folder_turns.turn(locate(embedded)):
            assert time.monotonic() - started < 1


def test_the_doctor_waits_its_turn_too(embedded):
    with holder(embedded, IDLE), closing(connect_as_writer_if_allowed(locate(embedded))) as own:
        assert own.value("SELECT 1") == 1


def test_a_holder_that_never_lets_go_is_not_waited_for(embedded):
    with holder(embedded, WORKER), closing(SharedStore(embedded, write=False)) as shared:
        started = time.monotonic()
        with pytest.raises(FolderInUseError, match="another process is using"), shared.use():
            pass
        assert time.monotonic() - started < 2


def test_a_store_in_use_is_not_taken_away_and_a_killed_holder_leaves_no_lock(embedded, monkeypatch):
    monkeypatch.setattr(folder_turns, "PATIENCE_SECONDS", 1.0)
    with holder(embedded, STUCK) as process:
        started = time.monotonic()
        with pytest.raises(FolderInUseError):
            Store.open(embedded, write=False)
        assert time.monotonic() - started >= 1
        process.kill()
    Store.open(embedded, write=False).close()


def test_two_busy_holders_both_get_their_turns(embedded):
    counts = set()
    with holder(embedded, BUSY) as process, closing(SharedStore(embedded, write=False)) as shared:
        deadline = time.monotonic() + 60
        while len(counts) < 6 and time.monotonic() < deadline:
            with shared.use() as store:
                counts.add(store.reader().value("SELECT count() FROM incident_changes"))
    assert (len(counts), process.returncode) == (6, 0)
