import http.server
import logging
import socket
import sys
import threading
import traceback
from contextlib import nullcontext
from urllib.parse import quote

import pytest
from ops.stack import ClickHouse
from store_samples import alert

from agentweir.base import paths
from agentweir.incidents.controls import ControlChange
from agentweir.incidents.model import StatusChange
from agentweir.settings import Settings
from agentweir.store import AlertFilter, Store, StoreError, StoreUnavailableError
from agentweir.store.alerts import latest_alerts
from agentweir.store.hits import add_hits, settle_recent
from agentweir.store.incident_changes import (
    ChangeDeniedError,
    change_status,
    incident_history,
    may_change_status,
)
from agentweir.store.incident_stories import incident_story
from agentweir.store.incidents import IncidentFilter, list_incidents
from agentweir.store.location import Folder, Server, locate
from agentweir.store.session_controls import change_control, read_controls

PASSWORD = "hunter2/@:#%é"
USERS = {
    "analyst": ("SELECT", 0),
    "readonly_1": ("SELECT", 1),
    "readonly_2": ("SELECT", 2),
    "writer": ("SELECT, INSERT", 0),
}


class ClickHouseWithUsers(ClickHouse):
    def _prepare(self):
        command = super()._prepare()
        profiles = "".join(f"<r{n}><readonly>{n}</readonly></r{n}>" for n in range(3))
        users = "".join(
            f"<{name}><password>{PASSWORD}</password><profile>r{readonly}</profile>"
            "<networks><ip>127.0.0.1</ip></networks>"
            f"<grants><query>GRANT {grants} ON agentweir.*</query></grants></{name}>"
            for name, (grants, readonly) in USERS.items()
        )
        file = self.folder / "users.xml"
        config = file.read_text().replace("</profiles>", profiles + "</profiles>")
        file.write_text(config.replace("</users>", users + "</users>"), encoding="utf-8")
        return command


@pytest.fixture(scope="module")
def settings_of(start_service):
    """A user's settings for a store that holds one alert."""
    server = start_service(ClickHouseWithUsers)
    with Store.open(Settings(clickhouse=server.setting), write=True) as store:
        add_hits(store.writer(), [alert(1)])
    rest = f"{quote(PASSWORD, safe='')}@127.0.0.1:{server.ports[0]}"
    return lambda user: Settings(clickhouse=f"http://{user}:{rest}")


def test_a_url_is_read_with_its_defaults():
    server = locate(Settings(clickhouse=f"https://me:{quote(PASSWORD, safe='')}@db.example"))
    assert server == Server("https", "db.example", 8443, "me", PASSWORD, "agentweir")
    assert "hunter2" not in f"{server} {server!r}"


def test_without_a_setting_the_store_is_in_the_data_folder():
    assert locate(Settings()) == Folder(paths.data_folder() / "clickhouse")


@pytest.mark.parametrize(
    "setting",
    [
        "http://me:hunter2/x@db.example/logs",
        "http://me:12#hunter2@db.example/logs",
        "http://me:12/hunter2@db.example",
        "http://db.example/logs?password=hunter2",
        "http://me:hunter2@db.example/a`b",
        "clickhouse://me:hunter2@db.example",
        "me:hunter2@db.example:8123/logs",
        "db.example:8123",
    ],
)
def test_a_bad_url_is_explained_and_not_repeated(setting):
    with pytest.raises(StoreError, match="percent-encoded") as error:
        locate(Settings(clickhouse=setting))
    assert "hunter2" not in "".join(traceback.format_exception(error.value))


def test_a_reader_of_an_empty_store_creates_nothing(settings, tmp_path):
    with pytest.raises(StoreError, match=r"nothing is stored yet.*scan --store"):
        Store.open(settings, write=False)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("user", ["analyst", "readonly_1", "readonly_2"])
def test_a_user_who_may_only_select_can_read(settings_of, user):
    with Store.open(settings_of(user), write=False) as store:
        assert latest_alerts(store.reader(), AlertFilter(), 5) == [alert(1)]
        assert store.query("SELECT count() AS n FROM alerts") == [{"n": 1}]


