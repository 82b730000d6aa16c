import asyncio
import json
import socket
import threading
import uuid

import pytest

from agentweir.doctor.checks import run_checks, start_check
from agentweir.doctor.clickhouse import check_clickhouse
from agentweir.doctor.kafka import check_kafka
from agentweir.doctor.local import check_rules
from agentweir.doctor.result import ok
from agentweir.kafka.clients import StreamError, partitions_of
from agentweir.settings import Settings
from agentweir.store import Store

RULE = """\
id: {id}
title: A rule
severity: high
agent_source: {{type: llm_io}}
detection:
  conditions:
    - {{field: user_input, operator: regex, value: '{pattern}'}}
"""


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


def test_it_creates_no_embedded_store(tmp_path):
    (finding,) = check_clickhouse(Settings(clickhouse=str(tmp_path / "store")))
    assert finding.status == "warning"
    assert list(tmp_path.iterdir()) == []


def test_it_reads_an_embedded_store(tmp_path):
    settings = Settings(clickhouse=str(tmp_path))
    Store.open(settings, write=True).close()
    assert [finding.status for finding in check_clickhouse(settings)] == ["ok", "ok"]


def test_it_counts_the_rules_that_cannot_run(tmp_path):
    (tmp_path / "good.yaml").write_text(RULE.format(id="TEST-1", pattern="sesame"))
    semantic = "id: TEST-2\ntitle: A rule\nseverity: low\nagent_source: {type: llm_io}\ndetection: {method: semantic, conditions: []}\n"
    (tmp_path / "stuck.yaml").write_text(semantic)
    (finding,) = check_rules(Settings(rules=str(tmp_path)))
    assert (finding.status, finding.detail) == ("warning", "2 loaded, 1 compiled, 1 cannot run")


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
