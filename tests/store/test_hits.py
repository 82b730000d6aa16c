import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields
from datetime import UTC, datetime, timedelta, timezone

import pytest
from store_samples import NOW, alert

from agentweir.alerts.model import Alert
from agentweir.store import AlertFilter, Store, StoreUnavailableError
from agentweir.store.alerts import latest_alerts
from agentweir.store.connection import Connection
from agentweir.store.hits import add_hits, settle_recent

EARLIER = NOW - timedelta(days=40)


def count(store, relation="alerts"):
    return store.query(f"SELECT count() AS n FROM {relation}")[0]["n"]


def stored(store):
    return latest_alerts(store.reader(), AlertFilter(), 100)


def test_every_field_is_a_column_and_comes_back_unchanged(store):
    assert add_hits(store.writer(), [alert(1)]) == 1
    assert stored(store) == [alert(1)]
    columns = [row["name"] for row in store.query("DESCRIBE alerts")]
    assert columns == [field.name for field in fields(Alert)]


def test_an_empty_batch_adds_nothing(store):
    assert add_hits(store.writer(), []) == 0
    assert stored(store) == []


def test_a_replay_at_another_time_and_place_adds_only_what_is_new(store):
    first = alert(1, detected_at=EARLIER)
    add_hits(store.writer(), [first])
    assert add_hits(store.writer(), [alert(1, timestamp=NOW, source="topic:3:9"), alert(2)]) == 1
    assert stored(store) == [first, alert(2)]
    assert count(store, "hits") == 2


def test_the_earliest_repeat_in_a_batch_is_kept(store):
    assert add_hits(store.writer(), [alert(1), alert(1, detected_at=EARLIER), alert(1)]) == 1
    assert stored(store) == [alert(1, detected_at=EARLIER)]


def test_a_shadow_or_undecided_hit_does_not_hide_a_later_alert(store):
    add_hits(
        store.writer(), [alert(1, status=s, detected_at=EARLIER) for s in ("shadow", "undecided")]
    )
    assert count(store) == 0
    assert add_hits(store.writer(), [alert(1)]) == 1
    assert settle_recent(store.writer()) == 0
    assert [count(store, view) for view in ("alerts", "shadow_alerts", "undecided")] == [1, 1, 1]


def test_a_large_batch(store):
    alerts = [alert(number) for number in range(50_010)]
    assert add_hits(store.writer(), alerts) == 50_010
    assert add_hits(store.writer(), alerts) == 0
    assert count(store) == 50_010


def test_hostile_text_stays_text(store):
    text = "'); DROP TABLE hits; -- \\ \0 \n\t {x:String} %(ids)s $a$ \x1b[2J 😀"
    hostile = alert(1, alert_id=text, evidence=text, session_id=text, conditions=(text,))
    assert add_hits(store.writer(), [hostile]) == 1
    assert add_hits(store.writer(), [hostile]) == 0
    assert latest_alerts(store.reader(), AlertFilter(session_id=text), 5) == [hostile]


def test_a_lone_surrogate_is_replaced(store):
    add_hits(store.writer(), [alert(1, evidence="a\ud800b", actions=("\udfff",))])
    assert stored(store) == [alert(1, evidence="a\ufffdb", actions=("\ufffd",))]


def test_any_event_time_can_be_stored(store):
    east = datetime(2026, 1, 1, 5, 30, tzinfo=timezone(timedelta(hours=5, minutes=30)))
    old = datetime(1969, 7, 20, 20, 17, 40, 500_000, tzinfo=UTC)
    times = [datetime.min.replace(tzinfo=UTC), old, east, datetime.max.replace(tzinfo=UTC)]
    add_hits(store.writer(), [alert(number, timestamp=time) for number, time in enumerate(times)])
    assert [found.timestamp for found in stored(store)] == [
        datetime(1900, 1, 1, tzinfo=UTC),
        old,
        east,
        datetime(2262, 1, 1, tzinfo=UTC),
    ]


@pytest.mark.parametrize("spacing", [timedelta(0), timedelta(days=15)])
def test_racing_writers_leave_one_of_each(store, settings, monkeypatch, spacing):
    writers = 4
    all_have_looked = threading.Barrier(writers, timeout=120)
    insert = Connection.insert

    def insert_together(self, table, rows):
        if table == "hits":
            all_have_looked.wait()
        insert(self, table, rows)

    def write(writer):
        with Store.open(settings, write=True) as own:
            add_hits(
                own.writer(), [alert(n, detected_at=NOW - writer * spacing) for n in range(200)]
            )

    monkeypatch.setattr(Connection, "insert", insert_together)
    with ThreadPoolExecutor(writers) as pool:
        list(pool.map(write, range(writers)))

    assert count(store, "hits") == 800
    assert store.query(
        "SELECT count() n, uniqExact(alert_id) ids, max(detected_at) t FROM alerts"
    ) == [{"n": 200, "ids": 200, "t": NOW - 3 * spacing}]


def test_threads_can_share_one_store(store):
    batches = [[alert(n) for n in range(start, start + 50)] for start in range(0, 100, 10)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda batch: add_hits(store.writer(), batch), batches))
    assert count(store) == 140


@pytest.mark.parametrize("failing", ["hits", "superseded"])
@pytest.mark.parametrize("lands", [False, True])
def test_a_retry_mends_a_failure_at_any_step(store, monkeypatch, failing, lands):
    insert = Connection.insert

    def race_then_fail(self, table, rows):
        rows = list(rows)
        if table == "hits":
            insert(self, table, [alert(1, detected_at=EARLIER)])
        if table != failing or lands:
            insert(self, table, rows)
        if table == failing and rows:
            raise StoreUnavailableError("no reply")

    with monkeypatch.context() as patch:
        patch.setattr(Connection, "insert", race_then_fail)
        with pytest.raises(StoreUnavailableError):
            add_hits(store.writer(), [alert(1), alert(2)])
    add_hits(store.writer(), [alert(1), alert(2)])
    assert stored(store) == [alert(1, detected_at=EARLIER), alert(2)]


def test_settling_hides_an_insert_that_landed_late(store, admin):
    add_hits(store.writer(), [alert(1, detected_at=EARLIER), alert(2), alert(3)])
    admin.insert("hits", [alert(1), alert(2)])
    assert count(store) == 5
    assert settle_recent(store.writer()) == 2
    assert stored(store) == [alert(1, detected_at=EARLIER), alert(2), alert(3)]
    assert settle_recent(store.writer()) == 0


def test_a_hidden_copy_that_outlives_the_first_does_not_hide_a_new_alert(store, admin):
    admin.insert("hits", [alert(1, detected_at=EARLIER), alert(1)])
    settle_recent(store.writer())
    admin.execute(f"ALTER TABLE hits DROP PARTITION {EARLIER:%Y%m}")
    assert count(store) == 0
    assert add_hits(store.writer(), [alert(1)]) == 1
    assert count(store) == 1