@pytest.mark.parametrize("user", ["analyst", "readonly_1", "readonly_2", "writer"])
def test_everyone_reads_incidents_and_only_a_writer_changes_them(settings_of, user):
    change = StatusChange(author=user, note="Seen.")
    with Store.open(settings_of(user), write=False) as store:
        reader = store.reader()
        (incident,) = list_incidents(reader, IncidentFilter(), 5).incidents
        assert incident_story(reader, incident).steps[0].alerts == [alert(1)]
        assert may_change_status(reader) is (user == "writer")
        if user == "writer":
            change_status(reader, incident.incident_id, change)
        else:
            with pytest.raises(ChangeDeniedError, match="may read incidents but not change them"):
                change_status(reader, incident.incident_id, change)
        hold = ControlChange(control="quarantine", author=user)
        with nullcontext() if user == "writer" else pytest.raises(ChangeDeniedError):
            change_control(reader, incident.incident_id, hold)
            assert read_controls(reader).quarantined == {"s1"}
        authors = [entry.author for entry in incident_history(reader, incident)]
        assert (user in authors) is (user == "writer")


def test_a_read_only_user_is_told_so_on_writing(settings_of):
    with pytest.raises(StoreError, match="the user is read-only"):
        Store.open(settings_of("readonly_1"), write=True)


def test_select_and_insert_are_enough_to_write_to_a_migrated_store(settings_of):
    with Store.open(settings_of("writer"), write=True) as store:
        assert add_hits(store.writer(), [alert(1), alert(2, status="shadow")]) == 1
        assert settle_recent(store.writer()) == 0


def test_a_wrong_password_is_in_no_message_or_log(clickhouse_url, caplog):
    caplog.set_level(logging.DEBUG)
    wrong = clickhouse_url.replace(locate(Settings(clickhouse=clickhouse_url)).password, "hunter2")
    with pytest.raises(StoreError, match=r"127\.0\.0\.1.*password is wrong") as error:
        Store.open(Settings(clickhouse=wrong), write=True)
    assert not isinstance(error.value, StoreUnavailableError)
    assert "hunter2" not in "".join(traceback.format_exception(error.value)) + caplog.text


def test_a_server_that_is_away_is_worth_a_retry():
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        url = f"http://me:hunter2@127.0.0.1:{not_listening.getsockname()[1]}"
        with pytest.raises(StoreUnavailableError, match="unavailable: Connection refused") as error:
            Store.open(Settings(clickhouse=url), write=True)
    assert "hunter2" not in "".join(traceback.format_exception(error.value))


@pytest.mark.parametrize(
    ("status", "body", "kind"),
    [
        (502, "<html>Bad gateway</html>", StoreUnavailableError),
        (404, "<html>Not found</html>", StoreError),
        (500, "Code: 252. DB::Exception: Slow down. (TOO_MANY_PARTS)", StoreUnavailableError),
        (500, "Code: 6. DB::Exception: '(TOO_MANY_PARTS)' (CANNOT_PARSE_TEXT)", StoreError),
    ],
)
def test_only_a_passing_fault_is_worth_a_retry(status, body, kind):
    class Refusal(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body.encode())

    with http.server.HTTPServer(("127.0.0.1", 0), Refusal) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with pytest.raises(StoreError) as error:
            Store.open(Settings(clickhouse=f"http://127.0.0.1:{server.server_port}"), write=True)
        server.shutdown()
    assert type(error.value) is kind


def test_a_second_process_is_pointed_to_the_stack(tmp_path, agentweir):
    with Store.open(Settings(clickhouse=str(tmp_path)), write=True):
        result = agentweir("alerts", "--clickhouse", tmp_path)
    assert result.returncode == 2
    (line,) = result.stderr.splitlines()
    assert "make stack" in line


def test_a_missing_engine_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "chdb", None)
    with pytest.raises(StoreError, match="`embedded` extra"):
        Store.open(Settings(clickhouse=str(tmp_path)), write=True)
