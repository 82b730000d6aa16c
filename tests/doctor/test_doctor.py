import asyncio
import json
import socket
import threading
import uuid

import pytest

from agentweir.base import logs
from agentweir.doctor.checks import run_checks, start_check
from agentweir.doctor.clickhouse import check_clickhouse
from agentweir.doctor.kafka import check_kafka
from agentweir.doctor.local import check_rules
from agentweir.doctor.result import ok
from agentweir.kafka.clients import StreamError, partitions_of
from agentweir.scanning.builder import build_scanner
from agentweir.settings import Settings, load_settings
from agentweir.store import Store, StoreError
from agentweir.store.connection import Connection
from agentweir.worker.reload.dry_run_child import verdict
from agentweir.worker.startup import run_workers
from rule_repositories import Repository, pinning, rule_text, write_files


@pytest.fixture
def closed_port():
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{not_listening.getsockname()[1]}"


def test_it_goes_on_after_each_failure_and_says_how_to_mend_it(agentweir, closed_port, tmp_path):
    (tmp_path / "a-file").touch()
    env = {
        "AGENTWEIR_KAFKA": closed_port,
        "AGENTWEIR_CLICKHOUSE": f"http://me:hunter2@{closed_port}",
        "AGENTWEIR_RULES": tmp_path / "missing",
        "AGENTWEIR_CACHE": tmp_path / "a-file/cache",
        "AGENTWEIR_TOPICS": "agentweir.dead_letters",
    }
    result = agentweir("doctor", "--format", "json", env=env)
    findings = [json.loads(line) for line in result.stdout.splitlines()]
    assert [f["check"] for f in findings] == ["settings", "cache", "kafka", "clickhouse", "rules"]
    assert all(f["status"] == "failed" and f["remedy"] for f in findings)
    assert (result.returncode, result.stderr) == (1, "5 checks failed.\n")
    assert "hunter2" not in result.stdout


def test_an_invalid_setting_is_a_finding(monkeypatch):
    monkeypatch.setenv("AGENTWEIR_KAFKA_SASL_MECHANISM", "magic")
    settings, cache = run_checks()
    assert (settings.status, cache.status) == ("failed", "ok")
    assert "SCRAM-SHA-512" in settings.detail


def test_it_creates_no_topic(kafka):
    settings = Settings(kafka=kafka, topics=uuid.uuid4().hex)
    statuses = {finding.check: finding.status for finding in check_kafka(settings)}
    assert statuses["kafka"] == statuses["kafka group agentweir"] == "ok"
    assert statuses[f"kafka topic {settings.topics[0]}"] == "failed"
    with pytest.raises(StreamError, match="has no topic"):
        asyncio.run(partitions_of(settings, settings.topics))


def test_it_creates_no_database(clickhouse_url):
    for _ in range(2):
        (finding,) = [f for f in check_clickhouse(Settings(clickhouse=clickhouse_url)) if f.remedy]
        assert finding.check == "clickhouse schema"
        assert "agentweir migrate" in finding.remedy


def test_a_server_that_is_too_old_is_named_and_not_migrated(clickhouse_url, monkeypatch):
    monkeypatch.setattr(Connection, "version", (23, 10), raising=False)
    settings, cause = Settings(clickhouse=clickhouse_url), "23.10, and agentweir needs 24.8"
    (finding,) = check_clickhouse(settings)
    assert (finding.status, cause in finding.detail) == ("failed", True)
    with pytest.raises(StoreError, match=cause):
        Store.open(settings, write=True)


def test_it_creates_no_embedded_store(tmp_path):
    (finding,) = check_clickhouse(Settings(clickhouse=str(tmp_path / "store")))
    assert finding.status == "warning"
    assert list(tmp_path.iterdir()) == []


def test_it_reads_an_embedded_store(tmp_path):
    settings = Settings(clickhouse=str(tmp_path))
    Store.open(settings, write=True).close()
    assert [finding.status for finding in check_clickhouse(settings)] == ["ok", "ok"]


SEMANTIC = "id: TEST-2\ntitle: A rule\nseverity: low\nagent_source: {type: llm_io}\ndetection: {method: semantic, conditions: []}\n"


def test_it_counts_the_pinned_rules_that_cannot_run(tmp_path):
    upstream, files = Repository(tmp_path / "upstream"), {"rules/stuck.yaml": SEMANTIC}
    pinned = pinning(upstream.url, upstream.commit(files), files)
    write_files(tmp_path / "rules", pinned | {"local/a.yaml": rule_text("A", "alpha")})
    (refused,) = check_rules(Settings(rules=str(tmp_path / "rules")))
    assert (refused.status, "a path on this machine" in refused.detail) == ("failed", True)
    (finding,) = check_rules(Settings(rules=str(tmp_path / "rules"), rules_local_sources=True))
    assert (finding.status, finding.detail) == ("warning", "2 loaded, 1 compiled, 1 cannot run")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (rule_text("B", "beta", fires_on="gamma"), "B: true positive did not fire"),
        (SEMANTIC, "TEST-2 cannot run"),
    ],
    ids=["failing test", "cannot run"],
)
def test_it_fails_the_rules_that_a_worker_refuses_and_scan_still_runs(text, cause, tmp_path):
    write_files(tmp_path, {"a.yaml": rule_text("A", "alpha"), "b.yaml": text})
    settings = Settings(rules=str(tmp_path))
    outcome, reason = verdict(settings, tmp_path)
    (finding,) = check_rules(settings)
    assert (outcome, finding.status) == ("rejected", "failed")
    assert cause in finding.detail
    assert f"{tmp_path}/{finding.detail}" == reason
    assert len(build_scanner(settings).rules.rules) == 2


@pytest.mark.parametrize(
    ("env", "cause"),
    [
        ({"AGENTWEIR_TOPICS": "logs,agentweir.alerts"}, "is the alerts topic"),
        ({"AGENTWEIR_TOPICS": "agentweir.dead_letters"}, "is the dead-letter topic"),
        ({"AGENTWEIR_LOG_FORMAT": "morse"}, "no log format is named morse"),
        ({"AGENTWEIR_NOTIFICATIONS": "missing.yaml"}, "cannot read"),
        ({"AGENTWEIR_PROCESSES": "2"}, "cannot share the embedded engine"),
    ],
)
def test_it_fails_the_settings_that_a_worker_refuses(env, cause, closed_port, monkeypatch, caplog):
    for name, value in (env | {"AGENTWEIR_KAFKA": closed_port}).items():
        monkeypatch.setenv(name, value)
    finding = next(run_checks())
    assert (finding.check, finding.status) == ("settings", "failed")
    assert cause in finding.detail
    monkeypatch.setattr(logs, "log_to", lambda *_, **__: None)
    with pytest.raises(SystemExit, match="2"):
        run_workers(load_settings())
    assert finding.detail in caplog.text


def test_a_check_that_never_ends_is_a_failure():
    release = threading.Event()

    def stall(_):
        release.wait()
        yield ok("server", "late")

    (finding,) = start_check("server", stall, Settings(), seconds=0.01)
    release.set()
    assert (finding.status, finding.detail) == ("failed", "no answer within 0.01 s")


def test_a_check_that_raises_keeps_its_earlier_findings():
    def crash(_):
        yield ok("server", "reached")
        raise ValueError("odd answer")

    first, second = start_check("server", crash, Settings(), seconds=60)
    assert (first.status, second.status) == ("ok", "failed")
    assert "odd answer" in second.detail
